//! One probe tests a free row against 64 columns at once.
//!
//! A row meets a tile's 64 columns on 64 neighbouring diagonals of each kind. Diagonals are bits,
//! so those are a window into two words, and the safe columns take three operations:
//!
//! ```text
//!   rising    ...0010110100010110...     the window begins at bit row + column
//!                   [11010001]
//!   falling   ...1000100101100001...     the window begins at bit column - row
//!                     [00101000]
//!   open             11111011            the tile's columns that still lack a queen
//!   safe             00000010            open & !(rising | falling), of which one is drawn
//! ```

use std::hint::select_unpredictable;

use crate::machine::prefetch;
use crate::queens::bits::ones_of_word;
use crate::run::seeds::Random;

/// The words of rows that are looked through at once.
const STRETCH: usize = 64;
/// A row's diagonals are fetched this many probes before its own.
const FETCH_AHEAD: usize = 8;

/// The lines that one tile meets in a stripe, with a bit set where there is a queen. The falling
/// diagonals run against the rows.
pub(super) struct Lines<'l> {
    pub top: u32,
    pub rows: &'l mut [u64],
    pub rising: &'l mut [u64],
    pub falling: &'l mut [u64],
}

/// Goes round the free rows of a stripe. It takes only one row of each word at a time, which spreads
/// the queens out and uses the diagonals evenly.
pub(super) struct FreeRows {
    listed: [u32; 2 * STRETCH + FETCH_AHEAD],
    count: usize,
    next: usize,
    next_word: usize,
}

impl FreeRows {
    pub(super) fn from_word(next_word: usize) -> Self {
        Self { listed: [0; _], count: 0, next: 0, next_word }
    }

    /// Gives each free row in turn a random safe one of the `open` columns, if it has one, until
    /// none is open or about `allowed` probes are made. It says how many were.
    #[inline(always)]
    pub(super) fn fill(
        &mut self,
        lines: Lines,
        open: &mut u64,
        found: &mut [u32; 64],
        allowed: u64,
        random: &mut Random,
    ) -> u64 {
        let words = lines.rows.len();
        let (rising, falling) = (&mut lines.rising[..=words], &mut lines.falling[..=words]);
        let (mut probes, mut spare) = (0, 0);
        while *open != 0
            && probes < allowed
            && (self.next < self.count || self.list(lines.rows, random))
        {
            let (mut at, mut random_bits) = (self.next, random.next_u64());
            while *open != 0 && at < self.count {
                let later = self.listed[at + FETCH_AHEAD] as usize / 64;
                prefetch(rising, later);
                prefetch(falling, words.wrapping_sub(later));
                let (word, row) = (self.listed[at] as usize / 64, self.listed[at] % 64);
                let (up, down) = (pair_at(rising, word), pair_at(falling, words - 1 - word));
                let safe = *open & !(window(up, row) | window(down, 63 - row));
                let queen = random_bit(safe, next_offset(&mut random_bits));
                mark(up, row, queen);
                mark(down, 63 - row, queen);
                *open ^= queen;
                lines.rows[word] |= u64::from(safe != 0) << row;
                let column = &mut found[queen.trailing_zeros() as usize % 64];
                *select_unpredictable(safe != 0, column, &mut spare) = lines.top + self.listed[at];
                at += 1;
            }
            probes += (at - self.next) as u64;
            self.next = at;
        }
        probes
    }

    /// Lists the next free rows, and says whether there are any.
    #[inline(always)]
    fn list(&mut self, taken: &[u64], random: &mut Random) -> bool {
        let (mut count, mut unseen) = (0, taken.len());
        while count < STRETCH / 2 && unseen > 0 {
            let first = self.next_word;
            let stretch = &taken[first..][..STRETCH.min(unseen).min(taken.len() - first)];
            let (words, mut random_bits) = (with_free_rows(stretch), random.next_u64());
            // Neighbouring words share diagonals. With the even ones first, no probe waits for a store.
            for half in [words & 0x5555_5555_5555_5555, words & 0xaaaa_aaaa_aaaa_aaaa] {
                for word in ones_of_word(0, half) {
                    let row = random_bit(!stretch[word], next_offset(&mut random_bits));
                    self.listed[count] = 64 * (first + word) as u32 + row.trailing_zeros();
                    count += 1;
                }
            }
            unseen -= stretch.len();
            self.next_word =
                Some(first + stretch.len()).filter(|&it| it < taken.len()).unwrap_or(0);
        }
        (self.next, self.count) = (0, count);
        count > 0
    }
}

/// A bit for each word that has a free row. Late on most have none, and this spares wrong guesses.
#[inline(always)]
fn with_free_rows(words: &[u64]) -> u64 {
    words.iter().enumerate().fold(0, |list, (at, &word)| list | u64::from(word != u64::MAX) << at)
}

/// A number whose lowest six bits are random. Turning one random word is cheaper than drawing anew.
#[inline(always)]
fn next_offset(random_bits: &mut u64) -> u32 {
    *random_bits = random_bits.rotate_right(7);
    *random_bits as u32
}

/// The first set bit from a random place on, round the word; 0 if there is none.
#[inline(always)]
fn random_bit(bits: u64, offset: u32) -> u64 {
    let turned = bits.rotate_right(offset);
    (turned & turned.wrapping_neg()).rotate_left(offset)
}

#[inline(always)]
fn pair_at(words: &mut [u64], at: usize) -> &mut [u64; 2] {
    words[at..].first_chunk_mut().expect("a stripe's diagonals reach a word past its end")
}

/// 64 diagonals from this one on: those that one row meets in a tile's columns.
#[inline(always)]
fn window(diagonals: &[u64; 2], first: u32) -> u64 {
    diagonals[0] >> first | diagonals[1] << 1 << (63 - first)
}

#[inline(always)]
fn mark(diagonals: &mut [u64; 2], first: u32, queen: u64) {
    diagonals[0] |= queen << first;
    diagonals[1] |= queen >> 1 >> (63 - first);
}
