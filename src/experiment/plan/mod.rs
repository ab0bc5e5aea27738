//! What a batch is to run: instances x strategies x seeds.

mod file;
pub(crate) mod lists;
mod resolve;
mod resolved;

use std::path::{Path, PathBuf};
use std::sync::Mutex;

pub(super) use self::resolved::ID_PREFIX;
pub(crate) use self::resolved::{Cell, ResolvedPlan};
use super::Record;
use super::batch::Batch;
use crate::catalog::{Catalog, ProblemList, StrategyList};
use crate::run::Shard;
use crate::{Budget, Registry, Result};

/// What to run: each strategy on each instance, with many seeds.
///
/// Its methods are the flags of `qsolve batch`, and like them override what a plan's file says.
/// Names are checked when the plan is run.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Plan {
    /// What the methods have said, which holds for every group.
    overrides: Group,
    file: Option<FromFile>,
    runs: Option<u64>,
    seed: Option<u64>,
    limits: Budget,
}

/// What a plan's file says, beside the runs, the seed and the limits.
#[derive(Clone, Debug)]
struct FromFile {
    name: String,
    /// Where its instance files lie.
    folder: PathBuf,
    groups: Vec<Group>,
}

/// Instances of one problem, each to be run with each of some strategies.
#[derive(Clone, Debug, Default)]
struct Group {
    problem: Option<Stated>,
    instances: Vec<Stated<InstanceName>>,
    target: Option<f64>,
    strategies: Vec<Stated>,
    start: Option<Stated>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum InstanceName {
    Size(u64),
    File(String),
}

/// A value that is not checked yet, with its line if the plan's file gave it.
#[derive(Clone, Debug)]
struct Stated<T = String> {
    value: T,
    line: Option<u64>,
}

impl<T> From<T> for Stated<T> {
    fn from(value: T) -> Self {
        Self { value, line: None }
    }
}

impl Plan {
    /// A plan for 20 runs of the default strategy on queens, which still needs sizes or instances.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads a plan in TOML. The instance files that it names lie relative to it.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        file::read(path.as_ref())
    }

    /// Names the problem, as the registry knows it.
    pub fn problem(mut self, name: &str) -> Self {
        self.overrides.problem = Some(name.to_owned().into());
        self
    }

    /// Adds the problem's instance of each of these sizes.
    pub fn sizes(mut self, sizes: impl IntoIterator<Item = u64>) -> Self {
        self.overrides.instances.extend(sizes.into_iter().map(|n| InstanceName::Size(n).into()));
        self
    }

    /// Adds an instance file. Records call it by this path.
    pub fn instance(mut self, path: &str) -> Self {
        self.overrides.instances.push(InstanceName::File(path.to_owned()).into());
        self
    }

    /// Ends a run as solved once its cost is this low.
    pub fn target(mut self, cost: f64) -> Self {
        self.overrides.target = Some(cost);
        self
    }

    /// Adds a strategy, or each variant of a sweep such as `annealing:cooling=0.9|0.99`.
    pub fn strategy(mut self, sweep: &str) -> Self {
        self.overrides.strategies.push(sweep.to_owned().into());
        self
    }

    /// Sets the key `start` of every local search that does not set it itself.
    pub fn start(mut self, start: &str) -> Self {
        self.overrides.start = Some(start.to_owned().into());
        self
    }

    /// Sets the number of runs of each strategy on each instance.
    pub fn runs(self, runs: u64) -> Self {
        Self { runs: Some(runs), ..self }
    }

    /// Sets the seed from which each run's is derived. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Sets each limit that `budget` has, for every run. With no target and no limit, a run lasts
    /// 10 s. The budget's [`Interrupt`](crate::Interrupt) ends the whole batch; the batch also
    /// raises it itself if a run ends in an error, so that the other runs stop.
    pub fn budget(self, budget: Budget) -> Self {
        let limits = Budget {
            time_limit: budget.time_limit.or(self.limits.time_limit),
            max_steps: budget.max_steps.or(self.limits.max_steps),
            max_evaluations: budget.max_evaluations.or(self.limits.max_evaluations),
            memory_limit: budget.memory_limit.or(self.limits.memory_limit),
            interrupt: budget.interrupt.or(self.limits.interrupt),
        };
        Self { limits, ..self }
    }

    /// Makes every run, as many at once as the current rayon pool has threads, and gives their
    /// records in the order of the plan. After an interrupt these are the runs that had finished.
    #[expect(private_bounds, reason = "every registry meets them")]
    pub fn run<S: StrategyList, P: ProblemList>(
        &self,
        registry: &Registry<S, P>,
    ) -> Result<Vec<Record>> {
        self.run_batch(&registry.catalog()?, None)
    }

    /// As [`run`](Self::run), and adds each record to a `.jsonl` or `.csv` file as its run ends.
    /// The runs that the file holds already are read, and not made again.
    #[expect(private_bounds, reason = "every registry meets them")]
    pub fn run_into<S: StrategyList, P: ProblemList>(
        &self,
        registry: &Registry<S, P>,
        path: impl AsRef<Path>,
    ) -> Result<Vec<Record>> {
        self.run_batch(&registry.catalog()?, Some(path.as_ref()))
    }

    fn run_batch(&self, catalog: &Catalog, file: Option<&Path>) -> Result<Vec<Record>> {
        let plan = self.resolve(catalog)?;
        let mut batch = Batch::new(&plan, Shard::WHOLE, rayon::current_num_threads())?;
        let records = Mutex::new(Vec::new());
        let keep = |record| records.lock().expect("pushing does not panic").push(record);
        if let Some(path) = file {
            batch.record_in(path, |record| {
                keep(record);
                Ok(())
            })?;
        }
        let finished = |record| {
            keep(record);
            Ok(())
        };
        let interrupt = self.limits.interrupt.clone().unwrap_or_default();
        batch.run(&interrupt, finished, || ())?;
        let mut records = records.into_inner().expect("pushing does not panic");
        records.sort_by_key(|record| (record.run, record.cell));
        Ok(records)
    }
}

impl Group {
    /// Takes from `other` whatever this one leaves unsaid.
    fn or(self, other: &Self) -> Self {
        fn either<T: Clone>(first: Vec<T>, second: &[T]) -> Vec<T> {
            if first.is_empty() { second.to_vec() } else { first }
        }
        Self {
            problem: self.problem.or_else(|| other.problem.clone()),
            instances: either(self.instances, &other.instances),
            target: self.target.or(other.target),
            strategies: either(self.strategies, &other.strategies),
            start: self.start.or_else(|| other.start.clone()),
        }
    }
}
