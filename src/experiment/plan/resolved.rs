//! A plan whose instances are read and whose strategies are checked.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::InstanceName;
use crate::catalog::{Input, Instance, Options, ProblemEntry};
use crate::experiment::grid::Grid;
use crate::experiment::limits::Limits;
use crate::experiment::records::{self, InstanceId, Keys, Pairing, QUEENS, Record};
use crate::files::Source;
use crate::run::{ENGINE_VERSION, Shard, seeds};
use crate::{Budget, Error, Outcome, Result, Spec, Stop};

/// An id starts with a letter, or a spreadsheet could take it for a number.
pub(in crate::experiment) const ID_PREFIX: &str = "p";

/// An instance as a plan has it.
pub(crate) struct PlannedInstance {
    pub opened: Instance,
    /// The file's name as the user wrote it.
    pub file: Option<String>,
    /// The instance's own target, or else the plan's.
    target: Option<f64>,
    hash: u64,
}

impl PlannedInstance {
    /// The name of a file is taken to be in `folder`.
    pub(super) fn open(
        problem: &ProblemEntry,
        name: &InstanceName,
        folder: &Path,
        target: Option<f64>,
    ) -> Result<Self> {
        let (input, file) = match name {
            InstanceName::Size(n) => (Input::Size(*n as usize), None),
            InstanceName::File(name) if name.contains(char::is_control) => {
                return Err(Error::setting(format!(
                    "{name:?} cannot name an instance in a record"
                )));
            }
            InstanceName::File(name) => {
                (Input::File(Source::open(&folder.join(name))?), Some(name.clone()))
            }
        };
        let instance = problem.open(input)?;
        // Adding zero turns -0 into 0, as which it is recorded.
        let target = instance.settled_target(target)?.map(|target| target + 0.0);

        // The first release knew only queens, with their own target. Neither enters the hash, so
        // that its plans keep their ids, and its batches can be resumed.
        let mut hash = seeds::derive_from_text(instance.fingerprint, file.as_deref().unwrap_or(""));
        if instance.problem != QUEENS {
            hash = seeds::derive_from_text(hash, instance.problem);
        }
        if let Some(target) = target.filter(|&target| Some(target) != instance.target()) {
            hash = seeds::derive(hash, &[target.to_bits()]);
        }
        Ok(Self { opened: instance, file, target, hash })
    }

    fn id(&self) -> InstanceId {
        let Instance { problem, n, .. } = self.opened;
        InstanceId { problem: problem.to_owned(), n: n as u64, file: self.file.clone() }
    }

    /// Tells whether its file has changed. It starts with a letter, as a plan's id does.
    pub(in crate::experiment) fn file_hash(&self) -> Option<String> {
        self.file.as_ref().map(|_| format!("i{:012x}", self.opened.fingerprint))
    }
}

/// One strategy on one instance.
pub(crate) struct Cell {
    pub instance: Arc<PlannedInstance>,
    pub strategy: Spec,
    keys: Keys,
    pub(super) hash: u64,
}

impl Cell {
    pub(super) fn new(instance: Arc<PlannedInstance>, strategy: Spec) -> Self {
        let hash = seeds::derive_from_text(instance.hash, &strategy.to_string());
        let keys = serde_json::to_value(&strategy.settings).and_then(serde_json::from_value);
        Self { instance, strategy, keys: keys.expect("settings are an object"), hash }
    }

    /// The bytes that a run needs, or why the strategy does not apply.
    pub(in crate::experiment) fn memory(&self) -> Result<u64> {
        self.instance.opened.memory(std::slice::from_ref(&self.strategy), self.options())
    }

    /// The caller has set the run's [`memory`](Self::memory) aside.
    pub(in crate::experiment) fn run(&self, seed: u64, budget: Budget) -> Result<Outcome<f64>> {
        let options = Options { seed, budget, is_admitted: true, ..self.options() };
        self.instance.opened.run(std::slice::from_ref(&self.strategy), options)
    }

    fn options(&self) -> Options<'static> {
        Options { target: self.instance.target, ..Options::default() }
    }

    pub(in crate::experiment) fn pairing(&self) -> Pairing {
        Pairing {
            instance: self.instance.id(),
            target_bits: self.instance.target.map(f64::to_bits),
            strategy: self.strategy.to_string(),
        }
    }
}

/// Everything that decides a batch's records.
pub(crate) struct ResolvedPlan {
    /// Tells plans apart. It leaves out the number of runs, so that a batch can be extended.
    pub id: String,
    pub cells: Vec<Cell>,
    pub grid: Grid,
    seed: u64,
    limits: Budget,
}

