//! Cuts a line into numbers, words, brackets and delimiters, for every reader.

use crate::notation::Quoted;
use crate::queens::LARGEST_N;

pub(super) const OPENERS: [char; 3] = ['[', '(', '{'];
pub(super) const CLOSERS: [char; 3] = [']', ')', '}'];

/// The digits of the largest number. More zeros and ones than this are a drawn row.
const MOST_DIGITS: usize = 10;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// A whole number from 0 to the largest N.
    Number(u32),
    Word,
    /// A word with a bracket straight after it, such as `array` in `array(`.
    Constructor,
    Open,
    Close,
    /// A comma, a semicolon, a tab or a bar.
    Delimiter,
    /// `=`, `:` or an arrow.
    Label,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
}

impl Token<'_> {
    pub(super) fn number(&self) -> Option<u32> {
        if let Kind::Number(number) = self.kind { Some(number) } else { None }
    }

    pub(super) fn is_word(&self) -> bool {
        matches!(self.kind, Kind::Word | Kind::Constructor)
    }

    /// Whether it is a number or a word, and no punctuation.
    pub(super) fn is_content(&self) -> bool {
        self.is_word() || self.number().is_some()
    }

    pub(super) fn is_one_of(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.text.eq_ignore_ascii_case(word))
    }

    pub(super) fn is_truth_value(&self) -> bool {
        self.is_one_of(&["true", "false"])
    }

    /// The cause of an error, where this token stands in the place of what was `expected`.
    pub(super) fn is_not(&self, expected: &str) -> String {
        let shortened = matches!(self.text, "..." | "…");
        let why = if shortened { ": the list was shortened when it was printed" } else { "" };
        format!("expected {expected}, but found {}{why}", Quoted(self.text))
    }
}

/// How many tokens are of this kind.
pub(super) fn count(tokens: &[Token], kind: Kind) -> usize {
    tokens.iter().filter(|token| token.kind == kind).count()
}

/// The numbers and words among these tokens.
pub(super) fn contents<'t, 'a>(tokens: &'t [Token<'a>]) -> impl Iterator<Item = &'t Token<'a>> {
    tokens.iter().filter(|token| token.is_content())
}

pub(super) fn is_bar(character: char) -> bool {
    matches!(character, '|' | '│' | '┃' | '║' | '¦')
}

pub(super) fn is_delimiter(character: char) -> bool {
    matches!(character, ',' | ';' | '\t') || is_bar(character)
}

/// Quotes too, and the invisible characters that text from web pages is full of.
pub(super) fn is_space(character: char) -> bool {
    matches!(character, '"' | '\'' | '`' | '“' | '”' | '‘' | '’')
        || matches!(character, '\u{1a}' | '\u{200b}' | '\u{fe0e}' | '\u{fe0f}' | '\u{feff}')
        || character.is_whitespace()
}

pub(super) fn is_bits(word: &str) -> bool {
    word.bytes().all(|byte| matches!(byte, b'0' | b'1'))
}

#[inline]
fn punctuation(character: char) -> Option<Kind> {
    match character {
        _ if is_delimiter(character) => Some(Kind::Delimiter),
        _ if OPENERS.contains(&character) => Some(Kind::Open),
        _ if CLOSERS.contains(&character) => Some(Kind::Close),
        '=' | ':' | '→' => Some(Kind::Label),
        _ => None,
    }
}

pub(super) fn tokens(line: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut rest) = (Vec::with_capacity(line.len().min(16)), line);
    while let Some(first) = rest.chars().next() {
        let (kind, length) = match first {
            ' ' => (None, 1),
            '0'..='9' if let Some((number, length)) = plain_number(rest.as_bytes()) => {
                (Some(Kind::Number(number)), length)
            }
            '=' | '-' if rest[1..].starts_with('>') => (Some(Kind::Label), 2),
            _ if let Some(kind) = punctuation(first) => (Some(kind), first.len_utf8()),
            _ if is_space(first) => (None, first.len_utf8()),
            _ => {
                let (kind, length) = word(rest);
                (Some(kind), length)
            }
        };
        let (text, after) = rest.split_at(length);
        if let Some(kind) = kind {
            tokens.push(Token { kind, text });
        }
        rest = after;
    }
    tokens
}

