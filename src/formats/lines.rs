//! The lines of a text of any size. A long line comes in pieces, so none is ever held whole.

use std::borrow::Cow;
use std::io::{self, Read};

use crate::files::Source;
use crate::{Error, Result};

const LONGEST_PIECE: usize = 1 << 16;

/// How files begin that hold no text, and what to do instead.
const NOT_TEXT: [(&[u8], &str); 6] = [
    (b"\x89PNG", "a PNG picture; give the numbers as text, such as a .txt or .csv file"),
    (b"\xff\xd8\xff", "a JPEG picture; give the numbers as text"),
    (b"%PDF", "a PDF document; give the numbers as text"),
    (b"PK\x03\x04", "a workbook or a ZIP archive; save it as CSV, or unpack it"),
    (b"\xd0\xcf\x11\xe0", "an Excel workbook; save it as CSV"),
    (b"\x1f\x8b", "compressed with gzip; unpack it first"),
];

/// Refuses by name a file that is no text.
pub(super) fn check_is_text(source: &mut Source) -> Result<()> {
    let head = source.peek_bytes()?;
    let what = match NOT_TEXT.iter().find(|(signature, _)| head.starts_with(signature)) {
        Some((_, what)) => what,
        None if source.is_numpy() => "a NumPy array; give it as text, as savetxt writes it",
        None => return Ok(()),
    };
    Err(Error::in_file(source.name(), format_args!("this is {what}")))
}

/// What stands between a row of values and the one before it, from the least to the most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub(super) enum Gap {
    #[default]
    None,
    /// The end of a line that held several rows.
    LineEnd,
    Rule,
    /// A blank line, or the end of a list of rows.
    Blank,
    Prose,
}

pub(super) struct Lines {
    source: Source,
    buffer: Vec<u8>,
    /// Where the unread part of the buffer begins.
    start: usize,
    is_drained: bool,
    /// The number of the line that is read next, from 1.
    pub number: u64,
}

/// A line without its ending, or a part of a long one.
pub(super) struct Piece<'a> {
    pub line: u64,
    pub text: Cow<'a, str>,
    pub ends_line: bool,
}

impl Lines {
    pub(super) fn new(mut source: Source) -> Result<Self> {
        check_is_text(&mut source)?;
        Ok(Self { source, buffer: Vec::new(), start: 0, is_drained: false, number: 1 })
    }

    /// The text that comes next: a whole piece at least, unless it ends before.
    pub(super) fn ahead(&mut self) -> Result<&[u8]> {
        if self.buffer.len() - self.start <= LONGEST_PIECE {
            self.refill().map_err(|cause| Error::reading(self.source.name(), cause))?;
        }
        Ok(&self.buffer[self.start..])
    }

    /// Passes over some of what is [ahead](Self::ahead).
    pub(super) fn skip(&mut self, bytes: usize) {
        let skipped = &self.buffer[self.start..][..bytes];
        self.number += memchr::memchr_iter(b'\n', skipped).count() as u64;
        self.start += bytes;
    }

    pub(super) fn next_piece(&mut self) -> Result<Option<Piece<'_>>> {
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

    #[cold]
    fn refill(&mut self) -> io::Result<()> {
        if !self.is_drained {
            self.buffer.drain(..std::mem::take(&mut self.start));
            let wanted = 4 * LONGEST_PIECE;
            let read = self.source.bytes().take(wanted as u64).read_to_end(&mut self.buffer)?;
            self.is_drained = read < wanted;
        }
        Ok(())
    }
}

/// The length of a piece that ends between two values, or at least between two characters.
fn cut(window: &[u8]) -> usize {
    let separator = memchr::memrchr(b',', window)
        .or_else(|| window.iter().rposition(|byte| b" \t;|".contains(byte)));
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
