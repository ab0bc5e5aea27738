//! Runs a search: who enters, with which seeds and how much memory, and whose result counts.

use super::Search;
use super::prepared::Prepared;
use crate::local::{Problem, Setup, Walk};
use crate::machine::memory;
use crate::run::race::{Entrant, Ran, Standings, alternate, race};
use crate::run::{Cost, Finish, Meter, Observer, seeds};
use crate::{Error, Outcome, Result, Stop};

/// Each entrant of a race has a thread.
pub(crate) const MOST_ENTRANTS: usize = 256;
/// The addresses that a thread's stack takes, which `ulimit -v` counts.
const THREAD_BYTES: u64 = 2_200_000;
/// With fewer variables than this, a start is made about as quickly as it is copied.
const SHARED_START_FROM: usize = 1 << 14;

/// The strategies of a search.
struct Lineup<'s, P: Problem> {
    strategies: Vec<Prepared<'s, P>>,
    /// Whether these are a default local search and the complete method that backs it up.
    is_backed_up: bool,
}

/// A first start that several entrants would each make for themselves.
struct SharedStart<'s> {
    setup: Setup<'s>,
    seed: u64,
}

impl SharedStart<'_> {
    fn serves<P: Problem>(&self, strategy: &Prepared<P>, seed: u64) -> bool {
        seed == self.seed && strategy.setup().is_some_and(|setup| setup.starts_like(&self.setup))
    }
}

