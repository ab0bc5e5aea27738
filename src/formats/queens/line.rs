//! Tells the values on a line from the words around them, and a line of values from prose.

use std::ops::Range;

use super::block::{Aside, Spelling};
use super::marks::{self, Mark};
use super::pairs::chess_square;
use crate::files::spreadsheet_error;
use crate::formats::tokens::{Kind, Token, is_bits, tokens};

const A_ROW: &str = "a row, which is a whole number from 0";

pub(super) enum Content<'t, 'a> {
    Prose,
    /// It looks like data, and this is what is wrong with it.
    Doubtful(String),
    Values(Values<'t, 'a>),
}

pub(super) struct Values<'t, 'a> {
    pub spelling: Spelling,
    pub tokens: &'t [Token<'a>],
    pub aside: Option<Aside>,
    /// Whether words follow the values.
    pub has_remark: bool,
}

/// A line without its comment, and the comment. A `#` may be a square too, or number a board.
pub(super) fn split_comment(line: &str) -> (&str, &str) {
    let Some((text, comment)) = line.split_once('#') else { return (line, "") };
    let after_digits = comment.trim_start_matches(|c: char| c.is_ascii_digit());
    let numbers_a_board = after_digits.len() < comment.len()
        && !text.contains(|c: char| c.is_ascii_digit())
        && (after_digits.starts_with(':') || after_digits.starts_with(" ["));
    let has_digit = |text: &str| text.contains(|c: char| c.is_ascii_digit());
    let is_square = marks::is_drawing(&tokens(line))
        && (line.trim_start().starts_with(char::is_numeric) || !has_digit(comment))
        && (!comment.trim().is_empty() || text.contains('Q'));
    // `#(1 3 0 2)` is a vector in Lisp.
    if is_square
        || numbers_a_board
        || text.trim().is_empty() && comment.starts_with('(')
        || spreadsheet_error(comment.as_bytes()).is_some()
    {
        (line, "")
    } else {
        (text, comment)
    }
}

/// The tokens of a line, without what programming languages wrap around values.
pub(super) fn plain_tokens(line: &str, mut depth: usize) -> Vec<Token<'_>> {
    use Kind::{Close, Constructor, Delimiter, Label, Number, Open, Word};
    let all = tokens(line);
    let draws_cells = line.contains("[ ]") && line.matches('[').count() > 2 && !line.contains(',');
    let (mut plain, mut rest) = (Vec::with_capacity(all.len()), &all[..]);
    while let Some(&first) = rest.first() {
        let is_first = rest.len() == all.len();
        let kind = |index: usize| rest.get(index).map(|token| token.kind);
        let is_square = |index: usize| {
            rest[index].text.chars().count() == 1 && marks::is_drawing(&rest[index..=index])
        };
        let (kept, used) = match (first.kind, kind(1), kind(2), kind(3)) {
            (Number(_), Some(Delimiter), ..) | (Delimiter, ..) => (Some(first), 1),
            // np.int64(3), [3], (Q), [ ], and the labels [3,] and [,3] of R's matrices
            (Constructor, Some(Open), Some(Number(_)), Some(Close))
                if depth > 0 && kind(4) != Some(Label) =>
            {
                (Some(rest[2]), 4)
            }
            (Open, Some(Number(_)), Some(Close), _) if depth > 0 => (Some(rest[1]), 3),
            (Open, Some(Word), Some(Close), _) if is_square(1) => (Some(rest[1]), 3),
            (Open, Some(Close), ..) if draws_cells => (Some(Token { kind: Word, text: "." }), 2),
            (Open, Some(Number(_)), Some(Delimiter), Some(Close))
                if depth == 0 && rest.len() > 4 =>
            {
                (Some(rest[1]), 4)
            }
            (Open, Some(Delimiter), Some(Number(_)), Some(Close)) if depth == 0 => {
                (Some(rest[2]), 4)
            }
            // dtype=int32, and the index set 1..8 of MiniZinc's array1d
            (Word, Some(Label), Some(Word), _) if depth > 0 && first.text == "dtype" => (None, 3),
            (Word, Some(Delimiter), ..) if depth > 0 && is_range(first.text) => (None, 2),
            // The number of a board: 1) or 1.
            (Number(_), Some(Close), ..) if is_first && depth == 0 => {
                plain.push(first);
                (Some(Token { kind: Label, ..rest[1] }), 2)
            }
            (Number(_), Some(Number(_)), Some(_), Some(_))
                if is_first
                    && depth == 0
                    && first.text.ends_with('.')
                    && !rest[1].text.contains('.') =>
            {
                plain.push(first);
                (Some(Token { kind: Label, ..first }), 1)
            }
            _ => (Some(first), 1),
        };
        match kept.map(|token| token.kind) {
            Some(Open) => depth += 1,
            Some(Close) => depth = depth.saturating_sub(1),
            _ => {}
        }
        plain.extend(kept);
        rest = &rest[used..];
    }
    plain
}

