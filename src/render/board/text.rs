//! A board drawn in characters, two to a square.

use super::ShownBoard;
use crate::queens::Square;
use crate::queens::naming::{FILES, file};

/// Numbers are wider than a square, so only some columns have theirs.
const NUMBERED_EVERY: usize = 5;

impl ShownBoard<'_> {
    /// The board, below a key to the marks that need one.
    pub(crate) fn drawing(self) -> Drawing {
        let is_faulty = self.faulty_queens();
        let mark = |square: Square| {
            let column = square.column as usize;
            match (self.rows[column] == square.row, self.queens.is_given(square)) {
                (true, true) if is_faulty[column] => "G!",
                (true, true) => "G",
                (true, false) if is_faulty[column] => "Q!",
                (true, false) => "Q",
                (false, _) if self.queens.is_blocked(square) => "x",
                (false, _) => ".",
            }
        };
        let mut key = Vec::new();
        if self.queens.is_constrained() {
            key.push("G is a given queen, Q a placed one, and x a blocked square.");
        }
        if self.squares().any(|square| self.queens.is_blocked(square)) {
            key.push("The mark ! follows each queen that is attacked, or on a blocked square.");
        } else if is_faulty.contains(&true) {
            key.push("The mark ! follows each queen that is attacked.");
        }
        Drawing { key: key.join(" "), grid: grid(self.rows.len(), mark) }
    }
}

pub(crate) struct Drawing {
    /// Empty if the board has only `Q` and `.`.
    pub key: String,
    pub grid: String,
}

/// The marks of all squares, with ranks and files as in chess, or numbers from 0 on a larger board.
pub(crate) fn grid(n: usize, mark: impl Fn(Square) -> &'static str) -> String {
    let margin = n.to_string().len();
    let mut lines = Vec::new();
    for row in 0..n as u32 {
        let marks = (0..n as u32).map(|column| format!("{:2}", mark(Square { column, row })));
        lines.push(format!("{:>margin$}  {}", row_label(n, row), String::from_iter(marks)));
    }
    let step = if n <= FILES { 1 } else { NUMBERED_EVERY };
    let label = |column| format!("{:width$}", column_label(n, column), width = 2 * step);
    let labels: String = (0..n as u32).step_by(step).map(label).collect();
    lines.push(format!("{:margin$}  {labels}", ""));
    Vec::from_iter(lines.iter().map(|line| line.trim_end())).join("\n")
}

pub(super) fn row_label(n: usize, row: u32) -> usize {
    if n <= FILES { n - row as usize } else { row as usize }
}

pub(super) fn column_label(n: usize, column: u32) -> String {
    file(column).filter(|_| n <= FILES).map_or_else(|| column.to_string(), String::from)
}
