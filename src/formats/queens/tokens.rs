//! Cuts a stream of any length into numbers, words and brackets.

use std::io::BufRead;

use crate::files::{Source, spreadsheet_error};
use crate::notation::Quoted;
use crate::{Error, Result};

const LONGEST_WORD: usize = 256;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Token<'a> {
    Number(u32),
    Word(&'a str),
    /// A word with a bracket straight after it, such as `array` in `array(`.
    Constructor(&'a str),
    /// `=` or `:`.
    Label,
    Open,
    Close,
    LineEnd,
}

/// Where a token stands.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Place {
    pub line: u64,
    /// How many delimiters come before it on its line.
    pub cell: usize,
    /// How many brackets are open around it.
    pub depth: usize,
}

/// Why a visitor refuses a token: a cause, which is given a file and a line, or an error as it is.
pub(super) enum Refusal {
    Cause(String),
    Error(Error),
}

impl From<String> for Refusal {
    fn from(cause: String) -> Self {
        Self::Cause(cause)
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

pub(super) type Visited = Result<(), Refusal>;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Syntax {
    pub comment: u8,
    /// The one character that parts cells. `None` takes commas and semicolons alike.
    pub delimiter: Option<u8>,
}

impl Syntax {
    pub(super) const PLAIN: Self = Self { comment: b'#', delimiter: None };
}

impl Token<'_> {
    /// The refusal of a token that stands where `expected` should.
    pub(super) fn is_not(self, expected: &str) -> Refusal {
        let found = match self {
            Self::Word("..." | "…") => {
                "'...': the list was shortened when it was printed".to_owned()
            }
            Self::Word(word) | Self::Constructor(word) => Quoted(word).to_string(),
            Self::Number(number) => number.to_string(),
            Self::Label => "'=' or ':'".to_owned(),
            Self::Open | Self::Close => "a bracket".to_owned(),
            Self::LineEnd => "the end of the line".to_owned(),
        };
        format!("expected {expected}, but found {found}").into()
    }
}

/// Shows every token that is left in `source` to `visit`. Brackets must balance.
pub(super) fn scan(
    source: &mut Source,
    syntax: Syntax,
    visit: impl FnMut(Token, Place) -> Visited,
) -> Result<()> {
    let name = source.name().to_owned();
    let mut scanner = Scanner::new(syntax, source.lines_read() + 1, visit);
    let scanned = loop {
        let bytes = source.bytes().fill_buf().map_err(|cause| Error::reading(&name, cause))?;
        let length = bytes.len();
        match scanner.feed(bytes) {
            Ok(()) if length == 0 => break scanner.finish(),
            Ok(()) => source.bytes().consume(length),
            refused => break refused,
        }
    };
    scanned.map_err(|refusal| match refusal {
        Refusal::Cause(cause) => Error::at(name, scanner.place.line, cause),
        Refusal::Error(error) => error,
    })
}

/// Shows the tokens of one line to `visit`, as far as they make sense.
pub(super) fn glance(line: &str, syntax: Syntax, mut visit: impl FnMut(Token, Place)) {
    let mut scanner = Scanner::new(syntax, 1, |token: Token, place| {
        visit(token, place);
        Ok(())
    });
    let _ = scanner.feed(line.as_bytes()).and_then(|()| scanner.end_word(false));
}

struct Scanner<V> {
    syntax: Syntax,
    visit: V,
    place: Place,
    word: Vec<u8>,
    in_comment: bool,
    /// The first few bytes of the comment.
    comment: Vec<u8>,
    in_quotes: bool,
    outermost_opened_on: u64,
}

impl<V: FnMut(Token, Place) -> Visited> Scanner<V> {
    fn new(syntax: Syntax, line: u64, visit: V) -> Self {
        let place = Place { line, ..Place::default() };
        Self {
            syntax,
            visit,
            place,
            word: Vec::new(),
            in_comment: false,
            comment: Vec::new(),
            in_quotes: false,
            outermost_opened_on: 0,
        }
    }

