//! An argument on the command line that is a file, `-`, or the text itself.

use std::io::Cursor;
use std::path::Path;

use super::Source;
use crate::Result;
use crate::notation::Quoted;

impl Source {
    pub(crate) fn argument(argument: &str) -> Result<Self> {
        if Self::is_file(argument) {
            Self::open(Path::new(argument))
        } else {
            Self::new(Quoted(argument), Cursor::new(argument.to_owned()))
        }
    }

    /// Whether an argument is `-`, names a file, or was surely meant to.
    pub(crate) fn is_file(argument: &str) -> bool {
        // A Q after the last dot shows a drawn board, in which dots are free squares.
        let is_letter = |c: char| c.is_ascii_alphabetic() && !matches!(c, 'q' | 'Q');
        let path = Path::new(argument);
        let ending = path.extension().and_then(|ending| ending.to_str()).unwrap_or_default();
        let has_extension = ending.len() > 2 && ending.chars().all(is_letter);
        argument == "-" || has_extension || path.exists()
    }
}
