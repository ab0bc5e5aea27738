//! The one reader of users' text, and the one writer of whole files.

mod argument;
mod claimed;
mod comment;
mod draft;
mod lock;
mod source;

use std::path::Path;

pub(crate) use claimed::ClaimedFile;
pub(crate) use comment::{is_spreadsheet_error, uncommented};
pub(crate) use draft::{Draft, write_buffered, write_whole};
pub(crate) use lock::{cannot_write, open_locked};
pub(crate) use source::{Line, Source};

/// In lower case, and empty if there is none.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}
