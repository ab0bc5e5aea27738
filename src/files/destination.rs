//! A file appears whole or not at all, and never in the place of one that another process writes.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use tempfile::TempPath;

use super::draft::Draft;
use super::lock::{cannot_write, is_at, open_locked};
use crate::machine::signals;
use crate::machine::stream::{self, Output, Stream};
use crate::{Error, Result};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

pub(crate) fn is_stdout(path: &Path) -> bool {
    ["-", "/dev/stdout", "/dev/fd/1"].iter().any(|name| path == Path::new(name))
}

/// A path that has been found writable, or standard output for `-`.
#[derive(Debug)]
pub(crate) struct Destination {
    path: PathBuf,
    /// The file that a write may replace, locked: the one that was there, or the last one written.
    own: Mutex<Option<File>>,
}

impl Destination {
    /// Checks and locks the path now, so that no work is done for a file that cannot be written.
    pub(crate) fn new(path: &Path) -> Result<Self> {
        let destination = Self { path: path.to_owned(), own: Mutex::default() };
        let own = destination.claim().map_err(|cause| destination.failed(cause))?;
        Ok(Self { own: own.into(), ..destination })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn is_stdout(&self) -> bool {
        is_stdout(&self.path)
    }

    /// Writes a draft beside the file, and renames it over the file once it is safely on disk.
    pub(crate) fn write(
        &self,
        contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        self.write_as(Output::Result, contents)
    }

    /// As [`write`](Self::write); `output` says how long a pipe's reader is waited for.
    pub(crate) fn write_as(
        &self,
        output: Output,
        contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let fill = |sink: &mut dyn Write| {
            let mut buffered = BufWriter::with_capacity(1 << 16, sink);
            contents(&mut buffered).and_then(|()| buffered.flush())
        };
        let failed = |cause| self.failed(cause);
        if self.is_stdout() {
            return fill(&mut *stream::stdout(output)).map_err(failed);
        } else if self.is_stream() {
            let device = self.open_device().map_err(failed)?;
            return fill(&mut Stream::new(device, output)).map_err(failed);
        }
        let mut draft = Draft::beside(&self.target()).map_err(failed)?;
        fill(&mut draft.file).map_err(failed)?;
        match self.put_in_place(draft).map_err(failed)? {
            None => Ok(()),
            Some(kept) => Err(Error::Occupied(format!(
                "another process has written {} meanwhile, so this result is saved as {}",
                self.path.display(),
                kept.display()
            ))),
        }
    }

    /// Pipes, devices and open descriptors are written in place: a rename would replace them.
    pub(crate) fn is_stream(&self) -> bool {
        self.is_stdout()
            || ["/dev/stderr", "/dev/fd", "/proc/self/fd"]
                .iter()
                .any(|name| self.path.starts_with(name))
            || fs::metadata(&self.path).is_ok_and(|found| !found.is_file() && !found.is_dir())
    }

    /// Opening a named pipe waits for its reader.
    fn open_device(&self) -> io::Result<File> {
        let path = self.path.clone();
        signals::unless_interrupted(move || File::options().append(true).open(path))
            .map_err(io::Error::other)?
            .unwrap_or_else(|| Err(stream::give_up(Output::Result)))
    }

    /// The file that is there now, locked.
    fn claim(&self) -> io::Result<Option<File>> {
        if self.is_stream() {
            return Ok(None);
        }
        // Opening finds a folder, a read-only file and an impossible name, and changes nothing.
        let own = match open_locked(&self.path, File::options().write(true)) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(cause),
            _ if self.path.to_string_lossy().ends_with('/') => {
                return Err(io::ErrorKind::IsADirectory.into());
            }
            opened => opened.ok(),
        };
        // A trial draft shows whether the folder takes new files, as the write will need.
        drop(Draft::beside(&self.target())?);
        Ok(own.inspect(unlock_on_windows))
    }

