//! Plans in TOML. Keys are named and spelled as the flags are.

use std::fmt::Display;
use std::ops::Range;
use std::path::Path;
use std::slice;

use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

use super::{FromFile, Group, InstanceName, Plan, Stated, Target, lists};
use crate::experiment::grid::MOST_RUNS;
use crate::files::Source;
use crate::notation::{self, Quoted, parse_bytes, parse_cost, parse_duration, parse_whole_in};
use crate::run::Limits;
use crate::{Error, Result};

/// The format of a plan that names none.
const VERSION: &str = "1";

/// Those from `version` on belong to the plan as a whole.
#[rustfmt::skip]
const KEYS: [&str; 16] = [
    "n", "instances", "strategies", "problem", "target", "targets", "start", "runs", "time-limit",
    "max-idle", "max-steps", "max-evaluations", "memory-limit", "version", "seed", "group",
];
const GROUP_KEYS: usize = 13;
/// A lone value of one of these is a list of one.
const LISTS: [&str; 4] = ["n", "instances", "strategies", "group"];

/// A value as it was typed, whether as a number or as text.
type Text = Spanned<String>;

/// The top of the file, or one `[[group]]`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct Table {
    problem: Option<Text>,
    n: Vec<Text>,
    instances: Vec<Text>,
    target: Option<Text>,
    targets: Option<Text>,
    strategies: Vec<Text>,
    start: Option<Text>,
    runs: Option<Text>,
    time_limit: Option<Text>,
    max_idle: Option<Text>,
    max_steps: Option<Text>,
    max_evaluations: Option<Text>,
    memory_limit: Option<Text>,
    seed: Option<Text>,
    group: Vec<Table>,
}

pub(super) fn read(path: &Path) -> Result<Plan> {
    let mut source = Source::open(path)?;
    let text = source.read_all()?;
    PlanFile::new(source.name(), &text).plan(path.parent().unwrap_or(path))
}

struct PlanFile<'a> {
    name: &'a str,
    text: &'a str,
    /// Where each line ends.
    endings: Vec<usize>,
}

impl<'a> PlanFile<'a> {
    fn new(name: &'a str, text: &'a str) -> Self {
        Self { name, text, endings: text.match_indices('\n').map(|(at, _)| at).collect() }
    }

    fn plan(&self, folder: &Path) -> Result<Plan> {
        let located =
            |it: toml::de::Error| self.error_at(it.span().unwrap_or_default(), it.message());
        let mut document = DeTable::parse(self.text).map_err(located)?;
        // Checked first, since a newer format may well have keys that are unknown here.
        if let Some(version) = document.get_ref().get("version")
            && self.text[version.span()].trim_matches(['"', '\'']) != VERSION
        {
            let cause = format!("this qsolve reads plans of version {VERSION}");
            return Err(self.error_at(version.span(), cause));
        }
        self.respell(document.get_mut(), &KEYS)?;
        let top = Table::deserialize(Deserializer::from(document)).map_err(located)?;
        let common = self.group(&top)?;
        let tables = if top.group.is_empty() { slice::from_ref(&top) } else { &top.group };
        let groups = tables.iter().map(|table| Ok(self.group(table)?.or(&common)));
        let (name, folder) = (self.name.to_owned(), folder.to_owned());
        Ok(Plan {
            groups: groups.collect::<Result<_>>()?,
            file: Some(FromFile { name, folder }),
            seed: self.parsed(&top.seed, whole)?,
            ..Plan::new()
        })
    }

