//! A strategy's own account of its run.

use std::time::Duration;

use super::{Meter, Stop, Work};

/// A strategy's own account of its run, which nobody has checked yet.
#[derive(Debug)]
pub(crate) struct Finish {
    pub stop: Stop,
    pub best: Option<Vec<u32>>,
    pub start_cost: Option<f64>,
    /// As [`Outcome::curve`](super::Outcome::curve).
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

/// How a search ended by its own account, and what it had spent by then.
pub(crate) struct Ran {
    pub finish: Finish,
    pub work: Work,
    pub elapsed: Duration,
}

impl Ran {
    pub(crate) fn new(finish: Finish, meter: &Meter) -> Self {
        meter.report();
        Self { finish, work: meter.work, elapsed: meter.elapsed() }
    }
}
