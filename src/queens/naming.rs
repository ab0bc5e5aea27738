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
    /// That of chess, as far as the letters go.
    pub(crate) fn usual(n: usize) -> Self {
        if n <= FILES { Self::Chess { n } } else { Self::default() }
    }

    pub(crate) fn square(self, Square { column, row }: Square) -> String {
        match (self, file(column)) {
            (Self::Chess { .. }, Some(file)) => format!("{file}{}", self.row_label(row)),
            (Self::Chess { .. }, None) => Self::default().square(Square { column, row }),
            (Self::Numbers { .. }, _) => format!("({}, {})", self.row(row), self.column(column)),
        }
    }

    pub(crate) fn row(self, row: u32) -> String {
        let noun = if matches!(self, Self::Chess { .. }) { "rank" } else { "row" };
        format!("{noun} {}", self.row_label(row))
    }

    pub(crate) fn column(self, column: u32) -> String {
        let is_file = matches!(self, Self::Chess { .. }) && file(column).is_some();
        format!("{} {}", if is_file { "file" } else { "column" }, self.column_label(column))
    }

    /// What stands beside a row at the edge of a drawn board.
    pub(crate) fn row_label(self, row: u32) -> usize {
        match self {
            Self::Numbers { base } => (row + base) as usize,
            Self::Chess { n } => n - row as usize,
        }
    }

    /// What stands below a column.
    pub(crate) fn column_label(self, column: u32) -> String {
        match self {
            Self::Numbers { base } => (column + base).to_string(),
            Self::Chess { .. } => file(column).map_or_else(|| column.to_string(), String::from),
        }
    }
}

/// The letter of a column.
pub(crate) fn file(column: u32) -> Option<char> {
    ('a'..='z').nth(column as usize)
}
