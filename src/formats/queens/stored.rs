//! Boards that programs store: a JSON object, and NumPy's `.npy`.

use std::fmt;
use std::io::Read;

use serde::Deserialize;
use serde::de::{self, SeqAccess, Visitor};

use super::ReadBoard;
use super::list::Extremes;
use crate::files::Source;
use crate::machine::memory;
use crate::{Error, Result};

pub(crate) const BOARD_FORMAT: &str = "qsolve-board";
pub(crate) const BOARD_VERSION: u32 = 1;

/// A saved board, or the result of `--json`.
#[derive(Deserialize)]
struct Saved {
    version: Option<u32>,
    n: Option<usize>,
    board: Option<Rows>,
}

/// Rows that are gathered without an abort when memory runs out.
struct Rows(Result<Vec<u32>>);

impl<'de> Deserialize<'de> for Rows {
    fn deserialize<D: de::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Rows(Ok(Vec::new())))
    }
}

impl<'de> Visitor<'de> for Rows {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of rows")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut rows: A) -> Result<Self, A::Error> {
        while let Some(row) = rows.next_element()? {
            if let Ok(kept) = &mut self.0
                && let Err(refused) = memory::push(kept, row)
            {
                self.0 = Err(refused);
            }
        }
        Ok(self)
    }
}

pub(super) fn json(source: Source) -> Result<ReadBoard> {
    let file = source.name().to_owned();
    let wrong = |cause: String| Error::invalid(format!("{file}: {cause}"));
    let saved: Saved =
        serde_json::from_reader(source.into_bytes()).map_err(|cause| wrong(cause.to_string()))?;
    let lacking =
        "there is no board in it; --json holds one only up to N = 10,000, and -o saves any";
    let rows = saved.board.ok_or_else(|| wrong(lacking.to_owned()))?.0?;
    match (saved.version, saved.n) {
        (Some(version), _) if version > BOARD_VERSION => {
            Err(wrong(format!("format version {version} needs a newer qsolve")))
        }
        (_, Some(n)) if n != rows.len() => {
            Err(wrong(format!("n is {n}, but the board has {} rows", rows.len())))
        }
        _ => settle(rows, &file),
    }
}

fn settle(rows: Vec<u32>, file: &str) -> Result<ReadBoard> {
    let mut extremes = Extremes::default();
    rows.iter().for_each(|&row| extremes.note(row, 1));
    extremes.settle(rows, file)
}

/// A one-dimensional array of any little-endian integer type.
pub(super) fn numpy(source: Source) -> Result<ReadBoard> {
    let file = source.name().to_owned();
    let wrong = |cause: &str| Error::invalid(format!("{file}: {cause}"));
    let mut bytes = source.into_bytes();
    let mut read = |length: usize| {
        let mut buffer = vec![0; length];
        bytes
            .read_exact(&mut buffer)
            .map(|()| buffer)
            .map_err(|_| wrong("the NumPy file is cut short"))
    };
    let little_endian =
        |bytes: &[u8]| bytes.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte));

    let major_version = read(8)?[6];
    let header_length = little_endian(&read(if major_version == 1 { 2 } else { 4 })?).min(1 << 16);
    let header = String::from_utf8_lossy(&read(header_length as usize)?).replace(' ', "");
    let (width, is_signed, n) = array_shape(&header)
        .ok_or_else(|| wrong("expected a one-dimensional NumPy array of little-endian integers"))?;

    let mut rows = Vec::new();
    while rows.len() < n {
        for item in read(width * (n - rows.len()).min(1 << 14))?.chunks_exact(width) {
            let is_negative = is_signed && item[width - 1] >= 0x80;
            let row = u32::try_from(little_endian(item)).ok().filter(|_| !is_negative);
            let row = row.ok_or_else(|| {
                wrong(&format!("the row of column {} is off the board", rows.len()))
            })?;
            memory::push(&mut rows, row)?;
        }
    }
    if read(1).is_ok() {
        return Err(wrong("more follows the NumPy array"));
    }
    settle(rows, &file)
}

/// (bytes an item, whether it is signed, items) from a header without its spaces.
fn array_shape(header: &str) -> Option<(usize, bool, usize)> {
    let between = |start, end| header.split_once(start)?.1.split_once(end).map(|(field, _)| field);
    let &[b'<' | b'|', kind @ (b'i' | b'u'), width @ (b'1' | b'2' | b'4' | b'8')] =
        between("'descr':'", "'")?.as_bytes()
    else {
        return None;
    };
    Some((usize::from(width - b'0'), kind == b'i', between("'shape':(", ",)")?.parse().ok()?))
}
