//! Sliding puzzles as text, and a solution as a page that plays it.

use serde_json::json;

use super::player::Scene;
use crate::tiles::{BLANK, Board, Direction};

const SCENE: Scene = Scene {
    style: include_str!("replay.css"),
    elements: include_str!("replay.html"),
    script: include_str!("replay.js"),
};

/// A grid that can be read back in, with `_` for the blank.
pub(crate) fn draw(board: &Board) -> String {
    let width = (board.shape().cells() - 1).to_string().len();
    let cell = |&tile: &u8| match tile {
        BLANK => format!("{:>width$}", '_'),
        _ => format!("{tile:>width$}"),
    };
    let row = |row: &[u8]| row.iter().map(cell).collect::<Vec<_>>().join(" ");
    board.tiles().chunks(board.shape().width).map(row).collect::<Vec<_>>().join("\n")
}

pub(crate) fn letters(moves: &[Direction]) -> String {
    moves.iter().map(|direction| direction.letter()).collect()
}

/// A self-contained page.
pub(crate) fn replay_page(
    board: &Board,
    goal: &Board,
    moves: &[Direction],
    optimal: bool,
) -> serde_json::Result<String> {
    let solution = json!({
        "width": board.shape().width,
        "start": board.tiles(),
        "goal": goal.tiles(),
        "moves": letters(moves),
        "optimal": optimal,
    });
    SCENE.page(&solution)
}
