//! The solutions whose left and right column patterns come from two short lists.

use fearless_simd::Level;
use rayon::prelude::*;

use super::layout::{BOTTOM, LEFT, Layout, RIGHT, TOP};
use super::quadrant::{Half, Quadrant};
use super::sieve::Sieve;
use super::{Images, rank};
use crate::queens::count::Halt;
use crate::queens::count::squares::OpenSquares;

pub(super) struct Tile<'a> {
    pub layout: &'a Layout,
    pub board: OpenSquares,
    pub images: Images,
    /// The patterns that the top and the bottom side can take, in order of rank.
    pub row_sets: [&'a [u32]; 2],
    pub level: Level,
    pub halt: Halt<'a>,
}

/// One pattern of the left or the right side, with its top and bottom quadrants.
struct Side {
    rank: u32,
    quadrants: [Quadrant; 2],
}

/// One thread's buffers.
struct Scratch<'a> {
    sieve: Sieve<'a>,
    halves: [Half; 2],
    /// The halves whose pattern ties with the left side's.
    tied: [Half; 2],
}

impl Tile<'_> {
    /// Both lists are in order of rank. Threads that have run out of units share the work.
    pub(super) fn count(&self, lefts: &[u32], rights: &[u32]) -> u64 {
        let lefts: Vec<u32> =
            lefts.iter().copied().filter(|&left| self.admits(left, rights[0])).collect();
        let Some(&highest) = lefts.last() else { return 0 };
        let rights = rights.par_iter().filter(|&&right| self.admits(highest, right));
        let rights: Vec<Side> = rights.filter_map(|&right| self.side(RIGHT, right)).collect();
        let count_row = |scratch: &mut Scratch, &pattern: &u32| -> u64 {
            let Some(left) = self.side(LEFT, pattern) else { return 0 };
            rights
                .iter()
                .take_while(|_| !(self.halt)())
                .map(|right| self.count_pair(scratch, &left, right))
                .sum()
        };
        lefts.par_iter().map_init(|| self.scratch(), count_row).sum()
    }

    fn rank(&self, pattern: u32) -> u32 {
        rank(pattern, self.layout.half())
    }

    fn admits(&self, left: u32, right: u32) -> bool {
        self.images != Images::ByRank || self.rank(right) <= self.rank(left)
    }

    fn side(&self, side: usize, pattern: u32) -> Option<Side> {
        let quadrant = |half, columns| {
            (!(self.halt)()).then(|| Quadrant::new(self.layout, &self.board, half, side, columns))
        };
        Some(Side {
            rank: self.rank(pattern),
            quadrants: [quadrant(TOP, pattern)?, quadrant(BOTTOM, !pattern)?],
        })
    }

    fn scratch(&self) -> Scratch<'_> {
        let sieve = Sieve::new(self.level, self.layout.width, self.halt);
        Scratch { sieve, halves: Default::default(), tied: Default::default() }
    }

    fn count_pair(&self, scratch: &mut Scratch, left: &Side, right: &Side) -> u64 {
        let Scratch { sieve, halves, tied } = scratch;
        if let Images::Exactly(images) = self.images {
            let [top, bottom] = self.join(halves, left, right, 0..u32::MAX);
            return images * sieve.disjoint_pairs(top, bottom);
        }
        if right.rank > left.rank {
            return 0;
        }
        let [top, bottom] = self.join(halves, left, right, 0..left.rank);
        let [tied_top, tied_bottom] = self.join(tied, left, right, left.rank..left.rank + 1);
        let ties = sieve.disjoint_pairs(tied_top, bottom)
            + sieve.disjoint_pairs(top, tied_bottom)
            + sieve.disjoint_pairs(tied_top, tied_bottom);
        // A solution stands for its transposed image too, unless a tie with the top or the bottom
        // side has that image counted in its own right. The same goes for its mirror image and a
        // tie with the right side. Its upside-down image is never counted.
        let mirrors = if right.rank == left.rank { 1 } else { 2 };
        2 * mirrors * (2 * sieve.disjoint_pairs(top, bottom) + ties)
    }

    /// The keys of the top and of the bottom halves whose pattern has one of these ranks.
    fn join<'h>(
        &self,
        [top, bottom]: &'h mut [Half; 2],
        left: &Side,
        right: &Side,
        ranks: std::ops::Range<u32>,
    ) -> [&'h mut [u64]; 2] {
        [(TOP, top), (BOTTOM, bottom)].map(|(half, keys)| {
            let row_sets = self.row_sets[half];
            let position = |rank| row_sets.partition_point(|&rows| self.rank(rows) < rank);
            let quadrants = [&left.quadrants[half], &right.quadrants[half]];
            keys.join(self.level, quadrants, &row_sets[position(ranks.start)..position(ranks.end)])
        })
    }
}
