//! Boards that are given queen by queen: as pairs, as chess squares, or as indexed values.

use super::list::{self, base};
use super::{Context, Placement, ReadBoard};
use crate::formats::error::{ParseError, ReadError};
use crate::formats::queens::block::{Block, Spelling};
use crate::formats::queens::squares::{Written, written};
use crate::machine::memory;
use crate::queens::Square;
use crate::queens::naming::Naming;

/// The board that has as many queens as these blocks have squares.
pub(super) fn board(blocks: &[Block], context: &mut Context) -> Result<ReadBoard, ReadError> {
    let (n, line) = (written(blocks).count(), blocks[0].line);
    let (placement, naming) = match blocks[0].form.spelling {
        Spelling::Entries => return Ok(ReadBoard { line, ..indexed_list(blocks, context)? }),
        Spelling::Chess => (place(blocks, n, |it| it.on_chessboard(n))?, Naming::Chess { n }),
        _ => {
            let numbers = written(blocks).flat_map(|square| [square.row, square.column]);
            let line_of = |number| {
                let square = written(blocks).find(|it| it.row == number || it.column == number);
                square.map_or(line, |square| square.line)
            };
            let base = base(numbers, n, line_of, context)?;
            let square = |it: Written| Ok(Square { column: it.column - base, row: it.row - base });
            (place(blocks, n, square)?, Naming::Numbers { base })
        }
    };
    Ok(ReadBoard { line, placement, naming })
}

/// Needs no list of squares, unless two queens share a column.
fn place(
    blocks: &[Block],
    n: usize,
    square: impl Fn(Written) -> Result<Square, ParseError>,
) -> Result<Placement, ReadError> {
    // Rows are kept one too high at first, so that 0 stands for an empty column.
    let mut rows = memory::zeros::<u32>(n)?;
    for queen in written(blocks).map(&square) {
        let queen = queen?;
        if std::mem::replace(&mut rows[queen.column as usize], queen.row + 1) != 0 {
            memory::check((n * size_of::<Square>()) as u64)?;
            let queens = written(blocks).map(&square).collect::<Result<_, _>>()?;
            return Ok(Placement::of_squares(n, queens));
        }
    }
    rows.iter_mut().for_each(|row| *row -= 1);
    Ok(Placement::Rows(rows))
}

/// Indices and values may each count from 0 or from 1.
fn indexed_list(blocks: &[Block], context: &mut Context) -> Result<ReadBoard, ReadError> {
    let mut entries = Vec::new();
    written(blocks).try_for_each(|entry| memory::push(&mut entries, entry))?;
    entries.sort_by_key(|entry| entry.column);
    let mut indices = entries.iter().zip(entries[0].column.min(1)..);
    if let Some((entry, index)) = indices.find(|(entry, index)| entry.column != *index) {
        let cause = format!("expected the index {index}, but found {}", entry.column);
        return Err(ParseError::at(entry.line, cause).into());
    }
    let rows = entries.iter().map(|entry| entry.row).collect();
    Ok(list::board(rows, |index| entries[index].line, context)?)
}
