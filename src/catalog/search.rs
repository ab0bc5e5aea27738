//! A problem, its strategies, a seed and a budget.

use std::borrow::Cow;

use super::Spec;
use crate::local::{
    Attempt, Compiled, LocalSearch, Permutation, Problem, Strategy, Walk, advance_until_stuck,
    strategies,
};
use crate::model::Model;
use crate::queens::Queens;
use crate::run::{Observer, Snapshot};
use crate::{Budget, Outcome, Result};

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
    pub(super) problem: &'a P,
    /// The local searches that a [`Spec`] may name.
    pub(super) local: Cow<'a, [Compiled<P>]>,
    pub(super) requests: Vec<Request<'a, P>>,
    pub(super) options: Options<'a>,
    watcher: Option<Box<dyn Observer + 'a>>,
}

/// A strategy that was asked for.
pub(super) enum Request<'a, P: Problem> {
    Named(Spec),
    /// With its keys, as text.
    Local(Compiled<P>, String),
    Custom(String, Box<Attempt<'a, P>>),
}

/// All that a search is told, beside its problem and its strategies.
#[derive(Clone)]
pub(crate) struct Options<'a> {
    pub walkers: usize,
    pub seed: u64,
    pub budget: Budget,
    /// The first start of each local search.
    pub from: Option<&'a [u32]>,
    /// The key `start` of each local search that gives none.
    pub start: Option<&'a str>,
    /// The cost that ends the run, on a problem that has no target of its own.
    pub target: Option<f64>,
    pub checks_deltas: bool,
    /// Whether the caller has set the memory aside itself.
    pub is_admitted: bool,
    pub observer: Option<&'a dyn Observer>,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            walkers: 1,
            seed: 0,
            budget: Budget::new(),
            from: None,
            start: None,
            target: None,
            checks_deltas: false,
            is_admitted: false,
            observer: None,
        }
    }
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

impl<M: Model> Search<'_, M> {
    /// Holds every delta against the full cost, and ends with an error that names the first move on
    /// which they disagree.
    pub fn check_deltas(mut self) -> Self {
        self.options.checks_deltas = true;
        self
    }

    /// Ends the search as solved at this cost, on a problem that has no target of its own.
    pub fn target(mut self, cost: f64) -> Self {
        self.options.target = Some(cost);
        self
    }
}

impl<'a, P: Problem> Search<'a, P> {
    /// A search on any problem. With no strategy entered it runs that problem's default.
    pub fn new(problem: &'a P) -> Self {
        Self::among(problem, strategies::all().into(), Options::default())
    }

    pub(super) fn among(
        problem: &'a P,
        local: Cow<'a, [Compiled<P>]>,
        options: Options<'a>,
    ) -> Self {
        Self { problem, local, requests: Vec::new(), options, watcher: None }
    }

    /// Enters a built-in strategy. Two or more entrants race, and the first verdict wins.
    pub fn strategy(mut self, spec: &Spec) -> Self {
        self.requests.push(Request::Named(spec.clone()));
        self
    }

    /// Enters a local search of your own, with keys such as `"start=random,rain=0.1"`, or `""`.
    pub fn local_search<S: LocalSearch>(mut self, keys: &str) -> Self {
        self.requests.push(Request::Local(Compiled::of::<S>(), keys.to_owned()));
        self
    }

    /// Enters a strategy of your own that has no keys. `fresh` makes one for each start.
    pub fn custom<S: Strategy<P>>(mut self, name: &str, fresh: impl Fn() -> S + Sync + 'a) -> Self {
        let attempt = Box::new(move |walk: &mut Walk<P>| advance_until_stuck(fresh(), walk));
        self.requests.push(Request::Custom(name.to_owned(), attempt));
        self
    }

    /// Races this many seeds of each strategy, up to 256 entrants in all.
    pub fn walkers(mut self, walkers: usize) -> Self {
        self.options.walkers = walkers;
        self
    }

    /// Fixes every random choice. The default is 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.options.seed = seed;
        self
    }

    /// Limits the search.
    pub fn budget(mut self, budget: Budget) -> Self {
        self.options.budget = budget;
        self
    }

    /// Makes the first start of each local search this board or ordering.
    pub fn start_from(mut self, start: &'a [u32]) -> Self {
        self.options.from = Some(start);
        self
    }

    /// Shows `watcher` each entrant's number and progress, some tens of times a second and when it
    /// ends. It is called from the entrant's thread.
    pub fn watch(mut self, watcher: impl Fn(usize, Snapshot) + Sync + 'a) -> Self {
        self.watcher = Some(Box::new(watcher));
        self
    }

    /// Checks that there is memory enough, searches, and verifies what was found.
    pub fn run(&self) -> Result<Outcome<P::Cost>> {
        self.launch(self.watcher.as_deref().or(self.options.observer))
    }
}
