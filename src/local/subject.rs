//! What is asked of a problem before and after a search. None of it needs the problem's type, so
//! all that uses it is compiled once.

use std::sync::Arc;

use super::Runner;
use crate::model::MoveKind;
use crate::run::{Code, InstanceId, Limits, Listing};
use crate::{Error, Result, Spec};

pub(crate) trait Subject: Sync {
    fn facts(&self) -> Facts;

    fn identity(&self) -> Result<Identity>;

    /// What runs, and for how long, where the user does not say.
    fn defaults(&self, has_start: bool) -> Defaults;

    /// Why there is no solution, where that is plain without a search.
    fn obstacle(&self) -> Option<String> {
        None
    }

    /// Refuses an answer that cannot be a start, and tells whether a value repeats in it.
    fn check_start(&self, _answer: &[u32]) -> Result<bool> {
        Err(Error::setting("this problem takes no start"))
    }

    /// The cost of a whole answer, worked out with no help from any state.
    fn recount(&self, answer: &[u32]) -> Result<f64>;

    /// The rules that an answer breaks, by a check that shares nothing with its cost.
    fn faults(&self, _answer: &[u32]) -> Vec<String> {
        Vec::new()
    }

    /// As [`Model::enclose`](crate::model::Model::enclose).
    fn enclose(&self, run: &mut dyn FnMut()) {
        run();
    }
}

/// A problem that strategies are compiled for. Asking for this, unlike [`Subject`], makes the
/// compiler build them all.
pub(crate) trait Solvable: Subject {
    /// `None` if the strategy does not apply to such a problem.
    fn runner(&self, spec: &Spec) -> Option<Box<dyn Runner + '_>>;

    /// The strategies that its default may name, if these are not just the built-in ones.
    fn known_strategies(&self) -> Option<&[Arc<Listing>]> {
        None
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Facts {
    pub variables: usize,
    /// How many values a variable can take.
    pub domain: usize,
    /// The kinds of move that it judges quickly. Assignment comes last, and is made on request.
    pub moves: &'static [MoveKind],
    /// The cost at which the problem is solved, if one is known.
    pub target: Option<f64>,
    /// Whether a greedy start is any better than a random one.
    pub has_greedy_start: bool,
    /// Whether a start takes so much longer to make than to copy that entrants should share one.
    pub shares_starts: bool,
    /// Whether it tells which variables conflict with each other.
    pub has_claims: bool,
    /// Whether a user would have to wait for the recount of an answer that is no solution.
    pub is_slow_to_recount: bool,
}

/// How runs name an instance. The fields are those of an [`Outcome`](crate::Outcome).
#[derive(Debug, Clone)]
pub(crate) struct Identity {
    pub problem: String,
    pub n: u64,
    pub instance: Option<String>,
    pub instance_hash: Option<String>,
    pub code: Code,
    pub is_board: bool,
}

impl Identity {
    /// An instance that its size says all about.
    pub(crate) fn of_size(problem: &str, n: usize, code: Code) -> Self {
        let (problem, n) = (problem.to_owned(), n as u64);
        Self { problem, n, instance: None, instance_hash: None, code, is_board: false }
    }

    pub(crate) fn instance_id(&self) -> InstanceId {
        InstanceId {
            problem: self.problem.clone(),
            n: self.n,
            contents: self.instance_hash.clone(),
        }
    }
}

pub(crate) struct Defaults {
    pub strategy: &'static str,
    /// A complete method that takes turns with it, where the instance may be impossible.
    pub complete: Option<&'static str>,
    /// What ends a local search for the problem's own target, if that may be out of reach.
    pub limits: Limits,
}
