//! The flags that say which problem, and which instance of it, is meant.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::flags::whole;
use crate::catalog::{Input, Instance, ProblemEntry};
use crate::files::Source;
use crate::formats::{read_instance, read_squares};
use crate::notation::parse_cost;
use crate::queens::naming::Naming;
use crate::queens::{LARGEST_N, Queens};
use crate::{Error, Result};

const ASK_FOR_SIZE: &str = "say which size: --n N";

#[derive(clap::Args, Debug)]
pub(super) struct Problem {
    /// The size, such as the number of queens: 1000000, 1_000_000, 1e6 or 1M
    #[arg(short, long, value_parser = whole(1..=LARGEST_N), allow_hyphen_values = true)]
    pub n: Option<u64>,
    /// The instance. For queens, a CSPLib file, or a grid of Q (given), x (blocked) and . (free)
    #[arg(long, value_name = "FILE")]
    pub instance: Option<PathBuf>,
    #[command(flatten)]
    pub rules: Rules,
}

#[derive(clap::Args, Debug)]
pub(super) struct Rules {
    /// Queens that are given: "b4 d5", or (row, column) pairs from 0
    #[arg(long, value_name = "SQUARES", num_args = 1..)]
    fix: Vec<String>,
    /// Squares where no queen may stand, written as for --fix
    #[arg(long, value_name = "SQUARES", num_args = 1..)]
    block: Vec<String>,
    /// Let diagonals wrap around the edges
    #[arg(long)]
    toroidal: bool,
    #[arg(skip)]
    has_chess_names: AtomicBool,
}

/// The flags of the commands that take any problem.
#[derive(clap::Args, Debug, Clone, Default)]
pub(super) struct Choice {
    /// The problem, as `qsolve problems` lists them [default: queens]
    #[arg(long, value_name = "NAME")]
    pub problem: Option<String>,
    /// The cost that counts as solved, on a problem that has none of its own
    #[arg(long, value_name = "COST", value_parser = parse_cost, allow_hyphen_values = true)]
    pub target: Option<f64>,
}

impl Problem {
    /// The files that the flags name.
    pub(super) fn files(&self) -> Vec<&Path> {
        let squares = self.rules.fix.iter().chain(&self.rules.block);
        let files = squares.filter(|text| Source::looks_like_path(text)).map(Path::new);
        files.chain(self.instance.as_deref()).collect()
    }

    /// The instance that the flags name. `implied_n` is the size of a board given with them.
    pub(super) fn instance(
        &self,
        entry: &ProblemEntry,
        implied_n: Option<usize>,
    ) -> Result<Instance> {
        let instance = entry.open(self.input(entry.takes_size, entry.takes_file, implied_n)?)?;
        self.check_size(instance.n, implied_n)?;
        if instance.get::<Queens>().is_none() && self.rules.are_given() {
            return Err(Error::setting("--fix, --block and --toroidal apply to queens alone"));
        }
        instance.amend(|queens| self.rules.apply(queens))
    }

    /// The instance, or `None` if the flags leave it to an answer to give the size by its length.
    /// An answer in a problem's own format cannot, since it takes the instance to read it.
    pub(super) fn stated_instance(&self, entry: &ProblemEntry) -> Result<Option<Instance>> {
        let is_unstated = self.n.is_none() && self.instance.is_none();
        if is_unstated && entry.takes_size && !entry.has_own_format {
            return Ok(None);
        }
        self.instance(entry, None).map(Some)
    }

    /// The instance whose size is the length of an answer, on a problem where the two are equal.
    pub(super) fn instance_of_length(
        &self,
        entry: &ProblemEntry,
        length: usize,
    ) -> Result<Instance> {
        let instance = self.instance(entry, Some(length))?;
        if instance.answer_length() == length {
            Ok(instance)
        } else {
            Err(Error::setting(ASK_FOR_SIZE))
        }
    }

    /// As [`instance`](Self::instance), for a command that knows only queens.
    pub(super) fn queens(&self, implied_n: Option<usize>) -> Result<Queens> {
        let queens = match self.input(true, true, implied_n)? {
            Input::File(source) => read_instance(source)?,
            Input::Size(n) => Queens::new(n)?,
        };
        self.check_size(queens.n(), implied_n)?;
        self.rules.apply(queens)
    }

    fn input(&self, takes_size: bool, takes_file: bool, implied_n: Option<usize>) -> Result<Input> {
        match (&self.instance, self.n.map(|n| n as usize).or(implied_n)) {
            (Some(path), _) => Source::open(path).map(Input::File),
            (None, Some(n)) if takes_size => Ok(Input::Size(n)),
            _ => Err(Error::setting(match (takes_size, takes_file) {
                (true, true) => "say which board: --n N, or --instance FILE",
                (true, false) => ASK_FOR_SIZE,
                (false, _) => "say which instance: --instance FILE",
            })),
        }
    }

    fn check_size(&self, actual: usize, implied_n: Option<usize>) -> Result<()> {
        for (what, n) in [("--n is", self.n.map(|n| n as usize)), ("the board has N =", implied_n)]
        {
            if let Some(n) = n.filter(|&n| n != actual) {
                return Err(Error::setting(format!(
                    "{what} {n}, but the problem has N = {actual}"
                )));
            }
        }
        Ok(())
    }
}

impl Rules {
    pub(super) fn are_given(&self) -> bool {
        !self.fix.is_empty() || !self.block.is_empty() || self.toroidal
    }

    /// How these flags name squares, if as in chess. It is known once they have been applied.
    pub(super) fn naming(&self, n: usize) -> Option<Naming> {
        self.has_chess_names.load(Relaxed).then_some(Naming::Chess { n })
    }

    /// Why the board has no solution, where that is plain without a search.
    pub(super) fn obstacle(&self, queens: &Queens) -> Option<String> {
        Some(queens.obstacle()?.words(self.naming(queens.n()).unwrap_or_default()))
    }

    pub(super) fn apply(&self, mut queens: Queens) -> Result<Queens> {
        let n = queens.n();
        let squares = |text: &str| -> Result<_> {
            let read = read_squares(Source::argument(text)?, n)?;
            self.has_chess_names.fetch_or(read.has_chess_names, Relaxed);
            Ok(read.squares)
        };
        for text in &self.fix {
            queens = queens.fix(squares(text)?)?;
        }
        for text in &self.block {
            queens = queens.block(squares(text)?)?;
        }
        Ok(if self.toroidal { queens.toroidal() } else { queens })
    }
}
