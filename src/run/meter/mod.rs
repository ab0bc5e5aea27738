//! Counts a search's work, and tells it when to stop.

mod leg;

use std::time::{Duration, Instant};

use self::leg::Leg;
pub(crate) use self::leg::Spent;
use super::race::Race;
use super::{Budget, Event, Observer, Remaining, Snapshot, Stop, Work};
use crate::machine::memory;

/// About how often the clock and the flags are read.
const POLL_PERIOD: Duration = Duration::from_micros(200);
const MOST_BETWEEN_POLLS: u64 = 1 << 14;
const TICKS_BETWEEN_CHECKS: u32 = 1 << 10;
const REPORT_PERIOD: Duration = Duration::from_millis(30);

/// One thread's view of a budget. Work is reported to it, and its refusal is passed up with `?`.
#[derive(Clone)]
pub struct Meter<'a> {
    pub(crate) work: Work,
    /// Shown as progress, like [`Snapshot::cost`].
    pub(crate) best_cost: Option<f64>,
    /// Shown as progress, like [`Snapshot::stage`].
    pub(crate) stage: Option<(&'static str, f64)>,
    /// Whether a start that is cut short is worth completing, so that there is a state to show.
    pub(crate) completes_start: bool,
    max_steps: u64,
    max_evaluations: u64,
    budget: &'a Budget,
    race: Option<&'a Race>,
    leg: Option<Leg<'a>>,
    /// The most parts that what is left has been [shared](Self::share) among.
    most_parts: u64,
    observer: Option<(&'a dyn Observer, usize)>,
    /// Whether the observer wanted a trace at first. If not, no step need ask it.
    may_trace: bool,
    /// The count of evaluations past which the clock is read again.
    next_poll: u64,
    /// Evaluations between polls, which adapts to how long an evaluation takes.
    between_polls: u64,
    ticks: u32,
    /// The best cost at the latest poll, and the poll that first saw it.
    standing: Option<(f64, Instant)>,
    started: Instant,
    polled: Instant,
    reported: Instant,
}

impl<'a> Meter<'a> {
    /// Starts the clock.
    pub(crate) fn new(budget: &'a Budget) -> Self {
        let now = Instant::now();
        Self {
            work: Work::default(),
            best_cost: None,
            stage: None,
            completes_start: true,
            max_steps: budget.limits.max_steps.unwrap_or(u64::MAX),
            max_evaluations: budget.limits.max_evaluations.unwrap_or(u64::MAX),
            budget,
            race: None,
            leg: None,
            most_parts: 1,
            observer: None,
            may_trace: false,
            next_poll: 0,
            between_polls: 4,
            ticks: 0,
            standing: None,
            started: now,
            polled: now,
            reported: now,
        }
    }

    pub(crate) fn observed(self, observer: Option<&'a dyn Observer>, entrant: usize) -> Self {
        let may_trace = observer.is_some_and(Observer::traces);
        Self { observer: observer.map(|observer| (observer, entrant)), may_trace, ..self }
    }

    pub(super) fn in_race(self, race: &'a Race) -> Self {
        Self { race: Some(race), ..self }
    }

    /// Counts work that a model has done, in evaluations, and tells whether the clock and signals
    /// let it go on. No limit on evaluations cuts a start short.
    pub fn spend(&mut self, evaluations: u64) -> Result<(), Stop> {
        self.charge(evaluations);
        self.poll()
    }

    /// Counts evaluations that are about to be made, unless the budget refuses them.
    #[inline(always)]
    pub(crate) fn evaluate(&mut self, count: u64) -> Result<(), Stop> {
        if self.work.evaluations + count > self.next_poll {
            self.admit(count)?;
        }
        self.work.evaluations += count;
        Ok(())
    }

    /// Counts evaluations that could not be refused, even beyond the limit.
    #[inline(always)]
    pub(crate) fn charge(&mut self, count: u64) {
        self.work.evaluations += count;
    }

    /// Counts evaluations that have been made, as far as the limit allows.
    #[inline(always)]
    pub(crate) fn settle(&mut self, count: u64) {
        self.work.evaluations += count.min(self.evaluations_left());
    }

    /// Work that evaluates nothing is never refused, so it calls this, which now and then checks.
    #[inline(always)]
    pub(crate) fn tick(&mut self) -> Result<(), Stop> {
        self.ticks = self.ticks.wrapping_add(1);
        if self.ticks.is_multiple_of(TICKS_BETWEEN_CHECKS) { self.check() } else { Ok(()) }
    }

    /// [Polls](Self::poll), and also refuses if no evaluation is left.
    pub(crate) fn check(&mut self) -> Result<(), Stop> {
        self.poll()?;
        if self.evaluations_left() == 0 { Err(Stop::EvaluationLimit) } else { Ok(()) }
    }

    /// Counts a step that is about to be made, unless the budget refuses it.
    #[inline(always)]
    pub(crate) fn step(&mut self) -> Result<(), Stop> {
        if self.work.steps >= self.max_steps {
            return Err(Stop::StepLimit);
        }
        self.work.steps += 1;
        Ok(())
    }

    #[cold]
    fn admit(&mut self, count: u64) -> Result<(), Stop> {
        if count > self.evaluations_left() {
            return Err(Stop::EvaluationLimit);
        }
        let was_quick = self.polled.elapsed() < POLL_PERIOD;
        self.poll()?;
        self.between_polls =
            if was_quick { self.between_polls * 4 } else { self.between_polls / 2 }
                .clamp(1, MOST_BETWEEN_POLLS);
        self.next_poll =
            (self.work.evaluations + count + self.between_polls).min(self.max_evaluations);
        Ok(())
    }

    /// Reads the clock and the flags now, reports progress, and lets a waiting entrant run.
    pub(crate) fn poll(&mut self) -> Result<(), Stop> {
        if let Some(race) = self.race {
            race.turns.pass_if_due();
        }
        self.follow_ledger()?;
        self.polled = Instant::now();
        // Only the foremost leg knows how far the run has got.
        let is_foremost = self.leg.is_none_or(|leg| leg.is_foremost());
        if self.observer.is_some() && is_foremost && self.polled - self.reported > REPORT_PERIOD {
            self.reported = self.polled;
            self.report();
        }
        self.budget.check(self.polled - self.started)?;
        self.check_idleness()?;
        if self.race.is_some_and(|race| race.settled.is_raised()) {
            Err(Stop::Outrun)
        } else {
            Ok(())
        }
    }

    fn check_idleness(&mut self) -> Result<(), Stop> {
        let Some((limit, cost)) = self.budget.limits.max_idle.zip(self.best_cost) else {
            return Ok(());
        };
        self.standing.take_if(|&mut (earlier, _)| earlier != cost);
        let &mut (_, since) = self.standing.get_or_insert((cost, self.polled));
        if self.polled - since >= limit { Err(Stop::IdleLimit) } else { Ok(()) }
    }

    /// Tells the observer, if any, how far the run has got.
    pub(crate) fn report(&self) {
        if let Some((observer, entrant)) = self.observer {
            let snapshot = Snapshot { work: self.work, cost: self.best_cost, stage: self.stage };
            observer.progress(entrant, snapshot);
        }
    }

    #[inline]
    pub(crate) fn steps_left(&self) -> u64 {
        self.max_steps.saturating_sub(self.work.steps)
    }

    #[inline(always)]
    pub(crate) fn evaluations_left(&self) -> u64 {
        self.max_evaluations.saturating_sub(self.work.evaluations)
    }

    /// An equal share of the evaluations that are left.
    pub(crate) fn share(&mut self, parts: u64) -> u64 {
        self.most_parts = self.most_parts.max(parts);
        self.evaluations_left() / parts.max(1)
    }

    pub(crate) fn remaining(&self) -> Remaining {
        Remaining {
            steps: (self.max_steps < u64::MAX).then(|| self.steps_left()),
            evaluations: (self.max_evaluations < u64::MAX).then(|| self.evaluations_left()),
            time: self.budget.limits.time_limit.map(|limit| limit.saturating_sub(self.elapsed())),
        }
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// The bytes that a growing search may hold. This asks the system, so call it once, and late.
    pub(crate) fn memory_limit(&self) -> u64 {
        self.budget.limits.memory_limit.unwrap_or(u64::MAX).min(memory::available())
    }

    /// Lowers the limit so that at most this many more steps are made.
    pub(crate) fn allow_steps(&mut self, more: u64) {
        self.max_steps = self.max_steps.min(self.work.steps.saturating_add(more));
    }

    /// Lowers the limit so that at most this many more evaluations are made.
    pub(crate) fn allow_evaluations(&mut self, more: u64) {
        self.max_evaluations = self.max_evaluations.min(self.work.evaluations.saturating_add(more));
        self.next_poll = self.next_poll.min(self.max_evaluations);
    }

    /// A silent meter for part of the work, which counts from zero and may use all that is left.
    /// The caller adds its `work` back.
    pub(crate) fn fork(&self) -> Self {
        let max_evaluations = self.evaluations_left();
        Self {
            work: Work::default(),
            max_steps: self.steps_left(),
            max_evaluations,
            next_poll: self.next_poll.saturating_sub(self.work.evaluations).min(max_evaluations),
            observer: None,
            leg: self.leg.map(Leg::for_fork),
            ..*self
        }
    }

    /// As [`fork`](Self::fork), but still observed: for a fresh run within the same budget.
    pub(crate) fn fork_observed(&self) -> Self {
        Self { observer: self.observer, ..self.fork() }
    }

    /// Runs `work` once for every thread of the current pool, each with a fork of this meter; the
    /// first goes on reporting progress. The caller adds to `self.work` what should count.
    ///
    /// A busy thread is not waited for: a free one runs its call afterwards. So the calls must take
    /// their tasks from one queue.
    pub(crate) fn spread<T: Send>(&self, work: impl Fn(Meter<'a>) -> T + Sync) -> Vec<T> {
        use rayon::prelude::*;

        let call = |index| {
            let _turn = self.race.map(|race| race.turns.take());
            work(Self { observer: self.observer.filter(|_| index == 0), ..self.fork() })
        };
        let calls = (0..rayon::current_num_threads()).into_par_iter().with_max_len(1);
        let on_every_thread = || calls.map(call).collect();
        match self.race {
            Some(race) => race.turns.without_turn(on_every_thread),
            None => on_every_thread(),
        }
    }

    /// Whether anyone wants [`trace`](Self::trace) called.
    #[inline(always)]
    pub(crate) fn traces(&self) -> bool {
        self.may_trace && self.observer.is_some_and(|(observer, _)| observer.traces())
    }

    #[inline]
    pub(crate) fn trace(&self, event: Event) {
        if let Some((observer, entrant)) = self.observer {
            observer.event(entrant, event);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Interrupt;

    #[test]
    fn counted_limits_are_met_exactly() {
        let budget = Budget::new().max_steps(3).max_evaluations(100_001);
        let mut meter = Meter::new(&budget);
        while meter.evaluate(1).is_ok() {}
        while meter.step().is_ok() {}
        assert_eq!((meter.work.steps, meter.work.evaluations), (3, 100_001));
        assert_eq!(meter.fork().evaluate(1), Err(Stop::EvaluationLimit));
    }

    #[test]
    fn a_raised_interrupt_stops_the_work() {
        let interrupt = Interrupt::new();
        let budget = Budget::new().interrupt(interrupt.clone());
        let mut meter = Meter::new(&budget);
        assert_eq!(meter.evaluate(1), Ok(()));
        interrupt.raise();
        assert_eq!((0..100).try_for_each(|_| meter.evaluate(1)), Err(Stop::Interrupted));
    }
}
