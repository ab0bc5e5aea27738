//! Counts the pairs from two lists of keys that share no bit, without looking at most of them.
//!
//! Keys that have a bit need only meet those that lack it. Splitting on the busiest bits first
//! leaves each block of one list a small part of the other to be probed with.

use fearless_simd::{Level, dispatch};

use super::block::{BLOCK, Tables};
use super::filter::{lacking, partition, room};
use crate::queens::count::Halt;

/// Past this many bits, too few keys have the next one for a split to pay.
const SPLIT_BITS: u32 = 24;

pub(super) struct Sieve<'a> {
    level: Level,
    /// How many of the top bits the two lists can share.
    width: u32,
    halt: Halt<'a>,
    tables: Box<Tables>,
    /// Buffers for the filtered probes, kept from one count to the next.
    spare: Vec<Vec<u64>>,
}

impl<'a> Sieve<'a> {
    pub(super) fn new(level: Level, width: u32, halt: Halt<'a>) -> Self {
        Self { level, width, halt, tables: Tables::new(), spare: Vec::new() }
    }

    /// Counts the disjoint pairs, and reorders the lists.
    pub(super) fn disjoint_pairs(&mut self, first: &mut [u64], second: &mut [u64]) -> u64 {
        let (short, long) =
            if first.len() < second.len() { (first, second) } else { (second, first) };
        // More blocks make a finer sieve, but a single block needs none.
        if short.len() <= BLOCK { self.split(short, long, 0) } else { self.split(long, short, 0) }
    }

    fn split(&mut self, keys: &mut [u64], probes: &[u64], depth: u32) -> u64 {
        if keys.is_empty() || probes.is_empty() {
            return 0;
        }
        if keys.len() <= BLOCK || depth == SPLIT_BITS {
            return keys.chunks(BLOCK).map(|block| self.probe(block, probes)).sum();
        }
        if keys.len() > 64 * BLOCK && (self.halt)() {
            return 0;
        }
        let bit = 1 << (63 - depth);
        let mut buffer = self.spare.pop().unwrap_or_default();
        let spare = room(&mut buffer, keys.len().max(probes.len()));
        let having = dispatch!(self.level, simd => partition(simd, keys, bit, spare));
        let (having, others) = keys.split_at_mut(whole_blocks(having, keys.len()));
        let mut pairs = 0;
        if !having.is_empty() {
            let len = dispatch!(self.level, simd => lacking(simd, probes, bit, spare));
            pairs += self.split(having, &spare[..len], depth + 1);
        }
        self.spare.push(buffer);
        pairs + self.split(others, probes, depth + 1)
    }

    fn probe(&mut self, block: &[u64], probes: &[u64]) -> u64 {
        dispatch!(self.level, simd => self.tables.disjoint_pairs(simd, block, probes, self.width))
    }
}

/// Where to cut `len` keys, at or before `having`, without making one block more. Keys left
/// beyond the cut meet every probe, which is wasteful but never wrong.
fn whole_blocks(having: usize, len: usize) -> usize {
    let blocks = having.div_ceil(BLOCK) + (len - having).div_ceil(BLOCK);
    if blocks == len.div_ceil(BLOCK) { having } else { having - having % BLOCK }
}
