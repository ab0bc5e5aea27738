//! Runs a plan on many threads, one run to a thread.

mod admission;
mod journal;
mod schedule;
mod solutions;
mod version_1;

use std::mem::take;
use std::num::NonZero;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::{Mutex, mpsc};
use std::thread;
use std::time::Duration;

use rayon::ThreadPool;

use self::admission::Admission;
use self::journal::Journal;
use self::schedule::Schedule;
use self::solutions::Shelf;
pub(crate) use self::solutions::Solutions;
use super::plan::ResolvedPlan;
use super::records::Record;
use crate::machine::{self, memory};
use crate::render::board::replay::{Recorder, Replay};
use crate::run::{ENGINE_VERSION, Limits, Origin, Shard};
use crate::search::Lineup;
use crate::{Budget, Error, Interrupt, Result, Stop};

const TICK: Duration = Duration::from_millis(500);
/// A longer ordering would swamp its record.
const LONGEST_RECORDED_ORDERING: usize = 1000;

/// Takes each record of a batch, on any thread.
pub(crate) type Receiver<'a> = dyn Fn(Record) -> Result<()> + Sync + 'a;

/// One shard of a plan, found to fit this machine.
pub(crate) struct Batch<'a> {
    plan: &'a ResolvedPlan,
    shard: Shard,
    pub schedule: Schedule<'a>,
    journal: Option<Journal>,
    /// Each has one thread: a run that waited in a shared pool could pick up a whole other run,
    /// and be charged for its time.
    pools: Vec<ThreadPool>,
    /// For each cell: its lineup, and the bytes that a run needs.
    lineups: Vec<(Lineup<'a>, u64)>,
    /// For each cell, if answers are saved.
    shelves: Option<Vec<Shelf<'a>>>,
    /// The bytes that runs may hold together.
    capacity: u64,
    /// Recorded runs whose answers were not saved, and cannot be had again.
    pub lost_answers: u64,
}

impl<'a> Batch<'a> {
    /// Refuses a plan with a strategy that does not apply, or a run that does not fit even alone.
    pub(crate) fn new(
        plan: &'a ResolvedPlan,
        shard: Shard,
        threads: usize,
        solutions: Option<&Solutions>,
    ) -> Result<Self> {
        let workers = plan.grid.share_size(shard).min(most_at_once(plan, threads) as u64).max(1);
        let pools: Vec<_> = (0..workers).map(|_| machine::pool(1)).collect::<Result<_>>()?;
        // A thread that has begun has taken its address space, which `ulimit -v` counts.
        pools.iter().for_each(|pool| pool.install(|| ()));
        let mut lineups = Vec::new();
        for cell in &plan.cells {
            let lineup = cell.lineup()?;
            // What a run needs depends on the threads of its pool.
            let needs = pools[0].install(|| lineup.memory())?;
            lineups.push((lineup, needs));
        }
        let available = memory::available_for(lineups.iter().map(|it| it.1).max().unwrap_or(0))?;
        Ok(Self {
            plan,
            shard,
            schedule: Schedule::new(plan, shard),
            journal: None,
            pools,
            lineups,
            shelves: solutions.map(|solutions| solutions.shelves(plan)).transpose()?,
            // What is free now may not stay free for hours.
            capacity: available / 10 * 9,
            lost_answers: 0,
        })
    }

    /// Records runs in this file. Those that it holds already go to `earlier`, and are not made
    /// again, unless that is the only way to an answer that is to be saved.
    pub(crate) fn record_in(&mut self, path: &Path, earlier: &Receiver) -> Result<()> {
        let mut journal = Journal::lock(path, self.plan)?;
        let contents = journal.read(self.plan, |record, line| {
            let cell = self.schedule.add(&record, line).map_err(Error::Mismatch)?;
            self.recover_answer(cell, &record)?;
            earlier(record)
        })?;
        if let Some((line, cause)) = self.schedule.unconfirmed_instance() {
            return Err(Error::at(path.display(), line, cause));
        }
        let has_more_to_add = self.schedule.done() < self.schedule.total();
        self.journal = Some(journal.ready(contents, has_more_to_add)?);
        Ok(())
    }

