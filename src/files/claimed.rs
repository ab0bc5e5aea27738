//! A file appears whole or not at all, and never in the place of one that another process writes.

use std::fs::File;
use std::io::{self, BufReader, ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::Source;
use super::draft::{Draft, behind_links};
use super::lock::{cannot_write, is_at, open_locked};
use crate::{Error, Result};

/// A path that has been found writable, and that other processes keep off.
#[derive(Debug)]
pub(crate) struct ClaimedFile {
    path: PathBuf,
    /// The file that a write may replace, locked: the one that was there, or the last one written.
    own: Mutex<Option<File>>,
}

impl ClaimedFile {
    /// Checks and locks the path now, so that no work is done for a file that cannot be written.
    pub(crate) fn new(path: &Path) -> Result<Self> {
        let own = claim(path).map_err(|cause| cannot_write(path, cause))?;
        Ok(Self { path: path.to_owned(), own: own.into() })
    }

    /// What the file holds, if there is one. It is read through the locked descriptor, as SMB
    /// refuses any other. All such readers share one position, so use one at a time.
    pub(crate) fn contents(&self) -> Result<Option<Source>> {
        let name = self.path.display();
        let read = |mut own: &File| {
            let file = own.rewind().and_then(|()| own.try_clone());
            Source::new(&name, file.map_err(|cause| Error::reading(&name, cause))?)
        };
        self.own().as_ref().map(read).transpose()
    }

    /// Writes a draft beside the file, and puts it in the file's place once it is safely on disk.
    /// A whole draft that cannot be put there is kept, and the error names it.
    pub(crate) fn write(
        &self,
        contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let (target, path) = (behind_links(&self.path), self.path.display());
        let failed = |cause| Error::writing(&path, cause);
        let Draft { file, mut name } = Draft::beside(&target, contents).map_err(failed)?;
        file.sync_data().map_err(failed)?;

        let mut own = self.own();
        if target.exists() && !own.as_ref().is_some_and(|own| is_at(own, &target)) {
            // A task that ran twice has written the same.
            if have_same_contents(&name, &target) {
                return Ok(());
            }
            name.disable_cleanup(true);
            return Err(Error::Occupied(format!(
                "another process has written {path} meanwhile, so this result is saved as {}",
                name.display()
            )));
        }
        // Locked before anyone can find it, since a checkpoint is written again and again.
        let _ = file.try_lock();
        unlock_on_windows(&file);
        // Windows does not replace a file that is open.
        own.take_if(|_| cfg!(windows));
        let Err(mut refusal) = name.persist(&target) else {
            *own = Some(file);
            return Ok(());
        };
        // A file that is mounted by itself, as in a container, can only be written in place.
        let copied = match own.as_ref().filter(|own| is_at(own, &target)) {
            Some(own) => overwrite(own, &file),
            None => Err(refusal.error),
        };
        refusal.path.disable_cleanup(copied.is_err());
        let kept = refusal.path.display();
        copied.map_err(|cause| Error::writing(format!("{path}, so it is saved as {kept}"), cause))
    }

    fn own(&self) -> MutexGuard<'_, Option<File>> {
        self.own.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The file that is there now, locked.
fn claim(path: &Path) -> io::Result<Option<File>> {
    // Opening finds a folder, a read-only file and an impossible name, and changes nothing.
    let own = match open_locked(path, File::options().read(true).write(true)) {
        Err(cause) if cause.kind() != ErrorKind::NotFound => return Err(cause),
        _ if path.to_string_lossy().ends_with('/') => return Err(ErrorKind::IsADirectory.into()),
        opened => opened.ok(),
    };
    // A trial draft shows whether the folder takes new files, as the write will need.
    Draft::beside(&behind_links(path), |_| Ok(()))?;
    Ok(own.inspect(unlock_on_windows))
}

fn overwrite(mut file: &File, mut draft: &File) -> io::Result<()> {
    draft.rewind()?;
    file.rewind()?;
    file.set_len(io::copy(&mut draft, &mut file)?)?;
    file.sync_data()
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

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_failed_write_leaves_the_earlier_file_and_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("board.txt");
        let claimed = ClaimedFile::new(&path).unwrap();
        claimed.write(|out| out.write_all(b"earlier")).unwrap();
        let failure = claimed.write(|out| {
            out.write_all(&[b'x'; 1 << 17])?;
            Err(io::ErrorKind::StorageFull.into())
        });
        assert!(failure.is_err());
        assert_eq!(fs::read(&path).unwrap(), b"earlier");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    fn drafts(folder: &Path) -> Vec<PathBuf> {
        let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
        let is_draft =
            |it: &fs::DirEntry| it.file_name().to_string_lossy().starts_with(Draft::PREFIX);
        entries.filter(is_draft).map(|entry| entry.path()).collect()
    }

    #[test]
    fn a_file_that_appears_meanwhile_is_not_replaced_and_no_result_is_lost() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.txt");
        let claims = [(); 3].map(|()| ClaimedFile::new(&path).unwrap());
        let write = |index: usize, text| claims[index].write(|out| write!(out, "{text}"));
        write(0, "first").unwrap();
        write(1, "first").unwrap();
        let error = write(2, "second").unwrap_err().to_string();
        let [kept] = &drafts(folder.path())[..] else { panic!("one draft is kept") };
        assert!(error.ends_with(kept.to_str().unwrap()), "{error}");
        assert_eq!([&path, kept].map(|it| fs::read_to_string(it).unwrap()), ["first", "second"]);
    }

    #[test]
    #[cfg(unix)]
    fn a_file_that_cannot_be_renamed_over_is_written_in_place() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.txt");
        fs::write(&path, "a longer text").unwrap();
        let written = ClaimedFile::new(&path).unwrap().write(|out| {
            // A mount needs privileges, but a rename fails just as well without its source.
            drafts(folder.path()).iter().try_for_each(fs::remove_file)?;
            out.write_all(b"new")
        });
        written.unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"new");
    }

    #[test]
    #[cfg(unix)]
    fn a_draft_that_can_be_put_nowhere_is_kept_and_named() {
        let folder = tempfile::tempdir().unwrap();
        let link = folder.path().join("link");
        let claimed = ClaimedFile::new(&link).unwrap();
        std::os::unix::fs::symlink("x".repeat(300), &link).unwrap();
        let error = claimed.write(|out| out.write_all(b"result")).unwrap_err().to_string();
        let [kept] = &drafts(folder.path())[..] else { panic!("one draft is kept") };
        assert!(error.contains(kept.to_str().unwrap()), "{error}");
        assert_eq!(fs::read(kept).unwrap(), b"result");
    }

    #[test]
    #[cfg(unix)]
    fn the_contents_come_from_the_locked_descriptor() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("checkpoint");
        fs::write(&path, "earlier").unwrap();
        let claimed = ClaimedFile::new(&path).unwrap();
        fs::remove_file(&path).unwrap();
        for _ in 0..2 {
            assert_eq!(claimed.contents().unwrap().unwrap().read_all().unwrap(), "earlier");
        }
    }

    #[test]
    #[cfg(unix)]
    fn a_link_to_nothing_yet_stays_a_link() {
        let folder = tempfile::tempdir().unwrap();
        let link = folder.path().join("link");
        std::os::unix::fs::symlink("board.txt", &link).unwrap();
        ClaimedFile::new(&link).unwrap().write(|out| out.write_all(b"0")).unwrap();
        assert_eq!(fs::read(folder.path().join("board.txt")).unwrap(), b"0");
        assert!(link.is_symlink());
    }

    #[test]
    fn a_folder_or_a_path_without_one_is_refused_at_once() {
        let folder = tempfile::tempdir().unwrap();
        assert!(ClaimedFile::new(folder.path()).is_err());
        assert!(ClaimedFile::new(&folder.path().join("missing/board.txt")).is_err());
    }
}
