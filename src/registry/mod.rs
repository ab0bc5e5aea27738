//! Names to strategies and problems: the built-in ones, and a user's.
//!
//! What a problem's instances and answers look like to a user is behind two traits, [`Opener`] and
//! [`Presenter`]. `queens` implements them for boards, and `orderings` for every model.

mod assignment;
mod builder;
mod opener;
mod orderings;
mod presenter;
pub(crate) mod queens;

use std::path::Path;
use std::sync::Arc;

pub use self::assignment::QuadraticAssignment;
pub use self::builder::Builder;
pub use self::opener::{Opened, Statement};
pub(crate) use self::opener::{Opener, Verdict, Verifier};
use self::orderings::Orderings;
pub(crate) use self::presenter::{Format, Presenter, Words};
use crate::local::{Problem, Strategy};
use crate::model::{Kind, Model};
use crate::problems::{AllInterval, Costas, MagicSquare, Qap};
use crate::run::{Code, Declaration, Key, Listing, TEXTBOOK};
use crate::search::{built_in_strategies, fit_default};
use crate::{Error, Instance, Result, Spec, notation};

/// The strategies and problems that commands, plans and searches may name.
///
/// One that is added under a name already taken replaces the earlier, so that a program keeps its
/// meaning when a later release has more built in. `examples/lab.rs` shows a whole program.
///
/// ```
/// use qsolve::{Registry, Search, Status};
///
/// let registry = Registry::standard();
/// let costas = registry.instance("costas", 12)?;
/// let outcome = Search::new(&costas).strategy(&registry.spec("tabu")?).run()?;
/// assert_eq!(outcome.status(), Status::Solved);
/// # Ok::<(), qsolve::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Registry {
    pub(crate) strategies: Vec<Arc<Listing>>,
    /// The first is the default.
    problems: Vec<Arc<dyn Opener>>,
}

/// A strategy that a [`Registry`] holds.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct StrategyInfo {
    /// Its name after `-s`.
    pub name: &'static str,
    /// What it does, in a line.
    pub summary: &'static str,
    /// All the keys that it takes.
    pub keys: Vec<Key>,
}

/// A problem that a [`Registry`] holds.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct ProblemInfo {
    /// Its name after `--problem`.
    pub name: &'static str,
    /// What it asks for, in a line.
    pub summary: &'static str,
    /// Whether a size makes an instance.
    pub takes_size: bool,
    /// Whether a file makes an instance.
    pub takes_file: bool,
    /// The strategy, with its keys, that runs when none is named.
    pub strategy: &'static str,
}

impl Registry {
    /// The built-in strategies and problems.
    pub fn standard() -> Self {
        let problems: Vec<Arc<dyn Opener>> = vec![
            Arc::new(queens::Boards),
            Arc::new(Orderings::new(Qap::KIND, Code::BuiltIn, Instance::compiled)),
            Arc::new(Orderings::new(Costas::KIND, Code::BuiltIn, Instance::compiled)),
            Arc::new(Orderings::new(AllInterval::KIND, Code::BuiltIn, Instance::compiled)),
            Arc::new(Orderings::new(MagicSquare::KIND, Code::BuiltIn, Instance::compiled)),
        ];
        Self { strategies: built_in_strategies().to_vec(), problems }
    }