    /// Gives each key its own name, and makes each number the text that was typed for it.
    fn respell(&self, table: &mut DeTable<'a>, known: &[&'static str]) -> Result<()> {
        for (key, mut value) in std::mem::take(table) {
            let name = notation::by_name("key", key.get_ref(), known, |name| name);
            let name = *name.map_err(|cause| self.error_at(key.span(), cause))?;
            if LISTS.contains(&name) && !value.get_ref().is_array() {
                value = Spanned::new(value.span(), DeValue::Array([value].into_iter().collect()));
            }
            self.respell_value(&mut value)?;
            if table.insert(Spanned::new(key.span(), name.into()), value).is_some() {
                return Err(self.error_at(key.span(), format!("{name} is given twice")));
            }
        }
        Ok(())
    }

    fn respell_value(&self, value: &mut Spanned<DeValue<'a>>) -> Result<()> {
        let span = value.span();
        match value.get_mut() {
            DeValue::Array(items) if items.is_empty() => {
                Err(self.error_at(span, "the list is empty"))
            }
            DeValue::Array(items) => items.iter_mut().try_for_each(|item| self.respell_value(item)),
            DeValue::Table(table) => self.respell(table, &KEYS[..GROUP_KEYS]),
            number @ (DeValue::Integer(_) | DeValue::Float(_)) => {
                *number = DeValue::String(self.text[span].into());
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn group(&self, table: &Table) -> Result<Group> {
        let files = table.instances.iter().map(|file| self.stated(file, InstanceName::File));
        let mut instances = Vec::from_iter(files);
        for list in &table.n {
            let sizes =
                lists::sizes(list.get_ref()).map_err(|it| self.error_at(list.span(), it))?;
            instances
                .extend(sizes.into_iter().map(|n| self.stated(list, |_| InstanceName::Size(n))));
        }
        let target = match (self.parsed(&table.target, parse_cost)?, &table.targets) {
            (Some(_), Some(file)) => {
                return Err(self.error_at(file.span(), "give target or targets, not both"));
            }
            (_, Some(file)) => Some(Target::Listed(self.stated(file, Into::into))),
            (cost, None) => cost.map(Target::Cost),
        };
        let text = |text| self.stated(text, String::from);
        Ok(Group {
            opened: Vec::new(),
            problem: table.problem.as_ref().map(text),
            instances,
            target,
            strategies: table.strategies.iter().map(text).collect(),
            start: table.start.as_ref().map(text),
            runs: self.parsed(&table.runs, |text| parse_whole_in(text, 1..=MOST_RUNS))?,
            limits: Limits {
                time_limit: self.parsed(&table.time_limit, parse_duration)?,
                max_idle: self.parsed(&table.max_idle, parse_duration)?,
                max_steps: self.parsed(&table.max_steps, whole)?,
                max_evaluations: self.parsed(&table.max_evaluations, whole)?,
                memory_limit: self.parsed(&table.memory_limit, parse_bytes)?,
            },
        })
    }

    fn stated<T>(&self, text: &Text, value: impl Fn(String) -> T) -> Stated<T> {
        Stated { value: value(text.get_ref().clone()), line: Some(self.line(text.span())) }
    }

    fn parsed<T>(
        &self,
        text: &Option<Text>,
        parse: fn(&str) -> Result<T, String>,
    ) -> Result<Option<T>> {
        let Some(text) = text else { return Ok(None) };
        let error = |cause| format!("{cause}, not {}", Quoted(text.get_ref()));
        parse(text.get_ref()).map(Some).map_err(|cause| self.error_at(text.span(), error(cause)))
    }

    fn error_at(&self, span: Range<usize>, cause: impl Display) -> Error {
        Error::at(self.name, self.line(span), cause)
    }

    fn line(&self, span: Range<usize>) -> u64 {
        self.endings.partition_point(|&ending| ending < span.start) as u64 + 1
    }
}

fn whole(text: &str) -> Result<u64, String> {
    parse_whole_in(text, 0..=u64::MAX)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const PLAN: &str = include_str!("../../../tests/fixtures/plan.toml");

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_mangled_plan_is_read_or_refused_by_line(
            at in 0..PLAN.len() - 4,
            cut in 0..4_usize,
            noise in "[ -~\né]{0,3}",
        ) {
            let text = [&PLAN[..at], &noise, &PLAN[at + cut..]].concat();
            let plan = PlanFile::new("plan", &text).plan(Path::new(""));
            match plan.and_then(|plan| plan.outline(&crate::Registry::standard())?.settle(None)) {
                Ok(plan) => prop_assert!(!plan.cells.is_empty()),
                Err(error) => prop_assert!(error.to_string().starts_with("plan, line ")),
            }
        }
    }
}
