//! How a search is watched without knowing who watches.

use std::fmt;

use serde::Serialize;

use super::Work;

/// Receives progress and traces, from any thread.
pub(crate) trait Observer: Sync {
    /// Called some tens of times a second for each entrant, and when it ends.
    fn progress(&self, entrant: usize, snapshot: Snapshot);

    /// Whether events are wanted. They slow a search down. Once this is false, it stays so.
    fn traces(&self) -> bool;

    fn event(&self, entrant: usize, event: Event);
}

/// A function watches the progress alone.
impl<F: Fn(usize, Snapshot) + Sync> Observer for F {
    fn progress(&self, entrant: usize, snapshot: Snapshot) {
        self(entrant, snapshot);
    }

    fn traces(&self) -> bool {
        false
    }

    fn event(&self, _: usize, _: Event) {}
}

/// How far a run has got.
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct Snapshot {
    /// The work done so far.
    pub work: Work,
    /// The best cost so far.
    pub cost: Option<f64>,
    /// A stage that has an end in sight, and the share of it that is done.
    pub(crate) stage: Option<(&'static str, f64)>,
}

/// Where a search that builds its answer has come to.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Partial<'a> {
    /// Its step, and what it did.
    pub label: &'a str,
    /// (position, value)
    pub pairs: &'a [(u32, u32)],
    /// The pairs that it has tried, and will not try again from here.
    pub ruled_out: &'a [(u32, u32)],
    pub dead_end: Option<DeadEnd>,
}

/// A line of a board that needs a queen, and can get none.
#[derive(Debug, Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum DeadEnd {
    Column(u32),
    Row(u32),
}

impl fmt::Display for DeadEnd {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Column(column) => write!(f, "dead end: column {column} has no free square"),
            Self::Row(row) => write!(f, "dead end: row {row} has no free square"),
        }
    }
}

/// One entry of a trace.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Event<'a> {
    /// A local search starts, or starts again.
    Start { values: &'a [u32], cost: f64 },
    /// A step gave these (position, value) pairs.
    Step { number: u64, changes: &'a [(u32, u32)], cost: f64 },
    /// This is for a replay; notes say the same in words.
    Partial(Partial<'a>),
    /// The search keeps several states, and its steps show only the best.
    Population,
    /// Anything else, in words, on one line or several.
    Note(&'a str),
}
