//! What a report calls its strategies and instances.

use std::collections::HashSet;

use crate::experiment::report::{NamedInstance, Report, Row};
use crate::render::html::well_formed;
use crate::render::short_names::shortened;

/// A user's text, without anything that would move a terminal's cursor or break a row.
pub(super) fn printable(text: &str) -> String {
    well_formed(&text.replace(char::is_control, "\u{fffd}"))
}

pub(super) struct Names {
    strategies: Vec<String>,
    /// A sentence that gives what the names leave out; empty if that is nothing.
    pub shared: String,
    /// The length of the folder that holds every instance file.
    folder: usize,
    has_one_problem: bool,
}

impl Names {
    pub(super) fn full(report: &Report) -> Self {
        Self {
            strategies: report.strategies.iter().map(|name| printable(name)).collect(),
            shared: String::new(),
            folder: 0,
            has_one_problem: report.has_one_problem(),
        }
    }

    /// Names without the parts that they share.
    pub(super) fn short(report: &Report) -> Self {
        let full = Self::full(report);
        let (strategies, shared) = shortened(&full.strategies);
        let paths = report.sections.iter().filter_map(|each| each.instance.file.as_deref());
        let folders: HashSet<&str> =
            paths.map(|path| &path[..path.rfind(['/', '\\']).map_or(0, |at| at + 1)]).collect();
        let folder = folders.iter().next().filter(|_| folders.len() == 1).map_or(0, |it| it.len());
        Self { strategies, shared, folder, ..full }
    }

    pub(super) fn strategy(&self, index: usize) -> String {
        self.strategies[index].clone()
    }

    pub(super) fn of(&self, row: &Row) -> String {
        self.strategy(row.index)
    }

    /// With its problem, where the report has several.
    pub(super) fn instance(&self, instance: &NamedInstance) -> String {
        let folder = if instance.file.is_some() { self.folder } else { 0 };
        let name = instance.to_string().split_off(folder);
        printable(&if self.has_one_problem { name } else { format!("{} {name}", instance.problem) })
    }
}
