//! Squares one by one: (row, column) pairs, indexed values, and chess squares.

use super::block::{Block, Row, Spelling, without_fillers};
use super::scan::{HALF_A_SQUARE, Scanned, scan};
use crate::files::Source;
use crate::formats::error::{ParseError, ReadError};
use crate::formats::lines::Lines;
use crate::machine::memory;
use crate::notation::Quoted;
use crate::queens::Square;
use crate::{Error, Result};

const EXPECTED: &str = "expected squares such as b4, or (row, column) pairs from 0";

/// A square as it was written. The row of a chess square is its rank.
#[derive(Clone, Copy)]
pub(super) struct Written {
    pub row: u32,
    pub column: u32,
    pub line: u64,
}

impl Written {
    pub(super) fn on_chessboard(self, n: usize) -> Result<Square, ParseError> {
        let Self { row: rank, column, line } = self;
        if !(1..=n).contains(&(rank as usize)) || column as usize >= n {
            let file = char::from(b'a' + column as u8);
            let cause = format!("{file}{rank} is off a board of {n} by {n}, whose corner is a1");
            return Err(ParseError::at(line, cause));
        }
        Ok(Square { column, row: n as u32 - rank })
    }

    fn counted_from_0(self, n: usize) -> Result<Square, ParseError> {
        let square = Square { column: self.column, row: self.row };
        if self.row.max(self.column) as usize >= n {
            let cause = format!("{square} is off the board: both count from 0 to {}", n - 1);
            return Err(ParseError::at(self.line, cause));
        }
        Ok(square)
    }
}

/// The cells of these blocks, two at a time.
pub(super) fn written(blocks: &[Block]) -> impl Iterator<Item = Written> {
    without_fillers(blocks).flat_map(|block| {
        let is_column_first = matches!(
            block.form.spelling,
            Spelling::Entries | Spelling::Named { is_column_first: true }
        );
        block.rows().flat_map(move |Row { line, cells, .. }| {
            cells.as_chunks().0.iter().map(move |&[first, second]| match is_column_first {
                true => Written { row: second, column: first, line },
                false => Written { row: first, column: second, line },
            })
        })
    })
}

/// The squares of a text.
#[derive(Debug)]
pub(crate) struct ReadSquares {
    pub squares: Vec<Square>,
    pub has_chess_names: bool,
}

/// Reads chess squares, or (row, column) pairs from 0, on a board of size `n`.
pub(crate) fn read_squares(source: Source, n: usize) -> Result<ReadSquares> {
    let file = source.name().to_owned();
    let scanned = scan(Lines::new(source)?).map_err(|error| error.in_file(&file))?;
    let squares = squares(&scanned, n).map_err(|error| error.in_file(&file))?;
    if scanned.blocks.is_empty() && !scanned.has_brackets {
        return Err(Error::in_file(file, "it holds no squares"));
    }
    let has_chess_names = scanned.blocks.iter().any(|block| block.form.spelling == Spelling::Chess);
    Ok(ReadSquares { squares, has_chess_names })
}

/// These squares need not make a board, so nothing would show that one was lost. No line is prose.
fn squares(scanned: &Scanned, n: usize) -> Result<Vec<Square>, ReadError> {
    if let Some(prose) = &scanned.first_prose {
        let cause = format!("{EXPECTED}, but found {}", Quoted(&prose.text));
        return Err(ParseError::at(prose.number, cause).into());
    }
    let mut squares = Vec::new();
    for block in without_fillers(&scanned.blocks) {
        check_pairs(block).map_err(|cause| ParseError::at(block.line, cause))?;
        for pair in written(std::slice::from_ref(block)) {
            let square = match block.form.spelling {
                Spelling::Chess => pair.on_chessboard(n)?,
                _ => pair.counted_from_0(n)?,
            };
            memory::push(&mut squares, square)?;
        }
    }
    Ok(squares)
}

fn check_pairs(block: &Block) -> Result<(), &str> {
    match block.form.spelling {
        Spelling::Doubtful | Spelling::Drawn | Spelling::Dimacs | Spelling::Entries => {
            Err(block.doubt.as_deref().unwrap_or(EXPECTED))
        }
        _ if block.form.width % 2 == 1 => Err(HALF_A_SQUARE),
        _ if block.form.depth > 0 && block.form.width > 2 => Err(EXPECTED),
        _ => Ok(()),
    }
}
