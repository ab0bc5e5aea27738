//! A tally as a file.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use super::Tally;
use crate::files::Source;
use crate::{Error, Result};

const FORMAT: &str = "qsolve-count";
const VERSION: u32 = 1;

/// What every version of the file begins with.
#[derive(Deserialize)]
struct Header {
    format: String,
    version: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    format: String,
    version: u32,
    tally: Tally,
    checksum: u32,
}

impl Tally {
    pub(crate) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let stored = Stored {
            format: FORMAT.into(),
            version: VERSION,
            tally: self.clone(),
            checksum: self.checksum(),
        };
        serde_json::to_writer(&mut *out, &stored)?;
        writeln!(out)
    }

    /// Whether this text means to be a tally, even a damaged one.
    pub(crate) fn is_named_in(text: &str) -> bool {
        text.contains(&format!("\"{FORMAT}\""))
    }

    pub(crate) fn read(mut source: Source) -> Result<Self> {
        let text = source.read_all()?;
        Self::parse(&text)
            .map_err(|cause| Error::in_file(source.name(), format_args!("it {cause}")))
    }

    pub(in crate::queens::count) fn parse(text: &str) -> Result<Self, String> {
        if !Self::is_named_in(text) {
            return Err("is damaged, or is not a checkpoint or a shard of a count".into());
        }
        let damaged = |cause| format!("is damaged: {cause}");
        let Header { format, version } = serde_json::from_str(text).map_err(damaged)?;
        if (format.as_str(), version) != (FORMAT, VERSION) {
            return Err(format!(
                "has format version {version}, and this qsolve reads version {VERSION}"
            ));
        }
        let Stored { tally, checksum, .. } = serde_json::from_str(text).map_err(damaged)?;
        // No board has 2^120 solutions, as 32! is less.
        let is_sound =
            tally.shard < tally.shards && tally.done <= tally.units && tally.sum < 1 << 120;
        if checksum != tally.checksum() || !is_sound {
            return Err("is damaged: its numbers do not match its checksum".into());
        }
        Ok(tally)
    }

    fn checksum(&self) -> u32 {
        crc32fast::hash(&serde_json::to_vec(self).expect("a tally is plain data"))
    }

    /// The tally in `source`, if it is an earlier state of this one.
    pub(crate) fn resume(&self, source: Source) -> Result<Self> {
        let name = source.name().to_owned();
        let saved = Self::read(source)?;
        let mismatch = saved.foreign_to(self).or_else(|| {
            let (theirs, ours) = (saved.shard(), self.shard());
            (theirs != ours).then(|| format!("it is shard {theirs}, not {ours}"))
        });
        let mismatch = mismatch.or_else(|| {
            (saved.units != self.units).then(|| "its work is divided differently".into())
        });
        match mismatch {
            Some(cause) => {
                Err(Error::Mismatch(format!("{name} is the checkpoint of another job: {cause}")))
            }
            None => Ok(saved),
        }
    }
}
