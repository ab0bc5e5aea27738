//! A problem as the command line and plans know it: by name.

use std::error::Error;
use std::sync::Arc;

/// Makes an instance, or says why it cannot.
type Made<M> = Result<M, Box<dyn Error>>;
/// Reads an answer to an instance, if the text is in its format.
type Read<M> = fn(&M, &str) -> Made<Option<Reading>>;

/// A problem's name, and how its instances are made and shown.
///
/// ```
/// # use qsolve::local::Permutation;
/// # struct Seating(usize);
/// # impl Permutation for Seating {
/// #     type Cost = u32;
/// #     fn size(&self) -> usize { self.0 }
/// #     fn cost(&self, _: &[u32]) -> u32 { 0 }
/// # }
/// use qsolve::model::Kind;
///
/// let seating = Kind::of_size("seating", "Seats N guests", |n| Ok(Seating(n)))
///     .shown(|_, order| format!("from the left: {order:?}"));
/// ```
#[must_use]
pub struct Kind<M> {
    pub(crate) name: &'static str,
    pub(crate) summary: &'static str,
    pub(crate) supply: Supply<M>,
    pub(crate) revision: Option<&'static str>,
    pub(crate) show: Option<fn(&M, &[u32]) -> String>,
    pub(crate) format: Option<OwnFormat<M>>,
}

/// Where a problem's instances come from.
pub(crate) enum Supply<M> {
    Size(fn(usize) -> Made<M>),
    File(fn(&str) -> Made<M>),
    Only(Arc<M>),
}

/// What was given to [`Kind::saved_as`].
pub(crate) struct OwnFormat<M> {
    pub extension: &'static str,
    pub write: fn(&M, &[u32]) -> String,
    pub read: Read<M>,
}

impl<M> Clone for OwnFormat<M> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M> Copy for OwnFormat<M> {}

/// An answer that was read from a file in a problem's [own format](Kind::saved_as).
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Reading {
    /// The answer, counted from 0. It is checked afterwards, so it need not be an ordering.
    pub order: Vec<u32>,
    /// What the reader decided, where the text could be read in another way too.
    pub notes: Vec<String>,
    /// What the file gets wrong, such as the cost that it states. Any of these fails `verify`.
    pub faults: Vec<String>,
}

impl Reading {
    /// An answer with no notes and no faults.
    pub fn new(order: Vec<u32>) -> Self {
        Self { order, notes: Vec::new(), faults: Vec::new() }
    }
}

impl<M> Kind<M> {
    /// A problem that has one instance of each size, chosen with `--n`.
    pub const fn of_size(
        name: &'static str,
        summary: &'static str,
        make: fn(usize) -> Result<M, Box<dyn Error>>,
    ) -> Self {
        Self::new(name, summary, Supply::Size(make))
    }

    /// A problem whose instances are files, chosen with `--instance`. `read` is given a file's
    /// text, whatever its encoding, with `\n` between its lines. `qsolve::read_numbers` finds
    /// the numbers in it.
    pub const fn of_file(
        name: &'static str,
        summary: &'static str,
        read: fn(&str) -> Result<M, Box<dyn Error>>,
    ) -> Self {
        Self::new(name, summary, Supply::File(read))
    }

    /// A problem whose one instance is this model, which may have been made at run time.
    pub fn of_model(name: &'static str, summary: &'static str, model: M) -> Self {
        Self::new(name, summary, Supply::Only(Arc::new(model)))
    }

    const fn new(name: &'static str, summary: &'static str, supply: Supply<M>) -> Self {
        Self { name, summary, supply, revision: None, show: None, format: None }
    }

    /// Declares that the problem's code changes only when this text does. Without it, any edit of
    /// your program makes its runs differ from earlier ones.
    pub const fn revision(mut self, revision: &'static str) -> Self {
        self.revision = Some(revision);
        self
    }

    /// Shows an answer as a person would want to see it, in place of the list of its numbers.
    pub const fn shown(mut self, show: fn(&M, &[u32]) -> String) -> Self {
        self.show = Some(show);
        self
    }

    /// Gives answers a file format of their own, which `-o` writes under this lower-case extension.
    /// `verify` and `--from` show every text to `read` first, whatever its name; if that gives
    /// `None`, the text is read as a list or a square of numbers.
    pub const fn saved_as(
        mut self,
        extension: &'static str,
        write: fn(&M, &[u32]) -> String,
        read: Read<M>,
    ) -> Self {
        self.format = Some(OwnFormat { extension, write, read });
        self
    }
}
