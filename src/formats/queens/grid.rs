//! A drawn square of cells, without the labels along its edges.

use super::marks::{KEY, Mark, mark};
use crate::Result;
use crate::formats::answers::FEWEST_VALUES;
use crate::formats::table::Table;
use crate::formats::table::cell::{self, Cell, EMPTY, Words};
use crate::formats::{ambiguous, at};
use crate::machine::memory;
use crate::notation::{Counted, Quoted};
use crate::queens::Square;

#[derive(Clone)]
pub(super) struct Grid<'a> {
    /// Each with its line.
    rows: Vec<(u64, &'a [Cell])>,
    /// Whether its rows were numbered from the bottom, as in chess.
    pub has_ranks: bool,
}

/// Whether a table has a mark in about each row, or is mostly marks or a matrix of zeros and ones.
pub(super) fn is_drawn(table: &Table) -> bool {
    let filled = || table.cells.iter().rev().filter(|&&cell| cell != EMPTY).take(1 << 12);
    let marks = || filled().filter(|&&cell| mark(cell).is_some());
    let characters = marks().filter(|&&cell| !cell::is_whole(cell)).count();
    let is_matrix = table.width > 2 && table.height() > 1 && !table.names_pairs();
    is_matrix && characters >= (table.height() - 1).max(2)
        || (is_matrix || characters > 0) && 3 * marks().count() > 2 * filled().count()
}

/// Whether cells are enough numbers or letters in order, up or down.
pub(super) fn is_ruler(cells: impl Iterator<Item = Cell>, fewest: usize) -> bool {
    let cells: Vec<_> = cells.filter(|&cell| cell != EMPTY).collect();
    let steps = || cells.array_windows().map(|[a, b]| b.wrapping_sub(*a));
    let is_label = |&cell: &Cell| cell::is_whole(cell) || cell::character(cell).is_some();
    // qsolve labels only every fifth column of a large board.
    let is_even = [1, Cell::MAX, 5].into_iter().any(|step| steps().all(|other| other == step));
    cells.len() >= fewest && cells.iter().all(is_label) && is_even
}

/// Spells a row such as `0010`, and a cell such as `1.000`, as plain cells.
pub(super) fn spell_bits(table: &mut Table, words: &Words) {
    if table.width > 2 {
        table.drop_index();
        let spelt_out = table.cells.iter_mut().filter(|cell| !cell::is_whole(**cell));
        spelt_out.for_each(|cell| *cell = words.whole(*cell).unwrap_or(*cell));
    }
    let width = words.text(table.cells[table.cells.len() - 1]).len();
    let is_bits = |&cell: &Cell| {
        let text = words.text(cell);
        text.len() == width && text.bytes().all(|byte| b"01".contains(&byte))
    };
    // The size may stand above the rows.
    let first_row = usize::from(table.cells[0] as usize == width);
    if table.width == 1
        && table.height() > 2
        && width > 2
        && table.cells[first_row..].iter().all(is_bits)
    {
        (0..first_row).for_each(|_| table.drop_first_row());
        table.split_words(words);
    }
}

/// The grids of a table: one, or several below each other. `size` settles a doubt.
pub(super) fn grids<'a>(table: &'a Table, size: Option<usize>) -> Result<Vec<Grid<'a>>> {
    let mut rows: Vec<_> =
        table.rows().enumerate().map(|(index, row)| (table.line_of(index), row)).collect();
    rows.retain(|(_, row)| !is_ruler(row.iter().copied(), 3));
    let bare = Grid { rows, has_ranks: false };
    if let Some(grid) = bare.clone().squared() {
        return Ok(vec![grid]);
    }
    let mut readings = Vec::from_iter(bare.with_fillers(table).squared());
    readings
        .extend(bare.clone().without_margins().squared().filter(|grid| grid.n() >= FEWEST_VALUES));
    if readings.len() > 1 {
        readings.retain(|grid| size.is_none_or(|n| grid.n() == n));
    }
    let (height, width) = (bare.n(), table.width);
    match &readings[..] {
        [grid] => Ok(vec![grid.clone()]),
        [outer, inner] => {
            let [outer, inner] =
                [outer, inner].map(|grid| format!("a grid of {0} by {0}", grid.n()));
            Err(ambiguous(
                table.line(),
                outer,
                format!("{inner} with empty margins"),
                "draw the free squares as dots",
            ))
        }
        _ if height > width && width >= FEWEST_VALUES && height.is_multiple_of(width) => Ok(bare
            .rows
            .chunks(width)
            .map(|rows| Grid { rows: rows.to_vec(), has_ranks: false })
            .collect()),
        _ => {
            let rows = Counted(bare.with_fillers(table).n() as u64, "row");
            Err(at(
                table.line(),
                format!(
                    "the grid has {rows} of {}, and so is no square",
                    Counted(width as u64, "cell")
                ),
            ))
        }
    }
}

