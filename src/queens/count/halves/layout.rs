//! How a board is cut into four quadrants, and which bit of a key stands for which diagonal.

use std::cmp::Reverse;

use crate::queens::count::LARGEST_N;
use crate::queens::count::squares::{OpenSquares, ones};

pub(super) const LEFT: usize = 0;
pub(super) const RIGHT: usize = 1;
pub(super) const TOP: usize = 0;
pub(super) const BOTTOM: usize = 1;

/// An even number of columns and rows to fill. On an odd board the middle row's queen stands
/// already, and her row and column belong to no quadrant.
pub(super) struct Layout {
    pub board: OpenSquares,
    /// The columns of each side, from the edge inwards, so that a reflection keeps their order.
    pub columns: [Vec<usize>; 2],
    /// For each column and row, the diagonals through that square that reach another quadrant.
    /// The busiest diagonal is the top bit, and the lowest bit is never used.
    pub keys: [[u64; LARGEST_N]; LARGEST_N],
    /// How many of the top bits are diagonals that cross from one half to the other.
    pub width: u32,
}

impl Layout {
    /// `middle_queen` is the column of the queen in the middle row, if there is such a row.
    pub(super) fn new(mut board: OpenSquares, middle_queen: Option<usize>) -> Self {
        let half = board.n / 2;
        if let Some(column) = middle_queen {
            board.place(column, half);
        }
        let free = || (0..board.n).filter(|&column| Some(column) != middle_queen);
        let columns = [free().take(half).collect(), free().rev().take(half).collect()];
        let mut layout = Self { board, columns, keys: [[0; LARGEST_N]; LARGEST_N], width: 0 };
        layout.number_diagonals();
        layout
    }

    /// The columns, and the rows, of a quadrant.
    pub(super) fn half(&self) -> usize {
        self.board.n / 2
    }

    /// The columns that a set picks from one side, innermost first.
    pub(super) fn columns_in(&self, side: usize, set: u32) -> impl Iterator<Item = usize> {
        (0..self.half())
            .rev()
            .filter(move |index| set >> index & 1 == 1)
            .map(move |index| self.columns[side][index])
    }

    /// The first row of a half.
    pub(super) fn first_row(&self, half: usize) -> usize {
        half * (self.board.n - self.half())
    }

    fn number_diagonals(&mut self) {
        let diagonals = |column, row| [row + column, 3 * LARGEST_N + row - column];
        let mut squares = [[[0u32; 2]; 2]; 4 * LARGEST_N];
        for side in [LEFT, RIGHT] {
            for &column in &self.columns[side] {
                for row in ones(self.board.open[column]) {
                    for diagonal in diagonals(column, row) {
                        squares[diagonal][usize::from(row >= self.half())][side] += 1;
                    }
                }
            }
        }
        let crossings = |diagonal: usize| -> u32 {
            squares[diagonal].iter().map(|[left, right]| left + right).product()
        };
        let is_shared = |diagonal: &usize| {
            squares[*diagonal].as_flattened().iter().filter(|&&count| count > 0).count() > 1
        };
        let mut shared: Vec<usize> = (0..squares.len()).filter(is_shared).collect();
        shared.sort_by_key(|&diagonal| Reverse(crossings(diagonal)));
        self.width = shared.partition_point(|&diagonal| crossings(diagonal) > 0) as u32;

        let mut bit = [0; 4 * LARGEST_N];
        for (place, diagonal) in shared.into_iter().enumerate() {
            bit[diagonal] = 1 << (63 - place);
        }
        for (column, keys) in self.keys.iter_mut().enumerate() {
            *keys = std::array::from_fn(|row| {
                diagonals(column, row).map(|diagonal| bit[diagonal]).iter().sum()
            });
        }
    }
}
