//! One record a run, stored as JSON Lines or CSV.

mod cell;
mod digits;
mod json;
mod read;
pub(crate) mod spreadsheet;
#[cfg(test)]
mod tests;
mod write;

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

pub(crate) use self::read::{Room, Seeds, read, read_numbered};
pub(crate) use self::write::{Format, Layout};
use crate::files::Source;
use crate::run::{ENGINE_VERSION, Shard};
use crate::{Result, Status, Stop};

/// The version of the record format.
pub(super) const VERSION: u32 = 2;

/// The problem of version 1, whose cost is also recorded as `conflicts`.
pub(super) const QUEENS: &str = "queens";

/// Beyond this a double, and so JavaScript, no longer holds every whole number.
const LARGEST_EXACT: u64 = 1 << 53;

/// What one run did, and all that is needed to repeat it.
///
/// It serialises as a line of `qsolve batch` does, with further fields such as the limits and
/// every key's value.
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
    /// Which of the plan's pairs of a problem and a strategy this is.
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

/// Where a record stands in its batch.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place<'a> {
    pub engine: u32,
    pub plan: &'a str,
    pub shard: Shard,
    pub cell: u64,
    pub run: u64,
}

impl Record {
    /// Reads a file of records, as JSON or as CSV, of any version up to the present one.
    pub fn read(path: impl AsRef<Path>) -> Result<Vec<Self>> {
        let mut records = Vec::new();
        Room::new(size_of::<Self>() as u64).read(Source::open(path.as_ref())?, |record| {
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

    /// It is an error if the record is of no batch that this qsolve could resume or merge.
    pub(super) fn place(&self) -> Result<Place<'_>, String> {
        let shard = Shard { index: self.shard.unwrap_or(0), count: self.shards.unwrap_or(1) };
        let shard = shard.to_string().parse().map_err(|_| format!("there is no shard {shard}"))?;
        match (self.engine, self.plan.as_deref(), self.cell, self.run) {
            (Some(engine), ..) if !(1..=ENGINE_VERSION).contains(&engine) => Err(format!(
                "engine {engine} made this run, and this qsolve knows none after {ENGINE_VERSION}"
            )),
            (Some(engine), Some(plan), Some(cell), Some(run)) => {
                Ok(Place { engine, plan, shard, cell, run })
            }
            _ => Err("this is no batch's record: it lacks engine, plan, cell or run".to_owned()),
        }
    }

    pub(crate) fn limits(&self) -> Limits {
        let Self { time_limit, max_steps, max_evaluations, memory_limit, .. } = *self;
        Limits { time_limit, max_steps, max_evaluations, memory_limit }
    }

    pub(super) fn pairing(&self) -> Pairing {
        Pairing {
            problem: self.problem.clone(),
            n: self.n,
            instance: self.instance.clone(),
            target_bits: self.target.map(f64::to_bits),
            strategy: self.strategy.clone(),
        }
    }

    /// The run, the strategy and the instance, for messages.
    pub(crate) fn describe(&self) -> String {
        let run = self.run.map_or_else(|| "a run".to_owned(), |run| format!("run {run}"));
        format!("{run} of {}", self.pairing())
    }
}

/// The limits on a run, as a record states them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Limits {
    pub time_limit: Option<f64>,
    pub max_steps: Option<u64>,
    pub max_evaluations: Option<u64>,
    pub memory_limit: Option<u64>,
}

/// A strategy on an instance. Unlike a cell's number, this stays the same when a plan grows.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Pairing {
    pub problem: String,
    pub n: u64,
    pub instance: Option<String>,
    pub target_bits: Option<u64>,
    pub strategy: String,
}

impl fmt::Display for Pairing {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} on ", self.strategy.escape_debug())?;
        match &self.instance {
            Some(instance) => write!(f, "{}", instance.escape_debug()),
            None if self.problem == QUEENS => write!(f, "N = {}", self.n),
            None => write!(f, "{} with N = {}", self.problem.escape_debug(), self.n),
        }
    }
}

fn check_version(version: u64) -> Result<(), String> {
    if version > VERSION.into() {
        return Err(format!("the record is of version {version}, which needs a newer qsolve"));
    }
    Ok(())
}

/// Each key's value. All runs of one strategy share them.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Keys(pub Arc<BTreeMap<String, Value>>);

impl Serialize for Keys {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(out)
    }
}

impl<'de> Deserialize<'de> for Keys {
    fn deserialize<D: serde::Deserializer<'de>>(text: D) -> Result<Self, D::Error> {
        BTreeMap::deserialize(text).map(|keys| Self(Arc::new(keys)))
    }
}

/// Whole nanoseconds, which print in few digits and read back exactly.
pub(super) fn seconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e9
}

/// A number that is written without a fraction when it is whole.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Number(pub f64);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        if self.0.fract() == 0.0 && self.0.abs() <= LARGEST_EXACT as f64 {
            out.serialize_i64(self.0 as i64)
        } else {
            out.serialize_f64(self.0)
        }
    }
}

fn write_seed<S: Serializer>(seed: &Option<u64>, out: S) -> Result<S::Ok, S::Error> {
    match seed {
        Some(seed) if *seed > LARGEST_EXACT => out.collect_str(seed),
        _ => seed.serialize(out),
    }
}

fn write_cost<S: Serializer>(cost: &Option<f64>, out: S) -> Result<S::Ok, S::Error> {
    cost.map(Number).serialize(out)
}

/// JSON has no infinity, which a model may give as the cost of a forbidden state.
fn write_curve<S: Serializer>(curve: &[(u64, f64)], out: S) -> Result<S::Ok, S::Error> {
    let finite = curve.iter().filter(|(_, cost)| cost.is_finite());
    out.collect_seq(finite.map(|&(evaluations, cost)| (evaluations, Number(cost))))
}
