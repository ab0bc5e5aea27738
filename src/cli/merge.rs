//! `qsolve merge`.

use std::env;
use std::path::{Path, PathBuf};

use super::flags::Style;
use super::saving::note_saved;
use super::{Exit, count};
use crate::Result;
use crate::experiment::merge::Merged;
use crate::experiment::records::Format;
use crate::files::Destination;
use crate::notation::{Counted, listed};

const EXAMPLES: &str = "\
Examples:
  qsolve merge shards/*.jsonl -o runs.jsonl
  qsolve merge runs.jsonl -o runs.csv
  qsolve merge counts/*.json

Repeats that agree are accepted. If a shard is missing, foreign or in conflict,
nothing is written.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The files of `qsolve batch --shard` or of `qsolve count --shard`
    #[arg(required = true, value_name = "SHARD")]
    shards: Vec<PathBuf>,
    /// Save the result; a batch's as .jsonl or .csv [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    style: Style,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    // A look into a pipe would use up what it read.
    if args.shards.iter().any(|shard| shard.is_file() && count::is_shard(shard)) {
        return count::merge(&args.shards, args.output.as_deref(), args.style);
    }
    let path = args.output.as_deref().unwrap_or(Path::new("-"));
    let (format, destination) = (Format::of(path)?, Destination::new(path)?);
    // The system's temporary folder may lie in memory.
    let beside_output = path.parent().filter(|_| !destination.is_stream());
    let scratch = beside_output.map_or_else(env::temp_dir, |folder| Path::new(".").join(folder));
    let merged = Merged::read(&args.shards, &scratch)?;
    if merged.engines.len() > 1 {
        let engines = listed(&merged.engines);
        args.style
            .note(format!("note: engines {engines} made these runs; each record names its own"));
    }
    let runs = Counted(merged.runs, "run");
    destination.write(|out| merged.write(format, out))?;
    args.style.note(format!("merged {runs}"));
    note_saved(destination.path(), args.style);
    Ok(Exit::Done)
}
