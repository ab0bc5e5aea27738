//! The inner loop of placement: one probe tests a free row against 64 columns at once.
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

use fearless_simd::{Level, dispatch};

use crate::machine::prefetch;
use crate::run::seeds::Random;

/// The most rows that are probed for one tile.
const TRIES: u64 = 1 << 10;
/// Words of rows that are looked at together.
const STRETCH: usize = 32;
const WORDS_A_CACHE_LINE: usize = 8;

/// 64 neighbouring columns, from a multiple of 64.
pub(super) struct Tile<'b> {
    /// Its place in the band.
    pub index: usize,
    /// A bit for each column that is to be filled.
    pub open: u64,
    /// A bit for each column that has a queen.
    pub taken: &'b mut u64,
    pub rows: &'b mut [u32; 64],
}

/// One stripe of rows, with the diagonals that cross it within the current band. All hold a bit a
/// line, set where there is a queen.
pub(super) struct Stripe<'b> {
    pub top: usize,
    pub taken_rows: &'b mut [u64],
    pub rising: &'b mut [u64],
    pub falling: &'b mut [u64],
    /// The word of `falling` at which the band's first tile meets the stripe's first rows.
    pub falling_origin: usize,
    /// Its share of the band.
    pub tiles: Vec<Tile<'b>>,
    pub random: Random,
    pub probes_left: u64,
    pub placed: usize,
}

impl Stripe<'_> {
    pub(super) fn place(&mut self) {
        let tiles = &mut std::mem::take(&mut self.tiles);
        // Newer processors have quicker shifts and bit tricks.
        dispatch!(Level::new(), _ => self.fill_each(tiles));
    }

    /// Fills each tile from a random place in the stripe on.
    #[inline(always)]
    fn fill_each(&mut self, tiles: &mut [Tile]) {
        let mut first_word = self.random.below(self.taken_rows.len());
        for current in 0..tiles.len() {
            let next_word = self.random.below(self.taken_rows.len());
            if let Some(next) = tiles.get(current + 1) {
                self.fetch(next, next_word);
                [0, 16, 32, 48, 63].into_iter().for_each(|column| prefetch(next.rows, column));
                prefetch(std::slice::from_ref(next.taken), 0);
            }
            let tile = &mut tiles[current];
            let filled = self.fill(tile, first_word);
            self.placed += filled.count_ones() as usize;
            *tile.taken |= filled;
            first_word = next_word;
        }
    }

    /// Starts to fetch the lines that a tile meets in the stretch from this word on.
    #[inline(always)]
    fn fetch(&self, tile: &Tile, first: usize) {
        for line in 0..STRETCH / WORDS_A_CACHE_LINE {
            let word = first + line * WORDS_A_CACHE_LINE;
            prefetch(self.taken_rows, word);
            prefetch(self.rising, tile.index + word);
            prefetch(self.falling, (self.falling_origin + tile.index).wrapping_sub(word));
        }
    }

    /// Goes round the stripe until the tile is full, and gives the columns that it filled. Only one
    /// row of each word is probed, which spreads the queens out and uses the diagonals evenly.
    #[inline(always)]
    fn fill(&mut self, tile: &mut Tile, mut first: usize) -> u64 {
        let (words, allowed) = (self.taken_rows.len(), TRIES.min(self.probes_left));
        let mut filling = Filling { open: tile.open, rows: [0; 65], random_bits: 0, probes: 0 };
        for _ in 0..words.max(TRIES as usize) {
            self.fetch(tile, first + STRETCH);
            let length = STRETCH.min(words - first);
            // 64 rows and 64 columns meet in 127 diagonals of each kind: two words.
            let falling_first = self.falling_origin + tile.index + 1 - first - length;
            filling.random_bits = self.random.next_u64();
            filling.probe_stretch(
                (self.top + 64 * first) as u32,
                &mut self.taken_rows[first..][..length],
                &mut self.rising[tile.index + first..][..length + 1],
                &mut self.falling[falling_first..][..length + 1],
            );
            if filling.open == 0 || filling.probes >= allowed {
                break;
            }
            first = if first + STRETCH < words { first + STRETCH } else { 0 };
        }
        tile.rows.copy_from_slice(&filling.rows[..64]);
        self.probes_left = self.probes_left.saturating_sub(filling.probes);
        tile.open ^ filling.open
    }
}

