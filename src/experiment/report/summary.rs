//! A report's main numbers, as the library offers them.

use super::{Row, Section};
use crate::experiment::measure::Measure;

/// How one strategy did on one instance.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Summary {
    /// The problem's name.
    pub problem: String,
    /// The instance's size.
    pub n: u64,
    /// The instance's file, if it has one.
    pub instance: Option<String>,
    /// The strategy, with the keys that were set.
    pub strategy: String,
    /// The place on this instance, from 1. It follows the ERT, or the mean cost.
    pub rank: usize,
    /// Whether it is significantly behind the first.
    pub is_told_apart: bool,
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
    /// Expected running time: the evaluations of all runs over the number of successes. It is
    /// `None` if there was no success.
    pub ert_evaluations: Option<f64>,
    /// The same in seconds.
    pub ert_seconds: Option<f64>,
}

impl Summary {
    pub(super) fn of(section: &Section, row: &Row) -> Self {
        let ert = |measure| Some(row.lengths(measure).ert.value).filter(|ert| ert.is_finite());
        Self {
            problem: section.instance.problem.clone(),
            n: section.instance.n,
            instance: section.instance.file.clone(),
            strategy: row.strategy.clone(),
            rank: row.rank.place,
            is_told_apart: row.rank.is_told_apart,
            runs: row.endings.runs(),
            successes: row.endings.successes,
            best_cost: row.costs.best,
            median_cost: row.costs.median.value,
            mean_cost: row.costs.mean,
            ert_evaluations: ert(Measure::Evaluations),
            ert_seconds: ert(Measure::Seconds),
        }
    }
}
