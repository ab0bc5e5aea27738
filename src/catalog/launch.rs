//! Runs a search, and decides whose result counts.

use super::Search;
use super::lineup::{Lineup, SharedStart};
use super::prepared::Prepared;
use crate::local::{Problem, Walk};
use crate::machine::memory;
use crate::run::race::{Entrant, Ran, Standings, race};
use crate::run::{Allowance, Cost, Finish, Meter, Observer, alternate};
use crate::{Error, Outcome, Result, Stop};

impl<P: Problem> Search<'_, P> {
    pub(super) fn launch(&self, observer: Option<&dyn Observer>) -> Result<Outcome<P::Cost>> {
        let (options, clock) = (&self.options, Meter::new(&self.options.budget));
        let lineup = self.lineup()?;
        // Whoever traces a complete search has come to see it fail.
        let shows_failure = observer.is_some_and(Observer::traces)
            && lineup.strategies.iter().all(Prepared::shows_failure);
        if !shows_failure && self.problem.obstacle().is_some() {
            let ran = Ran::new(Finish::stopped(Stop::Impossible), &clock);
            return lineup.strategies[0].verify(ran, options.seed);
        }
        let needed = lineup.memory()?;
        if self.settled_target()?.is_none() && !options.budget.is_finite() {
            return Err(Error::setting(
                "a problem without a target needs a budget, or the search would never end",
            ));
        }
        if !options.is_admitted {
            memory::check(needed)?;
        }
        let standings =
            self.compete(&lineup, |entrant| clock.clone().observed(observer, entrant))?;
        let outcome = conclude(&lineup, standings)?;
        Ok(Outcome { elapsed: clock.elapsed(), ..outcome })
    }

    /// Runs every entrant. `meter` gives each its meter, by its number.
    fn compete<'s>(
        &'s self,
        lineup: &'s Lineup<'s, P>,
        meter: impl Fn(usize) -> Meter<'s> + Sync,
    ) -> Result<Standings> {
        let started = self.make_starts(&lineup.shared_starts, meter(0))?;
        let entrants = lineup.entrants().map(|(strategy, seed)| {
            let started = started.iter().find(|(start, _)| start.serves(strategy, seed));
            let run = move |meter: Meter| strategy.run(seed, started.map(|(_, walk)| walk), meter);
            Entrant { spreads: strategy.spreads(), run: Box::new(run) }
        });
        let entrants: Vec<_> = entrants.collect();
        if !lineup.is_backed_up {
            return race(&entrants, meter);
        }
        let allowance = Allowance::for_size(self.problem.variables() as u64);
        if let [local, complete] = &entrants[..] {
            return alternate([local, complete], allowance, meter);
        }
        // With several walkers the user has asked for a race. Those of local search come first.
        race(&entrants, |entrant| {
            let mut meter = meter(entrant);
            if entrant < self.options.walkers {
                meter.allow_evaluations(allowance.most);
            }
            meter
        })
    }

    /// Makes each shared start once, on all threads. If that is stopped, so will the entrants be.
    fn make_starts<'s>(
        &'s self,
        starts: &'s [SharedStart<'s>],
        mut meter: Meter<'s>,
    ) -> Result<Vec<(&'s SharedStart<'s>, Walk<'s, P>)>> {
        let mut started = Vec::new();
        for start in starts {
            let mut walk = Walk::new(self.problem, start.setup, start.seed, meter.clone())?;
            if walk.make_first_start().is_err() {
                break;
            }
            started.push((start, walk));
            meter.completes_start = false;
        }
        Ok(started)
    }
}

/// The winner's outcome, or with no verdict the one of lowest cost, with all others beside it.
fn conclude<P: Problem>(lineup: &Lineup<P>, standings: Standings) -> Result<Outcome<P::Cost>> {
    let Standings { runs, winner } = standings;
    let runs = lineup.entrants().zip(runs);
    let verified = runs.map(|((strategy, seed), ran)| strategy.verify(ran, seed));
    let mut outcomes = verified.collect::<Result<Vec<_>>>()?;
    if outcomes.len() == 1 {
        return Ok(outcomes.remove(0));
    }
    let cost = |index: &usize| outcomes[*index].cost.map_or(f64::INFINITY, Cost::to_f64);
    let lowest = (0..outcomes.len()).min_by(|a, b| cost(a).total_cmp(&cost(b)));
    let leader = winner.or(lowest).unwrap_or_default();
    // With no verdict, what ended the race is what stopped the last one running.
    let last = (0..outcomes.len()).max_by_key(|&index| outcomes[index].elapsed);
    let stop = outcomes[winner.or(last).unwrap_or_default()].stop;
    let best = outcomes[leader].best.take();
    outcomes.iter_mut().for_each(|outcome| outcome.best = None);
    let leader = outcomes[leader].clone();
    Ok(Outcome { stop, best, entrants: outcomes, ..leader })
}
