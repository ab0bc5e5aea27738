//! Joins the shards of a batch into the records that one process would have made.

mod inventory;

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::PathBuf;

use self::inventory::{Inventory, Location};
use super::records::{self, Format, Layout, Record, Seeds};
use crate::files::Source;
use crate::machine::memory;
use crate::run::Origin;
use crate::{Error, Result};

/// Memory is asked for in pieces of this many bytes.
const BYTES_BETWEEN_CHECKS: usize = 16 << 20;

/// Every run of one batch, found to be there and to agree with its repeats.
pub(crate) struct Merged<'a> {
    inventory: Inventory<'a>,
    keys: BTreeSet<String>,
    /// In order, with the repeats of a run side by side.
    entries: Vec<Entry<'a>>,
}

/// A record that has been read.
struct Entry<'a> {
    /// The same only for records of the same run.
    order: [u64; 3],
    location: Location<'a>,
    result_hash: u64,
    json: Box<str>,
}

impl<'a> Merged<'a> {
    /// An error names what is missing, foreign or in conflict.
    pub(crate) fn read(files: &'a [PathBuf]) -> Result<Self> {
        let (inventory, keys, entries) = Default::default();
        let (mut merged, mut unchecked_bytes) = (Self { inventory, keys, entries }, 0);
        for file in files {
            records::read(Source::open(file)?, Seeds::Exact, |record, line| {
                unchecked_bytes += merged.add(record, Location { file, line })?;
                if unchecked_bytes > BYTES_BETWEEN_CHECKS {
                    memory::available_for(std::mem::take(&mut unchecked_bytes) as u64)?;
                }
                Ok(())
            })?;
        }
        merged.entries.sort_by_key(|entry| entry.order);
        for repeats in merged.entries.chunk_by(|a, b| a.order == b.order) {
            repeats.windows(2).try_for_each(|pair| pair[1].check_against(&pair[0]))?;
        }
        merged.inventory.check()?;
        Ok(merged)
    }

    /// Gives the bytes that the record takes.
    fn add(&mut self, mut record: Record, location: Location<'a>) -> Result<usize> {
        let order = self.inventory.add(&record, location).map_err(Error::Mismatch)?;
        for key in record.keys.names() {
            if !self.keys.contains(key) {
                self.keys.insert(key.to_owned());
            }
        }
        record.origin = Origin {
            shard: None,
            shards: None,
            plan_cells: None,
            plan_runs: None,
            ..record.origin
        };
        let json = serde_json::to_string(&record).expect("a record is plain data").into_boxed_str();
        let (bytes, result_hash) = (json.len(), record.result_hash());
        memory::push(&mut self.entries, Entry { order, location, result_hash, json })?;
        Ok(bytes)
    }

    pub(crate) fn runs(&self) -> u64 {
        self.inventory.distinct_runs
    }

    pub(crate) fn engines(&self) -> &BTreeSet<u32> {
        &self.inventory.engines
    }

    /// Whether this very result of a run is among the records.
    pub(crate) fn holds(&self, record: &Record) -> bool {
        let Some(order) = self.inventory.order_of(record) else { return false };
        let first = self.entries.partition_point(|entry| entry.order < order);
        let mut repeats = self.entries[first..].iter().take_while(|entry| entry.order == order);
        repeats.any(|it| it.result_hash == record.result_hash() && it.record().seed == record.seed)
    }

    /// Writes each run once, in order.
    pub(crate) fn write(self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        let layout = Layout { format, keys: self.keys };
        out.write_all(layout.header().as_bytes())?;
        self.entries.chunk_by(|a, b| a.order == b.order).try_for_each(|repeats| match format {
            Format::JsonLines => writeln!(out, "{}", repeats[0].json),
            Format::Csv => layout.write(&repeats[0].record(), &mut *out),
        })
    }
}

impl Entry<'_> {
    fn record(&self) -> Record {
        serde_json::from_str(&self.json).expect("it was written from a record")
    }

    /// Refuses a repeat that cannot be of the same run.
    fn check_against(&self, earlier: &Self) -> Result<()> {
        let (ours, theirs) = (self.record(), earlier.record());
        let may_differ = !ours.is_repeatable() || !theirs.is_repeatable();
        let cause = if ours.seed != theirs.seed {
            "it is of another plan, with another seed"
        } else if self.result_hash == earlier.result_hash || may_differ {
            return Ok(());
        } else if ours.origin.engine != theirs.origin.engine {
            "two engines gave different results; leave one of the files out"
        } else {
            "the results differ"
        };
        let (run, Location { file, line }) = (ours.describe(), earlier.location);
        let cause = format!(
            "{run} conflicts with the same run in {}, line {line}: {cause}",
            file.display()
        );
        Err(Error::at(self.location.file.display(), self.location.line, cause))
    }
}
