//! Why a search ended, and what that says about its problem.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What a search established.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// It found a solution.
    Solved,
    /// It proved that there is none.
    Impossible,
    /// It gave up, which proves nothing. This is the normal ending where no target cost is known.
    Exhausted,
    /// It was interrupted.
    Interrupted,
}

/// Why a search ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Stop {
    /// It reached its goal.
    Solved,
    /// It proved that there is no solution.
    Impossible,
    /// It was stuck, with no restart left.
    LocalMinimum,
    /// Nothing was left to try, but a bound or pruning had hidden part of the space.
    Pruned,
    /// It used up its steps.
    StepLimit,
    /// It used up its evaluations.
    EvaluationLimit,
    /// It used up its time.
    TimeLimit,
    /// Its best cost had stood for too long.
    IdleLimit,
    /// It used up its memory.
    MemoryLimit,
    /// Another entrant settled the race first.
    Outrun,
    /// Its [`Interrupt`](crate::Interrupt) was raised.
    Interrupted,
    /// Its model or its strategy failed. The search then gives an [`Error`](crate::Error), so no
    /// outcome ends this way.
    #[serde(skip)]
    Failed,
}

impl Stop {
    /// What a search that ended this way has established.
    pub fn status(self) -> Status {
        match self {
            Self::Solved => Status::Solved,
            Self::Impossible => Status::Impossible,
            Self::Interrupted => Status::Interrupted,
            _ => Status::Exhausted,
        }
    }

    /// Whether the question is answered, one way or the other.
    pub(crate) fn is_verdict(self) -> bool {
        matches!(self, Self::Solved | Self::Impossible)
    }

    /// Whether the same request ends the same way on any machine.
    pub(crate) fn is_repeatable(self) -> bool {
        !matches!(
            self,
            Self::TimeLimit
                | Self::IdleLimit
                | Self::MemoryLimit
                | Self::Outrun
                | Self::Interrupted
        )
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Solved => "solved",
            Self::Impossible => "impossible",
            Self::Exhausted => "exhausted",
            Self::Interrupted => "interrupted",
        })
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Solved => "solved",
            Self::Impossible => "impossible",
            Self::LocalMinimum => "local minimum",
            Self::Pruned => "pruned",
            Self::StepLimit => "step limit",
            Self::EvaluationLimit => "evaluation limit",
            Self::TimeLimit => "time limit",
            Self::IdleLimit => "idle limit",
            Self::Failed => "failed",
            Self::MemoryLimit => "memory limit",
            Self::Outrun => "outrun",
            Self::Interrupted => "interrupted",
        })
    }
}

/// So that a model's callback can pass a stop up with `?`, as it does its own errors.
impl std::error::Error for Stop {}
