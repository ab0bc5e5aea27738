//! A batch's file of records, which grows a line at a time and survives any way of stopping.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use crate::experiment::plan::{ID_PREFIX, ResolvedPlan};
use crate::experiment::records::{self, Format, Layout, Record, Seeds};
use crate::files::{Draft, Source, cannot_write, open_locked};
use crate::run::ENGINE_VERSION;
use crate::run::fields::RECORD_VERSION;
use crate::{Error, Result};

/// Far longer than any record.
const LONGEST_LINE: u64 = 1 << 20;

const NOT_OURS: &str = "a batch only adds to a file as it wrote it itself; choose another file";

/// A file of records that this process alone may append to.
pub(super) struct Journal {
    path: PathBuf,
    file: File,
    layout: Layout,
    /// After a failed write the last line may be torn, and nothing must be joined on to it.
    failure: Mutex<Option<io::ErrorKind>>,
}

/// What reading a journal has found.
pub(super) struct Contents {
    /// The length of its whole lines.
    whole_length: u64,
    has_other_columns: bool,
}

impl Journal {
    /// Creates the file if there is none.
    pub(super) fn lock(path: &Path, plan: &ResolvedPlan) -> Result<Self> {
        Self::lock_as(path, Layout { format: Format::of(path)?, keys: plan.key_names() })
    }

    /// Hands each record to `take`, and changes nothing. It is an error if the file holds anything
    /// else, but for a torn last line.
    pub(super) fn read(
        &mut self,
        plan: &ResolvedPlan,
        mut take: impl FnMut(Record, u64) -> Result<()>,
    ) -> Result<Contents> {
        let length = self.file.metadata().map_err(|cause| self.failed(cause))?.len();
        if length == 0 {
            return Ok(Contents { whole_length: 0, has_other_columns: false });
        }
        let head = self.text_at(0)?;
        let first_line = head.split_inclusive('\n').next().unwrap_or_default();
        if !self.layout.may_begin_with(first_line) {
            return Err(Error::at(self.path.display(), 1, NOT_OURS));
        }
        let whole_length = self.whole_lines(length).map_err(|cause| self.failed(cause))?;
        let mut last_record_line = None;
        records::read(self.source(whole_length)?, Seeds::Exact, |record, line| {
            last_record_line = Some(line);
            for key in record.keys.names() {
                if !self.layout.keys.contains(key) {
                    self.layout.keys.insert(key.to_owned());
                }
            }
            take(record, line)
        })?;
        let is_csv = self.layout.format == Format::Csv;
        if whole_length < length && (whole_length > 0 || !is_csv) {
            // With no whole record to vouch for the file, a torn one must name this very plan.
            let (id, line) = match last_record_line {
                Some(line) => (ID_PREFIX.to_string(), line),
                None => (plan.id.clone(), u64::from(is_csv)),
            };
            let checked = self.check_torn_record(&self.text_at(whole_length)?, &id);
            checked.map_err(|cause| Error::at(self.path.display(), line + 1, cause))?;
        }
        Ok(Contents {
            whole_length,
            has_other_columns: is_csv && first_line != self.layout.header(),
        })
    }

    /// Cuts off a torn last line, and sees to the header.
    pub(super) fn ready(self, contents: Contents, has_more_to_add: bool) -> Result<Self> {
        if self.file.metadata().is_ok_and(|file| file.len() > 0) {
            self.cut(contents.whole_length)?;
        }
        if contents.whole_length == 0 {
            self.write(self.layout.header().as_bytes())?;
        } else if contents.has_other_columns && has_more_to_add {
            return self.with_new_columns();
        }
        Ok(self)
    }

    pub(super) fn append(&self, record: &Record) -> Result<()> {
        let mut line = Vec::with_capacity(1024);
        self.layout.write(record, &mut line).map_err(|cause| self.failed(cause))?;
        self.write(&line)
    }

    /// A killed process loses nothing that it appended; a power cut loses what was not synced.
    pub(super) fn sync(&self) -> Result<()> {
        match self.file.sync_data() {
            // Pipes and devices have nothing to sync.
            Err(cause) if cause.kind() != io::ErrorKind::InvalidInput => Err(self.failed(cause)),
            _ => Ok(()),
        }
    }

