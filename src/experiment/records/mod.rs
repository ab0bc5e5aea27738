//! One record a run, stored as JSON Lines or CSV.

mod cell;
mod formula;
mod json;
mod pairings;
mod read;
mod slot;
pub(crate) mod spreadsheet;
#[cfg(test)]
mod tests;
mod write;

use std::path::Path;

pub(super) use self::pairings::{Pairings, difference, predates_default_limits};
pub(crate) use self::read::{Seeds, read, read_files};
pub(super) use self::slot::BatchSlot;
pub(crate) use self::slot::RunId;
pub(crate) use self::write::{Format, Layout};
use crate::{Error, Outcome, Result};

/// The [`Outcome`] of one run of a batch.
pub type Record = Outcome;

impl Record {
    /// Reads a file of records, as JSON or as CSV, of any version up to the present one.
    pub fn read(path: impl AsRef<Path>) -> Result<Vec<Self>> {
        let mut records = Vec::new();
        read_files(&[path], size_of::<Self>() as u64, |record| {
            records.push(record);
            Ok(())
        })?;
        Ok(records)
    }

    /// Reads one record in JSON, also as a data frame has saved it again.
    pub fn from_json(text: &str) -> Result<Self> {
        json::Parser::new(Seeds::MaybeRounded).record(text).map_err(Error::Malformed)
    }
}
