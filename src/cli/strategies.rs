//! `qsolve strategies`.

use serde_json::json;

use super::{Console, Exit};
use crate::Registry;
use crate::notation::listed;
use crate::render::table::table;
use crate::render::wrapping::paragraph;
use crate::run::{Declaration, Key};
use crate::{Result, aliases};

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

pub(super) fn run(args: Args, registry: &Registry, console: &Console) -> Result<Exit> {
    let strategies = match &args.name {
        Some(name) => vec![registry.declaration(name)?],
        None => registry.declarations().collect(),
    };
    if args.json {
        strategies.iter().try_for_each(|strategy| console.json(&as_json(strategy)))?;
    } else {
        console.line(sections(&strategies).join("\n\n"))?;
        if let [only] = strategies[..] {
            let means_it =
                |alias: &&str| registry.declaration(alias).is_ok_and(|it| it.name == only.name);
            let others = Vec::from_iter(aliases::of(only.name).iter().copied().filter(means_it));
            if !others.is_empty() {
                let sentence = paragraph(&format!("It is also called {}.", listed(others)));
                console.line(format_args!("\n{sentence}"))?;
            }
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

/// The keys that several strategies share stand once, before those strategies.
fn sections(strategies: &[Declaration]) -> Vec<String> {
    let shared_names = |it: &Declaration| Vec::from_iter(it.shared_keys.iter().map(|key| key.name));
    let mut groups: Vec<Vec<&Declaration>> = Vec::new();
    for strategy in strategies {
        match groups.iter_mut().find(|group| shared_names(group[0]) == shared_names(strategy)) {
            Some(group) => group.push(strategy),
            None => groups.push(vec![strategy]),
        }
    }
    let mut sections = Vec::new();
    for group in groups {
        let first = group[0];
        if group.len() == 1 || first.shared_keys.is_empty() {
            sections.extend(group.iter().map(|it| section(&heading(it), it.keys())));
        } else {
            let kind = if first.is_local() { "local" } else { "tree" };
            let shared = format!("Every {kind} search takes these keys, beside its own:");
            sections.push(section(&shared, first.shared_keys));
            sections.extend(group.iter().map(|it| section(&heading(it), it.own_keys)));
        }
    }
    sections
}

fn heading(Declaration { name, summary, .. }: &Declaration) -> String {
    format!("{name}: {summary}")
}

fn section<'a>(heading: &str, keys: impl IntoIterator<Item = &'a Key>) -> String {
    let rows_of = |key: &Key| {
        let textbook = key.textbook.map(|value| format!("; textbook {value}")).unwrap_or_default();
        let values = format!("{} [default {}{textbook}]", key.range, key.default);
        [
            vec![format!("  {}", key.name), key.help.to_owned()],
            vec![String::new(), format!("  {values}")],
        ]
    };
    let keys = table(&Vec::from_iter(keys.into_iter().flat_map(rows_of)), 2);
    format!("{}\n{keys}", paragraph(heading)).trim_end().to_owned()
}
