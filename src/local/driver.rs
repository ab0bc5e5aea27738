//! The one loop that starts, restarts and stops every strategy. A [`Runner`] is a strategy on a
//! problem with both types forgotten, so all code above this file is compiled once.

use super::strategy::{Attempt, Body};
use super::{Problem, Setup, Shape, SharedStart, Start, Strategy, Walk};
use crate::run::{Code, Event, Meter, Ran, Settings, Work, seeds};
use crate::{Error, Result, Spec, Stop};

/// What one run is told.
#[derive(Clone, Copy)]
pub(crate) struct Task<'a> {
    /// The problem's name, for errors.
    pub problem: &'a str,
    pub spec: &'a Spec,
    /// How a local search uses the problem; `None` for a method.
    pub setup: Option<Setup<'a>>,
}

pub(crate) trait Runner: Send + Sync {
    /// The bytes that a run needs, or why the strategy does not apply.
    fn memory(&self, task: Task) -> Result<u64>;

    /// The bytes of a walk's own state.
    fn state_bytes(&self, setup: Setup) -> u64;

    /// Whether it spreads over all threads through [`Meter::spread`], in a race too.
    fn spreads(&self) -> bool;

    /// Whether a trace of its search is worth having, where the instance is plainly impossible.
    fn shows_failure(&self) -> bool;

    /// Makes the first start that this seed gives, for several entrants to copy.
    fn make_start(&self, setup: Setup, seed: u64, meter: Meter) -> Result<Option<SharedStart>>;

    fn run(&self, task: Task, seed: u64, start: Option<&SharedStart>, meter: Meter) -> Result<Ran>;
}

pub(crate) struct Driver<'a, P: Problem> {
    pub problem: &'a P,
    pub body: Body<'a, P>,
}

impl<'a, P: Problem> Driver<'a, P> {
    /// The one of these built-in strategies that `spec` names, unless a user's has taken the name.
    pub(crate) fn built_in(
        problem: &'a P,
        strategies: Vec<Strategy<'a, P>>,
        spec: &Spec,
    ) -> Option<Box<dyn Runner + 'a>> {
        let named = strategies.into_iter().find(|it| it.declaration.name == spec.name());
        let body = named.filter(|_| spec.listing.code == Code::BuiltIn)?.body;
        Some(Box::new(Self { problem, body }))
    }
}

impl<P: Problem> Runner for Driver<'_, P> {
    fn memory(&self, Task { spec, setup, .. }: Task) -> Result<u64> {
        let requires = match &self.body {
            Body::Method(method) => return (method.memory)(self.problem, &spec.settings),
            Body::Local { requires, .. } => requires,
        };
        let setup = setup.expect("a local search has a setup");
        let shape = Shape {
            variables: setup.facts.variables as u64,
            domain: setup.facts.domain as u64,
            has_claims: setup.facts.has_claims,
            starts_greedily: setup.first_start == Start::Greedy,
            state_bytes: self.state_bytes(setup),
        };
        let own =
            requires(&spec.settings, shape).map_err(|reason| Error::unsuited(spec, reason))?;
        Ok(shape.state_bytes.saturating_add(own))
    }

    fn state_bytes(&self, setup: Setup) -> u64 {
        Walk::bytes(self.problem, &setup)
    }

    fn spreads(&self) -> bool {
        matches!(self.body, Body::Method(method) if method.spreads)
    }

    fn shows_failure(&self) -> bool {
        matches!(self.body, Body::Method(method) if (method.shows_failure)(self.problem))
    }

    fn make_start(&self, setup: Setup, seed: u64, meter: Meter) -> Result<Option<SharedStart>> {
        Ok(Walk::new(self.problem, setup, seed, None, meter)?.into_shared_start())
    }

    fn run(
        &self,
        task: Task,
        seed: u64,
        start: Option<&SharedStart>,
        mut meter: Meter,
    ) -> Result<Ran> {
        let settings = &task.spec.settings;
        let attempt = match &self.body {
            Body::Method(method) => {
                let finish = (method.search)(self.problem, settings, seed, &mut meter)?;
                return Ok(Ran::new(finish, &meter));
            }
            Body::Local { attempt, .. } => attempt,
        };
        let setup = task.setup.expect("a local search has a setup");
        let mut walk = Walk::new(self.problem, setup, seed, start, meter)?;
        walk.leg_bytes = self.memory(task)?;
        let stop = drive(&mut walk, seed, settings, &**attempt);
        walk.finish(stop, task)
    }
}

/// Makes one attempt after another, until something stops the walk.
fn drive<P: Problem>(
    walk: &mut Walk<P>,
    seed: u64,
    settings: &Settings,
    attempt: &Attempt<'_, P>,
) -> Stop {
    let leg = |restarts: u64, walk: &mut Walk<P>| {
        walk.restarts = restarts;
        if restarts > 0 {
            // A start is never refused, so ask first.
            walk.meter.check()?;
            walk.meter.trace(Event::Note("local minimum: starting again"));
            walk.meter.work.restarts += 1;
            walk.reseed(seeds::derive(seed, &[0, restarts]));
        }
        walk.start_from(walk.origin())?;
        walk.meter.check()?;
        if walk.neighbours() == 0 {
            return Err(Stop::LocalMinimum);
        }
        attempt(settings, walk)?;
        if walk.is_last_start() { Err(Stop::LocalMinimum) } else { Ok(()) }
    };
    // On a flat landscape no step may ever be made, and a step limit must still end the run.
    let mut stepless_attempts = 0;
    let mut after = |walk: &mut Walk<P>, work: Work| {
        stepless_attempts += u64::from(work.steps == 0);
        let most = walk.meter.work.steps.saturating_add(walk.meter.steps_left());
        if stepless_attempts > most { Err(Stop::StepLimit) } else { Ok(()) }
    };
    walk.make_legs(0..u64::MAX, &leg, &mut after).err().unwrap_or(Stop::LocalMinimum)
}
