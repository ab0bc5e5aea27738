//! A file for each run's answer.

use std::fs;
use std::path::{Path, PathBuf};

use crate::experiment::plan::{Cell, ResolvedPlan};
use crate::experiment::records::Record;
use crate::files;
use crate::registry::Format;
use crate::render::board::replay::Replay;
use crate::render::slug::slug;
use crate::run::{ENGINE_VERSION, seeds};
use crate::{Error, Result};

/// Where the user wants them, and in which format.
#[derive(Clone, Debug)]
pub(crate) struct Solutions {
    pub folder: PathBuf,
    pub format: String,
}

/// The files of one cell.
pub(super) struct Shelf<'a> {
    cell: &'a Cell,
    pub format: Format,
    /// All of a file's path but its run and its extension.
    stem: PathBuf,
}

impl Solutions {
    /// One for each cell. It is an error if a problem cannot be saved in the format.
    pub(super) fn shelves<'a>(&self, plan: &'a ResolvedPlan) -> Result<Vec<Shelf<'a>>> {
        let shelf = |cell: &'a Cell| {
            let Record { problem, n, instance, strategy, .. } = &cell.blank;
            let file = instance.as_deref().and_then(|path| Path::new(path).file_stem()?.to_str());
            let instance = file.map_or_else(|| format!("{problem}-{n}"), str::to_owned);
            // Batches that share a folder must not overwrite each other's answers.
            let hash = seeds::derive(cell.fingerprint(), &[plan.seed, ENGINE_VERSION.into()]);
            let name = format!("{}_{}_{hash:012x}", slug(&instance), slug(strategy));
            let format = cell.opened().format(&self.format)?;
            Ok(Shelf { cell, format, stem: self.folder.join(name) })
        };
        let shelves = plan.cells.iter().map(shelf).collect::<Result<_>>()?;
        fs::create_dir_all(&self.folder).map_err(|it| Error::writing(self.folder.display(), it))?;
        Ok(shelves)
    }
}

impl Shelf<'_> {
    fn path(&self, record: &Record) -> PathBuf {
        let mut path = self.stem.clone().into_os_string();
        path.push(format!("_{}.{}", record.run.unwrap_or(0), self.format.name));
        path.into()
    }

    /// Whether a recorded run had an answer that is not there. A power cut may leave an empty file.
    pub(super) fn lacks(&self, record: &Record) -> bool {
        let is_whole = |path: &Path| fs::metadata(path).is_ok_and(|file| file.len() > 0);
        let has_named_file = record.solution_file.as_deref().map(Path::new).is_some_and(|named| {
            named.parent() == self.stem.parent()
                && files::extension(named) == self.format.name
                && is_whole(named)
        });
        record.cost.is_some() && !has_named_file && !is_whole(&self.path(record))
    }

    /// Gives the file's name, unless the run has nothing to save.
    pub(super) fn save(&self, record: &Record, replay: Replay) -> Result<Option<String>> {
        if record.best.is_none() && replay.is_empty() {
            return Ok(None);
        }
        let path = self.path(record);
        files::write_whole(&path, |out| {
            self.cell.opened().write(self.format, record, replay, out)
        })?;
        Ok(Some(path.display().to_string()))
    }
}