/// The quick twin of [`word`] for the usual number: a few digits, and a common separator.
#[inline(always)]
fn plain_number(text: &[u8]) -> Option<(u32, usize)> {
    let (number, length) = leading_number(text);
    matches!(text.get(length), None | Some(b',' | b' ' | b']' | b')')).then_some((number, length))
}

/// The number that a text's first digits make, and how many they are. It stops short of the length
/// at which a number might overflow, or lie beyond the largest board.
#[inline(always)]
pub(super) fn leading_number(text: &[u8]) -> (u32, usize) {
    let (mut number, mut length) = (0, 0);
    while let Some(&digit @ b'0'..=b'9') = text.get(length)
        && length < MOST_DIGITS - 1
    {
        number = 10 * number + u32::from(digit - b'0');
        length += 1;
    }
    (number, length)
}

/// The kind and the length of the word or number that `text` begins with.
#[inline]
fn word(text: &str) -> (Kind, usize) {
    let is_end = |c: char| punctuation(c).is_some() || is_space(c);
    let length = text.find(is_end).unwrap_or(text.len());
    let kind = match whole_number(&text[..length]) {
        Some(number) => Kind::Number(number),
        None if text[length..].starts_with(OPENERS) => Kind::Constructor,
        None => Kind::Word,
    };
    (kind, length)
}

/// Also `4.0` and `4.000e+00`, as spreadsheets and NumPy save whole numbers.
#[inline]
pub(super) fn whole_number(word: &str) -> Option<u32> {
    let has_digit = word.bytes().any(|byte| byte.is_ascii_digit());
    if !has_digit || word.len() > MOST_DIGITS && is_bits(word) {
        return None;
    }
    let number = word.parse().ok().or_else(|| as_whole(word.parse().ok()?))?;
    (u64::from(number) <= LARGEST_N).then_some(number)
}

pub(super) fn as_whole(number: f64) -> Option<u32> {
    (f64::from(number as u32) == number).then_some(number as u32)
}

/// Whether numbers go up by one, from 0 or from 1.
pub(super) fn counts_up(numbers: impl IntoIterator<Item = u32>) -> bool {
    let mut numbers = numbers.into_iter();
    let Some(first @ (0 | 1)) = numbers.next() else { return false };
    numbers.zip(first + 1..).all(|(number, expected)| number == expected)
}

/// The side of the square that so many cells fill, if they fill one.
pub(super) fn side_of_square(cells: usize) -> Option<usize> {
    Some(cells.isqrt()).filter(|side| side * side == cells)
}

/// The fields of a line of a table. A delimiter between quotes parts none.
pub(super) fn fields(line: &str, delimiter: char) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    line.split(move |character| {
        is_quoted ^= character == '"';
        character == delimiter && !is_quoted
    })
}

/// The name of the first field, if a text begins with a JSON object: `{"name":`.
pub(super) fn first_json_field(text: &[u8]) -> Option<&[u8]> {
    let quoted = text.strip_prefix(b"{")?.trim_ascii_start().strip_prefix(b"\"")?;
    let (name, rest) = quoted.split_at(memchr::memchr(b'"', quoted)?);
    rest[1..].trim_ascii_start().starts_with(b":").then_some(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plain_number_is_what_any_word_would_be_read_as() {
        let numbers = ["0", "7", "010", "123456789", "1234567890", "4000000001", "1.0", "12a"];
        let mut plain = 0;
        for (number, end) in
            numbers.iter().flat_map(|it| ["", ",1", " ", "]", ")"].map(|end| (it, end)))
        {
            let text = format!("{number}{end}");
            if let Some((number, length)) = plain_number(text.as_bytes()) {
                assert_eq!((Kind::Number(number), length), word(&text), "{text}");
                plain += 1;
            }
        }
        assert_eq!(plain, 20);
    }
}
