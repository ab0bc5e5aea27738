//! How a problem makes instances of what a user states, and reads the answers that they bring.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{Presenter, ProblemInfo};
use crate::files::Source;
use crate::formats::Notes;
use crate::{Error, Instance, Result};

pub(super) const ASK_FOR_SIZE: &str = "say which size: --n N";

pub(crate) trait Opener: Send + Sync {
    fn info(&self) -> ProblemInfo;

    fn open(&self, statement: &Statement) -> Result<Opened>;

    /// Also reads the one answer to start from, which may give the size.
    fn open_with_start(
        &self,
        statement: &Statement,
        start: Source,
        notes: &mut Notes,
    ) -> Result<(Opened, Vec<u32>)>;

    /// `is_for_program` asks for the same words whichever way the answers are spelled.
    fn verifier<'a>(
        &'a self,
        statement: &'a Statement,
        target: Option<f64>,
        is_for_program: bool,
    ) -> Result<Box<dyn Verifier + 'a>>;
}

pub(crate) trait Verifier {
    /// A verdict on each answer in a text.
    fn verify(&mut self, answers: Source, notes: &mut Notes) -> Result<Verdicts<'_>>;
}

pub(crate) type Verdicts<'a> = Box<dyn ExactSizeIterator<Item = Result<Verdict>> + 'a>;

pub(crate) struct Verdict {
    /// The line on which the answer begins.
    pub line: u64,
    pub is_valid: bool,
    /// The verdict in one sentence, without its faults.
    pub headline: String,
    /// The fields of JSON that belong to this problem.
    pub details: Vec<(&'static str, Value)>,
    pub faults: Vec<String>,
}

/// An instance, and how its answers are shown.
pub(crate) struct Opened {
    pub instance: Instance,
    pub presenter: Box<dyn Presenter>,
    /// A hash of its contents, even where its size says it all.
    pub fingerprint: u64,
}

/// Which instance a user means.
#[derive(Debug, Clone, Default)]
pub(crate) struct Statement {
    pub n: Option<usize>,
    /// As it is named in records.
    pub file: Option<PathBuf>,
    /// Where that name is relative to.
    pub folder: PathBuf,
    /// Squares as text, or files of them.
    pub fix: Vec<String>,
    pub block: Vec<String>,
    pub toroidal: bool,
}

impl Statement {
    pub(crate) fn of_size(n: usize) -> Self {
        Self { n: Some(n), ..Self::default() }
    }

    pub(crate) fn of_file(path: &Path) -> Self {
        Self { file: Some(path.to_owned()), ..Self::default() }
    }

    pub(crate) fn has_rules(&self) -> bool {
        !self.fix.is_empty() || !self.block.is_empty() || self.toroidal
    }

    /// The text of its file, if it names one.
    pub(super) fn source(&self) -> Result<Option<Source>> {
        self.file.as_ref().map(|file| Source::open(&self.folder.join(file))).transpose()
    }

    pub(super) fn file_name(&self) -> Option<String> {
        self.file.as_ref().map(|file| file.display().to_string())
    }

    /// Refuses an instance of another size than was stated, or than an answer to it has.
    pub(super) fn check_size(&self, actual: usize, implied_n: Option<usize>) -> Result<()> {
        for (what, n) in [("--n is", self.n), ("the board has N =", implied_n)] {
            if let Some(n) = n.filter(|&n| n != actual) {
                return Err(Error::Setting(format!(
                    "{what} {n}, but the problem has N = {actual}"
                )));
            }
        }
        Ok(())
    }
}

/// The one answer that a start must be.
pub(super) fn only<T>(answers: Vec<T>, noun: &str) -> Result<T> {
    match <[T; 1]>::try_from(answers) {
        Ok([answer]) => Ok(answer),
        Err(all) => Err(Error::Malformed(format!("a start is one {noun}, not {}", all.len()))),
    }
}