/// A tile while it is being filled.
struct Filling {
    open: u64,
    /// The last place takes the rows that found no square, which spares a branch.
    rows: [u32; 65],
    /// Random bits, which are drawn afresh for each stretch.
    random_bits: u64,
    probes: u64,
}

impl Filling {
    /// Probes a stretch of any length up to [`STRETCH`].
    #[inline(always)]
    fn probe_stretch(
        &mut self,
        top: u32,
        taken_rows: &mut [u64],
        rising: &mut [u64],
        falling: &mut [u64],
    ) {
        let length = taken_rows.len();
        if let (Ok(taken_rows), Ok(rising), Ok(falling)) =
            ((&mut *taken_rows).try_into(), (&mut *rising).try_into(), (&mut *falling).try_into())
        {
            return self.probe_whole(top, taken_rows, rising, falling);
        }
        // A short one is padded with rows that are taken.
        let (mut rows, mut up, mut down) =
            ([u64::MAX; STRETCH], [0; STRETCH + 1], [0; STRETCH + 1]);
        rows[..length].copy_from_slice(taken_rows);
        up[..=length].copy_from_slice(rising);
        down[STRETCH - length..].copy_from_slice(falling);
        self.probe_whole(top, &mut rows, &mut up, &mut down);
        taken_rows.copy_from_slice(&rows[..length]);
        rising.copy_from_slice(&up[..=length]);
        falling.copy_from_slice(&down[STRETCH - length..]);
    }

    /// Gives a random free row of each word a random safe column, if it has one. The falling
    /// diagonals run against the rows. With lengths that are fixed, no index needs a check.
    #[inline(always)]
    fn probe_whole(
        &mut self,
        top: u32,
        taken_rows: &mut [u64; STRETCH],
        rising: &mut [u64; STRETCH + 1],
        falling: &mut [u64; STRETCH + 1],
    ) {
        let (mut open, mut random_bits) = (self.open, self.random_bits);
        // Neighbouring words share diagonals. With the even ones first, no probe waits for a store.
        let listed = u64::from(with_free_rows(taken_rows));
        let mut listed = listed & 0x5555_5555 | (listed & 0xaaaa_aaaa) << STRETCH;
        self.probes += u64::from(listed.count_ones());
        while listed != 0 && open != 0 {
            let word = listed.trailing_zeros() as usize % STRETCH;
            listed &= listed - 1;
            let offset = next_offset(&mut random_bits);
            let row =
                (!taken_rows[word]).rotate_right(offset).trailing_zeros().wrapping_add(offset) % 64;
            let (up, down) = (pair_at(rising, word), pair_at(falling, STRETCH - 1 - word));
            let safe = open & !(window(up, row) | window(down, 63 - row));
            let queen = random_bit(safe, next_offset(&mut random_bits));
            mark(up, row, queen);
            mark(down, 63 - row, queen);
            open ^= queen;
            taken_rows[word] |= u64::from(safe != 0) << row;
            self.rows[queen.trailing_zeros() as usize] = top + 64 * word as u32 + row;
        }
        self.probes -= u64::from(listed.count_ones());
        self.open = open;
    }
}

/// A bit for each word that has a free row. Late on most have none, and this spares wrong guesses.
#[inline(always)]
fn with_free_rows(words: &[u64; STRETCH]) -> u32 {
    words.iter().enumerate().fold(0, |list, (at, &word)| list | u32::from(word != u64::MAX) << at)
}

#[inline(always)]
fn pair_at(words: &mut [u64; STRETCH + 1], at: usize) -> &mut [u64; 2] {
    words[at..].first_chunk_mut().expect("a stretch's diagonals reach a word past its end")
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
