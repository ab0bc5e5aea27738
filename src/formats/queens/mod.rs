//! Boards, squares and instances as people and programs write them.
//!
//! [`mod@line`] tells values from prose, [`scan`] gathers the values into blocks of like rows,
//! [`account`] recognises the blocks as boards, and [`findings`] answers for those that are none.

mod account;
mod block;
mod csplib;
mod findings;
mod grid;
mod header;
mod instance;
mod json;
mod line;
mod list;
mod marks;
mod neighbours;
mod numpy;
mod pairs;
mod rows;
mod scan;
mod svg;
#[cfg(all(test, feature = "cli"))]
mod tests;
#[cfg(feature = "cli")]
pub(crate) mod write;

use super::Notes;
use super::lines::Lines;
use crate::Result;
use crate::files::Source;
use crate::queens::naming::Naming;
use crate::queens::{Queens, Square};

#[derive(Debug, PartialEq)]
pub(crate) struct ReadBoard {
    /// The line on which it begins.
    pub line: u64,
    pub placement: Placement,
    /// How its text names squares.
    pub naming: Naming,
}

impl ReadBoard {
    fn new(line: u64, placement: Placement) -> Self {
        Self { line, placement, naming: Naming::default() }
    }
}

/// Where the queens stand, counted from 0.
#[derive(Debug, PartialEq)]
pub(crate) enum Placement {
    /// The row of each column.
    Rows(Vec<u32>),
    /// Some column has no queen or several, so this is no solution.
    Squares { n: usize, queens: Vec<Square> },
}

impl Placement {
    /// The queens must be on the board.
    fn of_squares(n: usize, mut queens: Vec<Square>) -> Self {
        queens.sort_unstable();
        if queens.iter().map(|queen| queen.column as usize).eq(0..n) {
            Self::Rows(queens.iter().map(|queen| queen.row).collect())
        } else {
            Self::Squares { n, queens }
        }
    }

    pub(crate) fn n(&self) -> usize {
        match self {
            Self::Rows(rows) => rows.len(),
            Self::Squares { n, .. } => *n,
        }
    }
}

/// A file that is being read: its name for errors, and the notes on it.
struct Reading<'a> {
    file: &'a str,
    notes: &'a mut Notes,
}

impl Reading<'_> {
    fn fault(&self, line: u64, cause: impl std::fmt::Display) -> crate::Error {
        crate::Error::at(self.file, line, cause)
    }

    fn is_csv(&self) -> bool {
        self.file.to_lowercase().ends_with(".csv")
    }
}

/// One board or more.
pub(crate) fn read_boards(source: Source, notes: &mut Notes) -> Result<Vec<ReadBoard>> {
    let file = source.name().to_owned();
    let reading = &mut Reading { file: &file, notes };
    if source.is_numpy() {
        return account::boards(numpy::blocks(source)?, reading);
    }
    let mut lines = Lines::new(source)?;
    if svg::is_markup(lines.ahead()?) {
        return Ok(vec![svg::board(&lines.into_text()?, reading)?]);
    }
    account::boards(scan::scan(&mut lines)?.blocks, reading)
}

/// Chess squares, or (row, column) pairs from 0, on a board of size `n`.
pub(crate) fn read_squares(source: Source, n: usize) -> Result<Vec<Square>> {
    let mut lines = Lines::new(source)?;
    let scanned = scan::scan(&mut lines)?;
    pairs::squares(scanned, n, &Reading { file: lines.name(), notes: &mut Notes::default() })
}

/// Whether a text that [`read_squares`] takes has chess squares.
pub(crate) fn has_chess_squares(source: Source) -> Result<bool> {
    let blocks = scan::scan(&mut Lines::new(source)?)?.blocks;
    Ok(blocks.iter().any(|block| block.form.spelling == block::Spelling::Chess))
}

/// A CSPLib file, or a drawn grid.
pub(crate) fn read_instance(source: Source) -> Result<Queens> {
    let mut lines = Lines::new(source)?;
    if csplib::recognises(&String::from_utf8_lossy(lines.ahead()?)) {
        return csplib::read(&mut lines);
    }
    let blocks = scan::scan(&mut lines)?.blocks;
    instance::read(blocks, &Reading { file: lines.name(), notes: &mut Notes::default() })
}
