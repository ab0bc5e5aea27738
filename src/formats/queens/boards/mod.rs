//! The boards in a text, or the answers to any other problem that are lists of numbers.
//!
//! [`account`] hands each group of blocks to [`list`], [`pairs`] or [`grids`], and [`findings`]
//! answers for the groups that are no boards.

mod account;
mod findings;
mod grids;
mod list;
mod numpy;
mod pairs;
mod svg;

use super::scan::scan;
use crate::files::Source;
use crate::formats::Notes;
use crate::formats::error::ReadError;
use crate::formats::lines::Lines;
use crate::queens::Square;
use crate::queens::naming::Naming;
use crate::{Error, Result};

/// Below this there is no solution but the lone queen, so a shorter list is no board among others.
const SMALLEST_OF_SEVERAL: usize = 4;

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

/// The words in which messages speak of what is read.
#[derive(Clone, Copy, PartialEq)]
struct Words {
    whole: &'static str,
    /// What there are N of, and what the number of each gives.
    item: &'static str,
    value: &'static str,
    outside: &'static str,
    spellings: &'static str,
}

const BOARD: Words = Words {
    whole: "board",
    item: "queen",
    value: "row",
    outside: "off",
    spellings: "a list of rows, (row, column) pairs, chess squares or a grid",
};

const LIST: Words = Words {
    whole: "list",
    item: "number",
    value: "value",
    outside: "too high for",
    spellings: "numbers such as 2 0 3 1",
};

struct Context<'a> {
    words: Words,
    /// How many numbers a list should have, if that is known.
    length: Option<usize>,
    is_csv: bool,
    notes: &'a mut Notes,
}

/// Reads one board or more.
pub(crate) fn read_boards(source: Source, notes: &mut Notes) -> Result<Vec<ReadBoard>> {
    read(source, BOARD, None, notes)
}

/// Reads one list of numbers or more, each with the line on which it begins. The `length`
/// that is expected only helps to explain a list that cannot be read.
pub(crate) fn read_lists(
    source: Source,
    length: Option<usize>,
    notes: &mut Notes,
) -> Result<Vec<(u64, Vec<u32>)>> {
    let file = source.name().to_owned();
    let as_list = |ReadBoard { line, placement, .. }| match placement {
        Placement::Rows(list) => Ok((line, list)),
        Placement::Squares { .. } => Err(Error::at(&file, line, "this is no list of numbers")),
    };
    read(source, LIST, length, notes)?.into_iter().map(as_list).collect()
}

fn read(
    source: Source,
    words: Words,
    length: Option<usize>,
    notes: &mut Notes,
) -> Result<Vec<ReadBoard>> {
    let file = source.name().to_owned();
    let context =
        &mut Context { words, length, is_csv: file.to_lowercase().ends_with(".csv"), notes };
    let boards = read_any_format(source, context).map_err(|error| error.in_file(&file))?;
    if boards.is_empty() {
        let Words { whole, spellings, .. } = words;
        return Err(Error::in_file(file, format!("it holds no {whole}; expected {spellings}")));
    }
    Ok(boards)
}

fn read_any_format(mut source: Source, context: &mut Context) -> Result<Vec<ReadBoard>, ReadError> {
    if source.is_numpy() {
        account::boards(numpy::blocks(source)?, context)
    } else if svg::is_markup(&source.peek()?) {
        Ok(vec![svg::board(source, context.words)?])
    } else {
        account::boards(scan(Lines::new(source)?)?.blocks, context)
    }
}
