//! Reads a file of records, whatever its name says that it holds.

use super::spreadsheet::Columns;
use super::{Record, json};
use crate::files::{Line, Source};
use crate::machine::memory;
use crate::{Error, Result};

/// The most lines of title that may stand above a CSV file's header.
const LONGEST_TITLE: usize = 20;

/// A spreadsheet may save a seed as 1.23457E+14, which still serves for statistics.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Seeds {
    Exact,
    MaybeRounded,
}

/// Hands each record to `take`. Its objections, like the file's own faults, get the file and line.
pub(crate) fn read(
    source: Source,
    seeds: Seeds,
    mut take: impl FnMut(Record) -> Result<(), String>,
) -> Result<()> {
    read_numbered(source, seeds, |record, _| take(record))
}

/// As [`read`], with the line on which each record begins.
pub(crate) fn read_numbered(
    mut source: Source,
    seeds: Seeds,
    mut take: impl FnMut(Record, u64) -> Result<(), String>,
) -> Result<()> {
    let mut take = |record, line| take(Record::checked(record)?, line);
    if is_spread_json(&source.peek()?) {
        return json::each_object(source, |text, line| take(json::record(text, seeds)?, line));
    }
    let mut title: Vec<Line> = Vec::new();
    while title.len() <= LONGEST_TITLE
        && let Some(line) = next_content(&mut source)?
    {
        if title.is_empty() && line.content().starts_with('{') {
            return read_json_lines(source, line, seeds, take);
        }
        if let Some(columns) = Columns::of_header(&line.text) {
            let columns = columns.map_err(|cause| source.fault(line.number, cause))?;
            let name = source.name().to_owned();
            return columns
                .read_rows(source.bytes(), seeds, |record, row| take(record, line.number + row))
                .map_err(|(row, cause)| Error::at(name, line.number + row, cause));
        }
        title.push(line);
    }
    let cause = "expected a record in JSON, or a CSV header with columns such as strategy and seed";
    title.first().map_or(Ok(()), |line| Err(source.fault(line.number, cause)))
}

/// Reads records for a caller that keeps something of each, for as long as memory lasts.
#[derive(Clone, Copy)]
pub(crate) struct Room {
    spare_bytes_per_record: u64,
    records_read: u64,
}

impl Room {
    const RECORDS_PER_CHECK: u64 = 4096;

    pub(crate) fn new(spare_bytes_per_record: u64) -> Self {
        Self { spare_bytes_per_record, records_read: 0 }
    }

    /// As [`read`], where seeds may be rounded.
    pub(crate) fn read(
        &mut self,
        source: Source,
        mut take: impl FnMut(Record) -> Result<(), String>,
    ) -> Result<()> {
        let mut room = Ok(());
        let read = read(source, Seeds::MaybeRounded, |record| {
            self.records_read += 1;
            if self.records_read.is_multiple_of(Self::RECORDS_PER_CHECK) {
                room = memory::ensure(self.records_read * self.spare_bytes_per_record).map(drop);
            }
            room.as_ref().map_err(Error::to_string)?;
            take(record)
        });
        room.and(read)
    }
}

/// Whether a text begins with an array of objects, or with an object of several lines.
fn is_spread_json(head: &str) -> bool {
    let mut lines = head.lines().map(str::trim);
    let first = lines.find(|line| !line.is_empty() && !line.starts_with('#')).unwrap_or_default();
    match first.strip_prefix('[') {
        Some(rest) => rest.is_empty() || rest.trim_start().starts_with(['{', ']']),
        None => first == "{",
    }
}

fn read_json_lines(
    mut source: Source,
    first: Line,
    seeds: Seeds,
    mut take: impl FnMut(Record, u64) -> Result<(), String>,
) -> Result<()> {
    let mut next = Some(first);
    while let Some(line) = next {
        let taken = json::record(&line.text, seeds).and_then(|record| take(record, line.number));
        taken.map_err(|cause| source.fault(line.number, cause))?;
        next = next_content(&mut source)?;
    }
    Ok(())
}

/// Whether a line is blank, a comment, or the fence of a block of Markdown.
pub(super) fn is_aside(content: &str) -> bool {
    content.is_empty() || content.starts_with("//") || content.starts_with("```")
}

fn next_content(source: &mut Source) -> Result<Option<Line>> {
    while let Some(line) = source.next_line()? {
        if !is_aside(line.content()) {
            return Ok(Some(line));
        }
    }
    Ok(None)
}
