//! Boards drawn square by square. A grid must be square, so a row that is lost or made up shows.

use super::block::{Block, Gap, Spelling};
use super::marks::{self, Cell, EMPTY, Mark, mark};
use super::{Placement, ReadBoard, Reading};
use crate::Result;
use crate::machine::memory;
use crate::notation::Quoted;
use crate::queens::Square;

pub(super) const MARKS: &str = "use Q for a queen, x for blocked and . for free";

#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    pub line: u64,
    gap: Gap,
    /// The empty cells before and after `cells`.
    pub indent: usize,
    pub padding: usize,
    pub cells: &'a [Cell],
    is_filler: bool,
}

impl Row<'_> {
    pub(super) fn width(&self) -> usize {
        self.indent + self.cells.len() + self.padding
    }

    pub(super) fn is_empty(&self) -> bool {
        self.cells.iter().all(|&cell| cell == EMPTY)
    }
}

/// The rows of these blocks, without the rulers that label their columns.
pub(super) fn rows(blocks: &[Block]) -> Vec<Row<'_>> {
    let (mut rows, mut gap) = (Vec::new(), Gap::None);
    for block in blocks {
        gap = gap.max(block.gap);
        if block.form.spelling == Spelling::Ruler {
            gap = gap.max(Gap::Blank);
            continue;
        }
        let is_filler = block.form.spelling == Spelling::Filler;
        // A matrix marks its free squares, so its empty cells are none.
        let is_matrix = block.form.spelling == Spelling::Bits;
        let (indent, padding) =
            if is_matrix { (0, 0) } else { (block.form.indent, block.form.padding) };
        for (line, cells) in block.rows() {
            rows.push(Row { line, gap, indent, padding, cells, is_filler });
            gap = Gap::None;
        }
    }
    rows
}

/// Whether the line below these blocks names their `n` columns by letters, as on a chessboard.
pub(super) fn has_files(blocks: &[Block], n: usize) -> bool {
    let below = blocks.last().and_then(|block| block.below.as_ref());
    below.is_some_and(|line| line.text.split_whitespace().flat_map(str::chars).eq(('a'..).take(n)))
}

/// Rows of equal width, as many as they are wide.
pub(super) struct Grid<'a> {
    rows: Vec<Row<'a>>,
}

/// One grid if the rows make one, and otherwise one between each two of the widest gaps.
pub(super) fn grids<'a>(rows: &[Row<'a>], reading: &Reading) -> Result<Vec<Grid<'a>>> {
    let drawn: Vec<_> = rows.iter().filter(|row| !row.is_filler).copied().collect();
    if drawn.is_empty() {
        return Ok(Vec::new());
    }
    // Dashes may stand in for a row only if no queen is missing.
    let with_dashes = || Grid::new(with_free_rows(rows), reading).ok().filter(Grid::has_all_queens);
    let whole = match Grid::new(drawn.clone(), reading).or_else(|error| with_dashes().ok_or(error))
    {
        Ok(grid) => return Ok(vec![grid]),
        Err(error) => error,
    };
    let could_be_row = free_row_test(rows);
    let is_rule = |row: &Row| !could_be_row(row);
    let parts: Vec<&[Row]> = match rows[1..].iter().map(|row| row.gap).max() {
        Some(widest) if widest > Gap::None => rows.chunk_by(|_, next| next.gap < widest).collect(),
        _ if rows.iter().any(is_rule) => rows.split(is_rule).collect(),
        _ if drawn.len() < rows.len() => rows.split(|row| row.is_filler).collect(),
        _ => {
            let is_square = |n: &usize| Grid::new(rows[..*n].to_vec(), reading).is_ok();
            let width = rows[0].width();
            let sides = (width.saturating_sub(2).max(4)..=width)
                .filter(|&n| n < rows.len() && rows.len().is_multiple_of(n));
            sides.filter(is_square).take(1).flat_map(|n| rows.chunks(n)).collect()
        }
    };
    let mut found = Vec::new();
    for part in parts {
        match grids(part, reading) {
            Ok(more) => found.extend(more),
            Err(_) if found.is_empty() => return Err(whole),
            Err(error) => return Err(error),
        }
    }
    if found.is_empty() { Err(whole) } else { Ok(found) }
}

pub(super) fn with_free_rows<'a>(rows: &[Row<'a>]) -> Vec<Row<'a>> {
    rows.iter().copied().filter(free_row_test(rows)).collect()
}

/// Dashes are a row of free squares where the other rows are as wide, and have dashes too.
fn free_row_test(rows: &[Row]) -> impl Fn(&Row) -> bool + use<> {
    let drawn = || rows.iter().filter(|row| !row.is_filler);
    let width = drawn().next().map(Row::width);
    let mut used: Vec<Cell> = Vec::new();
    for row in drawn() {
        let empty = (row.width() > row.cells.len()).then_some(&EMPTY);
        for cell in row.cells.iter().chain(empty).filter(|&&cell| mark(cell).is_some()) {
            if !used.contains(cell) {
                used.push(*cell);
            }
        }
    }
    move |row| {
        let is_like = |width| row.width() == width && row.cells.iter().all(|it| used.contains(it));
        !row.is_filler || width.is_none_or(is_like)
    }
}

