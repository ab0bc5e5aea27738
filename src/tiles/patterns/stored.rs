//! Tables in the user's cache folder.
//!
//! A cache file is one line that names its version and layout, the tables, and a CRC-32 of both.
//! Any other file is ignored and replaced, and a cache that cannot be written is done without.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::cache::WORTH_CACHING;
use super::{Layout, PatternCache, Tables};
use crate::files::Destination;

/// Raised whenever layouts or entries come to mean something else.
const FORMAT_VERSION: u32 = 1;

impl PatternCache {
    /// A cache that builds on this many threads, and keeps files in `folder` if there is one.
    pub(crate) fn in_folder(folder: Option<PathBuf>, threads: usize) -> Self {
        let load_or_build = move |tables: &mut Tables, threads| {
            let folder = folder.as_ref().filter(|_| tables.distances.len() >= WORTH_CACHING);
            if !folder.is_some_and(|folder| tables.load(folder)) {
                tables.build(threads)?;
                folder.and_then(|folder| tables.save(folder));
            }
            Ok(())
        };
        Self::new(Arc::new(load_or_build), threads)
    }
}

impl Tables {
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
