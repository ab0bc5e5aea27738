//! `qsolve problems`.

use serde_json::json;

use super::{Exit, print};
use crate::Result;
use crate::catalog::{Catalog, ProblemEntry};
use crate::render::table::paragraph;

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

pub(super) fn run(args: Args, catalog: &Catalog) -> Result<Exit> {
    let entries = match &args.name {
        Some(name) => std::slice::from_ref(catalog.problem(Some(name))?),
        None => &catalog.problems,
    };
    for entry in entries {
        let ProblemEntry { name, summary, strategy, .. } = entry;
        let inputs = [(entry.takes_size, "--n"), (entry.takes_file, "--instance")];
        let takes: Vec<_> =
            inputs.iter().filter_map(|&(is_taken, flag)| is_taken.then_some(flag)).collect();
        if args.json {
            print::json(
                &json!({"name": name, "summary": summary, "takes": takes, "strategy": strategy}),
            )?;
        } else {
            let heading = paragraph(&format!("{name}: {summary}"));
            let strategy = paragraph(&format!("  default strategy {strategy}"));
            print::line(format_args!("{heading}\n  takes {}\n{strategy}\n", takes.join(" or ")))?;
        }
    }
    Ok(Exit::Done)
}
