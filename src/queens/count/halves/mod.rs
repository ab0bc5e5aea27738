//! Counting by meeting in the middle, without ever building a whole solution.
//!
//! Choose which columns have their queen in the top half. The placements on the top half and on
//! the bottom half can then be listed apart, each as a *key*: a bit for each diagonal that it
//! takes. A solution is a pair of keys that share no bit, and such pairs are counted 256 at a
//! time. Each half is in turn joined from two quadrants.
//!
//! # Symmetry
//!
//! Each side of the board has a *pattern*: for the left side, which of the left columns have
//! their queen in the top half; for the top side, which of the top rows have theirs on the left.
//! Rotations and reflections permute the four patterns and complement some. So only solutions
//! whose left pattern has the highest [`rank`] and its innermost bit set are counted, each for
//! the images that it stands for. On an odd board the queens of the middle row and the middle
//! column tell the eight images apart, unless they are one queen in the centre.

mod block;
mod filter;
mod layout;
mod quadrant;
mod sieve;
#[cfg(test)]
mod tests;
mod tile;

use fearless_simd::Level;

use self::layout::{BOTTOM, LEFT, Layout, RIGHT, TOP};
use self::tile::Tile;
use super::Halt;
use super::squares::{OpenSquares, low_bits};

/// The most queens that a unit leaves open in each half. It pins the others, which bounds its
/// memory and its time.
const MOST_FREE_QUEENS: usize = 12;

/// How many solutions each one that is found stands for.
#[derive(Clone, Copy, PartialEq)]
enum Images {
    Exactly(u64),
    /// It depends on how many sides share the highest rank.
    ByRank,
}

/// A count, cut into units: a layout, a tile of column patterns, and rows for the pinned queens.
pub(super) struct Halves {
    level: Level,
    cases: Vec<(Layout, Images)>,
    half: usize,
    /// For each number of set bits, the patterns in order of rank.
    patterns: Vec<Vec<u32>>,
    /// Those of them that the left side takes.
    left_patterns: Vec<Vec<u32>>,
    /// Patterns along each side of a tile.
    tile_side: usize,
    /// Pinned queens in each half.
    pins: usize,
}

impl Halves {
    /// The board has at least 4 columns. Symmetry is used if all its squares are open.
    pub(super) fn new(board: OpenSquares, level: Level) -> Self {
        let half = board.n / 2;
        let is_symmetric = board == OpenSquares::new(board.n);
        let mut patterns = vec![Vec::new(); half + 1];
        for lower in 0..1 << (half - 1) {
            for pattern in [lower, lower ^ low_bits(half)] {
                patterns[pattern.count_ones() as usize].push(pattern);
            }
        }
        let mut left_patterns = patterns.clone();
        for patterns in &mut left_patterns {
            patterns.retain(|pattern| !is_symmetric || pattern >> (half - 1) == 1);
        }
        // A tile's quadrants serve all its pairs, which pays while a pair is little work.
        let tile_side = match half {
            ..=9 => 36,
            10 => 18,
            11 => 6,
            _ => 1,
        };
        let cases = if is_symmetric { symmetric_cases(board) } else { all_cases(board) };
        let pins = half.saturating_sub(MOST_FREE_QUEENS);
        Self { level, cases, half, patterns, left_patterns, tile_side, pins }
    }

    /// Shrinks the tiles until there are that many units, if it can.
    pub(super) fn divided(mut self, least_units: u64) -> Self {
        while self.tile_side > 1 && self.units() < least_units {
            self.tile_side -= 1;
        }
        self
    }

    pub(super) fn units(&self) -> u64 {
        let tiles: usize = (0..=self.half).map(|size| self.tiles(size)).sum();
        self.cases.len() as u64 * tiles as u64 * self.pinnings()
    }

    /// A generous bound on the bytes that one thread holds.
    pub(super) fn memory(&self) -> u64 {
        match self.half {
            ..=8 => 4 << 20,
            9 => 16 << 20,
            10 => 48 << 20,
            11 => 128 << 20,
            12 => 512 << 20,
            _ => 256 << 20,
        }
    }

