//! One call from Python. Its work runs on threads of its own, while the caller waits without the GIL,
//! shows the progress and listens for Ctrl-C. No thread outlives the work, so a later fork is safe.

use std::ffi::c_ulong;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use pyo3::exceptions::{PyKeyboardInterrupt, PyOSError, PyRuntimeError};
use pyo3::prelude::*;
use qsolve::{Budget, Interrupt};

use crate::errors::raised;

const TICK: Duration = Duration::from_millis(20);
/// How long work gets to end after Ctrl-C, and again after its callbacks have been interrupted.
const GRACE: Duration = Duration::from_millis(100);
/// As much as Python gives a thread of its own.
const STACK_BYTES: usize = 8 << 20;

/// The calls whose work may still be going on, and whether the interpreter is about to exit.
static CALLS: Mutex<(Vec<Weak<Call>>, bool)> = Mutex::new((Vec::new(), false));

#[derive(Default)]
pub struct Call {
    pub interrupt: Interrupt,
    /// The file of a batch.
    file: OnceLock<PathBuf>,
    has_ended: AtomicBool,
    /// The share that is done, if the work has an end in sight, and some words.
    progress: Mutex<(Option<f64>, String)>,
    /// The threads that are running Python code for this call.
    in_python: Mutex<Vec<c_ulong>>,
}

/// How a call is made.
#[derive(FromPyObject, Default)]
pub struct Manner {
    /// 0 is one for each core.
    threads: usize,
    /// Is shown the progress.
    show: Option<Py<PyAny>>,
}

#[derive(FromPyObject)]
pub struct Limits {
    time_limit: Option<f64>,
    max_idle: Option<f64>,
    max_steps: Option<u64>,
    max_evaluations: Option<u64>,
}

impl Limits {
    pub fn budget(&self) -> Budget {
        let time = |seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
        let budget = self.time_limit.map(time).into_iter().fold(Budget::new(), Budget::time_limit);
        let budget = self.max_idle.map(time).into_iter().fold(budget, Budget::max_idle);
        let budget = self.max_steps.into_iter().fold(budget, Budget::max_steps);
        self.max_evaluations.into_iter().fold(budget, Budget::max_evaluations)
    }

    pub fn are_none(&self) -> bool {
        self.time_limit.or(self.max_idle).is_none()
            && self.max_steps.or(self.max_evaluations).is_none()
    }
}

/// Nothing here is left half changed by a panic.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Manner {
    pub fn run<T: Send + 'static>(
        self,
        py: Python,
        work: impl FnOnce(&Arc<Call>) -> qsolve::Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(self.threads).stack_size(STACK_BYTES);
        let pool = pool.build().map_err(|cause| PyOSError::new_err(cause.to_string()))?;
        let (call, (sender, receiver)) = (Arc::new(Call::default()), mpsc::channel());
        let shared = Arc::clone(&call);
        if !call.enlist() {
            outlast_interpreter(py);
        }
        pool.spawn(move || {
            let result = catch_unwind(AssertUnwindSafe(|| work(&shared)));
            shared.has_ended.store(true, SeqCst);
            drop(sender.send(result));
        });

        let receiver = Mutex::new(receiver);
        let wait = |time| py.detach(|| locked(&receiver).recv_timeout(time).ok());
        loop {
            match wait(TICK) {
                _ if locked(&CALLS).1 => outlast_interpreter(py),
                Some(Ok(result)) => return result.map_err(raised),
                Some(Err(_)) => {
                    return Err(PyRuntimeError::new_err("qsolve has hit a bug of its own"));
                }
                None => {}
            }
            if let Err(signalled) = py.check_signals().and_then(|()| self.show(py, &call)) {
                call.interrupt.raise();
                if wait(GRACE).is_none() {
                    call.interrupt_callbacks(py);
                    // What is still at work then owns all that it uses, and is left to end by itself.
                    wait(GRACE);
                }
                return Err(signalled);
            }
        }
    }

    fn show(&self, py: Python, call: &Call) -> PyResult<()> {
        let progress = locked(&call.progress).clone();
        self.show.as_ref().map_or(Ok(()), |show| show.call1(py, progress).map(drop))
    }
}

/// A daemon thread has no result to give once its work has been stopped for the exit.
fn outlast_interpreter(py: Python) -> ! {
    loop {
        py.detach(thread::park);
    }
}

fn working_calls() -> Vec<Arc<Call>> {
    let calls = locked(&CALLS).0.clone();
    calls.iter().filter_map(Weak::upgrade).filter(|call| !call.has_ended.load(SeqCst)).collect()
}

/// Stops the work of daemon threads, whose callbacks would outlive the interpreter.
#[pyfunction]
pub fn end_all_calls(py: Python) {
    locked(&CALLS).1 = true;
    working_calls().iter().for_each(|call| call.interrupt.raise());
    for _ in 0..2 {
        let began = Instant::now();
        while !working_calls().is_empty() && began.elapsed() < GRACE {
            py.detach(|| thread::sleep(TICK));
        }
        working_calls().iter().for_each(|call| call.interrupt_callbacks(py));
    }
}

impl Call {
    /// Tells whether there is still time for it.
    fn enlist(self: &Arc<Self>) -> bool {
        let (calls, is_exiting) = &mut *locked(&CALLS);
        calls.retain(|call| call.strong_count() > 0);
        calls.push(Arc::downgrade(self));
        !*is_exiting
    }

    /// Waits for any batch that was interrupted in a slow callback, and still has this file.
    pub fn claim(&self, file: &Path) {
        let lingers =
            |it: &Arc<Self>| it.interrupt.is_raised() && it.file.get().is_some_and(|it| it == file);
        while !self.interrupt.is_raised() && working_calls().iter().any(lingers) {
            thread::sleep(TICK);
        }
        self.file.get_or_init(|| file.to_owned());
    }

    pub fn report(&self, share: Option<f64>, words: String) {
        *locked(&self.progress) = (share, words);
    }

    /// Holds the GIL for a stretch of callbacks, which Ctrl-C may then interrupt.
    pub fn in_python<T>(&self, callbacks: impl FnOnce(Python) -> T) -> T {
        Python::attach(|py| {
            let thread =
                py.import("threading").and_then(|it| it.call_method0("get_ident")?.extract());
            let thread: Option<c_ulong> = thread.ok();
            locked(&self.in_python).extend(thread);
            let result = callbacks(py);
            let mut threads = locked(&self.in_python);
            if let Some(place) = threads.iter().position(|&other| Some(other) == thread) {
                threads.swap_remove(place);
            }
            result
        })
    }

    /// Python itself raises `KeyboardInterrupt` only on its main thread.
    #[allow(unsafe_code)]
    fn interrupt_callbacks(&self, py: Python) {
        let exception = py.get_type::<PyKeyboardInterrupt>();
        for &thread in locked(&self.in_python).iter() {
            // SAFETY: this thread is attached, the class is alive, and an unknown id is ignored.
            unsafe { pyo3::ffi::PyThreadState_SetAsyncExc(thread as _, exception.as_ptr()) };
        }
    }
}
