//! The characters that draw a square, and the words that name one.

use std::borrow::Cow;

use crate::formats::table::Dialect;
use crate::formats::table::cell::{self, Cell, EMPTY};
use crate::queens::Square;

pub(super) const KEY: &str = "use Q, x (blocked) or . (free)";

/// What `True` draws. Unlike a `Q`, it is no board when it stands alone.
pub(super) const TRUE: char = '✓';

pub(super) const DIALECT: Dialect = Dialect {
    marks: drawn,
    // A square such as `hl` has a slip in its rank.
    is_value: |word| {
        chess_square(&word.replace(['l', 'O', '?'], "1")).is_some() || fen(word).is_some()
    },
    draws_hash,
    costs: &[],
    fields: &["board", "solution", "solutions", "queens", "boards", "q"],
    side_field: None,
    may_be_huge: true,
    forms: "a list of rows, (row, column) pairs, chess squares or a grid",
};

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
        0 | EMPTY => Some(Mark::Free),
        1 => Some(Mark::Queen),
        _ => match cell::character(cell)?.to_ascii_uppercase() {
            'Q' | 'G' | '♛' | '♕' | '👑' | '👸' | TRUE => Some(Mark::Queen),
            'X' => Some(Mark::Blocked),
            '.' | '-' | '_' | '–' | '·' | '•' | '⋅' | '□' | '☐' | '◻' | '⬜' => {
                Some(Mark::Free)
            }
            '*' | '#' | '+' | '@' | 'O' | '■' | '◼' | '⬛' | '●' | '░' | '▒' | '▓' | '█' => {
                Some(Mark::Shaded)
            }
            _ => None,
        },
    }
}

/// A row of dots with one slip in it is drawn too, so that the slip can be named.
fn drawn(word: &str) -> Option<Cow<'_, str>> {
    let is_mark = |character: char| mark(cell::of_character(character)).is_some();
    if word.starts_with(|first: char| first.is_ascii_digit()) && word.parse::<f64>().is_ok() {
        return None;
    } else if word.eq_ignore_ascii_case("true") || word.eq_ignore_ascii_case("false") {
        return Some(if word.len() == 4 { TRUE.to_string().into() } else { ".".into() });
    }
    // qsolve draws a `!` after a queen that is attacked.
    let marks: Cow<str> = if word.contains('!') {
        word.replace("Q!", "Q").replace("G!", "G").into()
    } else {
        word.into()
    };
    let slips = marks.chars().filter(|&character| !is_mark(character)).count();
    let has_slip = slips == 1
        && marks.matches(['.', '#']).count() > 1
        && !marks.contains(['/', ' ', ','])
        && !marks.contains(char::is_numeric);
    let is_name = marks.ends_with(['0', '1']) && (marks.len() < 4 || marks.parse::<f64>().is_ok());
    (!marks.is_empty() && !is_name && (slips == 0 || has_slip)).then_some(marks)
}

/// A `#` is a square in a line that draws several, beside at most two labels or a slip.
fn draws_hash(line: &str) -> bool {
    let words = line.split([' ', '\t', ',', ';', '|']).filter(|word| !word.is_empty());
    let (marks, others): (Vec<_>, Vec<_>) = words.partition(|word| drawn(word).is_some());
    let is_label = |word: &&str| word.len() <= 3;
    marks.concat().chars().count() > 2 && others.len() <= 2 && others.iter().all(is_label)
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

/// The size and the queens of a position in Forsyth-Edwards notation, which counts the free
/// squares: `1Q2/3Q/Q3/2Q1`.
pub(super) fn fen(word: &str) -> Option<(usize, Vec<Square>)> {
    if !word.contains('/') || !word.contains(['Q', 'q']) {
        return None;
    }
    let (n, mut queens) = (word.split('/').count(), Vec::new());
    for (row, rank) in (0..).zip(word.split('/')) {
        let mut column = 0_u32;
        for (index, free) in rank.split(['Q', 'q']).enumerate() {
            if index > 0 {
                queens.push(Square { column, row });
                column += 1;
            }
            column += if free.is_empty() { 0 } else { free.parse::<u8>().ok()?.into() };
        }
        if column as usize != n {
            return None;
        }
    }
    Some((n, queens))
}
