//! A temporary folder in which commands run.

use std::fs;
use std::path::Path;

use serde_json::Value;
use tempfile::{TempDir, tempdir};

use super::{Ran, fixture, qsolve_in, shell};

/// It is removed when this is dropped.
pub(crate) struct Folder(TempDir);

impl Folder {
    pub(crate) fn new() -> Self {
        Self(tempdir().unwrap())
    }

    /// A copy of a folder of fixtures, which commands may then write to.
    pub(crate) fn copy_of(fixtures: &str) -> Self {
        let folder = Self::new();
        for file in fs::read_dir(fixture(fixtures)).unwrap().map(Result::unwrap) {
            fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
        }
        folder
    }

    pub(crate) fn path(&self) -> &Path {
        self.0.path()
    }

    pub(crate) fn qsolve(&self, arguments: &str) -> Ran {
        qsolve_in(self.path(), arguments)
    }

    pub(crate) fn shell(&self, line: &str) -> Ran {
        shell(self.path(), line)
    }

    /// The objects that a command prints, which must succeed.
    #[track_caller]
    pub(crate) fn json_lines(&self, arguments: &str) -> Vec<Value> {
        self.qsolve(arguments).exits(0).json_lines()
    }

    /// Runs every shard of a batch, into `0.jsonl`, `1.jsonl` and so on.
    #[track_caller]
    pub(crate) fn run_shards(&self, batch: &str, count: u32) {
        for index in 0..count {
            self.qsolve(&format!("{batch} --shard {index}/{count} -o {index}.jsonl")).exits(0);
        }
    }

    pub(crate) fn has(&self, file: &str) -> bool {
        self.path().join(file).exists()
    }

    #[track_caller]
    pub(crate) fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path().join(file)).unwrap()
    }

    #[track_caller]
    pub(crate) fn write(&self, file: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path().join(file), contents).unwrap();
    }
}
