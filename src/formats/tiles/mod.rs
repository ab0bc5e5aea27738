//! Sliding-tile puzzles as people and programs write them.
//!
//! A board holds each tile once, so a wrong guess at a text's layout cannot pass for a board. Each
//! layout is tried in turn, and every line of data must end up in a board.

mod board;
mod cells;
mod json;
#[cfg(test)]
mod tests;

use self::board::{arrange, board, counts_up, labelled_board, looks_like_a_board, rows, size};
use self::cells::{Gap, Hash, Record, Records, has_hash_cell, records};
use super::Notes;
use super::lines::Lines;
use crate::files::{Line, Source};
use crate::machine::memory;
use crate::notation::Quoted;
use crate::tiles::Board;
use crate::{Error, Result};

/// How many lines show whether a text has a board on each.
const SAMPLE: usize = 20;

const GOAL_NAMES: [&str; 3] = ["goal", "target", "final"];

/// A line, and what is wrong on it.
type Fault = (u64, String);

#[derive(Debug, PartialEq)]
pub(crate) struct Puzzles {
    /// One or more.
    pub boards: Vec<Board>,
    /// The board that the text calls the goal.
    pub goal: Option<Board>,
}

/// Boards, each with the line on which it begins, and what was decided in reading them.
#[derive(Default)]
struct Found {
    boards: Vec<(u64, Board)>,
    notes: Vec<String>,
}

impl Found {
    fn noted(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }
}

impl FromIterator<(u64, Board)> for Found {
    fn from_iter<I: IntoIterator<Item = (u64, Board)>>(boards: I) -> Self {
        Self { boards: boards.into_iter().collect(), notes: Vec::new() }
    }
}

pub(crate) fn read_puzzles(source: Source, notes: &mut Notes) -> Result<Puzzles> {
    let file = source.name().to_owned();
    if source.is_numpy() {
        return Err(Error::invalid(format!(
            "{file} is a NumPy array; give a puzzle as text, as savetxt writes it"
        )));
    }
    let text = Lines::new(source)?.into_text()?;
    memory::check(bytes_to_parse(&text))?;
    parse(&text, notes).map_err(|(line, cause)| Error::at(file, line, cause))
}

/// A record and a board for each line, in lists that double, and the cells of one line at a time.
fn bytes_to_parse(text: &str) -> u64 {
    let longest = text.lines().map(str::len).max().unwrap_or(0);
    320 * text.lines().count() as u64 + 3 * text.len() as u64 + 64 * longest as u64
}

fn parse(text: &str, notes: &mut Notes) -> Result<Puzzles, Fault> {
    let text = json::as_text(text)?;
    let read = |hash| {
        let Records { records, near_misses } = records(&text, hash)?;
        if records.is_empty() {
            return Err((1, "there is no board here, such as 8 6 7/2 5 4/3 0 1".to_owned()));
        }
        Ok((boards(&records)?, records, near_misses))
    };
    let with_hash = text.lines().any(has_hash_cell).then(|| read(Hash::Blank).ok()).flatten();
    let (found, records, near_misses) = with_hash.map_or_else(|| read(Hash::Comment), Ok)?;
    found.notes.iter().for_each(|note| notes.add(note));
    for Line { number, text } in near_misses {
        notes.add(format_args!(
            "line {number}, {}, is read as a remark, and not as tiles",
            Quoted(&text)
        ));
    }
    part_goal(found.boards, &records)
}

/// Sets apart the board whose heading calls it the goal.
fn part_goal(found: Vec<(u64, Board)>, records: &[Record]) -> Result<Puzzles, Fault> {
    let words = |line: u64| {
        let record = &records[records.partition_point(|record| record.line < line)];
        let words =
            record.heading.as_deref().unwrap_or_default().split(|c: char| !c.is_alphabetic());
        words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect::<Vec<_>>()
    };
    let (mut boards, mut goal, mut is_seeded) = (Vec::new(), None, false);
    let is_several = found.len() > 1;
    for (line, board) in found {
        let words = words(line);
        if is_several
            && words.len() <= 3
            && words.iter().any(|word| GOAL_NAMES.contains(&word.as_str()))
        {
            if *goal.get_or_insert_with(|| board.clone()) != board {
                return Err((
                    line,
                    "this is a second goal; a file has one for all its boards".to_owned(),
                ));
            }
        } else if !(is_seeded && boards.last() == Some(&board)) {
            boards.push(board);
        }
        // `--random` prints its board after the seed, and then draws it.
        is_seeded = words == ["seed"];
    }
    if boards.is_empty() {
        return Err((
            records[0].line,
            "there is a goal here, but no board to start from".to_owned(),
        ));
    }
    Ok(Puzzles { boards, goal })
}

