//! The boards in a text: lists of rows, pairs, chess squares and grids.

use super::grid::{self, Grid};
use super::marks::{self, DIALECT, Mark, TRUE, mark};
use super::svg;
use crate::files::Source;
use crate::formats::answers::{self, FEWEST_VALUES, Interpreter, is_small};
use crate::formats::lists::{self, List, Lists, Numbers, Order};
use crate::formats::table::cell::{self, Cell, Words, counts_up};
use crate::formats::table::{Dialect, Form, Gap, Table, Text};
use crate::formats::{Notes, at, naming_file};
use crate::queens::naming::Naming;
use crate::queens::{Queens, Square};
use crate::{Error, Result};

#[derive(Debug)]
pub(crate) struct ReadBoard {
    /// The line on which it begins.
    pub line: u64,
    pub placement: Placement,
    /// How its text names squares.
    pub naming: Naming,
    /// Whether the text could as well mean rows where it is taken to mean columns.
    pub is_unoriented: bool,
}

impl ReadBoard {
    pub(super) fn new(line: u64, placement: Placement, naming: Naming) -> Self {
        Self { line, placement, naming, is_unoriented: false }
    }

    fn of_list(List { line, values, base, is_unoriented }: List) -> Self {
        Self {
            line,
            placement: Placement::Rows(values),
            naming: Naming::Numbers { base },
            is_unoriented,
        }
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
    pub(super) fn of_squares(n: usize, mut queens: Vec<Square>) -> Self {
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

    pub(crate) fn transposed(&self) -> Self {
        let queens = match self {
            Self::Rows(rows) => {
                (0..).zip(rows).map(|(row, &column)| Square { column, row }).collect()
            }
            Self::Squares { queens, .. } => queens.iter().map(|queen| queen.transposed()).collect(),
        };
        Self::of_squares(self.n(), queens)
    }
}

/// Reads one board or more. Their size `n` settles a text that could hold boards of two sizes.
pub(crate) fn read_boards(
    source: Source,
    n: Option<usize>,
    notes: &mut Notes,
) -> Result<Vec<ReadBoard>> {
    let is_csv = source.is_csv();
    naming_file(source, |mut source| {
        if svg::is_picture(&source.peek()?) {
            return Ok(vec![svg::board(&source.read_all()?)?]);
        }
        let mut text = Text::read(source, &DIALECT)?;
        drop_rulers(&mut text.tables);
        let labelled =
            |start| text.tables.iter().find(|it| !is_small(it) && it.label.starts_with(start));
        if let (Some(rows), Some(_)) = (labelled("row"), labelled("col")) {
            return Err(lists::two_lists(rows.line(), "board"));
        }
        let (words, is_alone) = (&text.words, text.is_one_table());
        let lists = Lists {
            words,
            nouns: ["board", "queen"],
            length: n,
            is_csv,
            is_alone,
            is_sound: is_solution,
        };
        let boards = answers::read(text.tables, &Boards(lists))?;
        if boards.iter().any(|board| board.naming == Naming::Numbers { base: 1 }) {
            notes.add("the board is read as counting from 1");
        }
        Ok(boards)
    })
}

fn is_solution(rows: &[u32]) -> bool {
    Queens::new(rows.len()).and_then(|queens| queens.verify(rows)).is_ok_and(|it| it.is_valid())
}

/// Leaves out the lines that number the columns of a grid.
pub(super) fn drop_rulers(tables: &mut Vec<Table>) {
    let labels = |ruler: &Table, grid: &Table, gap: Gap| {
        gap < Gap::Blank
            && ruler.height() == 1
            && grid::is_ruler(ruler.cells.iter().copied(), grid.height().min(3))
            && grid.cells.len() > 1
            && grid::is_drawn(grid)
    };
    let is_ruler = |index: usize| {
        let (table, next) = (&tables[index], tables.get(index + 1));
        index > 0 && labels(table, &tables[index - 1], table.gap())
            || next.is_some_and(|next| labels(table, next, next.gap()))
    };
    let mut are_rulers = Vec::from_iter((0..tables.len()).map(is_ruler)).into_iter();
    tables.retain(|_| are_rulers.next() == Some(false));
}

struct Boards<'a>(Lists<'a>);

impl Interpreter for Boards<'_> {
    type Answer = ReadBoard;

    const NOUN: &'static str = "board";
    const DIALECT: &'static Dialect = &DIALECT;

    fn read(&self, mut table: Table) -> Result<Vec<ReadBoard>> {
        let (words, stated_size) = (self.0.words, table.stated_size);
        let first = words.text(table.cells[0]);
        grid::spell_bits(&mut table, words);
        let boards = if marks::fen(&first).is_some() {
            positions(&table, words)?
        } else if marks::chess_square(&first).is_some() && (self.0.is_alone || !is_small(&table)) {
            chessboards(&table, words)?
        } else if let Some(flat) = flat_grids(&table) {
            flat.iter().map(|grid| self.drawn(grid)).collect::<Result<_>>()?
        } else if grid::is_drawn(&table) {
            self.grids(&table)?
        } else if table.form == Form::Model {
            let cause = format!(
                "this DIMACS model has {} variables; give one for each square",
                table.width
            );
            return Err(at(table.line(), cause));
        } else {
            match self.0.read(table)? {
                Numbers::Lists(lists) => lists.into_iter().map(ReadBoard::of_list).collect(),
                Numbers::Pairs(pairs, order) => vec![self.of_pairs(pairs, order)?],
            }
        };
        match stated_size.and_then(|n| Some((n, boards.iter().find(|it| it.placement.n() != n)?))) {
            Some((n, ReadBoard { line, placement, .. })) => {
                Err(at(*line, format!("n is {n}, but the board has N = {}", placement.n())))
            }
            None => Ok(boards),
        }
    }

