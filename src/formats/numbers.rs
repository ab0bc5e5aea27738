//! Tables as real numbers, whichever decimal mark they have.

use std::io::Cursor;

use super::digits::{self, DecimalMark};
use super::table::cell::{self, Cell, EMPTY, Words};
use super::table::{Dialect, Table, Text};
use super::{ambiguous, at};
use crate::files::Source;
use crate::{Error, Result};

/// A double holds every whole number below this.
const EXACT_BELOW: f64 = (1_u64 << 53) as f64;

/// The rows of numbers in a text, for the reader of [a problem's files](crate::model::Kind::of_file).
///
/// They may be spelled as NumPy, pandas, R or a spreadsheet writes them. Titles, headers, an index
/// and `#` comments are left out.
///
/// ```
/// let rows = qsolve::read_numbers("Times\n2;3\n1,5;4\n").unwrap();
/// assert_eq!(rows, [[2.0, 3.0], [1.5, 4.0]]);
/// ```
///
/// # Errors
/// If a line has data that is no row of numbers, or a number has two readings.
pub fn read_numbers(text: &str) -> Result<Vec<Vec<f64>>> {
    let mut text = Text::read(Source::new("", Cursor::new(text.to_owned()))?, &Dialect::NUMBERS)?;
    text.tables.iter_mut().for_each(Table::drop_index);
    // A point is a decimal mark wherever a semicolon does not suggest otherwise.
    let reals = Reals::of(&text, text.delimiter != Some(';'));
    let mut rows = Vec::new();
    for table in &text.tables {
        // Without an index, pandas' header shows in the square that follows it.
        let is_ruler = |row: &[Cell]| row.iter().copied().eq(0..table.width as Cell);
        let has_rulers = text.delimiter.is_some()
            && table.height().is_multiple_of(table.width + 1)
            && table.rows().step_by(table.width + 1).all(is_ruler);
        let is_data = |(index, _): &(usize, _)| !has_rulers || index % (table.width + 1) > 0;
        for (index, row) in table.rows().enumerate().filter(is_data) {
            let filled = row.iter().filter(|&&cell| cell != EMPTY);
            rows.push(
                filled
                    .map(|&cell| reals.read(cell, table.line_of(index)))
                    .collect::<Result<_>>()?,
            );
        }
    }
    Ok(rows)
}

pub(super) struct Reals<'a> {
    words: &'a Words,
    mark: Option<DecimalMark>,
}

impl<'a> Reals<'a> {
    /// The decimal mark is the one that some number of the text shows.
    pub(super) fn of(text: &'a Text, presumes_point: bool) -> Self {
        let cells = text
            .tables
            .iter()
            .flat_map(|table| &table.cells)
            .filter(|&&cell| !cell::is_whole(cell));
        let shown =
            cells.into_iter().find_map(|&cell| DecimalMark::shown_by(&text.words.text(cell)));
        Self { words: &text.words, mark: shown.or(presumes_point.then_some(DecimalMark::POINT)) }
    }

    pub(super) fn read(&self, cell: Cell, line: u64) -> Result<f64, Error> {
        if cell::is_whole(cell) {
            return Ok(cell.into());
        }
        let text = self.words.text(cell);
        match digits::real(&text, self.mark) {
            Ok(real) if real.abs() < EXACT_BELOW => Ok(real),
            Ok(_) => Err(at(line, self.words.is_not(cell, "a number within 2^53"))),
            Err(_) if digits::is_ambiguous(&text) => {
                let remedy = "write thousands without a mark, or a fourth decimal";
                Err(ambiguous(line, text.replace(',', "."), text.replace(['.', ','], ""), remedy))
            }
            Err(_) => Err(at(line, self.words.is_not(cell, "a number"))),
        }
    }
}
