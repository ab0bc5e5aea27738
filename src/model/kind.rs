//! A problem as the command line and plans know it: by name.

use std::error::Error;

/// Makes an instance, or says why it cannot.
type Made<M> = Result<M, Box<dyn Error>>;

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
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only a registry reads it"))]
pub struct Kind<M> {
    pub(crate) name: &'static str,
    pub(crate) summary: &'static str,
    pub(crate) of_size: Option<fn(usize) -> Made<M>>,
    pub(crate) of_file: Option<fn(&str) -> Made<M>>,
    pub(crate) show: Option<fn(&M, &[u32]) -> String>,
}

impl<M> Kind<M> {
    /// A problem that has one instance of each size, chosen with `--n`.
    pub const fn of_size(
        name: &'static str,
        summary: &'static str,
        make: fn(usize) -> Result<M, Box<dyn Error>>,
    ) -> Self {
        Self { name, summary, of_size: Some(make), of_file: None, show: None }
    }

    /// A problem whose instances are files, chosen with `--instance`. `read` is given a file's
    /// text, whatever its encoding, with `\n` between its lines.
    pub const fn of_file(
        name: &'static str,
        summary: &'static str,
        read: fn(&str) -> Result<M, Box<dyn Error>>,
    ) -> Self {
        Self { name, summary, of_size: None, of_file: Some(read), show: None }
    }

    /// Shows an answer as a person would want to see it, in place of the list of its numbers.
    pub const fn shown(self, show: fn(&M, &[u32]) -> String) -> Self {
        Self { show: Some(show), ..self }
    }
}
