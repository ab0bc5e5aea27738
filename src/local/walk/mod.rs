//! What a strategy sees: a state, its moves, and a budget.

mod choosing;
mod legs;
mod lifecycle;

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

pub(crate) use self::lifecycle::SharedStart;
use super::best::Best;
use super::look_ahead::Accepts;
use super::position::Position;
use super::{Problem, Sampling, Setup, Sweep};
use crate::model::{Move, Random};
use crate::run::{Event, Meter, Remaining, Work};
use crate::{Failure, Stop};

/// A search under way. It counts the work, keeps the best state and writes the trace, so that a
/// strategy only chooses moves.
///
/// A method that returns `Err` says that the run is over, solved or not: pass that up with `?`.
/// As with a slice, a variable that is out of range is a panic.
pub struct Walk<'a, P: Problem> {
    pub(super) position: Position<'a, P>,
    pub(super) meter: Meter<'a>,
    setup: Setup<'a>,
    best: Best,
    start_cost: Option<f64>,
    /// Whether the position holds a start that nobody has looked at yet.
    has_unused_start: bool,
    /// Room to check the values of [`go_to`](Self::go_to) in.
    is_spare: Vec<bool>,
    /// The strategy's own error, or what it did that it must not.
    failure: Option<Failure>,
    /// The attempts before the current one.
    pub(super) restarts: u64,
    /// The memory that a further thread needs for [legs](legs) of this run; 0 if it is to have none.
    pub(super) leg_bytes: u64,
    has_children: bool,
    /// Whether the strategy has asked for what earlier legs did.
    has_told_best: AtomicBool,
    has_told_work: AtomicBool,
}

/// Looking at the state.
impl<'a, P: Problem> Walk<'a, P> {
    /// The problem itself, for a [`Strategy`](super::Strategy) that is written for it.
    #[inline]
    pub fn problem(&self) -> &'a P {
        self.position.problem
    }

    /// The value of each variable: a model's ordering, or the row of each queen that is not given.
    #[inline(always)]
    pub fn values(&self) -> &[u32] {
        self.position.values()
    }

    /// How many values a variable can take. Every value is below this.
    #[inline]
    pub fn domain(&self) -> usize {
        self.setup.facts.domain
    }

    /// The cost of the current state.
    #[inline(always)]
    pub fn cost(&self) -> f64 {
        self.position.cost()
    }

    /// The lowest cost of this run, earlier starts included.
    #[inline(always)]
    pub fn best_cost(&self) -> f64 {
        self.has_told_best.store(true, Relaxed);
        self.best.cost
    }

    /// How much of the cost a variable is to blame for. It is conflicted if this is above 0.
    #[inline(always)]
    pub fn error(&self, variable: usize) -> f64 {
        self.position.problem.error(&self.position.state, variable)
    }

    /// What a variable would lay claim to with this value, on a problem that
    /// [has claims](super::Shape::has_claims): two variables conflict where they claim the same.
    /// `None` if the problem's own rules forbid the value.
    #[inline]
    pub fn claims(
        &self,
        variable: usize,
        value: u32,
    ) -> Option<impl Iterator<Item = u64> + use<P>> {
        self.position
            .problem
            .claims(&self.position.state, variable, value)
            .map(IntoIterator::into_iter)
    }

    /// How often the run has started afresh.
    #[inline]
    pub fn restarts(&self) -> u64 {
        self.restarts
    }

    /// The work done so far. A strategy that asks makes its attempts one after the other, since each
    /// then depends on those before it.
    #[inline]
    pub fn work(&self) -> Work {
        self.has_told_work.store(true, Relaxed);
        self.meter.work
    }

    /// What is left of the budget. Asking has the same effect as for [`work`](Self::work).
    pub fn remaining(&self) -> Remaining {
        self.has_told_work.store(true, Relaxed);
        self.meter.remaining()
    }

    /// Counts evaluations that the strategy is about to make by itself, without [`delta`](Self::delta).
    #[inline]
    pub fn charge(&mut self, evaluations: u64) -> Result<(), Stop> {
        self.meter.evaluate(evaluations)
    }

    /// Gives the stop that ends the search with this error of the strategy's.
    #[cold]
    pub fn fail(&mut self, error: impl Into<Failure>) -> Stop {
        self.failure.get_or_insert(error.into());
        Stop::Failed
    }

    /// Looks at the clock and the limits. Only a long loop with no evaluation or move needs it.
    pub fn check_budget(&mut self) -> Result<(), Stop> {
        self.meter.check()
    }

    /// Whether the key `restarts` allows no further start.
    pub fn is_last_start(&self) -> bool {
        self.setup.restarts == Some(self.restarts)
    }

    /// Adds a line to `--trace`. `words` is only called if anyone is watching.
    #[inline]
    pub fn trace(&self, words: impl FnOnce() -> String) {
        if self.meter.traces() {
            self.meter.trace(Event::Note(&words()));
        }
    }
}

/// Changing the state.
impl<'a, P: Problem> Walk<'a, P> {
    /// How much a move would raise the cost. This counts as an evaluation.
    #[inline(always)]
    pub fn delta(&mut self, candidate: Move) -> Result<f64, Stop> {
        self.admit(candidate)?;
        self.position.delta(candidate, &mut self.meter)
    }

