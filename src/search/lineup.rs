//! Who enters a search, with which seeds, and how much memory they need.

use std::sync::Arc;

use crate::local::{Runner, Setup, Solvable, Task};
use crate::run::{Limits, seeds};
use crate::{Outcome, Result, Spec};

/// The addresses that a thread's stack takes, which `ulimit -v` counts.
const THREAD_BYTES: u64 = 2_200_000;

/// A request with every name looked up and every default settled. It may be run again and again.
pub(crate) struct Lineup<'a> {
    pub(super) problem: &'a dyn Solvable,
    /// Each enters once for each walker.
    pub(super) members: Vec<Member<'a>>,
    pub(super) walkers: usize,
    /// Whether the members are a default local search and the complete method that backs it up.
    pub is_backed_up: bool,
    /// What ends a command's run if the user gives no limit.
    pub default_limits: Limits,
}

/// One strategy, fitted to the problem.
pub(super) struct Member<'a> {
    pub spec: Spec,
    /// How it uses the problem, if it is a local search.
    pub setup: Option<Setup<'a>>,
    pub runner: Arc<dyn Runner + 'a>,
    /// Its outcome, but for what only a run can tell.
    pub blank: Outcome,
}

impl Member<'_> {
    pub(super) fn task(&self) -> Task<'_> {
        Task { problem: &self.blank.problem, spec: &self.spec, setup: self.setup }
    }

    pub(super) fn memory(&self) -> Result<u64> {
        self.runner.memory(self.task())
    }

    pub(super) fn starts_like(&self, other: &Member) -> bool {
        self.setup.zip(other.setup).is_some_and(|(ours, theirs)| ours.starts_like(&theirs))
    }
}

impl<'a> Lineup<'a> {
    /// Each entrant with its seed, in the order in which an observer numbers them. All strategies
    /// have the same seeds, and so may share their starts.
    pub(super) fn entrants(&self, seed: u64) -> impl Iterator<Item = (&Member<'a>, u64)> {
        self.members.iter().flat_map(move |it| self.seeds(seed).map(move |seed| (it, seed)))
    }

    /// One for each walker.
    pub(super) fn seeds(&self, first: u64) -> impl Iterator<Item = u64> + use<> {
        let derived = (1..self.walkers as u64).map(move |walker| seeds::derive(first, &[walker]));
        [first].into_iter().chain(derived)
    }

    pub(crate) fn entrant_names(&self) -> Vec<String> {
        self.entrants(0).map(|(member, _)| member.blank.strategy.clone()).collect()
    }

    /// What its outcome would say of the instance and the strategy, taken
    /// [as one run](Outcome::into_one_run).
    pub(crate) fn blank_outcome(&self) -> Outcome {
        let mut blank = self.members[0].blank.clone();
        if self.is_race() {
            blank.entrants = self.entrants(0).map(|(member, _)| member.blank.clone()).collect();
        }
        blank.into_one_run()
    }

    fn is_race(&self) -> bool {
        self.members.len() * self.walkers > 1
    }

    /// The members whose first start others would make too, and which is worth sharing.
    pub(super) fn sharers(&self) -> impl Iterator<Item = (&Member<'a>, Setup<'a>)> {
        self.members.iter().enumerate().filter_map(|(index, member)| {
            let setup = member.setup.filter(|setup| setup.facts.shares_starts)?;
            let is_among = |others: &[Member]| others.iter().any(|it| it.starts_like(member));
            let is_first_of_several =
                !is_among(&self.members[..index]) && is_among(&self.members[index + 1..]);
            is_first_of_several.then_some((member, setup))
        })
    }

    /// The bytes that all entrants need on the current pool, or why a strategy does not apply.
    pub(crate) fn memory(&self) -> Result<u64> {
        let mut bytes: u64 = 0;
        for member in &self.members {
            let threads = if member.runner.spreads() { rayon::current_num_threads() } else { 1 };
            let stacks = if self.is_race() { threads as u64 * THREAD_BYTES } else { 0 };
            bytes = bytes.saturating_add(member.memory()?).saturating_add(stacks);
        }
        let starts = self.sharers().map(|(member, setup)| member.runner.state_bytes(setup));
        Ok(starts.fold(bytes, u64::saturating_add).saturating_mul(self.walkers as u64))
    }
}
