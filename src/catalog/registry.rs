//! Names to strategies and problems: the built-in ones, and a user's.

use std::marker::PhantomData;

use super::entry::TypedEntry;
use super::{ProblemEntry, Spec, standard};
use crate::local::{Compiled, LocalSearch, Problem};
use crate::model::{Kind, Model};
use crate::queens::Queens;
use crate::run::{Declaration, TEXTBOOK};
use crate::{Error, Result, notation};

/// The strategies and problems that commands and plans may name. Every strategy in it is compiled
/// for every problem, so a user's run as fast as the built-in ones.
///
/// One that is added under a name already taken replaces the earlier, so that a program keeps its
/// meaning when a later release has more built in. `examples/lab.rs` shows a whole program.
#[must_use]
pub struct Registry<S = (), P = ()> {
    strategies: PhantomData<fn() -> S>,
    problems: P,
}

impl Registry {
    /// The built-in strategies and problems.
    pub fn standard() -> Self {
        Self { strategies: PhantomData, problems: () }
    }
}

impl<S, P> Registry<S, P> {
    /// Adds a strategy.
    pub fn strategy<T: LocalSearch>(self) -> Registry<(S, T), P> {
        Registry { strategies: PhantomData, problems: self.problems }
    }

    /// Adds a problem.
    pub fn problem<M: Model + Send + 'static>(self, kind: Kind<M>) -> Registry<S, (P, Kind<M>)> {
        Registry { strategies: PhantomData, problems: (self.problems, kind) }
    }
}

#[expect(private_bounds, reason = "only the builder makes these lists")]
impl<S: StrategyList, P: ProblemList> Registry<S, P> {
    /// Compiles each strategy for each problem, and forgets their types.
    pub(crate) fn catalog(&self) -> Result<Catalog> {
        let mut catalog =
            Catalog { strategies: standard::strategies(), problems: standard::problems::<S>() };
        for strategy in S::compiled::<Queens>().into_iter().map(|local| local.declaration) {
            check(&strategy)?;
            add(&mut catalog.strategies, strategy, |it| it.name);
        }
        for problem in self.problems.entries::<S>() {
            check_name("a problem", problem.name)?;
            add(&mut catalog.problems, problem, |it| it.name);
        }
        Ok(catalog)
    }
}

/// Appends an item, or puts it in the place of the one that has its name.
pub(super) fn add<T>(list: &mut Vec<T>, item: T, name: impl Fn(&T) -> &'static str) {
    match list.iter_mut().find(|earlier| name(earlier) == name(&item)) {
        Some(earlier) => *earlier = item,
        None => list.push(item),
    }
}

/// Refuses a strategy that could not be named, or whose defaults its own keys do not take.
fn check(strategy: &Declaration) -> Result<()> {
    check_name("a strategy", strategy.name)?;
    strategy.keys().try_for_each(|key| check_name("a key", key.name))?;
    let defaults = strategy.resolve(&[]).and_then(|_| strategy.resolve(&[(TEXTBOOK, None)]));
    defaults
        .map(drop)
        .map_err(|cause| Error::setting(format!("a default of {}: {cause}", strategy.name)))
}

fn check_name(what: &str, name: &str) -> Result<()> {
    let is_fit = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "-_".contains(c);
    if name.is_empty() || name.starts_with('-') || !name.chars().all(is_fit) {
        let rule = "a name is made of lower-case letters, digits, - and _";
        return Err(Error::setting(format!("{name:?} cannot name {what}: {rule}")));
    }
    Ok(())
}

/// A list of strategies, as a type: `(((), A), B)`.
pub(crate) trait StrategyList {
    fn compiled<P: Problem>() -> Vec<Compiled<P>>;
}

impl StrategyList for () {
    fn compiled<P: Problem>() -> Vec<Compiled<P>> {
        Vec::new()
    }
}

impl<Earlier: StrategyList, Last: LocalSearch> StrategyList for (Earlier, Last) {
    fn compiled<P: Problem>() -> Vec<Compiled<P>> {
        let mut all = Earlier::compiled();
        all.push(Compiled::of::<Last>());
        all
    }
}

/// A list of problems, in the same form.
pub(crate) trait ProblemList {
    fn entries<S: StrategyList>(&self) -> Vec<ProblemEntry>;
}

impl ProblemList for () {
    fn entries<S: StrategyList>(&self) -> Vec<ProblemEntry> {
        Vec::new()
    }
}

impl<Earlier: ProblemList, M: Model + Send + 'static> ProblemList for (Earlier, Kind<M>) {
    fn entries<S: StrategyList>(&self) -> Vec<ProblemEntry> {
        let mut all = self.0.entries::<S>();
        all.push(TypedEntry::of(&self.1).erase::<S>());
        all
    }
}

/// A [`Registry`] without its types. The first problem is the default.
pub(crate) struct Catalog {
    pub strategies: Vec<Declaration>,
    pub problems: Vec<ProblemEntry>,
}

impl Catalog {
    pub(crate) fn spec(&self, text: &str) -> Result<Spec> {
        Spec::parse(text, &self.strategies)
    }

    pub(crate) fn strategy(&self, name: &str) -> Result<Declaration> {
        super::spec::declared(name, &self.strategies)
    }

    /// The problem of this name, or with `None` the default one.
    pub(crate) fn problem(&self, name: Option<&str>) -> Result<&ProblemEntry> {
        let Some(name) = name else { return Ok(&self.problems[0]) };
        notation::by_name("problem", name, &self.problems, |it| it.name)
    }
}
