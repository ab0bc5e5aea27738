//! `qsolve problems`.

use serde_json::json;

use super::{Console, Exit};
use crate::Result;
use crate::render::wrapping::paragraph;
use crate::{ProblemInfo, Registry};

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

pub(super) fn run(args: Args, registry: &Registry, console: &Console) -> Result<Exit> {
    let mut entries = registry.problems();
    if let Some(name) = &args.name {
        let name = registry.opener(Some(name))?.info().name;
        entries.retain(|entry| entry.name == name);
    }
    if args.json {
        entries.iter().try_for_each(|entry| console.json(&as_json(entry)))?;
    } else {
        console.line(Vec::from_iter(entries.iter().map(section)).join("\n\n"))?;
    }
    Ok(Exit::Done)
}

fn as_json(entry: &ProblemInfo) -> serde_json::Value {
    let ProblemInfo { name, summary, strategy, .. } = entry;
    json!({"name": name, "summary": summary, "takes": flags_taken(entry), "strategy": strategy})
}

fn section(entry: &ProblemInfo) -> String {
    let flags = flags_taken(entry).join(" or ");
    let lines = [
        format!("{}: {}", entry.name, entry.summary),
        if flags.is_empty() { "  has one instance".to_owned() } else { format!("  takes {flags}") },
        format!("  default strategy {}", entry.strategy),
    ];
    lines.map(|line| paragraph(&line)).join("\n")
}

fn flags_taken(entry: &ProblemInfo) -> Vec<&'static str> {
    let flags = [entry.takes_size.then_some("--n"), entry.takes_file.then_some("--instance")];
    flags.into_iter().flatten().collect()
}