/// Whether these go up or down by one, as numbers or letters beside a grid do.
pub(super) fn are_labels(cells: impl Iterator<Item = Option<Cell>>) -> bool {
    let Some(cells) = cells.collect::<Option<Vec<_>>>() else { return false };
    let steps = |step: i64| cells.windows(2).all(|it| i64::from(it[1]) - i64::from(it[0]) == step);
    let is_label = |&cell: &Cell| marks::character(cell).is_none_or(|it| it.is_alphabetic());
    (steps(1) || steps(-1))
        && cells.iter().all(is_label)
        && (cells.len() > 1 || cells.iter().all(|&it| it <= 1))
}

impl<'a> Grid<'a> {
    pub(super) fn new(mut rows: Vec<Row<'a>>, reading: &Reading) -> Result<Self> {
        if let [flat] = rows[..]
            && let n @ 4.. = flat.cells.len().isqrt()
            && n * n == flat.width()
        {
            rows = flat.cells.chunks(n).map(|cells| Row { cells, ..flat }).collect();
        }
        let n = rows.len();
        let is_too_wide = |rows: &[Row]| rows.iter().all(|row| row.width() > n);
        if is_too_wide(&rows) && are_labels(rows.iter().map(|row| row.cells.first().copied())) {
            rows.iter_mut().for_each(|row| (row.indent, row.cells) = (0, &row.cells[1..]));
        }
        if is_too_wide(&rows) && are_labels(rows.iter().map(|row| row.cells.last().copied())) {
            rows.iter_mut()
                .for_each(|row| (row.padding, row.cells) = (0, &row.cells[..row.cells.len() - 1]));
        }
        // In a spreadsheet a grid may stand anywhere, if its first and last columns show where.
        let marked = || rows.iter().filter(|row| !row.is_empty());
        let left = marked().map(|row| row.indent).min().unwrap_or(0);
        let right = marked().map(|row| row.indent + row.cells.len()).max().unwrap_or(0);
        if right - left == n {
            for row in rows.iter_mut().filter(|row| !row.is_empty() && row.width() >= right) {
                row.indent -= left;
                row.padding = n - row.indent - row.cells.len();
            }
        }
        for row in &rows {
            if let Some(&odd) = row
                .cells
                .iter()
                .find(|&&cell| marks::character(cell).is_some() && mark(cell).is_none())
            {
                return Err(no_square(odd, row.line, reading));
            }
        }
        match rows.iter().find(|row| row.width() != n) {
            Some(odd) => {
                let cause =
                    format!("this row has {} squares, but the grid has {n} rows", odd.width());
                Err(reading.fault(odd.line, cause))
            }
            None => Ok(Self { rows }),
        }
    }

    fn cells(&self) -> impl Iterator<Item = (Square, Cell)> {
        (0..).zip(&self.rows).flat_map(|(row, Row { indent, cells, .. })| {
            (*indent as u32..)
                .zip(*cells)
                .map(move |(column, &cell)| (Square { column, row }, cell))
        })
    }

    pub(super) fn squares(&self, is_wanted: impl Fn(Cell) -> bool) -> Result<Vec<Square>> {
        let mut squares = Vec::new();
        let mut wanted = self.cells().filter(|&(_, cell)| is_wanted(cell));
        wanted.try_for_each(|(square, _)| memory::push(&mut squares, square)).map(|()| squares)
    }

    fn has_all_queens(&self) -> bool {
        self.cells().filter(|&(_, cell)| mark(cell) == Some(Mark::Queen)).count() >= self.rows.len()
    }

    pub(super) fn find(&self, wanted: Option<Mark>) -> Option<(Cell, u64)> {
        let (square, cell) = self.cells().find(|&(_, cell)| mark(cell) == wanted)?;
        Some((cell, self.rows[square.row as usize].line))
    }

    pub(super) fn n(&self) -> usize {
        self.rows.len()
    }

    pub(super) fn line(&self) -> u64 {
        self.rows[0].line
    }

    /// Refuses a number above 1, which shows only now to be no label.
    pub(super) fn check_marks(&self, reading: &Reading) -> Result<()> {
        self.find(None).map_or(Ok(()), |(cell, line)| Err(no_square(cell, line, reading)))
    }

    /// `None` for a grid without any queen.
    pub(super) fn board(&self, reading: &mut Reading) -> Result<Option<ReadBoard>> {
        self.check_marks(reading)?;
        let n = self.rows.len();
        let mut queens = self.squares(|cell| mark(cell) == Some(Mark::Queen))?;
        if queens.is_empty() {
            for character in ['X', 'x', '*', '#', '@', 'O', 'o', '●', '■'] {
                let marked = self.squares(|cell| cell == marks::cell(character))?;
                if marked.len() == n && n > 3 && queens.is_empty() {
                    reading.notes.add(format_args!(
                        "the grid has no Q, so '{character}' is read as a queen"
                    ));
                    queens = marked;
                }
            }
        }
        Ok((!queens.is_empty())
            .then(|| ReadBoard::new(self.line(), Placement::of_squares(n, queens))))
    }
}

fn no_square(cell: Cell, line: u64, reading: &Reading) -> crate::Error {
    reading.fault(line, format!("{} is no square; {MARKS}", Quoted(&marks::text(cell))))
}
