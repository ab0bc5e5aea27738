//! The measures of a run's length, and what strategies are ranked by.

use std::fmt;
use std::str::FromStr;

use super::records::Record;
use crate::{Error, Result, notation};

/// Indexed by `measure as usize`.
pub(super) type PerMeasure<T> = [T; Measure::ALL.len()];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Measure {
    Seconds,
    Steps,
    Evaluations,
    Generated,
    Expanded,
}

impl Measure {
    pub(crate) const ALL: [Self; 5] =
        [Self::Seconds, Self::Steps, Self::Evaluations, Self::Generated, Self::Expanded];

    /// The name of the record's field.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Seconds => "seconds",
            Self::Steps => "steps",
            Self::Evaluations => "evaluations",
            Self::Generated => "generated",
            Self::Expanded => "expanded",
        }
    }

    /// Whether only tree searches count it.
    pub(super) fn is_of_trees(self) -> bool {
        matches!(self, Self::Generated | Self::Expanded)
    }

    pub(super) fn length(self, record: &Record) -> f64 {
        match self {
            Self::Seconds => record.seconds,
            Self::Steps => record.steps as f64,
            Self::Evaluations => record.evaluations as f64,
            Self::Generated => record.generated.unwrap_or(0) as f64,
            Self::Expanded => record.expanded.unwrap_or(0) as f64,
        }
    }
}

/// The measure in a sentence.
impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Seconds => "time",
            Self::Generated => "nodes generated",
            Self::Expanded => "nodes expanded",
            Self::Steps | Self::Evaluations => self.name(),
        })
    }
}

/// What strategies are ranked by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Criterion {
    /// How long a run takes to reach its target.
    Length(Measure),
    /// The least cost that a run reaches within its budget.
    Cost,
}

impl Criterion {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Length(measure) => measure.name(),
            Self::Cost => "cost",
        }
    }
}

impl FromStr for Criterion {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let all = Vec::from_iter(Measure::ALL.into_iter().map(Self::Length).chain([Self::Cost]));
        notation::by_name("measure", text, &all, |it| it.name()).copied()
    }
}

impl fmt::Display for Criterion {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Length(measure) => measure.fmt(f),
            Self::Cost => f.pad("cost"),
        }
    }
}
