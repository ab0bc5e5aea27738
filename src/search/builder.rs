//! A problem, its strategies, a seed and a budget.

use std::sync::Arc;

use super::request::{Entry, Request};
use crate::local::{Driver, LocalSearch, Permutation, Problem, Strategy};
use crate::queens::Queens;
use crate::run::{Observer, Snapshot};
use crate::{Budget, Outcome, Result, Spec};

/// One run of a strategy on a problem, or a race of several.
///
/// It uses the threads of the current rayon pool. Their number never changes what a strategy does
/// with a seed, though it may change who wins a race.
///
/// ```
/// use qsolve::{Search, Status, queens::Queens};
///
/// let queens = Queens::new(10_000)?;
/// let (annealing, beam) = ("annealing".parse()?, "beam:width=8".parse()?);
/// let outcome = Search::new(&queens).strategy(&annealing).strategy(&beam).seed(7).run()?;
/// assert_eq!(outcome.status(), Status::Solved);
/// assert_eq!(outcome.entrants.len(), 2);
/// # Ok::<(), qsolve::Error>(())
/// ```
#[must_use]
pub struct Search<'a, P: Problem> {
    problem: &'a P,
    request: Request<'a>,
    seed: u64,
    budget: Budget,
    has_default_limits: bool,
    watcher: Option<Box<dyn Observer + 'a>>,
}

impl<'a> Search<'a, Queens> {
    /// A search for a solution of `queens`. With no strategy entered it runs min-conflicts; on a
    /// constrained board or a torus that takes turns with backtracking, where it fits in memory.
    /// A torus beyond N = 40 with at most one given queen gets `construct`.
    pub fn queens(queens: &'a Queens) -> Self {
        Self::new(queens)
    }
}

impl<'a, P: Permutation> Search<'a, P> {
    /// A search for the best ordering. With no strategy entered it runs annealing.
    pub fn permutation(problem: &'a P) -> Self {
        Self::new(problem)
    }
}

impl<'a, P: Problem> Search<'a, P> {
    /// A search on any problem. With no strategy entered it runs that problem's default.
    pub fn new(problem: &'a P) -> Self {
        let (request, budget) = (Request::new(problem), Budget::new());
        Self { problem, request, seed: 0, budget, has_default_limits: false, watcher: None }
    }

    /// Enters a strategy by its name. Two or more entrants race, and the first verdict wins.
    pub fn strategy(mut self, spec: &Spec) -> Self {
        self.request.entries.push(Entry::Named(spec.clone()));
        self
    }

    /// Enters a strategy of your own, with keys such as `"start=random,rain=0.1"`, or `""`.
    pub fn enter(mut self, strategy: Strategy<'a, P>, keys: &str) -> Self {
        let listing = Arc::new(strategy.listing());
        let runner = Arc::new(Driver { problem: self.problem, body: strategy.body });
        self.request.entries.push(Entry::Own { listing, keys: keys.to_owned(), runner });
        self
    }

    /// As [`enter`](Self::enter), for a [`LocalSearch`].
    pub fn local_search<S: LocalSearch>(self, keys: &str) -> Self {
        self.enter(Strategy::of::<S>(), keys)
    }

    /// Races this many seeds of each strategy, up to 256 entrants in all.
    pub fn walkers(mut self, walkers: usize) -> Self {
        self.request.walkers = walkers;
        self
    }

    /// Fixes every random choice. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Limits the search.
    pub fn budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// Gives a search that might not end the limit that a command would, unless its budget has one.
    pub fn default_limits(self) -> Self {
        Self { has_default_limits: true, ..self }
    }

    /// Sets the key `start` of every local search that does not set it itself.
    pub fn start(mut self, start: &'a str) -> Self {
        self.request.start = Some(start);
        self
    }

    /// Ends the search as solved at this cost, on a problem that has no target of its own.
    pub fn target(mut self, cost: f64) -> Self {
        self.request.target = Some(cost);
        self
    }

    /// Makes the first start of each local search this board or ordering.
    pub fn start_from(mut self, start: &'a [u32]) -> Self {
        self.request.from = Some(start);
        self
    }

    /// Holds every delta of a model against the full cost, and ends with an error that names the
    /// first move on which they disagree.
    pub fn check_deltas(mut self) -> Self {
        self.request.checks_deltas = true;
        self
    }

    /// Shows `watcher` each entrant's number and progress, some tens of times a second and when it
    /// ends. It is called from the entrant's thread.
    pub fn watch(self, watcher: impl Fn(usize, Snapshot) + Sync + 'a) -> Self {
        Self { watcher: Some(Box::new(watcher)), ..self }
    }

    /// Checks that there is memory enough, searches, and verifies what was found.
    pub fn run(&self) -> Result<Outcome<P::Cost>> {
        let (lineup, mut budget) = (self.request.lineup()?, self.budget.clone());
        if self.has_default_limits {
            budget.limits = budget.limits.or_default(lineup.default_limits);
        }
        lineup.run(self.seed, &budget, self.watcher.as_deref()).map(Outcome::with_costs)
    }
}
