//! An [`Outcome`] as the flat object of `--json` and of a record, in every version of that format.

use std::borrow::Cow;
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::number::{LARGEST_EXACT, Seed, write_cost, write_curve};
use super::{Cost, Keys, Limits, Origin, Outcome, Status, Stop, Work, seconds};

/// The version of the format.
pub(crate) const RECORD_VERSION: u32 = 3;
/// Records of version 1 name no problem, since there was no other.
const PROBLEM_OF_VERSION_1: &str = "queens";
/// A larger board is saved as a file.
const LARGEST_LISTED_BOARD: usize = 10_000;

/// The fields that have a column in CSV, in order. New ones go last.
#[rustfmt::skip]
pub(crate) const COLUMNS: [&str; 45] = [
    "version", "engine", "plan", "shard", "shards", "plan_cells", "plan_runs", "cell", "run", "n",
    "instance", "strategy", "seed", "time_limit", "max_steps", "max_evaluations", "memory_limit",
    "status", "stop_reason", "conflicts", "start_conflicts", "steps", "evaluations", "restarts",
    "generated", "expanded", "seconds", "verified", "curve", "problem", "cost", "start_cost",
    "target", "uphill", "sideways", "seed_text", "instance_hash", "extends", "plan_seed", "qsolve",
    "max_idle", "plan_total", "code", "solution_file", "solution",
];

type Text<'a> = Option<Cow<'a, str>>;

#[derive(Serialize, Deserialize)]
pub(crate) struct Fields<'a> {
    #[serde(default)]
    version: u32,
    engine: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    plan: Text<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shard: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shards: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    plan_cells: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    plan_runs: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cell: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    run: Option<u64>,
    n: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    instance: Text<'a>,
    strategy: Cow<'a, str>,
    seed: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    time_limit: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_steps: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_evaluations: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    memory_limit: Option<u64>,
    status: Status,
    stop_reason: Stop,
    /// Only a board has these two, which are null if it has no cost.
    #[serde(skip_serializing_if = "Option::is_none")]
    conflicts: Option<Option<u64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    start_conflicts: Option<Option<u64>>,
    steps: u64,
    evaluations: u64,
    restarts: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    generated: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    expanded: Option<u64>,
    seconds: f64,
    /// It follows from the status.
    #[serde(skip_deserializing)]
    verified: bool,
    #[serde(default, serialize_with = "write_curve")]
    curve: Cow<'a, [(u64, f64)]>,
    problem: Text<'a>,
    #[serde(default, serialize_with = "write_cost")]
    cost: Option<f64>,
    #[serde(default, serialize_with = "write_cost")]
    start_cost: Option<f64>,
    #[serde(default, serialize_with = "write_cost", skip_serializing_if = "Option::is_none")]
    target: Option<f64>,
    uphill: Option<u64>,
    sideways: Option<u64>,
    /// For readers, such as JavaScript, that round numbers past 2^53.
    #[serde(skip_serializing_if = "Option::is_none")]
    seed_text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    instance_hash: Text<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    extends: Text<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    plan_seed: Option<Seed>,
    #[serde(skip_serializing_if = "Option::is_none")]
    qsolve: Text<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_idle: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    plan_total: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Text<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    solution_file: Text<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    solution: Option<Cow<'a, [u32]>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    board: Option<Cow<'a, [u32]>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    entrants: Vec<Fields<'a>>,
    /// These come last, so that a reader can share them among all runs of a strategy.
    #[serde(default)]
    pub keys: Keys,
}

impl<'a> Fields<'a> {
    fn of<C: Cost>(outcome: &'a Outcome<C>) -> Self {
        let Outcome { origin, limits, work, seed, .. } = outcome;
        let text = |text: &'a Option<String>| text.as_deref().map(Cow::from);
        let [cost, start_cost] = [outcome.cost, outcome.start_cost].map(|it| it.map(C::to_f64));
        let conflicts = |cost: Option<f64>| origin.is_board.then_some(cost.map(|it| it as u64));
        let best = outcome.best.as_deref().map(Cow::from);
        let (board, solution) = if origin.is_board { (best, None) } else { (None, best) };
        let is_tree_search = work.generated > 0;
        Self {
            version: RECORD_VERSION,
            engine: origin.engine,
            plan: text(&origin.plan),
            shard: origin.shard,
            shards: origin.shards,
            plan_cells: origin.plan_cells,
            plan_runs: origin.plan_runs,
            cell: origin.cell,
            run: outcome.run,
            n: outcome.n,
            instance: text(&outcome.instance),
            strategy: Cow::from(&outcome.strategy),
            seed: *seed,
            time_limit: limits.time_limit.map(seconds),
            max_steps: limits.max_steps,
            max_evaluations: limits.max_evaluations,
            memory_limit: limits.memory_limit,
            status: outcome.status(),
            stop_reason: outcome.stop,
            conflicts: conflicts(cost),
            start_conflicts: conflicts(start_cost),
            steps: work.steps,
            evaluations: work.evaluations,
            restarts: work.restarts,
            generated: is_tree_search.then_some(work.generated),
            expanded: is_tree_search.then_some(work.expanded),
            seconds: seconds(outcome.elapsed),
            verified: outcome.stop == Stop::Solved,
            curve: Cow::from(&outcome.curve),
            problem: Some(Cow::from(&outcome.problem)),
            cost,
            start_cost,
            target: outcome.target,
            uphill: (!origin.lacks_slopes).then_some(work.uphill),
            sideways: (!origin.lacks_slopes).then_some(work.sideways),
            seed_text: (outcome.run.is_none() || *seed > LARGEST_EXACT).then(|| seed.to_string()),
            instance_hash: text(&outcome.instance_hash),
            extends: text(&origin.extends),
            plan_seed: origin.plan_seed.map(Seed),
            qsolve: text(&origin.qsolve),
            max_idle: limits.max_idle.map(seconds),
            plan_total: origin.plan_total,
            code: text(&outcome.code),
            solution_file: text(&outcome.solution_file),
            solution,
            board: board.filter(|rows| rows.len() <= LARGEST_LISTED_BOARD),
            entrants: outcome.entrants.iter().map(Self::of).collect(),
            keys: outcome.keys.clone(),
        }
    }

