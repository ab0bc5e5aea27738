//! The meter of a leg that runs before those ahead of it have ended.
//!
//! Such a leg cannot know how much of the budget is left for it. What it does holds only if it
//! stayed clear of the true limits, or learnt them in time.

use super::Meter;
use crate::run::ledger::{Balance, Ledger};
use crate::run::{Stop, Work};

#[derive(Clone, Copy)]
pub(super) struct Leg<'a> {
    ledger: &'a Ledger,
    index: usize,
    /// The meter's count when the leg began.
    origin: Work,
    /// What the meter's limits take the earlier legs to have spent.
    before: Balance,
}

impl Leg<'_> {
    pub(super) fn is_foremost(&self) -> bool {
        self.before.is_whole
    }

    /// A fork has limits of its own, and only needs to learn that its leg is cancelled.
    pub(super) fn for_fork(self) -> Self {
        Self { before: Balance { is_whole: true, ..self.before }, ..self }
    }
}

/// What a leg has spent, and what it knew.
#[derive(Clone, Copy)]
pub(crate) struct Spent {
    pub work: Work,
    parts: u64,
    /// The run's work before the leg, if the leg came to know that.
    known_before: Option<Work>,
}

impl<'a> Meter<'a> {
    /// Makes the checks of a leg independent of the legs before it.
    pub(crate) fn begin_leg(&mut self) {
        self.ticks = 0;
    }

    pub(crate) fn is_for_leg(&self) -> bool {
        self.leg.is_some()
    }

    /// The meter of a leg, which counts on from what is known of the run.
    pub(crate) fn for_leg(&self, ledger: &'a Ledger, index: usize, before: Balance) -> Self {
        let leg = Some(Leg { ledger, index, origin: before.work, before });
        Self { work: before.work, leg, next_poll: 0, most_parts: 1, ..*self }
    }

    pub(crate) fn spent(&self) -> Spent {
        let Leg { origin, before, .. } = self.leg.expect("only a leg is asked");
        let known_before = before.is_whole.then_some(before.work);
        Spent { work: self.work - origin, parts: self.most_parts, known_before }
    }

    /// Whether a leg that ended so would have done the same, had it come next on this meter.
    pub(crate) fn would_allow(&self, spent: Spent, ending: Result<(), Stop>) -> bool {
        let is_at_limit = matches!(ending, Err(Stop::StepLimit | Stop::EvaluationLimit));
        match spent.known_before {
            _ if ending == Err(Stop::Outrun) => false,
            Some(before) => before == self.work,
            None => !is_at_limit && spent.is_within(self.steps_left(), self.evaluations_left()),
        }
    }

    /// Lowers a leg's limits by what the earlier legs have spent meanwhile.
    pub(super) fn follow_ledger(&mut self) -> Result<(), Stop> {
        let Some(leg) = self.leg else { return Ok(()) };
        let balance = leg.ledger.balance(leg.index, self.best_cost.unwrap_or(f64::INFINITY));
        let balance = balance.ok_or(Stop::Outrun)?;
        self.best_cost = Some(balance.best_cost);
        if leg.before.is_whole {
            return Ok(());
        }
        let more = balance.work - leg.before.work;
        self.max_steps = self.max_steps.saturating_sub(more.steps);
        self.max_evaluations = self.max_evaluations.saturating_sub(more.evaluations);
        self.next_poll = self.next_poll.min(self.max_evaluations);
        let steps = self.max_steps.saturating_sub(leg.origin.steps);
        if !self
            .spent()
            .is_within(steps, self.max_evaluations.saturating_sub(leg.origin.evaluations))
        {
            return Err(Stop::Outrun);
        }
        self.leg = Some(Leg { before: balance, ..leg });
        Ok(())
    }
}

impl Spent {
    fn is_within(self, steps: u64, evaluations: u64) -> bool {
        self.work.steps < steps && self.work.evaluations.saturating_mul(self.parts) < evaluations
    }
}
