//! Moves as Python sees them.

use pyo3::exceptions::{PyIndexError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyTuple};
use qsolve::model::{self, MoveKind};

const KINDS: [MoveKind; 4] =
    [MoveKind::Swap, MoveKind::Reverse, MoveKind::Insert, MoveKind::Assign];

pub fn move_kind(word: &str) -> PyResult<MoveKind> {
    KINDS.into_iter().find(|kind| kind.word() == word).ok_or_else(|| {
        let words = KINDS.map(MoveKind::word).join(", ");
        PyValueError::new_err(format!("a kind of move is one of {words}, not {word:?}"))
    })
}

/// One change to a state: `Move("swap", i, j)`, `"reverse"` from i to j, or `"insert"` of the value
/// at i at j. On queens, `"assign"` gives place i the value j. It unpacks as `i, j = move`.
#[pyclass(frozen, eq, hash, from_py_object, module = "qsolve")]
#[derive(Clone, Copy, PartialEq, Hash)]
pub struct Move {
    kind: MoveKind,
    /// The first place.
    #[pyo3(get)]
    i: usize,
    /// The second place, or the value of an assignment.
    #[pyo3(get)]
    j: usize,
}

#[pymethods]
impl Move {
    #[new]
    fn new(kind: &str, i: i64, j: i64) -> PyResult<Self> {
        Self::of(move_kind(kind)?, i, j)
    }

    /// Which kind of move it is.
    #[getter]
    fn kind(&self) -> &'static str {
        self.kind.word()
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        PyTuple::new(py, [self.i, self.j])?.try_iter()
    }

    fn __getnewargs__(&self) -> (&'static str, usize, usize) {
        (self.kind(), self.i, self.j)
    }

    fn __repr__(&self) -> String {
        format!("Move({:?}, {}, {})", self.kind.word(), self.i, self.j)
    }
}

impl Move {
    pub fn of(kind: MoveKind, i: i64, j: i64) -> PyResult<Self> {
        let places = usize::try_from(i).ok().zip(usize::try_from(j).ok());
        let negative = || PyIndexError::new_err(format!("({i}, {j}) has a place below 0"));
        places.map(|(i, j)| Self { kind, i, j }).ok_or_else(negative)
    }

    /// The library's move, on a state of this size whose values are below `domain`.
    pub fn within(self, size: usize, domain: usize) -> PyResult<model::Move> {
        if self.i >= size || self.j >= if self.kind == MoveKind::Assign { domain } else { size } {
            let cause = format!("{} is out of range for {size} places", self.__repr__());
            return Err(PyIndexError::new_err(cause));
        }
        Ok(self.kind.of(self.i, self.j))
    }
}

impl From<model::Move> for Move {
    fn from(change: model::Move) -> Self {
        let (i, j) = match change {
            model::Move::Assign(place, value) => (place, value as usize),
            other => other.ends(),
        };
        Self { kind: change.kind(), i, j }
    }
}
