//! A file's next contents, while they are written beside it.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempPath;

pub(crate) struct Draft {
    pub file: File,
    folder: PathBuf,
    /// On Linux a draft has no name until it is whole, so that not even a kill leaves one behind.
    name: Option<TempPath>,
}

impl Draft {
    /// How the names of unfinished files and folders begin.
    pub(crate) const PREFIX: &str = ".qsolve-";

    /// An empty draft with the permissions of `target`, or with those of any new file.
    pub(crate) fn beside(target: &Path) -> io::Result<Self> {
        let target = std::path::absolute(target)?;
        let folder = target.parent().unwrap_or(&target).to_owned();
        let (file, name) = match unnamed::create(&folder) {
            Some(file) => (file, None),
            None => {
                let (file, name) = with_new_name(&folder, |path| File::create_new(path))?;
                (file, Some(name))
            }
        };
        if let Ok(earlier) = fs::metadata(&target) {
            file.set_permissions(earlier.permissions())?;
        }
        Ok(Self { file, folder, name })
    }

    /// The file, safely on disk, and a name that goes when it is dropped.
    pub(crate) fn finish(self) -> io::Result<(File, TempPath)> {
        self.file.sync_data()?;
        let name = match self.name {
            Some(name) => name,
            None => with_new_name(&self.folder, |path| unnamed::link(&self.file, path))?.1,
        };
        Ok((self.file, name))
    }
}

fn with_new_name<T>(
    folder: &Path,
    create: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<(T, TempPath)> {
    Ok(tempfile::Builder::new().prefix(Draft::PREFIX).make_in(folder, create)?.into_parts())
}

#[cfg(target_os = "linux")]
mod unnamed {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};

    use super::{File, Path, PathBuf, io};

    /// `None` where the file system has no such files, or `/proc` is not there to name them.
    pub(super) fn create(folder: &Path) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
        let file = File::from(open(folder, flags, Mode::from(0o666)).ok()?);
        in_proc(&file).exists().then_some(file)
    }

    pub(super) fn link(file: &File, path: &Path) -> io::Result<()> {
        Ok(linkat(CWD, in_proc(file), CWD, path, AtFlags::SYMLINK_FOLLOW)?)
    }

    fn in_proc(file: &File) -> PathBuf {
        format!("/proc/self/fd/{}", file.as_raw_fd()).into()
    }
}

#[cfg(not(target_os = "linux"))]
mod unnamed {
    use super::{File, Path, io};

    pub(super) fn create(_: &Path) -> Option<File> {
        None
    }

    pub(super) fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