impl<'a> Grid<'a> {
    /// So many cells, row by row, if they fill a square.
    pub(super) fn of_flat(line: u64, cells: &'a [Cell]) -> Option<Self> {
        let n = Some(cells.len().isqrt()).filter(|n| n * n == cells.len())?;
        Some(Self { rows: cells.chunks(n).map(|row| (line, row)).collect(), has_ranks: false })
    }

    pub(super) fn n(&self) -> usize {
        self.rows.len()
    }

    pub(super) fn line(&self) -> u64 {
        self.rows[0].0
    }

    fn column(&self, index: usize) -> impl Iterator<Item = Cell> {
        self.rows.iter().map(move |(_, row)| row[index])
    }

    fn narrowed(mut self, left: usize, right: usize) -> Self {
        self.rows.iter_mut().for_each(|(_, row)| *row = &row[left..row.len() - right]);
        self
    }

    /// Itself if it is a square, once a column of labels is left out at either edge or at both.
    fn squared(self) -> Option<Self> {
        let (n, width) = (self.n(), self.rows.first()?.1.len());
        let are_labels = |index| {
            is_ruler(self.column(index), n)
                && self.column(index).any(|it| mark(it).is_none() || it <= 1)
        };
        let (left, right) = match width.checked_sub(n)? {
            0 => (0, 0),
            1 if are_labels(0) => (1, 0),
            1 if are_labels(n) => (0, 1),
            2 if are_labels(0) && are_labels(n + 1) => (1, 1),
            _ => return None,
        };
        let has_ranks = left == 1 && self.column(0).eq((1..=n as u32).rev());
        Some(Self { has_ranks, ..self.narrowed(left, right) })
    }

    fn without_margins(self) -> Self {
        let width = self.rows.first().map_or(0, |(_, row)| row.len());
        let is_empty = |&index: &usize| self.column(index).all(|cell| cell == EMPTY);
        let left = (0..width).take_while(is_empty).count();
        let right = (left..width).rev().take_while(is_empty).count();
        self.narrowed(left, right)
    }

    /// A line of dashes or of empty cells is a row without a queen, where other rows are drawn so.
    fn with_fillers(&self, table: &'a Table) -> Self {
        let mut rows = self.rows.clone();
        let is_used = |cell: &Cell| table.cells.contains(cell);
        let fillers = table.fillers.iter().filter(|(_, cells)| is_used(&cells[0]));
        for (above, cells) in fillers.rev() {
            let below =
                rows.partition_point(|&(line, _)| *above > 0 && line <= table.line_of(above - 1));
            rows.insert(below, (table.line_of(above.saturating_sub(1)), cells));
        }
        Self { rows, has_ranks: false }
    }

    pub(super) fn check_marks(&self, words: &Words) -> Result<()> {
        match self.find(|cell| mark(cell).is_none()) {
            Some((line, cell)) => {
                Err(at(line, format!("{} is no square; {KEY}", Quoted(&words.text(cell)))))
            }
            None => Ok(()),
        }
    }

    pub(super) fn find(&self, is_wanted: impl Fn(Cell) -> bool) -> Option<(u64, Cell)> {
        self.rows
            .iter()
            .find_map(|&(line, row)| Some((line, *row.iter().find(|&&it| is_wanted(it))?)))
    }

    pub(super) fn squares(&self, is_wanted: impl Fn(Cell) -> bool) -> Result<Vec<Square>> {
        let mut squares = Vec::new();
        for (row, (_, cells)) in (0..).zip(&self.rows) {
            for (column, _) in (0..).zip(*cells).filter(|&(_, &cell)| is_wanted(cell)) {
                memory::push(&mut squares, Square { column, row })?;
            }
        }
        Ok(squares)
    }

    /// Its queens. Where it has no `Q`, other programs draw them with what is elsewhere a blocked
    /// or a shaded square.
    pub(super) fn queens(&self) -> Result<Vec<Square>> {
        let queens = self.squares(|cell| mark(cell) == Some(Mark::Queen))?;
        for other in "Xx*#@Oo●■".chars().map(cell::of_character).filter(|_| queens.is_empty()) {
            let marked = self.squares(|cell| cell == other)?;
            if marked.len() == self.n() && self.n() >= FEWEST_VALUES {
                return Ok(marked);
            }
        }
        Ok(queens)
    }
}
