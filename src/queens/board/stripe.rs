//! One stripe's share of a band: whole groups by [lanes](super::lanes), and the rest by [single
//! probes](super::probe).

use fearless_simd::{Level, Simd, dispatch};

use super::lanes::{BLOCK, GROUP, Masks, Planes, Visits};
use super::probe::{FreeRows, Lines};
use crate::machine::{Ahead, prefetch};
use crate::run::seeds::Random;

pub(super) const SLICED: &str = "every stripe has a slice of each bit set";

/// The most rows that are probed singly for one tile.
const TRIES: u64 = 1 << 10;
/// The random blocks of which the most open is taken. Fewer leave more conflicts.
const CANDIDATES: usize = 6;
/// The words of one cache line, which stand for a block.
const SAMPLE: usize = 8;
/// Late on, a block has too few free rows to fill a group, which then goes on to others.
const MOST_BLOCKS: usize = 8;
/// With fewer free rows in a block, or fewer open columns in a group, most lanes would be idle.
const FEWEST_ROWS: u32 = 100;
const FEWEST_COLUMNS: u32 = 64;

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

/// Tiles side by side.
pub(super) struct Group<'b> {
    pub index: usize,
    pub taken: &'b mut [u64; GROUP],
    pub rows: &'b mut [[u32; 64]; GROUP],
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
    pub groups: Vec<Group<'b>>,
    pub tiles: Vec<Tile<'b>>,
    pub masks: &'b Masks,
    pub random: Random,
    pub probes_left: u64,
    pub placed: usize,
}

impl Stripe<'_> {
    pub(super) fn place(&mut self) {
        dispatch!(Level::new(), simd => {
            self.fill_groups(simd);
            self.fill_tiles();
        });
    }

    #[inline(always)]
    fn fill_groups<S: Simd>(&mut self, simd: S) {
        let mut groups = std::mem::take(&mut self.groups).into_iter();
        let Some(first) = groups.as_slice().first() else { return };
        let (mut planes, mut block) = (Planes::new(), self.choose_block(first.index));
        while let Some(group) = groups.next() {
            let next = groups.as_slice().first().unwrap_or(&group);
            let next_block = self.choose_block(next.index);
            let mut ahead = self.ahead(next, next_block);
            let mut open = group.taken.map(|taken| !taken);
            for _ in 0..MOST_BLOCKS {
                if !self.fill_from_block(
                    simd,
                    &mut planes,
                    group.index,
                    block,
                    &mut open,
                    &mut ahead,
                ) {
                    break;
                }
                block = self.choose_block(group.index);
            }
            group.rows.as_flattened_mut().copy_from_slice(planes.rows_found());
            // The last few columns would keep all lanes waiting. Their block is in the cache.
            let mut free = FreeRows::from_word(block + self.random.below(BLOCK / 2));
            for (tile, open) in open.iter_mut().enumerate() {
                self.fill(group.index + tile, open, &mut group.rows[tile], &mut free);
                self.placed += (!group.taken[tile] ^ *open).count_ones() as usize;
                group.taken[tile] = !*open;
            }
            block = next_block;
        }
    }

    /// Says whether another block is worth a try.
    #[inline(always)]
    fn fill_from_block<S: Simd>(
        &mut self,
        simd: S,
        planes: &mut Planes,
        tile: usize,
        block: usize,
        open: &mut [u64; GROUP],
        ahead: &mut [Ahead],
    ) -> bool {
        let falling_first = self.falling_first(tile, block, BLOCK);
        let rows = self.taken_rows[block..].first_chunk_mut().expect(SLICED);
        let rising = self.rising[tile + block..].first_chunk_mut().expect(SLICED);
        let falling = self.falling[falling_first..].first_chunk_mut().expect(SLICED);
        let free_rows = zeros(rows);
        if free_rows < FEWEST_ROWS || self.probes_left == 0 {
            return false;
        }
        planes.load((self.top + 64 * block) as u32, rows, rising, falling);
        let visits = Visits { free_rows, masks: self.masks, random: &mut self.random, ahead };
        self.probes_left = self.probes_left.saturating_sub(planes.fill(simd, open, visits));
        planes.store(rows, rising, falling);
        64 * GROUP as u32 - zeros(open) > FEWEST_COLUMNS
    }

    /// The first word of the falling diagonals that a tile meets in so many words of rows.
    #[inline(always)]
    fn falling_first(&self, tile: usize, first_word: usize, words: usize) -> usize {
        self.falling_origin + tile + 1 - first_word - words
    }

    /// The first word of a block in which a tile has many safe squares.
    #[inline(always)]
    fn choose_block(&mut self, tile: usize) -> usize {
        let (mut best, words) = ((0, 0), self.taken_rows.len());
        for _ in 0..CANDIDATES {
            let word = self.random.below(words - SAMPLE + 1);
            let open = |lines: &[u64], first: usize| u64::from(zeros(&lines[first..][..SAMPLE]));
            let safe = open(self.rising, tile + word)
                * open(self.falling, self.falling_first(tile, word, SAMPLE));
            best = best.max((open(self.taken_rows, word) * safe * safe, word));
        }
        best.1.saturating_sub(BLOCK / 2).min(words - BLOCK)
    }

    /// The memory that a group will need in a block.
    #[inline(always)]
    fn ahead(&self, group: &Group, block: usize) -> [Ahead; 6] {
        [0, GROUP - 1].into_iter().for_each(|tile| prefetch(group.taken, tile));
        let third = |part| Ahead::new(&group.rows[part * GROUP / 3..][..GROUP / 3]);
        let diagonals = |lines: &[u64], first: usize| Ahead::new(&lines[first..][..GROUP + BLOCK]);
        [
            Ahead::new(&self.taken_rows[block..][..BLOCK]),
            diagonals(self.rising, group.index + block),
            diagonals(self.falling, self.falling_first(group.index, block, BLOCK)),
            third(0),
            third(1),
            third(2),
        ]
    }

    /// Each tile goes on in the stripe where the one before it ended.
    #[inline(always)]
    fn fill_tiles(&mut self) {
        let mut free = FreeRows::from_word(self.random.below(self.taken_rows.len()));
        let mut tiles = std::mem::take(&mut self.tiles).into_iter();
        while let Some(tile) = tiles.next() {
            if let Some(next) = tiles.as_slice().first() {
                [0, 16, 32, 48, 63].into_iter().for_each(|column| prefetch(next.rows, column));
                prefetch(std::slice::from_ref(next.taken), 0);
            }
            let mut open = tile.open;
            self.fill(tile.index, &mut open, tile.rows, &mut free);
            self.placed += (tile.open ^ open).count_ones() as usize;
            *tile.taken |= tile.open ^ open;
        }
    }

    #[inline(always)]
    fn fill(&mut self, tile: usize, open: &mut u64, found: &mut [u32; 64], free: &mut FreeRows) {
        let falling_first = self.falling_first(tile, 0, self.taken_rows.len());
        let lines = Lines {
            top: self.top as u32,
            rows: self.taken_rows,
            rising: &mut self.rising[tile..],
            falling: &mut self.falling[falling_first..],
        };
        let probes = free.fill(lines, open, found, TRIES.min(self.probes_left), &mut self.random);
        self.probes_left = self.probes_left.saturating_sub(probes);
    }
}

#[inline(always)]
fn zeros(words: &[u64]) -> u32 {
    words.iter().map(|word| word.count_zeros()).sum()
}
