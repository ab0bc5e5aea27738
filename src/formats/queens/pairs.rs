//! Squares one by one: (row, column) pairs, indexed values, and chess squares.

use super::block::{Block, Spelling};
use super::list::{self, base, note_base, off_the_board};
use super::marks::Cell;
use super::scan::Scanned;
use super::{Placement, ReadBoard, Reading};
use crate::machine::memory;
use crate::notation::Quoted;
use crate::queens::Square;
use crate::queens::naming::Naming;
use crate::{Error, Result};

/// The column and the rank of `b4`, `Qb4` or `♛b4`.
pub(super) fn chess_square(word: &str) -> Option<(u32, u32)> {
    let letters = word.trim_end_matches(|c: char| c.is_ascii_digit());
    let mut backwards = letters.chars().rev();
    let file = backwards.next().filter(char::is_ascii_alphabetic)?.to_ascii_lowercase();
    let (None | Some('Q' | 'q' | '♛' | '♕'), None) = (backwards.next(), backwards.next())
    else {
        return None;
    };
    Some((file as u32 - 'a' as u32, word[letters.len()..].parse().ok()?))
}

/// A square as it was written. The row of a chess square is its rank.
#[derive(Clone, Copy)]
struct Written {
    row: Cell,
    column: Cell,
    line: u64,
}

fn written(blocks: &[Block]) -> impl Iterator<Item = Written> {
    blocks.iter().filter(|block| block.form.spelling != Spelling::Filler).flat_map(|block| {
        let is_column_first = matches!(
            block.form.spelling,
            Spelling::Entries | Spelling::Named { is_column_first: true }
        );
        block.rows().flat_map(move |(line, cells)| {
            cells.as_chunks().0.iter().map(move |&[first, second]| match is_column_first {
                true => Written { row: second, column: first, line },
                false => Written { row: first, column: second, line },
            })
        })
    })
}

impl Written {
    fn on_chessboard(self, n: usize, reading: &Reading) -> Result<Square> {
        let Self { row: rank, column, line } = self;
        if !(1..=n).contains(&(rank as usize)) || column as usize >= n {
            let file = char::from(b'a' + column as u8);
            let cause = format!("{file}{rank} is off a board of {n} by {n}, whose corner is a1");
            return Err(reading.fault(line, cause));
        }
        Ok(Square { column, row: n as u32 - rank })
    }
}

/// The board that has as many queens as these blocks have squares.
pub(super) fn board(blocks: &[Block], reading: &mut Reading) -> Result<ReadBoard> {
    let (n, line, spelling) = (written(blocks).count(), blocks[0].line, blocks[0].form.spelling);
    if spelling == Spelling::Entries {
        return indexed_list(blocks, reading);
    }
    let numbers = written(blocks).flat_map(|square| [square.row, square.column]);
    let base =
        if spelling == Spelling::Chess { Ok(0) } else { base(numbers, n) }.map_err(|highest| {
            let square = written(blocks).find(|square| square.row.max(square.column) == highest);
            reading.fault(square.map_or(line, |square| square.line), off_the_board(highest, n))
        })?;
    note_base(base, reading);
    let naming =
        if spelling == Spelling::Chess { Naming::Chess { n } } else { Naming::Numbers { base } };
    let square = |it: Written| match spelling {
        Spelling::Chess => it.on_chessboard(n, reading),
        _ => Ok(Square { column: it.column - base, row: it.row - base }),
    };
    // Rows are kept one too high at first, so that 0 stands for an empty column.
    let mut rows = memory::zeros::<u32>(n)?;
    for queen in written(blocks).map(square) {
        let queen = queen?;
        if std::mem::replace(&mut rows[queen.column as usize], queen.row + 1) != 0 {
            memory::check((n * size_of::<Square>()) as u64)?;
            let queens = written(blocks).map(square).collect::<Result<_>>()?;
            return Ok(ReadBoard { line, placement: Placement::of_squares(n, queens), naming });
        }
    }
    rows.iter_mut().for_each(|row| *row -= 1);
    Ok(ReadBoard { line, placement: Placement::Rows(rows), naming })
}

/// Indices and values may each count from 0 or from 1.
fn indexed_list(blocks: &[Block], reading: &mut Reading) -> Result<ReadBoard> {
    let mut entries = Vec::new();
    written(blocks).try_for_each(|entry| memory::push(&mut entries, entry))?;
    entries.sort_by_key(|entry| entry.column);
    let mut indices = entries.iter().zip(entries[0].column.min(1)..);
    if let Some((entry, index)) = indices.find(|(entry, index)| entry.column != *index) {
        return Err(reading
            .fault(entry.line, format!("expected the index {index}, but found {}", entry.column)));
    }
    let rows = entries.iter().map(|entry| entry.row).collect();
    let board = list::board(rows, |index| entries[index].line, reading)?;
    Ok(ReadBoard { line: blocks[0].line, ..board })
}

/// Squares that need not make a board. Nothing would show that one was lost, so all is data.
pub(super) fn squares(scanned: Scanned, n: usize, reading: &Reading) -> Result<Vec<Square>> {
    const EXPECTED: &str = "expected squares such as b4, or (row, column) pairs from 0";
    if let Some(prose) = scanned.first_prose {
        return Err(
            reading.fault(prose.number, format!("{EXPECTED}, but found {}", Quoted(&prose.text)))
        );
    }
    let mut squares = Vec::new();
    for block in &scanned.blocks {
        let form = block.form;
        let cause = match form.spelling {
            Spelling::Doubtful | Spelling::Drawn | Spelling::Dimacs | Spelling::Entries => {
                Some(block.doubt.as_deref().unwrap_or(EXPECTED))
            }
            Spelling::Filler => None,
            _ if form.width % 2 == 1 => Some("a square needs both a row and a column"),
            _ => (form.depth > 0 && form.width > 2).then_some(EXPECTED),
        };
        if let Some(cause) = cause {
            return Err(reading.fault(block.line, cause));
        }
        for it in written(std::slice::from_ref(block)) {
            let square = match form.spelling {
                Spelling::Chess => it.on_chessboard(n, reading)?,
                _ => Square { column: it.column, row: it.row },
            };
            if square.row.max(square.column) as usize >= n {
                let cause = format!("{square} is off the board: both count from 0 to {}", n - 1);
                return Err(reading.fault(it.line, cause));
            }
            memory::push(&mut squares, square)?;
        }
    }
    if scanned.blocks.is_empty() && !scanned.has_brackets {
        return Err(Error::invalid(format!("{} holds no squares", reading.file)));
    }
    Ok(squares)
}
