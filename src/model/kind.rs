//! A problem as the command line and plans know it: by name.

use std::error::Error;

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
    pub(crate) of_size: Option<fn(usize) -> Made<M>>,
    pub(crate) of_file: Option<fn(&str) -> Made<M>>,
    pub(crate) show: Option<fn(&M, &[u32]) -> String>,
    pub(crate) format: Option<OwnFormat<M>>,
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
        Self { name, summary, of_size: Some(make), of_file: None, show: None, format: None }
    }

    /// A problem whose instances are files, chosen with `--instance`. `read` is given a file's
    /// text, whatever its encoding, with `\n` between its lines.
    pub const fn of_file(
        name: &'static str,
        summary: &'static str,
        read: fn(&str) -> Result<M, Box<dyn Error>>,
    ) -> Self {
        Self { name, summary, of_size: None, of_file: Some(read), show: None, format: None }
    }

    /// Shows an answer as a person would want to see it, in place of the list of its numbers.
    pub const fn shown(self, show: fn(&M, &[u32]) -> String) -> Self {
        Self { show: Some(show), ..self }
    }

    /// Gives answers a file format of their own, which `-o` writes under this lower-case extension.
    /// `verify` and `--from` show every text to `read` first, whatever its name; if that gives
    /// `None`, the text is read as a plain list.
    pub const fn saved_as(
        self,
        extension: &'static str,
        write: fn(&M, &[u32]) -> String,
        read: Read<M>,
    ) -> Self {
        Self { format: Some(OwnFormat { extension, write, read }), ..self }
    }
}
