//! Estimates of the moves left. None counts the blank, and none is ever too high.

use std::str::FromStr;

use super::board::{BLANK, Board, Shape};
use crate::Error;
use crate::notation::by_name;

/// Scores are in this fraction of a move, so that Euclidean distances add up without drift.
pub(super) const ONE_MOVE: u32 = 1024;

/// An estimate of the moves that are left. It parses from its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Heuristic {
    /// How many tiles are not home.
    Hamming,
    /// The tiles' straight-line distances from home.
    Euclidean,
    /// The tiles' distances from home along rows and columns.
    Manhattan,
    /// Manhattan, and two moves for each tile that must leave its line to let others by.
    LinearConflict,
    /// Additive pattern databases.
    PatternDb,
}

impl Heuristic {
    pub(crate) const ALL: &[Self] =
        &[Self::Hamming, Self::Euclidean, Self::Manhattan, Self::LinearConflict, Self::PatternDb];

    pub(crate) fn name(self) -> &'static str {
        ["hamming", "euclidean", "manhattan", "linear-conflict", "pattern-db"][self as usize]
    }

    /// The score of one tile, from the row and column of its cell and of its home.
    fn of_tile(self, at: [usize; 2], home: [usize; 2]) -> u32 {
        let (rows, columns) = (at[0].abs_diff(home[0]), at[1].abs_diff(home[1]));
        let moves = match self {
            Self::Hamming => f64::from(rows + columns > 0),
            Self::Euclidean => ((rows * rows + columns * columns) as f64).sqrt(),
            _ => (rows + columns) as f64,
        };
        (moves * f64::from(ONE_MOVE)) as u32
    }
}

impl FromStr for Heuristic {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self, Error> {
        by_name("heuristic", typed, Self::ALL, |it| it.name()).copied()
    }
}

/// A row or a column.
#[derive(Clone, Copy)]
struct Line {
    is_row: bool,
    index: usize,
}

/// Works out the heuristics that need no database, for one goal. For `PatternDb` it gives the
/// Manhattan distance. A score is 0 at the goal and nowhere else.
pub(super) struct Scorer {
    shape: Shape,
    /// By cell and tile.
    tile_scores: Vec<[u32; 256]>,
    /// The row and column of each cell.
    coordinates: Vec<[usize; 2]>,
    /// The row and column of each tile's home, if conflicts count.
    homes: Option<Vec<[usize; 2]>>,
}

impl Scorer {
    pub(super) fn new(heuristic: Heuristic, goal: &Board) -> Self {
        let (shape, home_cells) = (goal.shape(), goal.cells_by_tile());
        let cells = 0..shape.cells();
        let coordinates: Vec<_> = cells.map(|cell| [shape.row(cell), shape.column(cell)]).collect();
        let mut tile_scores = vec![[0; 256]; shape.cells()];
        for (scores, &at) in tile_scores.iter_mut().zip(&coordinates) {
            for (score, &home) in scores.iter_mut().zip(&home_cells).skip(1) {
                *score = heuristic.of_tile(at, coordinates[home]);
            }
        }
        let homes = (heuristic == Heuristic::LinearConflict).then(|| {
            let mut homes: Vec<_> = home_cells.iter().map(|&home| coordinates[home]).collect();
            homes[usize::from(BLANK)] = [usize::MAX; 2];
            homes
        });
        Self { shape, tile_scores, coordinates, homes }
    }

    pub(super) fn score(&self, tile_at: impl Fn(usize) -> u8 + Copy) -> u32 {
        let distances = (0..self.shape.cells()).map(|cell| self.tile_score(tile_at(cell), cell));
        let rows = (0..self.shape.height).map(|index| Line { is_row: true, index });
        let columns = (0..self.shape.width).map(|index| Line { is_row: false, index });
        distances.chain(rows.chain(columns).map(|line| self.conflicts(line, tile_at))).sum()
    }

    /// The score after the tile on `from` has slid to `to`, given the score before.
    #[inline(always)]
    pub(super) fn rescore(
        &self,
        score: u32,
        (from, to): (usize, usize),
        before: impl Fn(usize) -> u8,
        after: impl Fn(usize) -> u8,
    ) -> u32 {
        let tile = before(from);
        let score = score + self.tile_score(tile, to) - self.tile_score(tile, from);
        let Some(homes) = &self.homes else { return score };
        // Conflicts change only where the tile enters or leaves its own row or column.
        let (from, to) = (self.coordinates[from], self.coordinates[to]);
        let axis = usize::from(from[0] == to[0]);
        let line = Line { is_row: axis == 0, index: homes[usize::from(tile)][axis] };
        if line.index != from[axis] && line.index != to[axis] {
            return score;
        }
        score + self.conflicts(line, after) - self.conflicts(line, before)
    }

    #[inline(always)]
    fn tile_score(&self, tile: u8, cell: usize) -> u32 {
        self.tile_scores[cell][usize::from(tile)]
    }

    /// Of the tiles that are in their home line, all but a longest run in the right order must
    /// step out and back in. Counting reversed pairs instead would overestimate.
    fn conflicts(&self, line: Line, tile_at: impl Fn(usize) -> u8) -> u32 {
        let Some(homes) = &self.homes else { return 0 };
        let Shape { width, height } = self.shape;
        let (first, stride, length, axis) = if line.is_row {
            (line.index * width, 1, width, 0)
        } else {
            (line.index, width, height, 1)
        };
        // Patience sorting, with a bit for the top of each pile.
        let (mut tops, mut evicted) = (0_u32, 0);
        for step in 0..length {
            let home = homes[usize::from(tile_at(first + step * stride))];
            let bit = u32::from(home[axis] == line.index) << (home[1 - axis] % 16);
            let above = tops & bit.wrapping_neg();
            tops ^= (above & above.wrapping_neg()) | bit;
            evicted += u32::from(above != 0);
        }
        2 * ONE_MOVE * evicted
    }
}
