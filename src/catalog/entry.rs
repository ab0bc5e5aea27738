//! A problem as a catalog lists it: its name, and how to open its instances.

use std::sync::Arc;

use super::instance::{Show, Typed};
use super::registry::add;
use super::spec::fit_default;
use super::standard::declarations;
use super::{Instance, StrategyList};
use crate::files::Source;
use crate::local::{Compiled, Problem, strategies};
use crate::model::{Kind, Model, OwnFormat};
use crate::run::seeds;
use crate::{Error, Result};

/// What an instance is made from.
pub(crate) enum Input {
    Size(usize),
    File(Source),
}

type Open<T> = Box<dyn Fn(Input) -> Result<T> + Send + Sync>;

/// A problem that a catalog knows by name.
pub(crate) struct ProblemEntry {
    pub name: &'static str,
    pub summary: &'static str,
    pub takes_size: bool,
    pub takes_file: bool,
    pub has_own_format: bool,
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
pub(super) struct TypedEntry<P: Problem> {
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

impl<M: Model + 'static> TypedEntry<M> {
    pub(super) fn of(kind: &Kind<M>) -> Self {
        let Kind { name, summary, of_size, of_file, show, format } = *kind;
        let open = move |input| match (input, of_size, of_file) {
            (Input::Size(n), Some(make), _) => {
                let problem =
                    make(n).map_err(|cause| Error::setting(format!("{name}: {cause}")))?;
                Ok(Opened { problem, n, fingerprint: n as u64 })
            }
            (Input::File(mut source), _, Some(read)) => {
                let text = source.read_all()?;
                let refused = |cause| Error::setting(format!("{}: {cause}", source.name()));
                let problem: M = read(&text).map_err(refused)?;
                // Spacing and line endings do not make another instance.
                let fingerprint = text.split_whitespace().fold(0, seeds::derive_from_text);
                Ok(Opened { n: problem.size(), problem, fingerprint })
            }
            (Input::Size(_), ..) => {
                Err(Error::setting(format!("{name} takes an instance file, not a size")))
            }
            (Input::File(_), ..) => {
                Err(Error::setting(format!("{name} takes a size, not an instance file")))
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

impl<P: Problem + Send + 'static> TypedEntry<P> {
    /// Adds the strategies `S` to the built-in ones, and forgets the type.
    pub(super) fn erase<S: StrategyList>(self) -> ProblemEntry {
        let Self { name, summary, takes_size, takes_file, strategy, open, show, format, .. } = self;
        let mut local = self.built_in;
        S::compiled().into_iter().for_each(|own| add(&mut local, own, |it| it.declaration.name));
        let strategy = fit_default(strategy, &declarations(&local));
        let local: Arc<[_]> = local.into();
        let open = move |input| {
            let Opened { problem, n, fingerprint } = open(input)?;
            let erased = Box::new(Typed { problem, local: Arc::clone(&local), show, format });
            Ok(Instance { problem: name, strategy, n, fingerprint, erased })
        };
        ProblemEntry {
            name,
            summary,
            takes_size,
            takes_file,
            has_own_format: format.is_some(),
            strategy,
            open: Box::new(open),
        }
    }
}
