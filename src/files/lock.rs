//! A process that writes a file holds the system's lock on it, and all others keep off.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io;
use std::path::Path;

use crate::Error;

/// Opens a file and locks it until it is closed. Fails with `WouldBlock` if another process has it.
pub(crate) fn open_locked(path: &Path, options: &OpenOptions) -> io::Result<File> {
    loop {
        let file = options.open(path)?;
        // Other failures pass: some clusters' file systems have no locks, and work must go on
        // there.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(io::ErrorKind::WouldBlock.into());
        }
        // The last holder may have renamed another file over this one before letting go.
        if is_at(&file, path) {
            return Ok(file);
        }
    }
}

/// The error for a file that could not be locked or written.
pub(crate) fn cannot_write(path: &Path, cause: io::Error) -> Error {
    match cause.kind() {
        io::ErrorKind::WouldBlock => {
            Error::Occupied(format!("another process is writing {}", path.display()))
        }
        _ => Error::writing(path.display(), cause),
    }
}

/// Whether `path` still names this file. The path is not opened, since it may not be readable.
pub(super) fn is_at(file: &File, path: &Path) -> bool {
    #[cfg(unix)]
    let identity = |found: fs::Metadata| {
        use std::os::unix::fs::MetadataExt;
        (found.dev(), found.ino())
    };
    #[cfg(not(unix))]
    let identity = |found: fs::Metadata| found.created().ok();
    file.metadata().map(identity).ok() == fs::metadata(path).map(identity).ok()
}