    fn feed(&mut self, mut bytes: &[u8]) -> Visited {
        while let Some((&byte, rest)) = bytes.split_first() {
            if self.word.is_empty()
                && !self.in_comment
                && let Some((number, rest)) = leading_number(bytes)
            {
                (self.visit)(Token::Number(number), self.place)?;
                self.take(rest[0])?;
                bytes = &rest[1..];
            } else {
                self.take(byte)?;
                bytes = rest;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn take(&mut self, byte: u8) -> Visited {
        if self.in_comment && byte != b'\n' {
            return self.take_in_comment(byte);
        }
        if !ends_a_word(byte) && byte != self.syntax.comment {
            self.word.push(byte);
            let is_endless = self.word.len() > LONGEST_WORD;
            return if is_endless { self.end_word(false) } else { Ok(()) };
        }
        if !self.word.is_empty() {
            self.end_word(matches!(byte, b'[' | b'(' | b'{'))?;
        }
        match byte {
            b'\n' => {
                (self.visit)(Token::LineEnd, self.place)?;
                self.place = Place { line: self.place.line + 1, cell: 0, ..self.place };
                (self.in_comment, self.in_quotes) = (false, false);
            }
            b'[' | b'(' | b'{' => {
                (self.visit)(Token::Open, self.place)?;
                if self.place.depth == 0 {
                    self.outermost_opened_on = self.place.line;
                }
                self.place.depth += 1;
            }
            b']' | b')' | b'}' => {
                let depth = self.place.depth.checked_sub(1);
                self.place.depth = depth.ok_or_else(|| "this bracket closes nothing".to_owned())?;
                (self.visit)(Token::Close, self.place)?;
            }
            b'=' | b':' => (self.visit)(Token::Label, self.place)?,
            b'"' => self.in_quotes = !self.in_quotes,
            _ if byte == self.syntax.comment => {
                self.in_comment = true;
                self.comment.clear();
            }
            _ => {
                let parts_cells =
                    self.syntax.delimiter.map_or(matches!(byte, b',' | b';'), |it| it == byte);
                self.place.cell += usize::from(parts_cells && !self.in_quotes);
            }
        }
        Ok(())
    }

    #[cold]
    fn take_in_comment(&mut self, byte: u8) -> Visited {
        if self.comment.len() < 8 && self.syntax.comment == b'#' {
            self.comment.push(byte);
            if let Some(error) = spreadsheet_error(&self.comment) {
                (self.in_comment, self.comment) = (false, Vec::new());
                return (self.visit)(Token::Word(&error), self.place);
            }
        }
        Ok(())
    }

    #[cold]
    fn end_word(&mut self, before_bracket: bool) -> Visited {
        // Text from web pages is full of spaces that are not ASCII, and some that are invisible.
        let is_space =
            |c: char| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}' | '\u{1a}');
        for word in
            String::from_utf8_lossy(&self.word).split(is_space).filter(|word| !word.is_empty())
        {
            let token = match whole_number(word) {
                Some(number) if self.word.len() <= LONGEST_WORD => Token::Number(number),
                _ if before_bracket => Token::Constructor(word),
                _ => Token::Word(word),
            };
            (self.visit)(token, self.place)?;
        }
        self.word.clear();
        Ok(())
    }

    fn finish(&mut self) -> Visited {
        self.end_word(false)?;
        if self.place.depth > 0 {
            self.place.line = self.outermost_opened_on;
            return Err("the list that opens here is never closed; is the text cut short?"
                .to_owned()
                .into());
        }
        (self.visit)(Token::LineEnd, self.place)
    }
}

#[inline(always)]
fn ends_a_word(byte: u8) -> bool {
    matches!(
        byte,
        b' ' | b'\t'
            | b'\n'
            | b','
            | b';'
            | b'|'
            | b'"'
            | b'\''
            | b'='
            | b':'
            | b'['
            | b']'
            | b'('
            | b')'
            | b'{'
            | b'}'
    )
}

/// The usual case at speed: plain digits, and a rest that begins with a separator.
#[inline(always)]
fn leading_number(bytes: &[u8]) -> Option<(u32, &[u8])> {
    let mut number = 0_u64;
    for (length, &byte) in bytes.iter().enumerate().take(11) {
        if !byte.is_ascii_digit() {
            let number = u32::try_from(number).ok().filter(|_| length > 0 && ends_a_word(byte))?;
            return Some((number, &bytes[length..]));
        }
        number = 10 * number + u64::from(byte - b'0');
    }
    None
}

/// Also `4.0` and `4.000e+00`, as spreadsheets and NumPy save whole numbers.
fn whole_number(word: &str) -> Option<u32> {
    let number: f64 = word.parse().ok()?;
    (f64::from(number as u32) == number).then_some(number as u32)
}
