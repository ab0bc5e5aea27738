//! What a report calls its strategies and instances.

use std::collections::{BTreeMap, HashSet};

use crate::experiment::records::{InstanceId, QUEENS};
use crate::experiment::report::{Report, Row};
use crate::render::html::well_formed;

/// A user's text, without anything that would move a terminal's cursor or break a row.
pub(super) fn label(text: &str) -> String {
    well_formed(&text.replace(char::is_control, "\u{fffd}"))
}

/// What the problem calls its cost.
pub(super) fn cost_name(instance: &InstanceId) -> &'static str {
    if instance.problem == QUEENS { "conflicts" } else { "cost" }
}

/// A strategy's text, `family:key=value,...`, taken apart.
pub(super) struct Parts<'a> {
    pub family: &'a str,
    pub settings: Vec<&'a str>,
}

impl<'a> Parts<'a> {
    pub(super) fn of(strategy: &'a str) -> Self {
        let (family, keys) = strategy.split_once(':').unwrap_or((strategy, ""));
        Self { family, settings: keys.split(',').filter(|setting| !setting.is_empty()).collect() }
    }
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
            strategies: report.strategies.iter().map(|name| label(name)).collect(),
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
    pub(super) fn instance(&self, instance: &InstanceId) -> String {
        let name = match &instance.file {
            Some(path) => path[self.folder..].to_owned(),
            None => instance.to_string(),
        };
        label(&if self.has_one_problem { name } else { format!("{} {name}", instance.problem) })
    }
}

/// Leaves out the settings that all have, or all of one family, and says which those are.
pub(crate) fn shortened(names: &[String]) -> (Vec<String>, String) {
    let all: Vec<Parts> = names.iter().map(|name| Parts::of(name)).collect();
    let mut families: BTreeMap<&str, Vec<&Parts>> = BTreeMap::new();
    all.iter().for_each(|parts| families.entry(parts.family).or_default().push(parts));
    let everywhere = common_settings(&all.iter().collect::<Vec<_>>());
    let is_one_family = families.len() == 1 && all.len() > 1;

    let mut sentences = Vec::new();
    if is_one_family {
        let colon = if everywhere.is_empty() { "" } else { ":" };
        let (family, settings) = (all[0].family, everywhere.join(","));
        sentences.push(format!("Every strategy is {family}{colon}{settings}."));
    } else if !everywhere.is_empty() {
        sentences.push(format!("Every strategy has {}.", everywhere.join(",")));
    }
    let mut left_out = BTreeMap::new();
    for (family, members) in &families {
        let mut own = common_settings(members);
        own.retain(|setting| !everywhere.contains(setting));
        if !own.is_empty() {
            sentences.push(format!("Every {family} has {}.", own.join(",")));
        }
        left_out.insert(*family, [own, everywhere.clone()].concat());
    }

    let short = |Parts { family, settings }: &Parts| {
        let own = settings.iter().filter(|setting| !left_out[family].contains(setting));
        match own.copied().collect::<Vec<_>>().join(",") {
            own if own.is_empty() => (*family).to_owned(),
            own if is_one_family => own,
            own => format!("{family}:{own}"),
        }
    };
    let short: Vec<String> = all.iter().map(short).collect();
    // Names that differ only in the order of their keys must still differ.
    if short.iter().collect::<HashSet<_>>().len() < names.len() {
        return (names.to_vec(), String::new());
    }
    (short, sentences.join(" "))
}

/// A lone strategy shares nothing.
fn common_settings<'a>(members: &[&Parts<'a>]) -> Vec<&'a str> {
    let [first, _, ..] = members else { return Vec::new() };
    let is_common = |setting: &&str| members.iter().all(|parts| parts.settings.contains(setting));
    first.settings.iter().copied().filter(is_common).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn short(names: &[&str]) -> (String, String) {
        let (names, shared) = shortened(&names.iter().map(|&name| name.into()).collect::<Vec<_>>());
        (names.join(" "), shared)
    }

    #[test]
    fn one_family_keeps_only_the_keys_that_differ() {
        let (names, shared) = short(&["a:x=1,y=2", "a:x=1,y=3", "a:x=1"]);
        assert_eq!((&*names, &*shared), ("y=2 y=3 a", "Every strategy is a:x=1."));
    }

    #[test]
    fn several_families_keep_their_names() {
        let (names, shared) = short(&["a:s=r,x=1,y=2", "a:s=r,x=1,y=3", "b:s=r,x=1,z", "c:s=r"]);
        assert_eq!(names, "a:y=2 a:y=3 b:x=1,z c");
        assert_eq!(shared, "Every strategy has s=r. Every a has x=1.");
    }

    #[test]
    fn names_stay_whole_where_short_ones_would_say_too_little() {
        assert_eq!(short(&["a:x=1"]), ("a:x=1".into(), String::new()));
        assert_eq!(short(&["a:x,y", "a:y,x"]), ("a:x,y a:y,x".into(), String::new()));
    }
}
