//! The one reader of users' text, and the one writer of whole files.

#[cfg(feature = "cli")]
mod argument;
mod comment;
#[cfg(feature = "cli")]
mod destination;
mod draft;
mod lock;
mod source;

pub(crate) use comment::{spreadsheet_error, uncommented};
#[cfg(feature = "cli")]
pub(crate) use destination::Destination;
pub(crate) use draft::Draft;
pub(crate) use lock::{cannot_write, open_locked};
pub(crate) use source::{Line, Source};