/// One board or several, which may follow their number or their size.
fn boards(records: &[Record]) -> Result<Found, Fault> {
    let plain = uncounted(records);
    if plain.is_err()
        && let [first, rest @ ..] = records
        && let [row] = &first.rows()[..]
        && let Some((count, other)) = size(row).filter(|_| !rest.is_empty())
    {
        let fits = |(_, board): &(u64, Board)| board.shape().cells() == count.saturating_mul(other);
        match uncounted(rest) {
            Ok(found) if found.boards.iter().all(fits) => return Ok(found),
            Ok(found) if count == other && found.boards.len() == count => {
                return Ok(
                    found.noted(format!("line {} is read as the number of boards", first.line))
                );
            }
            Ok(found) if found.boards.len() > 1 => {
                let cause = format!(
                    "this is neither the size nor the number of the {} boards below",
                    found.boards.len()
                );
                return Err((first.line, cause));
            }
            Err(fault) if rest[0].gap >= Gap::Blank => return Err(fault),
            _ => {}
        }
    }
    plain
}

fn uncounted(records: &[Record]) -> Result<Found, Fault> {
    let (line, widest) = (records[0].line, records[1..].iter().map(|record| record.gap).max());
    let parts = || records.chunk_by(|_, next| Some(next.gap) < widest);
    let each_part = || {
        parts().try_fold(Found::default(), |mut all, part| {
            let found = boards(part)?;
            all.boards.extend(found.boards);
            all.notes.extend(found.notes);
            Ok(all)
        })
    };
    if widest == Some(Gap::Prose) {
        return each_part();
    }
    let fault = match board(records) {
        Ok(board) => return Ok(Found::from_iter([(line, board)])),
        Err(fault) => fault,
    };
    let sample = &records[..records.len().min(SAMPLE)];
    let whole_boards = sample.iter().filter(|record| looks_like_a_board(record)).count();
    let each_line = (whole_boards > 1 && 2 * whole_boards > sample.len()).then(|| {
        records.chunks(1).map(|one| Ok((one[0].line, board(one)?))).collect::<Result<Found, _>>()
    });
    if let Some(Ok(found)) = each_line {
        return Ok(found);
    }
    if let Some(found) = among_other_fields(records).or_else(|| stacked(records)) {
        return Ok(found);
    }
    if let Some(board) = labelled_board(records) {
        return Ok(Found::from_iter([(line, board)])
            .noted("the numbers along the edge are read as labels, and not as tiles"));
    }
    if widest > Some(Gap::None) && parts().next().is_some_and(|first| boards(first).is_ok()) {
        return each_part();
    }
    each_line.unwrap_or(Err(fault))
}

/// Boards with nothing between them: in a list of lists, or square ones below each other.
fn stacked(records: &[Record]) -> Option<Found> {
    let width = rows(records).next()?.1.iter().filter(|cell| !cell.is_empty()).count();
    let in_chunks = |height: usize| {
        let (mut rows, mut found) = (rows(records).peekable(), Found::default());
        while let Some(&(line, _)) = rows.peek() {
            let grid: Vec<_> = rows.by_ref().take(height).collect();
            found.boards.push((line, (grid.len() == height).then(|| arrange(grid).ok())??));
        }
        Some(found)
    };
    in_chunks(1).or_else(|| in_chunks(width.max(2)))
}

/// A board on each line of a table, beside such fields as its number and its known length.
fn among_other_fields(records: &[Record]) -> Option<Found> {
    let in_one_field = |record: &Record| {
        ['\t', ';', ',', ' '].into_iter().find_map(|delimiter| {
            let is_board = |field: &&str| field.trim().len() >= 9;
            let (boards, others): (Vec<_>, Vec<_>) =
                fields(&record.text, delimiter).partition(is_board);
            let mut boards = boards.into_iter().filter_map(|text| {
                board(&[Record { heading: None, text: text.to_owned(), ..*record }]).ok()
            });
            let only = boards.next().filter(|_| others.len() <= 4 && boards.next().is_none());
            only.map(|board| (record.line, board))
        })
    };
    let after_number = |(line, row): (u64, Vec<&str>)| {
        let side = row.len().checked_sub(1)?.isqrt();
        let is_mostly_board = side > 2 && row.len() - side * side <= 3;
        Some((
            line,
            arrange(vec![(line, row[1..=side * side].to_vec())])
                .ok()
                .filter(|_| is_mostly_board)?,
        ))
    };
    let is_numbered = || records.len() > 1 && counts_up(rows(records).map(|(_, row)| row[0]));
    let found: Option<Found> = records.iter().map(in_one_field).collect();
    let found = found.or_else(|| {
        rows(records).map(after_number).collect::<Option<_>>().filter(|_| is_numbered())
    })?;
    Some(found.noted("the fields beside each board, such as its number, are not read as tiles"))
}

fn fields(line: &str, delimiter: char) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    line.split(move |character| {
        is_quoted ^= character == '"';
        character == delimiter && !is_quoted
    })
}
