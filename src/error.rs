//! What can go wrong. Giving up on a search is not an error: see [`Stop`](crate::Stop).

use std::fmt::Display;
use std::io;

use crate::notation::{self, Bytes};

/// A result whose error is qsolve's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Any error of your own, as a model or a strategy reports it.
pub type Failure = Box<dyn std::error::Error + Send + Sync>;

/// Why a request was refused, or could not be finished. The message names the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No strategy, problem or other choice has this name.
    #[error("{}", notation::unknown(kind, name, known))]
    #[non_exhaustive]
    Unknown {
        /// What was to be named, such as `strategy`.
        kind: &'static str,
        /// The name as it was given.
        name: String,
        /// The names that there are.
        known: Vec<&'static str>,
    },
    /// A key, a flag or an argument is wrong, or contradicts another.
    #[error("{0}")]
    Setting(String),
    /// A size or a count is past a limit that the manual states.
    #[error("{0}")]
    Limit(String),
    /// A strategy does not apply to the instance.
    #[error("{strategy}: {reason}")]
    #[non_exhaustive]
    Unsuited {
        /// The strategy, with the keys that were given.
        strategy: String,
        /// Why it does not apply.
        reason: String,
    },
    /// A board, an ordering or a square is not one of this problem.
    #[error("{0}")]
    Malformed(String),
    /// A file is missing, or does not hold what it should.
    #[error("{}{cause}", place(file, *line))]
    #[non_exhaustive]
    Input {
        /// The file's name.
        file: String,
        /// The line from 1, if one is at fault.
        line: Option<u64>,
        /// What is wrong.
        cause: String,
    },
    /// Records, shards or checkpoints do not belong together, or some are missing.
    #[error("{0}")]
    Mismatch(String),
    /// Writing a file would destroy its contents, or another process is writing it.
    #[error("{0}")]
    Occupied(String),
    /// A model's own code failed, or gave numbers that contradict each other.
    #[error("{problem}: {source}")]
    #[non_exhaustive]
    Model {
        /// The problem's name.
        problem: String,
        /// The model's own error, or what was found wrong.
        source: Failure,
    },
    /// A strategy's own code failed, or broke a rule of the walk.
    #[error("{strategy}: {source}")]
    #[non_exhaustive]
    Strategy {
        /// The strategy, with the keys that were given.
        strategy: String,
        /// The strategy's own error, or what was found wrong.
        source: Failure,
    },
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

/// A text that came from no file has only its lines.
fn place(file: &str, line: Option<u64>) -> String {
    match (file, line) {
        ("", None) => String::new(),
        ("", Some(line)) => format!("line {line}: "),
        (file, None) => format!("{file}: "),
        (file, Some(line)) => format!("{file}, line {line}: "),
    }
}

impl Error {
    pub(crate) fn setting(cause: impl Display) -> Self {
        Self::Setting(cause.to_string())
    }

    pub(crate) fn unsuited(strategy: impl Display, reason: impl Display) -> Self {
        Self::Unsuited { strategy: strategy.to_string(), reason: reason.to_string() }
    }

    /// A fault in a user's file as a whole.
    pub(crate) fn in_file(file: impl Display, cause: impl Display) -> Self {
        Self::Input { file: file.to_string(), line: None, cause: cause.to_string() }
    }

    /// A fault on one line of a user's text.
    pub(crate) fn at(file: impl Display, line: u64, cause: impl Display) -> Self {
        Self::Input { file: file.to_string(), line: Some(line), cause: cause.to_string() }
    }

    /// Names the file of a fault that was found in its text.
    pub(crate) fn within(self, file: &str) -> Self {
        match self {
            Self::Input { file: unnamed, line, cause } if unnamed.is_empty() => {
                Self::Input { file: file.to_owned(), line, cause }
            }
            other => other,
        }
    }

    /// A missing or garbled input is the user's to mend; a forbidden one is the machine's refusal.
    pub(crate) fn reading(file: impl Display, source: io::Error) -> Self {
        match source.kind() {
            io::ErrorKind::PermissionDenied | io::ErrorKind::OutOfMemory => {
                Self::system(format!("read {file}"), source)
            }
            _ => Self::in_file(file, format_args!("cannot read it: {source}")),
        }
    }

    pub(crate) fn writing(file: impl Display, source: io::Error) -> Self {
        Self::system(format!("write {file}"), source)
    }

    pub(crate) fn system(action: impl Display, source: io::Error) -> Self {
        Self::System { action: action.to_string(), source }
    }

    /// Whether the machine refused a request that was right in itself.
    pub(crate) fn is_refusal(&self) -> bool {
        matches!(self, Self::Memory { .. } | Self::System { .. })
    }

    pub(crate) fn is_closed_pipe(&self) -> bool {
        matches!(self, Self::System { source, .. } if source.kind() == io::ErrorKind::BrokenPipe)
    }
}
