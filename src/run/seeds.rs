//! Seeds come from identity, never from a thread or an order of finishing.

use std::hash::{BuildHasher, RandomState};

use rand::{Rng, RngExt, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

/// Spreadsheets keep whole numbers of this many bits exactly.
const SEED_BITS: u32 = 48;

/// The generator behind every search. What it draws follows from the run's seed.
#[derive(Debug, Clone)]
pub struct Random(Xoshiro256PlusPlus);

pub(crate) fn generator(seed: u64) -> Random {
    Random(Xoshiro256PlusPlus::seed_from_u64(seed))
}

impl Random {
    /// A generator for use outside a search.
    pub fn new(seed: u64) -> Self {
        generator(seed)
    }

    /// A number below `bound`, or 0 if that is 0.
    #[inline(always)]
    pub fn below(&mut self, bound: usize) -> usize {
        // There is no branch, and the bias is under `bound / 2^64`.
        ((u128::from(self.next_u64()) * bound as u128) >> 64) as usize
    }

    /// A number from 0 up to 1.
    #[inline]
    pub fn fraction(&mut self) -> f64 {
        self.0.random()
    }

    /// True with this probability.
    #[inline]
    pub fn chance(&mut self, probability: f64) -> bool {
        self.fraction() < probability
    }

    /// Puts the items in a uniformly random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        // rand's own shuffle has changed between versions, and what a seed gives must not.
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }

    #[inline(always)]
    pub(crate) fn next_u64(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A generator of its own, for work that may run on another thread.
    pub(crate) fn branch(&mut self) -> Self {
        Self(Xoshiro256PlusPlus::from_rng(&mut self.0))
    }
}

/// A seed that differs from call to call.
pub(crate) fn draw() -> u64 {
    RandomState::new().hash_one(()) >> (64 - SEED_BITS)
}

/// The seed of the thing that `identity` names, such as (size, run), under `base`.
pub(crate) fn derive(base: u64, identity: &[u64]) -> u64 {
    let mix = |value| SplitMix64::seed_from_u64(value).next_u64();
    identity.iter().fold(mix(base), |seed, &part| mix(seed ^ part)) >> (64 - SEED_BITS)
}

/// As [`derive`], of a name. Unlike the standard hashers, it is the same in every release.
pub(crate) fn derive_from_text(base: u64, text: &str) -> u64 {
    derive(base, &text.bytes().map(u64::from).collect::<Vec<_>>())
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn derived_seeds_differ_and_fit_a_spreadsheet() {
        let seeds: HashSet<u64> =
            (0..8000).map(|at| derive(at % 20, &[at / 20 % 20, at / 400])).collect();
        assert_eq!(seeds.len(), 8000);
        assert!(seeds.iter().chain([&draw()]).all(|&seed| seed < 1 << 48));
    }
}
