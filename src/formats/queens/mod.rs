//! Boards, squares and instances as people save them. What is doubtful is refused by line.

mod csplib;
mod grid;
mod list;
mod pairs;
mod spelling;
mod stored;
#[cfg(test)]
mod tests;
mod tokens;
pub(crate) mod write;

use self::spelling::{Heading, Spelling};
use crate::files::{Line, Source};
use crate::queens::{Queens, Square};
use crate::{Error, Result};

/// A board, with the row of each column counted from 0.
#[derive(Debug, PartialEq)]
pub(crate) struct ReadBoard {
    pub rows: Vec<u32>,
    /// Whether its text counted from 1.
    pub counted_from_one: bool,
    /// A line that was skipped as a title, but could also be a mistyped first value.
    pub title: Option<Line>,
}

impl ReadBoard {
    fn from_zero(rows: Vec<u32>) -> Self {
        Self { rows, counted_from_one: false, title: None }
    }
}

pub(crate) fn read_board(mut source: Source) -> Result<ReadBoard> {
    if source.is_numpy() {
        return stored::numpy(source);
    }
    let Heading { spelling, size, title } = spelling::detect(&mut source)?;
    let name = source.name().to_owned();
    let board = match spelling {
        Spelling::Json => stored::json(source)?,
        Spelling::Grid => ReadBoard::from_zero(grid::read(source)?.into_board()?),
        Spelling::List => list::read(source)?,
        Spelling::Pairs(form) => pairs::board(source, form)?,
    };
    match size {
        Some((n, line)) if n != board.rows.len() => {
            let cause =
                format!("this gives the size as {n}, but {} queens follow", board.rows.len());
            Err(Error::at(name, line, cause))
        }
        _ => Ok(ReadBoard { title, ..board }),
    }
}

/// Chess squares, or (row, column) pairs from 0, on a board of size `n`.
pub(crate) fn read_squares(mut source: Source, n: usize) -> Result<Vec<Square>> {
    let form = spelling::detect_squares(&mut source)?;
    pairs::squares(source, form, n)
}

/// A CSPLib file, or a drawn grid.
pub(crate) fn read_instance(mut source: Source) -> Result<Queens> {
    if csplib::recognises(&source.peek()?) {
        return csplib::read(source);
    }
    spelling::skip_to_grid(&mut source)?;
    grid::read(source)?.into_instance()
}
