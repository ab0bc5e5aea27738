//! The accounts of legs that run side by side, though they count as if one followed the other.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::Work;

pub(crate) struct Ledger(Mutex<Books>);

struct Books {
    /// The legs that are still to be begun. It is cut short where one ends the run.
    due: Range<usize>,
    /// The work of each leg that has ended.
    ended: Vec<Option<Work>>,
    /// How many legs have ended with no gap before them, and the run's work up to there.
    settled: usize,
    work: Work,
    best_cost: f64,
}

/// What a leg can know of those before it.
#[derive(Clone, Copy)]
pub(crate) struct Balance {
    /// The work of the run before this leg, or a part of that.
    pub work: Work,
    pub is_whole: bool,
    /// Of all legs so far.
    pub best_cost: f64,
}

impl Ledger {
    pub(crate) fn new(legs: usize, work: Work, best_cost: f64) -> Self {
        Self(Mutex::new(Books {
            due: 0..legs,
            ended: vec![None; legs],
            settled: 0,
            work,
            best_cost,
        }))
    }

    pub(crate) fn begin_next(&self) -> Option<(usize, Balance)> {
        let mut books = self.books();
        books.due.next().map(|leg| (leg, books.balance(leg)))
    }

    /// `None` if an earlier leg has ended the run.
    pub(super) fn balance(&self, leg: usize, best_cost: f64) -> Option<Balance> {
        let mut books = self.books();
        books.best_cost = books.best_cost.min(best_cost);
        (leg < books.due.end).then(|| books.balance(leg))
    }

    pub(crate) fn end(&self, leg: usize, work: Work) {
        let books = &mut *self.books();
        books.ended[leg] = Some(work);
        while let Some(&Some(work)) = books.ended.get(books.settled) {
            books.work += work;
            books.settled += 1;
        }
    }

    /// Stops every leg from this one on.
    pub(crate) fn cancel_from(&self, leg: usize) {
        let due = &mut self.books().due;
        due.end = due.end.min(leg);
    }

    fn books(&self) -> MutexGuard<'_, Books> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Books {
    fn balance(&self, leg: usize) -> Balance {
        Balance { work: self.work, is_whole: self.settled == leg, best_cost: self.best_cost }
    }
}