    /// The solutions that a unit stands for. The number means nothing once `halt` is true.
    pub(super) fn count(&self, unit: u64, halt: Halt) -> u64 {
        let (pinning, unit) = (unit % self.pinnings(), (unit / self.pinnings()) as usize);
        let (layout, images) = &self.cases[unit % self.cases.len()];
        let (lefts, rights) = self.tile(unit / self.cases.len());
        let Some(board) = self.pin(layout, [lefts[0], rights[0]], pinning) else { return 0 };
        let size = lefts[0].count_ones() as usize;
        let row_sets = [&self.patterns[size][..], &self.patterns[self.half - size]];
        Tile { layout, board, images: *images, row_sets, level: self.level, halt }
            .count(lefts, rights)
    }

    /// The tiles whose left patterns have `size` bits set.
    fn tiles(&self, size: usize) -> usize {
        self.left_patterns[size].len().div_ceil(self.tile_side)
            * self.patterns[self.half - size].len().div_ceil(self.tile_side)
    }

    /// The left and the right patterns of a tile.
    fn tile(&self, mut index: usize) -> (&[u32], &[u32]) {
        let mut size = 0;
        while index >= self.tiles(size) {
            index -= self.tiles(size);
            size += 1;
        }
        let mut lefts = self.left_patterns[size].chunks(self.tile_side);
        let mut rights = self.patterns[self.half - size].chunks(self.tile_side);
        let (left, right) = (index % lefts.len(), index / lefts.len());
        lefts.nth(left).zip(rights.nth(right)).expect("the index is that of a tile")
    }

    fn pinnings(&self) -> u64 {
        (self.half as u64).pow(2 * self.pins as u32)
    }

    /// The board with the first queens of each half on the rows that the digits of `pinning`
    /// name, unless they attack each other. Where there are pins, a tile is one pair of patterns.
    fn pin(
        &self,
        layout: &Layout,
        [left, right]: [u32; 2],
        mut pinning: u64,
    ) -> Option<OpenSquares> {
        let mut board = layout.board;
        for (half, flip) in [(TOP, 0), (BOTTOM, u32::MAX)] {
            let columns =
                layout.columns_in(LEFT, left ^ flip).chain(layout.columns_in(RIGHT, right ^ flip));
            for column in columns.take(self.pins) {
                let row = layout.first_row(half) + (pinning % self.half as u64) as usize;
                pinning /= self.half as u64;
                board.is_open(column, row).then(|| board.place(column, row))?;
            }
        }
        Some(board)
    }
}

/// Orders patterns of `half` bits so that a pattern ties with its complement and nothing else.
fn rank(pattern: u32, half: usize) -> u32 {
    pattern.min(pattern ^ low_bits(half))
}

fn symmetric_cases(board: OpenSquares) -> Vec<(Layout, Images)> {
    let middle = board.n / 2;
    if board.n.is_multiple_of(2) {
        return vec![(Layout::new(board, None), Images::ByRank)];
    }
    // The middle row's queen is on the left, and the middle column's in the top half and nearer
    // the centre. At the same distance the two would share a diagonal.
    let off_centre = (0..middle - 1).map(|column| {
        let mut board = board;
        board.open[middle] = low_bits(middle) & !low_bits(column + 1);
        (Layout::new(board, Some(column)), Images::Exactly(8))
    });
    off_centre.chain([(Layout::new(board, Some(middle)), Images::ByRank)]).collect()
}

fn all_cases(board: OpenSquares) -> Vec<(Layout, Images)> {
    let case = |middle_queen| (Layout::new(board, middle_queen), Images::Exactly(1));
    if board.n.is_multiple_of(2) {
        return vec![case(None)];
    }
    (0..board.n).filter(|&column| board.is_open(column, board.n / 2)).map(Some).map(case).collect()
}
