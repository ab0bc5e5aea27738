//! The goals that have names, and random boards that can reach a goal.

use super::board::{BLANK, Board, Direction, Shape};
use crate::run::seeds;

/// The arrangement to reach.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    /// Tiles in order, then the blank.
    Last,
    /// The blank, then tiles in order.
    First,
    /// Tiles in a clockwise spiral from the top left, with the blank at its end.
    Snail,
    /// Any other.
    Given(Board),
}

impl Goal {
    pub(crate) const NAMED: [(&str, Goal); 3] =
        [("last", Goal::Last), ("first", Goal::First), ("snail", Goal::Snail)];

    /// The arrangement that `start` is to reach.
    pub fn of(&self, start: &Board) -> Board {
        self.board(start.shape())
    }

    /// This goal for boards of one shape. A given goal keeps its own shape.
    pub(crate) fn board(&self, shape: Shape) -> Board {
        let tiles = match self {
            Goal::Last => return Board::in_order(shape),
            Goal::First => (0..shape.cells()).map(|tile| tile as u8).collect(),
            Goal::Snail => spiral(shape),
            Goal::Given(board) => return board.clone(),
        };
        Board::new(shape, tiles)
    }
}

fn spiral(shape: Shape) -> Vec<u8> {
    let clockwise = [Direction::Right, Direction::Down, Direction::Left, Direction::Up];
    let mut tiles = vec![BLANK; shape.cells()];
    let (mut cell, mut turns) = (0, 0);
    for tile in 1..shape.cells() {
        tiles[cell] = tile as u8;
        cell = loop {
            match shape.step(cell, clockwise[turns % 4]) {
                Some(next) if tiles[next] == BLANK => break next,
                _ => turns += 1,
            }
        };
    }
    tiles
}

impl Board {
    /// A board drawn uniformly from those that can reach `goal`.
    pub(crate) fn random(goal: &Board, seed: u64) -> Self {
        let (mut tiles, mut random) = (goal.tiles().to_vec(), seeds::generator(seed));
        loop {
            random.shuffle(&mut tiles);
            let board = Board::new(goal.shape(), tiles.clone());
            if board.can_reach(goal) {
                return board;
            }
        }
    }
}
