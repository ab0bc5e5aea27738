//! Lends the library's walk to Python for one attempt. Python may keep the object for longer, or
//! hand it to another thread, so every use goes through a lock that says whether the loan still runs.
#![allow(unsafe_code)]

use std::ptr::NonNull;
use std::sync::{Mutex, TryLockError};

use pyo3::exceptions::{PyBaseException, PyRuntimeError};
use pyo3::prelude::*;
use qsolve::{Instance, Stop, local};

use crate::call::locked;

/// A loop that only looks at the walk still has its limits checked, once in so many calls.
const LOOKS_BETWEEN_CHECKS: u32 = 4096;

pyo3::create_exception!(
    qsolve,
    RunOver,
    PyBaseException,
    "A walk raises this in its strategy when the run is over, solved or not. Let it pass."
);

pub type Lent<'a> = local::Walk<'a, Instance>;

pub struct Loan(Mutex<Terms>);

struct Terms {
    /// A [`Lent`], until the loan ends.
    walk: Option<NonNull<()>>,
    /// Why the run is over. It stays so, whatever the strategy does with the exception.
    stop: Option<Stop>,
    looks: u32,
}

// SAFETY: the pointer stands for a `&mut Lent`, which `Loan::during` requires to be `Send`.
unsafe impl Send for Terms {}

impl Loan {
    pub fn new() -> Self {
        Self(Mutex::new(Terms { walk: None, stop: None, looks: 0 }))
    }

    /// Also gives the stop that the walk has met, if any.
    pub fn during<'a, T>(
        &self,
        py: Python,
        walk: &mut Lent<'a>,
        attempt: impl FnOnce() -> T,
    ) -> (T, Option<Stop>)
    where
        Lent<'a>: Send,
    {
        struct Return<'l, 'py>(&'l Loan, Python<'py>);

        impl Drop for Return<'_, '_> {
            fn drop(&mut self) {
                let terms = &self.0.0;
                match terms.try_lock() {
                    Ok(mut terms) => terms.walk = None,
                    // Another thread is using the walk, and may need the GIL to finish.
                    Err(_) => self.1.detach(|| locked(terms).walk = None),
                }
            }
        }

        locked(&self.0).walk = Some(NonNull::from(walk).cast());
        let result = (Return(self, py), attempt()).1;
        (result, locked(&self.0).stop)
    }

    /// For a use that judges or moves, and which the budget may refuse.
    pub fn spend<T>(&self, work: impl FnOnce(&mut Lent) -> Result<T, Stop>) -> PyResult<T> {
        self.with(|terms, walk| {
            terms.looks = 0;
            terms.stop.map_or_else(|| work(walk), Err)
        })
    }

    pub fn look<T>(&self, look: impl FnOnce(&mut Lent) -> T) -> PyResult<T> {
        self.with(|terms, walk| {
            terms.looks = (terms.looks + 1) % LOOKS_BETWEEN_CHECKS;
            if terms.looks == 0 {
                terms.stop.map_or_else(|| walk.check_budget(), Err)?;
            }
            Ok(look(walk))
        })
    }

    fn with<T>(&self, work: impl FnOnce(&mut Terms, &mut Lent) -> Result<T, Stop>) -> PyResult<T> {
        let mut terms = match self.0.try_lock() {
            Ok(terms) => terms,
            Err(TryLockError::WouldBlock) => {
                return Err(PyRuntimeError::new_err("the walk is in use"));
            }
            Err(TryLockError::Poisoned(_)) => {
                return Err(PyRuntimeError::new_err("the walk has failed"));
            }
        };
        let ended =
            || PyRuntimeError::new_err("a walk can only be used until its strategy returns");
        // SAFETY: `during` holds the walk's one borrow until it has cleared the pointer, for which it
        // needs the lock that is held here.
        let walk = unsafe { terms.walk.ok_or_else(ended)?.cast::<Lent>().as_mut() };
        work(&mut terms, walk).map_err(|stop| RunOver::new_err(terms.stop.insert(stop).to_string()))
    }
}
