//! What a batch is to run: instances x strategies x seeds.
//!
//! A [`Plan`] is what the user said. Its [`Outline`](outline::Outline) has every name looked up and every instance
//! read, and a [`ResolvedPlan`] has the defaults settled too.

mod file;
pub(crate) mod lists;
mod outline;
mod resolved;
mod settling;

use std::path::{Path, PathBuf};
use std::sync::Mutex;

pub(crate) use self::resolved::{Cell, ResolvedPlan};
pub(super) use self::resolved::{ID_PREFIX, run_seed};
use super::Record;
use super::batch::{Batch, Solutions};
use crate::run::{Limits, Shard};
use crate::{Budget, Interrupt, Opened, Registry, Result};

/// What to run: each strategy on each instance, with many seeds.
///
/// Its methods are the flags of `qsolve batch`, and like them override what a plan's file says.
/// Names are checked when the plan is run.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Plan {
    /// What the methods have said, which holds for every group.
    overrides: Group,
    groups: Vec<Group>,
    file: Option<FromFile>,
    seed: Option<u64>,
    interrupt: Option<Interrupt>,
    pub(crate) solutions: Option<Solutions>,
}

/// The file that a plan was read from.
#[derive(Clone, Debug)]
struct FromFile {
    name: String,
    /// Where the files that it names lie.
    folder: PathBuf,
}

/// Instances of one problem, each to be run with each of some strategies.
#[derive(Clone, Debug, Default)]
struct Group {
    problem: Option<Stated>,
    instances: Vec<Stated<InstanceName>>,
    /// These need no problem's name.
    opened: Vec<Opened>,
    target: Option<Target>,
    strategies: Vec<Stated>,
    start: Option<Stated>,
    runs: Option<u64>,
    limits: Limits,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum InstanceName {
    Size(u64),
    File(String),
    /// Of a problem that has no other.
    Only,
}

#[derive(Clone, Debug)]
enum Target {
    Cost(f64),
    /// A file with a cost for each instance.
    Listed(Stated<PathBuf>),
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

    /// Reads a plan in TOML. The files that it names lie relative to it.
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

    /// Adds an instance file. Records call it by this path, and know it by its contents.
    pub fn instance(mut self, path: &str) -> Self {
        self.overrides.instances.push(InstanceName::File(path.to_owned()).into());
        self
    }

    /// Adds an instance of any problem that is open already.
    pub fn opened(mut self, instance: &Opened) -> Self {
        self.overrides.opened.push(instance.clone());
        self
    }

    /// Adds a group, as `[[group]]` does in a file: the instances, strategies, target, start, runs
    /// and limits that the methods of `part` have set. Those of this plan override them.
    pub fn group(mut self, part: Self) -> Self {
        self.groups.push(part.overrides);
        self
    }

    /// Ends a run as solved once its cost is this low.
    pub fn target(mut self, cost: f64) -> Self {
        self.overrides.target = Some(Target::Cost(cost));
        self
    }

    /// Gives each instance its target from a file with a name and a cost on each line.
    pub fn targets(mut self, path: impl AsRef<Path>) -> Self {
        self.overrides.target = Some(Target::Listed(path.as_ref().to_owned().into()));
        self
    }

    /// Adds a strategy, or each variant of a sweep such as `annealing:cooling=0.9|0.99`.
    pub fn strategy(mut self, sweep: &str) -> Self {
        self.overrides.strategies.push(sweep.to_owned().into());
        self
    }

    /// Sets the key `start` of every local search that does not set it itself. Without this, two or
    /// more local searches on one problem start at random.
    pub fn start(mut self, start: &str) -> Self {
        self.overrides.start = Some(start.to_owned().into());
        self
    }

    /// Sets the number of runs of each strategy on each instance.
    pub fn runs(mut self, runs: u64) -> Self {
        self.overrides.runs = Some(runs);
        self
    }

    /// Sets the seed from which each run's is derived. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Sets each limit that `budget` has, for every run. With none, a run has the limit that
    /// `qsolve` gives its problem. The budget's [`Interrupt`] ends the whole batch; the batch also
    /// raises it itself if a run ends in an error, so that the other runs stop.
    pub fn budget(mut self, budget: Budget) -> Self {
        self.overrides.limits = budget.limits.or(self.overrides.limits);
        Self { interrupt: budget.interrupt.or(self.interrupt), ..self }
    }

    /// Saves each run's best answer in this folder, in a format of `-o` such as `txt` or `npy`.
    pub fn solutions(self, folder: impl AsRef<Path>, format: &str) -> Self {
        let solutions = Solutions { folder: folder.as_ref().to_owned(), format: format.to_owned() };
        Self { solutions: Some(solutions), ..self }
    }

    /// Makes every run, as many at once as the current rayon pool has threads, and gives their
    /// records in the order of the plan. After an interrupt these are the runs that had finished.
    pub fn run(&self, registry: &Registry) -> Result<Vec<Record>> {
        self.run_batch(registry, None)
    }

    /// As [`run`](Self::run), and adds each record to a `.jsonl` or `.csv` file as its run ends.
    /// The runs that the file holds already are read, and not made again.
    pub fn run_into(&self, registry: &Registry, path: impl AsRef<Path>) -> Result<Vec<Record>> {
        self.run_batch(registry, Some(path.as_ref()))
    }

    /// As [`run`](Self::run) or [`run_into`](Self::run_into), but hands `take` each record as soon as
    /// it is read or made, on any thread. `begin` is told how many runs are left to make.
    pub fn run_each(
        &self,
        registry: &Registry,
        file: Option<&Path>,
        begin: impl FnOnce(u64),
        take: impl Fn(Record) + Sync,
    ) -> Result<()> {
        let plan = self.outline(registry)?.settle(file)?;
        let threads = rayon::current_num_threads();
        let mut batch = Batch::new(&plan, Shard::WHOLE, threads, self.solutions.as_ref())?;
        let take = |record| {
            take(record);
            Ok(())
        };
        if let Some(path) = file {
            batch.record_in(path, &take)?;
        }
        begin(batch.schedule.total() - batch.schedule.done());
        batch.run(&self.interrupt.clone().unwrap_or_default(), &take, &|| ()).map(drop)
    }

    fn run_batch(&self, registry: &Registry, file: Option<&Path>) -> Result<Vec<Record>> {
        let records = Mutex::new(Vec::new());
        let keep = |record| records.lock().expect("pushing does not panic").push(record);
        self.run_each(registry, file, drop, keep)?;
        let mut records = records.into_inner().expect("pushing does not panic");
        records.sort_by_key(|record| (record.run, record.origin.cell));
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
            opened: either(self.opened, &other.opened),
            target: self.target.or_else(|| other.target.clone()),
            strategies: either(self.strategies, &other.strategies),
            start: self.start.or_else(|| other.start.clone()),
            runs: self.runs.or(other.runs),
            limits: self.limits.or(other.limits),
        }
    }
}
