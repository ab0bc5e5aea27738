//! The nodes that wait to be taken, in the order that makes one search differ from another.

use std::collections::{BTreeMap, VecDeque};

use super::tree::{GOLDEN_RATIO, NodeId};

/// A priority as an integer that sorts alike.
type Key = i64;

const SHORTCUTS: usize = 64;
const NO_BUCKET: (Key, usize) = (0, usize::MAX);

/// A priority queue with a bucket for each priority. Heuristics take few distinct values, so this
/// is much cheaper than a heap, and with a single priority it is a plain queue or stack.
pub(super) struct Frontier {
    buckets: Vec<VecDeque<NodeId>>,
    /// The bucket of each priority that is in use. One is closed when a pop finds it empty.
    ranking: BTreeMap<Key, usize>,
    unused: Vec<usize>,
    /// No priority is sorted twice, however often it becomes the best.
    highest_sorted: Key,
    /// The first entry of `ranking`, and some recent ones by their hash. They spare nearly every
    /// push and pop a walk through the map.
    first: (Key, usize),
    shortcuts: [(Key, usize); SHORTCUTS],
}

impl Frontier {
    pub(super) fn new() -> Self {
        let (buckets, ranking, unused) = Default::default();
        Self {
            buckets,
            ranking,
            unused,
            highest_sorted: Key::MIN,
            first: NO_BUCKET,
            shortcuts: [NO_BUCKET; SHORTCUTS],
        }
    }

    /// The nodes of one priority, the next to be taken first.
    #[inline]
    pub(super) fn bucket(&mut self, priority: f64) -> &mut VecDeque<NodeId> {
        let key = flip(priority.to_bits() as i64);
        let bucket = match self.shortcuts[shortcut(key)] {
            (known, bucket) if known == key && bucket < self.buckets.len() => bucket,
            _ => self.open(key),
        };
        &mut self.buckets[bucket]
    }

    /// The next node of the best priority. `None` means that [`advance`](Self::advance) is due.
    #[inline]
    pub(super) fn pop_best(&mut self) -> Option<NodeId> {
        self.buckets.get_mut(self.first.1)?.pop_front()
    }

    /// Undoes [`pop_best`](Self::pop_best).
    pub(super) fn put_back(&mut self, node: NodeId) {
        self.buckets[self.first.1].push_front(node);
    }

    /// Moves on from a best priority that has no nodes left, and tells whether there is another.
    /// If that is the highest yet, its nodes are put in the order of `rank`, greatest first.
    #[cold]
    pub(super) fn advance(&mut self, rank: Option<impl Fn(NodeId) -> u32>) -> bool {
        self.close(self.first.0);
        let (key, Some(nodes)) = (self.first.0, self.buckets.get_mut(self.first.1)) else {
            return false;
        };
        if let Some(rank) = rank.filter(|_| key > self.highest_sorted && nodes.len() > 1) {
            self.highest_sorted = key;
            sort_descending(nodes.make_contiguous(), rank);
        }
        true
    }

    pub(super) fn pop_worst(&mut self) -> Option<NodeId> {
        loop {
            let (&key, &bucket) = self.ranking.last_key_value()?;
            match self.buckets[bucket].pop_back() {
                None => self.close(key),
                node => return node,
            }
        }
    }

    pub(super) fn best_priority(&self) -> Option<f64> {
        let best = self.ranking.iter().find(|&(_, &bucket)| !self.buckets[bucket].is_empty());
        best.map(|(&key, _)| f64::from_bits(flip(key) as u64))
    }

    /// About what the buckets themselves take, which matters if few nodes share a priority.
    pub(super) fn overhead_bytes(&self) -> usize {
        128 * self.buckets.len()
    }

    /// The nodes from best to worst.
    pub(super) fn iter(&self) -> impl Iterator<Item = NodeId> {
        self.ranking.values().flat_map(|&bucket| &self.buckets[bucket]).copied()
    }

    #[cold]
    fn open(&mut self, key: Key) -> usize {
        let bucket = *self.ranking.entry(key).or_insert_with(|| {
            self.unused.pop().unwrap_or_else(|| {
                self.buckets.push(VecDeque::new());
                self.buckets.len() - 1
            })
        });
        self.shortcuts[shortcut(key)] = (key, bucket);
        self.find_first();
        bucket
    }

    #[cold]
    fn close(&mut self, key: Key) {
        self.unused.extend(self.ranking.remove(&key));
        self.shortcuts[shortcut(key)] = NO_BUCKET;
        self.find_first();
    }

    fn find_first(&mut self) {
        self.first = self.ranking.first_key_value().map_or(NO_BUCKET, |(&key, &at)| (key, at));
    }
}

/// A stable counting sort. `sort_by_cached_key` takes eight times the instructions, which for each
/// node is nearly as many as the rest of a search takes.
fn sort_descending(nodes: &mut [NodeId], rank: impl Fn(NodeId) -> u32) {
    let ranked: Vec<_> = nodes.iter().map(|&node| (node, rank(node))).collect();
    let (least, most) = ranked.iter().fold((u32::MAX, 0), |(l, m), &(_, r)| (r.min(l), r.max(m)));
    let mut starts = vec![0; (most - least) as usize + 2];
    ranked.iter().for_each(|&(_, rank)| starts[(most - rank) as usize + 1] += 1);
    (1..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
    for (node, rank) in ranked {
        let start = &mut starts[(most - rank) as usize];
        nodes[*start] = node;
        *start += 1;
    }
}

#[inline]
fn shortcut(key: Key) -> usize {
    ((key as u64).wrapping_mul(GOLDEN_RATIO) >> (64 - SHORTCUTS.ilog2())) as usize
}

/// Turns a float's bits into an integer that sorts as the float does, and back.
#[inline]
fn flip(bits: i64) -> i64 {
    if bits < 0 { bits ^ i64::MAX } else { bits }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn negative_and_fractional_priorities_come_out_in_order() {
        let mut frontier = Frontier::new();
        for (node, priority) in (0..).zip([2.5, -1.0, 0.0, -7.25, 2.25, f64::INFINITY]) {
            frontier.bucket(priority).push_front(node);
        }
        assert_eq!(frontier.iter().collect::<Vec<_>>(), [3, 1, 2, 4, 0, 5]);
        assert_eq!(frontier.best_priority(), Some(-7.25));
        assert_eq!((frontier.pop_best(), frontier.pop_worst()), (Some(3), Some(5)));
    }
}
