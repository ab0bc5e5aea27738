//! The ways in which boards stand in a text.
//!
//! A board holds each tile once, so a wrong guess at a text's layout cannot pass for a board. Each
//! layout is tried in turn, and every line of data must end up in a board.

use super::board::{Grid, MOST_ROWS, arrange, board, looks_like_a_board, size};
use super::cells::{Record, Row, filled, rows};
use crate::formats::error::ParseError;
use crate::formats::lines::Gap;
use crate::formats::tokens::{counts_up, fields};
use crate::tiles::Board;

/// How many lines show whether a text has a board on each.
const SAMPLE: usize = 20;

/// The line on which a board begins, and the board.
pub(super) type BoardOnLine = (u64, Board);

/// Boards, and what was decided in reading them.
#[derive(Default)]
pub(super) struct Found {
    pub boards: Vec<BoardOnLine>,
    pub notes: Vec<String>,
}

impl Found {
    fn noted(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }
}

impl FromIterator<BoardOnLine> for Found {
    fn from_iter<I: IntoIterator<Item = BoardOnLine>>(boards: I) -> Self {
        Self { boards: boards.into_iter().collect(), notes: Vec::new() }
    }
}

/// One board or several, which may follow their number or their size.
pub(super) fn boards(records: &[Record]) -> Result<Found, ParseError> {
    let plain = uncounted(records);
    if plain.is_err()
        && let [first, rest @ ..] = records
        && let [row] = &first.rows()[..]
        && let Some((count, other)) = size(row).filter(|_| !rest.is_empty())
    {
        let line = first.line;
        let fits = |(_, board): &BoardOnLine| board.shape().cells() == count.saturating_mul(other);
        match uncounted(rest) {
            Ok(found) if found.boards.iter().all(fits) => return Ok(found),
            Ok(found) if count == other && found.boards.len() == count => {
                return Ok(found.noted(format!("line {line} is read as the number of boards")));
            }
            Ok(Found { boards, .. }) if boards.len() > 1 => {
                let below = format!("the {} boards below", boards.len());
                let cause = format!("this is neither the size nor the number of {below}");
                return Err(ParseError::at(line, cause));
            }
            Err(error) if rest[0].gap >= Gap::Blank => return Err(error),
            _ => {}
        }
    }
    plain
}

fn uncounted(records: &[Record]) -> Result<Found, ParseError> {
    let line = records[0].line;
    let widest = records[1..].iter().map(|record| record.gap).max().unwrap_or_default();
    let parts = || records.chunk_by(|_, next| next.gap < widest);
    if widest == Gap::Prose {
        return in_parts(parts());
    }
    let error = match board(records) {
        Ok(board) => return Ok(Found::from_iter([(line, board)])),
        Err(error) => error,
    };
    let error = match one_a_line(records) {
        Some(Ok(found)) => return Ok(found),
        Some(Err(error_on_a_line)) => error_on_a_line,
        None => error,
    };
    if let Some(found) = among_other_fields(records).or_else(|| stacked(records)) {
        Ok(found)
    } else if let Some(board) = labelled(records) {
        let note = "the numbers along the edge are read as labels, and not as tiles";
        Ok(Found::from_iter([(line, board)]).noted(note))
    } else if widest > Gap::None && parts().next().is_some_and(|first| boards(first).is_ok()) {
        in_parts(parts())
    } else {
        Err(error)
    }
}

fn in_parts<'a>(parts: impl Iterator<Item = &'a [Record]>) -> Result<Found, ParseError> {
    let mut all = Found::default();
    for part in parts {
        let found = boards(part)?;
        all.boards.extend(found.boards);
        all.notes.extend(found.notes);
    }
    Ok(all)
}

/// `None` unless most lines look like whole boards.
fn one_a_line(records: &[Record]) -> Option<Result<Found, ParseError>> {
    let sample = &records[..records.len().min(SAMPLE)];
    let whole_boards = sample.iter().filter(|record| looks_like_a_board(record)).count();
    let read = || records.chunks(1).map(|one| Ok((one[0].line, board(one)?))).collect();
    (whole_boards > 1 && 2 * whole_boards > sample.len()).then(read)
}

/// Boards with nothing between them: in a list of lists, or square ones below each other.
fn stacked(records: &[Record]) -> Option<Found> {
    let width = filled(&rows(records).next()?.cells).count();
    let in_chunks = |height: usize| {
        let (mut rows, mut found) = (rows(records).peekable(), Found::default());
        while let Some(&Row { line, .. }) = rows.peek() {
            let grid: Grid = rows.by_ref().take(height).collect();
            if grid.len() < height {
                return None;
            }
            found.boards.push((line, arrange(grid).ok()?));
        }
        Some(found)
    };
    in_chunks(1).or_else(|| in_chunks(width.max(2)))
}

/// A board below the numbers of its columns, and perhaps beside those of its rows, as pandas has
/// it.
fn labelled(records: &[Record]) -> Option<Board> {
    let mut grid: Grid = rows(records).take(MOST_ROWS).collect();
    if are_labels(filled(&grid.first()?.cells)) {
        grid.remove(0);
    } else if records[0].heading.is_none() {
        return None;
    }
    if grid.len() < 2 {
        return None;
    } else if let Ok(board) = arrange(grid.clone()) {
        return Some(board);
    }
    let mut labels = Vec::new();
    for Row { cells, .. } in &mut grid {
        let first = cells.iter().position(|cell| !cell.is_empty())?;
        labels.extend(cells.drain(..=first).next_back());
    }
    arrange(grid).ok().filter(|_| are_labels(labels))
}

/// Whether cells go up by one, from 0 or from 1.
fn are_labels<'a>(cells: impl IntoIterator<Item = &'a str>) -> bool {
    counts_up(cells.into_iter().map(|cell| cell.parse().unwrap_or(u32::MAX)))
}

/// A board on each line of a table, beside such fields as its number and its known length.
fn among_other_fields(records: &[Record]) -> Option<Found> {
    let is_numbered = || records.len() > 1 && are_labels(rows(records).map(|row| row.cells[0]));
    let found: Found = match records.iter().map(in_one_field).collect() {
        Some(found) => found,
        None if is_numbered() => rows(records).map(after_number).collect::<Option<_>>()?,
        None => return None,
    };
    Some(found.noted("the fields beside each board, such as its number, are not read as tiles"))
}

fn in_one_field(record: &Record) -> Option<BoardOnLine> {
    let read = |field: &str| board(&[Record { heading: None, text: field.into(), ..*record }]).ok();
    ['\t', ';', ',', ' '].into_iter().find_map(|delimiter| {
        let (long, short): (Vec<_>, Vec<_>) =
            fields(&record.text, delimiter).partition(|field| field.trim().len() >= 9);
        let mut boards = long.into_iter().filter_map(read);
        let only = boards.next().filter(|_| short.len() <= 4 && boards.next().is_none())?;
        Some((record.line, only))
    })
}

/// The square board that follows a row's first cell, and leaves at most two after it.
fn after_number(Row { line, cells }: Row) -> Option<BoardOnLine> {
    let after = cells.get(1..)?;
    let side = after.len().isqrt();
    let (tiles, others) = after.split_at(side * side);
    if side < 3 || others.len() > 2 {
        return None;
    }
    Some((line, arrange(vec![Row { line, cells: tiles.to_vec() }]).ok()?))
}
