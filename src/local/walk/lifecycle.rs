//! How a walk begins and ends.

use super::Walk;
use crate::local::best::Best;
use crate::local::position::Position;
use crate::local::{Problem, Setup, Start};
use crate::run::{Event, Finish, Meter};
use crate::{Error, Result, Stop};

impl<'a, P: Problem> Walk<'a, P> {
    /// The memory of a walk, beside what its strategy needs.
    pub(crate) fn bytes(problem: &P, setup: &Setup) -> u64 {
        problem.bytes(setup).saturating_add(Position::<P>::bytes(problem.variables() as u64))
    }

    pub(crate) fn new(
        problem: &'a P,
        setup: Setup<'a>,
        seed: u64,
        meter: Meter<'a>,
    ) -> Result<Self> {
        Ok(Self::at(Position::new(problem, &setup, seed)?, setup, meter))
    }

    fn at(position: Position<'a, P>, setup: Setup<'a>, meter: Meter<'a>) -> Self {
        let best = Best::new(position.problem.variables());
        Self {
            position,
            meter,
            setup,
            best,
            start_cost: None,
            has_unused_start: false,
            misuse: None,
        }
    }

    /// Makes the first start now, so that other walks can [share](Self::sharing_start) it.
    pub(crate) fn make_first_start(&mut self) -> Result<(), Stop> {
        self.position.start(self.setup.first_start, &mut self.meter)?;
        self.has_unused_start = true;
        Ok(())
    }

    /// A walk that stands on this one's [first start](Self::make_first_start), as if it had made
    /// that itself.
    pub(crate) fn sharing_start<'b>(&self, setup: Setup<'b>, mut meter: Meter<'b>) -> Walk<'b, P>
    where
        'a: 'b,
    {
        meter.charge(self.meter.work.evaluations);
        let position = self.position.copy(self.position.random.clone());
        Walk { has_unused_start: true, ..Walk::at(position, setup, meter) }
    }

    /// How the current attempt began.
    pub(in crate::local) fn origin(&self) -> Start<'a> {
        if self.meter.work.restarts == 0 { self.setup.first_start } else { self.setup.later_starts }
    }

    pub(in crate::local) fn start(&mut self) -> Result<(), Stop> {
        if !std::mem::take(&mut self.has_unused_start) {
            self.best.copy_out(&self.position)?;
            self.position.start(self.origin(), &mut self.meter)?;
        }
        let cost = self.cost();
        self.start_cost.get_or_insert(cost);
        if self.meter.traces() {
            let values = &self.position.problem.answer(self.values().to_vec());
            self.meter.trace(Event::Start { values, cost });
        }
        self.record_best()
    }

    /// Ends the run, and frees all but its best state.
    pub(crate) fn finish(self, stop: Stop) -> Result<(Finish, Meter<'a>)> {
        let problem = self.position.problem;
        if let Some(defect) = self.misuse.or_else(|| problem.defect(&self.position.state)) {
            return Err(Error::Setting(defect));
        }
        let (values, curve) = self.best.finish(self.position);
        let best = values.map(|values| problem.answer(values));
        Ok((Finish { stop, best, start_cost: self.start_cost, curve }, self.meter))
    }
}