impl<P: Problem> Search<'_, P> {
    /// The bytes that the search needs, or why a strategy does not apply to the problem.
    #[cfg(feature = "experiment")]
    pub(crate) fn memory(&self) -> Result<u64> {
        self.memory_of(&self.lineup()?.strategies)
    }

    /// The strategy of each entrant, in the order in which an observer numbers them.
    #[cfg(feature = "experiment")]
    pub(crate) fn entrant_names(&self) -> Result<Vec<String>> {
        let strategies = self.lineup()?.strategies;
        Ok(self.seeded(&strategies).map(|(strategy, _)| strategy.name.clone()).collect())
    }

    pub(super) fn launch(&self, observer: Option<&dyn Observer>) -> Result<Outcome<P::Cost>> {
        let (options, clock) = (&self.options, Meter::new(&self.options.budget));
        let Lineup { strategies, is_backed_up } = self.lineup()?;
        // Whoever traces a complete search has come to see it fail.
        let shows_failure = observer.is_some_and(Observer::traces)
            && strategies.iter().all(Prepared::shows_failure);
        if !shows_failure && self.problem.impossibility().is_some() {
            let ran = Ran::new(Finish::stopped(Stop::Impossible), &clock);
            return strategies[0].verify(ran, options.seed);
        }
        let needed = self.memory_of(&strategies)?;
        if self.goal()?.is_none() && !options.budget.is_finite() {
            return Err(Error::invalid(
                "a problem without a target needs a budget, or the search would never end",
            ));
        }
        if !options.is_admitted {
            memory::check(needed)?;
        }

        let meter = |entrant| clock.clone().observed(observer, entrant);
        let placed = self.place_shared_starts(&strategies, meter(0))?;
        // Where it is backed up, local search wins soon or not at all.
        let variables = self.problem.variables() as u64;
        let turns =
            [100 * variables, variables.saturating_pow(3)].map(|it| it.saturating_add(20_000));
        let entrants = self.seeded(&strategies).map(|(strategy, seed)| {
            let placed = placed.iter().find(|(start, _)| start.serves(strategy, seed));
            let is_limited = is_backed_up && strategy.setup().is_some();
            let run = move |mut meter: Meter| {
                meter.allow(u64::MAX, if is_limited { turns[1] } else { u64::MAX });
                strategy.run(seed, placed.map(|(_, walk)| walk), meter)
            };
            Entrant { spreads: strategy.spreads(), run: Box::new(run) }
        });
        let standings = match &entrants.collect::<Vec<_>>()[..] {
            [local, complete] if is_backed_up => alternate([local, complete], turns, meter)?,
            entrants => race(entrants, meter)?,
        };
        drop(placed);
        let outcome = self.conclude(&strategies, standings)?;
        Ok(Outcome { elapsed: clock.elapsed(), ..outcome })
    }

    /// The winner's outcome, or with no verdict the one of lowest cost, with all others beside it.
    fn conclude(
        &self,
        strategies: &[Prepared<P>],
        standings: Standings,
    ) -> Result<Outcome<P::Cost>> {
        let Standings { runs, winner } = standings;
        let runs = self.seeded(strategies).zip(runs);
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

    /// Walkers of different strategies share their seeds, and so their starts.
    fn seeded<'c, T>(&self, strategies: &'c [T]) -> impl Iterator<Item = (&'c T, u64)> {
        let (base, walkers) = (self.options.seed, self.options.walkers as u64);
        let seeds = (0..walkers)
            .map(move |walker| if walker == 0 { base } else { seeds::derive(base, &[walker]) });
        strategies.iter().flat_map(move |strategy| seeds.clone().map(move |seed| (strategy, seed)))
    }

    fn shared_starts<'s>(&self, strategies: &[Prepared<'s, P>]) -> Vec<SharedStart<'s>> {
        let mut shared: Vec<SharedStart> = Vec::new();
        if self.problem.variables() < SHARED_START_FROM {
            return shared;
        }
        for (strategy, seed) in self.seeded(strategies) {
            let Some(start) = strategy.setup().map(|setup| SharedStart { setup, seed }) else {
                continue;
            };
            let is_shared = strategies.iter().filter(|other| start.serves(other, seed)).count() > 1;
            if is_shared && !shared.iter().any(|earlier| earlier.serves(strategy, seed)) {
                shared.push(start);
            }
        }
        shared
    }

    /// Makes each shared start once, on all threads. If that is stopped, so will the entrants be.
    fn place_shared_starts<'s>(
        &'s self,
        strategies: &[Prepared<'s, P>],
        mut meter: Meter<'s>,
    ) -> Result<Vec<(SharedStart<'s>, Walk<'s, P>)>> {
        let mut placed = Vec::new();
        for start in self.shared_starts(strategies) {
            let mut walk = Walk::new(self.problem, start.setup, start.seed, meter.clone())?;
            if walk.place().is_err() {
                break;
            }
            placed.push((start, walk));
            meter.owes_a_state = false;
        }
        Ok(placed)
    }

    fn memory_of(&self, strategies: &[Prepared<P>]) -> Result<u64> {
        let walkers = self.options.walkers as u64;
        let is_race = strategies.len() as u64 * walkers > 1;
        let mut bytes: u64 = 0;
        for strategy in strategies {
            let threads = if strategy.spreads() { rayon::current_num_threads() as u64 } else { 1 };
            let stacks = if is_race { threads * THREAD_BYTES } else { 0 };
            bytes = bytes
                .saturating_add(strategy.memory()?.saturating_add(stacks).saturating_mul(walkers));
        }
        let starts = self.shared_starts(strategies).into_iter();
        Ok(starts
            .map(|start| Walk::bytes(self.problem, &start.setup))
            .fold(bytes, u64::saturating_add))
    }

    fn lineup(&self) -> Result<Lineup<'_, P>> {
        let lineup = if self.requests.is_empty() {
            self.default_lineup()?
        } else {
            let strategies = self.requests.iter().map(|request| self.prepare(request));
            Lineup { strategies: strategies.collect::<Result<_>>()?, is_backed_up: false }
        };
        match lineup.strategies.len().saturating_mul(self.options.walkers) {
            1..=MOST_ENTRANTS => Ok(lineup),
            count => Err(Error::invalid(format!(
                "a race takes 1 to {MOST_ENTRANTS} entrants, not {count}"
            ))),
        }
    }

    fn default_lineup(&self) -> Result<Lineup<'_, P>> {
        let defaults = self.problem.defaults(self.options.from.is_some());
        let mut strategies = vec![self.prepare_default(defaults.strategy)?];
        if let Some(complete) = defaults.complete {
            strategies.push(self.prepare_default(complete)?);
            if self.memory_of(&strategies).and_then(memory::check).is_err() {
                strategies.truncate(1);
            }
        }
        Ok(Lineup { is_backed_up: strategies.len() > 1, strategies })
    }
}
