//! A board drawn square by square. A grid must be square, so a row that is lost or made up shows.

use super::block::{Block, Row, Spelling};
use super::marks::{self, Cell, EMPTY, mark};
use crate::Result;
use crate::formats::error::ParseError;
use crate::formats::lines::Gap;
use crate::formats::tokens::side_of_square;
use crate::machine::memory;
use crate::notation::Counted;
use crate::queens::Square;

/// The rows of these blocks, without the rulers that label their columns.
pub(super) fn rows(blocks: &[Block]) -> Vec<Row<'_>> {
    let (mut rows, mut gap) = (Vec::new(), Gap::None);
    for block in blocks {
        if block.form.spelling == Spelling::Ruler {
            gap = gap.max(block.gap).max(Gap::Blank);
            continue;
        }
        for mut row in block.rows() {
            row.gap = row.gap.max(std::mem::take(&mut gap));
            // A matrix marks its free squares, so its empty cells are none.
            if block.form.spelling == Spelling::Bits {
                (row.indent, row.padding) = (0, 0);
            }
            rows.push(row);
        }
    }
    rows
}

/// The error of a row that does not fit a grid of `n` rows.
pub(super) fn misfit(row: &Row, n: usize) -> ParseError {
    let (squares, rows) = (Counted(row.full_width() as u64, "square"), Counted(n as u64, "row"));
    ParseError::at(row.line, format!("this row has {squares}, but the grid has {rows}"))
}

/// A test that tells the rules among these rows from rows of free squares. Dashes are free squares
/// where the other rows are as wide, and have dashes too.
pub(super) fn rule_test(rows: &[Row]) -> impl Fn(&Row) -> bool + use<> {
    let drawn = || rows.iter().filter(|row| !row.is_filler);
    let width = drawn().next().map(Row::full_width);
    let mut used: Vec<Cell> = Vec::new();
    for row in drawn() {
        let empty = (row.full_width() > row.cells.len()).then_some(&EMPTY);
        for &cell in row.cells.iter().chain(empty) {
            if mark(cell).is_some() && !used.contains(&cell) {
                used.push(cell);
            }
        }
    }
    move |row| {
        let is_like =
            |width| row.full_width() == width && row.cells.iter().all(|it| used.contains(it));
        row.is_filler && !width.is_none_or(is_like)
    }
}

pub(super) fn without_rules<'a>(rows: &[Row<'a>]) -> Vec<Row<'a>> {
    let is_rule = rule_test(rows);
    rows.iter().copied().filter(|row| !is_rule(row)).collect()
}

/// Whether the cells at one `end` of the rows go up or down by one, as labels do.
pub(super) fn has_labels(rows: &[Row], end: fn(&[Cell]) -> Option<&Cell>) -> bool {
    let cells = rows.iter().map(|row| end(row.cells).copied());
    let Some(cells) = cells.collect::<Option<Vec<_>>>() else { return false };
    let steps_by = |step| cells.array_windows().all(|&[a, b]| i64::from(b) - i64::from(a) == step);
    let is_label = |&cell: &Cell| marks::character(cell).is_none_or(char::is_alphabetic);
    match cells[..] {
        [only] => only <= 1,
        _ => (steps_by(1) || steps_by(-1)) && cells.iter().all(is_label),
    }
}

fn drop_labels(rows: &mut [Row]) {
    let is_too_wide = |rows: &[Row]| rows.iter().all(|row| row.full_width() > rows.len());
    if is_too_wide(rows) && has_labels(rows, <[Cell]>::first) {
        for row in &mut *rows {
            row.cells.split_off_first();
            row.indent = 0;
        }
    }
    if is_too_wide(rows) && has_labels(rows, <[Cell]>::last) {
        for row in rows {
            row.cells.split_off_last();
            row.padding = 0;
        }
    }
}

/// In a spreadsheet a grid may stand anywhere, if its first and last columns show where.
fn drop_margins(rows: &mut [Row]) {
    let n = rows.len();
    let marked = || rows.iter().filter(|row| !row.is_empty());
    let left = marked().map(|row| row.indent).min().unwrap_or(0);
    let right = marked().map(|row| row.indent + row.cells.len()).max().unwrap_or(0);
    if right - left == n {
        for row in rows.iter_mut().filter(|row| !row.is_empty() && row.full_width() >= right) {
            row.indent -= left;
            row.padding = n - row.indent - row.cells.len();
        }
    }
}

/// The rows of a whole grid, of 4x4 or more, that stands on one line. It may have no empty cells at
/// its ends, since those are not kept.
fn unflattened(flat: Row<'_>) -> Option<Vec<Row<'_>>> {
    let n = side_of_square(flat.cells.len()).filter(|&n| n >= 4)?;
    let has_all_cells = flat.cells.len() == flat.full_width();
    has_all_cells.then(|| flat.cells.chunks(n).map(|cells| Row { cells, ..flat }).collect())
}

/// Rows of equal width, as many as they are wide.
pub(super) struct Grid<'a> {
    pub rows: Vec<Row<'a>>,
}

impl<'a> Grid<'a> {
    pub(super) fn new(mut rows: Vec<Row<'a>>) -> Result<Self, ParseError> {
        if let [only] = rows[..] {
            rows = unflattened(only).unwrap_or(rows);
        }
        drop_labels(&mut rows);
        drop_margins(&mut rows);
        let grid = Self { rows };
        grid.refuse(|cell| marks::character(cell).is_some() && mark(cell).is_none())?;
        match grid.rows.iter().find(|row| row.full_width() != grid.n()) {
            Some(row) => Err(misfit(row, grid.n())),
            None => Ok(grid),
        }
    }

    pub(super) fn n(&self) -> usize {
        self.rows.len()
    }

    /// Refuses a number above 1. Before the grid is whole, it could be a label.
    pub(super) fn check_marks(&self) -> Result<(), ParseError> {
        self.refuse(|cell| mark(cell).is_none())
    }

    fn refuse(&self, is_wrong: impl Fn(Cell) -> bool) -> Result<(), ParseError> {
        match self.find(is_wrong) {
            Some((line, text)) => Err(ParseError::at(line, marks::no_square(&text))),
            None => Ok(()),
        }
    }

    /// The line and the text of the first cell that is wanted.
    pub(super) fn find(&self, is_wanted: impl Fn(Cell) -> bool) -> Option<(u64, String)> {
        self.rows.iter().find_map(|row| {
            let &cell = row.cells.iter().find(|&&cell| is_wanted(cell))?;
            Some((row.line, marks::text(cell)))
        })
    }

    pub(super) fn squares(&self, is_wanted: impl Fn(Cell) -> bool) -> Result<Vec<Square>> {
        let mut squares = Vec::new();
        for (row, Row { indent, cells, .. }) in (0..).zip(&self.rows) {
            for (column, &cell) in (*indent as u32..).zip(*cells) {
                if is_wanted(cell) {
                    memory::push(&mut squares, Square { column, row })?;
                }
            }
        }
        Ok(squares)
    }
}
