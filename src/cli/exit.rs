//! Exit codes.

use std::process::ExitCode;

use signal_hook::consts::SIGINT;

use super::{print, signals};
use crate::machine::stream;
use crate::{Error, Status};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Exit {
    /// Solved, valid, or the job is done.
    Done,
    /// Proved impossible, or the board is not a solution.
    No,
    /// Wrong usage or unreadable input.
    Usage,
    GaveUp,
    /// The machine refused: memory, disk, permissions.
    Refused,
    Interrupted,
}

impl Exit {
    /// Prints an error. A closed pipe is none: its reader has what it wanted.
    pub(super) fn report(error: Error) -> Self {
        if error.is_closed_pipe() {
            return Self::Done;
        }
        print::note(format_args!("error: {error}"));
        if error.is_refusal() { Self::Refused } else { Self::Usage }
    }

    /// Ends the command. One whose reader was left with part of a result is not done.
    pub(super) fn finish(self) -> ExitCode {
        signals::pass_on_ctrl_c();
        let exit = match signals::received() {
            _ if !stream::has_lost_a_result() => self,
            Some(_) => Self::Interrupted,
            None => self.max(Self::GaveUp),
        };
        ExitCode::from(match exit {
            Self::Done => 0,
            Self::No => 1,
            Self::Usage => 2,
            Self::GaveUp => 3,
            Self::Refused => 4,
            Self::Interrupted => match signals::received() {
                // As for any closed pipe, so that `--trace 2>&1 | head` does not fail a script.
                None if print::is_trace_unread() => 0,
                signal => 128 + signal.unwrap_or(SIGINT) as u8,
            },
        })
    }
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
