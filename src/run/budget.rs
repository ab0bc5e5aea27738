//! How much a search may spend.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::Stop;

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
    pub(crate) time_limit: Option<Duration>,
    pub(crate) max_steps: Option<u64>,
    pub(crate) max_evaluations: Option<u64>,
    pub(crate) memory_limit: Option<u64>,
    pub(crate) interrupt: Option<Interrupt>,
}

impl Budget {
    /// How long a search runs if it has neither a target nor a limit.
    pub(crate) const TIME_WITHOUT_TARGET: Duration = Duration::from_secs(10);

    /// A budget without limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops the search after this long.
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some(limit), ..self }
    }

    /// Stops the search after this many [steps](crate::Work::steps).
    pub fn max_steps(self, limit: u64) -> Self {
        Self { max_steps: Some(limit), ..self }
    }

    /// Stops the search after this many [evaluations](crate::Work::evaluations).
    pub fn max_evaluations(self, limit: u64) -> Self {
        Self { max_evaluations: Some(limit), ..self }
    }

    /// Stops a search whose memory grows at this many bytes, rather than at what the machine has.
    pub fn memory_limit(self, bytes: u64) -> Self {
        Self { memory_limit: Some(bytes), ..self }
    }

    /// Stops the search when `interrupt` is raised.
    pub fn interrupt(self, interrupt: Interrupt) -> Self {
        Self { interrupt: Some(interrupt), ..self }
    }

    /// Whether a search that has run this long may go on, as far as the clock and signals say.
    pub(crate) fn check(&self, elapsed: Duration) -> Result<(), Stop> {
        if self.interrupt.as_ref().is_some_and(Interrupt::is_raised) {
            Err(Stop::Interrupted)
        } else if self.time_limit.is_some_and(|limit| elapsed >= limit) {
            Err(Stop::TimeLimit)
        } else {
            Ok(())
        }
    }

    /// The budget for a search without a target, which must end somehow.
    pub(crate) fn or_default_time(self) -> Self {
        self.or_time_limit(Self::TIME_WITHOUT_TARGET)
    }

    /// With this time limit, if it has no limit on a search's length.
    pub(crate) fn or_time_limit(self, limit: Duration) -> Self {
        if self.has_limit() { self } else { self.time_limit(limit) }
    }

    /// Whether anything would end a search that has no target.
    pub(crate) fn is_finite(&self) -> bool {
        self.has_limit() || self.interrupt.is_some()
    }

    /// Whether it limits a search's length: in time, steps or evaluations.
    pub(crate) fn has_limit(&self) -> bool {
        self.time_limit.is_some() || self.max_steps.is_some() || self.max_evaluations.is_some()
    }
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

    pub(crate) fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