    /// Adds a strategy that is written for one problem, or with [`Instance`] for all.
    pub fn add_strategy<P: Problem + 'static>(&mut self, strategy: Strategy<'static, P>) {
        self.put_strategy(strategy, None);
    }

    fn put_strategy<P: Problem + 'static>(
        &mut self,
        strategy: Strategy<'static, P>,
        type_name: Option<&'static str>,
    ) {
        let mut listing = Listing { type_name, ..strategy.listing() };
        listing.compiled.push(Arc::new(strategy.body));
        put(&mut self.strategies, Arc::new(listing), |it| it.declaration.name);
    }

    /// Adds a problem without compiling any strategy for it, as [`Instance::of`] does.
    pub fn add_problem<M: Model + Send + 'static>(&mut self, kind: Kind<M>) {
        self.put_problem(kind, Instance::uncompiled);
    }

    fn put_problem<M: Model + Send + 'static>(&mut self, kind: Kind<M>, hold: orderings::Hold<M>) {
        let code = Code::of_user(kind.revision);
        put(&mut self.problems, Arc::new(Orderings::new(kind, code, hold)), |it| it.info().name);
    }

    /// Every strategy that it holds.
    pub fn strategies(&self) -> Vec<StrategyInfo> {
        let info = |Declaration { name, summary, .. }, keys| StrategyInfo { name, summary, keys };
        self.declarations().map(|it| info(it, it.keys().copied().collect())).collect()
    }

    /// Every problem that it holds.
    pub fn problems(&self) -> Vec<ProblemInfo> {
        let fitted = |info: ProblemInfo| ProblemInfo {
            strategy: fit_default(info.strategy, &self.strategies),
            ..info
        };
        self.problems.iter().map(|problem| fitted(problem.info())).collect()
    }

    /// Reads `NAME[:key=value,...]` as one of its strategies.
    pub fn spec(&self, text: &str) -> Result<Spec> {
        Spec::parse(text, &self.strategies)
    }

    /// A problem's instance of this size.
    pub fn instance(&self, problem: &str, n: usize) -> Result<Instance> {
        Ok(self.open(problem, &Statement::of_size(n))?.instance)
    }

    /// A problem's instance in this file.
    pub fn read_instance(&self, problem: &str, path: impl AsRef<Path>) -> Result<Instance> {
        Ok(self.open(problem, &Statement::of_file(path.as_ref()))?.instance)
    }

    /// Any instance that a command can state.
    pub fn open(&self, problem: &str, statement: &Statement) -> Result<Opened> {
        self.opener(Some(problem))?.open(statement).map(|opened| self.adopt(opened))
    }

    /// What it knows of the problem of this name, in any spelling.
    pub fn problem_info(&self, problem: &str) -> Result<ProblemInfo> {
        Ok(self.opener(Some(problem))?.info())
    }

    pub(crate) fn declarations(&self) -> impl Iterator<Item = Declaration> {
        self.strategies.iter().map(|listing| listing.declaration)
    }

    pub(crate) fn declaration(&self, name: &str) -> Result<Declaration> {
        Ok(notation::by_name("strategy", name, &self.strategies, |it| it.declaration.name)?
            .declaration)
    }

    /// The problem of this name, or with `None` the default one.
    pub(crate) fn opener(&self, problem: Option<&str>) -> Result<&dyn Opener> {
        let Some(name) = problem else { return Ok(&*self.problems[0]) };
        Ok(&**notation::by_name("problem", name, &self.problems, |it| it.info().name)?)
    }

    /// Lets an instance's default strategy be one of the user's.
    pub(crate) fn adopt(&self, mut opened: Opened) -> Opened {
        opened.instance.known = Some(self.strategies.as_slice().into());
        opened
    }

    /// Refuses what could not be named, and defaults that their own keys do not take.
    pub fn check(&self) -> Result<()> {
        let is_own = |listing: &&Arc<Listing>| listing.code != Code::BuiltIn;
        for strategy in self.strategies.iter().filter(is_own).map(|it| it.declaration) {
            check_name("a strategy", strategy.name)?;
            strategy.keys().try_for_each(|key| check_name("a key", key.name))?;
            let defaults = strategy.resolve(&[]).and(strategy.resolve(&[(TEXTBOOK, None)]));
            defaults.map_err(|cause| {
                Error::Setting(format!("a default of {}: {cause}", strategy.name))
            })?;
        }
        self.problems.iter().try_for_each(|problem| check_name("a problem", problem.info().name))
    }
}

impl Opened {
    /// The one instance of a [`Kind::of_model`], with every strategy compiled for it.
    pub fn of<M: Model + Send + 'static>(kind: Kind<M>) -> Result<Self> {
        let code = Code::of_user(kind.revision);
        Orderings::new(kind, code, Instance::compiled).open(&Statement::default())
    }
}

/// Appends an item, or puts it in the place of the one that has its name.
fn put<T>(list: &mut Vec<T>, item: T, name: impl Fn(&T) -> &'static str) {
    match list.iter_mut().find(|earlier| name(earlier) == name(&item)) {
        Some(earlier) => *earlier = item,
        None => list.push(item),
    }
}

fn check_name(what: &str, name: &str) -> Result<()> {
    let is_fit = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "-_".contains(c);
    if name.is_empty() || name.starts_with('-') || !name.chars().all(is_fit) {
        let rule = "a name is made of lower-case letters, digits, - and _";
        return Err(Error::Setting(format!("{name:?} cannot name {what}: {rule}")));
    }
    Ok(())
}
