//! Tells the values on a line from the words around them, and a line of values from prose.

use std::ops::Range;

use crate::files::spreadsheet_error;
use crate::formats::queens::block::{Name, Spelling};
use crate::formats::queens::marks::{self, Mark, chess_square, mark_of};
use crate::formats::tokens::{Kind, Token, contents, count, is_bits};

const A_NUMBER: &str = "a whole number from 0";

pub(super) enum Content<'t, 'a> {
    Prose,
    /// It looks like data, and this is what is wrong with it.
    Doubtful(String),
    Values(Values<'t, 'a>),
}

pub(super) struct Values<'t, 'a> {
    pub spelling: Spelling,
    pub tokens: &'t [Token<'a>],
    pub name: Option<Name>,
    /// Whether words follow the values.
    pub has_remark: bool,
}

/// What a line holds, where `depth` brackets are open before it.
pub(super) fn content<'t, 'a>(tokens: &'t [Token<'a>], depth: usize) -> Content<'t, 'a> {
    let Range { start, end } = bracketed(tokens, depth).unwrap_or_else(|| after_label(tokens));
    let (before, values, after) = (&tokens[..start], &tokens[start..end], &tokens[end..]);
    let is_open = depth + count(values, Kind::Open) > count(values, Kind::Close);
    let is_labelled = contents(before).any(|token| token.kind != Kind::Constructor);
    let spelling = match spelling(values) {
        Ok(spelling) if depth > 0 || is_open || are_data(values, spelling, is_labelled) => spelling,
        Err(cause) if depth > 0 || are_garbled_data(values, is_labelled) => {
            return Content::Doubtful(cause);
        }
        _ if has_run_of_values(tokens) || has_indices(tokens) => {
            let word = tokens.iter().find(|token| token.is_word());
            let cause = word.map(|word| word.is_not(A_NUMBER));
            return Content::Doubtful(cause.unwrap_or("this is no list of numbers".to_owned()));
        }
        _ => return Content::Prose,
    };
    if loses_values(before, spelling, after) {
        return Content::Doubtful("values stand outside the list on this line".to_owned());
    }
    let are_few = || count_values(values) < 3 || !could_be_rows(values);
    let is_named = is_labelled && !is_open && spelling != Spelling::Drawn && are_few();
    let name = is_named.then(|| Name::of(before));
    let has_remark = after.iter().any(|token| token.is_word() && token.text != ".");
    Content::Values(Values { spelling, tokens: values, name, has_remark })
}

/// What a later piece of a long line holds, which can be nothing but values.
pub(super) fn continued<'t, 'a>(tokens: &'t [Token<'a>]) -> Content<'t, 'a> {
    match spelling(tokens) {
        Ok(spelling) => Content::Values(Values { spelling, tokens, name: None, has_remark: false }),
        Err(cause) => Content::Doubtful(cause),
    }
}

/// After a label it takes more to be data: `time: 3` and `blocked: x` are prose.
fn are_data(values: &[Token], spelling: Spelling, is_labelled: bool) -> bool {
    match spelling {
        Spelling::Chess => true,
        Spelling::Drawn => !is_labelled || values.iter().map(|it| it.text.len()).sum::<usize>() > 3,
        _ if is_labelled => count_values(values) > 1,
        _ => values.iter().any(|token| is_value(token) || token.kind == Kind::Open),
    }
}

fn are_garbled_data(values: &[Token], is_labelled: bool) -> bool {
    let is_answer = matches!(values, [only] if only.is_truth_value());
    looks_like_data(values) && (count_values(values) > 1 || !is_labelled && !is_answer)
}

/// A label may end in a number, but no value may be lost with the words around a list.
fn loses_values(before: &[Token], spelling: Spelling, after: &[Token]) -> bool {
    let loses_square = match spelling {
        Spelling::Chess => before.iter().any(is_chess_square),
        _ => before.last().is_some_and(is_chess_square),
    };
    loses_square
        || after.iter().any(is_chess_square)
        || looks_like_data(after)
        || has_run_of_values(before)
        || !before.iter().any(Token::is_word) && count_values(before) > 1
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
    let is_plain = |field: &[Token]| field.iter().any(is_value) && contents(field).all(is_value);
    let has_plain_field = || group.split(|token| token.kind == Kind::Delimiter).any(is_plain);
    let is_several = contents(group).nth(1).is_some();
    is_several && (has_plain_field() || looks_like_data(group)) || marks::is_drawing(group)
}

/// What follows `Solution 1:`, up to a remark in brackets.
fn after_label(tokens: &[Token]) -> Range<usize> {
    let last = |tokens: &[Token], kind| tokens.iter().rposition(|token| token.kind == kind);
    let is_remark = |&start: &usize| {
        start > 2
            && tokens[start..].iter().any(Token::is_word)
            && tokens.last().is_some_and(|token| token.kind == Kind::Close)
    };
    let end = last(tokens, Kind::Open).filter(is_remark).unwrap_or(tokens.len());
    last(&tokens[..end], Kind::Label).map_or(0, |label| label + 1)..end
}

