//! The labels along the edges of a drawn board.

use crate::queens::naming::{FILES, file};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Coordinates {
    /// Files and ranks on a board of this size, with a1 at the bottom left.
    Chess { n: usize },
    /// From 0 at the top left, as in a board's list and in a trace.
    Numbers,
}

impl Coordinates {
    /// Those of chess, as far as the letters go.
    pub(crate) fn usual(n: usize) -> Self {
        if n <= FILES { Self::Chess { n } } else { Self::Numbers }
    }

    pub(super) fn row(self, row: u32) -> usize {
        match self {
            Self::Chess { n } => n - row as usize,
            Self::Numbers => row as usize,
        }
    }

    pub(super) fn column(self, column: u32) -> String {
        match (self, file(column)) {
            (Self::Chess { .. }, Some(letter)) => letter.to_string(),
            _ => column.to_string(),
        }
    }
}
