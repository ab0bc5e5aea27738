//! The limits on a run, as its record states them.

use std::fmt;

use super::measure::Measure;
use crate::notation::Grouped;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Limits {
    /// In seconds.
    pub time_limit: Option<f64>,
    pub max_steps: Option<u64>,
    pub max_evaluations: Option<u64>,
    pub memory_limit: Option<u64>,
}

impl Limits {
    /// Only the limits on a run's length, which are all that a report compares.
    pub(super) fn on_length(self) -> Self {
        Self { memory_limit: None, ..self }
    }

    pub(crate) fn get(self, measure: Measure) -> Option<f64> {
        match measure {
            Measure::Seconds => self.time_limit,
            Measure::Steps => self.max_steps.map(|limit| limit as f64),
            Measure::Evaluations => self.max_evaluations.map(|limit| limit as f64),
            Measure::Generated | Measure::Expanded => None,
        }
    }

    /// The budget that both had: the tighter limit of each kind.
    pub(super) fn common(self, other: Self) -> Self {
        let tighter = |ours: Option<u64>, theirs| ours.into_iter().chain(theirs).min();
        Self {
            time_limit: self.time_limit.into_iter().chain(other.time_limit).reduce(f64::min),
            max_steps: tighter(self.max_steps, other.max_steps),
            max_evaluations: tighter(self.max_evaluations, other.max_evaluations),
            memory_limit: tighter(self.memory_limit, other.memory_limit),
        }
    }
}

/// The limits on a run's length, in a sentence.
impl fmt::Display for Limits {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let spell = |measure: Measure| {
            self.get(measure).map(|limit| match measure {
                Measure::Seconds => format!("{limit} s"),
                _ => format!("{} {measure}", Grouped(limit as u64)),
            })
        };
        let limits: Vec<String> = Measure::ALL.into_iter().filter_map(spell).collect();
        if limits.is_empty() { f.pad("no limit") } else { f.pad(&limits.join(" or ")) }
    }
}