    fn lock_as(path: &Path, layout: Layout) -> Result<Self> {
        // Appending keeps lines whole where there are no locks, but Windows will not shorten a
        // file that is open for it.
        let mut options = File::options();
        options.read(true).write(true).append(!cfg!(windows)).create(true);
        let file = open_locked(path, &options).map_err(|cause| cannot_write(path, cause))?;
        Ok(Self { path: path.to_owned(), file, layout, failure: Mutex::default() })
    }

    /// Replaces a CSV file by one with the same records under the present header.
    fn with_new_columns(self) -> Result<Self> {
        let path = &self.path.clone();
        let rewrite = || {
            let target = fs::canonicalize(path)?;
            let Draft { file, name } = Draft::beside(&target, |out| {
                out.write_all(self.layout.header().as_bytes())?;
                let copy =
                    |record, _| self.layout.write(&record, &mut *out).map_err(|it| self.failed(it));
                let copied =
                    self.source(u64::MAX).and_then(|old| records::read(old, Seeds::Exact, copy));
                copied.map_err(io::Error::other)
            })?;
            file.sync_data().map(|()| (name, target))
        };
        let (draft, target) = rewrite().map_err(|cause| self.failed(cause))?;
        let Self { file, layout, .. } = self;
        // Windows replaces no file that is open.
        let _held = (!cfg!(windows)).then_some(file);
        draft.persist(target).map_err(|failure| cannot_write(path, failure.error))?;
        let journal = Self::lock_as(path, layout)?;
        (&journal.file).seek(SeekFrom::End(0)).map_err(|cause| journal.failed(cause))?;
        Ok(journal)
    }

    /// Only what a batch could have begun to write, for a plan whose id starts so, may be cut off.
    fn check_torn_record(&self, torn: &str, id: &str) -> Result<(), &'static str> {
        // A power cut may leave zeros in place of the last bytes.
        let torn = torn.trim_end_matches('\0');
        let may_be_of = |id: &str| {
            let versions = 1..=RECORD_VERSION;
            let mut openings = versions.flat_map(|version| {
                (1..=ENGINE_VERSION).map(move |engine| self.layout.opening(version, engine, id))
            });
            openings.any(|opening| opening.starts_with(torn) || torn.starts_with(&opening))
        };
        match (may_be_of(id), may_be_of(&ID_PREFIX.to_string())) {
            (true, _) => Ok(()),
            (false, true) => Err("this run is of another plan"),
            (false, false) => Err(NOT_OURS),
        }
    }

    fn write(&self, bytes: &[u8]) -> Result<()> {
        let mut failure = self.failure.lock().expect("no writer panics");
        let written = match *failure {
            Some(kind) => Err(kind.into()),
            None => (&self.file).write_all(bytes),
        };
        *failure = written.as_ref().err().map(io::Error::kind);
        written.map_err(|cause| self.failed(cause))
    }

    /// Ends the file at this length, and goes on writing there.
    fn cut(&self, length: u64) -> Result<()> {
        let cut = || {
            if (&self.file).seek(SeekFrom::End(0))? > length {
                self.file.set_len(length)?;
            }
            (&self.file).seek(SeekFrom::Start(length))
        };
        cut().map(drop).map_err(|cause| self.failed(cause))
    }

    /// The length of the file up to and with its last line ending.
    fn whole_lines(&self, length: u64) -> io::Result<u64> {
        let (start, mut tail) = (length.saturating_sub(LONGEST_LINE), Vec::new());
        self.part(start, LONGEST_LINE)?.read_to_end(&mut tail)?;
        Ok(start + memchr::memrchr(b'\n', &tail).map_or(0, |ending| ending as u64 + 1))
    }

    /// At least a line's worth of the file.
    fn text_at(&self, start: u64) -> Result<String> {
        let mut bytes = Vec::new();
        let read = self.part(start, LONGEST_LINE).and_then(|mut part| part.read_to_end(&mut bytes));
        read.map_err(|cause| self.failed(cause))?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    fn source(&self, length: u64) -> Result<Source> {
        Source::new(self.path.display(), self.part(0, length).map_err(|cause| self.failed(cause))?)
    }

    fn part(&self, start: u64, length: u64) -> io::Result<io::Take<File>> {
        let mut file = self.file.try_clone()?;
        file.seek(SeekFrom::Start(start))?;
        Ok(file.take(length))
    }

    fn failed(&self, cause: io::Error) -> Error {
        Error::writing(self.path.display(), cause)
    }
}
