//! From the runs on one instance to their section of the report.

use std::collections::{BTreeMap, HashMap};

use rayon::prelude::*;

use super::runs::{Context, StrategyRuns};
use super::{BestKnown, Reference, Section, warnings};
use crate::experiment::limits::Limits;
use crate::experiment::measure::{Criterion, Measure};
use crate::experiment::records::{InstanceId, Record};
use crate::experiment::statistics;
use crate::notation::Quoted;
use crate::{Error, Result};

/// The runs on one instance.
#[derive(Default)]
pub(crate) struct InstanceRuns {
    strategies: BTreeMap<String, Box<StrategyRuns>>,
    best_seen: Option<f64>,
    instance_hash: Option<String>,
}

/// What is asked of every section.
pub(super) struct Request<'a> {
    pub by: Option<Criterion>,
    pub measure: Measure,
    pub best_known: &'a BestKnown,
    /// Each strategy's place in the report's list.
    pub indexes: &'a HashMap<String, usize>,
}

impl InstanceRuns {
    /// Takes from a record what it says of the instance.
    pub(super) fn observe(&mut self, record: &Record) -> Result<(), String> {
        if let Some(hash) = &record.instance_hash
            && self.instance_hash.get_or_insert_with(|| hash.clone()) != hash
        {
            return Err(format!(
                "{} read other contents from that file than the runs before it; report them apart",
                record.describe()
            ));
        }
        self.best_seen = self.best_seen.into_iter().chain(record.cost).reduce(f64::min);
        Ok(())
    }

    pub(super) fn add(&mut self, record: Record, most_kept: Option<usize>) -> Result<(), String> {
        if let Some(runs) = self.strategies.get_mut(&record.strategy) {
            return runs.add(record);
        }
        let runs = Box::new(StrategyRuns::empty_for(&record, most_kept));
        self.strategies.entry(record.strategy.clone()).or_insert(runs).add(record)
    }

    /// Call this once, after the last run.
    pub(super) fn finish(&mut self) {
        self.strategies.par_iter_mut().for_each(|(_, runs)| runs.finish());
    }

    pub(super) fn is_empty(&self) -> bool {
        self.strategies.is_empty()
    }

    /// Each strategy's place in its plan, and its name.
    pub(super) fn planned(&self) -> impl Iterator<Item = (Option<u64>, &str)> {
        self.strategies.iter().map(|(name, runs)| (runs.cell, name.as_str()))
    }

    /// Refuses a measure that some strategy here does not count.
    pub(super) fn ensure_counted(&self, measure: Measure) -> Result<()> {
        let lacks_nodes = |runs: &StrategyRuns| {
            runs.longest(Measure::Evaluations) > 0.0 && !runs.is_tree_search()
        };
        match self.strategies.iter().find(|(_, runs)| measure.is_of_trees() && lacks_nodes(runs)) {
            Some((name, _)) => Err(Error::setting(format!("{} counts no {measure}", Quoted(name)))),
            None => Ok(()),
        }
    }

    pub(super) fn section(self, instance: InstanceId, request: &Request) -> Section {
        let mut all: Vec<(String, Box<StrategyRuns>)> = self.strategies.into_iter().collect();
        all.sort_by_key(|(name, _)| request.indexes[name]);
        let each = || all.iter().map(|(_, runs)| runs);

        let target = each().filter_map(|runs| runs.target).reduce(f64::min);
        let all_have_one = each().all(|runs| runs.target.is_some() || runs.endings().successes > 0);
        let usual = if all_have_one { Criterion::Length(request.measure) } else { Criterion::Cost };
        let criterion = request.by.unwrap_or(usual);
        let budget = each().map(|runs| runs.limits).fold(Limits::default(), Limits::common);
        let known = request.best_known.of(&instance).map(|cost| Reference { cost, is_known: true });
        let reference = known.or(self.best_seen.map(|cost| Reference { cost, is_known: false }));
        let longest = Measure::ALL.map(|m| each().map(|runs| runs.longest(m)).fold(0.0, f64::max));
        let of_records = warnings::of_records(&all);

        let (samples, within): (Vec<_>, Vec<_>) =
            all.par_iter().map(|(_, runs)| runs.ranked(criterion, budget)).unzip();
        let mut unplaced: Vec<_> = all.into_iter().map(Some).collect();
        let placed: Vec<_> = statistics::rank(&samples)
            .into_iter()
            .filter_map(|(index, rank)| Some((unplaced[index].take()?, rank, within[index])))
            .collect();
        let rows = placed.into_par_iter().map(|((name, runs), rank, within_budget)| {
            let context = Context {
                index: request.indexes[&name],
                rank,
                within_budget,
                reference: reference.map(|reference| reference.cost),
                longest,
                measure: request.measure,
            };
            runs.row(name, &context)
        });

        let (rows, warnings) = (rows.collect(), Vec::new());
        let section = Section { instance, criterion, target, reference, budget, rows, warnings };
        let warnings = [warnings::of_results(&section, request.best_known), of_records].concat();
        Section { warnings, ..section }
    }
}
