//! Built-in problems, and the check of an answer to any problem.

use std::path::PathBuf;
use std::sync::Arc;

use numpy::{PyArray1, PyArrayMethods, PyReadonlyArray2};
use pyo3::prelude::*;
use qsolve::{Error, Opened, QuadraticAssignment, Registry, Statement};

use crate::call::{Call, Manner};
use crate::errors::raised;
use crate::model::Callbacks;

#[pyclass(frozen, module = "qsolve._native")]
pub struct Instance(pub Opened);

/// Any problem, as the package hands it over.
#[derive(FromPyObject)]
pub enum Subject {
    BuiltIn(Py<Instance>),
    Own(Callbacks),
}

impl Subject {
    pub fn open(self, call: &Arc<Call>) -> qsolve::Result<Opened> {
        match self {
            Self::BuiltIn(instance) => Ok(instance.get().0.clone()),
            Self::Own(callbacks) => callbacks.open(call),
        }
    }
}

#[pymethods]
impl Instance {
    #[new]
    fn new(
        py: Python,
        problem: String,
        n: Option<usize>,
        file: Option<PathBuf>,
        fix: Vec<String>,
        block: Vec<String>,
        toroidal: bool,
    ) -> PyResult<Self> {
        let mut statement = Statement::default();
        (statement.n, statement.file, statement.toroidal) = (n, file, toroidal);
        (statement.fix, statement.block) = (fix, block);
        Manner::default()
            .run(py, move |_| Registry::standard().open(&problem, &statement))
            .map(Self)
    }

    #[getter]
    fn name(&self) -> &str {
        self.0.instance().problem()
    }

    #[getter]
    fn n(&self) -> usize {
        self.0.instance().n()
    }

    #[getter]
    fn target(&self) -> Option<f64> {
        self.0.instance().target()
    }
}

/// A problem's proper name, and whether it takes a size and a file.
#[pyfunction]
pub fn problem_info(name: &str) -> PyResult<(&'static str, bool, bool)> {
    let info = Registry::standard().problem_info(name).map_err(raised)?;
    Ok((info.name, info.takes_size, info.takes_file))
}

#[pyclass(frozen, module = "qsolve._native")]
pub struct Assignment(QuadraticAssignment);

#[pymethods]
impl Assignment {
    #[new]
    fn new(
        py: Python,
        a: PyReadonlyArray2<f64>,
        b: PyReadonlyArray2<f64>,
        fixed: Vec<(usize, usize)>,
    ) -> PyResult<Self> {
        let [a, b] = [a, b].map(|matrix| {
            Vec::from_iter(matrix.as_array().rows().into_iter().map(|row| row.to_vec()))
        });
        Manner::default().run(py, move |_| QuadraticAssignment::new(&a, &b, &fixed)).map(Self)
    }

    fn instance(&self) -> Instance {
        Instance(self.0.opened().clone())
    }

    fn completed(&self, answer: Vec<u32>) -> Vec<u32> {
        self.0.completed(&answer)
    }
}

/// The cost of an answer, its attacking pairs if it is a board, and its faults.
type Verdict = (Option<f64>, Option<u64>, Vec<String>);

#[pyfunction]
pub fn verify(py: Python, subject: Subject, answer: Py<PyArray1<u32>>) -> PyResult<Verdict> {
    Manner::default().run(py, move |call| {
        let opened = subject.open(call)?;
        // The array is read where it lies, since a board may take gigabytes.
        Python::attach(|py| {
            let answer = answer.bind(py).readonly();
            let answer = answer.as_slice().expect("the package makes it contiguous");
            py.detach(|| judge(&opened, answer))
        })
    })
}

fn judge(opened: &Opened, answer: &[u32]) -> qsolve::Result<Verdict> {
    if let Some(queens) = opened.queens() {
        let found = queens.verify(answer)?;
        let faults = found.faults.iter().map(ToString::to_string).collect();
        return Ok((
            Some((found.conflicts + found.violations) as f64),
            Some(found.conflicts),
            faults,
        ));
    }
    match opened.instance().judge(answer, opened.instance().target()) {
        Ok((cost, faults)) => Ok((Some(cost), None, faults)),
        Err(Error::Malformed(fault)) => Ok((None, None, vec![fault])),
        Err(failure) => Err(failure),
    }
}
