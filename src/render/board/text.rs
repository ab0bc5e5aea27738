//! A board drawn in characters, two to a square.

use super::ShownBoard;
use crate::queens::Square;
use crate::queens::naming::Naming;
use crate::render::wrapping::terminal_width;

const LARGEST_N: usize = 32;
/// Where labels would run together, only some columns have theirs.
const NUMBERED_EVERY: usize = 5;

impl ShownBoard<'_> {
    /// The board, below a key to the marks that need one.
    pub(crate) fn drawing(self, naming: Naming) -> Drawing {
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
        Drawing { key: key.join(" "), grid: grid(self.rows.len(), naming, mark) }
    }
}

pub(crate) struct Drawing {
    /// Empty if the board has only `Q` and `.`.
    pub key: String,
    pub grid: String,
}

/// Whether a board is small enough to draw, and fits the terminal.
pub(crate) fn fits(n: usize) -> bool {
    // The rows' labels take as much room as two squares.
    n <= LARGEST_N && 2 * (n + 2) <= terminal_width()
}

/// The marks of all squares, with labels to their left and below them.
pub(crate) fn grid(n: usize, naming: Naming, mark: impl Fn(Square) -> &'static str) -> String {
    let margin = n.to_string().len();
    let mut lines = Vec::new();
    for row in 0..n as u32 {
        let marks = (0..n as u32).map(|column| format!("{:2}", mark(Square { column, row })));
        lines.push(format!("{:>margin$}  {}", naming.row_label(row), String::from_iter(marks)));
    }
    let step = if naming.column_label(n as u32 - 1).len() == 1 { 1 } else { NUMBERED_EVERY };
    let label = |column| format!("{:width$}", naming.column_label(column), width = 2 * step);
    let labels: String = (0..n as u32).step_by(step).map(label).collect();
    lines.push(format!("{:margin$}  {labels}", ""));
    Vec::from_iter(lines.iter().map(|line| line.trim_end())).join("\n")
}
