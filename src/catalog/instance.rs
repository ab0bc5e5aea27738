//! An instance with its type forgotten, at the price of one virtual call a run.

use std::any::Any;
use std::sync::Arc;

use super::prepared::settle_target;
use super::{Options, Search, Spec};
use crate::local::{Compiled, Problem};
use crate::model::{OwnFormat, Reading};
use crate::run::Cost;
use crate::{Outcome, Result};

pub(super) type Show<P> = fn(&P, &[u32]) -> String;

/// One instance of any problem. Its costs are given as strategies see them.
pub(crate) struct Instance {
    pub problem: &'static str,
    /// The problem's default strategy, with its keys.
    pub strategy: &'static str,
    /// The size that was asked for, or that of the file.
    pub n: usize,
    /// Tells instances of one problem apart, and stays the same from release to release.
    pub fingerprint: u64,
    pub(super) erased: Box<dyn Erased>,
}

/// What the verifier says of an answer.
pub(crate) struct Judgement {
    pub cost: f64,
    pub faults: Vec<String>,
}

impl std::ops::Deref for Instance {
    type Target = dyn Erased;

    fn deref(&self) -> &Self::Target {
        &*self.erased
    }
}

impl Instance {
    /// Its own target, or else the one that was `asked` for. It is an error if the two differ.
    pub(crate) fn settled_target(&self, asked: Option<f64>) -> Result<Option<f64>> {
        settle_target(self.target(), asked)
    }

    /// The problem itself, if it is a `P`.
    pub(crate) fn get<P: Problem + 'static>(&self) -> Option<&P> {
        (&*self.erased as &dyn Any).downcast_ref::<Typed<P>>().map(|typed| &typed.problem)
    }

    /// Changes the problem, if it is a `P`. The fingerprint stays that of what was opened.
    pub(crate) fn amend<P: Problem + Send + 'static>(
        self,
        change: impl FnOnce(P) -> Result<P>,
    ) -> Result<Self> {
        if self.get::<P>().is_none() {
            return Ok(self);
        }
        let typed =
            (self.erased as Box<dyn Any>).downcast::<Typed<P>>().expect("it was just looked at");
        Ok(Self { erased: Box::new(Typed { problem: change(typed.problem)?, ..*typed }), ..self })
    }
}

/// With no `strategies`, a search runs the instance's defaults; with several, it is a race.
pub(crate) trait Erased: Any + Send + Sync {
    fn run(&self, strategies: &[Spec], options: Options) -> Result<Outcome<f64>>;

    /// The bytes that the search needs, or why a strategy does not apply.
    fn memory(&self, strategies: &[Spec], options: Options) -> Result<u64>;

    /// The strategy of each entrant, in the order in which an observer numbers them.
    fn entrant_names(&self, strategies: &[Spec], options: Options) -> Result<Vec<String>>;

    /// The cost at which it is solved, if it has one of its own.
    fn target(&self) -> Option<f64>;

    /// Why there is no solution, where that is plain without a search.
    fn obstacle(&self) -> Option<String>;

    /// How many numbers an answer has, on a problem that fixes none of them.
    fn answer_length(&self) -> usize;

    /// It is an error if the list is no answer at all.
    fn judge(&self, answer: &[u32]) -> Result<Judgement>;

    /// An answer as a person would want to see it, if the problem says how.
    fn show(&self, answer: &[u32]) -> Option<String>;

    /// The extension of the problem's own format for answers, if it has one.
    fn extension(&self) -> Option<&'static str>;

    /// An answer in that format.
    fn write(&self, answer: &[u32]) -> Option<String>;

    /// The answer in a text, if the text is in that format.
    fn read(&self, text: &str) -> Result<Option<Reading>, String>;
}

/// What stands behind [`Erased`].
pub(super) struct Typed<P: Problem> {
    pub problem: P,
    /// The local searches that a [`Spec`] may name.
    pub local: Arc<[Compiled<P>]>,
    pub show: Option<Show<P>>,
    pub format: Option<OwnFormat<P>>,
}

impl<P: Problem> Typed<P> {
    fn search<'a>(&'a self, strategies: &[Spec], options: Options<'a>) -> Search<'a, P> {
        let search = Search::among(&self.problem, self.local[..].into(), options);
        strategies.iter().fold(search, Search::strategy)
    }
}

impl<P: Problem + Send + 'static> Erased for Typed<P> {
    fn run(&self, strategies: &[Spec], options: Options) -> Result<Outcome<f64>> {
        self.search(strategies, options).run().map(Outcome::with_real_costs)
    }

    fn memory(&self, strategies: &[Spec], options: Options) -> Result<u64> {
        self.search(strategies, options).lineup()?.memory()
    }

    fn entrant_names(&self, strategies: &[Spec], options: Options) -> Result<Vec<String>> {
        let search = self.search(strategies, options);
        Ok(search.lineup()?.entrants().map(|(strategy, _)| strategy.name.clone()).collect())
    }

    fn target(&self) -> Option<f64> {
        self.problem.target()
    }

    fn obstacle(&self) -> Option<String> {
        self.problem.obstacle()
    }

    fn answer_length(&self) -> usize {
        self.problem.variables()
    }

    fn judge(&self, answer: &[u32]) -> Result<Judgement> {
        let cost = self.problem.recount(answer)?.to_f64();
        Ok(Judgement { cost, faults: self.problem.faults(answer) })
    }

    fn show(&self, answer: &[u32]) -> Option<String> {
        self.show.map(|show| show(&self.problem, answer))
    }

    fn extension(&self) -> Option<&'static str> {
        self.format.map(|format| format.extension)
    }

    fn write(&self, answer: &[u32]) -> Option<String> {
        self.format.map(|format| (format.write)(&self.problem, answer))
    }

    fn read(&self, text: &str) -> Result<Option<Reading>, String> {
        let Some(format) = self.format else { return Ok(None) };
        (format.read)(&self.problem, text).map_err(|cause| cause.to_string())
    }
}