fn is_range(word: &str) -> bool {
    word.split_once("..").is_some_and(|(from, to)| {
        matches!(from, "0" | "1") && to.parse::<u32>().is_ok_and(|to| to > 1)
    })
}

/// What a line holds, where `depth` brackets are open before it.
pub(super) fn content<'t, 'a>(tokens: &'t [Token<'a>], depth: usize) -> Content<'t, 'a> {
    let range = bracketed(tokens, depth).unwrap_or_else(|| after_label(tokens));
    let (before, values, after) =
        (&tokens[..range.start], &tokens[range.clone()], &tokens[range.end..]);
    let count = values.iter().filter(|token| is_value(token)).count();
    let is_open = depth + count_of(values, Kind::Open) > count_of(values, Kind::Close);
    let is_labelled = before.iter().any(|it| it.is_content() && it.kind != Kind::Constructor);
    let is_answer = matches!(values, [only] if only.is_one_of(&["true", "false"]));
    let spelling = match spelling(values) {
        Err(cause) if depth > 0 => return Content::Doubtful(cause),
        Ok(spelling) if depth > 0 || is_open || !is_labelled && count > 0 => spelling,
        Ok(spelling @ Spelling::Drawn)
            if !is_labelled || values.iter().map(|it| it.text.len()).sum::<usize>() > 3 =>
        {
            spelling
        }
        Ok(spelling @ Spelling::Chess) => spelling,
        Ok(spelling @ Spelling::Numbers) if count > 1 => spelling,
        Ok(Spelling::Numbers) if !is_labelled && count_of(values, Kind::Open) > 0 => {
            Spelling::Numbers
        }
        Err(cause) if looks_like_data(values) && (count > 1 || !is_labelled && !is_answer) => {
            return Content::Doubtful(cause);
        }
        _ if !has_run_of_values(tokens) && !has_indices(tokens) => return Content::Prose,
        _ => return Content::Doubtful(stray(tokens)),
    };
    // A name may end in a number, but no value may be lost with the words around a list.
    let is_square = |token: &Token| chess_square(token.text).is_some();
    let names_a_square = before.iter().any(is_square)
        && (spelling == Spelling::Chess || before.last().is_some_and(is_square));
    let loses_values = names_a_square
        || after.iter().any(is_square)
        || looks_like_data(after)
        || has_run_of_values(before)
        || !before.iter().any(Token::is_word)
            && before.iter().filter(|it| is_value(it)).count() > 1;
    if loses_values {
        return Content::Doubtful("values stand outside the list on this line".to_owned());
    }
    let is_few = count < 3 || !could_be_rows(values);
    let is_aside = is_labelled && is_few && !is_open && spelling != Spelling::Drawn;
    let has_remark = after.iter().any(|token| token.is_word() && token.text != ".");
    Content::Values(Values {
        spelling,
        tokens: values,
        aside: is_aside.then(|| Aside::named(before)),
        has_remark,
    })
}

fn count_of(tokens: &[Token], kind: Kind) -> usize {
    tokens.iter().filter(|token| token.kind == kind).count()
}

/// From the first bracket that holds values to the last.
fn bracketed(tokens: &[Token], mut depth: usize) -> Option<Range<usize>> {
    let mut range = (depth > 0).then_some(0..0);
    let (mut start, mut is_continued) = (0, depth > 0);
    for (index, token) in tokens.iter().enumerate() {
        match token.kind {
            Kind::Open if depth == 0 => (start, depth) = (index, 1),
            Kind::Open => depth += 1,
            Kind::Close if depth > 1 => depth -= 1,
            Kind::Close if depth == 1 => {
                depth = 0;
                if std::mem::take(&mut is_continued) || holds_values(&tokens[start..index]) {
                    range.get_or_insert(start..0).end = index + 1;
                }
            }
            _ => {}
        }
    }
    let rest = &tokens[start..];
    if depth > 0 && (is_continued || holds_values(rest) || spelling(rest).is_ok()) {
        range.get_or_insert(start..0).end = tokens.len();
    }
    range
}

