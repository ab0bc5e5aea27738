//! What `-o` names. Every command opens it here, so that none replaces work that would be lost.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::Console;
use super::precious::Precious;
use crate::files::{ClaimedFile, Source, write_buffered};
use crate::{Error, Result};

pub(super) fn is_stdout(path: &Path) -> bool {
    ["-", "/dev/stdout", "/dev/fd/1"].iter().any(|name| path == Path::new(name))
}

/// A file that has been found writable, a pipe or a device, or standard output for `-`.
pub(super) struct Destination {
    path: PathBuf,
    /// `None` for a stream.
    file: Option<ClaimedFile>,
}

impl Destination {
    /// Checks and locks the path before any work, and refuses a file that is [`Precious`].
    pub(super) fn new(path: &Path) -> Result<Self> {
        Self::open(path, None)
    }

    /// As [`new`](Self::new), but the file may hold this kind of work. The caller must see to it
    /// that what it writes holds the [old contents](Self::old_contents).
    pub(super) fn superseding(path: &Path, kind: Precious) -> Result<Self> {
        Self::open(path, Some(kind))
    }

    fn open(path: &Path, allowed: Option<Precious>) -> Result<Self> {
        let file = (!is_stream(path)).then(|| ClaimedFile::new(path)).transpose()?;
        let destination = Self { path: path.to_owned(), file };
        match destination.old_contents()?.and_then(Precious::held_by) {
            Some(kind) if Some(kind) != allowed => Err(kind.refusal(path)),
            _ => Ok(destination),
        }
    }

    /// What the file holds, if there is one. Use one such reader at a time.
    pub(super) fn old_contents(&self) -> Result<Option<Source>> {
        self.file.as_ref().map_or(Ok(None), ClaimedFile::contents)
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn is_stdout(&self) -> bool {
        is_stdout(&self.path)
    }

    pub(super) fn is_stream(&self) -> bool {
        self.file.is_none()
    }

    pub(super) fn write(
        &self,
        console: &Console,
        contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        if let Some(file) = &self.file {
            file.write(contents)
        } else if self.is_stdout() {
            write_buffered(&mut console.stdout(), contents)
                .map_err(|cause| Error::writing("standard output", cause))
        } else {
            // Opening a named pipe waits for its reader.
            console
                .abandonable(|| File::options().append(true).open(&self.path))
                .and_then(|device| write_buffered(&mut console.stream(device), contents))
                .map_err(|cause| Error::writing(self.path.display(), cause))
        }
    }
}

/// Pipes, devices and open descriptors are written in place: a rename would replace them.
fn is_stream(path: &Path) -> bool {
    is_stdout(path)
        || ["/dev/stderr", "/dev/fd", "/proc/self/fd"].iter().any(|name| path.starts_with(name))
        || fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
}
