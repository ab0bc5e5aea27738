//! How a walk begins and ends.

use super::Walk;
use crate::local::best::Best;
use crate::local::position::Position;
use crate::local::{LazySet, Problem, Setup, SharedState, Start, Task};
use crate::model::Random;
use crate::run::{Event, Finish, Meter, Ran, seeds};
use crate::{Error, Result, Stop};

/// A first start that several entrants would each make for themselves.
pub(crate) struct SharedStart {
    state: Box<SharedState>,
    suspects: LazySet,
    random: Random,
    evaluations: u64,
}

impl<'a, P: Problem> Walk<'a, P> {
    /// The memory of a walk, beside what its strategy needs.
    pub(in crate::local) fn bytes(problem: &P, setup: &Setup) -> u64 {
        problem.bytes(setup).saturating_add(Position::<P>::bytes(setup.facts.variables as u64))
    }

    /// With a `shared` start, the walk stands on that as if it had made it itself.
    pub(in crate::local) fn new(
        problem: &'a P,
        setup: Setup<'a>,
        seed: u64,
        shared: Option<&SharedStart>,
        mut meter: Meter<'a>,
    ) -> Result<Self> {
        let copied = shared.and_then(|start| Some((problem.copy_shared(&*start.state)?, start)));
        let has_unused_start = copied.is_some();
        let (state, suspects, random) = match copied {
            Some((state, start)) => {
                meter.charge(start.evaluations);
                (state, start.suspects.clone(), start.random.clone())
            }
            None => {
                let suspects = LazySet::new(setup.facts.variables)?;
                (problem.allocate(&setup)?, suspects, seeds::generator(seed))
            }
        };
        Ok(Self {
            position: Position::new(problem, &setup, state, suspects, random),
            meter,
            setup,
            best: Best::new(setup.facts.variables),
            start_cost: None,
            has_unused_start,
            is_spare: Vec::new(),
            failure: None,
            restarts: 0,
            leg_bytes: 0,
            has_children: false,
            has_told_best: false.into(),
            has_told_work: false.into(),
        })
    }

    /// `None` if the start is stopped, and then so will the entrants be.
    pub(in crate::local) fn into_shared_start(mut self) -> Option<SharedStart> {
        self.position.start(self.setup.first_start, &mut self.meter).ok()?;
        let Position { problem, state, suspects, random, .. } = self.position;
        let evaluations = self.meter.work.evaluations;
        Some(SharedStart { state: problem.share(state)?, suspects, random, evaluations })
    }

    /// How the current attempt began.
    pub(in crate::local) fn origin(&self) -> Start<'a> {
        if self.restarts == 0 { self.setup.first_start } else { self.setup.later_starts }
    }

    pub(in crate::local) fn start_from(&mut self, start: Start) -> Result<(), Stop> {
        let mut started = Ok(());
        if !std::mem::take(&mut self.has_unused_start) {
            self.best.copy_out(&self.position)?;
            started = self.position.start(start, &mut self.meter);
        }
        if started.is_err() && !self.position.problem.is_whole(&self.position.state) {
            return started;
        }
        let cost = self.cost();
        self.start_cost.get_or_insert(cost);
        if self.meter.traces() {
            let values = &self.position.problem.answer(self.values().to_vec());
            self.meter.trace(Event::Start { values, cost });
        }
        self.record_best().and(started)
    }

    /// Ends the run, and frees all but its best state.
    pub(in crate::local) fn finish(mut self, stop: Stop, task: Task) -> Result<Ran> {
        let problem = self.position.problem;
        if let Some(source) = problem.audit(&mut self.position.state, self.meter.work.evaluations) {
            return Err(Error::Model { problem: task.problem.to_owned(), source });
        }
        let failure = self.failure.or_else(|| match stop {
            Stop::Impossible => Some("a local search proves nothing impossible".into()),
            Stop::Failed => Some("it failed, and did not say why".into()),
            _ => None,
        });
        if let Some(source) = failure {
            return Err(Error::Strategy { strategy: task.spec.to_string(), source });
        }
        let (values, curve) = self.best.finish(self.position);
        let best = values.map(|values| problem.answer(values));
        Ok(Ran::new(Finish { stop, best, start_cost: self.start_cost, curve }, &self.meter))
    }
}
