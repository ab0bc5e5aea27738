//! `qsolve report --format ioh`.

use std::path::{Path, PathBuf};

use super::Exit;
use super::flags::Style;
use crate::experiment::records::Room;
use crate::files::Source;
use crate::render::ioh::Export;
use crate::{Error, Result};

/// Kept free for each record: for the next ones, and for the index that is made of them.
const SPARE_BYTES_PER_RECORD: u64 = 256;

/// Exports the runs of each strategy whose name `is_wanted`.
pub(super) fn export(
    files: &[PathBuf],
    folder: Option<&Path>,
    is_wanted: impl Fn(&str) -> bool,
    style: Style,
) -> Result<Exit> {
    let folder = folder.ok_or_else(|| Error::invalid("--format ioh needs -o FOLDER"))?;
    let (mut export, mut room) = (Export::default(), Room::new(SPARE_BYTES_PER_RECORD));
    for file in files {
        room.read(Source::open(file)?, |record| {
            if is_wanted(&record.strategy) { export.add(record) } else { Ok(()) }
        })?;
    }
    if export.is_empty() {
        return Err(Error::at(files[0].display(), 1, "there are no records to export"));
    }
    export.save(folder)?;
    style.note(format_args!("Saved to {}.", folder.display()));
    Ok(Exit::Done)
}
