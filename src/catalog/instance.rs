//! Problems and their instances with the types forgotten, at the price of one virtual call a run.

use std::any::Any;
use std::sync::Arc;

use super::registry::add;
use super::{Options, Search, Spec, StrategyList};
use crate::files::Source;
use crate::local::{Compiled, Problem, strategies};
use crate::model::{Kind, Model, OwnFormat, Reading};
use crate::run::{Cost, seeds};
use crate::{Error, Outcome, Result};

/// What an instance is made from.
pub(crate) enum Input {
    Size(usize),
    File(Source),
}

type Open<T> = Box<dyn Fn(Input) -> Result<T> + Send + Sync>;
type Show<P> = fn(&P, &[u32]) -> String;

/// A problem that a catalog knows by name.
pub(crate) struct ProblemEntry {
    pub name: &'static str,
    pub summary: &'static str,
    pub takes_size: bool,
    pub takes_file: bool,
    /// The default strategy, with its keys.
    pub strategy: &'static str,
    open: Open<Instance>,
}

impl ProblemEntry {
    pub(crate) fn open(&self, input: Input) -> Result<Instance> {
        (self.open)(input)
    }
}

/// A problem on its way into a catalog, while its type is still known.
pub(super) struct Listing<P: Problem> {
    pub name: &'static str,
    pub summary: &'static str,
    pub takes_size: bool,
    pub takes_file: bool,
    pub strategy: &'static str,
    pub open: Open<Opened<P>>,
    pub show: Option<Show<P>>,
    pub format: Option<OwnFormat<P>>,
    pub built_in: Vec<Compiled<P>>,
}

pub(super) struct Opened<P> {
    pub problem: P,
    pub n: usize,
    pub fingerprint: u64,
}

impl<M: Model + 'static> Listing<M> {
    pub(super) fn of(kind: &Kind<M>) -> Self {
        let Kind { name, summary, of_size, of_file, show, format } = *kind;
        let open = move |input| match (input, of_size, of_file) {
            (Input::Size(n), Some(make), _) => {
                let problem =
                    make(n).map_err(|cause| Error::invalid(format!("{name}: {cause}")))?;
                Ok(Opened { problem, n, fingerprint: n as u64 })
            }
            (Input::File(mut source), _, Some(read)) => {
                let text = source.read_all()?;
                let refused = |cause| Error::invalid(format!("{}: {cause}", source.name()));
                let problem: M = read(&text).map_err(refused)?;
                // Spacing and line endings do not make another instance.
                let fingerprint = text.split_whitespace().fold(0, seeds::derive_from_text);
                Ok(Opened { n: problem.size(), problem, fingerprint })
            }
            (Input::Size(_), ..) => {
                Err(Error::invalid(format!("{name} takes an instance file, not a size")))
            }
            (Input::File(_), ..) => {
                Err(Error::invalid(format!("{name} takes a size, not an instance file")))
            }
        };
        Self {
            name,
            summary,
            takes_size: of_size.is_some(),
            takes_file: of_file.is_some(),
            strategy: M::STRATEGY,
            open: Box::new(open),
            show,
            format,
            built_in: strategies::all(),
        }
    }
}

impl<P: Problem + Send + 'static> Listing<P> {
    /// Adds the strategies `S` to the built-in ones, and forgets the type.
    pub(super) fn entry<S: StrategyList>(self) -> ProblemEntry {
        let Self {
            name,
            summary,
            takes_size,
            takes_file,
            strategy,
            open,
            show,
            format,
            built_in: mut local,
        } = self;
        S::compiled().into_iter().for_each(|own| add(&mut local, own, |it| it.declaration.name));
        let local: Arc<[_]> = local.into();
        let open = move |input| {
            let Opened { problem, n, fingerprint } = open(input)?;
            let erased = Box::new(Typed { problem, local: Arc::clone(&local), show, format });
            Ok(Instance { problem: name, strategy, n, fingerprint, erased })
        };
        ProblemEntry { name, summary, takes_size, takes_file, strategy, open: Box::new(open) }
    }
}

/// One instance of any problem. Its costs are given as strategies see them.
pub(crate) struct Instance {
    pub problem: &'static str,
    /// The problem's default strategy, with its keys.
    pub strategy: &'static str,
    /// The size that was asked for, or that of the file.
    pub n: usize,
    /// Tells instances of one problem apart, and stays the same from release to release.
    pub fingerprint: u64,
    erased: Box<dyn Erased>,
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

struct Typed<P: Problem> {
    problem: P,
    local: Arc<[Compiled<P>]>,
    show: Option<Show<P>>,
    format: Option<OwnFormat<P>>,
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
        self.search(strategies, options).memory()
    }

    fn entrant_names(&self, strategies: &[Spec], options: Options) -> Result<Vec<String>> {
        self.search(strategies, options).entrant_names()
    }

    fn target(&self) -> Option<f64> {
        self.problem.goal()
    }

    fn obstacle(&self) -> Option<String> {
        self.problem.impossibility()
    }

    fn answer_length(&self) -> usize {
        self.problem.variables()
    }

    fn judge(&self, answer: &[u32]) -> Result<Judgement> {
        let cost = self.problem.recount(answer)?.to_f64();
        Ok(Judgement { cost, faults: self.problem.broken_rules(answer) })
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
