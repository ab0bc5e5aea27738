//! A strategy's keys, declared once. Parsing, `qsolve strategies`, records and the manual all
//! follow from these declarations.

use std::fmt;
use std::ops::RangeInclusive;

use crate::notation::{self, Grouped, Quoted};

/// One parameter of a strategy. Defaults are written as a user would type them.
///
/// ```
/// use qsolve::local::Key;
///
/// const PATIENCE: Key = Key::whole("patience", 1..=1000, "auto", "tries before a restart").or("auto");
/// ```
#[derive(Debug, Clone, Copy)]
#[must_use]
pub struct Key {
    pub(crate) name: &'static str,
    pub(crate) range: Range,
    pub(crate) default: &'static str,
    /// The value under `textbook`, where it differs.
    pub(crate) textbook: Option<&'static str>,
    pub(crate) help: &'static str,
}

/// The values that a key takes. `or` is a word allowed in place of a number, such as `unlimited`.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Range {
    Flag,
    Choice(&'static [&'static str]),
    Whole { least: u64, most: u64, or: Option<&'static str> },
    Real { least: f64, most: f64, or: Option<&'static str> },
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Value {
    Flag(bool),
    Word(&'static str),
    Whole(u64),
    Real(f64),
}

impl Key {
    /// A key that is off unless it is named.
    pub const fn flag(name: &'static str, help: &'static str) -> Self {
        Self { name, range: Range::Flag, default: "off", textbook: None, help }
    }

    /// A key that takes one of these words. The first is the default.
    pub const fn choice(
        name: &'static str,
        words: &'static [&'static str],
        help: &'static str,
    ) -> Self {
        Self { name, range: Range::Choice(words), default: words[0], textbook: None, help }
    }

    /// A key that takes a whole number.
    pub const fn whole(
        name: &'static str,
        range: RangeInclusive<u64>,
        default: &'static str,
        help: &'static str,
    ) -> Self {
        let range = Range::Whole { least: *range.start(), most: *range.end(), or: None };
        Self { name, range, default, textbook: None, help }
    }

    /// A key that takes any number in the range.
    pub const fn real(
        name: &'static str,
        range: RangeInclusive<f64>,
        default: &'static str,
        help: &'static str,
    ) -> Self {
        let range = Range::Real { least: *range.start(), most: *range.end(), or: None };
        Self { name, range, default, textbook: None, help }
    }

    /// Allows this word, such as `auto`, in place of a number.
    pub const fn or(mut self, word: &'static str) -> Self {
        if let Range::Whole { or, .. } | Range::Real { or, .. } = &mut self.range {
            *or = Some(word);
        }
        self
    }

    /// Makes this the default, as `on` for a flag.
    pub const fn by_default(self, default: &'static str) -> Self {
        Self { default, ..self }
    }

    /// Makes this the default where the key `textbook` is given.
    pub const fn textbook(self, value: &'static str) -> Self {
        Self { textbook: Some(value), ..self }
    }

    /// Its name.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Its default, as it would be typed.
    pub fn default_value(&self) -> &'static str {
        self.default
    }

    /// What it means.
    pub fn help(&self) -> &'static str {
        self.help
    }

    pub(crate) fn parse(&self, text: Option<&str>) -> Result<Value, String> {
        let value = match (self.range, text) {
            (Range::Flag, None | Some("on" | "true")) => Some(Value::Flag(true)),
            (Range::Flag, Some("off" | "false")) => Some(Value::Flag(false)),
            (Range::Flag, _) | (_, None) => None,
            (Range::Choice(words), Some(text)) => {
                let word = words.iter().find(|word| word.eq_ignore_ascii_case(text));
                let word = word.ok_or_else(|| notation::unknown(self.name, text, words))?;
                Some(Value::Word(word))
            }
            (
                Range::Whole { or: Some(word), .. } | Range::Real { or: Some(word), .. },
                Some(text),
            ) if word.eq_ignore_ascii_case(text) => Some(Value::Word(word)),
            (Range::Whole { least, most, .. }, Some(text)) => {
                notation::parse_whole_in(text, least..=most).ok().map(Value::Whole)
            }
            (Range::Real { least, most, .. }, Some(text)) => {
                text.parse().ok().filter(|number| (least..=most).contains(number)).map(Value::Real)
            }
        };
        let is_fraction = |text: &str| text.parse().is_ok_and(|it: f64| it.fract() != 0.0);
        value.ok_or_else(|| match text {
            Some(text) if matches!(self.range, Range::Whole { .. }) && is_fraction(text) => {
                format!("{} takes a whole number, {}, not {}", self.name, self.range, Quoted(text))
            }
            Some(text) => format!("{} takes {}, not {}", self.name, self.range, Quoted(text)),
            None => format!("{} needs a value: {}", self.name, self.range),
        })
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let real = |number: f64| match number.abs() {
            0.0 | 1e-3..1e6 => number.to_string(),
            _ => format!("{number:e}"),
        };
        let (numbers, or) = match *self {
            Self::Flag => return f.pad("no value"),
            Self::Choice(words) => return f.pad(&words.join(", ")),
            Self::Whole { least, most: u64::MAX, or } => (format!("{least} or more"), or),
            Self::Whole { least, most, or } => (format!("{least} to {}", Grouped(most)), or),
            Self::Real { least, most, or } => (format!("{} to {}", real(least), real(most)), or),
        };
        match or {
            Some(word) => f.pad(&format!("{numbers}, or {word}")),
            None => f.pad(&numbers),
        }
    }
}
