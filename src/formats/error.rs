//! What is wrong with a text. The name of its file is added once, where the reading ends.

use std::fmt::Display;

use crate::Error;

pub(super) const NEVER_CLOSED: &str =
    "the list that opens here is never closed; is the text cut short?";

#[derive(Debug, Clone, PartialEq)]
pub(super) struct ParseError {
    pub line: u64,
    pub cause: String,
}

impl ParseError {
    pub(super) fn at(line: u64, cause: impl Display) -> Self {
        Self { line, cause: cause.to_string() }
    }

    pub(super) fn in_file(self, file: &str) -> Error {
        Error::at(file, self.line, self.cause)
    }
}

/// A reader may get past an error in the text, but not past a lack of memory or a failed read.
#[derive(Debug)]
pub(super) enum ReadError {
    Parse(ParseError),
    Fatal(Error),
}

impl ReadError {
    pub(super) fn in_file(self, file: &str) -> Error {
        match self {
            Self::Parse(error) => error.in_file(file),
            Self::Fatal(error) => error,
        }
    }
}

impl From<ParseError> for ReadError {
    fn from(error: ParseError) -> Self {
        Self::Parse(error)
    }
}

impl From<Error> for ReadError {
    fn from(error: Error) -> Self {
        Self::Fatal(error)
    }
}
