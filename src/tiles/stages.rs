//! A long solution to any board in a moment, found the way people do it: a row at a time, and the
//! last two rows a column at a time. Each stage is a small search that follows only the blank and
//! the tiles in hand.

use super::board::{Board, Direction, Shape};
use crate::Stop;
use crate::run::Meter;
use crate::space::{Order, Search, Space};

/// Brings up to three tiles home, and moves none that is settled.
struct Stage<'a> {
    shape: Shape,
    homes: &'a [usize],
    is_settled: &'a [bool],
}

/// Where the blank and the tiles in hand are.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Cells {
    blank: usize,
    /// The cell of the tile for each home. Unused entries are off the board.
    tiles: [usize; 3],
}

/// `board` must be able to reach `goal`.
pub(super) fn solve(
    board: &Board,
    goal: &Board,
    meter: &mut Meter,
) -> Result<Vec<Direction>, Stop> {
    if board == goal {
        return Ok(Vec::new());
    }
    let shape = board.shape();
    // The stages leave the blank at the bottom right, so they aim for the goal with it there.
    let rows = shape.height - 1 - shape.row(goal.blank());
    let columns = shape.width - 1 - shape.column(goal.blank());
    let to_corner = [[Direction::Down].repeat(rows), [Direction::Right].repeat(columns)].concat();
    let cornered = goal.after(&to_corner).expect("the corner is on the board");
    let (mut board, mut moves) = (board.clone(), Vec::new());
    let mut is_settled = vec![false; shape.cells()];
    for homes in stages(shape) {
        let (cells, mut tiles) = (board.cells_by_tile(), [usize::MAX; 3]);
        for (tile, &home) in tiles.iter_mut().zip(&homes) {
            *tile = cells[usize::from(cornered.tiles()[home])];
        }
        let stage = Stage { shape, homes: &homes, is_settled: &is_settled };
        let start = Cells { blank: board.blank(), tiles };
        let outcome = Search::new(Order::Greedy).run_passes(&stage, &[start], meter, None);
        let blanks = outcome.path.ok_or(outcome.stop)?.into_iter().map(|at| at.blank as u8);
        let more = Direction::along(blanks);
        board = board.after(&more).expect("the blank stays on the board");
        moves.extend(more);
        homes.iter().for_each(|&home| is_settled[home] = true);
    }
    moves.extend([[Direction::Left].repeat(columns), [Direction::Up].repeat(rows)].concat());
    Ok(moves)
}

/// The homes of each stage. The last two of a line go together, since the one would lock the
/// other out.
fn stages(Shape { width, height }: Shape) -> Vec<Vec<usize>> {
    let mut stages = Vec::new();
    for end in (1..height - 1).map(|rows| rows * width) {
        stages.extend((end - width..end - 2).map(|cell| vec![cell]));
        stages.push(vec![end - 2, end - 1]);
    }
    let (top, corner) = ((height - 2) * width, (height - 1) * width - 2);
    stages.extend((top..corner).map(|cell| vec![cell, cell + width]));
    stages.push(vec![corner, corner + 1, corner + width]);
    stages
}

impl Space for Stage<'_> {
    type State = Cells;

    fn successors(&self, at: &Cells) -> impl Iterator<Item = Cells> {
        self.shape.beside(at.blank).filter(|&cell| !self.is_settled[cell]).map(|blank| Cells {
            blank,
            tiles: at.tiles.map(|cell| if cell == blank { at.blank } else { cell }),
        })
    }

    fn is_goal(&self, at: &Cells) -> bool {
        at.tiles.starts_with(self.homes)
    }

    /// The blank has to reach a stray tile, and then takes about five moves for each of its steps.
    fn estimate(&self, at: &Cells) -> f64 {
        let strays = || at.tiles.iter().zip(self.homes).filter(|(cell, home)| cell != home);
        let to_go: usize = strays().map(|(&cell, &home)| self.shape.distance(cell, home)).sum();
        let fetch = strays().next().map_or(0, |(&cell, _)| self.shape.distance(at.blank, cell));
        (5 * to_go + fetch) as f64
    }
}
