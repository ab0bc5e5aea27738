//! Counted work.

use std::ops::{AddAssign, Sub};

/// Work as a search counts it, which is the same on every machine.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Work {
    /// Moves made; generations for beam and genetic search; nodes expanded for tree searches.
    pub steps: u64,
    /// Looks at a candidate. A move's delta counts 1, and other work what it costs beside that.
    pub evaluations: u64,
    /// Fresh starts after the first.
    pub restarts: u64,
    /// Nodes that a tree search made; 0 for other searches.
    pub generated: u64,
    /// Nodes whose children a tree search made; 0 for other searches.
    pub expanded: u64,
    /// Steps of a local search that raised the cost.
    pub uphill: u64,
    /// Steps of a local search that left the cost as it was.
    pub sideways: u64,
}

impl AddAssign for Work {
    fn add_assign(&mut self, more: Self) {
        self.steps += more.steps;
        self.evaluations += more.evaluations;
        self.restarts += more.restarts;
        self.generated += more.generated;
        self.expanded += more.expanded;
        self.uphill += more.uphill;
        self.sideways += more.sideways;
    }
}

impl Sub for Work {
    type Output = Self;

    /// The work since an `earlier` count of the same run.
    fn sub(self, earlier: Self) -> Self {
        Self {
            steps: self.steps - earlier.steps,
            evaluations: self.evaluations - earlier.evaluations,
            restarts: self.restarts - earlier.restarts,
            generated: self.generated - earlier.generated,
            expanded: self.expanded - earlier.expanded,
            uphill: self.uphill - earlier.uphill,
            sideways: self.sideways - earlier.sideways,
        }
    }
}
