//! From the runs on one instance to their section of the report.

use std::collections::{BTreeMap, HashMap};

use rayon::prelude::*;

use super::runs::{Context, StrategyRuns};
use super::{AtBudget, BestKnown, NamedInstance, Reference, Section, warnings};
use crate::experiment::measure::{Criterion, Measure};
use crate::experiment::records::Record;
use crate::experiment::statistics;
use crate::notation::Quoted;
use crate::run::Limits;
use crate::{Error, Result};

/// The runs on one instance.
#[derive(Default)]
pub(super) struct InstanceRuns {
    /// By their numbers in the roster.
    strategies: BTreeMap<usize, Box<StrategyRuns>>,
    best_seen: Option<f64>,
}

/// What is asked of every section.
pub(super) struct Request<'a> {
    pub by: Option<Criterion>,
    pub measure: Measure,
    pub best_known: &'a BestKnown,
    /// By the strategies' numbers in the roster.
    pub names: &'a [String],
    /// Each strategy's place in the report's list.
    pub indexes: &'a HashMap<String, usize>,
}

impl InstanceRuns {
    pub(super) fn observe(&mut self, cost: Option<f64>) {
        self.best_seen = self.best_seen.into_iter().chain(cost).reduce(f64::min);
    }

    pub(super) fn add(
        &mut self,
        strategy: usize,
        record: &Record,
        most_kept: Option<usize>,
    ) -> Result<()> {
        let empty = || Box::new(StrategyRuns::empty_for(record, most_kept));
        self.strategies.entry(strategy).or_insert_with(empty).add(record)
    }

    /// Call this once, after the last run. It is an error if a run came twice with two results.
    pub(super) fn finish(&mut self, instance: &NamedInstance, names: &[String]) -> Result<()> {
        for (&strategy, runs) in &mut self.strategies {
            runs.finish().map_err(|seed| {
                Error::Mismatch(format!(
                    "two records of {} on {} with seed {seed} have different results, so one was \
                     edited, or is of other code or another instance; report them apart",
                    names[strategy].escape_debug(),
                    instance.to_string().escape_debug()
                ))
            })?;
        }
        Ok(())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.strategies.is_empty()
    }

    /// Each strategy's place in its plan, and its number.
    pub(super) fn planned(&self) -> impl Iterator<Item = (Option<u64>, usize)> {
        self.strategies.iter().map(|(&number, runs)| (runs.cell, number))
    }

    /// Refuses a measure that some strategy here does not count.
    pub(super) fn ensure_counted(&self, measure: Measure, names: &[String]) -> Result<()> {
        let lacks_nodes = |runs: &StrategyRuns| {
            runs.longest(Measure::Evaluations) > 0.0 && !runs.is_tree_search()
        };
        match self.strategies.iter().find(|(_, runs)| measure.is_of_trees() && lacks_nodes(runs)) {
            Some((&it, _)) => {
                Err(Error::Setting(format!("{} counts no {measure}", Quoted(&names[it]))))
            }
            None => Ok(()),
        }
    }

    pub(super) fn section(self, instance: NamedInstance, request: &Request) -> Section {
        let named = |(number, runs): (usize, _)| (request.names[number].clone(), runs);
        let mut all: Vec<(String, Box<StrategyRuns>)> =
            self.strategies.into_iter().map(named).collect();
        all.sort_by_key(|(name, _)| request.indexes[name]);
        let each = || all.iter().map(|(_, runs)| runs);

        let target = instance.target;
        let all_have_one = target.is_some() || each().all(|runs| runs.endings().successes > 0);
        let usual = if all_have_one { Criterion::Length(request.measure) } else { Criterion::Cost };
        let is_unsolved = each().all(|runs| runs.endings().successes == 0);
        let criterion = match request.by.unwrap_or(usual) {
            _ if is_unsolved && self.best_seen.is_some() => Criterion::Cost,
            asked => asked,
        };
        let budget = each().map(|runs| runs.limits).fold(Limits::default(), Limits::common);
        let known = request.best_known.of(&instance.problem, instance.n, instance.file.as_deref());
        let known = known.map(|cost| Reference { cost, is_known: true });
        let reference = known.or(self.best_seen.map(|cost| Reference { cost, is_known: false }));
        let longest = Measure::ALL.map(|m| each().map(|runs| runs.longest(m)).fold(0.0, f64::max));
        let of_records = warnings::of_records(&all);

        let (samples, at_budget): (Vec<_>, Vec<_>) =
            all.par_iter().map(|(_, runs)| runs.ranked(criterion, budget)).unzip();
        let merits = Vec::from_iter(at_budget.iter().map(|it: &AtBudget| it.merit));
        let mut unplaced: Vec<_> = all.into_iter().map(Some).collect();
        let placed: Vec<_> = statistics::rank(&samples, &merits)
            .into_iter()
            .filter_map(|(index, rank)| Some((unplaced[index].take()?, rank, at_budget[index])))
            .collect();
        let rows = placed.into_par_iter().map(|((name, runs), rank, at_budget)| {
            let context = Context {
                index: request.indexes[&name],
                rank,
                at_budget,
                reference,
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
