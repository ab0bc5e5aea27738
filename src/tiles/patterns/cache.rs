//! Where tables come from: memory, else the user's cache folder, else a fresh build.
//!
//! A cache file is one line that names its version and layout, the tables, and a CRC-32 of both.
//! Any other file is ignored and replaced, and a cache that cannot be written is done without.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use rayon::prelude::*;

use super::build::Graph;
use super::{Layout, Patterns, Tables};
use crate::files::Destination;
use crate::machine::{self, memory};
use crate::run::Meter;
use crate::tiles::Board;
use crate::{Error, Result, Stop};

/// Raised whenever layouts or entries come to mean something else.
const FORMAT_VERSION: u32 = 1;

/// Smaller tables are built in milliseconds.
const WORTH_CACHING: usize = 1 << 20;

/// What a build needs beside the tables, at most: once, and for each thread.
const GRAPH_BYTES: u64 = 32 << 20;
const SEARCH_BYTES: u64 = 32 << 20;

/// How often a search that waits for tables looks at its budget.
const TICK: Duration = Duration::from_millis(1);

/// The tables that a process has needed so far. Threads share one.
pub(crate) struct PatternCache {
    folder: Option<PathBuf>,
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
    /// A cache that builds on this many threads, and keeps files in `folder` if there is one.
    pub(crate) fn new(folder: Option<PathBuf>, threads: usize) -> Self {
        Self { folder, threads, contents: Mutex::default() }
    }

    /// Whether tables that a search stopped waiting for are still not there.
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
            let (layout, folder, threads) = (layout.clone(), self.folder.clone(), self.threads);
            let thread =
                thread::Builder::new().spawn(move || Tables::fetch(layout, folder, threads));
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
    fn fetch(layout: Layout, folder: Option<PathBuf>, threads: usize) -> Result<Self> {
        memory::check(layout.bytes() as u64)?;
        let mut tables = Self { distances: memory::zeros(layout.bytes())?, layout };
        let folder = folder.as_ref().filter(|_| tables.distances.len() >= WORTH_CACHING);
        if !folder.is_some_and(|folder| tables.load(folder)) {
            tables.build(threads)?;
            folder.and_then(|folder| tables.save(folder));
        }
        Ok(tables)
    }

    fn build(&mut self, threads: usize) -> Result<()> {
        let Layout { shape, blank_home, ref groups, .. } = self.layout;
        let threads = threads.min(groups.len());
        if self.distances.len() >= WORTH_CACHING {
            memory::check(GRAPH_BYTES + SEARCH_BYTES * threads as u64)?;
        }
        let mut rest = &mut self.distances[..];
        let mut next_table = |size| rest.split_off_mut(..shape.cells().pow(size as u32));
        let jobs: Vec<_> = groups.iter().flat_map(|g| Some((g, next_table(g.len())?))).collect();
        let sizes: BTreeSet<_> = groups.iter().map(Vec::len).collect();
        // A pool of its own, because the other threads of the caller's may be waiting for this.
        machine::pool(threads)?.install(|| {
            let graphs: BTreeMap<_, _> =
                sizes.into_par_iter().map(|size| (size, Graph::new(shape, size))).collect();
            jobs.into_par_iter().with_max_len(1).for_each(|(homes, table)| {
                // A damaged cache file may have been read into it.
                table.fill(0);
                graphs[&homes.len()].fill(homes, blank_home, shape.cells(), table);
            });
        });
        Ok(())
    }

    fn name(&self) -> String {
        let Layout { shape, blank_home, .. } = self.layout;
        format!("patterns-v{FORMAT_VERSION}-{shape}-blank{blank_home}.bin")
    }

    fn header(&self) -> Vec<u8> {
        format!("qsolve {} {:?}\n", self.name(), self.layout.groups).into_bytes()
    }

    fn checksum(&self) -> [u8; 4] {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(&self.header());
        hasher.update(&self.distances);
        hasher.finalize().to_le_bytes()
    }

    /// Whether the folder had these tables, whole.
    fn load(&mut self, folder: &Path) -> bool {
        let path = folder.join(self.name());
        let (mut header, mut checksum) = (self.header(), [0; 4]);
        let read = |mut file: File| {
            [&mut header[..], &mut self.distances, &mut checksum]
                .into_iter()
                .try_for_each(|part| file.read_exact(part))
        };
        path.is_file()
            && File::open(path).and_then(read).is_ok()
            && header == self.header()
            && checksum == self.checksum()
    }

    fn save(&self, folder: &Path) -> Option<()> {
        fs::create_dir_all(folder).ok()?;
        let parts = [&self.header()[..], &self.distances, &self.checksum()];
        let destination = Destination::new(&folder.join(self.name())).ok()?;
        destination.write(|out| parts.iter().try_for_each(|part| out.write_all(part))).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tiles::Shape;

    fn empty() -> Tables {
        let layout = Layout::new(Shape { width: 3, height: 2 }, 5);
        Tables { distances: vec![0; layout.bytes()], layout }
    }

    fn built() -> Tables {
        let mut tables = empty();
        tables.build(2).unwrap();
        tables
    }

    #[test]
    fn a_cache_file_of_version_1_holds_what_a_build_gives() {
        let mut stored = empty();
        assert!(stored.load(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/tiles")));
        assert_eq!(stored.distances, built().distances);
    }

    #[test]
    fn a_cache_file_with_any_byte_changed_or_cut_off_is_not_used() {
        let folder = tempfile::tempdir().unwrap();
        built().save(folder.path()).unwrap();
        assert!(empty().load(folder.path()));
        let path = folder.path().join(empty().name());
        let whole = fs::read(&path).unwrap();
        for at in 0..whole.len() {
            let mut changed = whole.clone();
            changed[at] ^= 1 << (at % 8);
            for damaged in [&changed[..], &whole[..at]] {
                fs::write(&path, damaged).unwrap();
                assert!(!empty().load(folder.path()), "byte {at}");
            }
        }
    }
}
