//! A user's problem: a model whose parts are functions of Python's or of numba's.

use std::cell::Cell;
use std::sync::Arc;

use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use qsolve::model::{GreedyStart, Kind, Meter, Model, Move, MoveKind, Random};
use qsolve::{Failure, Opened};

use crate::call::Call;
use crate::interned::{MOVES, TEXTS};
use crate::walk::move_kind;

/// Takes an ordering, its length and two places, and stores its result. It returns 1 unless the
/// function raised an exception.
type Compiled = unsafe extern "C" fn(*const i64, usize, usize, usize, *mut f64) -> i32;

#[derive(FromPyObject)]
struct Callback {
    /// Takes an ordering and two places. It keeps the compiled form alive.
    function: Py<PyAny>,
    /// That of the [`Compiled`] form, if there is one.
    address: Option<usize>,
}

#[derive(FromPyObject)]
pub struct Callbacks {
    name: String,
    size: usize,
    revision: String,
    fingerprint: u64,
    target: Option<f64>,
    cost: Callback,
    /// Each kind of move, with its delta.
    moves: Vec<(String, Option<Callback>)>,
    /// Takes a seed.
    start: Option<Py<PyAny>>,
    needs_gil: bool,
}

struct UserModel {
    callbacks: Callbacks,
    moves: &'static [MoveKind],
    call: Arc<Call>,
}

impl Callbacks {
    pub fn open(self, call: &Arc<Call>) -> qsolve::Result<Opened> {
        let (name, revision) = (TEXTS.of(&*self.name), TEXTS.of(&*self.revision));
        let kinds = Vec::from_iter(self.moves.iter().filter_map(|(word, _)| move_kind(word).ok()));
        let needs_gil = self.needs_gil;
        let model = UserModel { callbacks: self, moves: MOVES.of(kinds), call: Arc::clone(call) };
        let open = || Opened::of(Kind::of_model(name, "", model).revision(revision));
        if needs_gil { call.in_python(|_| open()) } else { open() }
    }
}

impl Callback {
    #[inline]
    #[allow(unsafe_code)]
    fn call(&self, order: &[i64], (first, second): (usize, usize)) -> Result<f64, Failure> {
        if let Some(address) = self.address {
            let mut result = f64::NAN;
            // SAFETY: the package compiles a function of just this type, which only reads the ordering.
            let status = unsafe {
                let compiled: Compiled = std::mem::transmute(address);
                compiled(order.as_ptr(), order.len(), first, second, &raw mut result)
            };
            if status == 1 {
                return Ok(result);
            }
        }
        // Compiled code cannot hand its exception over, but raises it again when Python calls it.
        self.call_python(order, first, second)
    }

    #[inline(never)]
    fn call_python(&self, order: &[i64], first: usize, second: usize) -> Result<f64, Failure> {
        Python::attach(|py| {
            let result =
                self.function.bind(py).call1((PyArray1::from_slice(py, order), first, second))?;
            let no_number =
                |_| PyTypeError::new_err(format!("a cost or a delta is a number, not {result:?}"));
            Ok(result.extract().map_err(no_number)?)
        })
    }
}

/// Values as a user's code gets them, so that a difference may be negative and a product large.
pub fn widened(values: &[u32]) -> impl ExactSizeIterator<Item = i64> {
    values.iter().map(|&value| i64::from(value))
}

impl Model for UserModel {
    type Cost = f64;
    /// The ordering once more, [`widened`].
    type State = Vec<i64>;

    fn size(&self) -> usize {
        self.callbacks.size
    }

    fn cost(&self, order: &[u32]) -> f64 {
        self.try_cost(order).unwrap_or(f64::NAN)
    }

    #[inline]
    fn try_cost(&self, order: &[u32]) -> Result<f64, Failure> {
        thread_local!(static SPARE: Cell<Vec<i64>> = const { Cell::new(Vec::new()) });
        let mut wide = SPARE.take();
        wide.clear();
        wide.extend(widened(order));
        let cost = self.callbacks.cost.call(&wide, (0, 0));
        SPARE.set(wide);
        cost
    }

    fn build(&self, order: &[u32]) -> Vec<i64> {
        widened(order).collect()
    }

    fn update(&self, wide: &mut Vec<i64>, order: &[u32], change: Move) {
        let (a, b) = change.ends();
        match change {
            Move::Swap(..) => wide.swap(a, b),
            _ => (a.min(b)..=a.max(b)).for_each(|place| wide[place] = order[place].into()),
        }
    }

    fn state_bytes(&self) -> u64 {
        8 * self.size() as u64
    }

    #[inline]
    fn try_delta(&self, wide: &Vec<i64>, _: &[u32], change: Move) -> Result<Option<f64>, Failure> {
        let place = self.moves.iter().position(|&kind| kind == change.kind());
        let delta = place.and_then(|place| self.callbacks.moves[place].1.as_ref());
        delta.map(|delta| delta.call(wide, change.ends())).transpose()
    }

    fn moves(&self) -> &'static [MoveKind] {
        self.moves
    }

    fn target(&self) -> Option<f64> {
        self.callbacks.target
    }

    fn greedy_start(&self) -> Option<GreedyStart<Self>> {
        self.callbacks.start.is_some().then_some(own_start)
    }

    fn fingerprint(&self) -> u64 {
        self.callbacks.fingerprint
    }

    fn enclose(&self, run: &mut dyn FnMut()) {
        if self.callbacks.needs_gil { self.call.in_python(|_| run()) } else { run() }
    }
}

fn own_start(
    model: &UserModel,
    order: &mut [u32],
    random: &mut Random,
    _: &mut Meter,
) -> Result<(), Failure> {
    let Some(start) = &model.callbacks.start else { return Ok(()) };
    model.call.in_python(|py| {
        let made = start.bind(py).call1((random.below(usize::MAX),))?;
        let made: PyReadonlyArray1<u32> = made.extract()?;
        order.iter_mut().zip(made.as_array()).for_each(|(place, &value)| *place = value);
        Ok(())
    })
}
