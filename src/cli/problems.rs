//! `qsolve problems`.

use serde_json::json;

use super::{Console, Exit};
use crate::Result;
use crate::catalog::{Catalog, ProblemEntry};
use crate::render::wrapping::paragraph;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  qsolve problems
  qsolve problems qap
  qsolve --problem costas --n 16")]
pub(super) struct Args {
    /// Show only this problem
    name: Option<String>,
    /// Print one JSON object for each problem
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args, catalog: &Catalog, console: &Console) -> Result<Exit> {
    let entries = match &args.name {
        Some(name) => std::slice::from_ref(catalog.problem(Some(name))?),
        None => &catalog.problems,
    };
    if args.json {
        entries.iter().try_for_each(|entry| console.json(&as_json(entry)))?;
    } else {
        console.line(Vec::from_iter(entries.iter().map(section)).join("\n\n"))?;
    }
    Ok(Exit::Done)
}

fn as_json(entry: &ProblemEntry) -> serde_json::Value {
    let ProblemEntry { name, summary, strategy, .. } = entry;
    json!({"name": name, "summary": summary, "takes": flags_taken(entry), "strategy": strategy})
}

fn section(entry: &ProblemEntry) -> String {
    let lines = [
        format!("{}: {}", entry.name, entry.summary),
        format!("  takes {}", flags_taken(entry).join(" or ")),
        format!("  default strategy {}", entry.strategy),
    ];
    lines.map(|line| paragraph(&line)).join("\n")
}

fn flags_taken(entry: &ProblemEntry) -> Vec<&'static str> {
    let flags = [entry.takes_size.then_some("--n"), entry.takes_file.then_some("--instance")];
    flags.into_iter().flatten().collect()
}
