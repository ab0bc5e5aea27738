//! `qsolve strategies`.

use serde_json::json;

use super::{Exit, print};
use crate::Result;
use crate::catalog::Catalog;
use crate::render::table::table;
use crate::run::{Declaration, Key};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  qsolve strategies
  qsolve strategies annealing
  qsolve --n 1000 -s annealing:temperature=0.5,cooling=0.99")]
pub(super) struct Args {
    /// Show only this strategy
    name: Option<String>,
    /// Print one JSON object for each strategy
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args, catalog: &Catalog) -> Result<Exit> {
    let entries = match &args.name {
        Some(name) => vec![catalog.strategy(name)?],
        None => catalog.strategies.clone(),
    };
    for declaration in &entries {
        if args.json {
            print::json(&as_json(declaration))?;
        } else {
            print::line(as_text(declaration))?;
        }
    }
    Ok(Exit::Done)
}

fn as_json(declaration: &Declaration) -> serde_json::Value {
    let key = |key: &Key| {
        let Key { name, default, textbook, help, range } = key;
        json!({"name": name, "values": range.to_string(), "default": default, "textbook": textbook, "help": help})
    };
    let keys: Vec<_> = declaration.keys().map(key).collect();
    json!({"name": declaration.name, "summary": declaration.summary, "keys": keys})
}

fn as_text(declaration: &Declaration) -> String {
    let lines_of = |key: &Key| {
        let textbook = key.textbook.map(|value| format!("; textbook {value}")).unwrap_or_default();
        let values = format!("{} [default {}{textbook}]", key.range, key.default);
        [
            vec![format!("  {}", key.name), key.help.to_owned()],
            vec![String::new(), format!("  {values}")],
        ]
    };
    let keys = table(&declaration.keys().flat_map(lines_of).collect::<Vec<_>>(), 2);
    format!("{}: {}\n{keys}", declaration.name, declaration.summary).trim_end().to_owned() + "\n"
}