    /// Makes a move. This counts as a step.
    #[inline]
    pub fn apply(&mut self, chosen: Move) -> Result<(), Stop> {
        self.admit(chosen)?;
        self.step(|position, _| {
            position.apply(chosen);
            Ok(())
        })
    }

    /// Goes to a state in one step: one that was saved from [`values`](Self::values), or any other
    /// ordering of them. This counts as working out the whole cost.
    pub fn go_to(&mut self, values: &[u32]) -> Result<(), Stop> {
        if !self.may_hold(values) {
            return Err(self.misused("go_to needs the walk's own values, in any order"));
        }
        self.meter.evaluate(self.problem().recount_effort(&self.position.state))?;
        self.step(|position, meter| position.go_to(values, meter))
    }

    /// Repairs a large problem quickly. While thousands of variables are in conflict, and their
    /// moves are [independent](crate::model::Model::INDEPENDENT_MOVES), this takes the next of
    /// them, and tries their moves on all threads. For each it makes the first move whose delta
    /// `accepts`, if that is still as good when its turn comes. Otherwise it tries nothing.
    ///
    /// Every move counts as a step, and the number of threads changes nothing but the time.
    pub fn sweep(
        &mut self,
        sampling: Sampling,
        accepts: impl Fn(f64, &mut Random) -> bool + Sync,
    ) -> Result<Sweep, Stop> {
        self.sweep_by(sampling, &accepts)
    }

    #[inline(never)]
    fn sweep_by(&mut self, sampling: Sampling, accepts: &Accepts) -> Result<Sweep, Stop> {
        let tried = self.position.choose_ahead(sampling, accepts, &mut self.meter)?;
        let mut made = 0;
        for index in 0..self.position.chosen_ahead() {
            if let Some(chosen) = self.position.confirm(index, &mut self.meter)? {
                self.apply(chosen)?;
                made += 1;
            }
        }
        self.position.suspects.list_if_few();
        Ok(Sweep { tried, made })
    }

    /// Counts any change to the position as one step.
    #[inline(always)]
    pub(super) fn step(
        &mut self,
        change: impl FnOnce(&mut Position<'a, P>, &mut Meter) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        self.meter.step()?;
        let (before, unchanged) = (self.cost(), self.position.trail.len());
        change(&mut self.position, &mut self.meter)?;
        let has_upkeep = self.position.settle_upkeep(&mut self.meter);
        let after = self.cost();
        self.meter.work.uphill += u64::from(after > before);
        self.meter.work.sideways += u64::from(after == before);
        if self.meter.traces() {
            self.trace_step(unchanged);
        }
        self.record_best()?;
        if has_upkeep {
            // A step may take so long that the clock is due before the next evaluation.
            self.meter.evaluate(0)?;
            // A strategy that moves without judging would otherwise go on at no cost.
            if self.meter.evaluations_left() == 0 {
                return Err(Stop::EvaluationLimit);
            }
        }
        self.meter.tick()
    }

    /// As a step to another position, by copying all of its memory.
    pub(super) fn jump_to(&mut self, other: &Position<'a, P>) -> Result<(), Stop> {
        if other.cost() >= self.best.cost {
            self.best.copy_out(&self.position)?;
        }
        self.step(|position, _| {
            position.overwrite_with(other);
            Ok(())
        })
    }

    #[inline(always)]
    fn record_best(&mut self) -> Result<(), Stop> {
        if self.cost().is_nan() {
            return Err(Stop::Failed);
        }
        self.best.note(&mut self.position, self.meter.work.evaluations)?;
        self.meter.best_cost = Some(self.best.cost);
        if self.position.is_solved() { Err(Stop::Solved) } else { Ok(()) }
    }

    #[cold]
    fn trace_step(&mut self, unchanged: usize) {
        let Position { problem, state, trail, .. } = &self.position;
        let change = |&(variable, _): &(u32, u32)| {
            (problem.place_of(state, variable as usize) as u32, self.values()[variable as usize])
        };
        let changes = &trail.iter().skip(unchanged).map(change).collect::<Vec<_>>();
        self.meter.trace(Event::Step { number: self.meter.work.steps, changes, cost: self.cost() });
    }

    #[inline(always)]
    fn admit(&mut self, candidate: Move) -> Result<(), Stop> {
        let neighbourhood = self.position.neighbourhood;
        match candidate {
            Move::Assign(_, value)
                if !neighbourhood.assigns() || value as usize >= neighbourhood.width =>
            {
                Err(self.misused("an assignment needs moves=assign, and a value in range"))
            }
            _ => Ok(()),
        }
    }

    fn may_hold(&mut self, values: &[u32]) -> bool {
        let domain = self.domain();
        if values.len() != self.values().len() || values.iter().any(|&it| it as usize >= domain) {
            return false;
        }
        if self.position.neighbourhood.assigns() {
            return true;
        }
        let is_spare = &mut self.is_spare;
        is_spare.clear();
        is_spare.resize(domain, false);
        self.position.values().iter().for_each(|&value| is_spare[value as usize] = true);
        values.iter().all(|&value| std::mem::take(&mut is_spare[value as usize]))
    }

    #[cold]
    fn misused(&mut self, rule: &str) -> Stop {
        self.fail(format!("the strategy broke a rule: {rule}"))
    }
}
