//! From lines of text to rows of cells, whatever separates them.

use crate::files::{Line, spreadsheet_error};
use crate::formats::error::{NEVER_CLOSED, ParseError};
use crate::formats::lines::{Gap, uncoloured};
use crate::formats::tokens::{CLOSERS, OPENERS, is_bar, is_delimiter, is_space};

/// What people type for the blank. Each could be a slip too, so it counts only for want of another.
pub(super) const STAND_INS: [&str; 15] =
    ["x", "X", "*", "-", ".", "□", "#", "b", "B", "-1", "None", "null", "nil", "NaN", "nan"];

#[derive(Clone)]
pub(super) struct Row<'a> {
    pub line: u64,
    /// As they were typed. An empty cell is `""`.
    pub cells: Vec<&'a str>,
}

/// A line with data on it, and those that it runs on to within brackets.
pub(super) struct Record {
    pub line: u64,
    pub gap: Gap,
    /// Its label, or the prose just above it.
    pub heading: Option<String>,
    pub text: String,
}

/// How a `#` among numbers is taken.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum HashSign {
    Blank,
    Comment,
}

pub(super) struct Records {
    pub records: Vec<Record>,
    /// Prose and comments that could be rows of tiles.
    pub near_misses: Vec<Line>,
}

/// The records of a text, without comments, rules and prose.
pub(super) fn records(text: &str, first_line: u64, hash: HashSign) -> Result<Records, ParseError> {
    let (mut records, mut near_misses) = (Vec::<Record>::new(), Vec::new());
    let (mut open_brackets, mut gap, mut heading) = (0, Gap::None, None);
    for (line, whole) in (first_line..).zip(text.lines()) {
        // Not trimmed, since a tab at either end may stand for an empty cell.
        let whole = uncoloured(whole).replace(is_bar, "|");
        let (text, comment) = match whole.split_once('#') {
            Some(_) if hash == HashSign::Blank && has_hash_cell(&whole) => (&*whole, ""),
            parts => parts.unwrap_or((&whole, "")),
        };
        if let Some(error) = spreadsheet_error(comment) {
            return Err(ParseError::at(
                line,
                format!("'{error}' is a spreadsheet's error, not a tile"),
            ));
        }
        let (label, data) = split_label(text).filter(|_| open_brackets == 0).unzip();
        let is_prose = open_brackets == 0 && data.is_none() && is_prose(text);
        let follows_row = gap == Gap::None && !records.is_empty();
        if is_prose && follows_row && could_be_row(text)
            || !comment.is_empty() && has_hash_cell(&whole)
        {
            near_misses.push(Line { number: line, text: whole.trim().to_owned() });
        }
        let text = data.unwrap_or(text);
        match records.last_mut() {
            Some(record) if open_brackets > 0 => record.text.extend([" ", text.trim()]),
            _ if is_prose => {
                (gap, heading) = (Gap::Prose, Some(text.to_owned()));
                continue;
            }
            _ if has_data(text) && !is_underline(text) || text.contains(OPENERS) => {
                let heading = label.map(str::to_owned).or(heading.take());
                records.push(Record { line, gap, heading, text: text.to_owned() });
                gap = Gap::None;
            }
            _ if text.trim().is_empty() => gap = gap.max(Gap::Blank),
            _ => gap = gap.max(Gap::Rule),
        }
        open_brackets += text.matches(OPENERS).count();
        open_brackets = open_brackets.saturating_sub(text.matches(CLOSERS).count());
    }
    if let Some(record) = records.last().filter(|_| open_brackets > 0) {
        return Err(ParseError::at(record.line, NEVER_CLOSED));
    }
    records.retain(|record| has_data(&record.text));
    Ok(Records { records, near_misses })
}

fn has_data(text: &str) -> bool {
    text.contains(|c: char| c.is_alphanumeric() || c == '_')
}

fn opens_list(text: &str) -> bool {
    text.matches(OPENERS).count() > text.matches(CLOSERS).count()
}

fn is_underline(text: &str) -> bool {
    text.contains("___") && !text.contains(char::is_alphanumeric)
}

fn ends_row(character: char) -> bool {
    character == '/' || CLOSERS.contains(&character)
}

fn cells(text: &str) -> impl Iterator<Item = &str> {
    let is_separator =
        |c: char| is_space(c) || is_delimiter(c) || OPENERS.contains(&c) || ends_row(c);
    text.split(is_separator).filter(|cell| !cell.is_empty())
}

pub(super) fn is_number(cell: &str) -> bool {
    cell.bytes().all(|byte| byte.is_ascii_digit() || byte == b'_')
}

