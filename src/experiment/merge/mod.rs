//! Joins the shards of a batch into the records that one process would have made.
//!
//! The records wait in a temporary file, so memory holds little more than a bit for each run.

mod inventory;
mod sorter;

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use self::inventory::{Inventory, Location};
use self::sorter::{PART_BYTES, Sorter};
use super::records::{self, Format, Layout, Record, Seeds};
use crate::files::Source;
use crate::{Error, Result, Stop};

/// Every run of one batch, found to be there and to agree with its repeats.
pub(crate) struct Merged {
    pub runs: u64,
    pub engines: BTreeSet<u32>,
    keys: BTreeSet<String>,
    sorter: Sorter,
}

impl Merged {
    /// An error names what is missing, foreign or in conflict. `scratch` is a folder with room for
    /// a copy of the records.
    pub(crate) fn read(files: &[PathBuf], scratch: &Path) -> Result<Self> {
        let no_room = |cause| Error::writing(format!("a file in {}", scratch.display()), cause);
        let (mut inventory, mut keys) = (Inventory::default(), BTreeSet::new());
        let mut sorter = Sorter::new(scratch, PART_BYTES);
        for (index, file) in files.iter().enumerate() {
            let mut stored = Ok(());
            let read = records::read(Source::open(file)?, Seeds::Exact, |record, line| {
                let order = inventory.add(&record, Location { file, line })?;
                for key in record.keys.keys() {
                    if !keys.contains(key) {
                        keys.insert(key.clone());
                    }
                }
                stored = Entry::line(order, index, line, record).and_then(|line| sorter.push(line));
                stored.as_ref().map_err(io::Error::to_string).copied()
            });
            stored.map_err(no_room).and(read)?;
        }
        if inventory.has_repeats {
            let conflict = first_conflict(&mut sorter, files).map_err(no_room)?;
            conflict.map_or(Ok(()), Err)?;
        }
        inventory.check()?;
        Ok(Self { runs: inventory.distinct_runs, engines: inventory.engines, keys, sorter })
    }

    /// Writes each run once, in order.
    pub(crate) fn write(mut self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        let layout = Layout { format, keys: self.keys };
        out.write_all(layout.header().as_bytes())?;
        let mut latest_run = Vec::new();
        self.sorter.each_line(|line| {
            let entry = Entry::of(line);
            if entry.run == latest_run {
                return Ok(());
            }
            entry.run.clone_into(&mut latest_run);
            match format {
                Format::JsonLines => out.write_all(entry.json),
                Format::Csv => layout.write(&serde_json::from_slice(entry.json)?, &mut *out),
            }
        })
    }
}

/// A record as the sorter holds it: after numbers of a fixed width, which order it.
struct Entry<'a> {
    run: &'a [u8],
    file: &'a [u8],
    line: &'a [u8],
    json: &'a [u8],
}

/// Enough digits for the most runs that a batch may have.
const WIDTH: usize = 10;

impl<'a> Entry<'a> {
    fn line(order: [u64; 3], file: usize, line: u64, record: Record) -> io::Result<Vec<u8>> {
        let mut text = Vec::with_capacity(512);
        for number in order.into_iter().chain([file as u64, line]) {
            write!(text, "{number:0WIDTH$x}")?;
        }
        let record =
            Record { shard: None, shards: None, plan_cells: None, plan_runs: None, ..record };
        serde_json::to_writer(&mut text, &record)?;
        text.push(b'\n');
        Ok(text)
    }

    fn of(text: &'a [u8]) -> Self {
        let (run, rest) = text.split_at(3 * WIDTH);
        let (file, rest) = rest.split_at(WIDTH);
        let (line, json) = rest.split_at(WIDTH);
        Self { run, file, line, json }
    }

    fn location<'f>(&self, files: &'f [PathBuf]) -> Location<'f> {
        let number = |digits| {
            let number = u64::from_str_radix(&String::from_utf8_lossy(digits), 16);
            number.expect("an entry starts with its numbers")
        };
        Location { file: &files[number(self.file) as usize], line: number(self.line) }
    }
}

fn first_conflict(sorter: &mut Sorter, files: &[PathBuf]) -> io::Result<Option<Error>> {
    let (mut conflict, mut previous) = (None, Vec::new());
    sorter.each_line(|line| {
        let (earlier, later) =
            ((!previous.is_empty()).then(|| Entry::of(&previous)), Entry::of(line));
        if let Some(earlier) =
            earlier.filter(|earlier| earlier.run == later.run && conflict.is_none())
        {
            let record = serde_json::from_slice(later.json)?;
            if let Some(cause) = disagreement(&serde_json::from_slice(earlier.json)?, &record) {
                let (Location { file, line }, other) =
                    (later.location(files), earlier.location(files));
                let (run, other_file) = (record.describe(), other.file.display());
                let cause = format!(
                    "{run} conflicts with the same run in {other_file}, line {}: {cause}",
                    other.line
                );
                conflict = Some(Error::at(file.display(), line, cause));
            }
        }
        line.clone_into(&mut previous);
        Ok(())
    })?;
    Ok(conflict)
}

/// Why two records cannot be of the same run. How far a run gets before the clock or the memory
/// runs out depends on the machine; otherwise only the time may differ.
fn disagreement(first: &Record, second: &Record) -> Option<&'static str> {
    let is_repeatable =
        |record: &Record| !matches!(record.stop_reason, Stop::TimeLimit | Stop::MemoryLimit);
    let ending = |record: &Record| (record.stop_reason, record.cost, record.start_cost);
    let work = |record: &Record| [record.steps, record.evaluations, record.restarts];
    let is_alike = ending(first) == ending(second) && work(first) == work(second);
    if first.seed != second.seed {
        Some("it is of another plan, with another seed")
    } else if is_alike || !is_repeatable(first) || !is_repeatable(second) {
        None
    } else if first.engine != second.engine {
        Some("two engines gave different results; leave one of the files out")
    } else {
        Some("the results differ")
    }
}
