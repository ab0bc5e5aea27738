//! What a report calls its strategies and instances.

use std::collections::{HashMap, HashSet};

use crate::experiment::report::{NamedInstance, Report, Row, Section};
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
    /// By path: as much of its end as tells it from the others, with and without the extension.
    files: HashMap<String, [String; 2]>,
    /// The problems whose one instance needs no other name.
    lone_models: HashSet<String>,
    has_one_problem: bool,
}

impl Names {
    pub(super) fn full(report: &Report) -> Self {
        let is_lone = |all: &&[Section]| matches!(all, [only] if only.instance.file.is_none() && only.instance.hash.is_some());
        let lone = report.problems().filter(is_lone);
        Self {
            strategies: report.strategies.iter().map(|name| printable(name)).collect(),
            shared: String::new(),
            files: endings(report.sections.iter().filter_map(|it| it.instance.file.as_deref())),
            lone_models: lone.map(|all| all[0].instance.problem.clone()).collect(),
            has_one_problem: report.has_one_problem(),
        }
    }

    /// Names of strategies without the parts that they share.
    pub(super) fn short(report: &Report) -> Self {
        let full = Self::full(report);
        let (strategies, shared) = shortened(&full.strategies);
        Self { strategies, shared, ..full }
    }

    pub(super) fn strategy(&self, index: usize) -> String {
        self.strategies[index].clone()
    }

    pub(super) fn of(&self, row: &Row) -> String {
        self.strategy(row.index)
    }

    /// With its problem, where the report has several.
    pub(super) fn instance(&self, instance: &NamedInstance) -> String {
        self.spelled(instance, 0, (!self.has_one_problem).then_some(" "))
    }

    /// The same, as a paper would call it.
    pub(super) fn instance_in_print(&self, instance: &NamedInstance) -> String {
        self.spelled(instance, 1, (!self.has_one_problem).then_some(" "))
    }

    /// Always with its problem.
    pub(super) fn heading(&self, instance: &NamedInstance) -> String {
        self.spelled(instance, 1, Some(", "))
    }

    pub(super) fn is_lone_model(&self, instance: &NamedInstance) -> bool {
        self.lone_models.contains(&instance.problem)
    }

    fn spelled(&self, instance: &NamedInstance, form: usize, joint: Option<&str>) -> String {
        let name = match &instance.file {
            _ if self.is_lone_model(instance) => return printable(&instance.problem),
            Some(path) => self.files[path][form].clone() + &instance.distinction,
            None => instance.to_string(),
        };
        printable(&joint.map_or(name.clone(), |joint| format!("{}{joint}{name}", instance.problem)))
    }
}

fn endings<'a>(paths: impl Iterator<Item = &'a str>) -> HashMap<String, [String; 2]> {
    fn stem(name: &str) -> &str {
        let is_extension = |it: &str| it.chars().all(|letter| letter.is_ascii_alphabetic());
        let parts =
            name.rsplit_once('.').filter(|(stem, rest)| !stem.is_empty() && is_extension(rest));
        parts.map_or(name, |(stem, _)| stem)
    }
    // From the file's name to the whole path.
    let ends = |path: &'a str| {
        let starts = path.rmatch_indices(['/', '\\']).map(|(at, _)| at + 1).chain([0]);
        starts.map(move |start| &path[start..]).filter(|end| !end.is_empty())
    };
    let (paths, mut uses) = (HashSet::<&str>::from_iter(paths), HashMap::<&str, u32>::new());
    for end in paths.iter().flat_map(|path| ends(path)) {
        for name in HashSet::from([end, stem(end)]) {
            *uses.entry(name).or_default() += 1;
        }
    }
    let named = |path: &'a str| {
        let end = ends(path).find(|end| uses[end] == 1).unwrap_or(path);
        let bare = if uses.get(stem(end)) == Some(&1) { stem(end) } else { end };
        (path.to_owned(), [end, bare].map(str::to_owned))
    };
    paths.into_iter().map(named).collect()
}
