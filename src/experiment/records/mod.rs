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
use std::time::Duration;

use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

pub(crate) use self::read::{Room, Seeds, read, read_numbered};
pub(crate) use self::write::{Format, Layout};
use crate::run::{ENGINE_VERSION, Shard};
use crate::{Status, Stop};

/// The version of the record format.
pub(super) const VERSION: u32 = 2;

/// The problem of version 1, whose cost is also recorded as `conflicts`.
pub(super) const QUEENS: &str = "queens";

/// Beyond this a double, and so JavaScript, no longer holds every whole number.
const LARGEST_EXACT: u64 = 1 << 53;

/// What one run did, and all that is needed to repeat it. The fields that only a batch writes
/// are optional, so that the JSON of single runs can be reported on too.
// The fields are also the columns of a CSV file, so new ones go last.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Record {
    #[serde(default)]
    pub version: u32,
    pub engine: Option<u32>,
    pub plan: Option<String>,
    /// A shard's records say which shard it is and how large the whole batch, so that a merge can
    /// tell what is missing. The merge then drops these four fields.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shards: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plan_cells: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plan_runs: Option<u64>,
    /// Which of the plan's pairs of a problem and a strategy this is.
    pub cell: Option<u64>,
    pub run: Option<u64>,
    pub n: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instance: Option<String>,
    pub strategy: String,
    pub seed: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_limit: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_steps: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_evaluations: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory_limit: Option<u64>,
    pub status: Status,
    pub stop_reason: Stop,
    pub conflicts: Option<u64>,
    pub start_conflicts: Option<u64>,
    pub steps: u64,
    pub evaluations: u64,
    pub restarts: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub generated: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expanded: Option<u64>,
    pub seconds: f64,
    pub verified: bool,
    /// (evaluations, least cost so far), about evenly spaced on a log scale.
    #[serde(default, serialize_with = "write_curve")]
    pub curve: Vec<(u64, f64)>,
    #[serde(default)]
    pub problem: String,
    #[serde(default, serialize_with = "write_cost")]
    pub cost: Option<f64>,
    #[serde(default, serialize_with = "write_cost")]
    pub start_cost: Option<f64>,
    #[serde(default, serialize_with = "write_cost", skip_serializing_if = "Option::is_none")]
    pub target: Option<f64>,
    pub uphill: Option<u64>,
    pub sideways: Option<u64>,
    /// A seed that JavaScript would round.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed_text: Option<String>,
    /// Tells whether an instance's file has changed since.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instance_hash: Option<String>,
    /// The earlier plan whose file this run was added to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extends: Option<String>,
    /// The batch's seed, from which this run's was derived, as text if JavaScript would round it.
    #[serde(default, serialize_with = "write_seed", skip_serializing_if = "Option::is_none")]
    pub plan_seed: Option<u64>,
    /// The version of the package that made the run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub qsolve: Option<String>,
    /// The value of each of the strategy's keys, defaults too.
    #[serde(default)]
    pub keys: BTreeMap<String, Value>,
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
