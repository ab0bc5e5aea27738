//! The result of solving, as JSON.

use std::io::{self, Write};

use serde::Serialize;

use super::summary::Summary;
use crate::cli::seed::SeedFields;
use crate::experiment::records::Number;
use crate::local::Settings;
use crate::{Status, Stop};

const LISTED_UP_TO: usize = 10_000;

#[derive(Serialize)]
pub(super) struct Json<'a> {
    status: Status,
    stop_reason: Stop,
    problem: &'a str,
    n: usize,
    strategy: &'a str,
    keys: &'a Settings,
    #[serde(flatten)]
    seed: SeedFields,
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<Number>,
    cost: Option<Number>,
    start_cost: Option<Number>,
    #[serde(flatten)]
    queens: Option<Conflicts>,
    steps: u64,
    uphill: u64,
    sideways: u64,
    evaluations: u64,
    restarts: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    generated: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    expanded: Option<u64>,
    seconds: f64,
    verified: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    board: Option<&'a [u32]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    solution: Option<&'a [u32]>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    entrants: Vec<Json<'a>>,
}

/// The costs of queens, under the names that they have there.
#[derive(Serialize)]
struct Conflicts {
    conflicts: Option<u64>,
    start_conflicts: Option<u64>,
}

impl<'a> Summary<'a> {
    pub(super) fn json(&self) -> Json<'a> {
        let (outcome, work, is_queens) = (self.outcome, self.outcome.work, self.queens().is_some());
        let is_tree_search = work.generated > 0;
        let whole = |cost: Option<f64>| cost.map(|cost| cost as u64);
        Json {
            status: outcome.status(),
            stop_reason: outcome.stop,
            problem: self.instance.problem,
            n: self.instance.n,
            strategy: &outcome.strategy,
            keys: &outcome.keys,
            seed: outcome.seed.into(),
            target: self.target.map(Number),
            cost: outcome.cost.map(Number),
            start_cost: outcome.start_cost.map(Number),
            queens: is_queens.then(|| Conflicts {
                conflicts: whole(outcome.cost),
                start_conflicts: whole(outcome.start_cost),
            }),
            steps: work.steps,
            uphill: work.uphill,
            sideways: work.sideways,
            evaluations: work.evaluations,
            restarts: work.restarts,
            generated: is_tree_search.then_some(work.generated),
            expanded: is_tree_search.then_some(work.expanded),
            seconds: outcome.elapsed.as_secs_f64(),
            verified: outcome.status() == Status::Solved,
            board: outcome.best.as_deref().filter(|rows| is_queens && rows.len() <= LISTED_UP_TO),
            solution: outcome.best.as_deref().filter(|_| !is_queens),
            entrants: outcome
                .entrants
                .iter()
                .map(|outcome| Self { outcome, ..*self }.json())
                .collect(),
        }
    }

    /// The stored form of a solution of any problem but queens.
    pub(super) fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let stored = serde_json::json!({
            "format": "qsolve-solution",
            "version": 1,
            "problem": self.instance.problem,
            "n": self.instance.n,
            "cost": self.outcome.cost.map(Number),
            "solution": self.outcome.best,
        });
        writeln!(out, "{stored}")
    }
}
