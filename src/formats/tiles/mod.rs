//! Sliding-tile puzzles as people and programs write them.
//!
//! [`cells`] cuts a text into records and rows, [`board`] makes one board of some rows, and
//! [`layouts`] finds the rows that belong together. [`json`] takes each field of an object that
//! way.

mod board;
mod cells;
mod json;
mod layouts;
#[cfg(test)]
mod tests;

use self::cells::{HashSign, Record, Records, has_hash_cell, records};
use self::layouts::{BoardOnLine, Found};
use super::Notes;
use super::error::ParseError;
use super::lines::check_is_text;
use crate::Result;
use crate::files::{Line, Source};
use crate::machine::memory;
use crate::notation::Quoted;
use crate::tiles::Board;

const EXAMPLE: &str = "8 6 7/2 5 4/3 0 1";
const GOAL_NAMES: [&str; 3] = ["goal", "target", "final"];

#[derive(Debug, PartialEq)]
pub(crate) struct Puzzles {
    /// One or more.
    pub boards: Vec<Board>,
    /// The board that the text calls the goal.
    pub goal: Option<Board>,
}

pub(crate) fn read_puzzles(mut source: Source, notes: &mut Notes) -> Result<Puzzles> {
    check_is_text(&mut source)?;
    let text = source.read_all()?;
    memory::check(bytes_to_parse(&text))?;
    parse(&text, notes).map_err(|error| error.in_file(source.name()))
}

/// A record and a board for each line, in lists that double, and the cells of one line at a time.
fn bytes_to_parse(text: &str) -> u64 {
    let longest = text.lines().map(str::len).max().unwrap_or(0);
    320 * text.lines().count() as u64 + 3 * text.len() as u64 + 64 * longest as u64
}

fn parse(text: &str, notes: &mut Notes) -> Result<Puzzles, ParseError> {
    if json::recognises(text) {
        return json::parse(text, notes);
    }
    let (boards, records) = boards_in(text, 1, notes)?;
    if boards.is_empty() {
        return Err(ParseError::at(1, format!("there is no board here, such as {EXAMPLE}")));
    }
    part_goal(boards, &records)
}

/// The boards of a text, if it has any data, and the records that they were made of.
fn boards_in(
    text: &str,
    first_line: u64,
    notes: &mut Notes,
) -> Result<(Vec<BoardOnLine>, Vec<Record>), ParseError> {
    let read = |hash| {
        let Records { records, near_misses } = records(text, first_line, hash)?;
        let found = if records.is_empty() { Found::default() } else { layouts::boards(&records)? };
        Ok::<_, ParseError>((found, records, near_misses))
    };
    let with_hash = text.lines().any(has_hash_cell).then(|| read(HashSign::Blank).ok()).flatten();
    let (found, records, near_misses) = with_hash.map_or_else(|| read(HashSign::Comment), Ok)?;
    found.notes.iter().for_each(|note| notes.add(note));
    for Line { number, text } in near_misses {
        let text = Quoted(&text);
        notes.add(format_args!("line {number}, {text}, is read as a remark, and not as tiles"));
    }
    Ok((found.boards, records))
}

fn set_goal(goal: &mut Option<Board>, board: Board, line: u64) -> Result<(), ParseError> {
    if goal.as_ref().is_some_and(|goal| *goal != board) {
        return Err(ParseError::at(
            line,
            "this is a second goal; a file has one for all its boards",
        ));
    }
    *goal = Some(board);
    Ok(())
}

/// Sets apart the board whose heading calls it the goal.
fn part_goal(found: Vec<BoardOnLine>, records: &[Record]) -> Result<Puzzles, ParseError> {
    let (mut boards, mut goal, mut is_seeded) = (Vec::new(), None, false);
    let is_several = found.len() > 1;
    for (line, board) in found {
        let record = &records[records.partition_point(|record| record.line < line)];
        let heading = record.heading.as_deref().unwrap_or_default().to_lowercase();
        let words = heading.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
        let words: Vec<_> = words.collect();
        if is_several && words.len() <= 3 && words.iter().any(|word| GOAL_NAMES.contains(word)) {
            set_goal(&mut goal, board, line)?;
        } else if !(is_seeded && boards.last() == Some(&board)) {
            boards.push(board);
        }
        // `--random` prints its board after the seed, and then draws it.
        is_seeded = words == ["seed"];
    }
    if boards.is_empty() {
        return Err(ParseError::at(
            records[0].line,
            "there is a goal here, but no board to start from",
        ));
    }
    Ok(Puzzles { boards, goal })
}
