//! Finds which pair of an instance and a strategy a record belongs to, whichever release made it.
//!
//! A pair is known by its contents and its keys. Version 1 recorded neither, and an earlier engine
//! may have had other keys, so a pair also answers to the names that were typed for it.

use rustc_hash::FxHashMap;

use super::Record;
use crate::run::{ENGINE_VERSION, SpecParts};

/// The first engine whose records say whose code made them.
const FIRST_ENGINE_WITH_CODE: u32 = 3;
const FIRST_ENGINE_WITH_DEFAULT_LIMITS: u32 = 3;

#[derive(Default)]
pub(crate) struct Pairings(FxHashMap<String, usize>);

impl Pairings {
    pub(crate) fn find(&self, record: &Record) -> Option<usize> {
        names(record).find_map(|name| self.0.get(&name).copied())
    }

    /// Makes every name of the record's pair lead to this number, unless it leads elsewhere.
    pub(crate) fn add(&mut self, record: &Record, number: usize) {
        for name in names(record) {
            self.0.entry(name).or_insert(number);
        }
    }
}

/// The most telling come first.
fn names(record: &Record) -> impl Iterator<Item = String> {
    let Record { problem, n, instance, instance_hash, strategy, keys, .. } = record;
    let file = instance.as_deref().or(instance_hash.is_none().then_some(""));
    instance_hash.as_deref().into_iter().chain(file).flat_map(move |contents| {
        let family = SpecParts::name_in(strategy);
        let by_keys =
            (!keys.is_empty()).then(|| format!("{problem}\n{n}\n{contents}\n{family}\n{keys}"));
        let by_label = move || format!("{problem}\n{n}\n{contents}\n{strategy}");
        by_keys.into_iter().chain(std::iter::once_with(by_label))
    })
}

/// How two records that go by one name are of different pairs all the same.
pub(crate) fn difference(ours: &Record, theirs: &Record) -> Option<&'static str> {
    let hashes = ours.instance_hash.as_ref().zip(theirs.instance_hash.as_ref());
    let engines = [ours, theirs].map(|record| record.origin.engine.unwrap_or(ENGINE_VERSION));
    if hashes.is_some_and(|(ours, theirs)| ours != theirs) {
        Some("the instance's file has changed")
    } else if ours.target != theirs.target {
        Some("the target differs")
    } else if ours.code != theirs.code && engines.iter().all(|&it| it >= FIRST_ENGINE_WITH_CODE) {
        Some("the code of the strategy or the problem has changed")
    } else if ours.keys != theirs.keys && engines[0] == engines[1] {
        Some("the strategy's keys differ")
    } else {
        None
    }
}

/// Whether an earlier engine made `record` with no limit, where a command now sets one by itself.
pub(crate) fn predates_default_limits(record: &Record) -> bool {
    record.origin.engine < Some(FIRST_ENGINE_WITH_DEFAULT_LIMITS) && !record.limits.ends_a_run()
}