/// Whether a line is numbers, and a `#` in the place of one.
pub(super) fn has_hash_cell(line: &str) -> bool {
    line.contains('#')
        && cells(line).any(is_number)
        && cells(line).filter(|cell| !is_number(cell)).eq(["#"])
}

/// Parts `Start: 1 2 3 0` or `2) 1 2 3 0`, but not `moves: 2`.
fn split_label(text: &str) -> Option<(&str, &str)> {
    let numbered = || {
        text.split_once(") ").or(text.split_once(". ")).filter(|(number, rest)| {
            number.trim().parse::<u32>().is_ok()
                && cells(rest).nth(3).is_some()
                && !rest.contains('.')
        })
    };
    let (label, data) = text.rsplit_once([':', '=']).or_else(numbered)?;
    let is_tile = |cell: &str| cell.parse::<u8>().is_ok() || cell == "_";
    let is_board = match cells(data).collect::<Vec<_>>()[..] {
        [digits] if is_number(digits) => digits.len() == 9 && digits.contains(['0', '_']),
        ref cells => 2 * cells.iter().filter(|cell| is_tile(cell)).count() > cells.len().max(5),
    };
    let is_name =
        !label.contains(OPENERS) && cells(label).filter(|cell| is_number(cell)).count() <= 1;
    let is_digit_rows =
        data.matches('/').count() == 2 && cells(data).all(|row| is_number(row) && row.len() == 3);
    (is_name && (is_board || is_digit_rows || opens_list(data))).then_some((label, data))
}

/// Mostly words, as against a row of tiles with a slip in it.
fn is_prose(text: &str) -> bool {
    let is_word = |cell: &&str| {
        let is_letters =
            cell.starts_with(char::is_alphabetic) || cell.matches(char::is_alphabetic).count() > 1;
        is_letters && !(STAND_INS.contains(cell) && cell.len() > 1)
    };
    let cells: Vec<_> = cells(text).filter(|cell| has_data(cell)).collect();
    let words = cells.iter().copied().filter(is_word).count();
    let numbers = cells.iter().filter(|cell| cell.parse::<u8>().is_ok()).count();
    let is_list = opens_list(text)
        || text.contains(OPENERS) && self::cells(text).filter(|cell| is_number(cell)).count() > 3;
    // `Puzzle 1` and `h = 5` are prose, but `x 1` and `NaN 1` are rows.
    let has_long_word = cells.iter().any(|cell| is_word(cell) && cell.len() > 3);
    let is_statistic = words > 0 && numbers < 4 && text.contains([':', '=']);
    (words + usize::from(has_long_word) > numbers || is_statistic) && !is_list
}

/// Whether prose could be a row of tiles with slips in it, or hide a board.
fn could_be_row(text: &str) -> bool {
    cells(text).all(|cell| cell.chars().count() <= 5)
        || cells(text).any(|cell| is_number(cell) && cell.len() == 9)
}

impl Record {
    pub(super) fn rows(&self) -> Vec<Row<'_>> {
        let lists = self.text.split(ends_row).map(|piece| match piece.rsplit_once(OPENERS) {
            // What comes before a list is a comma or a name, such as `array` or `board =`.
            Some((before, list)) if !before.contains(char::is_numeric) => list,
            _ => piece,
        });
        let rows = lists.flat_map(matlab_rows).filter(|row| has_data(row));
        rows.map(|row| Row { line: self.line, cells: split(row) }).collect()
    }
}

pub(super) fn rows(records: &[Record]) -> impl Iterator<Item = Row<'_>> {
    records.iter().flat_map(Record::rows)
}

/// The cells that are not empty.
pub(super) fn filled<'a>(cells: &[&'a str]) -> impl Iterator<Item = &'a str> {
    cells.iter().copied().filter(|cell| !cell.is_empty())
}

/// Semicolons end rows where something else parts the cells: `1 2; 3 0`.
fn matlab_rows(text: &str) -> Vec<&str> {
    let rows: Vec<_> = text.split(';').filter(|row| has_data(row)).collect();
    let has_cells = |row: &&str| filled(&split(row)).count() > 1;
    if rows.len() > 1 && rows.iter().all(has_cells) { rows } else { vec![text] }
}

fn split(text: &str) -> Vec<&str> {
    // Beside any other delimiter, a tab only lines up the cells.
    let is_visible = |c: char| is_delimiter(c) && c != '\t';
    let has_visible = text.contains(is_visible);
    let mut row = Vec::new();
    for field in text.split(|c| if has_visible { is_visible(c) } else { c == '\t' }) {
        let cells_before = row.len();
        row.extend(field.split(is_space).filter(|cell| !cell.is_empty()));
        if row.len() == cells_before {
            row.push("");
        }
    }
    row
}
