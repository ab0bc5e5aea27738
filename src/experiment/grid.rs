//! The order of a batch's runs, and how shards share them.

use num_integer::gcd;

use rustc_hash::FxHashMap;

use crate::run::Shard;

/// The most runs in one batch, over all its cells.
pub(crate) const MOST_RUNS: u64 = 1_000_000_000;

/// `runs` runs of each of `cells` pairs of an instance and a strategy.
///
/// Every cell has its first run before any has its second. So drift in the machine's speed hits
/// all alike, and a run's index and shard do not depend on how many runs follow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Grid {
    pub cells: u64,
    pub runs: u64,
}

impl Grid {
    pub(crate) fn total(self) -> u64 {
        self.cells.saturating_mul(self.runs)
    }

    pub(super) fn index(self, cell: u64, run: u64) -> u64 {
        run.saturating_mul(self.cells).saturating_add(cell)
    }

    /// The cell and the run at an index.
    pub(super) fn locate(self, index: u64) -> (u64, u64) {
        (index % self.cells, index / self.cells)
    }

    /// Runs are dealt to shards in turn. Whenever the deal would start to repeat itself, it moves
    /// on by one shard; or two shards could split two cells into a cheap one and a costly one.
    pub(super) fn owner(self, index: u64, shards: u64) -> Shard {
        let period = self.cells / gcd(self.cells, shards) * shards;
        Shard { index: (index + index / period) % shards, count: shards }
    }

    /// The indexes that a shard runs, in order.
    pub(super) fn share(self, shard: Shard) -> impl Iterator<Item = u64> {
        (0..self.share_size(shard)).map(move |round| self.dealt(round, shard))
    }

    pub(crate) fn share_size(self, shard: Shard) -> u64 {
        let full_rounds = self.total() / shard.count;
        full_rounds + u64::from(self.dealt(full_rounds, shard) < self.total())
    }

    /// The index that a shard gets in one round of the deal.
    fn dealt(self, round: u64, shard: Shard) -> u64 {
        let first = round * shard.count;
        first + (shard.index + shard.count - self.owner(first, shard.count).index) % shard.count
    }
}

/// A set of runs' indexes, as a bit for each. A shard's may lie far apart.
#[derive(Debug, Default)]
pub(super) struct RunSet {
    words: FxHashMap<u64, u64>,
}

impl RunSet {
    /// Whether the index is new.
    pub(super) fn insert(&mut self, index: u64) -> bool {
        let is_new = !self.contains(index);
        *self.words.entry(index / 64).or_default() |= 1 << (index % 64);
        is_new
    }

    pub(super) fn contains(&self, index: u64) -> bool {
        self.words.get(&(index / 64)).is_some_and(|word| word >> (index % 64) & 1 == 1)
    }

    /// In no particular order.
    pub(super) fn iter(&self) -> impl Iterator<Item = u64> {
        let candidates = self.words.keys().flat_map(|word| word * 64..(word + 1) * 64);
        candidates.filter(|&index| self.contains(index))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn shards_split_the_runs_evenly(cells in 1..13_u64, runs in 1..30_u64, count in 1..13_u64) {
            let grid = Grid { cells, runs };
            let mut everything = Vec::new();
            for shard in (0..count).map(|index| Shard { index, count }) {
                let share: Vec<u64> = grid.share(shard).collect();
                prop_assert!(share.iter().all(|&index| grid.owner(index, count) == shard));
                prop_assert!(share.len() as u64 <= grid.total().div_ceil(count));
                for cell in 0..cells {
                    let of_cell = share.iter().filter(|&&index| grid.locate(index).0 == cell);
                    prop_assert!(of_cell.count() as u64 <= runs.div_ceil(count));
                }
                everything.extend(share);
            }
            everything.sort_unstable();
            prop_assert!(everything.into_iter().eq(0..grid.total()));
        }
    }
}