    /// The run in the present version, unless its fields contradict each other.
    pub(crate) fn outcome(mut self) -> Result<Outcome, String> {
        self.check()?;
        let is_board = self.problem.is_none() || self.conflicts.flatten().is_some();
        self.migrate(is_board);
        let time = |seconds| {
            Duration::try_from_secs_f64(seconds).map_err(|_| "a time is negative, or endless")
        };
        let owned = |text: Text| text.map(Cow::into_owned);
        let lower = |text: Text| text.map(|text| text.to_ascii_lowercase());
        Ok(Outcome {
            problem: owned(self.problem).unwrap_or_default(),
            n: self.n,
            instance: owned(self.instance),
            instance_hash: lower(self.instance_hash),
            target: self.target,
            strategy: self.strategy.into_owned(),
            keys: self.keys,
            code: owned(self.code),
            seed: self.seed_text.and_then(|text| text.parse().ok()).unwrap_or(self.seed),
            run: self.run,
            limits: Limits {
                time_limit: self.time_limit.map(time).transpose()?,
                max_idle: self.max_idle.map(time).transpose()?,
                max_steps: self.max_steps,
                max_evaluations: self.max_evaluations,
                memory_limit: self.memory_limit,
            },
            stop: self.stop_reason,
            best: self.board.or(self.solution).map(Cow::into_owned),
            solution_file: owned(self.solution_file),
            cost: self.cost,
            start_cost: self.start_cost,
            work: Work {
                steps: self.steps,
                evaluations: self.evaluations,
                restarts: self.restarts,
                generated: self.generated.unwrap_or(0),
                expanded: self.expanded.unwrap_or(0),
                uphill: self.uphill.unwrap_or(0),
                sideways: self.sideways.unwrap_or(0),
            },
            elapsed: time(self.seconds)?,
            curve: self.curve.into_owned(),
            entrants: self.entrants.into_iter().map(Self::outcome).collect::<Result<_, _>>()?,
            origin: Origin {
                engine: self.engine,
                qsolve: owned(self.qsolve),
                is_board,
                lacks_slopes: self.uphill.is_none(),
                plan: lower(self.plan),
                plan_seed: self.plan_seed.map(|seed| seed.0),
                extends: lower(self.extends),
                cell: self.cell,
                plan_total: self.plan_total,
                shard: self.shard,
                shards: self.shards,
                plan_cells: self.plan_cells,
                plan_runs: self.plan_runs,
            },
        })
    }

    fn check(&self) -> Result<(), String> {
        check_version(self.version.into())?;
        let (status, stop) = (self.status, self.stop_reason);
        if status != stop.status() {
            return Err(format!("status '{status}' contradicts stop_reason '{stop}'"));
        }
        match (self.cost, self.conflicts.flatten()) {
            (Some(cost), Some(conflicts)) if cost != conflicts as f64 => {
                Err(format!("cost {cost} contradicts conflicts {conflicts}"))
            }
            _ => Ok(()),
        }
    }

    fn migrate(&mut self, is_board: bool) {
        if is_board {
            let real = |conflicts: Option<Option<u64>>| conflicts.flatten().map(|it| it as f64);
            self.problem.get_or_insert(PROBLEM_OF_VERSION_1.into());
            self.cost = self.cost.or(real(self.conflicts));
            self.start_cost = self.start_cost.or(real(self.start_conflicts));
            self.target = self.target.or(Some(0.0));
        } else if self.version < 3 && self.cost.is_some() && self.keys.get("start").is_some() {
            // No model had a greedy start yet, whatever its records say.
            self.keys = self.keys.with("start", "random");
        }
    }
}

pub(crate) fn check_version(version: u64) -> Result<(), String> {
    if version > RECORD_VERSION.into() {
        return Err(format!("the record is of version {version}, which needs a newer qsolve"));
    }
    Ok(())
}

impl<C: Cost> Serialize for Outcome<C> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        Fields::of(self).serialize(out)
    }
}

impl<'de> Deserialize<'de> for Outcome {
    fn deserialize<D: Deserializer<'de>>(text: D) -> Result<Self, D::Error> {
        Fields::deserialize(text)?.outcome().map_err(serde::de::Error::custom)
    }
}
