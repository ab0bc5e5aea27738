//! What a batch is to run: problems x strategies x seeds.

mod file;
mod lists;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;
use std::sync::Arc;

use super::grid::Grid;
pub(crate) use super::grid::MOST_RUNS;
use super::records::{self, Limits, Pairing, Record};
use crate::catalog::DEFAULT_STRATEGY;
use crate::files::Source;
use crate::formats::read_instance;
use crate::notation::Grouped;
use crate::queens::{Diagonal, Queens, Square};
use crate::run::{ENGINE_VERSION, Shard, seeds};
use crate::{Budget, Error, Outcome, Result, Search, Spec, Stop};

const DEFAULT_RUNS: u64 = 20;

const MOST_CELLS: usize = 100_000;

/// A board of some size, or an instance file.
#[derive(Debug)]
pub(crate) struct Problem {
    pub queens: Queens,
    /// The file's name as the user wrote it.
    pub instance: Option<String>,
}

impl Problem {
    fn fingerprint(&self) -> u64 {
        let rules = [self.queens.given(), self.queens.blocked()].map(|squares| {
            let fold = |hash, square: &Square| {
                seeds::derive(hash, &[square.column.into(), square.row.into()])
            };
            squares.iter().fold(self.queens.n() as u64, fold)
        });
        let rules =
            self.queens.excluded().iter().fold(seeds::derive(0, &rules), |hash, it| match *it {
                Diagonal::Sum(number) => seeds::derive(hash, &[number, 1]),
                Diagonal::Difference(number) => seeds::derive(hash, &[number, 0]),
            });
        hash_text(rules, self.instance.as_deref().unwrap_or_default())
    }
}

/// Problems, each to be run with each of some strategies.
#[derive(Clone, Debug, Default)]
pub(crate) struct Group {
    pub problems: Vec<Arc<Problem>>,
    pub strategies: Vec<Spec>,
}

impl Group {
    /// Adds a list such as `8,64,1e3`.
    pub(crate) fn add_sizes(&mut self, list: &str) -> Result<()> {
        for n in lists::sizes(list)? {
            let queens = Queens::new(n as usize)?;
            self.problems.push(Arc::new(Problem { queens, instance: None }));
        }
        Ok(())
    }

    /// Reads the instance that `name` means in `folder`.
    pub(crate) fn add_instance(&mut self, folder: &Path, name: &str) -> Result<()> {
        if name.contains(char::is_control) {
            return Err(Error::invalid(format!("{name:?} cannot name an instance in a record")));
        }
        let queens = read_instance(Source::open(&folder.join(name))?)?;
        self.problems.push(Arc::new(Problem { queens, instance: Some(name.to_owned()) }));
        Ok(())
    }

    /// Adds a strategy, or each variant of a sweep.
    pub(crate) fn add_strategies(&mut self, sweep: &str) -> Result<()> {
        self.strategies.extend(lists::sweep(sweep)?);
        Ok(())
    }

    /// Takes from `other` the lists that this one leaves empty.
    fn or(self, other: &Self) -> Self {
        fn either<T: Clone>(first: Vec<T>, second: &[T]) -> Vec<T> {
            if first.is_empty() { second.to_vec() } else { first }
        }
        Self {
            problems: either(self.problems, &other.problems),
            strategies: either(self.strategies, &other.strategies),
        }
    }
}

/// A plan as flags or a file give it, with gaps that defaults will fill.
#[derive(Debug, Default)]
pub(crate) struct Draft {
    pub groups: Vec<Group>,
    pub runs: Option<u64>,
    pub seed: Option<u64>,
    pub limits: Budget,
}

impl Draft {
    /// Takes from `other` whatever this one leaves unsaid.
    pub(crate) fn or(self, other: Self) -> Self {
        let filled = |group: &Group| -> Vec<Group> {
            other.groups.iter().map(|theirs| group.clone().or(theirs)).collect()
        };
        let (ours, theirs) = (self.limits, &other.limits);
        Self {
            groups: self.groups.iter().flat_map(filled).collect(),
            runs: self.runs.or(other.runs),
            seed: self.seed.or(other.seed),
            limits: Budget {
                time_limit: ours.time_limit.or(theirs.time_limit),
                max_steps: ours.max_steps.or(theirs.max_steps),
                max_evaluations: ours.max_evaluations.or(theirs.max_evaluations),
                memory_limit: ours.memory_limit.or(theirs.memory_limit),
                interrupt: None,
            },
        }
    }

    pub(crate) fn settle(self) -> Result<Plan> {
        let cells = self.cells()?;
        let grid = Grid { cells: cells.len() as u64, runs: self.runs.unwrap_or(DEFAULT_RUNS) };
        if grid.total() > MOST_RUNS {
            let (total, most) = (Grouped(grid.total()), Grouped(MOST_RUNS));
            return Err(Error::invalid(format!("the plan has {total} runs; the limit is {most}")));
        }
        let seed = self.seed.unwrap_or(0);
        let id = identify(cells.iter(), seed, &self.limits);
        Ok(Plan { id, cells, grid, seed, limits: self.limits })
    }

    fn cells(&self) -> Result<Vec<Cell>> {
        let (mut cells, mut seen) = (Vec::new(), HashSet::new());
        for mut group in self.groups.iter().cloned() {
            if group.strategies.is_empty() {
                group.add_strategies(DEFAULT_STRATEGY)?;
            }
            if group.problems.is_empty() {
                return Err(Error::invalid(
                    "say which boards: --n SIZES, --instance FILES, or n or instances in a plan",
                ));
            }
            for problem in &group.problems {
                let problem_hash = problem.fingerprint();
                for strategy in &group.strategies {
                    let hash = hash_text(problem_hash, &strategy.to_string());
                    if seen.insert(hash) {
                        let (problem, strategy) = (Arc::clone(problem), strategy.clone());
                        cells.push(Cell { problem, strategy, problem_hash, hash });
                    }
                }
                if cells.len() > MOST_CELLS {
                    return Err(Error::invalid(format!(
                        "the plan has more than the limit of {} pairs of a board and a strategy",
                        Grouped(MOST_CELLS as u64)
                    )));
                }
            }
        }
        Ok(cells)
    }
}

