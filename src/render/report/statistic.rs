//! The statistic by which rivals' results are set side by side, in tables and findings alike.

use crate::experiment::measure::{Criterion, Measure};
use crate::experiment::report::{Row, Section};

#[derive(Clone, Copy)]
pub(super) enum Statistic {
    MedianLength(Measure),
    RunsSolved,
    MedianCost,
}

impl Statistic {
    /// The first that says something of these rows. A median length takes more than half of the
    /// runs of each to be solved.
    pub(super) fn fitting(section: &Section, rows: &[&Row]) -> Self {
        let results = || rows.iter().map(|row| row.at_budget());
        match section.criterion {
            Criterion::Length(measure) if results().all(|it| 2 * it.successes > it.runs) => {
                Self::MedianLength(measure)
            }
            Criterion::Length(_) if results().any(|it| it.successes > 0) => Self::RunsSolved,
            _ => Self::MedianCost,
        }
    }
}
