//! The file that `--checkpoint` names, and when it is saved.

use std::path::Path;
use std::time::{Duration, Instant};

use crate::files::ClaimedFile;
use crate::queens::count::Tally;
use crate::{Error, Result};

/// Saves come after a tenth of the time run so far, within these bounds. A short run then loses
/// little, and a thousand long ones do not swamp a shared disk.
const SHORTEST_GAP: Duration = Duration::from_millis(200);
const LONGEST_GAP: Duration = Duration::from_secs(30);

pub(super) struct Checkpoint {
    file: ClaimedFile,
    opened: Instant,
    due: Instant,
}

impl Checkpoint {
    /// Brings `tally` up to what the file holds, or starts the file.
    pub(super) fn open(path: &Path, tally: &mut Tally) -> Result<Self> {
        if path == "-" || path.metadata().is_ok_and(|found| !found.is_file()) {
            return Err(Error::setting(format!(
                "a checkpoint must be a file, and {} is not",
                path.display()
            )));
        }
        let file = ClaimedFile::new(path)?;
        if let Some(saved) = file.contents()? {
            *tally = tally.resume(saved)?;
        }
        let now = Instant::now();
        let mut checkpoint = Self { file, opened: now, due: now };
        checkpoint.save(tally).map(|()| checkpoint)
    }

    pub(super) fn save_if_due(&mut self, tally: &Tally) -> Result<()> {
        if Instant::now() >= self.due { self.save(tally) } else { Ok(()) }
    }

    pub(super) fn save(&mut self, tally: &Tally) -> Result<()> {
        self.file.write(|out| tally.write(out))?;
        self.due = Instant::now() + (self.opened.elapsed() / 10).clamp(SHORTEST_GAP, LONGEST_GAP);
        Ok(())
    }
}
