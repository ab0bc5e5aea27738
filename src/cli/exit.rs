//! Exit codes.

use crate::Status;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Exit {
    /// Solved, valid, or the job is done.
    Done = 0,
    /// Proved impossible, or the board is not a solution.
    No = 1,
    /// Wrong usage or unreadable input.
    Usage = 2,
    GaveUp = 3,
    /// The machine refused: memory, disk, permissions.
    Refused = 4,
    /// By Ctrl-C. Any signal gives 128 and its number.
    Interrupted = 130,
}

impl From<Status> for Exit {
    fn from(status: Status) -> Self {
        match status {
            Status::Solved => Self::Done,
            Status::Impossible => Self::No,
            Status::Exhausted => Self::GaveUp,
            Status::Interrupted => Self::Interrupted,
        }
    }
}
