//! Cuts a line into values, words and punctuation.

use super::Dialect;
use super::cell::{self, Cell, Words};
use crate::Result;
use crate::files::is_spreadsheet_error;
use crate::formats::digits;
use crate::machine::memory;

/// What programs write where they have no number.
const MISSING: [&str; 8] = ["na", "n/a", "nan", "<na>", "none", "null", "inf", "infinity"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub(in crate::formats) enum Kind {
    /// A number, a value that is missing or garbled, or a word of the dialect.
    Value,
    /// It has two letters or more.
    Word,
    /// Any other run of characters, such as `a` or `-->`.
    Sign,
    Open,
    Close,
    /// A comma, a semicolon, a tab or a bar.
    Delimiter,
    /// `=`, `:` or an arrow.
    Label,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(in crate::formats) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// Whether a bracket follows it with no space between, as in `array(` and `q[`.
    pub is_call: bool,
}

impl<'a> Token<'a> {
    pub(super) fn word(text: &'a str, dialect: &Dialect) -> Self {
        let is_value = is_number(text)
            || is_lost(text)
            || (dialect.is_value)(text)
            || (dialect.marks)(text).is_some();
        let kind = match text.matches(char::is_alphabetic).nth(1) {
            _ if is_value => Kind::Value,
            Some(_) => Kind::Word,
            None => Kind::Sign,
        };
        Self { kind, text, is_call: false }
    }

    pub(in crate::formats) fn whole(&self) -> Option<u32> {
        cell::of_digits(self.text)
    }

    pub(in crate::formats) fn is_one_of(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.text.eq_ignore_ascii_case(word))
    }

    pub(super) fn is_punctuation(&self) -> bool {
        !matches!(self.kind, Kind::Value | Kind::Word | Kind::Sign)
    }

    /// Appends its cell, or the cells that it draws.
    pub(super) fn push_to(
        &self,
        cells: &mut Vec<Cell>,
        dialect: &Dialect,
        words: &mut Words,
    ) -> Result<()> {
        match (dialect.marks)(self.text) {
            Some(marks) => {
                marks.chars().try_for_each(|it| memory::push(cells, cell::of_character(it)))
            }
            None => memory::push(cells, words.cell(self.text)?),
        }
    }
}

/// With any decimal mark, and any separator of thousands but a plain space.
pub(super) fn is_number(text: &str) -> bool {
    let is_digit = |character: char| character.is_ascii_digit();
    text.trim_start_matches(['-', '+', '.']).starts_with(is_digit)
        && (text.parse::<f64>().is_ok_and(f64::is_finite)
            || text.chars().all(is_digit)
            || !text.contains(' ') && digits::is_number(text))
}

/// Whether a word stands where a number was lost, or was typed with letters for digits.
pub(super) fn is_lost(text: &str) -> bool {
    let is_like_digit = |character: char| character.is_ascii_digit() || "OlI?".contains(character);
    MISSING.iter().any(|word| word.eq_ignore_ascii_case(text))
        || is_spreadsheet_error(text)
        || !text.is_empty() && text.chars().all(is_like_digit) && !is_number(text)
}

#[inline]
pub(super) fn is_bar(character: char) -> bool {
    matches!(character, '|' | '│' | '┃' | '║' | '¦')
}

#[inline]
pub(super) fn is_delimiter(character: char) -> bool {
    matches!(character, ',' | ';' | '\t') || is_bar(character)
}

/// Quotes too, and the invisible characters that text from web pages is full of.
pub(super) fn is_space(character: char) -> bool {
    matches!(character, '"' | '\'' | '`' | '“' | '”' | '‘' | '’')
        || matches!(character, '\u{1a}' | '\u{200b}' | '\u{fe0e}' | '\u{fe0f}' | '\u{feff}')
        || character.is_whitespace()
}

#[inline]
fn punctuation(character: char) -> Option<Kind> {
    match character {
        _ if is_delimiter(character) => Some(Kind::Delimiter),
        '[' | '(' | '{' => Some(Kind::Open),
        ']' | ')' | '}' => Some(Kind::Close),
        '=' | ':' | '→' => Some(Kind::Label),
        _ => None,
    }
}

pub(in crate::formats) fn tokens<'a>(line: &'a str, dialect: &Dialect) -> Vec<Token<'a>> {
    // Room for a pair in brackets, so that a long list of them grows no vector.
    let (mut tokens, mut rest) = (Vec::with_capacity(8), line);
    let is_end = |character| punctuation(character).is_some() || is_space(character);
    while let Some(first) = rest.chars().next() {
        let sign = |kind, length| Token { kind, text: &rest[..length], is_call: false };
        let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
        let token = match punctuation(first) {
            // Nearly all of a large file, and quicker to tell than any other word.
            None if digits > 0 && rest[digits..].chars().next().is_none_or(is_end) => {
                sign(Kind::Value, digits)
            }
            _ if rest.starts_with("->") || rest.starts_with("=>") => sign(Kind::Label, 2),
            Some(kind) => sign(kind, first.len_utf8()),
            None if is_space(first) => {
                rest = &rest[first.len_utf8()..];
                continue;
            }
            None => {
                let (text, after) = rest.split_at(rest.find(is_end).unwrap_or(rest.len()));
                match after.starts_with(['(', '[', '{']) && !is_number(text) {
                    true => Token { kind: Kind::Word, text, is_call: true },
                    false => Token::word(text, dialect),
                }
            }
        };
        rest = &rest[token.text.len()..];
        tokens.push(token);
    }
    tokens
}
