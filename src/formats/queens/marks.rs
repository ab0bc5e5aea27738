//! The characters that draw a square, and how a cell holds one.

use crate::formats::tokens::{Token, is_bits};

/// A number, or a character above [`FIRST_CHARACTER`]. A list of numbers is then a board as it is.
pub(super) type Cell = u32;

const FIRST_CHARACTER: Cell = 4_100_000_000;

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

/// The characters that a word draws. A matrix of truth values is a drawing too.
pub(super) fn drawn<'a>(word: &Token<'a>) -> &'a str {
    match word.text {
        _ if word.is_one_of(&["true"]) => "Q",
        _ if word.is_one_of(&["false"]) => ".",
        text => text,
    }
}

/// Whether these tokens draw rows of squares, which may have labels at their ends, or a typo.
pub(super) fn is_drawing(tokens: &[Token]) -> bool {
    let content: Vec<_> = tokens.iter().filter(|token| token.is_content()).collect();
    if matches!(content[..], [answer] if answer.is_one_of(&["true", "false"])) {
        return false;
    }
    let is_single = |token: &Token| drawn(token).chars().nth(1).is_none();
    let (mut squares, mut unknown) = (Vec::new(), 0);
    for (index, token) in content.iter().enumerate() {
        let is_at_end = index == 0 || index + 1 == content.len();
        let is_mark = |character| mark(cell(character)).is_some();
        match token.number() {
            Some(_) if is_at_end => {}
            Some(number) if number <= 1 || is_bits(token.text) => {}
            Some(_) => return false,
            None if token.text.parse::<f64>().is_ok() && !is_bits(token.text) => return false,
            None if token.text.contains(|c| matches!(c, '2'..='9'))
                || token.text.starts_with("0.") =>
            {
                return false;
            }
            None => {
                let is_label = is_at_end && content.len() > 3 && is_single(token);
                squares.extend(drawn(token).chars().filter(|&c| c != '/'));
                unknown +=
                    drawn(token).chars().filter(|&c| !is_label && c != '/' && !is_mark(c)).count();
            }
        }
    }
    // Neither `8 x 8` nor `--- 1 ---` is a row.
    if let [left, middle, right] = content[..] {
        let is_size =
            left.number() > Some(1) && middle.is_one_of(&["x"]) && right.number().is_some();
        if is_size
            || middle.number().is_some() && !is_single(left) && !is_single(right) && left.is_word()
        {
            return false;
        }
    }
    let has_one_typo = unknown <= 1 + squares.len() / 16
        && squares.contains(&'.')
        && !squares.iter().any(char::is_ascii_digit);
    let has_queen = squares.iter().any(|&c| mark(cell(c)) == Some(Mark::Queen));
    let has_own_marks = has_queen && content.iter().all(|token| is_single(token));
    let count = squares.len();
    squares.sort_unstable();
    squares.dedup();
    count > 0 && unknown == 0 || count >= 4 && (has_one_typo || has_own_marks && squares.len() <= 3)
}

/// A line without the `!` that qsolve draws after an attacked queen, if it has one.
pub(super) fn without_attacks(line: &str) -> Option<String> {
    line.contains('!').then(|| line.replace("Q!", "Q ").replace("G!", "G "))
}

/// Rewrites a position in Forsyth-Edwards notation, such as `1Q2/3Q/Q3/2Q1 w - - 0 1`, as a drawing.
pub(super) fn from_fen(line: &str) -> Option<String> {
    let is_position = |word: &&str| {
        word.contains('/')
            && word.contains(['Q', 'q'])
            && word.chars().all(|c| c.is_ascii_digit() || "Qq/".contains(c))
    };
    let mut drawing = String::new();
    for rank in line.split([' ', '"']).find(is_position)?.split('/') {
        for (index, gap) in rank.split(['Q', 'q']).enumerate() {
            if gap.starts_with('0') {
                return None;
            }
            let squares = if gap.is_empty() { 0 } else { gap.parse::<u8>().ok()? };
            drawing += if index > 0 { "Q" } else { "" };
            drawing += &".".repeat(squares.into());
        }
        drawing.push('/');
    }
    Some(drawing)
}
