//! How a problem makes instances of what a user states, and reads the answers that they bring.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use super::{Presenter, ProblemInfo};
use crate::files::Source;
use crate::formats::Notes;
use crate::queens::Queens;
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

/// An instance that knows how its answers are shown and saved, as a plan needs it to.
#[derive(Clone)]
pub struct Opened {
    pub(crate) instance: Instance,
    pub(crate) presenter: Arc<dyn Presenter>,
    /// A hash of its contents, even where its size says it all.
    pub(crate) fingerprint: u64,
}

impl Opened {
    /// What a [`Search`](crate::Search) takes.
    pub fn instance(&self) -> &Instance {
        &self.instance
    }

    /// The board, for what only queens have, such as counting.
    pub fn queens(&self) -> Option<&Queens> {
        self.presenter.queens()
    }
}

impl fmt::Debug for Opened {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.instance.fmt(f)
    }
}

/// Which instance of a problem is meant. The fields are the command's flags.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Statement {
    /// Its size.
    pub n: Option<usize>,
    /// Its file, as records will name it.
    pub file: Option<PathBuf>,
    /// Where that name is relative to.
    pub(crate) folder: PathBuf,
    /// The given queens: squares as text, or files of them.
    pub fix: Vec<String>,
    /// The blocked squares, likewise.
    pub block: Vec<String>,
    /// Whether the board is a torus.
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
        for (what, n) in [("the size is given as", self.n), ("the board has N =", implied_n)] {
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