/// One strategy on one problem.
#[derive(Debug)]
pub(crate) struct Cell {
    pub problem: Arc<Problem>,
    pub strategy: Spec,
    problem_hash: u64,
    hash: u64,
}

impl Cell {
    pub(super) fn pairing(&self) -> Pairing {
        Pairing {
            problem: records::QUEENS.to_owned(),
            n: self.problem.queens.n() as u64,
            instance: self.problem.instance.clone(),
            target_bits: Some(0),
            strategy: self.strategy.to_string(),
        }
    }

    /// It starts with a letter, as a plan's id does.
    pub(super) fn instance_hash(&self) -> Option<String> {
        self.problem.instance.as_ref().map(|_| format!("i{:012x}", self.problem_hash))
    }

    fn keys(&self) -> BTreeMap<String, serde_json::Value> {
        BTreeMap::new()
    }

    pub(super) fn search(&self) -> Search<'_, Queens> {
        Search::queens(&self.problem.queens).strategy(&self.strategy)
    }
}

/// Everything that decides a batch's records.
#[derive(Debug)]
pub(crate) struct Plan {
    /// Tells plans apart. It leaves out the number of runs, so that a batch can be extended.
    pub id: String,
    pub cells: Vec<Cell>,
    pub grid: Grid,
    pub seed: u64,
    pub limits: Budget,
}

impl Plan {
    /// The strategy plays no part, so that all strategies get the same starts.
    pub(super) fn seed_of(&self, cell: u64, run: u64) -> u64 {
        seeds::derive(self.seed, &[self.cells[cell as usize].problem.queens.n() as u64, run])
    }

    /// The id that a plan of only these cells has.
    pub(super) fn id_of_part(&self, cells: impl Iterator<Item = u64>) -> String {
        identify(cells.map(|cell| &self.cells[cell as usize]), self.seed, &self.limits)
    }

    pub(super) fn key_names(&self) -> BTreeSet<String> {
        self.cells.iter().flat_map(|cell| cell.keys().into_keys()).collect()
    }

    pub(super) fn recorded_limits(&self, _cell: u64) -> Limits {
        let Budget { time_limit, max_steps, max_evaluations, memory_limit, .. } = self.limits;
        let time_limit = time_limit.map(records::seconds);
        Limits { time_limit, max_steps, max_evaluations, memory_limit }
    }

    pub(super) fn record(
        &self,
        shard: Shard,
        cell: u64,
        run: u64,
        outcome: Outcome<u64>,
    ) -> Record {
        let problem = &self.cells[cell as usize].problem;
        let (is_shard, work) = (shard != Shard::WHOLE, outcome.work);
        Record {
            version: records::VERSION,
            engine: Some(ENGINE_VERSION),
            plan: Some(self.id.clone()),
            shard: is_shard.then_some(shard.index),
            shards: is_shard.then_some(shard.count),
            plan_cells: is_shard.then_some(self.grid.cells),
            plan_runs: is_shard.then_some(self.grid.runs),
            cell: Some(cell),
            run: Some(run),
            n: problem.queens.n() as u64,
            instance: problem.instance.clone(),
            seed: outcome.seed,
            time_limit: self.limits.time_limit.map(records::seconds),
            max_steps: self.limits.max_steps,
            max_evaluations: self.limits.max_evaluations,
            memory_limit: self.limits.memory_limit,
            status: outcome.status(),
            stop_reason: outcome.stop,
            conflicts: outcome.cost,
            start_conflicts: outcome.start_cost,
            steps: work.steps,
            evaluations: work.evaluations,
            restarts: work.restarts,
            generated: (work.generated > 0).then_some(work.generated),
            expanded: (work.generated > 0).then_some(work.expanded),
            seconds: records::seconds(outcome.elapsed),
            verified: outcome.stop == Stop::Solved,
            curve: outcome.curve,
            strategy: outcome.strategy,
            problem: records::QUEENS.to_owned(),
            cost: None,
            start_cost: None,
            target: None,
            uphill: None,
            sideways: None,
            seed_text: None,
            instance_hash: self.cells[cell as usize].instance_hash(),
            extends: None,
            plan_seed: Some(self.seed),
            qsolve: Some(env!("CARGO_PKG_VERSION").to_owned()),
            keys: self.cells[cell as usize].keys(),
        }
        .completed()
    }
}

/// The id starts with a letter, or a spreadsheet could take it for a number.
fn identify<'a>(cells: impl Iterator<Item = &'a Cell>, seed: u64, limits: &Budget) -> String {
    let nanoseconds = limits.time_limit.map(|limit| limit.as_nanos() as u64);
    let limits = [nanoseconds, limits.max_steps, limits.max_evaluations, limits.memory_limit];
    let limits = limits.into_iter().map(|limit| limit.unwrap_or(u64::MAX));
    let parts: Vec<u64> = cells.map(|cell| cell.hash).chain(limits).collect();
    format!("p{:012x}", seeds::derive(seed, &parts))
}

/// Unlike the standard library's hashers, this stays the same from release to release.
fn hash_text(hash: u64, text: &str) -> u64 {
    seeds::derive(hash, &text.bytes().map(u64::from).collect::<Vec<_>>())
}
