//! The flags that say which problem, and which instance of it, is meant.

use std::path::{Path, PathBuf};

use super::flags::whole;
use crate::files::Source;
use crate::notation::parse_cost;
use crate::queens::LARGEST_N;
use crate::registry::Statement;

#[derive(clap::Args, Debug)]
pub(super) struct Problem {
    /// The size, such as the number of queens: 1000000, 1_000_000, 1e6 or 1M
    #[arg(short, long, value_parser = whole(1..=LARGEST_N), allow_hyphen_values = true)]
    pub n: Option<u64>,
    /// The instance. For queens, a CSPLib file, or a grid of Q (given), x (blocked) and . (free)
    #[arg(long, value_name = "FILE")]
    pub instance: Option<PathBuf>,
    #[command(flatten)]
    rules: Rules,
}

#[derive(clap::Args, Debug, Clone)]
struct Rules {
    /// Queens that are given: "b4 d5", or (row, column) pairs from 0
    #[arg(long, value_name = "SQUARES", num_args = 1..)]
    fix: Vec<String>,
    /// Squares where no queen may stand, written as for --fix
    #[arg(long, value_name = "SQUARES", num_args = 1..)]
    block: Vec<String>,
    /// Let diagonals wrap around the edges
    #[arg(long)]
    toroidal: bool,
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

    pub(super) fn statement(&self) -> Statement {
        let Rules { fix, block, toroidal } = self.rules.clone();
        let (n, file) = (self.n.map(|n| n as usize), self.instance.clone());
        Statement { n, file, fix, block, toroidal, ..Statement::default() }
    }
}
