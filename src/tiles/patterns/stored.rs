//! Tables in the user's cache folder.
//!
//! A cache file is one line that names its version and layout, the tables, and a CRC-32 of both.
//! Any other file is ignored and replaced, and a cache that cannot be written is done without. Until all
//! tables are built, each group's has such a file of its own, so that a build which is cut short
//! keeps what it finished.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::cache::WORTH_CACHING;
use super::{Layout, PatternCache, Tables};
use crate::Result;
use crate::files::{Draft, write_whole};

/// Raised whenever layouts or entries come to mean something else.
const FORMAT_VERSION: u32 = 1;

impl PatternCache {
    /// A cache that builds on this many threads, and keeps files in `folder` if there is one.
    pub(crate) fn in_folder(folder: Option<PathBuf>, threads: usize) -> Self {
        let fill = move |tables: &mut Tables, threads| match &folder {
            Some(folder) if tables.distances.len() >= WORTH_CACHING => {
                tables.load_or_build(folder, threads)
            }
            _ => tables.build(threads),
        };
        Self::new(Arc::new(fill), threads)
    }
}

impl Tables {
    fn load_or_build(&mut self, folder: &Path, threads: usize) -> Result<()> {
        let whole = CacheFile::new(folder, &self.layout, None);
        if whole.load(&mut self.distances) {
            return Ok(());
        }
        let part = |group| CacheFile::new(folder, &self.layout, Some(group));
        let parts = Vec::from_iter((0..self.layout.groups.len()).map(part));
        self.build_missing(
            threads,
            |group, table| parts[group].load(table),
            |group, table| _ = parts[group].save(table),
        )?;
        if whole.save(&self.distances) {
            parts.iter().for_each(|part| _ = fs::remove_file(&part.path));
            remove_drafts(folder);
        }
        Ok(())
    }
}

/// A command does not wait for its tables to be saved, so one that ended early may have left a draft.
fn remove_drafts(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(Draft::PREFIX) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

struct CacheFile {
    path: PathBuf,
    header: Vec<u8>,
}

impl CacheFile {
    /// The file for one group's table, or for all.
    fn new(folder: &Path, layout: &Layout, group: Option<usize>) -> Self {
        let Layout { shape, blank_home, groups, .. } = layout;
        let part = group.map(|group| format!("-group{group}")).unwrap_or_default();
        let name = format!("patterns-v{FORMAT_VERSION}-{shape}-blank{blank_home}{part}.bin");
        Self { header: format!("qsolve {name} {groups:?}\n").into_bytes(), path: folder.join(name) }
    }

    fn checksum(&self, distances: &[u8]) -> [u8; 4] {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(&self.header);
        hasher.update(distances);
        hasher.finalize().to_le_bytes()
    }

    /// Whether the file was there, whole.
    fn load(&self, distances: &mut [u8]) -> bool {
        let (mut header, mut checksum) = (self.header.clone(), [0; 4]);
        let read = |mut file: File| {
            [&mut header[..], distances, &mut checksum]
                .into_iter()
                .try_for_each(|part| file.read_exact(part))
        };
        self.path.is_file()
            && File::open(&self.path).and_then(read).is_ok()
            && header == self.header
            && checksum == self.checksum(distances)
    }

    /// Whether the file could be written.
    fn save(&self, distances: &[u8]) -> bool {
        let parts = [&self.header[..], distances, &self.checksum(distances)];
        self.path.parent().is_some_and(|folder| fs::create_dir_all(folder).is_ok())
            && write_whole(&self.path, |out| parts.iter().try_for_each(|it| out.write_all(it)))
                .is_ok()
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
        let Tables { layout, mut distances } = empty();
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/tiles");
        assert!(CacheFile::new(&folder, &layout, None).load(&mut distances));
        assert_eq!(distances, built().distances);
    }

    #[test]
    fn a_cache_file_with_any_byte_changed_or_cut_off_is_not_used() {
        let folder = tempfile::tempdir().unwrap();
        let Tables { layout, mut distances } = built();
        let file = CacheFile::new(folder.path(), &layout, None);
        assert!(file.save(&distances) && file.load(&mut distances));
        let whole = fs::read(&file.path).unwrap();
        for at in 0..whole.len() {
            let mut changed = whole.clone();
            changed[at] ^= 1 << (at % 8);
            for damaged in [&changed[..], &whole[..at]] {
                fs::write(&file.path, damaged).unwrap();
                assert!(!file.load(&mut distances), "byte {at}");
            }
        }
    }

    #[test]
    fn a_build_that_is_cut_short_keeps_its_finished_groups() {
        let folder = tempfile::tempdir().unwrap();
        let layout = Layout::new(Shape { width: 3, height: 3 }, 8);
        let fetch = || {
            let mut tables = Tables { distances: vec![0; layout.bytes()], layout: layout.clone() };
            tables.load_or_build(folder.path(), 2).unwrap();
            tables.distances
        };
        let [whole, first, second] =
            [None, Some(0), Some(1)].map(|group| CacheFile::new(folder.path(), &layout, group));
        // A folder in its place keeps the whole from being saved, as an early end would.
        fs::create_dir(&whole.path).unwrap();
        let mut expected = fetch();
        fs::remove_dir(&whole.path).unwrap();
        fs::remove_file(&second.path).unwrap();
        let first_table = &mut expected[..layout.offsets[1] as usize];
        assert!(first.load(first_table));

        // No build gives this, so it shows that the first group is loaded.
        first_table.fill(200);
        assert!(first.save(first_table));
        assert!(fetch() == expected);
        assert!(whole.path.is_file());
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