impl ResolvedPlan {
    pub(super) fn new(cells: Vec<Cell>, grid: Grid, seed: u64, limits: Budget) -> Self {
        let plan = Self { id: String::new(), cells, grid, seed, limits };
        Self { id: plan.id_of_part(0..grid.cells), ..plan }
    }

    /// The id of a plan of only these cells.
    pub(in crate::experiment) fn id_of_part(&self, cells: impl Iterator<Item = u64>) -> String {
        let Budget { time_limit, max_steps, max_evaluations, memory_limit, .. } = self.limits;
        let nanoseconds = time_limit.map(|limit| limit.as_nanos() as u64);
        let limits = [nanoseconds, max_steps, max_evaluations, memory_limit];
        let limits = limits.into_iter().map(|limit| limit.unwrap_or(u64::MAX));
        let parts: Vec<u64> = cells.map(|cell| self.cell(cell).hash).chain(limits).collect();
        format!("{ID_PREFIX}{:012x}", seeds::derive(self.seed, &parts))
    }

    pub(in crate::experiment) fn cell(&self, cell: u64) -> &Cell {
        &self.cells[cell as usize]
    }

    /// The strategy plays no part, so that all strategies get the same starts.
    pub(in crate::experiment) fn seed_of(&self, cell: u64, run: u64) -> u64 {
        seeds::derive(self.seed, &[self.cell(cell).instance.opened.n as u64, run])
    }

    pub(in crate::experiment) fn budget(&self, cell: u64) -> Budget {
        let limits = self.limits.clone();
        if self.cell(cell).instance.target.is_some() { limits } else { limits.or_default_time() }
    }

    pub(crate) fn uses_default_time(&self) -> bool {
        (0..self.grid.cells).any(|cell| self.budget(cell).time_limit != self.limits.time_limit)
    }

    pub(in crate::experiment) fn recorded_limits(&self, cell: u64) -> Limits {
        let Budget { time_limit, max_steps, max_evaluations, memory_limit, .. } = self.budget(cell);
        let time_limit = time_limit.map(seconds);
        Limits { time_limit, max_steps, max_evaluations, memory_limit }
    }

    pub(in crate::experiment) fn key_names(&self) -> BTreeSet<String> {
        let keys = self.cells.iter().flat_map(|cell| cell.strategy.declaration.keys());
        keys.map(|key| key.name.to_owned()).collect()
    }

    pub(in crate::experiment) fn record(
        &self,
        shard: Shard,
        number: u64,
        run: u64,
        outcome: Outcome<f64>,
    ) -> Record {
        let (cell, limits) = (self.cell(number), self.recorded_limits(number));
        let Pairing { instance: InstanceId { problem, n, file }, strategy, .. } = cell.pairing();
        let (is_shard, work) = (shard != Shard::WHOLE, outcome.work);
        let record = Record {
            version: records::VERSION,
            engine: Some(ENGINE_VERSION),
            plan: Some(self.id.clone()),
            shard: is_shard.then_some(shard.index),
            shards: is_shard.then_some(shard.count),
            plan_cells: is_shard.then_some(self.grid.cells),
            plan_runs: is_shard.then_some(self.grid.runs),
            cell: Some(number),
            run: Some(run),
            n,
            instance: file,
            strategy,
            seed: outcome.seed,
            time_limit: limits.time_limit,
            max_steps: limits.max_steps,
            max_evaluations: limits.max_evaluations,
            memory_limit: limits.memory_limit,
            status: outcome.status(),
            stop_reason: outcome.stop,
            conflicts: None,
            start_conflicts: None,
            steps: work.steps,
            evaluations: work.evaluations,
            restarts: work.restarts,
            generated: (work.generated > 0).then_some(work.generated),
            expanded: (work.generated > 0).then_some(work.expanded),
            seconds: seconds(outcome.elapsed),
            verified: outcome.stop == Stop::Solved,
            curve: outcome.curve,
            problem,
            cost: outcome.cost,
            start_cost: outcome.start_cost,
            target: cell.instance.target,
            uphill: Some(work.uphill),
            sideways: Some(work.sideways),
            seed_text: None,
            instance_hash: cell.instance.file_hash(),
            extends: None,
            plan_seed: Some(self.seed),
            qsolve: Some(env!("CARGO_PKG_VERSION").to_owned()),
            keys: cell.keys.clone(),
        };
        record.completed()
    }
}

/// Whole nanoseconds, which print in few digits and read back exactly.
fn seconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e9
}
