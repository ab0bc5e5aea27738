//! What is taken out of a line, or written another way, before its values are looked for.

use crate::files::spreadsheet_error;
use crate::formats::queens::marks;
use crate::formats::tokens::{Kind, Token, tokens};

/// A line without its comment, and the comment. A `#` may be a square too, or number a board.
pub(super) fn split_comment(line: &str) -> (&str, &str) {
    let Some((text, comment)) = line.split_once('#') else { return (line, "") };
    let has_digit = |text: &str| text.contains(|c: char| c.is_ascii_digit());
    let after_digits = comment.trim_start_matches(|c: char| c.is_ascii_digit());
    let numbers_a_board = after_digits.len() < comment.len()
        && !has_digit(text)
        && (after_digits.starts_with(':') || after_digits.starts_with(" ["));
    let is_square = marks::is_drawing(&tokens(line))
        && (line.trim_start().starts_with(char::is_numeric) || !has_digit(comment))
        && (!comment.trim().is_empty() || text.contains('Q'));
    let is_lisp_vector = text.trim().is_empty() && comment.starts_with('(');
    let is_lost_value = spreadsheet_error(comment).is_some();
    if is_square || numbers_a_board || is_lisp_vector || is_lost_value {
        (line, "")
    } else {
        (text, comment)
    }
}

/// A plain drawing for a position in FEN, or for a row in which qsolve marked attacks with `!`.
pub(super) fn redrawn(line: &str) -> Option<String> {
    from_fen(line)
        .or_else(|| line.contains('!').then(|| line.replace("Q!", "Q ").replace("G!", "G ")))
}

/// Forsyth-Edwards notation counts the free squares: `1Q2/3Q/Q3/2Q1 w - - 0 1`.
fn from_fen(line: &str) -> Option<String> {
    if !line.contains('/') {
        return None;
    }
    let is_position = |word: &&str| {
        word.contains('/')
            && word.contains(['Q', 'q'])
            && word.chars().all(|c| c.is_ascii_digit() || "Qq/".contains(c))
    };
    let free_squares = |count: &str| match count {
        "" => Some(String::new()),
        _ if count.starts_with('0') => None,
        _ => Some(".".repeat(count.parse::<u8>().ok()?.into())),
    };
    let draw = |rank: &str| {
        let gaps: Vec<_> = rank.split(['Q', 'q']).map(free_squares).collect::<Option<_>>()?;
        Some(gaps.join("Q") + "/")
    };
    line.split([' ', '"']).find(is_position)?.split('/').map(draw).collect()
}

/// The tokens of a line, without what programming languages wrap around values. `depth` brackets
/// are open before it.
pub(super) fn unwrapped(line: &str, mut depth: usize) -> Vec<Token<'_>> {
    let all = tokens(line);
    let draws_boxes = !line.contains(',') && line.contains("[ ]") && line.matches('[').count() > 2;
    let (mut kept, mut rest) = (Vec::with_capacity(all.len()), &all[..]);
    if depth == 0
        && let Some(length) = number_of_board(rest)
    {
        kept.extend([rest[0], Token { kind: Kind::Label, ..rest[length - 1] }]);
        rest = &rest[length..];
    }
    while !rest.is_empty() {
        let (token, length) = unwrap_first(rest, depth, draws_boxes);
        match token.map(|token| token.kind) {
            Some(Kind::Open) => depth += 1,
            Some(Kind::Close) => depth = depth.saturating_sub(1),
            _ => {}
        }
        kept.extend(token);
        rest = &rest[length..];
    }
    kept
}

/// How many tokens the `1)` or `1.` before a board takes.
fn number_of_board(tokens: &[Token]) -> Option<usize> {
    tokens.first()?.number()?;
    match tokens {
        [_, close, ..] if close.kind == Kind::Close => Some(2),
        [first, second, _, _, ..] if first.text.ends_with('.') && !second.text.contains('.') => {
            second.number().map(|_| 1)
        }
        _ => None,
    }
}

/// The token, if any, that the first few stand for, and how many those are.
#[inline]
fn unwrap_first<'a>(
    tokens: &[Token<'a>],
    depth: usize,
    draws_boxes: bool,
) -> (Option<Token<'a>>, usize) {
    use Kind::{Close, Constructor, Delimiter, Label, Number, Open, Word};
    let (first, is_in_list) = (tokens[0], depth > 0);
    let kind = |index: usize| tokens.get(index).map(|token| token.kind);
    let is_square = |word: Token| word.text.chars().count() == 1 && marks::is_drawing(&[word]);
    match (first.kind, kind(1), kind(2), kind(3)) {
        (Number(_) | Delimiter, ..) => (Some(first), 1),
        // np.int64(3)
        (Constructor, Some(Open), Some(Number(_)), Some(Close))
            if is_in_list && kind(4) != Some(Label) =>
        {
            (Some(tokens[2]), 4)
        }
        // [3], (Q) and [ ]
        (Open, Some(Number(_)), Some(Close), _) if is_in_list => (Some(tokens[1]), 3),
        (Open, Some(Word), Some(Close), _) if is_square(tokens[1]) => (Some(tokens[1]), 3),
        (Open, Some(Close), ..) if draws_boxes => (Some(Token { kind: Word, text: "." }), 2),
        // The labels [3,] and [,3] of R's matrices
        (Open, Some(Number(_)), Some(Delimiter), Some(Close))
            if !is_in_list && kind(4).is_some() =>
        {
            (Some(tokens[1]), 4)
        }
        (Open, Some(Delimiter), Some(Number(_)), Some(Close)) if !is_in_list => {
            (Some(tokens[2]), 4)
        }
        // dtype=int32, and the index set 1..8 of MiniZinc's array1d
        (Word, Some(Label), Some(Word), _) if is_in_list && first.text == "dtype" => (None, 3),
        (Word, Some(Delimiter), ..) if is_in_list && is_index_set(first.text) => (None, 2),
        _ => (Some(first), 1),
    }
}

fn is_index_set(word: &str) -> bool {
    let Some(("0" | "1", last)) = word.split_once("..") else { return false };
    last.parse::<u32>().is_ok_and(|last| last > 1)
}
