//! What can go wrong. Giving up on a search is not an error: see [`Stop`](crate::Stop).

use std::fmt::Display;
use std::io;

use crate::notation::Bytes;

/// A result whose error is qsolve's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a request was refused. The message names the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting or an input is wrong.
    #[error("{0}")]
    Invalid(String),
    /// The work would not fit in memory.
    #[error("not enough memory: this needs {}, and {} are available", Bytes(*needed), Bytes(*available))]
    #[non_exhaustive]
    Memory {
        /// The bytes that the work needs.
        needed: u64,
        /// The bytes that the machine, the cgroup and `ulimit -v` leave.
        available: u64,
    },
    /// The system refused a file or a thread.
    #[error("cannot {action}: {source}")]
    #[non_exhaustive]
    System {
        /// What was tried, such as `write board.txt`.
        action: String,
        /// The system's answer.
        source: io::Error,
    },
}

impl Error {
    pub(crate) fn invalid(cause: impl Display) -> Self {
        Self::Invalid(cause.to_string())
    }

    /// A fault on one line of a user's text.
    #[cfg(feature = "experiment")]
    pub(crate) fn at(file: impl Display, line: u64, cause: impl Display) -> Self {
        Self::Invalid(format!("{file}, line {line}: {cause}"))
    }

    /// A missing or garbled input is the user's to mend; a forbidden one is the machine's refusal.
    #[cfg(feature = "experiment")]
    pub(crate) fn reading(file: impl Display, source: io::Error) -> Self {
        match source.kind() {
            io::ErrorKind::PermissionDenied | io::ErrorKind::OutOfMemory => {
                Self::system(format!("read {file}"), source)
            }
            _ => Self::Invalid(format!("cannot read {file}: {source}")),
        }
    }

    #[cfg(feature = "experiment")]
    pub(crate) fn writing(file: impl Display, source: io::Error) -> Self {
        Self::system(format!("write {file}"), source)
    }

    #[cfg(feature = "cli")]
    pub(crate) fn is_closed_pipe(&self) -> bool {
        matches!(self, Self::System { source, .. } if source.kind() == io::ErrorKind::BrokenPipe)
    }

    pub(crate) fn system(action: impl Display, source: io::Error) -> Self {
        Self::System { action: action.to_string(), source }
    }
}
