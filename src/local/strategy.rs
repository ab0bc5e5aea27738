//! What a strategy is.

use std::sync::Arc;

use super::setup::SHARED_KEYS;
use super::{Problem, Walk};
use crate::Stop;
use crate::model::MoveKind;
use crate::run::{Code, Declaration, Key, Listing, Method, Settings};

/// A local search with a name and keys, for any problem. The built-in ones implement this too.
///
/// ```
/// use qsolve::local::{Key, LocalSearch, Problem, Settings, Walk};
/// use qsolve::{Search, Status, Stop, queens::Queens};
///
/// struct Threshold;
///
/// impl LocalSearch for Threshold {
///     const NAME: &str = "threshold";
///     const SUMMARY: &str = "Takes any move that is worse by less than a threshold";
///     const KEYS: &[Key] = &[Key::real("slack", 0.0..=1e9, "0.5", "the threshold")];
///
///     fn search<P: Problem>(settings: &Settings, walk: &mut Walk<P>) -> Result<(), Stop> {
///         let slack = settings.real("slack");
///         loop {
///             let candidate = walk.random_move();
///             if walk.delta(candidate)? < slack {
///                 walk.apply(candidate)?;
///             }
///         }
///     }
/// }
///
/// let queens = Queens::new(500)?;
/// let outcome = Search::new(&queens).local_search::<Threshold>("start=random,slack=0.9").run()?;
/// assert_eq!(outcome.status(), Status::Solved);
/// # Ok::<(), qsolve::Error>(())
/// ```
pub trait LocalSearch {
    /// Its name after `-s`, in lower case.
    const NAME: &'static str;

    /// What it does, in a line.
    const SUMMARY: &'static str;

    /// Its keys beside `textbook`, `moves`, `start` and `restarts`, which every local search takes.
    /// A key with one of those names changes that key's default.
    const KEYS: &'static [Key] = &[];

    /// Declares that its code changes only when this text does. Without it, any edit of your program
    /// makes its runs differ from earlier ones, so that a batch never serves stale results.
    const REVISION: Option<&'static str> = None;

    /// Searches on from one start. `Ok` says that it is stuck, and asks for a restart; an `Err`
    /// from the walk ends the run.
    fn search<P: Problem>(settings: &Settings, walk: &mut Walk<P>) -> Result<(), Stop>;

    /// The bytes that it needs beside the walk, or why it does not apply to such a problem.
    #[expect(unused_variables, reason = "the names document the method")]
    fn requires(settings: &Settings, shape: Shape) -> Result<u64, String> {
        Ok(0)
    }
}

/// What can be known of a problem before the search.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Shape {
    /// How many variables there are.
    pub variables: u64,
    /// How many values each can take.
    pub domain: u64,
    /// Whether [`Walk::claims`] tells which variables conflict.
    pub has_claims: bool,
    /// Whether the search starts from a greedy state, and so with few conflicts.
    pub starts_greedily: bool,
    /// The memory of one state, with its suspects and its trail.
    pub(crate) state_bytes: u64,
}

/// The bytes that a strategy needs beside the walk, or why it does not apply to such a problem.
type Requires = fn(&Settings, Shape) -> Result<u64, String>;

/// Searches on from one start, until it is stuck.
pub(super) type Attempt<'a, P> =
    dyn Fn(&Settings, &mut Walk<P>) -> Result<(), Stop> + Send + Sync + 'a;

/// A strategy as a value: a name, keys, and a function of a [`Walk`] on the problem `P`.
///
/// One that is written for a problem of your own sees its model through [`Walk::problem`]. One for
/// [`Instance`](crate::Instance) serves every problem. Unlike a [`LocalSearch`], either may be put
/// together at run time, and may borrow your data.
///
/// ```
/// use qsolve::local::{Key, Strategy, Walk};
/// use qsolve::{Search, Status, queens::Queens};
///
/// const KEYS: &[Key] = &[Key::real("slack", 0.0..=1e9, "0.5", "the threshold")];
///
/// let threshold = Strategy::new("threshold", "Takes small rises", |keys, walk: &mut Walk<Queens>| {
///     let slack = keys.real("slack");
///     loop {
///         let candidate = walk.random_move();
///         if walk.delta(candidate)? < slack {
///             walk.apply(candidate)?;
///         }
///     }
/// });
///
/// let queens = Queens::new(500)?;
/// let outcome = Search::new(&queens).enter(threshold.keys(KEYS), "slack=0.9").run()?;
/// assert_eq!(outcome.status(), Status::Solved);
/// # Ok::<(), qsolve::Error>(())
/// ```
#[must_use]
pub struct Strategy<'a, P: Problem> {
    pub(crate) declaration: Declaration,
    pub(crate) code: Code,
    pub(crate) body: Body<'a, P>,
}

/// What a strategy does, compiled for one problem.
pub(crate) enum Body<'a, P: Problem> {
    Local { attempt: Arc<Attempt<'a, P>>, requires: Requires },
    Method(Method<P>),
}

impl<'a, P: Problem> Strategy<'a, P> {
    /// `search` does what [`LocalSearch::search`] does. A name that is only known at run time can
    /// be had from `String::leak`.
    pub fn new(
        name: &'static str,
        summary: &'static str,
        search: impl Fn(&Settings, &mut Walk<P>) -> Result<(), Stop> + Send + Sync + 'a,
    ) -> Self {
        Self {
            declaration: Declaration { name, summary, shared_keys: SHARED_KEYS, own_keys: &[] },
            code: Code::Program,
            body: Body::Local { attempt: Arc::new(search), requires: |_, _| Ok(0) },
        }
    }

    /// A [`LocalSearch`], compiled for the problem `P`.
    pub fn of<S: LocalSearch>() -> Self
    where
        P: 'a,
    {
        let search: fn(&Settings, &mut Walk<P>) -> Result<(), Stop> = S::search;
        let strategy = Self::new(S::NAME, S::SUMMARY, search).keys(S::KEYS).requires(S::requires);
        Self { code: Code::of_user(S::REVISION), ..strategy }
    }

    /// As [`LocalSearch::KEYS`].
    pub fn keys(mut self, keys: &'static [Key]) -> Self {
        self.declaration.own_keys = keys;
        self
    }

    /// As [`LocalSearch::REVISION`].
    pub fn revision(self, revision: &'static str) -> Self {
        Self { code: Code::Revision(revision), ..self }
    }

    /// As [`LocalSearch::requires`].
    pub fn requires(mut self, needs: fn(&Settings, Shape) -> Result<u64, String>) -> Self {
        if let Body::Local { requires, .. } = &mut self.body {
            *requires = needs;
        }
        self
    }

    /// Its name and keys, with no code to run yet.
    pub(crate) fn listing(&self) -> Listing {
        Listing {
            declaration: self.declaration,
            code: self.code,
            compiled: Vec::new(),
            type_name: None,
        }
    }
}

impl<P: Problem> From<Method<P>> for Strategy<'_, P> {
    fn from(method: Method<P>) -> Self {
        Self { declaration: method.declaration, code: Code::BuiltIn, body: Body::Method(method) }
    }
}

impl<P: Problem> Clone for Body<'_, P> {
    fn clone(&self) -> Self {
        match self {
            Self::Local { attempt, requires } => {
                Self::Local { attempt: Arc::clone(attempt), requires: *requires }
            }
            Self::Method(method) => Self::Method(*method),
        }
    }
}

impl Declaration {
    /// Only local searches make moves.
    pub(crate) fn is_local(&self) -> bool {
        self.shared_keys.iter().any(|key| key.name == MoveKind::KEY.name)
    }
}
