//! Whether tallies belong to one count, and what its shards add up to.

use std::collections::BTreeMap;
use std::path::Path;

use super::Tally;
use crate::queens::count::Job;
use crate::run::Shard;
use crate::{Error, Result};

/// Missing shards that an error names.
const MOST_NAMED: usize = 20;

impl Tally {
    pub(super) fn shard(&self) -> Shard {
        Shard { index: self.shard, count: self.shards }
    }

    /// Why this tally cannot be part of the same count as `other`.
    pub(super) fn foreign_to(&self, other: &Self) -> Option<String> {
        if self.job != other.job {
            Some(match (self.job.to_string(), other.job.to_string()) {
                (this, that) if this == that => "its given queens or blocked squares differ".into(),
                (this, that) => format!("it counts {this}, not {that}"),
            })
        } else if self.engine != other.engine {
            Some(format!("it was made by engine version {}, not {}", self.engine, other.engine))
        } else {
            (self.shards != other.shards)
                .then(|| format!("it is one of {} shards, not of {}", self.shards, other.shards))
        }
    }

    /// The job and the answer of a full set of shards. Repeats must agree.
    pub(crate) fn merge(shards: &[(&Path, Self)]) -> Result<(Job, u128)> {
        let (first_path, first) =
            shards.first().ok_or_else(|| Error::setting("there are no shards to merge"))?;
        let mut by_index = BTreeMap::new();
        for (path, tally) in shards {
            let refuse =
                |cause: String| Err(Error::Mismatch(format!("{} {cause}", path.display())));
            if let Some(cause) = tally.foreign_to(first) {
                return refuse(format!("does not belong with {}: {cause}", first_path.display()));
            }
            if tally.done < tally.units {
                return refuse(format!("is an unfinished checkpoint of shard {}", tally.shard()));
            }
            let (earlier_path, earlier) = *by_index.entry(tally.shard).or_insert((path, tally));
            if earlier != tally {
                return refuse(format!(
                    "conflicts with {}: both are shard {}",
                    earlier_path.display(),
                    tally.shard()
                ));
            }
        }
        let missing = (0..first.shards).filter(|index| !by_index.contains_key(index));
        let named: Vec<_> =
            missing.take(MOST_NAMED).map(|index| format!("{index}/{}", first.shards)).collect();
        let listed = named.join(", ");
        match first.shards - by_index.len() as u64 {
            0 => {}
            1 => return Err(Error::Mismatch(format!("shard {listed} is missing"))),
            count => {
                let more = if count > named.len() as u64 { ", and more" } else { "" };
                return Err(Error::Mismatch(format!("{count} shards are missing: {listed}{more}")));
            }
        }
        let sum = by_index.values().try_fold(0u128, |sum, (_, tally)| sum.checked_add(tally.sum));
        let sum = sum.ok_or_else(|| {
            Error::Mismatch("the shards add up to more than any board has".into())
        })?;
        Ok((first.job.clone(), first.job.total(sum)))
    }
}
