//! Counts and lists of solutions.

use numpy::PyArray1;
use pyo3::prelude::*;
use qsolve::queens::{Queens, count};
use qsolve::{Budget, Error};

use crate::call::Manner;
use crate::problem::Instance;

fn board(instance: &Instance) -> qsolve::Result<&Queens> {
    let refusal =
        || Error::Setting("only the solutions of queens can be counted and listed".into());
    instance.0.queens().ok_or_else(refusal)
}

#[pyfunction]
#[pyo3(name = "count")]
pub fn count_solutions(
    py: Python,
    instance: Py<Instance>,
    fundamental: bool,
    manner: Manner,
) -> PyResult<Option<u128>> {
    manner.run(py, move |call| {
        let budget = Budget::new().interrupt(call.interrupt.clone());
        let watcher = |share| call.report(Some(share), String::new());
        count::watched(board(instance.get())?, fundamental, &budget, watcher)
    })
}

#[pyfunction]
pub fn solutions(
    py: Python<'_>,
    instance: Py<Instance>,
    fundamental: bool,
    most: usize,
    manner: Manner,
) -> PyResult<Bound<'_, PyArray1<u32>>> {
    let rows = manner.run(py, move |call| {
        let budget = Budget::new().interrupt(call.interrupt.clone());
        count::list(board(instance.get())?, fundamental, most, &budget)
    })?;
    Ok(PyArray1::from_vec(py, rows.expect("only Ctrl-C stops it")))
}
