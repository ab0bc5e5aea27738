//! Where tables come from: memory, else a fresh build or a file.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use rayon::prelude::*;

use super::build::Graph;
use super::{Layout, Patterns, Tables};
use crate::machine::{self, memory};
use crate::run::Meter;
use crate::tiles::Board;
use crate::{Error, Result, Stop};

/// Smaller tables are built in milliseconds.
pub(super) const WORTH_CACHING: usize = 1 << 20;

/// What a build needs beside the tables, at most: once, and for each thread.
const GRAPH_BYTES: u64 = 32 << 20;
const SEARCH_BYTES: u64 = 32 << 20;

/// How often a search that waits for tables looks at its budget.
const TICK: Duration = Duration::from_millis(1);

/// Fills empty tables, on so many threads if it has to build them.
type Fill = Arc<dyn Fn(&mut Tables, usize) -> Result<()> + Send + Sync>;

/// The tables that a process has needed so far. Threads share one.
pub(crate) struct PatternCache {
    fill: Fill,
    threads: usize,
    contents: Mutex<Contents>,
}

#[derive(Default)]
struct Contents {
    ready: Vec<Arc<Tables>>,
    /// One set at a time is fetched, on a thread of its own. So a search can stop waiting at once,
    /// and the next search finds the work further on.
    fetching: Option<JoinHandle<Result<Tables>>>,
}

impl PatternCache {
    /// A cache that builds on this many threads, and keeps no files.
    pub(crate) fn in_memory(threads: usize) -> Self {
        Self::new(Arc::new(Tables::build), threads)
    }

    pub(super) fn new(fill: Fill, threads: usize) -> Self {
        Self { fill, threads, contents: Mutex::default() }
    }

    /// Whether tables that a search stopped waiting for are still not there.
    #[cfg(feature = "cli")]
    pub(crate) fn is_building(&self) -> bool {
        self.contents().fetching.as_ref().is_some_and(|thread| !thread.is_finished())
    }

    /// The tables for a goal, or what stopped the wait for them.
    pub(in crate::tiles) fn patterns(
        &self,
        goal: &Board,
        meter: &mut Meter,
    ) -> Result<Result<Patterns, Stop>> {
        let layout = Layout::new(goal.shape(), goal.blank());
        loop {
            if let Some(tables) = self.ask_for(&layout)? {
                return Ok(Ok(Patterns::new(tables, goal)));
            }
            if let Err(stop) = meter.poll() {
                return Ok(Err(stop));
            }
            thread::sleep(TICK);
        }
    }

    /// The tables if they are ready. If not, it sees to it that some are on their way.
    fn ask_for(&self, layout: &Layout) -> Result<Option<Arc<Tables>>> {
        let mut contents = self.contents();
        if let Some(thread) = contents.fetching.take_if(|thread| thread.is_finished()) {
            contents.ready.push(Arc::new(thread.join().expect("a build does not panic")?));
        }
        let tables = contents.ready.iter().find(|tables| tables.layout == *layout).cloned();
        if tables.is_none() && contents.fetching.is_none() {
            let (layout, fill, threads) = (layout.clone(), self.fill.clone(), self.threads);
            let thread =
                thread::Builder::new().spawn(move || Tables::fetch(layout, &fill, threads));
            contents.fetching =
                Some(thread.map_err(|cause| Error::system("start a thread", cause))?);
        }
        Ok(tables)
    }

    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.contents.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Tables {
    fn fetch(layout: Layout, fill: &Fill, threads: usize) -> Result<Self> {
        memory::check(layout.bytes() as u64)?;
        let mut tables = Self { distances: memory::zeros(layout.bytes())?, layout };
        fill(&mut tables, threads)?;
        Ok(tables)
    }

    pub(super) fn build(&mut self, threads: usize) -> Result<()> {
        self.build_missing(threads, |_, _| false, |_, _| ())
    }

    /// Builds the table of each group that `load` does not fill, and hands it to `finished` at once.
    pub(super) fn build_missing(
        &mut self,
        threads: usize,
        load: impl Fn(usize, &mut [u8]) -> bool,
        finished: impl Fn(usize, &[u8]) + Sync,
    ) -> Result<()> {
        let Layout { shape, blank_home, ref groups, .. } = self.layout;
        let threads = threads.min(groups.len());
        if self.distances.len() >= WORTH_CACHING {
            memory::check(GRAPH_BYTES + SEARCH_BYTES * threads as u64)?;
        }
        let (mut rest, mut jobs) = (&mut self.distances[..], Vec::new());
        for (group, homes) in groups.iter().enumerate() {
            let table;
            (table, rest) = rest.split_at_mut(shape.cells().pow(homes.len() as u32));
            if !load(group, table) {
                jobs.push((group, homes, table));
            }
        }
        let sizes: BTreeSet<_> = jobs.iter().map(|(_, homes, _)| homes.len()).collect();
        // A pool of its own, because the other threads of the caller's may be waiting for this.
        machine::pool(threads)?.install(|| {
            let graphs: BTreeMap<_, _> =
                sizes.into_par_iter().map(|size| (size, Graph::new(shape, size))).collect();
            jobs.into_par_iter().with_max_len(1).for_each(|(group, homes, table)| {
                // A damaged cache file may have been read into it.
                table.fill(0);
                graphs[&homes.len()].fill(homes, blank_home, shape.cells(), table);
                finished(group, table);
            });
        });
        Ok(())
    }
}