    fn recover_answer(&mut self, cell: u64, record: &Record) -> Result<()> {
        let shelf = self.shelves.as_ref().map(|shelves| &shelves[cell as usize]);
        let Some(shelf) = shelf.filter(|shelf| shelf.lacks(record)) else { return Ok(()) };
        if record.best.is_some() {
            shelf.save(record, Replay::default())?;
        } else if record.stop.is_repeatable() && record.origin.engine == Some(ENGINE_VERSION) {
            self.schedule.repeat(cell, record.run.unwrap_or(0));
        } else {
            self.lost_answers += 1;
        }
        Ok(())
    }

    /// Makes the runs that are due, until `interrupt` is raised, and counts them. Records
    /// go to `finished`; an interrupted run leaves none. `tick` is called twice a second.
    pub(crate) fn run(
        &self,
        interrupt: &Interrupt,
        finished: &Receiver,
        tick: &dyn Fn(),
    ) -> Result<u64> {
        let queue = Mutex::new(self.schedule.due());
        let sync = || self.journal.as_ref().map_or(Ok(()), Journal::sync);
        let admission = Admission::new(self.capacity);
        let next = || {
            // Waiting for memory with the queue locked keeps small runs from overtaking large ones.
            let mut queue = queue.lock().ok()?;
            let index = queue.next()?;
            let (cell, _) = self.plan.grid.locate(index);
            let may_grow_to = self.plan.cell(cell).blank.limits.memory_limit.unwrap_or(0);
            let reservation = admission.reserve(self.lineups[cell as usize].1.max(may_grow_to));
            (!interrupt.is_raised()).then_some((index, reservation))
        };
        let work = || -> Result<u64> {
            let mut made = 0;
            while let Some((index, _reservation)) = next() {
                let Some(record) = self.run_one(index, interrupt)? else { break };
                made += 1;
                if !self.schedule.is_repeated(index) {
                    self.journal.as_ref().map_or(Ok(()), |journal| journal.append(&record))?;
                    finished(record)?;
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

    /// Its answer is saved before its record is, so that no record names a file that is missing.
    fn run_one(&self, index: u64, interrupt: &Interrupt) -> Result<Option<Record>> {
        let (number, run) = self.plan.grid.locate(index);
        let (cell, (lineup, needs)) = (self.plan.cell(number), &self.lineups[number as usize]);
        let shelf = self.shelves.as_ref().map(|shelves| &shelves[number as usize]);
        let recorder = shelf.filter(|shelf| shelf.format.is_replay).map(|_| {
            Recorder::new(&cell.opened().presenter.replay(), lineup.entrant_names().len())
        });
        // Searches whose memory grows cannot say what they need, so they get an equal share each.
        let memory_limit = Some((self.capacity / self.pools.len() as u64).max(*needs));
        let limits = cell.blank.limits.or(Limits { memory_limit, ..Limits::default() });
        let budget = Budget::from(limits).interrupt(interrupt.clone());
        let observer = recorder.as_ref().map(|recorder| recorder as _);
        let outcome = lineup.run_admitted(self.plan.seed_of(number, run), &budget, observer)?;
        if outcome.stop == Stop::Interrupted {
            return Ok(None);
        }
        let replay = recorder.map(|recorder| recorder.finish(&outcome)).unwrap_or_default();
        let mut record = outcome.into_one_run();
        if record.keys != cell.blank.keys {
            // No entrant ran, as the instance is plainly impossible.
            (record.strategy, record.keys) = (cell.blank.strategy.clone(), cell.blank.keys.clone());
        }
        let own = Origin { extends: self.schedule.extends.clone(), ..take(&mut record.origin) };
        record.origin = self.plan.origin(self.shard, number, own);
        (record.run, record.limits) = (Some(run), cell.blank.limits);
        if let Some(shelf) = shelf {
            record.solution_file = shelf.save(&record, replay)?;
        }
        let is_board = record.origin.is_board;
        record.best.take_if(|best| is_board || best.len() > LONGEST_RECORDED_ORDERING);
        Ok(Some(record))
    }
}

/// Runs against the clock that shared a core would each get only a part of their time.
pub(crate) fn most_at_once(plan: &ResolvedPlan, threads: usize) -> usize {
    let is_timed = plan.cells.iter().any(|cell| cell.blank.limits.has_clock());
    let cores = || thread::available_parallelism().map_or(1, NonZero::get);
    if is_timed { threads.min(cores()) } else { threads }
}
