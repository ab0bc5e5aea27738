//! Writes records, a line each.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::Path;

use super::Record;
use super::spreadsheet::{self, KEY_PREFIX};
use crate::files::extension;
use crate::run::fields::COLUMNS;
use crate::{Error, Result};

const COLUMNS_IN_VERSION_1: usize = 29;

/// How records are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    JsonLines,
    Csv,
}

impl Format {
    pub(crate) fn of(path: &Path) -> Result<Self> {
        match extension(path).as_str() {
            "" | "jsonl" | "ndjson" => Ok(Self::JsonLines),
            "csv" => Ok(Self::Csv),
            _ => Err(Error::setting(format!(
                "{}: records are saved as .jsonl or .csv; pages and tables are made by a report",
                path.display()
            ))),
        }
    }
}

/// A format, and the strategies' keys, each of which has a column in CSV.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    pub format: Format,
    pub keys: BTreeSet<String>,
}

impl Layout {
    /// What comes before the first record.
    pub(crate) fn header(&self) -> String {
        match self.format {
            Format::JsonLines => String::new(),
            Format::Csv => {
                let fields = COLUMNS.into_iter().map(str::to_owned);
                let keys = self.keys.iter().map(|key| format!("{KEY_PREFIX}{key}"));
                spreadsheet::row(fields.chain(keys))
            }
        }
    }

    /// How the line of a record of this plan begins.
    pub(crate) fn opening(&self, version: u32, engine: u32, plan: &str) -> String {
        match self.format {
            Format::JsonLines => {
                format!(r#"{{"version":{version},"engine":{engine},"plan":"{plan}"#)
            }
            Format::Csv => format!("{version},{engine},{plan}"),
        }
    }

    /// Whether qsolve, in any version and with any keys, could have written this first line of a
    /// file, which may be torn. A spreadsheet's changes show here too.
    pub(crate) fn may_begin_with(&self, line: &str) -> bool {
        let Some(line) = line.strip_suffix('\n').filter(|_| self.format == Format::Csv) else {
            let start = if self.format == Format::Csv { &self.header() } else { r#"{"version":"# };
            return start.starts_with(line) || line.starts_with(start);
        };
        let fields = || line.split(',').filter(|title| !title.starts_with(KEY_PREFIX));
        let columns = fields().count().max(COLUMNS_IN_VERSION_1);
        !line.ends_with('\r') && fields().eq(COLUMNS.into_iter().take(columns))
    }

    pub(crate) fn write(&self, record: &Record, mut out: impl Write) -> io::Result<()> {
        match self.format {
            Format::JsonLines => {
                serde_json::to_writer(&mut out, record)?;
                out.write_all(b"\n")
            }
            Format::Csv => {
                let object = serde_json::to_value(record)?;
                let fields = COLUMNS.into_iter().map(|name| &object[name]);
                let keys = self.keys.iter().map(|key| &object["keys"][key]);
                spreadsheet::write_row(fields.chain(keys), out)
            }
        }
    }
}