    fn sizes(board: &ReadBoard) -> [usize; 2] {
        [board.placement.n(); 2]
    }
}

impl Boards<'_> {
    fn grids(&self, table: &Table) -> Result<Vec<ReadBoard>> {
        // A line of dots is a flourish, and so is a lone mark among other lines.
        let is_queen = |&cell: &Cell| mark(cell) == Some(Mark::Queen);
        let is_lone = table.cells.len() == 1
            && (!self.0.is_alone || table.cells[0] == cell::of_character(TRUE));
        if table.height() == 1 && (is_lone || !table.cells.iter().any(is_queen)) {
            return Ok(Vec::new());
        }
        grid::grids(table, self.0.length)?.iter().map(|grid| self.drawn(grid)).collect()
    }

    fn drawn(&self, grid: &Grid) -> Result<ReadBoard> {
        grid.check_marks(self.0.words)?;
        let (n, queens) = (grid.n(), grid.queens()?);
        if queens.is_empty() {
            return Err(at(grid.line(), "the grid has no Q"));
        }
        let naming = if grid.has_ranks { Naming::usual(n) } else { Naming::default() };
        Ok(ReadBoard::new(grid.line(), Placement::of_squares(n, queens), naming))
    }

    /// Pairs are (row, column). Bare ones whose first numbers count up could be an indexed list.
    fn of_pairs(&self, mut pairs: Table, order: Order) -> Result<ReadBoard> {
        let mut is_unoriented = false;
        if let Order::Unnamed { has_header } = order {
            is_unoriented = has_header || pairs.form == Form::Bare && counts_up(pairs.column(0));
            pairs.keep_columns(&[1, 0]);
        }
        let board = match self.0.of_pairs(pairs)? {
            Ok(list) => ReadBoard::of_list(list),
            Err(pairs) if pairs.form == Form::Entries => {
                return Err(at(pairs.line(), "the indexes do not count up from 0 or 1, each once"));
            }
            Err(pairs) => {
                let n = pairs.height();
                let base = lists::base(&pairs.cells, n).map_err(|index| {
                    at(pairs.line_of(index / 2), self.0.too_high(pairs.cells[index], n, &pairs))
                })?;
                let queens =
                    pairs.rows().map(|pair| Square { column: pair[0] - base, row: pair[1] - base });
                ReadBoard::new(
                    pairs.line(),
                    Placement::of_squares(n, queens.collect()),
                    Naming::Numbers { base },
                )
            }
        };
        Ok(ReadBoard { is_unoriented, ..board })
    }
}

/// Grids that each stand in one row or in one column, with about as many queens as they should have.
fn flat_grids(table: &Table) -> Option<Vec<Grid<'_>>> {
    let length = if table.width == 1 { table.height() } else { table.width };
    let grid = |(index, cells)| {
        let grid = Grid::of_flat(table.line_of(index), cells)
            .filter(|it| it.find(|cell| mark(cell).is_none()).is_none())?;
        let has_queens =
            grid.n() >= FEWEST_VALUES - 1 && grid.queens().ok()?.len().abs_diff(grid.n()) <= 1;
        (has_queens || table.form == Form::Model).then_some(grid)
    };
    table.cells.chunks(length).enumerate().map(grid).collect()
}

/// A position in FEN begins each row. What follows it says whose move it is.
fn positions(table: &Table, words: &Words) -> Result<Vec<ReadBoard>> {
    let position = |(index, cell)| {
        let line = table.line_of(index);
        let (n, queens) =
            marks::fen(&words.text(cell)).ok_or_else(|| at(line, words.is_not(cell, "FEN")))?;
        Ok(ReadBoard::new(line, Placement::of_squares(n, queens), Naming::usual(n)))
    };
    table.column(0).enumerate().map(position).collect()
}

/// One board in a column of squares, or one in each row.
fn chessboards(table: &Table, words: &Words) -> Result<Vec<ReadBoard>> {
    let n = if table.width == 1 { table.height() } else { table.width };
    let squares = chess_squares(table, words, n)?;
    let board = |(index, queens): (usize, &[Square])| {
        ReadBoard::new(
            table.line_of(index),
            Placement::of_squares(n, queens.to_vec()),
            Naming::Chess { n },
        )
    };
    Ok(squares.chunks(n).enumerate().map(board).collect())
}

/// All cells of a table as squares of a chessboard of size `n`.
pub(super) fn chess_squares(table: &Table, words: &Words, n: usize) -> Result<Vec<Square>> {
    let square = |&cell: &Cell| {
        let text = words.text(cell);
        let fault = |cause: String| -> Error { at(table.line_with(cell), cause) };
        let (column, rank) = marks::chess_square(&text)
            .ok_or_else(|| fault(words.is_not(cell, "a square such as b4")))?;
        if !(1..=n).contains(&(rank as usize)) || column as usize >= n {
            return Err(fault(format!("{text} is off a board of {n} by {n}, whose corner is a1")));
        }
        Ok(Square { column, row: n as u32 - rank })
    };
    table.cells.iter().map(square).collect()
}
