//! The moves of a plain board, which a search from a random start makes millions of. With no rule
//! to ask about and a byte for each diagonal, they take a third of the instructions.

use super::counters::WINDOW;
use crate::machine::prefetch;

/// The diagonals of a board with no given queens, blocked squares or wrapping, whose counters all
/// fit their bytes. `Bytes` is a shared or a mutable slice.
pub(super) struct Plain<Bytes> {
    pub rising: Bytes,
    pub falling: Bytes,
    /// As in [`Layout`](super::layout::Layout), which numbers the diagonals the same way.
    pub last_row: usize,
}

/// A column and a row.
type Square = (usize, u32);

impl<Bytes: AsRef<[u8]>> Plain<Bytes> {
    #[inline(always)]
    fn diagonals(&self, (column, row): Square) -> (usize, usize) {
        (column + row as usize, column + self.last_row - row as usize)
    }

    /// How many queens stand on the two diagonals through a square.
    #[inline(always)]
    pub(super) fn queens_through(&self, square: Square) -> i64 {
        let (rising, falling) = self.diagonals(square);
        i64::from(self.rising.as_ref()[rising]) + i64::from(self.falling.as_ref()[falling])
    }

    /// The change in cost if two different queens exchanged their rows.
    #[inline(always)]
    pub(super) fn swap_delta(&self, a: Square, b: Square) -> i64 {
        let met = self.queens_through((a.0, b.1)) + self.queens_through((b.0, a.1));
        let left = self.queens_through(a) + self.queens_through(b) - 4;
        // Two queens on one diagonal share another after the swap. The old counts held that pair
        // twice, and the new ones lack it.
        met - left + 2 * i64::from(a.0.abs_diff(b.0) == a.1.abs_diff(b.1) as usize)
    }

    /// How many columns after this square's the first one lies in which its row is safe; [`WINDOW`]
    /// if none is nearer.
    #[inline(always)]
    pub(super) fn steps_to_safety(&self, square: Square) -> Option<usize> {
        let window = |bytes: &[u8], first: usize| {
            bytes.get(first..)?.first_chunk::<WINDOW>().copied().map(u128::from_le_bytes)
        };
        let (rising, falling) = self.diagonals(square);
        Some(first_zero_byte(
            window(self.rising.as_ref(), rising)? | window(self.falling.as_ref(), falling)?,
        ))
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, square: Square) {
        let (rising, falling) = self.diagonals(square);
        prefetch(self.rising.as_ref(), rising);
        prefetch(self.falling.as_ref(), falling);
    }
}

impl Plain<&mut [u8]> {
    /// Counts two queens in on each other's rows, and gives the change in cost. It does nothing if
    /// a counter might outgrow its byte.
    #[inline(always)]
    pub(super) fn swap(&mut self, a: Square, b: Square) -> Option<i64> {
        let arrivals = [(a.0, b.1), (b.0, a.1)];
        if self.queens_through(arrivals[0]) + self.queens_through(arrivals[1])
            >= i64::from(u8::MAX - 2)
        {
            return None;
        }
        let delta = self.swap_delta(a, b);
        for (squares, change) in [([a, b], -1), (arrivals, 1)] {
            for (rising, falling) in squares.map(|square| self.diagonals(square)) {
                self.rising[rising] = self.rising[rising].wrapping_add_signed(change);
                self.falling[falling] = self.falling[falling].wrapping_add_signed(change);
            }
        }
        Some(delta)
    }
}

/// The place of the lowest byte that is zero, or 16.
#[inline(always)]
fn first_zero_byte(bytes: u128) -> usize {
    const ONES: u128 = u128::MAX / 0xff;
    // Subtracting 1 from each byte sets the top bit of the first that was zero.
    (bytes.wrapping_sub(ONES) & !bytes & ONES << 7).trailing_zeros() as usize / 8
}
