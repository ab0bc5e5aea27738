//! Reads a file of records, whatever its name says that it holds.

use std::path::Path;

use super::spreadsheet::Columns;
use super::{Record, json};
use crate::files::{Line, Source};
use crate::machine::memory;
use crate::{Error, Result};

/// The most lines of title that may stand above a CSV file's header.
const LONGEST_TITLE: usize = 20;

const RECORDS_PER_MEMORY_CHECK: u64 = 4096;

/// A spreadsheet may save a seed as 1.23457E+14, which still serves for statistics.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Seeds {
    Exact,
    MaybeRounded,
}

/// Hands `take` each record, and the line on which it begins. A [mismatch](Error::Mismatch) that it
/// finds gets the file and the line, as the file's own faults do.
pub(crate) fn read(
    source: Source,
    seeds: Seeds,
    mut take: impl FnMut(Record, u64) -> Result<()>,
) -> Result<()> {
    let mut other_error = None;
    let read = read_any_format(source, seeds, &mut |record, line| match take(record, line) {
        Ok(()) => Ok(()),
        Err(Error::Mismatch(cause)) => Err(cause),
        Err(error) => Err(other_error.insert(error).to_string()),
    });
    other_error.map_or(read, Err)
}

fn read_any_format(
    mut source: Source,
    seeds: Seeds,
    take: &mut dyn FnMut(Record, u64) -> Result<(), String>,
) -> Result<()> {
    let mut parser = json::Parser::new(seeds);
    let take_json = |text: &str, line| take(parser.record(text)?, line);
    if is_spread_json(&source.peek()?) {
        return json::each_object(source, take_json);
    }
    let mut title: Vec<Line> = Vec::new();
    while title.len() <= LONGEST_TITLE
        && let Some(line) = next_content(&mut source)?
    {
        if title.is_empty() && line.content().starts_with('{') {
            return read_json_lines(source, line, take_json);
        }
        if let Some(columns) = Columns::of_header(&line.text) {
            let columns = columns.map_err(|cause| source.error_at(line.number, cause))?;
            let name = source.name().to_owned();
            return columns
                .read_rows(source.bytes(), seeds, |record, row| take(record, line.number + row))
                .map_err(|(row, cause)| Error::at(name, line.number + row, cause));
        }
        title.push(line);
    }
    let cause = "expected a record in JSON, or a CSV header with columns such as strategy and seed";
    title.first().map_or(Ok(()), |line| Err(source.error_at(line.number, cause)))
}

/// Reads files whose seeds may be rounded, for a caller that keeps something of each record. It is
/// an error once memory lacks `spare_bytes` for each record so far, which tables need to double.
pub(crate) fn read_files(
    files: &[impl AsRef<Path>],
    spare_bytes: u64,
    mut take: impl FnMut(Record) -> Result<()>,
) -> Result<()> {
    let mut records_read = 0_u64;
    for file in files {
        read(Source::open(file.as_ref())?, Seeds::MaybeRounded, |record, _| {
            records_read += 1;
            if records_read.is_multiple_of(RECORDS_PER_MEMORY_CHECK) {
                memory::available_for(records_read * spare_bytes)?;
            }
            take(record)
        })?;
    }
    Ok(())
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
    mut take: impl FnMut(&str, u64) -> Result<(), String>,
) -> Result<()> {
    let mut next = Some(first);
    while let Some(line) = next {
        take(&line.text, line.number).map_err(|cause| source.error_at(line.number, cause))?;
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
