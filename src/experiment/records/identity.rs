//! Which run a record is of.

use std::fmt;

use super::{QUEENS, Record};
use crate::notation::Grouped;
use crate::run::{ENGINE_VERSION, Shard};

/// An instance as records know it: a problem, with a size or a file.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct InstanceId {
    pub problem: String,
    pub n: u64,
    pub file: Option<String>,
}

/// A strategy on an instance. Unlike a cell's number, this stays the same when a plan grows.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Pairing {
    pub instance: InstanceId,
    pub target_bits: Option<u64>,
    pub strategy: String,
}

/// A run's number in its batch, and its seed.
pub(crate) type RunId = (Option<u64>, u64);

/// Where a record stands in its batch.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BatchSlot<'a> {
    pub engine: u32,
    pub plan: &'a str,
    pub shard: Shard,
    pub cell: u64,
    pub run: u64,
}

impl Record {
    pub(crate) fn run_id(&self) -> RunId {
        (self.run, self.seed)
    }

    pub(crate) fn instance_id(&self) -> InstanceId {
        InstanceId { problem: self.problem.clone(), n: self.n, file: self.instance.clone() }
    }

    pub(crate) fn pairing(&self) -> Pairing {
        Pairing {
            instance: self.instance_id(),
            target_bits: self.target.map(f64::to_bits),
            strategy: self.strategy.clone(),
        }
    }

    /// It is an error if the record is of no batch that this qsolve could resume or merge.
    pub(crate) fn batch_slot(&self) -> Result<BatchSlot<'_>, String> {
        let shard = Shard { index: self.shard.unwrap_or(0), count: self.shards.unwrap_or(1) };
        let shard = shard.to_string().parse().map_err(|_| format!("there is no shard {shard}"))?;
        match (self.engine, self.plan.as_deref(), self.cell, self.run) {
            (Some(engine), ..) if !(1..=ENGINE_VERSION).contains(&engine) => Err(format!(
                "engine {engine} made this run, and this qsolve knows none after {ENGINE_VERSION}"
            )),
            (Some(engine), Some(plan), Some(cell), Some(run)) => {
                Ok(BatchSlot { engine, plan, shard, cell, run })
            }
            _ => Err("this is no batch's record: it lacks engine, plan, cell or run".to_owned()),
        }
    }

    /// The run, the strategy and the instance, for messages.
    pub(crate) fn describe(&self) -> String {
        let run = self.run.map_or_else(|| "a run".to_owned(), |run| format!("run {run}"));
        format!("{run} of {}", self.pairing())
    }
}

impl InstanceId {
    /// The file without its folder, whichever system wrote the record.
    pub(crate) fn file_name(&self) -> Option<&str> {
        self.file.as_deref()?.rsplit(['/', '\\']).next()
    }
}

/// The instance without its problem.
impl fmt::Display for InstanceId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.file {
            Some(file) => f.pad(file),
            None => write!(f, "N = {}", Grouped(self.n)),
        }
    }
}

impl fmt::Display for Pairing {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let InstanceId { problem, n, file } = &self.instance;
        write!(f, "{} on ", self.strategy.escape_debug())?;
        match file {
            Some(file) => write!(f, "{}", file.escape_debug()),
            None if problem == QUEENS => write!(f, "N = {n}"),
            None => write!(f, "{} with N = {n}", problem.escape_debug()),
        }
    }
}
