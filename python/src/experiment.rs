//! Batches and reports.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use pyo3::prelude::*;
use pyo3::types::PyList;
use qsolve::experiment::{self, BestKnown, Plan, Record};
use qsolve::{Budget, Result};

use crate::call::{Call, Limits, Manner, locked};
use crate::problem::Subject;
use crate::strategy::Lineup;

#[derive(FromPyObject)]
pub struct Request {
    /// Each problem, with its target and its limits.
    groups: Vec<(Subject, Option<f64>, Limits)>,
    lineup: Lineup,
    runs: u64,
    seed: u64,
    start: Option<String>,
    path: Option<PathBuf>,
    /// A folder and a format.
    solutions: Option<(PathBuf, String)>,
}

/// Appends each record to `records` in JSON, however the batch ends.
#[pyfunction]
pub fn batch(py: Python, request: Request, records: Bound<PyList>, manner: Manner) -> PyResult<()> {
    let finished = Arc::new(Mutex::new(Vec::new()));
    let shared = Arc::clone(&finished);
    let ending = manner.run(py, move |call| run(request, call, &shared));
    let finished = std::mem::take(&mut *locked(&finished));
    finished.into_iter().try_for_each(|record| records.append(record)).and(ending)
}

fn run(request: Request, call: &Arc<Call>, finished: &Mutex<Vec<String>>) -> Result<()> {
    let Request { groups, lineup, runs, seed, start, path, solutions } = request;
    path.iter().for_each(|path| call.claim(path));
    let (registry, specs) = lineup.registered(call)?;
    let budget = Budget::new().interrupt(call.interrupt.clone());
    let mut plan = Plan::new().runs(runs).seed(seed).budget(budget);
    plan = specs.iter().map(String::as_str).fold(plan, Plan::strategy);
    plan = start.as_deref().into_iter().fold(plan, Plan::start);
    if let Some((folder, format)) = solutions {
        plan = plan.solutions(folder, &format);
    }
    for (subject, target, limits) in groups {
        let part = Plan::new().opened(&subject.open(call)?).budget(limits.budget());
        plan = plan.group(target.into_iter().fold(part, Plan::target));
    }
    let (due, made) = (OnceLock::new(), AtomicU64::new(0));
    let report = |made: u64, due: u64| {
        call.report(Some(made as f64 / due.max(1) as f64), format!("{made} of {due} runs"));
    };
    let take = |record: Record| {
        let text = serde_json::to_string(&record).expect("a record is plain data");
        locked(finished).push(text);
        due.get().inspect(|&&due| report(made.fetch_add(1, Relaxed) + 1, due));
    };
    plan.run_each(&registry, path.as_deref(), |left| report(0, *due.get_or_init(|| left)), take)
}

#[derive(FromPyObject)]
enum Costs {
    File(PathBuf),
    Named(Vec<(String, f64)>),
}

#[pyclass(frozen, module = "qsolve._native")]
pub struct Report(Arc<experiment::Report>);

#[pymethods]
impl Report {
    #[new]
    fn new(
        py: Python,
        records: Vec<String>,
        files: Vec<PathBuf>,
        by: Option<String>,
        best_known: Costs,
    ) -> PyResult<Self> {
        Manner::default().run(py, move |_| {
            let best_known = match best_known {
                Costs::File(path) => BestKnown::read(&path)?,
                Costs::Named(costs) => costs.into_iter().collect(),
            };
            let records = records.iter().map(|text| Record::from_json(text));
            let mut records = records.collect::<Result<Vec<_>>>()?;
            for file in files {
                records.append(&mut Record::read(file)?);
            }
            Ok(Self(Arc::new(experiment::Report::of(records, by.as_deref(), &best_known)?)))
        })
    }

    fn formatted(&self, py: Python, format: String) -> PyResult<String> {
        let report = Arc::clone(&self.0);
        Manner::default().run(py, move |_| report.formatted(&format))
    }

    fn warnings(&self) -> Vec<String> {
        self.0.warnings()
    }
}
