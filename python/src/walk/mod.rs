//! What a strategy in Python sees of a search.

mod loan;
mod moves;

use numpy::{PyArray1, PyReadonlyArray2};
use pyo3::exceptions::{PyIndexError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use qsolve::Stop;
use qsolve::local::Scope;
use qsolve::model::{self, MoveKind};

pub use self::loan::RunOver;
use self::loan::{Lent, Loan};
pub use self::moves::{Move, move_kind};
use crate::model::widened;

/// A list of more moves than this would take gigabytes.
const MOST_LISTED: u64 = 10_000_000;

/// A search under way. It counts the work, keeps the best state, and ends the run by raising
/// `RunOver`, so that a strategy only chooses moves. `len(walk)` is the number of places, and
/// `walk[i]` the value at one.
///
/// Wherever a move is asked for, a pair of places will do: it is a move of the problem's first kind.
#[pyclass(frozen, module = "qsolve")]
pub struct Walk {
    loan: Loan,
    size: usize,
    domain: usize,
    kind: MoveKind,
    rng: PyOnceLock<Py<PyAny>>,
}

/// Runs one attempt of a strategy in Python.
pub fn lend(
    py: Python,
    walk: &mut Lent,
    attempt: impl FnOnce(&Bound<Walk>) -> PyResult<()>,
) -> Result<(), Stop> {
    let (size, domain, kind) = (walk.values().len(), walk.domain(), walk.move_kinds()[0]);
    let lent = Walk { loan: Loan::new(), size, domain, kind, rng: PyOnceLock::new() };
    let lent = Bound::new(py, lent).map_err(|exception| walk.fail(exception))?;
    match lent.get().loan.during(py, walk, || attempt(&lent)) {
        (Err(exception), Some(stop)) if exception.is_instance_of::<RunOver>(py) => Err(stop),
        (Err(exception), _) => Err(walk.fail(exception)),
        (Ok(()), stop) => stop.map_or(Ok(()), Err),
    }
}

#[pymethods]
impl Walk {
    fn __len__(&self) -> usize {
        self.size
    }

    fn __getitem__(&self, place: i64) -> PyResult<u32> {
        let place = self.place(if place < 0 { place + self.size as i64 } else { place })?;
        self.loan.look(|walk| walk.values()[place])
    }

    /// A copy of the state: an ordering, or the row of each queen that is not given.
    #[getter]
    fn x<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<i64>>> {
        self.loan.look(|walk| PyArray1::from_iter(py, widened(walk.values())))
    }

    /// The cost of the state.
    #[getter]
    fn cost(&self) -> PyResult<f64> {
        self.loan.look(|walk| walk.cost())
    }

    /// The lowest cost of this run, earlier starts included.
    #[getter]
    fn best_cost(&self) -> PyResult<f64> {
        self.loan.look(|walk| walk.best_cost())
    }

    /// The moves that this run has made.
    #[getter]
    fn steps(&self) -> PyResult<u64> {
        self.loan.look(|walk| walk.work().steps)
    }

    /// The moves that this run has judged.
    #[getter]
    fn evaluations(&self) -> PyResult<u64> {
        self.loan.look(|walk| walk.work().evaluations)
    }

    /// How often this run has started afresh.
    #[getter]
    fn restarts(&self) -> PyResult<u64> {
        self.loan.look(|walk| walk.restarts())
    }

    /// What is left of the limit on evaluations, or None if there is none.
    #[getter]
    fn evaluations_left(&self) -> PyResult<Option<u64>> {
        self.loan.look(|walk| walk.remaining().evaluations)
    }

    /// A NumPy generator that follows from the run's seed.
    #[getter]
    fn rng(&self, py: Python) -> PyResult<&Py<PyAny>> {
        self.rng.get_or_try_init(py, || {
            let seed = self.loan.look(|walk| walk.generator().below(usize::MAX))?;
            Ok(py.import("numpy.random")?.call_method1("default_rng", (seed,))?.unbind())
        })
    }

    /// A random number from 0 up to 1, which follows from the run's seed.
    fn random(&self) -> PyResult<f64> {
        self.loan.look(|walk| walk.random())
    }

    /// How much of the cost a place is to blame for. It is 1 where the problem does not say.
    fn error(&self, place: i64) -> PyResult<f64> {
        let place = self.place(place)?;
        self.loan.look(|walk| walk.error(place))
    }

    /// A random place that is in conflict.
    fn conflicted_place(&self) -> PyResult<usize> {
        self.loan.look(|walk| walk.conflicted_variable())
    }

    /// A random move of this place, or else of one that is in conflict.
    #[pyo3(signature = (place=None))]
    fn random_move(&self, place: Option<i64>) -> PyResult<Move> {
        match place.map(|place| self.place(place)).transpose()? {
            Some(place) => self.loan.look(|walk| walk.random_move_of(place).into()),
            None => self.loan.look(|walk| walk.random_move().into()),
        }
    }

    /// A list of so many random moves.
    fn random_moves(&self, count: i64) -> PyResult<Vec<Move>> {
        let count = listable(count.try_into().ok())?;
        self.loan.look(|walk| (0..count).map(|_| walk.random_move().into()).collect())
    }

    /// How much a move would raise the cost. This counts as an evaluation.
    fn delta(&self, r#move: &Bound<PyAny>) -> PyResult<f64> {
        let candidate = self.checked(r#move)?;
        self.loan.spend(|walk| walk.delta(candidate))
    }

    /// The deltas of many moves, as an array. They may be given as an array with a pair in each row.
    fn deltas<'py>(&self, moves: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyArray1<f64>>> {
        let candidates: PyResult<Vec<_>> = match moves.extract::<PyReadonlyArray2<i64>>() {
            Ok(pairs) if pairs.as_array().ncols() == 2 => {
                let (pairs, pair) = (pairs.as_array(), |i, j| Move::of(self.kind, i, j));
                let rows = pairs.rows().into_iter();
                rows.map(|row| pair(row[0], row[1])?.within(self.size, self.domain)).collect()
            }
            _ => moves.try_iter()?.map(|each| self.checked(&each?)).collect(),
        };
        let candidates = candidates?;
        let judge = |walk: &mut Lent| candidates.iter().map(|&it| walk.delta(it)).collect();
        Ok(PyArray1::from_vec(moves.py(), self.loan.spend(judge)?))
    }

    /// Judges every move. It gives a list of them, and an array of their deltas.
    fn neighbours<'py>(&self, py: Python<'py>) -> PyResult<(Vec<Move>, Bound<'py, PyArray1<f64>>)> {
        listable(Some(self.loan.look(|walk| walk.neighbours())?))?;
        let (mut moves, mut deltas) = (Vec::new(), Vec::new());
        let keep = |candidate: model::Move, delta| {
            moves.push(candidate.into());
            deltas.push(delta);
        };
        py.detach(|| self.loan.spend(|walk| walk.each_move(keep)))?;
        Ok((moves, PyArray1::from_vec(py, deltas)))
    }

    /// The move of lowest delta, with that delta: among all moves, those of one `place`, or a random
    /// `sample` of so many. Ties fall at random.
    #[pyo3(signature = (place=None, *, sample=None))]
    fn best_move(
        &self,
        py: Python,
        place: Option<i64>,
        sample: Option<i64>,
    ) -> PyResult<(Move, f64)> {
        let place = place.map(|place| self.place(place)).transpose()?;
        if sample.is_some_and(|sample| sample < 1 || place.is_some()) {
            return Err(PyValueError::new_err("sample is 1 or more, and goes with no place"));
        }
        let find = |walk: &mut Lent| {
            let best = match (place, sample) {
                (Some(place), _) => walk.best_move_of(place),
                (None, None) => walk.best_move(Scope::All, None, |_, _, _| true),
                (None, Some(it)) => {
                    walk.best_move(Scope::Conflicted, Some(it as u64), |_, _, _| true)
                }
            };
            // No move changes anything where all things are alike.
            Ok(best?.unwrap_or((model::Move::Swap(0, 0), 0.0)))
        };
        py.detach(|| self.loan.spend(find)).map(|(best, delta)| (best.into(), delta))
    }

    /// Makes a move. This counts as a step.
    fn apply(&self, r#move: &Bound<PyAny>) -> PyResult<()> {
        let chosen = self.checked(r#move)?;
        self.loan.spend(|walk| walk.apply(chosen))
    }

    /// Goes to a state in one step: one saved from `x`, or any other ordering of its values.
    fn go_to(&self, x: Vec<i64>) -> PyResult<()> {
        let values = Vec::from_iter(x.into_iter().map(|it| it.try_into().unwrap_or(u32::MAX)));
        self.loan.spend(|walk| walk.go_to(&values))
    }

    /// Counts evaluations that the strategy is about to make by itself.
    fn charge(&self, evaluations: u32) -> PyResult<()> {
        self.loan.spend(|walk| walk.charge(evaluations.into()))
    }
}

impl Walk {
    fn place(&self, place: i64) -> PyResult<usize> {
        let outside =
            || PyIndexError::new_err(format!("{place} is out of range for {} places", self.size));
        usize::try_from(place).ok().filter(|&place| place < self.size).ok_or_else(outside)
    }

    fn checked(&self, given: &Bound<PyAny>) -> PyResult<model::Move> {
        let candidate = match given.cast::<Move>() {
            Ok(candidate) => *candidate.get(),
            Err(_) => {
                let wrong =
                    |_| PyTypeError::new_err(format!("{given:?} is no move or pair of places"));
                let [i, j] = given.extract::<[i64; 2]>().map_err(wrong)?;
                Move::of(self.kind, i, j)?
            }
        };
        candidate.within(self.size, self.domain)
    }
}

fn listable(count: Option<u64>) -> PyResult<u64> {
    let refusal = || PyValueError::new_err(format!("a list takes 0 to {MOST_LISTED} moves"));
    count.filter(|&count| count <= MOST_LISTED).ok_or_else(refusal)
}
