//! One run, or a race.

use numpy::PyArray1;
use pyo3::prelude::*;
use qsolve::{Search, Snapshot};

use crate::call::{Limits, Manner};
use crate::problem::Subject;
use crate::strategy::Lineup;

#[derive(FromPyObject)]
pub struct Request {
    lineup: Lineup,
    seed: u64,
    walkers: usize,
    start: Option<String>,
    target: Option<f64>,
    limits: Limits,
    check_deltas: bool,
}

/// The record of the run in JSON, and its best state.
#[pyfunction]
pub fn solve<'py>(
    py: Python<'py>,
    subject: Subject,
    request: Request,
    first_start: Option<numpy::PyReadonlyArray1<u32>>,
    manner: Manner,
) -> PyResult<(String, Option<Bound<'py, PyArray1<u32>>>)> {
    let first_start = first_start.map(|start| start.as_array().to_vec());
    let mut outcome = manner.run(py, move |call| {
        let Request { lineup, seed, walkers, start, target, limits, check_deltas } = request;
        let (registry, names) = lineup.registered(call)?;
        let opened = subject.open(call)?;
        let budget = limits.budget().interrupt(call.interrupt.clone());
        let mut search = Search::new(opened.instance()).seed(seed).walkers(walkers).budget(budget);
        for name in &names {
            search = search.strategy(&registry.spec(name)?);
        }
        search = start.as_deref().into_iter().fold(search, Search::start);
        search = first_start.as_deref().into_iter().fold(search, Search::start_from);
        search = target.into_iter().fold(search, Search::target);
        search = if check_deltas { search.check_deltas() } else { search };
        search.default_limits().watch(|_, now| call.report(None, words(now))).run()
    })?;
    let best = outcome.best.take().map(|best| PyArray1::from_vec(py, best));
    Ok((serde_json::to_string(&outcome).expect("a record is plain data"), best))
}

fn words(now: Snapshot) -> String {
    let work = format!("{} steps, {} evaluations", now.work.steps, now.work.evaluations);
    now.cost.map_or(work.clone(), |cost| format!("cost {cost}, {work}"))
}
