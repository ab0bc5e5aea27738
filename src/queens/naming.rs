//! The ways to name a square, so that a message can answer in the one that its reader wrote.

use super::Square;

/// The most columns that letters can name.
pub(crate) const FILES: usize = 26;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Naming {
    /// `(row 4, column 1)`, counted from `base`.
    Numbers { base: u32 },
    /// `b4` on a board of this size, whose bottom row is rank 1.
    Chess { n: usize },
}

impl Default for Naming {
    fn default() -> Self {
        Self::Numbers { base: 0 }
    }
}

impl Naming {
    pub(crate) fn square(self, Square { column, row }: Square) -> String {
        match (self, file(column)) {
            (Self::Chess { n }, Some(file)) => format!("{file}{}", n - row as usize),
            (Self::Chess { .. }, None) => format!("(row {row}, column {column})"),
            (Self::Numbers { .. }, _) => format!("({}, {})", self.row(row), self.column(column)),
        }
    }

    pub(crate) fn row(self, row: u32) -> String {
        match self {
            Self::Numbers { base } => format!("row {}", row + base),
            Self::Chess { n } => format!("rank {}", n - row as usize),
        }
    }

    pub(crate) fn column(self, column: u32) -> String {
        match (self, file(column)) {
            (Self::Chess { .. }, Some(file)) => format!("file {file}"),
            (Self::Chess { .. }, None) => format!("column {column}"),
            (Self::Numbers { base }, _) => format!("column {}", column + base),
        }
    }
}

/// The letter of a column.
pub(crate) fn file(column: u32) -> Option<char> {
    ('a'..='z').nth(column as usize)
}
