//! A file's next contents, while they are written beside it.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::{Error, Result};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

pub(crate) struct Draft {
    pub file: File,
    /// Dropping this removes the file.
    pub name: TempPath,
}

impl Draft {
    /// How the names of unfinished files and folders begin.
    pub(crate) const PREFIX: &str = ".qsolve-";

    /// A draft with these contents, and with the permissions of `target` if that exists.
    pub(crate) fn beside(
        target: &Path,
        contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<Self> {
        let target = std::path::absolute(target)?;
        let (mut file, name) = tempfile::Builder::new()
            .prefix(Self::PREFIX)
            .make_in(target.parent().unwrap_or(&target), |path| File::create_new(path))?
            .into_parts();
        if let Ok(earlier) = fs::metadata(&target) {
            // Some file systems, such as exFAT, have no permissions to set.
            let _ = file.set_permissions(earlier.permissions());
        }
        write_buffered(&mut file, contents)?;
        Ok(Self { file, name })
    }
}

/// Writes a file that appears whole or not at all, in place of any other. It takes no lock and
/// does not wait for the disk, so it suits files that come by the hundred or can be made again.
pub(crate) fn write_whole(
    path: &Path,
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let target = behind_links(path);
    Draft::beside(&target, contents)
        .and_then(|draft| Ok(draft.name.persist(&target)?))
        .map_err(|cause| Error::writing(path.display(), cause))
}

pub(crate) fn write_buffered(
    sink: &mut dyn Write,
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut buffered = BufWriter::with_capacity(1 << 16, sink);
    contents(&mut buffered).and_then(|()| buffered.flush())
}

/// What a rename must replace for a link to keep pointing where it did, even at nothing yet.
pub(super) fn behind_links(path: &Path) -> PathBuf {
    let mut target = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(link) = fs::read_link(&target) else { break };
        target.pop();
        target.push(link);
    }
    target
}
