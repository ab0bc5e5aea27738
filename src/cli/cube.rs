//! `qsolve cube`.

use super::Exit;
use super::dominate::{Options, optimise};
use super::flags::whole;
use crate::Result;
use crate::queens::variations::Variation;

const EXAMPLES: &str = "Examples:
  qsolve cube --n 4                    draws the layers side by side
  qsolve cube --n 11 --json
  qsolve cube --n 7 --time-limit 1s    the best found, not proved optimal";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The side of the cube, up to 64
    #[arg(short, long, value_parser = whole(1..=Variation::Cube.largest_n()), allow_hyphen_values = true)]
    n: u64,
    #[command(flatten)]
    options: Options,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    optimise(Variation::Cube, args.n, args.options)
}
