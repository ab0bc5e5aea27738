//! How far a count has got. Saved, it is a checkpoint; saved when complete, it is a shard.

mod merge;
#[cfg(feature = "experiment")]
mod stored;

use serde::{Deserialize, Serialize};

use super::{ENGINE_VERSION, Job, Workload};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tally {
    engine: u32,
    pub job: Job,
    shard: u64,
    shards: u64,
    /// The units of this shard.
    pub units: u64,
    /// How many of them, from the first, are in `sum`.
    pub done: u64,
    sum: u128,
}

impl Tally {
    /// Nothing counted yet.
    pub(crate) fn new(workload: &Workload) -> Self {
        let (shard, positions) = (workload.shard, workload.positions());
        let units = positions.end - positions.start;
        Self {
            engine: ENGINE_VERSION,
            job: workload.job.clone(),
            shard: shard.index,
            shards: shard.count,
            units,
            done: 0,
            sum: 0,
        }
    }

    /// Adds the next unit.
    pub(super) fn add(&mut self, count: u128) {
        self.done += 1;
        self.sum += count;
    }

    /// The answer, if this is the whole count and it is complete.
    pub(crate) fn total(&self) -> Option<u128> {
        (self.shards == 1 && self.done == self.units).then(|| self.job.total(self.sum))
    }
}
