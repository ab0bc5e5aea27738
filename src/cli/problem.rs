//! The flags that say which queens problem is meant.

use std::path::PathBuf;

use super::flags::whole;
use crate::files::Source;
use crate::formats::{read_instance, read_squares};
use crate::queens::{LARGEST_N, Queens};
use crate::{Error, Result};

#[derive(clap::Args, Debug)]
pub(super) struct Problem {
    /// The number of queens: 1000000, 1_000_000, 1e6 or 1M
    #[arg(short, long, value_parser = whole(1..=LARGEST_N), allow_hyphen_values = true)]
    pub n: Option<u64>,
    /// A constrained board: a CSPLib file, or a grid of Q (given), x (blocked) and . (free)
    #[arg(long, value_name = "FILE")]
    pub instance: Option<PathBuf>,
    #[command(flatten)]
    pub rules: Rules,
}

#[derive(clap::Args, Debug)]
pub(super) struct Rules {
    /// Queens that are given: "b4 d5", or (row, column) pairs from 0
    #[arg(long, value_name = "SQUARES")]
    fix: Vec<String>,
    /// Squares where no queen may stand, written as for --fix
    #[arg(long, value_name = "SQUARES")]
    block: Vec<String>,
    /// Let diagonals wrap around the edges
    #[arg(long)]
    toroidal: bool,
}

impl Problem {
    /// The problem that the flags name. `implied_n` is the size of a board given with them.
    pub(super) fn queens(&self, implied_n: Option<usize>) -> Result<Queens> {
        let asked_n = self.n.map(|n| n as usize);
        let queens = match (&self.instance, asked_n.or(implied_n)) {
            (Some(path), _) => read_instance(Source::open(path)?)?,
            (None, Some(n)) => Queens::new(n)?,
            (None, None) => {
                return Err(Error::invalid("say which board: --n N, or --instance FILE"));
            }
        };
        for (what, n) in [("--n is", asked_n), ("the board has N =", implied_n)] {
            if let Some(n) = n.filter(|&n| n != queens.n()) {
                return Err(Error::invalid(format!(
                    "{what} {n}, but the problem has N = {}",
                    queens.n()
                )));
            }
        }
        self.rules.apply(queens)
    }
}

impl Rules {
    pub(super) fn apply(&self, mut queens: Queens) -> Result<Queens> {
        let n = queens.n();
        for text in &self.fix {
            queens = queens.fix(read_squares(Source::argument(text)?, n)?)?;
        }
        for text in &self.block {
            queens = queens.block(read_squares(Source::argument(text)?, n)?)?;
        }
        Ok(if self.toroidal { queens.toroidal() } else { queens })
    }
}
