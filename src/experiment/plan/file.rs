//! Plans in TOML. Keys are named and spelled as the flags are.

use std::collections::HashSet;
use std::fmt::Display;
use std::ops::Range;
use std::path::Path;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{FromFile, Group, InstanceName, Plan, Stated, lists};
use crate::experiment::grid::MOST_RUNS;
use crate::files::Source;
use crate::notation::{self, Quoted, parse_whole_in};
use crate::{Error, Result};

/// The format of a plan that names none.
const VERSION: &str = "1";
const GROUP_KEYS: [&str; 6] = ["problem", "n", "instances", "target", "strategies", "start"];
const PLAN_KEYS: [&str; 8] = [
    "version",
    "runs",
    "seed",
    "time-limit",
    "max-steps",
    "max-evaluations",
    "memory-limit",
    "group",
];

type Value<'a> = Spanned<DeValue<'a>>;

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
        let table = DeTable::parse(self.text)
            .map_err(|error| self.error_at(error.span().unwrap_or_default(), error.message()))?;
        // Checked first, since a newer format may well have keys that are unknown here.
        if let Some(version) = table.get_ref().get("version") {
            let newer = || format!("this qsolve reads plans of version {VERSION}");
            self.parsed(version, |text| (text == VERSION).then_some(()).ok_or_else(newer))?;
        }
        let (mut plan, mut common, mut groups) = (Plan::new(), Group::default(), Vec::new());
        let whole = |text: &str| parse_whole_in(text, 0..=u64::MAX);
        let limits = &mut plan.limits;
        for (key, value) in
            self.entries(table.get_ref(), &[&GROUP_KEYS[..], &PLAN_KEYS].concat())?
        {
            match key {
                "version" => {}
                "runs" => {
                    plan.runs = self.parsed(value, |text| parse_whole_in(text, 1..=MOST_RUNS))?
                }
                "seed" => plan.seed = self.parsed(value, whole)?,
                "time-limit" => limits.time_limit = self.parsed(value, notation::parse_duration)?,
                "max-steps" => limits.max_steps = self.parsed(value, whole)?,
                "max-evaluations" => limits.max_evaluations = self.parsed(value, whole)?,
                "memory-limit" => {
                    limits.memory_limit = self.parsed(value, notation::parse_bytes)?
                }
                "group" => {
                    groups = self
                        .items(value)?
                        .iter()
                        .map(|table| self.group(table))
                        .collect::<Result<_>>()?;
                }
                _ => self.extend(&mut common, key, value)?,
            }
        }
        if groups.is_empty() {
            groups.push(Group::default());
        }
        groups = groups.into_iter().map(|group| group.or(&common)).collect();
        if groups.iter().any(|group| group.instances.is_empty()) {
            return Err(self.error_at(0..0, "a plan needs n = [SIZES] or instances = [FILES]"));
        }
        let file = FromFile { name: self.name.to_owned(), folder: folder.to_owned(), groups };
        Ok(Plan { file: Some(file), ..plan })
    }

    fn group(&self, value: &Value) -> Result<Group> {
        let table = value.get_ref().as_table();
        let table =
            table.ok_or_else(|| self.error_at(value.span(), "expected a [[group]] table"))?;
        let mut group = Group::default();
        for (key, value) in self.entries(table, &GROUP_KEYS)? {
            self.extend(&mut group, key, value)?;
        }
        Ok(group)
    }

    /// Takes the value of one of [`GROUP_KEYS`].
    fn extend(&self, group: &mut Group, key: &str, value: &Value) -> Result<()> {
        match key {
            "problem" => group.problem = Some(self.stated(value)?),
            "start" => group.start = Some(self.stated(value)?),
            "target" => group.target = self.parsed(value, notation::parse_cost)?,
            _ => self.items(value)?.iter().try_for_each(|item| self.add_item(group, key, item))?,
        }
        Ok(())
    }

    fn add_item(&self, group: &mut Group, key: &str, item: &Value) -> Result<()> {
        let Stated { value: text, line } = self.stated(item)?;
        match key {
            "n" => {
                let sizes =
                    lists::sizes(&text).map_err(|cause| self.error_at(item.span(), cause))?;
                let sizes = sizes.into_iter().map(InstanceName::Size);
                group.instances.extend(sizes.map(|value| Stated { value, line }));
            }
            "instances" => group.instances.push(Stated { value: InstanceName::File(text), line }),
            _ => group.strategies.push(Stated { value: text, line }),
        }
        Ok(())
    }

    fn stated(&self, value: &Value) -> Result<Stated> {
        Ok(Stated { value: self.scalar(value)?.to_owned(), line: Some(self.line(value.span())) })
    }

    /// A table's entries, each under the one of `known` that its key spells.
    fn entries<'t, 'v>(
        &self,
        table: &'t DeTable<'v>,
        known: &[&'static str],
    ) -> Result<Vec<(&'static str, &'t Value<'v>)>> {
        let mut seen = HashSet::new();
        let mut entries = Vec::new();
        for (key, value) in table {
            let name = notation::by_name("key", key.get_ref(), known, |name| name);
            let name = *name.map_err(|cause| self.error_at(key.span(), cause))?;
            if !seen.insert(name) {
                return Err(self.error_at(key.span(), format!("{name} is given twice")));
            }
            entries.push((name, value));
        }
        Ok(entries)
    }

    /// A list's items. A lone value is a list of one.
    fn items<'t, 'v>(&self, value: &'t Value<'v>) -> Result<&'t [Value<'v>]> {
        match value.get_ref() {
            DeValue::Array(items) if items.is_empty() => {
                Err(self.error_at(value.span(), "the list is empty"))
            }
            DeValue::Array(items) => Ok(items),
            _ => Ok(std::slice::from_ref(value)),
        }
    }

    fn parsed<T>(
        &self,
        value: &Value,
        parse: impl Fn(&str) -> Result<T, String>,
    ) -> Result<Option<T>> {
        let text = self.scalar(value)?;
        let error = |cause| self.error_at(value.span(), format!("{cause}, not {}", Quoted(text)));
        parse(text).map(Some).map_err(error)
    }

    /// A string's contents, or a number just as it was typed.
    fn scalar<'t>(&'t self, value: &'t Value) -> Result<&'t str> {
        match value.get_ref() {
            DeValue::String(text) => Ok(text),
            DeValue::Integer(_) | DeValue::Float(_) => Ok(&self.text[value.span()]),
            _ => Err(self.error_at(value.span(), "expected a number, or text in quotes")),
        }
    }

    fn error_at(&self, span: Range<usize>, cause: impl Display) -> Error {
        Error::at(self.name, self.line(span), cause)
    }

    fn line(&self, span: Range<usize>) -> u64 {
        self.endings.partition_point(|&ending| ending < span.start) as u64 + 1
    }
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
            match plan.and_then(|plan| plan.resolve(&crate::Registry::standard().catalog()?)) {
                Ok(plan) => prop_assert!(!plan.cells.is_empty()),
                Err(error) => prop_assert!(error.to_string().starts_with("plan, line ")),
            }
        }
    }
}
