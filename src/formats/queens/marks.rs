//! The characters that draw a square, and how a cell holds one.

use crate::formats::tokens::{Token, contents, is_bits};
use crate::notation::Quoted;
use crate::queens::LARGEST_N;

pub(super) const KEY: &str = "use Q, x (blocked) or . (free)";

/// A number, or a character above [`FIRST_CHARACTER`]. A list of numbers is then a board as it is.
pub(super) type Cell = u32;

/// Characters take the highest values, which no number on a board reaches.
const FIRST_CHARACTER: Cell = Cell::MAX - char::MAX as Cell;
const _: () = assert!(FIRST_CHARACTER as u64 > LARGEST_N);

/// A spreadsheet's empty cell.
pub(super) const EMPTY: Cell = cell(' ');

pub(super) const fn cell(character: char) -> Cell {
    match character {
        '0' => 0,
        '1' => 1,
        _ => FIRST_CHARACTER + character as u32,
    }
}

pub(super) fn character(cell: Cell) -> Option<char> {
    char::from_u32(cell.checked_sub(FIRST_CHARACTER)?)
}

/// A cell as it was typed.
pub(super) fn text(cell: Cell) -> String {
    character(cell).map_or_else(|| cell.to_string(), String::from)
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Mark {
    Queen,
    Blocked,
    Free,
    /// Free on a board, but in an instance it might as well mean blocked.
    Shaded,
}

pub(super) fn mark(cell: Cell) -> Option<Mark> {
    match cell {
        0 | EMPTY => return Some(Mark::Free),
        1 => return Some(Mark::Queen),
        _ => {}
    }
    match character(cell)?.to_ascii_uppercase() {
        'Q' | 'G' | '♛' | '♕' | '👑' | '👸' => Some(Mark::Queen),
        'X' => Some(Mark::Blocked),
        '.' | '-' | '_' | '–' | '·' | '•' | '⋅' | '□' | '☐' | '◻' | '⬜' => {
            Some(Mark::Free)
        }
        '*' | '#' | '+' | '@' | 'O' | '■' | '◼' | '⬛' | '●' | '░' | '▒' | '▓' | '█' => {
            Some(Mark::Shaded)
        }
        _ => None,
    }
}

pub(super) fn mark_of(character: char) -> Option<Mark> {
    mark(cell(character))
}

/// The cause of an error, where `text` stands among the squares of a grid.
pub(super) fn no_square(text: &str) -> String {
    format!("{} is no square; {KEY}", Quoted(text))
}

/// The characters that a word draws. A matrix of truth values is a drawing too.
pub(super) fn drawn<'a>(word: &Token<'a>) -> &'a str {
    match word.text {
        _ if word.is_one_of(&["true"]) => "Q",
        _ if word.is_one_of(&["false"]) => ".",
        text => text,
    }
}

fn draws_one_square(token: &Token) -> bool {
    drawn(token).chars().nth(1).is_none()
}

/// Whether these tokens draw rows of squares, which may have labels at their ends, or a typo.
pub(super) fn is_drawing(tokens: &[Token]) -> bool {
    let content: Vec<_> = contents(tokens).collect();
    if only_looks_drawn(&content) {
        return false;
    }
    let (mut squares, mut unknown) = (Vec::new(), 0);
    for (index, token) in content.iter().enumerate() {
        let is_at_end = index == 0 || index + 1 == content.len();
        match token.number() {
            Some(number) if is_at_end || number <= 1 || is_bits(token.text) => continue,
            None if !is_numeric(token.text) => {}
            _ => return false,
        }
        let is_label = is_at_end && content.len() > 3 && draws_one_square(token);
        for square in drawn(token).chars().filter(|&character| character != '/') {
            squares.push(square);
            unknown += usize::from(!is_label && mark_of(square).is_none());
        }
    }
    if unknown == 0 || squares.len() < 4 {
        return unknown == 0 && !squares.is_empty();
    }
    let has_typo = unknown <= 1 + squares.len() / 16
        && squares.contains(&'.')
        && !squares.iter().any(char::is_ascii_digit);
    has_typo || content.iter().copied().all(draws_one_square) && has_marks_of_its_own(squares)
}

/// A lone `True`, the size `8 x 8` and the title `--- 1 ---` are no rows.
fn only_looks_drawn(content: &[&Token]) -> bool {
    match content {
        [answer] => answer.is_truth_value(),
        [left, middle, right] if middle.is_one_of(&["x"]) => {
            left.number() > Some(1) && right.number().is_some()
        }
        [left, middle, right] if middle.number().is_some() => {
            left.is_word() && !draws_one_square(left) && !draws_one_square(right)
        }
        _ => false,
    }
}

/// Whether a word is a number of some kind, such as `-1`, `0.5s` or `x2`, and so no drawing.
fn is_numeric(word: &str) -> bool {
    word.parse::<f64>().is_ok() && !is_bits(word)
        || word.contains(|character| matches!(character, '2'..='9'))
        || word.starts_with("0.")
}

/// Whether a row has a queen, and at most two other characters for the light and dark squares.
fn has_marks_of_its_own(mut squares: Vec<char>) -> bool {
    squares.sort_unstable();
    squares.dedup();
    squares.len() <= 3 && squares.into_iter().any(|square| mark_of(square) == Some(Mark::Queen))
}

/// The column and the rank of `b4`, `Qb4` or `♛b4`.
pub(super) fn chess_square(word: &str) -> Option<(u32, u32)> {
    let letters = word.trim_end_matches(|c: char| c.is_ascii_digit());
    let mut piece = letters.chars();
    let file = piece.next_back().filter(char::is_ascii_alphabetic)?.to_ascii_lowercase();
    if !matches!(piece.as_str(), "" | "Q" | "q" | "♛" | "♕") {
        return None;
    }
    Some((file as u32 - 'a' as u32, word[letters.len()..].parse().ok()?))
}
