//! The rows and diagonals that no queen holds, as bitmasks.

use super::bits::{self, PADDING, window};
use crate::queens::{Diagonal, Queens, Square};

/// Both diagonal numbers grow with the row, so the diagonals that cross 64 squares of a column
/// are 64 bits in a run.
#[derive(Clone)]
pub(super) struct Lines {
    pub n: usize,
    pub toroidal: bool,
    pub rows: Vec<u64>,
    /// Bit `column + row`.
    rising: Vec<u64>,
    /// Bit `n - column + row`.
    falling: Vec<u64>,
}

impl Lines {
    /// The lines of this problem that are not excluded, and that queens on `squares` leave open.
    pub(super) fn new(queens: &Queens, squares: &[Square]) -> Self {
        let (n, toroidal) = (queens.n(), queens.is_toroidal());
        let rows = [&bits::all(n)[..], &[0; PADDING]].concat();
        let diagonals = vec![u64::MAX; 2 * n.div_ceil(64) + PADDING];
        let mut lines = Self { n, toroidal, rows, falling: diagonals.clone(), rising: diagonals };
        for square in squares {
            lines.change(square.column as usize, square.row as usize, bits::clear);
        }
        for &diagonal in queens.excluded() {
            let (set, bit) = match diagonal {
                Diagonal::Sum(number) => (&mut lines.rising, number as usize),
                Diagonal::Difference(number) => (&mut lines.falling, number as usize + 1),
            };
            bits::clear(set, bit);
            if toroidal {
                bits::clear(set, (bit + n) % (2 * n));
            }
        }
        lines
    }

    /// The words of a column's mask that hold an open row.
    pub(super) fn open_words(&self) -> Vec<usize> {
        (0..self.rows.len()).filter(|&word| self.rows[word] != 0).collect()
    }

    /// Puts a queen on a safe square, or takes it off again.
    #[inline(always)]
    pub(super) fn toggle(&mut self, column: usize, row: usize) {
        self.change(column, row, bits::flip);
    }

    #[inline(always)]
    fn change(&mut self, column: usize, row: usize, change: impl Fn(&mut [u64], usize)) {
        let n = self.n;
        change(&mut self.rows, row);
        for (set, diagonal) in
            [(&mut self.falling, n - column + row), (&mut self.rising, column + row)]
        {
            change(set, diagonal);
            if self.toroidal {
                change(set, (diagonal + n) % (2 * n));
            }
        }
    }

    /// The squares of a column that lie on open lines only, from row `64 * word` up.
    #[inline(always)]
    pub(super) fn safe(&self, column: usize, word: usize) -> u64 {
        self.rows[word]
            & window(&self.falling, self.n - column + 64 * word)
            & window(&self.rising, column + 64 * word)
    }
}
