//! The lines of a text of any size. A long line comes in pieces, so none is ever held whole.

use std::borrow::Cow;
use std::io::Read;

use crate::files::Source;
use crate::formats::at;
use crate::{Error, Result};

const LONGEST_PIECE: usize = 1 << 16;

/// How files begin that hold no text, and what to do instead.
const NOT_TEXT: [(&[u8], &str); 8] = [
    (b"\x89PNG", "a PNG picture; give the numbers as text, such as a .txt or .csv file"),
    (b"\xff\xd8\xff", "a JPEG picture; give the numbers as text"),
    (b"%PDF", "a PDF document; give the numbers as text"),
    (b"PK\x03\x04", "a workbook or a ZIP archive; save it as CSV, or unpack it"),
    (b"\xd0\xcf\x11\xe0", "an Excel workbook; save it as CSV"),
    (b"\x1f\x8b", "compressed with gzip; unpack it first"),
    (b"<!doctype html", "an HTML page; give the numbers as text"),
    (b"<html", "an HTML page; give the numbers as text"),
];

pub(in crate::formats) struct Lines {
    source: Source,
    buffer: Vec<u8>,
    /// Where the unread part of the buffer begins.
    start: usize,
    is_drained: bool,
    /// How many threads may share a long run of numbers.
    pub threads: usize,
    /// The number of the line that is read next, from 1.
    pub number: u64,
}

/// A line without its ending, or a part of a long one.
pub(in crate::formats) struct Piece<'a> {
    pub line: u64,
    pub text: Cow<'a, str>,
    pub ends_line: bool,
}

impl Lines {
    pub(in crate::formats) fn new(source: Source) -> Result<Self> {
        let mut lines =
            Self { source, buffer: Vec::new(), start: 0, is_drained: false, threads: 1, number: 1 };
        let head = lines.ahead()?;
        let begins =
            |start: &[u8]| head.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start));
        match NOT_TEXT.iter().find(|(signature, _)| begins(signature)) {
            Some((_, what)) => {
                Err(Error::in_file(lines.source.name(), format_args!("this is {what}")))
            }
            None => Ok(lines),
        }
    }

    /// The text that comes next: a whole piece at least, unless it ends before.
    pub(super) fn ahead(&mut self) -> Result<&[u8]> {
        if self.buffer.len() - self.start <= LONGEST_PIECE {
            self.read_more(4 * LONGEST_PIECE)?;
        }
        Ok(&self.buffer[self.start..])
    }

    /// Looks further ahead, and says whether there was more.
    pub(super) fn read_more(&mut self, wanted: usize) -> Result<bool> {
        if self.is_drained {
            return Ok(false);
        }
        self.buffer.drain(..std::mem::take(&mut self.start));
        let read = self.source.bytes().take(wanted as u64).read_to_end(&mut self.buffer);
        let read = read.map_err(|cause| Error::reading(self.source.name(), cause))?;
        self.is_drained = read < wanted;
        Ok(read > 0)
    }

    /// Passes over white space, and gives the byte after it.
    pub(super) fn next_byte(&mut self) -> Result<Option<u8>> {
        while let spaces @ 1.. =
            self.ahead()?.iter().take_while(|it| it.is_ascii_whitespace()).count()
        {
            self.skip(spaces);
        }
        Ok(self.ahead()?.first().copied())
    }

    /// Takes the next byte, which must be one of these.
    pub(super) fn expect(&mut self, bytes: &[u8]) -> Result<u8> {
        let byte = self.next_byte()?.filter(|byte| bytes.contains(byte));
        let cause = || format!("expected one of {}; is the text cut short?", bytes.escape_ascii());
        let byte = byte.ok_or_else(|| at(self.number, cause()))?;
        self.skip(1);
        Ok(byte)
    }

    /// Passes over some of what is [ahead](Self::ahead).
    pub(super) fn skip(&mut self, bytes: usize) {
        let skipped = &self.buffer[self.start..][..bytes];
        self.number += memchr::memchr_iter(b'\n', skipped).count() as u64;
        self.start += bytes;
    }

    pub(in crate::formats) fn next_piece(&mut self) -> Result<Option<Piece<'_>>> {
        let ahead = self.ahead()?;
        if ahead.is_empty() {
            return Ok(None);
        }
        let window = &ahead[..ahead.len().min(LONGEST_PIECE)];
        let (length, ends_line) = match memchr::memchr(b'\n', window) {
            Some(end) => (end, true),
            None if window.len() == ahead.len() => (window.len(), true),
            None => (cut(window), false),
        };
        let (start, line) = (self.start, self.number);
        self.start = self.buffer.len().min(start + length + usize::from(ends_line));
        self.number += u64::from(ends_line);
        let bytes = &self.buffer[start..start + length];
        // The strict check is several times as fast as the lossy one.
        let text = str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::from);
        Ok(Some(Piece { line, text, ends_line }))
    }
}

/// The length of a piece that ends after a whole value, and so not within `x1 = 3`, or at least
/// between two characters.
fn cut(window: &[u8]) -> usize {
    let is_separator = |byte: &u8| b" \t,;|".contains(byte);
    let follows_value = |&at: &usize| {
        let next = window[at + 1..].trim_ascii_start();
        is_separator(&window[at])
            && matches!(window[at - 1], b'0'..=b'9' | b')' | b']' | b'}')
            && !matches!(next, [] | [b'=' | b':', ..] | [b'-'] | [b'-', b'>', ..])
    };
    let separator = (1..window.len()).rev().take(256).find(follows_value);
    let separator = separator.or_else(|| window.iter().rposition(is_separator));
    let character = || window.iter().rposition(|byte| byte & 0xc0 != 0x80);
    separator.map(|at| at + 1).or_else(character).unwrap_or(0).max(1)
}

/// A line without the escape codes that colour it on a terminal.
pub(super) fn uncoloured(line: &str) -> Cow<'_, str> {
    if line.contains('\x1b') {
        anstream::adapter::strip_str(line).to_string().into()
    } else {
        line.into()
    }
}
