//! Values that come with their names: `q[1] = 2`, `row 1, column 2`, and the literals of a SAT model.

use super::cell::Cell;
use super::tokens::{Kind, Token};
use super::{PLACES, VALUES};

/// The name, the indexes and the values of a line such as `x0 = 1 x1 = 3` or `q = {0: 1, 1: 3}`.
pub(super) fn entries<'a>(tokens: &[Token<'a>]) -> Option<(&'a str, Vec<[Token<'a>; 2]>)> {
    let is_kept = |token: &Token| token.kind == Kind::Label || !token.is_punctuation();
    let tokens: Vec<_> = tokens.iter().copied().filter(is_kept).collect();
    let sign = tokens.iter().position(|token| token.kind == Kind::Label)?;
    only_entries(&tokens).or_else(|| only_entries(&tokens[sign + 1..]))
}

fn only_entries<'a>(mut tokens: &[Token<'a>]) -> Option<(&'a str, Vec<[Token<'a>; 2]>)> {
    let (mut name, mut entries) = (None, Vec::new());
    while let [first, rest @ ..] = tokens {
        let (stem, index, rest) = match rest {
            [index, rest @ ..] if first.is_call && index.kind == Kind::Value => {
                (first.text, index.text, rest)
            }
            _ => {
                let stem = first.text.trim_end_matches(|it: char| it.is_ascii_digit());
                (stem, &first.text[stem.len()..], rest)
            }
        };
        let [sign, value, rest @ ..] = rest else { return None };
        let is_name = stem.chars().all(|it| it.is_alphabetic() || it == '_');
        let is_entry = sign.kind == Kind::Label && value.kind == Kind::Value && !index.is_empty();
        if !is_entry || !is_name || *name.get_or_insert(stem) != stem {
            return None;
        }
        entries.push([Token { text: index, ..*first }, *value]);
        tokens = rest;
    }
    Some((name?, entries))
}

/// The values and places of a line such as `Queen 1 at row 2, column 0`.
pub(super) fn squares<'a>(tokens: &[Token<'a>]) -> Option<Vec<[Token<'a>; 2]>> {
    let content: Vec<_> = tokens.iter().filter(|token| !token.is_punctuation()).collect();
    let after = |names: &[&str]| {
        let named = content.array_windows().filter(|[name, _]| name.is_one_of(names));
        named
            .map(|&[_, value]| *value)
            .filter(|value| value.kind == Kind::Value)
            .collect::<Vec<_>>()
    };
    let (rows, columns) = (after(&VALUES), after(&PLACES));
    let numbers = content.iter().filter(|token| token.whole().is_some()).count();
    (!rows.is_empty() && rows.len() == columns.len() && numbers <= 2 * rows.len() + 1)
        .then(|| rows.into_iter().zip(columns).map(<[Token; 2]>::from).collect())
}

/// The truth values of literals whose variables count up from `first`, up to the closing 0.
pub(super) fn literals(text: &str, first: usize) -> Option<Vec<Cell>> {
    let text = text.trim_end();
    let words = text.strip_suffix(" 0").unwrap_or(text).split_whitespace();
    let truth = |(word, variable): (&str, usize)| {
        let literal: i64 = word.parse().ok()?;
        (literal.unsigned_abs() == variable as u64).then_some(Cell::from(literal > 0))
    };
    words.zip(first..).map(truth).collect()
}
