//! Text as people save it, streamed as UTF-8 with `\n` line endings.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::notation::Bytes;
use crate::{Error, Result};

/// The most that is held at once as one line, or as one small file.
const LONGEST_TEXT: u64 = 16 << 20;
const BUFFER: usize = 1 << 16;

/// A named stream of text: UTF-8, or UTF-16 with its byte order mark, with any line ending.
pub(crate) struct Source {
    name: String,
    reader: BufReader<Box<dyn Read + Send>>,
    lines_read: u64,
    is_numpy: bool,
}

/// One line of a [`Source`], without its ending. Bytes that are not UTF-8 show as U+FFFD.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Line {
    /// Counted from 1.
    pub number: u64,
    pub text: String,
}

impl Source {
    /// Opens a file, or standard input for `-`.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        if path == "-" {
            return Self::new("standard input", io::stdin());
        }
        let file = File::open(path).map_err(|cause| Error::reading(path.display(), cause))?;
        Self::new(path.display(), file)
    }

    pub(crate) fn new(name: impl Display, mut bytes: impl Read + Send + 'static) -> Result<Self> {
        let mut head = Vec::new();
        bytes.by_ref().take(2).read_to_end(&mut head).map_err(|e| Error::reading(&name, e))?;
        let is_numpy = head == b"\x93N";
        let bytes = Cursor::new(head).chain(bytes);
        let text: Box<dyn Read + Send> = if is_numpy {
            Box::new(bytes)
        } else {
            let inner =
                DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
            Box::new(UnixEndings { inner, after_return: false })
        };
        let reader = BufReader::with_capacity(BUFFER, text);
        Ok(Self { name: name.to_string(), reader, lines_read: 0, is_numpy })
    }

    /// Whether this is no text but a NumPy array, whose bytes are passed on untouched.
    pub(crate) fn is_numpy(&self) -> bool {
        self.is_numpy
    }

    /// Whether its name ends in `.csv`.
    pub(crate) fn is_csv(&self) -> bool {
        super::extension(Path::new(&self.name)) == "csv"
    }

    /// The next few pages of text, which are still to be read afterwards.
    pub(crate) fn peek(&mut self) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.peek_up_to(BUFFER as u64)?).into_owned())
    }

    /// As [`read_all`](Self::read_all), but leaves the text to be read. `None` if it is too long.
    pub(crate) fn peek_all(&mut self) -> Result<Option<String>> {
        let bytes = self.peek_up_to(LONGEST_TEXT + 1)?;
        Ok((bytes.len() as u64 <= LONGEST_TEXT)
            .then(|| String::from_utf8_lossy(&bytes).into_owned()))
    }

    fn peek_up_to(&mut self, bytes: u64) -> Result<Vec<u8>> {
        let placeholder = BufReader::with_capacity(0, Box::new(io::empty()) as _);
        let mut rest = std::mem::replace(&mut self.reader, placeholder);
        let mut head = Vec::new();
        let read = rest.by_ref().take(bytes).read_to_end(&mut head);
        read.map_err(|cause| Error::reading(&self.name, cause))?;
        let again = Cursor::new(head.clone()).chain(rest);
        self.reader = BufReader::with_capacity(BUFFER, Box::new(again));
        Ok(head)
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// An error on a line of this text.
    pub(crate) fn error_at(&self, line: u64, cause: impl Display) -> Error {
        Error::at(&self.name, line, cause)
    }

    /// The bytes themselves, for readers that cannot afford a `String` a line.
    pub(crate) fn bytes(&mut self) -> &mut impl BufRead {
        &mut self.reader
    }

    pub(crate) fn next_line(&mut self) -> Result<Option<Line>> {
        self.lines_read += 1;
        let mut text = self.read_bounded(|reader, bytes| reader.read_until(b'\n', bytes))?;
        if text.is_empty() {
            return Ok(None);
        }
        text.truncate(text.trim_end_matches('\n').len());
        Ok(Some(Line { number: self.lines_read, text }))
    }

    /// All that is left of a small file.
    pub(crate) fn read_all(&mut self) -> Result<String> {
        self.read_bounded(|reader, bytes| reader.read_to_end(bytes))
    }

    fn read_bounded(
        &mut self,
        read: impl FnOnce(&mut dyn BufRead, &mut Vec<u8>) -> io::Result<usize>,
    ) -> Result<String> {
        let mut bytes = Vec::new();
        read(&mut self.reader.by_ref().take(LONGEST_TEXT + 1), &mut bytes)
            .map_err(|cause| Error::reading(&self.name, cause))?;
        if bytes.len() as u64 > LONGEST_TEXT {
            let cause = format!("the text is longer than the limit of {}", Bytes(LONGEST_TEXT));
            return Err(self.error_at(self.lines_read.max(1), cause));
        }
        Ok(String::from_utf8(bytes)
            .unwrap_or_else(|garbled| String::from_utf8_lossy(garbled.as_bytes()).into_owned()))
    }
}

impl Line {
    /// The line without its `#` comment and outer spaces.
    pub(crate) fn content(&self) -> &str {
        super::comment::uncommented(&self.text).trim()
    }
}

/// Turns `\r\n` and a lone `\r` into `\n`.
struct UnixEndings<R> {
    inner: R,
    after_return: bool,
}

impl<R: Read> Read for UnixEndings<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let read = self.inner.read(buffer)?;
            if read == 0 || !self.after_return && memchr::memchr(b'\r', &buffer[..read]).is_none() {
                return Ok(read);
            }
            let mut kept = 0;
            for index in 0..read {
                let byte = buffer[index];
                buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                kept += usize::from(!(self.after_return && byte == b'\n'));
                self.after_return = byte == b'\r';
            }
            if kept > 0 {
                return Ok(kept);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: Vec<u8>) -> String {
        Source::new("test", Cursor::new(bytes)).unwrap().read_all().unwrap()
    }

    #[test]
    fn every_encoding_and_line_ending_reads_alike() {
        for text in ["1 ♛\n\n2\n", "1 ♛\r\n\r\n2\r\n", "1 ♛\r\r2\r"] {
            let marked = format!("\u{feff}{text}");
            let little = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [text.into(), marked.into_bytes(), little, big] {
                assert_eq!(read(bytes), "1 ♛\n\n2\n");
            }
        }
    }

    #[test]
    fn an_endless_line_is_refused() {
        let mut source = Source::new("endless", io::repeat(b'7')).unwrap();
        assert!(source.next_line().unwrap_err().to_string().contains("limit"));
    }
}
