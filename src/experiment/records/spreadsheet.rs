//! CSV as qsolve writes it, and as a spreadsheet saves it again.

use std::io::{self, BufRead, Read, Write};

use csv::{ReaderBuilder, StringRecord, WriterBuilder};
use serde_json::Value;

use super::cell;
use super::formula::guarded;
use super::read::is_aside;
use super::{Record, Seeds};
use crate::run::fields::COLUMNS;

/// A key's column is named as `pandas.json_normalize` names it.
pub(super) const KEY_PREFIX: &str = "keys.";

/// Writes one row, in which null is an empty cell and text stays text.
pub(crate) fn write_row<'a>(
    values: impl IntoIterator<Item = &'a Value>,
    mut out: impl Write,
) -> io::Result<()> {
    let cell = |value: &Value| match value {
        Value::Null => String::new(),
        Value::String(text) => guarded(text),
        other => other.to_string(),
    };
    out.write_all(row(values.into_iter().map(cell)).as_bytes())
}

/// One line of CSV, with its ending.
pub(super) fn row(cells: impl Iterator<Item = String>) -> String {
    let mut writer = WriterBuilder::new().buffer_capacity(512).from_writer(Vec::with_capacity(512));
    let bytes = writer.write_record(cells).ok().and_then(|()| writer.into_inner().ok());
    bytes.and_then(|bytes| String::from_utf8(bytes).ok()).expect("memory takes any row of text")
}

/// What a file's header says: the delimiter, and which field or key each column holds, if any.
pub(super) struct Columns {
    delimiter: u8,
    header: StringRecord,
    names: Vec<Option<String>>,
}

impl Columns {
    /// `None` if the line is no header.
    pub(super) fn of_header(line: &str) -> Option<Result<Self, String>> {
        let named = |title: &str| {
            let title = title.trim().to_lowercase();
            let field = title.replace([' ', '-'], "_");
            if field == "keys" || COLUMNS.contains(&field.as_str()) {
                Some(field)
            } else {
                title.starts_with(KEY_PREFIX).then_some(title)
            }
        };
        let columns = [b',', b';', b'\t', b'|'].into_iter().find_map(|delimiter| {
            let header = reader(delimiter, line.as_bytes()).records().next()?.ok()?;
            let names: Vec<_> = header.iter().map(named).collect();
            (names.iter().flatten().count() > 2).then_some(Self { delimiter, header, names })
        })?;
        let mut names: Vec<&String> = columns.names.iter().flatten().collect();
        names.sort_unstable();
        Some(match names.windows(2).find(|pair| pair[0] == pair[1]) {
            Some(pair) => Err(format!("two columns are called {}", pair[0])),
            None => Ok(columns),
        })
    }

    /// Hands each row to `take`. Lines, a fault's too, are counted from the header.
    pub(super) fn read_rows(
        &self,
        text: impl BufRead,
        seeds: Seeds,
        mut take: impl FnMut(Record, u64) -> Result<(), String>,
    ) -> Result<(), (u64, String)> {
        let mut reader = reader(self.delimiter, text.chain(&b"\n"[..]));
        let mut bytes = csv::ByteRecord::new();
        let unreadable = |error: csv::Error| (1, error.to_string());
        while reader.read_byte_record(&mut bytes).map_err(unreadable)? {
            let row = StringRecord::from_byte_record_lossy(bytes);
            if !self.holds_no_record(&row) {
                // A row's own position lies before the blank lines above it, so count back.
                let lines = row.as_slice().trim_end().lines().count() as u64;
                let line = reader.position().line().saturating_sub(lines);
                let taken = self.record(&row, seeds).and_then(|record| take(record, line));
                taken.map_err(|cause| (line, cause))?;
            }
            bytes = row.into_byte_record();
        }
        Ok(())
    }

    /// An empty row, a comment, or the header again, as in files joined end to end.
    fn holds_no_record(&self, row: &StringRecord) -> bool {
        let text = row.as_slice().trim();
        let is_comment = text.starts_with('#') && row.len() < self.names.len();
        is_aside(text) || is_comment || *row == self.header
    }

    fn record(&self, row: &StringRecord, seeds: Seeds) -> Result<Record, String> {
        if row.iter().any(|cell| cell == "stop_reason") {
            return Err("this header differs from the first; give the files one by one".to_owned());
        } else if row.iter().skip(self.names.len()).any(|cell| !cell.trim().is_empty()) {
            return Err(format!("{} cells stand under {} columns", row.len(), self.names.len()));
        }
        let cells = self.names.iter().zip(row);
        let cells = cells.filter_map(|(name, text)| Some((name.as_deref()?, text)));
        // Spaces around a file's name belong to it, unless other cells of the row have them too.
        let is_padded =
            || cells.clone().any(|(name, text)| name != "instance" && text != text.trim());
        // R writes NA for an empty cell.
        let filled = cells.clone().filter(|(_, text)| !matches!(text.trim(), "" | "NA"));
        let trimmed = filled.map(|(name, text)| match name {
            "instance" if text != text.trim() && !is_padded() => (name, text),
            _ => (name, text.trim()),
        });
        cell::record(&trimmed.collect::<Vec<_>>(), seeds)?.outcome()
    }
}

fn reader<R: Read>(delimiter: u8, text: R) -> csv::Reader<R> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true);
    builder.from_reader(text)
}