/// `(x, 3)` does, slip and all; `[8]` and `(3 ms, seed 1)` do not.
fn holds_values(group: &[Token]) -> bool {
    let is_plain = |field: &[Token]| {
        field.iter().any(is_value)
            && field.iter().all(|token| is_value(token) || !token.is_content())
    };
    let is_several = group.iter().filter(|token| token.is_content()).nth(1).is_some();
    is_several
        && (group.split(|token| token.kind == Kind::Delimiter).any(is_plain)
            || looks_like_data(group))
        || marks::is_drawing(group)
}

/// What follows `Solution 1:`, up to a remark in brackets.
fn after_label(tokens: &[Token]) -> Range<usize> {
    let remark = tokens.iter().rposition(|token| token.kind == Kind::Open);
    let is_remark = |&start: &usize| {
        start > 2
            && tokens[start..].iter().any(Token::is_word)
            && tokens.last().is_some_and(|it| it.kind == Kind::Close)
    };
    let end = remark.filter(is_remark).unwrap_or(tokens.len());
    tokens[..end].iter().rposition(|token| token.kind == Kind::Label).map_or(0, |at| at + 1)..end
}

/// The one spelling of all these tokens, or what stands in the way.
pub(super) fn spelling(tokens: &[Token]) -> Result<Spelling, String> {
    let is_wrapper = |token: &Token| token.kind == Kind::Constructor && !is_value(token);
    let is_square = |token: &Token| chess_square(token.text).is_some();
    let content = || {
        tokens.iter().filter(|it| (it.is_content() || it.kind == Kind::Label) && !is_wrapper(it))
    };
    let Some(odd) = content().find(|token| token.number().is_none()) else {
        return Ok(Spelling::Numbers);
    };
    if content().next().is_some_and(is_square) {
        return match content().find(|token| !is_square(token)) {
            Some(odd) => Err(odd.is_not("a square such as b4")),
            None => Ok(Spelling::Chess),
        };
    }
    let unwrapped: Vec<_> = content().copied().collect();
    if count_of(&unwrapped, Kind::Label) == 0 && marks::is_drawing(&unwrapped) {
        Ok(Spelling::Drawn)
    } else {
        Err(odd.is_not(A_ROW))
    }
}

/// A number or a square, or a word that was surely meant as one, such as `-1`, `2.5` or `#N/A`.
fn is_value(token: &Token) -> bool {
    let text = token.text;
    let is_marks = || text.chars().all(|c| marks::mark(marks::cell(c)).is_some());
    let has_queen = || text.chars().any(|c| marks::mark(marks::cell(c)) == Some(Mark::Queen));
    token.number().is_some()
        || token.is_word()
            && (text.parse::<f64>().is_ok()
                || is_bits(text)
                || chess_square(text).is_some()
                || token.kind == Kind::Word
                    && (is_marks() && has_queen() || token.is_one_of(&["true", "false"]))
                || text
                    .strip_prefix('#')
                    .is_some_and(|it| spreadsheet_error(it.as_bytes()).is_some()))
}

/// Prose may hold a number or two, but a line that is mostly values is data, typos and all.
fn looks_like_data(tokens: &[Token]) -> bool {
    let values = tokens.iter().filter(|token| is_value(token)).count();
    match tokens.iter().filter(|token| token.is_word() && !is_value(token)).count() {
        0 => values > 0,
        words => values > words.max(2) && could_be_rows(tokens) || has_run_of_values(tokens),
    }
}

/// Whether a board could hide in a sentence.
fn has_run_of_values(tokens: &[Token]) -> bool {
    let mut runs = tokens.split(|it| it.is_word() && !is_value(it) || it.kind == Kind::Label);
    runs.any(|run| {
        run.iter()
            .filter(|token| token.number().is_some() || chess_square(token.text).is_some())
            .count()
            >= 4
            && could_be_rows(run)
    })
}

/// Whether a line is like `x[0] = 1 x[1] = 3`, whatever its values.
fn has_indices(tokens: &[Token]) -> bool {
    let names = tokens.split(|token| token.kind == Kind::Label).rev().skip(1);
    let lasts = names.filter_map(|name| name.iter().rfind(|token| token.is_content()));
    lasts.filter(|last| last.text.ends_with(|c: char| c.is_ascii_digit())).count() >= 3
        && could_be_rows(tokens)
}

/// Dates, counts and times are mostly too high for a board of so few queens.
fn could_be_rows(tokens: &[Token]) -> bool {
    let count = tokens.iter().filter(|token| token.is_content()).count();
    let too_high =
        tokens.iter().filter_map(Token::number).filter(|&it| it as usize > count).count();
    count > 16 || 2 * too_high < count
}

fn stray(tokens: &[Token]) -> String {
    let word = tokens.iter().find(|token| token.is_word());
    word.map_or_else(|| "this is no list of rows".to_owned(), |word| word.is_not(A_ROW))
}
