//! One instance of any problem, as a plain value.

mod erased;
mod landscape;

use std::fmt;
use std::sync::Arc;

use self::erased::{AnyProblem, BuiltIn, Held, compiled_for};
use crate::local::{
    Defaults, Driver, Facts, Identity, Problem, Runner, Solvable, Subject, strategies,
};
use crate::model::Model;
use crate::notation::Amount;
use crate::queens::Queens;
use crate::run::Listing;
use crate::{Error, Result, Spec};

/// An instance of any problem, with its type forgotten. A [`Search`](crate::Search) takes it as it
/// does any problem, and a `Registry` opens one by name.
///
/// A strategy that is compiled for the problem behind it runs at full speed. Any other reaches the
/// problem through virtual calls, and gives the same run from the same seed.
#[derive(Clone)]
pub struct Instance {
    pub(crate) identity: Identity,
    /// The strategies of the registry that opened it.
    pub(crate) known: Option<Arc<[Arc<Listing>]>>,
    problem: Arc<dyn AnyProblem>,
}

impl Instance {
    /// Takes a model without compiling any strategy for it, which builds far sooner.
    pub fn of(model: impl Model + Send + 'static) -> Result<Self> {
        Ok(Self::uncompiled(model.identity()?, Arc::new(model)))
    }

    pub(crate) fn uncompiled<P: Problem + Send + 'static>(identity: Identity, it: Arc<P>) -> Self {
        Self::holding(identity, it, |_, _| None)
    }

    /// With every built-in strategy compiled for the problem.
    pub(crate) fn compiled<P: Problem + Send + 'static>(identity: Identity, it: Arc<P>) -> Self {
        Self::holding(identity, it, P::runner)
    }

    fn holding<P: Problem + Send + 'static>(
        identity: Identity,
        problem: Arc<P>,
        built_in: BuiltIn<P>,
    ) -> Self {
        Self { identity, known: None, problem: Arc::new(Held { problem, built_in }) }
    }

    /// The name of its problem.
    pub fn problem(&self) -> &str {
        &self.identity.problem
    }

    /// The size that was asked for, or that of the file.
    pub fn n(&self) -> usize {
        self.identity.n as usize
    }

    /// The cost at which it is solved, if it has one of its own.
    pub fn target(&self) -> Option<f64> {
        self.facts().target
    }

    /// What an answer costs, by code that shares nothing with a search. It is an error if the list
    /// is no answer at all.
    pub fn cost(&self, answer: &[u32]) -> Result<f64> {
        self.recount(answer)
    }

    /// An answer's [`cost`](Self::cost), and why it is no solution, in words: the rules that it
    /// breaks, or else that it misses `target`.
    pub fn judge(&self, answer: &[u32], target: Option<f64>) -> Result<(f64, Vec<String>)> {
        let cost = self.recount(answer)?;
        let mut faults = self.faults(answer);
        if let Some(target) = target.filter(|&target| cost > target && faults.is_empty()) {
            faults.push(format!("the cost is above the target of {}", Amount(target)));
        }
        Ok((cost, faults))
    }
}

impl TryFrom<Queens> for Instance {
    type Error = Error;

    fn try_from(queens: Queens) -> Result<Self> {
        Ok(Self::compiled(queens.identity()?, Arc::new(queens)))
    }
}

impl fmt::Debug for Instance {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.identity.fmt(f)
    }
}

impl Problem for Instance {
    type Cost = f64;
}

impl Solvable for Instance {
    fn runner(&self, spec: &Spec) -> Option<Box<dyn Runner + '_>> {
        self.problem.runner(spec).or_else(|| match compiled_for(spec) {
            Some(body) => Some(Box::new(Driver { problem: self, body })),
            None => Driver::built_in(self, strategies::all(), spec),
        })
    }

    fn known_strategies(&self) -> Option<&[Arc<Listing>]> {
        self.known.as_deref()
    }
}

impl Subject for Instance {
    fn facts(&self) -> Facts {
        self.problem.subject().facts()
    }

    fn identity(&self) -> Result<Identity> {
        Ok(self.identity.clone())
    }

    fn defaults(&self, has_start: bool) -> Defaults {
        self.problem.subject().defaults(has_start)
    }

    fn obstacle(&self) -> Option<String> {
        self.problem.subject().obstacle()
    }

    fn check_start(&self, answer: &[u32]) -> Result<bool> {
        self.problem.subject().check_start(answer)
    }

    fn recount(&self, answer: &[u32]) -> Result<f64> {
        self.problem.subject().recount(answer)
    }

    fn faults(&self, answer: &[u32]) -> Vec<String> {
        self.problem.subject().faults(answer)
    }

    fn enclose(&self, run: &mut dyn FnMut()) {
        self.problem.subject().enclose(run);
    }
}
