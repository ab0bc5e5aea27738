//! A report as the library offers it.

use std::fmt;

use super::Record;
use super::collector::Collector;
use super::measure::{Criterion, Measure};
use super::report::{self, BestKnown};
use crate::{Error, Result, render};

/// The comparison of strategies that `qsolve report` makes. It prints as tables of text.
pub struct Report(report::Report);

/// The main figures of one strategy on one instance.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Row {
    /// The problem's name.
    pub problem: String,
    /// The instance's size.
    pub n: u64,
    /// The instance's file, if it has one.
    pub instance: Option<String>,
    /// The strategy, with the keys that were set.
    pub strategy: String,
    /// The place on this instance, from 1. Strategies that cannot be told apart share one.
    pub rank: usize,
    /// The number of runs.
    pub runs: u64,
    /// The runs that reached the target, or proved that it cannot be reached.
    pub successes: u64,
    /// The lowest cost of any run. A run that ended with no whole state has an infinite cost.
    pub best_cost: f64,
    /// The median of the runs' costs.
    pub median_cost: f64,
    /// The mean of the runs' costs.
    pub mean_cost: f64,
    /// Expected running time: the evaluations of all runs over the number of successes.
    pub ert_evaluations: Option<f64>,
    /// The same in seconds.
    pub ert_seconds: Option<f64>,
}

impl Report {
    /// Ranks strategies by their evaluations where there is a target, and by cost elsewhere.
    pub fn new(records: &[Record]) -> Result<Self> {
        Self::of(records, None)
    }

    /// Ranks by `cost`, `seconds`, `steps`, `evaluations`, `generated` or `expanded`.
    pub fn by(records: &[Record], criterion: &str) -> Result<Self> {
        Self::of(records, Some(criterion.parse().map_err(Error::invalid)?))
    }

    fn of(records: &[Record], by: Option<Criterion>) -> Result<Self> {
        if records.is_empty() {
            return Err(Error::invalid("there are no records"));
        }
        let mut collector = Collector::exact();
        for record in records {
            let added = record.clone().checked().and_then(|record| collector.add(record));
            added.map_err(Error::Invalid)?;
        }
        collector.report(by, &BestKnown::default()).map(Self)
    }

    /// One self-contained page of tables and plots.
    pub fn html(&self) -> String {
        render::report::page(&self.0)
    }

    /// Instance by instance, each with its best strategy first.
    pub fn rows(&self) -> Vec<Row> {
        let row = |(section, row): (&report::Section, &report::Row)| {
            let ert = |measure| Some(row.lengths(measure).ert.value).filter(|ert| ert.is_finite());
            Row {
                problem: section.subject.problem.clone(),
                n: section.subject.n,
                instance: section.subject.instance.clone(),
                strategy: row.strategy.clone(),
                rank: row.rank.place,
                runs: row.endings.runs(),
                successes: row.endings.successes,
                best_cost: row.costs.best,
                median_cost: row.costs.median.value,
                mean_cost: row.costs.mean,
                ert_evaluations: ert(Measure::Evaluations),
                ert_seconds: ert(Measure::Seconds),
            }
        };
        self.0.rows().map(row).collect()
    }

    /// What to know before trusting the figures, such as that there are too few runs, in sentences.
    pub fn warnings(&self) -> Vec<String> {
        let of_section = |section: &report::Section| -> Vec<String> {
            section.warnings.iter().map(|text| format!("{}: {text}", section.subject)).collect()
        };
        self.0.sections.iter().flat_map(of_section).collect()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&render::report::text(&self.0))
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.rows()).finish()
    }
}
