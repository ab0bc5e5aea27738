//! The squares that may still take a queen, as one word a column.

use super::LARGEST_N;
use crate::queens::bits;

/// The open squares of a board of up to [`LARGEST_N`] columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct OpenSquares {
    pub n: usize,
    /// For each column, a bit for each open row. Columns past `n` are 0.
    pub open: [u32; LARGEST_N],
}

impl OpenSquares {
    /// A board with every square open.
    pub(super) fn new(n: usize) -> Self {
        let open = std::array::from_fn(|column| if column < n { low_bits(n) } else { 0 });
        Self { n, open }
    }

    pub(super) fn is_open(&self, column: usize, row: usize) -> bool {
        self.open[column] >> row & 1 == 1
    }

    pub(super) fn count(&self) -> usize {
        self.open.iter().map(|rows| rows.count_ones() as usize).sum()
    }

    pub(super) fn block(&mut self, column: usize, row: usize) {
        self.open[column] &= !(1 << row);
    }

    /// Closes every square that a queen here attacks. Her own stays as it is, so every
    /// solution of what remains has her.
    pub(super) fn place(&mut self, column: usize, row: usize) {
        let queen = 1 << row;
        for (other, open) in self.open.iter_mut().enumerate() {
            *open &= match other.abs_diff(column) {
                0 => queen,
                distance => !(queen | queen << distance | queen >> distance),
            };
        }
    }

    /// As [`OpenSquares::place`], with diagonals that wrap around the edges if `toroidal`.
    pub(super) fn place_wrapping_if(&mut self, toroidal: bool, column: usize, row: usize) {
        let n = self.n;
        self.place(column, row);
        for distance in (1..n).filter(|_| toroidal) {
            self.block((column + distance) % n, (row + distance) % n);
            self.block((column + distance) % n, (row + n - distance) % n);
        }
    }
}

/// A word with its lowest `count` bits set.
pub(super) fn low_bits(count: usize) -> u32 {
    ((1u64 << count) - 1) as u32
}

/// The positions of the set bits, lowest first.
pub(super) fn ones(word: u32) -> impl Iterator<Item = usize> {
    bits::ones_of_word(0, word.into())
}
