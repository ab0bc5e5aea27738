//! The memory of tabu search: which variable may not return to which value, and until when.

use qsolve::local::{Move, Problem, Shape, Walk};
use rustc_hash::FxHashMap;

/// Up to this many (variable, value) pairs, bans are kept in a table of them all.
const MOST_TABLED: usize = 1 << 16;

/// A variable, and a value that it has or might have.
pub(super) type Pair = (usize, u32);

pub(super) struct Bans {
    now: u64,
    /// The time at which the ban on each pair ends.
    ends: Ends,
}

enum Ends {
    Table {
        ends: Vec<u64>,
        domain: usize,
    },
    /// Holds at least the bans that still last, and never grows.
    Map(FxHashMap<Pair, u64>),
}

impl Bans {
    /// No ban may last longer than `longest` steps.
    pub(super) fn new<P: Problem>(walk: &Walk<P>, longest: u64) -> Self {
        let (variables, domain) = (walk.values().len(), walk.domain());
        let ends = if variables.saturating_mul(domain) <= MOST_TABLED {
            Ends::Table { ends: vec![0; variables * domain], domain }
        } else {
            let room = 8 * (longest as usize + 1);
            Ends::Map(FxHashMap::with_capacity_and_hasher(room, Default::default()))
        };
        Self { now: 0, ends }
    }

    pub(super) fn bytes(shape: Shape, longest: u64) -> u64 {
        let pairs = shape.variables.saturating_mul(shape.domain);
        8 * pairs.min(MOST_TABLED as u64) + 512 * (longest + 1)
    }

    #[inline(always)]
    pub(super) fn holds(&self, pair @ (variable, value): Pair) -> bool {
        match &self.ends {
            Ends::Table { ends, domain } => ends[variable * domain + value as usize] > self.now,
            Ends::Map(ends) => ends.get(&pair).is_some_and(|&end| end > self.now),
        }
    }

    /// Lets one step pass.
    #[inline]
    pub(super) fn tick(&mut self) {
        self.now += 1;
    }

    /// Bans a pair for the next `tenure` steps. At most two may be added between ticks.
    #[inline]
    pub(super) fn add(&mut self, pair @ (variable, value): Pair, tenure: u64) {
        let (now, end) = (self.now, self.now + tenure);
        match &mut self.ends {
            Ends::Table { ends, domain } => ends[variable * *domain + value as usize] = end,
            Ends::Map(ends) => {
                if ends.len() == ends.capacity() {
                    ends.retain(|_, &mut end| end > now);
                }
                ends.insert(pair, end);
            }
        }
    }
}

/// The pairs that a move would bring about at its two ends.
#[inline(always)]
pub(super) fn arrivals(change: Move, values: &[u32]) -> [Pair; 2] {
    let (a, b) = change.ends();
    match change {
        Move::Assign(_, value) => [(a, value); 2],
        Move::Insert(..) => [(a, values[if a < b { a + 1 } else { a - 1 }]), (b, values[a])],
        _ => [(a, values[b]), (b, values[a])],
    }
}

/// The pairs that a move would give up at its two ends.
#[inline(always)]
pub(super) fn departures(change: Move, values: &[u32]) -> [Pair; 2] {
    let (a, b) = change.ends();
    [(a, values[a]), (b, values[b])]
}
