//! Who enters a search, with which seeds, and how much memory they need.

use super::Search;
use super::prepared::Prepared;
use crate::local::{Problem, Setup, Walk};
use crate::machine::memory;
use crate::run::seeds;
use crate::{Error, Result};

/// Each entrant of a race has a thread.
pub(crate) const MOST_ENTRANTS: usize = 256;
/// The addresses that a thread's stack takes, which `ulimit -v` counts.
const THREAD_BYTES: u64 = 2_200_000;
/// With fewer variables than this, a start is made about as quickly as it is copied.
const SHARED_START_FROM: usize = 1 << 14;

/// Each strategy enters once with each seed.
pub(super) struct Lineup<'s, P: Problem> {
    problem: &'s P,
    pub strategies: Vec<Prepared<'s, P>>,
    /// One for each walker. All strategies have the same seeds, and so may share their starts.
    seeds: Vec<u64>,
    pub shared_starts: Vec<SharedStart<'s>>,
    /// Whether the strategies are a default local search and the complete method that backs it up.
    pub is_backed_up: bool,
}

/// A first start that several entrants would each make for themselves.
pub(super) struct SharedStart<'s> {
    pub setup: Setup<'s>,
    pub seed: u64,
}

impl SharedStart<'_> {
    pub(super) fn serves<P: Problem>(&self, strategy: &Prepared<P>, seed: u64) -> bool {
        seed == self.seed && strategy.setup().is_some_and(|setup| setup.starts_like(&self.setup))
    }
}

impl<P: Problem> Search<'_, P> {
    /// The strategies that were asked for, or else the problem's defaults.
    pub(super) fn lineup(&self) -> Result<Lineup<'_, P>> {
        if !self.requests.is_empty() {
            let strategies = self.requests.iter().map(|request| self.prepare(request));
            return self.lineup_of(strategies.collect::<Result<_>>()?);
        }
        let defaults = self.problem.defaults(self.options.from.is_some());
        let first = || self.prepare_default(defaults.strategy);
        if let Some(complete) = defaults.complete {
            let both = self.lineup_of(vec![first()?, self.prepare_default(complete)?]);
            let both = both.map_err(|error| {
                Error::setting(format!("{error}; each walker also enters {complete}"))
            })?;
            if both.memory().and_then(memory::check).is_ok() {
                return Ok(Lineup { is_backed_up: true, ..both });
            }
        }
        self.lineup_of(vec![first()?])
    }

    fn lineup_of<'s>(&'s self, strategies: Vec<Prepared<'s, P>>) -> Result<Lineup<'s, P>> {
        let (problem, base, walkers) = (self.problem, self.options.seed, self.options.walkers);
        let count = strategies.len().saturating_mul(walkers);
        if !(1..=MOST_ENTRANTS).contains(&count) {
            let cause = format!("a race takes 1 to {MOST_ENTRANTS} entrants, not {count}");
            return Err(Error::setting(cause));
        }
        let derived = (1..walkers as u64).map(|walker| seeds::derive(base, &[walker]));
        let seeds = Vec::from_iter([base].into_iter().chain(derived));
        let is_large = problem.variables() >= SHARED_START_FROM;
        let shared_starts = if is_large { shared_starts(&strategies, &seeds) } else { Vec::new() };
        Ok(Lineup { problem, strategies, seeds, shared_starts, is_backed_up: false })
    }
}

fn shared_starts<'s, P: Problem>(
    strategies: &[Prepared<'s, P>],
    seeds: &[u64],
) -> Vec<SharedStart<'s>> {
    let setups: Vec<_> = strategies.iter().filter_map(Prepared::setup).collect();
    let mut shared = Vec::new();
    for (index, &setup) in setups.iter().enumerate() {
        let is_alike = |other: &Setup| other.starts_like(&setup);
        let is_first_of_several =
            !setups[..index].iter().any(is_alike) && setups[index + 1..].iter().any(is_alike);
        if is_first_of_several {
            shared.extend(seeds.iter().map(|&seed| SharedStart { setup, seed }));
        }
    }
    shared
}

impl<'s, P: Problem> Lineup<'s, P> {
    /// Each entrant's strategy and seed, in the order in which an observer numbers them.
    pub(super) fn entrants(&self) -> impl Iterator<Item = (&Prepared<'s, P>, u64)> {
        let with_each_seed = |strategy| self.seeds.iter().map(move |&seed| (strategy, seed));
        self.strategies.iter().flat_map(with_each_seed)
    }

    /// The bytes that all entrants need, or why a strategy does not apply to the problem.
    pub(super) fn memory(&self) -> Result<u64> {
        let is_race = self.strategies.len() * self.seeds.len() > 1;
        let mut bytes: u64 = 0;
        for (strategy, _) in self.entrants() {
            let threads = if strategy.spreads() { rayon::current_num_threads() as u64 } else { 1 };
            let stacks = if is_race { threads * THREAD_BYTES } else { 0 };
            bytes = bytes.saturating_add(strategy.memory()?).saturating_add(stacks);
        }
        let starts = self.shared_starts.iter().map(|start| Walk::bytes(self.problem, &start.setup));
        Ok(starts.fold(bytes, u64::saturating_add))
    }
}
