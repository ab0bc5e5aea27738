//! What a search hands back.

use std::fmt::Debug;
use std::ops::AddAssign;
use std::time::Duration;

use super::{Settings, Status, Stop};

/// A number that measures a state; lower is better.
///
/// Strategies compare costs as `f64`, so whole costs are told apart up to 2^53.
pub trait Cost: Copy + PartialOrd + Debug + Send + Sync + 'static {
    /// How far two ways of working a cost out may differ, as a share of it.
    const ROUNDING: f64 = 1e-9;

    /// This cost as strategies see it.
    fn to_f64(self) -> f64;

    /// The nearest cost to `value`.
    fn from_f64(value: f64) -> Self;
}

macro_rules! costs {
    ($($number:ty: $rounding:literal),*) => {$(
        impl Cost for $number {
            const ROUNDING: f64 = $rounding;

            fn to_f64(self) -> f64 {
                self as f64
            }

            fn from_f64(value: f64) -> Self {
                value as Self
            }
        }
    )*};
}
// A double rounds whole numbers only beyond 2^53.
costs!(i32: 0.0, u32: 0.0, i64: 1e-16, u64: 1e-16, usize: 1e-16, f32: 1e-4, f64: 1e-9);

/// Work as a search counts it, which is the same on every machine.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Work {
    /// Moves made; generations for beam and genetic search; nodes expanded for tree searches.
    pub steps: u64,
    /// Looks at a candidate. A probe or a move's delta counts 1, and a full recount counts N.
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

/// A strategy's own account of its run, which nobody has checked yet.
#[derive(Debug)]
pub(crate) struct Finish {
    pub stop: Stop,
    pub best: Option<Vec<u32>>,
    pub start_cost: Option<f64>,
    /// As [`Outcome::curve`].
    pub curve: Vec<(u64, f64)>,
}

impl Finish {
    pub(crate) fn solved(values: Vec<u32>) -> Self {
        Self { best: Some(values), ..Self::stopped(Stop::Solved) }
    }

    /// The cost of `best` by the strategy's own count.
    pub(crate) fn claimed_cost(&self) -> Option<f64> {
        self.curve.last().map(|&(_, cost)| cost)
    }

    /// An ending with no state to show.
    pub(crate) fn stopped(stop: Stop) -> Self {
        Self { stop, best: None, start_cost: None, curve: Vec::new() }
    }
}

/// The result of a [`Search`](crate::Search); of a race, the winner's.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Outcome<C> {
    /// Why the search ended.
    pub stop: Stop,
    /// The strategy, which with `seed` repeats the run.
    pub strategy: String,
    /// The seed of this run.
    pub seed: u64,
    /// The best state found: an ordering, or for queens the row of each column. `None` if the
    /// search ended before it had a complete one.
    pub best: Option<Vec<u32>>,
    /// The cost of `best`, worked out afresh. Only for a large queens board that is no solution is
    /// it the search's own count.
    pub cost: Option<C>,
    /// The cost of the first start, for a local search.
    pub start_cost: Option<C>,
    /// The work that was done.
    pub work: Work,
    /// The time that it took, verification included.
    pub elapsed: Duration,
    /// How every entrant of a race fared, without its state. Empty if there was no race.
    pub entrants: Vec<Outcome<C>>,
    /// How a local search's best cost fell, as (evaluations, cost). It holds every gain if there
    /// were few, and otherwise up to 128 of them, about evenly spaced on a log scale.
    pub curve: Vec<(u64, f64)>,
    /// The value of each of the strategy's keys, defaults too.
    pub keys: Settings,
}

impl<C> Outcome<C> {
    /// What the search established. A state is only called solved once it has been verified.
    pub fn status(&self) -> Status {
        self.stop.status()
    }

    /// The place among the `entrants` of the one that this outcome tells of.
    pub(crate) fn leader(&self) -> Option<usize> {
        let identity = |run: &Self| (run.seed, run.work);
        self.entrants.iter().position(|entrant| {
            entrant.strategy == self.strategy && identity(entrant) == identity(self)
        })
    }
}

impl<C: Cost> Outcome<C> {
    /// The same outcome, with costs as strategies see them.
    pub(crate) fn with_real_costs(self) -> Outcome<f64> {
        Outcome {
            stop: self.stop,
            strategy: self.strategy,
            seed: self.seed,
            best: self.best,
            cost: self.cost.map(C::to_f64),
            start_cost: self.start_cost.map(C::to_f64),
            work: self.work,
            elapsed: self.elapsed,
            entrants: self.entrants.into_iter().map(Self::with_real_costs).collect(),
            curve: self.curve,
            keys: self.keys,
        }
    }
}
