//! The module `qsolve._native`. The package checks arguments before they get here, and gives the
//! results their Python form; the library does all the work.

mod call;
mod errors;
mod experiment;
mod interned;
mod model;
mod problem;
mod puzzle;
mod queens;
mod search;
mod strategy;
mod walk;

use pyo3::prelude::*;

#[pymodule(name = "_native")]
mod native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        call::end_all_calls,
        experiment::{Report, batch},
        problem::{Assignment, Instance, problem_info, verify},
        puzzle::puzzle,
        queens::{count_solutions, solutions},
        search::solve,
        strategy::is_built_in,
        walk::{Move, RunOver, Walk},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn command(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| qsolve::Registry::standard().command(arguments))
    }
}
