//! From lines of text to rows of cells, whatever separates them.

use super::Fault;
use crate::files::spreadsheet_error;

const OPENERS: [char; 3] = ['[', '{', '('];
const CLOSERS: [char; 3] = [']', '}', ')'];

/// The cells of a row as they were typed. An empty cell is `""`.
pub(super) type Row<'a> = Vec<&'a str>;

/// A line with data on it, and those that it runs on to within brackets.
pub(super) struct Record {
    pub line: u64,
    /// Whether a line without data came just before.
    pub follows_gap: bool,
    text: String,
}

/// The records of a text, without comments, rules and titles.
pub(super) fn records(text: &str) -> Result<Vec<Record>, Fault> {
    let mut records: Vec<Record> = Vec::new();
    let (mut open_brackets, mut follows_gap) = (0, false);
    for (line, text) in (1..).zip(text.lines()) {
        // Not trimmed, since a tab at either end may stand for an empty cell.
        let (text, comment) = text.split_once('#').unwrap_or((text, ""));
        if let Some(error) = spreadsheet_error(comment.as_bytes()) {
            return Err((line, format!("'{error}' is a spreadsheet's error, not a tile")));
        }
        match records.last_mut() {
            Some(record) if open_brackets > 0 => record.text.extend([" ", text.trim()]),
            None if is_title(text) => continue,
            _ if has_data(text) || text.contains(OPENERS) => {
                records.push(Record { line, follows_gap, text: text.to_owned() });
            }
            _ => {}
        }
        follows_gap = text.trim().is_empty();
        open_brackets += text.matches(OPENERS).count();
        open_brackets = open_brackets.saturating_sub(text.matches(CLOSERS).count());
    }
    match records.last() {
        Some(record) if open_brackets > 0 => {
            Err((record.line, "a bracket is never closed".to_owned()))
        }
        _ => Ok(records.into_iter().filter(|record| has_data(&record.text)).collect()),
    }
}

fn has_data(text: &str) -> bool {
    text.contains(|c: char| c.is_alphanumeric() || c == '_')
}

/// Mostly words, as against a row of tiles with a slip in it.
fn is_title(text: &str) -> bool {
    let is_word = |cell: &&str| {
        cell.starts_with(char::is_alphabetic) || cell.matches(char::is_alphabetic).count() > 1
    };
    let cells: Vec<_> = split(text).into_iter().filter(|cell| has_data(cell)).collect();
    let words = cells.iter().copied().filter(is_word).count();
    let numbers = cells.iter().filter(|cell| cell.parse::<u8>().is_ok()).count();
    let is_list = text.matches(OPENERS).count() > text.matches(CLOSERS).count();
    // `Puzzle 1` is a title, but `x 1` and `NaN 1` are rows.
    let has_long_word = cells.iter().any(|cell| is_word(cell) && cell.len() > 3);
    words + usize::from(has_long_word) > numbers && !is_list
}

impl Record {
    pub(super) fn rows(&self) -> Vec<Row<'_>> {
        let lists =
            self.text.split(['/', ']', '}', ')']).map(|piece| match piece.rsplit_once(OPENERS) {
                // What comes before a list is a comma or a name, such as `array` or `board =`.
                Some((before, list)) if !before.contains(char::is_numeric) => list,
                _ => piece,
            });
        lists.flat_map(matlab_rows).filter(|row| has_data(row)).map(split).collect()
    }
}

/// Semicolons end rows where something else parts the cells: `1 2; 3 0`.
fn matlab_rows(text: &str) -> Vec<&str> {
    let rows: Vec<_> = text.split(';').filter(|row| has_data(row)).collect();
    let has_cells = |row: &&str| split(row).iter().filter(|cell| !cell.is_empty()).count() > 1;
    if rows.len() > 1 && rows.iter().all(has_cells) { rows } else { vec![text] }
}

fn split(text: &str) -> Row<'_> {
    let separators: &[char] =
        if text.contains([',', ';', '|']) { &[',', ';', '|'] } else { &['\t'] };
    let mut row = Row::new();
    for field in text.split(separators) {
        let cells_before = row.len();
        let is_padding = |c: char| c.is_whitespace() || c == '"' || c == '\'';
        row.extend(field.split(is_padding).filter(|cell| !cell.is_empty()));
        if row.len() == cells_before {
            row.push("");
        }
    }
    row
}
