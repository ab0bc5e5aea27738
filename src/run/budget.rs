//! How much a search may spend.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::Stop;
use crate::notation::Grouped;

/// Limits on one search. The default has none. In a race each entrant has the whole budget.
///
/// ```
/// use std::time::Duration;
///
/// let budget = qsolve::Budget::new().time_limit(Duration::from_secs(5)).max_steps(10_000);
/// ```
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct Budget {
    pub(crate) limits: Limits,
    pub(crate) interrupt: Option<Interrupt>,
}

/// A budget without its interrupt, as a record states it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Limits {
    pub time_limit: Option<Duration>,
    pub max_idle: Option<Duration>,
    pub max_steps: Option<u64>,
    pub max_evaluations: Option<u64>,
    pub memory_limit: Option<u64>,
}

/// What a search may still spend. `None` is no limit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Remaining {
    /// The steps that are left.
    pub steps: Option<u64>,
    /// The evaluations that are left.
    pub evaluations: Option<u64>,
    /// The time that is left. A search that steers by it no longer repeats from its seed.
    pub time: Option<Duration>,
}

impl Budget {
    /// A budget without limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops the search after this long.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.limits.time_limit = Some(limit);
        self
    }

    /// Stops a local search once its best cost has stood for this long.
    pub fn max_idle(mut self, limit: Duration) -> Self {
        self.limits.max_idle = Some(limit);
        self
    }

    /// Stops the search after this many [steps](crate::Work::steps).
    pub fn max_steps(mut self, limit: u64) -> Self {
        self.limits.max_steps = Some(limit);
        self
    }

    /// Stops the search after this many [evaluations](crate::Work::evaluations).
    pub fn max_evaluations(mut self, limit: u64) -> Self {
        self.limits.max_evaluations = Some(limit);
        self
    }

    /// Stops a search whose memory grows at this many bytes, rather than at what the machine has.
    pub fn memory_limit(mut self, bytes: u64) -> Self {
        self.limits.memory_limit = Some(bytes);
        self
    }

    /// Stops the search when `interrupt` is raised.
    pub fn interrupt(self, interrupt: Interrupt) -> Self {
        Self { interrupt: Some(interrupt), ..self }
    }

    /// With this time limit, if it has no limit on a search's length.
    pub(crate) fn or_time_limit(self, limit: Duration) -> Self {
        if self.limits.ends_a_run() { self } else { self.time_limit(limit) }
    }

    /// Whether a search that has run this long may go on, as far as the clock and signals say.
    pub(crate) fn check(&self, elapsed: Duration) -> Result<(), Stop> {
        if self.interrupt.as_ref().is_some_and(Interrupt::is_raised) {
            Err(Stop::Interrupted)
        } else if self.limits.time_limit.is_some_and(|limit| elapsed >= limit) {
            Err(Stop::TimeLimit)
        } else {
            Ok(())
        }
    }
}

impl From<Limits> for Budget {
    fn from(limits: Limits) -> Self {
        Self { limits, interrupt: None }
    }
}

impl Limits {
    /// Takes from `other` each limit that this lacks.
    pub(crate) fn or(self, other: Self) -> Self {
        Self {
            time_limit: self.time_limit.or(other.time_limit),
            max_idle: self.max_idle.or(other.max_idle),
            max_steps: self.max_steps.or(other.max_steps),
            max_evaluations: self.max_evaluations.or(other.max_evaluations),
            memory_limit: self.memory_limit.or(other.memory_limit),
        }
    }

    /// Takes `default` too, unless one of these limits ends a run.
    pub(crate) fn or_default(self, default: Self) -> Self {
        if self.ends_a_run() { self } else { self.or(default) }
    }

    /// Only the limits on a run's length.
    pub(crate) fn on_length(self) -> Self {
        Self { memory_limit: None, ..self }
    }

    pub(crate) fn ends_a_run(self) -> bool {
        self.on_length() != Self::default()
    }

    /// Whether how far a run gets depends on the speed of the machine.
    pub(crate) fn has_clock(self) -> bool {
        self.time_limit.is_some() || self.max_idle.is_some()
    }
}

/// The limits on a run's length, in a sentence.
impl fmt::Display for Limits {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let limits = [
            self.time_limit.map(|limit| format!("{} s", seconds(limit))),
            self.max_idle.map(|limit| format!("{} s with no better cost", seconds(limit))),
            self.max_steps.map(|limit| format!("{} steps", Grouped(limit))),
            self.max_evaluations.map(|limit| format!("{} evaluations", Grouped(limit))),
        ];
        let limits = Vec::from_iter(limits.into_iter().flatten());
        if limits.is_empty() { f.pad("no limit") } else { f.pad(&limits.join(" or ")) }
    }
}

/// Whole nanoseconds, which print in few digits and read back exactly.
pub(crate) fn seconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e9
}

/// A flag that stops searches from another thread. Its clones are the same flag.
#[derive(Debug, Clone, Default)]
pub struct Interrupt(pub(crate) Arc<AtomicBool>);

impl Interrupt {
    /// A flag that is not raised.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops every search whose budget holds this flag, within milliseconds.
    pub fn raise(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether it has been raised.
    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