    /// Renames the draft to the file, unless one that is not ours has appeared there. Then it gives
    /// the name under which the draft is kept, so that neither result is lost.
    fn put_in_place(&self, draft: Draft) -> io::Result<Option<PathBuf>> {
        let (file, name) = draft.finish()?;
        // Locked before anyone can find it, since a checkpoint is written again and again.
        let _ = file.try_lock();
        unlock_on_windows(&file);
        let target = self.target();
        let mut own = self.own.lock().unwrap_or_else(PoisonError::into_inner);
        let renamed = if own.as_ref().is_some_and(|own| is_at(own, &target)) {
            // Windows does not replace a file that is open.
            own.take_if(|_| cfg!(windows));
            name.persist(&target)
        } else {
            name.persist_noclobber(&target)
        };
        match renamed {
            Ok(()) => *own = Some(file),
            Err(failure) if failure.error.kind() != io::ErrorKind::AlreadyExists => {
                return Err(failure.error);
            }
            // A task that ran twice has written the same.
            Err(failure) if have_same_contents(&failure.path, &target) => {}
            Err(failure) => return keep_beside(failure.path, &target).map(Some),
        }
        Ok(None)
    }

    /// A link keeps pointing where it did, even if nothing is there yet.
    fn target(&self) -> PathBuf {
        let mut target = self.path.clone();
        for _ in 0..MOST_LINKS {
            let Ok(link) = fs::read_link(&target) else { break };
            target.pop();
            target.push(link);
        }
        target
    }

    fn failed(&self, cause: io::Error) -> Error {
        if self.is_stdout() {
            Error::writing("standard output", cause)
        } else {
            cannot_write(&self.path, cause)
        }
    }
}

/// There a lock keeps readers out too, even this process when it resumes from the file.
fn unlock_on_windows(file: &File) {
    if cfg!(windows) {
        let _ = file.unlock();
    }
}

fn have_same_contents(one: &Path, other: &Path) -> bool {
    let bytes = |path| File::open(path).map(|file| BufReader::new(file).bytes().map(Result::ok));
    bytes(one).is_ok_and(|one| bytes(other).is_ok_and(|other| one.eq(other)))
}

/// Renames a draft for `board.txt` to the first of `board.1.txt`, `board.2.txt`, ... that is free.
fn keep_beside(mut draft: TempPath, target: &Path) -> io::Result<PathBuf> {
    let mut number = 0_u64;
    loop {
        number += 1;
        let mut name = target.with_extension(number.to_string());
        name.add_extension(target.extension().unwrap_or_default());
        match draft.persist_noclobber(&name) {
            Err(failure) if failure.error.kind() == io::ErrorKind::AlreadyExists => {
                draft = failure.path;
            }
            renamed => return renamed.map(|()| name).map_err(|failure| failure.error),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_earlier_file_and_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("board.txt");
        let destination = Destination::new(&path).unwrap();
        destination.write(|out| out.write_all(b"earlier")).unwrap();
        let failure = destination.write(|out| {
            out.write_all(&[b'x'; 1 << 17])?;
            Err(io::ErrorKind::StorageFull.into())
        });
        assert!(failure.is_err());
        assert_eq!(fs::read(&path).unwrap(), b"earlier");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_file_that_appears_meanwhile_is_not_replaced_and_no_result_is_lost() {
        let folder = tempfile::tempdir().unwrap();
        let text = |name| fs::read_to_string(folder.path().join(name)).unwrap();
        let destinations =
            [(); 4].map(|()| Destination::new(&folder.path().join("a.txt")).unwrap());
        let write = |index: usize, text| destinations[index].write(|out| write!(out, "{text}"));
        write(0, "first").unwrap();
        write(1, "first").unwrap();
        assert!(write(2, "second").unwrap_err().to_string().ends_with("a.1.txt"));
        assert!(write(3, "third").unwrap_err().to_string().ends_with("a.2.txt"));
        assert_eq!(["a.txt", "a.1.txt", "a.2.txt"].map(text), ["first", "second", "third"]);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
    }

    #[test]
    #[cfg(unix)]
    fn a_link_to_nothing_yet_stays_a_link() {
        let folder = tempfile::tempdir().unwrap();
        let link = folder.path().join("link");
        std::os::unix::fs::symlink("board.txt", &link).unwrap();
        Destination::new(&link).unwrap().write(|out| out.write_all(b"0")).unwrap();
        assert_eq!(fs::read(folder.path().join("board.txt")).unwrap(), b"0");
        assert!(link.is_symlink());
    }

    #[test]
    fn a_folder_or_a_path_without_one_is_refused_at_once() {
        let folder = tempfile::tempdir().unwrap();
        assert!(Destination::new(folder.path()).is_err());
        assert!(Destination::new(&folder.path().join("missing/board.txt")).is_err());
    }
}