/// The one spelling of all these tokens, or what stands in the way.
fn spelling(tokens: &[Token]) -> Result<Spelling, String> {
    let matters = |token: &&Token| match token.kind {
        Kind::Number(_) | Kind::Word | Kind::Label => true,
        Kind::Constructor => is_value(token),
        Kind::Open | Kind::Close | Kind::Delimiter => false,
    };
    let Some(no_number) = tokens.iter().filter(matters).find(|it| it.number().is_none()) else {
        return Ok(Spelling::Numbers);
    };
    let tokens: Vec<_> = tokens.iter().filter(matters).copied().collect();
    match tokens.iter().position(|token| !is_chess_square(token)) {
        None => Ok(Spelling::Chess),
        Some(index @ 1..) => Err(tokens[index].is_not("a square such as b4")),
        _ if count(&tokens, Kind::Label) == 0 && marks::is_drawing(&tokens) => Ok(Spelling::Drawn),
        _ => Err(no_number.is_not(A_NUMBER)),
    }
}

/// The first word on a line that also draws a row of squares, as where notes stand beside a grid.
/// Free squares alone could be the dots of a title, unless the row above is as wide.
pub(super) fn word_among_squares<'a>(
    tokens: &[Token<'a>],
    width_above: Option<usize>,
) -> Option<&'a str> {
    let is_text = |token: &Token| {
        token.is_content() && (!is_marks(token) || token.text.contains(char::is_numeric))
    };
    let is_row = |run: &[Token]| {
        let marks = || contents(run).flat_map(|token| token.text.chars()).filter_map(mark_of);
        let is_empty_cell = |pair: &&[Token; 2]| count(&pair[..], Kind::Delimiter) == 2;
        let is_indented = tokens.starts_with(run) && run[0].kind == Kind::Delimiter;
        let width = marks().count()
            + run.array_windows().filter(is_empty_cell).count()
            + usize::from(is_indented);
        let is_marked = marks().any(|mark| matches!(mark, Mark::Queen | Mark::Blocked));
        width >= 4 && (is_marked || Some(width) == width_above)
    };
    // A spreadsheet pads its titles with empty cells.
    let unpadded = &tokens[..=tokens.iter().rposition(Token::is_content)?];
    // A single letter may label the row.
    let word =
        unpadded.iter().find(|it| it.kind == Kind::Word && is_text(it) && it.text.len() > 1)?;
    unpadded.split(is_text).any(|run| !run.is_empty() && is_row(run)).then_some(word.text)
}

fn is_marks(token: &Token) -> bool {
    token.kind == Kind::Word && token.text.chars().all(|character| mark_of(character).is_some())
}

fn is_chess_square(token: &Token) -> bool {
    chess_square(token.text).is_some()
}

/// A number or a square, or a word that was surely meant as one, such as `-1`, `2.5` or `#N/A`.
fn is_value(token: &Token) -> bool {
    let text = token.text;
    if !token.is_word() {
        return token.number().is_some();
    }
    text.parse::<f64>().is_ok()
        || is_bits(text)
        || is_chess_square(token)
        || is_marks(token) && text.chars().any(|character| mark_of(character) == Some(Mark::Queen))
        || token.kind == Kind::Word && token.is_truth_value()
        || text.strip_prefix('#').and_then(spreadsheet_error).is_some()
}

fn count_values(tokens: &[Token]) -> usize {
    tokens.iter().filter(|token| is_value(token)).count()
}

/// Prose may hold a number or two, but a line that is mostly values is data, typos and all.
fn looks_like_data(tokens: &[Token]) -> bool {
    let values = count_values(tokens);
    match contents(tokens).count() - values {
        0 => values > 0,
        words => values > words.max(2) && could_be_rows(tokens) || has_run_of_values(tokens),
    }
}

/// Whether a board could hide in a sentence.
fn has_run_of_values(tokens: &[Token]) -> bool {
    let is_queen = |token: &&Token| token.number().is_some() || is_chess_square(token);
    let mut runs = tokens.split(|it| it.is_word() && !is_value(it) || it.kind == Kind::Label);
    runs.any(|run| run.iter().filter(is_queen).count() >= 4 && could_be_rows(run))
}

/// Whether a line is like `x[0] = 1 x[1] = 3`, whatever its values.
fn has_indices(tokens: &[Token]) -> bool {
    let labels = tokens.split(|token| token.kind == Kind::Label).rev().skip(1);
    let is_indexed = |label: &&[Token]| {
        contents(label).last().is_some_and(|it| it.text.ends_with(|c: char| c.is_ascii_digit()))
    };
    labels.filter(is_indexed).count() >= 3 && could_be_rows(tokens)
}

/// Dates, counts and times are mostly too high for a board of so few queens.
fn could_be_rows(tokens: &[Token]) -> bool {
    let n = contents(tokens).count();
    let too_high = tokens.iter().filter_map(Token::number).filter(|&row| row as usize > n);
    n > 16 || 2 * too_high.count() < n
}
