//! What a strategy is.

use super::setup::SHARED_KEYS;
use super::{Problem, Setup, Start, Walk};
use crate::Stop;
use crate::model::MoveKind;
use crate::run::{Declaration, Key, Settings};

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

impl Shape {
    pub(crate) fn of<P: Problem>(problem: &P, setup: &Setup) -> Self {
        Self {
            variables: problem.variables() as u64,
            domain: problem.domain() as u64,
            has_claims: P::HAS_CLAIMS,
            starts_greedily: P::HAS_GREEDY_START && setup.first_start == Start::Greedy,
            state_bytes: Walk::bytes(problem, setup),
        }
    }
}

/// A [`LocalSearch`], compiled for one problem.
pub(crate) struct Compiled<P: Problem> {
    pub declaration: Declaration,
    pub search: fn(&Settings, &mut Walk<P>) -> Result<(), Stop>,
    pub requires: fn(&Settings, Shape) -> Result<u64, String>,
}

impl<P: Problem> Compiled<P> {
    pub(crate) fn of<S: LocalSearch>() -> Self {
        let declaration = Declaration::local(S::NAME, S::SUMMARY, S::KEYS);
        Self { declaration, search: S::search, requires: S::requires }
    }
}

impl<P: Problem> Clone for Compiled<P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P: Problem> Copy for Compiled<P> {}

impl Declaration {
    pub(crate) fn local(name: &'static str, summary: &'static str, keys: &'static [Key]) -> Self {
        Self { name, summary, shared_keys: SHARED_KEYS, own_keys: keys }
    }

    /// Only local searches make moves.
    pub(crate) fn is_local(&self) -> bool {
        self.shared_keys.iter().any(|key| key.name == MoveKind::KEY.name)
    }
}

/// A rule for choosing moves that has no keys. Unlike a [`LocalSearch`] it may be written for one
/// problem, and borrow your data. Each start, and each restart, gets a fresh one.
///
/// ```
/// use qsolve::local::{Problem, Progress, Strategy, Walk};
/// use qsolve::{Search, Status, Stop, queens::Queens};
///
/// /// Takes any move that is no worse.
/// struct Drift;
///
/// impl<P: Problem> Strategy<P> for Drift {
///     fn advance(&mut self, walk: &mut Walk<P>) -> Result<Progress, Stop> {
///         let candidate = walk.random_move();
///         if walk.delta(candidate)? <= 0.0 {
///             walk.apply(candidate)?;
///         }
///         Ok(Progress::Going)
///     }
/// }
///
/// let queens = Queens::new(500)?;
/// let outcome = Search::queens(&queens).custom("drift", || Drift).run()?;
/// assert_eq!(outcome.status(), Status::Solved);
/// # Ok::<(), qsolve::Error>(())
/// ```
pub trait Strategy<P: Problem> {
    /// Does a little work, usually one step.
    fn advance(&mut self, walk: &mut Walk<P>) -> Result<Progress, Stop>;
}

/// Whether a strategy can go on from where it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Progress {
    /// It should be advanced again.
    Going,
    /// It can get no further, and should be restarted.
    Stuck,
}

pub(crate) fn advance_until_stuck<P: Problem>(
    mut strategy: impl Strategy<P>,
    walk: &mut Walk<P>,
) -> Result<(), Stop> {
    while strategy.advance(walk)? == Progress::Going {
        walk.meter.tick()?;
    }
    Ok(())
}
