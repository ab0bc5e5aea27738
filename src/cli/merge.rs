//! `qsolve merge`.

use std::path::{Path, PathBuf};

use super::destination::Destination;
use super::flags::Style;
use super::precious::Precious;
use super::saving::note_saved;
use super::{Console, Exit, count};
use crate::Result;
use crate::experiment::merge::Merged;
use crate::experiment::records::{self, Format, Seeds};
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

pub(super) fn run(args: Args, console: &mut Console) -> Result<Exit> {
    let console = console.styled(args.style);
    // A look into a pipe would use up what it read.
    if args.shards.iter().any(|shard| shard.is_file() && count::is_shard(shard)) {
        return count::merge(&args.shards, args.output.as_deref(), console);
    }
    let path = args.output.as_deref().unwrap_or(Path::new("-"));
    let (format, destination) =
        (Format::of(path)?, Destination::superseding(path, Precious::Records)?);
    let merged = Merged::read(&args.shards)?;
    if destination.old_contents()?.and_then(Precious::held_by).is_some()
        && let Some(old) = destination.old_contents()?
    {
        let refusal = || Precious::Records.refusal(path);
        let is_held = |record, _| merged.holds(&record).then_some(()).ok_or_else(refusal);
        records::read(old, Seeds::Exact, is_held).map_err(|_| refusal())?;
    }
    if merged.engines().len() > 1 {
        let engines = listed(merged.engines());
        console.note(format!("note: engines {engines} made these runs; each record names its own"));
    }
    let runs = Counted(merged.runs(), "run");
    destination.write(console, |out| merged.write(format, out))?;
    console.note(format!("merged {runs}"));
    note_saved(destination.path(), console);
    Ok(Exit::Done)
}
