//! One record a run, stored as JSON Lines or CSV.

mod cell;
mod digits;
mod identity;
mod json;
mod number;
mod read;
pub(crate) mod spreadsheet;
#[cfg(test)]
mod tests;
mod write;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(super) use self::identity::{BatchSlot, Pairing};
pub(crate) use self::identity::{InstanceId, RunId};
pub(crate) use self::number::Number;
use self::number::{LARGEST_EXACT, write_cost, write_curve, write_seed};
pub(crate) use self::read::{Seeds, read, read_files};
pub(crate) use self::write::{Format, Layout};
use super::limits::Limits;
use crate::{Result, Status, Stop};

/// The version of the record format.
pub(super) const VERSION: u32 = 2;

/// The problem of version 1, whose cost is also recorded as `conflicts`.
pub(crate) const QUEENS: &str = "queens";

/// What one run did, and all that is needed to repeat it.
///
/// It serialises to the object that `qsolve batch` writes, which has further fields, such as the
/// limits and every key's value.
// The fields are also the columns of a CSV file, so new ones go last. Those that only a batch
// writes are optional, so that the JSON of single runs can be reported on too.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Record {
    #[serde(default)]
    pub(crate) version: u32,
    pub(crate) engine: Option<u32>,
    pub(crate) plan: Option<String>,
    /// A shard's records say which shard it is and how large the whole batch, so that a merge can
    /// tell what is missing. The merge then drops these four fields.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) shard: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) shards: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) plan_cells: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) plan_runs: Option<u64>,
    /// Which of the plan's pairs of an instance and a strategy this is.
    pub(crate) cell: Option<u64>,
    /// Which run of its strategy on its instance this is, from 0; `None` outside a batch.
    pub run: Option<u64>,
    /// The instance's size.
    pub n: u64,
    /// The instance's file, as the plan named it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instance: Option<String>,
    /// The strategy, with the keys that were set.
    pub strategy: String,
    /// The seed that repeats the run.
    pub seed: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) time_limit: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) max_steps: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) max_evaluations: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) memory_limit: Option<u64>,
    /// What the run established.
    pub status: Status,
    /// Why it ended.
    pub stop_reason: Stop,
    pub(crate) conflicts: Option<u64>,
    pub(crate) start_conflicts: Option<u64>,
    /// As [`Work::steps`](crate::Work::steps).
    pub steps: u64,
    /// As [`Work::evaluations`](crate::Work::evaluations).
    pub evaluations: u64,
    /// Fresh starts after the first.
    pub restarts: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) generated: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) expanded: Option<u64>,
    /// The time that it took.
    pub seconds: f64,
    pub(crate) verified: bool,
    /// (evaluations, least cost so far), about evenly spaced on a log scale.
    #[serde(default, serialize_with = "write_curve")]
    pub curve: Vec<(u64, f64)>,
    /// The problem's name.
    #[serde(default)]
    pub problem: String,
    /// The cost of the best state; `None` if the run ended before it had a whole one.
    #[serde(default, serialize_with = "write_cost")]
    pub cost: Option<f64>,
    /// The cost of the first start, for a local search.
    #[serde(default, serialize_with = "write_cost")]
    pub start_cost: Option<f64>,
    /// The cost at which the run counts as solved.
    #[serde(default, serialize_with = "write_cost", skip_serializing_if = "Option::is_none")]
    pub target: Option<f64>,
    /// The steps that raised the cost; `None` in records of version 1.
    pub uphill: Option<u64>,
    /// The steps that left the cost as it was; `None` in records of version 1.
    pub sideways: Option<u64>,
    /// A seed that JavaScript would round.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) seed_text: Option<String>,
    /// Tells whether an instance's file has changed since.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) instance_hash: Option<String>,
    /// The earlier plan whose file this run was added to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) extends: Option<String>,
    /// The batch's seed, from which this run's was derived, as text if JavaScript would round it.
    #[serde(default, serialize_with = "write_seed", skip_serializing_if = "Option::is_none")]
    pub(crate) plan_seed: Option<u64>,
    /// The version of the package that made the run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) qsolve: Option<String>,
    /// The value of each of the strategy's keys, defaults too.
    #[serde(default)]
    pub(crate) keys: Keys,
}

/// The value of each of a strategy's keys, which all its runs share.
pub(super) type Keys = Arc<BTreeMap<String, Value>>;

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

    /// The record in the current version, unless it contradicts itself.
    pub(super) fn checked(self) -> Result<Self, String> {
        check_version(self.version.into())?;
        if self.status != self.stop_reason.status() {
            let (status, stop) = (self.status, self.stop_reason);
            return Err(format!("status '{status}' contradicts stop_reason '{stop}'"));
        }
        if self.seconds < 0.0 || self.time_limit.is_some_and(|limit| limit < 0.0) {
            return Err("a time is negative".to_owned());
        }
        if let (Some(cost), Some(conflicts)) = (self.cost, self.conflicts)
            && cost != conflicts as f64
        {
            return Err(format!("cost {cost} contradicts conflicts {conflicts}"));
        }
        Ok(self.completed())
    }

    /// Fills in what follows from other fields, which brings an older record up to date.
    pub(super) fn completed(mut self) -> Self {
        self.version = VERSION;
        if self.problem.is_empty() {
            self.problem = QUEENS.to_owned();
        }
        if self.problem == QUEENS {
            self.cost = self.cost.or(self.conflicts.map(|count| count as f64));
            self.start_cost = self.start_cost.or(self.start_conflicts.map(|count| count as f64));
            self.conflicts = self.conflicts.or(self.cost.map(|cost| cost as u64));
            self.start_conflicts = self.start_conflicts.or(self.start_cost.map(|cost| cost as u64));
            self.target = self.target.or(Some(0.0));
        }
        self.seed = self.seed_text.and_then(|text| text.parse().ok()).unwrap_or(self.seed);
        self.seed_text = (self.seed > LARGEST_EXACT).then(|| self.seed.to_string());
        self
    }

    /// The curve and the final cost as (evaluations, cost), with only the points at which it fell.
    pub(crate) fn improvements(&self) -> Vec<(u64, f64)> {
        let last = self.cost.map(|cost| (self.evaluations, cost));
        let mut points = Vec::from_iter(self.curve.iter().copied().chain(last));
        points.sort_by_key(|&(evaluations, _)| evaluations);
        points.dedup_by(|later, earlier| later.1 >= earlier.1);
        points.shrink_to_fit();
        points
    }

    pub(crate) fn limits(&self) -> Limits {
        let Self { time_limit, max_steps, max_evaluations, memory_limit, .. } = *self;
        Limits { time_limit, max_steps, max_evaluations, memory_limit }
    }
}

fn check_version(version: u64) -> Result<(), String> {
    if version > VERSION.into() {
        return Err(format!("the record is of version {version}, which needs a newer qsolve"));
    }
    Ok(())
}
