//! What is wrong with a text. The name of its file is added once, where the reading ends.

use std::fmt::Display;

use crate::Error;

pub(super) const NEVER_CLOSED: &str =
    "the list that opens here is never closed; is the text cut short?";

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Fault {
    pub line: u64,
    pub cause: String,
}

impl Fault {
    pub(super) fn at(line: u64, cause: impl Display) -> Self {
        Self { line, cause: cause.to_string() }
    }

    pub(super) fn in_file(self, file: &str) -> Error {
        Error::at(file, self.line, self.cause)
    }
}

/// A reader may get past a fault in the text, but not past a lack of memory or a failed read.
#[derive(Debug)]
pub(super) enum Failure {
    Fault(Fault),
    Fatal(Error),
}

impl Failure {
    pub(super) fn in_file(self, file: &str) -> Error {
        match self {
            Self::Fault(fault) => fault.in_file(file),
            Self::Fatal(error) => error,
        }
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Fatal(error)
    }
}
