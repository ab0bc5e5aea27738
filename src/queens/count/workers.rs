//! Runs the units of a workload on every thread, and adds them up in order.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, OnceLock};
use std::time::Instant;

use super::{Tally, Workload};
use crate::machine::memory;
use crate::{Budget, Result, Stop};

/// Says when a budget's time or interrupt ends a count, and from then on always says so.
pub(super) struct Deadline<'a> {
    budget: &'a Budget,
    started: Instant,
    stop: OnceLock<Stop>,
}

impl<'a> Deadline<'a> {
    pub(super) fn new(budget: &'a Budget) -> Self {
        Self { budget, started: Instant::now(), stop: OnceLock::new() }
    }

    pub(super) fn stop(&self) -> Option<Stop> {
        if let Err(stop) = self.budget.check(self.started.elapsed()) {
            self.stop.get_or_init(|| stop);
        }
        self.stop.get().copied()
    }
}

/// The tally, and the units that finished before their turn to be added.
struct Ledger<'a, W> {
    tally: &'a mut Tally,
    early: BTreeMap<u64, u128>,
    watch: W,
}

impl<W: FnMut(&Tally) -> Result<()>> Ledger<'_, W> {
    fn record(&mut self, unit: u64, count: u128) -> Result<()> {
        self.early.insert(unit, count);
        while let Some(count) = self.early.remove(&self.tally.done) {
            self.tally.add(count);
        }
        (self.watch)(self.tally)
    }
}

impl Workload {
    /// Refuses a count that the threads of rayon's current pool have no room for.
    pub(crate) fn check_memory(&self) -> Result<()> {
        memory::check(self.memory() * rayon::current_num_threads() as u64)
    }

    /// Takes `tally` to its end, or says what stopped it. `watch` sees it after each unit.
    pub(crate) fn run(
        &self,
        tally: &mut Tally,
        budget: &Budget,
        watch: impl FnMut(&Tally) -> Result<()> + Send,
    ) -> Result<Option<Stop>> {
        let (first, units, next) =
            (self.positions().start, tally.units, AtomicU64::new(tally.done));
        let (deadline, failure) = (Deadline::new(budget), OnceLock::new());
        let halt = || failure.get().is_some() || deadline.stop().is_some();
        let ledger = Mutex::new(Ledger { tally, early: BTreeMap::new(), watch });
        let count_next = || {
            let unit = next.fetch_add(1, Ordering::Relaxed);
            if unit >= units {
                return false;
            }
            let count = self.count(first + unit, &halt);
            // A unit that was halted part of the way is short, and is never added.
            if halt() {
                return false;
            }
            if let Err(error) = ledger.lock().expect("no worker panics").record(unit, count) {
                failure.get_or_init(|| error);
            }
            true
        };
        rayon::scope(|scope| {
            (0..rayon::current_num_threads()).for_each(|_| repeat(scope, &count_next));
        });
        match failure.into_inner() {
            Some(error) => Err(error),
            None => Ok(deadline.stop().filter(|_| tally.done < units)),
        }
    }
}

/// Calls `step` until it says no, on whichever threads are free. Each call is a task of its own: a
/// thread that waits inside a unit may steal a task, and a whole loop would hold that unit back,
/// and with it the checkpoint, until the count's end.
fn repeat<'s>(scope: &rayon::Scope<'s>, step: &'s (impl Fn() -> bool + Sync)) {
    scope.spawn(move |scope| {
        if step() {
            repeat(scope, step);
        }
    });
}
