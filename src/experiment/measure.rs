//! The measures of a run's length, and what strategies are ranked by.

use std::fmt;
use std::str::FromStr;

use super::records::Record;
use crate::run::{Limits, seconds};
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
            Self::Seconds => seconds(record.elapsed),
            Self::Steps => record.work.steps as f64,
            Self::Evaluations => record.work.evaluations as f64,
            Self::Generated => record.work.generated as f64,
            Self::Expanded => record.work.expanded as f64,
        }
    }
}

impl Limits {
    pub(crate) fn get(self, measure: Measure) -> Option<f64> {
        match measure {
            Measure::Seconds => self.time_limit.map(seconds),
            Measure::Steps => self.max_steps.map(|limit| limit as f64),
            Measure::Evaluations => self.max_evaluations.map(|limit| limit as f64),
            Measure::Generated | Measure::Expanded => None,
        }
    }

    /// The budget that both had: the tighter limit of each kind.
    pub(super) fn common(self, other: Self) -> Self {
        fn tighter<T: Ord>(ours: Option<T>, theirs: Option<T>) -> Option<T> {
            ours.into_iter().chain(theirs).min()
        }
        Self {
            time_limit: tighter(self.time_limit, other.time_limit),
            max_idle: tighter(self.max_idle, other.max_idle),
            max_steps: tighter(self.max_steps, other.max_steps),
            max_evaluations: tighter(self.max_evaluations, other.max_evaluations),
            memory_limit: tighter(self.memory_limit, other.memory_limit),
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
    /// The figure that ranks follow.
    pub(crate) fn figure(self) -> String {
        self.measure().map_or("mean cost".to_owned(), |measure| format!("expected {measure}"))
    }

    pub(crate) fn measure(self) -> Option<Measure> {
        match self {
            Self::Length(measure) => Some(measure),
            Self::Cost => None,
        }
    }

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
