//! Runs a lineup, verifies what it finds, and decides whose result counts.

use super::lineup::{Lineup, Member};
use crate::local::SharedStart;
use crate::machine::memory;
use crate::run::race::{Entrant, Standings, race};
use crate::run::{Allowance, Finish, Limits, Meter, Observer, Ran, alternate};
use crate::{Budget, Error, Outcome, Result, Stop};

/// A start that has been made once, with a member whose start it is and its seed.
type Started<'s, 'a> = (&'s Member<'a>, u64, SharedStart);

impl<'a> Lineup<'a> {
    /// Checks that there is memory enough, searches, and verifies what was found.
    pub(crate) fn run(
        &self,
        seed: u64,
        budget: &Budget,
        observer: Option<&dyn Observer>,
    ) -> Result<Outcome> {
        if !self.is_settled_unsearched(observer) {
            memory::check(self.memory()?)?;
        }
        self.run_admitted(seed, budget, observer)
    }

    /// The same, for a caller that has set the [memory](Self::memory) aside itself.
    pub(crate) fn run_admitted(
        &self,
        seed: u64,
        budget: &Budget,
        observer: Option<&dyn Observer>,
    ) -> Result<Outcome> {
        let (clock, first) = (Meter::new(budget), &self.members[0]);
        if self.is_settled_unsearched(observer) {
            let ran = Ran::new(Finish::stopped(Stop::Impossible), &clock);
            return self.verify(first, seed, budget.limits, ran);
        }
        if first.blank.target.is_none() && !budget.limits.ends_a_run() && budget.interrupt.is_none()
        {
            let cause = "a problem without a target needs a budget, or the search would never end";
            return Err(Error::setting(cause));
        }
        let Standings { runs, winner } =
            self.compete(seed, &|entrant| clock.clone().observed(observer, entrant))?;
        let mut outcomes = Vec::new();
        for ((member, seed), ran) in self.entrants(seed).zip(runs) {
            outcomes.push(self.verify(member, seed, budget.limits, ran)?);
        }
        Ok(Outcome { elapsed: clock.elapsed(), ..conclude(outcomes, winner) })
    }

    fn is_settled_unsearched(&self, observer: Option<&dyn Observer>) -> bool {
        // Whoever traces a complete search has come to see it fail.
        let shows_failure = observer.is_some_and(Observer::traces)
            && self.members.iter().all(|member| member.runner.shows_failure());
        !shows_failure && self.problem.obstacle().is_some()
    }

    /// Runs every entrant. `meter` gives each its meter, by its number.
    fn compete<'m>(
        &self,
        seed: u64,
        meter: &(dyn Fn(usize) -> Meter<'m> + Sync),
    ) -> Result<Standings> {
        let started = self.make_starts(seed, meter(0))?;
        let entrants = Vec::from_iter(self.entrants(seed).map(|(member, seed)| {
            let start = started.iter().find(|it| it.0.starts_like(member) && it.1 == seed);
            let start = start.map(|(_, _, start)| start);
            let run = move |meter: Meter| {
                let mut ran = None;
                self.problem.enclose(&mut || {
                    ran = Some(member.runner.run(member.task(), seed, start, meter.clone()));
                });
                ran.expect("a model that encloses a run must make it")
            };
            Entrant { spreads: member.runner.spreads(), run: Box::new(run) }
        }));
        if !self.is_backed_up {
            return race(&entrants, meter);
        }
        let allowance = Allowance::for_size(self.problem.facts().variables as u64);
        if let [local, complete] = &entrants[..] {
            return alternate([local, complete], allowance, meter);
        }
        // With several walkers the user has asked for a race. Those of local search come first.
        race(&entrants, &|entrant| {
            let mut meter = meter(entrant);
            if entrant < self.walkers {
                meter.allow_evaluations(allowance.most);
            }
            meter
        })
    }

    /// Makes each shared start once, on all threads.
    fn make_starts(&self, seed: u64, mut meter: Meter) -> Result<Vec<Started<'_, 'a>>> {
        let mut started = Vec::new();
        for (member, setup) in self.sharers() {
            for seed in self.seeds(seed) {
                let Some(start) = member.runner.make_start(setup, seed, meter.clone())? else {
                    return Ok(started);
                };
                started.push((member, seed, start));
                meter.completes_start = false;
            }
        }
        Ok(started)
    }

    /// Nothing is called solved on a strategy's own word.
    fn verify(&self, member: &Member, seed: u64, limits: Limits, ran: Ran) -> Result<Outcome> {
        let Ran { finish, work, elapsed } = ran;
        let is_solved = finish.stop == Stop::Solved;
        let is_taken_on_trust = !is_solved && self.problem.facts().is_slow_to_recount;
        let claimed = finish.claimed_cost().filter(|_| is_taken_on_trust);
        let Finish { stop, best, start_cost, curve } = finish;
        let cost = match claimed {
            Some(cost) => Some(cost),
            None => best.as_deref().map(|answer| self.problem.recount(answer)).transpose()?,
        };
        if is_solved {
            let reaches_target = cost.zip(member.blank.target).is_some_and(|(cost, it)| cost <= it);
            let broken = best.as_deref().map(|it| self.problem.faults(it)).unwrap_or_default();
            if !reaches_target || !broken.is_empty() {
                let rule = broken.first().map(|rule| format!(": {rule}")).unwrap_or_default();
                let source = format!("it claimed a solution that fails verification{rule}").into();
                return Err(Error::Strategy { strategy: member.spec.to_string(), source });
            }
        }
        let blank = member.blank.clone();
        Ok(Outcome { seed, limits, stop, best, cost, start_cost, work, elapsed, curve, ..blank })
    }
}

/// The winner's outcome, or with no verdict the one of lowest cost, with all others beside it.
fn conclude(mut outcomes: Vec<Outcome>, winner: Option<usize>) -> Outcome {
    if outcomes.len() == 1 {
        return outcomes.remove(0);
    }
    let cost = |index: &usize| outcomes[*index].cost.unwrap_or(f64::INFINITY);
    let lowest = (0..outcomes.len()).min_by(|a, b| cost(a).total_cmp(&cost(b)));
    let index = winner.or(lowest).unwrap_or_default();
    let best = outcomes[index].best.take();
    outcomes.iter_mut().for_each(|outcome| outcome.best = None);
    let leader = outcomes[index].clone();
    // A signal ends the whole race, even if the leader was out of it by then.
    let is_interrupted = winner.is_none() && outcomes.iter().any(|it| it.stop == Stop::Interrupted);
    let stop = if is_interrupted { Stop::Interrupted } else { leader.stop };
    Outcome { stop, best, entrants: outcomes, ..leader }
}
