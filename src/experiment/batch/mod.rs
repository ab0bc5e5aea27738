//! Runs a plan on many threads, one run to a thread.

mod admission;
mod journal;
mod schedule;

use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::{Mutex, mpsc};
use std::time::Duration;

use rayon::ThreadPool;

use self::admission::Admission;
use self::journal::Journal;
use self::schedule::Schedule;
use super::plan::{Cell, ResolvedPlan};
use super::records::Record;
use crate::machine::{self, memory};
use crate::run::Shard;
use crate::{Budget, Interrupt, Result, Stop};

const TICK: Duration = Duration::from_millis(500);

/// One shard of a plan, found to fit this machine.
pub(crate) struct Batch<'a> {
    plan: &'a ResolvedPlan,
    shard: Shard,
    schedule: Schedule<'a>,
    journal: Option<Journal>,
    /// Each has one thread: a run that waited in a shared pool could pick up a whole other run,
    /// and be charged for its time.
    pools: Vec<ThreadPool>,
    /// The bytes that a run of each cell needs.
    needs: Vec<u64>,
    /// The bytes that runs may hold together.
    capacity: u64,
}

impl<'a> Batch<'a> {
    /// Refuses a plan with a strategy that does not apply, or a run that does not fit even alone.
    pub(crate) fn new(plan: &'a ResolvedPlan, shard: Shard, threads: usize) -> Result<Self> {
        let workers = plan.grid.share_size(shard).min(threads as u64).max(1);
        let pools: Vec<_> = (0..workers).map(|_| machine::pool(1)).collect::<Result<_>>()?;
        // A thread that has begun has taken its address space, which `ulimit -v` counts.
        pools.iter().for_each(|pool| pool.install(|| ()));
        // What a run needs depends on the threads of its pool.
        let needs: Vec<u64> =
            pools[0].install(|| plan.cells.iter().map(Cell::memory).collect::<Result<_>>())?;
        let available = memory::available_for(needs.iter().copied().max().unwrap_or(0))?;
        // What is free now may not stay free for hours.
        let (schedule, capacity) = (Schedule::new(plan, shard), available / 10 * 9);
        Ok(Self { plan, shard, schedule, journal: None, pools, needs, capacity })
    }

    /// Records runs in this file. Those that it holds already go to `earlier`, and are not made.
    pub(crate) fn record_in(
        &mut self,
        path: &Path,
        earlier: impl FnMut(Record) -> Result<(), String>,
    ) -> Result<()> {
        self.journal = Some(Journal::open(path, self.plan, &mut self.schedule, earlier)?);
        Ok(())
    }

    pub(crate) fn schedule(&self) -> &Schedule<'a> {
        &self.schedule
    }

    /// Makes the runs that are due, until `interrupt` is raised, and counts them. Records
    /// go to `finished`; an interrupted run leaves none. `tick` is called twice a second.
    pub(crate) fn run(
        &self,
        interrupt: &Interrupt,
        finished: impl Fn(Record) -> Result<()> + Sync,
        tick: impl Fn(),
    ) -> Result<u64> {
        let queue = Mutex::new(self.schedule.due());
        let sync = || self.journal.as_ref().map_or(Ok(()), Journal::sync);
        let admission = Admission::new(self.capacity);
        let next = || {
            // Waiting for memory with the queue locked keeps small runs from overtaking large ones.
            let mut queue = queue.lock().ok()?;
            let (cell, run) = self.plan.grid.locate(queue.next()?);
            let may_grow_to = self.plan.recorded_limits(cell).memory_limit.unwrap_or(0);
            let reservation = admission.reserve(self.needs[cell as usize].max(may_grow_to));
            (!interrupt.is_raised()).then_some((cell, run, reservation))
        };
        let work = || -> Result<u64> {
            let mut made = 0;
            while let Some((cell, run, _reservation)) = next() {
                let record = self.run_one(cell, run, interrupt)?;
                if record.stop_reason != Stop::Interrupted {
                    self.journal.as_ref().map_or(Ok(()), |journal| journal.append(&record))?;
                    finished(record)?;
                    made += 1;
                }
            }
            Ok(made)
        };

        let (sender, endings) = mpsc::channel();
        let worker = |_| {
            // A user's strategy may panic, and the other workers must then stop too.
            let ending = panic::catch_unwind(AssertUnwindSafe(work));
            drop(sender.send(ending));
        };
        machine::in_each_pool(&self.pools, worker, || {
            let (mut made, mut working) = (0, self.pools.len());
            while working > 0 {
                let newly_made = match endings.recv_timeout(TICK) {
                    Ok(Ok(ending)) => ending.inspect(|_| working -= 1),
                    Ok(Err(panic)) => {
                        interrupt.raise();
                        panic::resume_unwind(panic)
                    }
                    Err(_) => {
                        tick();
                        sync().map(|()| 0)
                    }
                };
                made += newly_made.inspect_err(|_| interrupt.raise())?;
            }
            sync().map(|()| made)
        })
    }

    fn run_one(&self, cell: u64, run: u64, interrupt: &Interrupt) -> Result<Record> {
        // Searches whose memory grows cannot say what they need, so they get an equal share each.
        let share = (self.capacity / self.pools.len() as u64).max(self.needs[cell as usize]);
        let limits = self.plan.budget(cell).interrupt(interrupt.clone());
        let budget = Budget { memory_limit: limits.memory_limit.or(Some(share)), ..limits };
        let outcome = self.plan.cell(cell).run(self.plan.seed_of(cell, run), budget)?;
        let record = self.plan.record(self.shard, cell, run, outcome);
        Ok(Record { extends: self.schedule.extends.clone(), ..record })
    }
}
