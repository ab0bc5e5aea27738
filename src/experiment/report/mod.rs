//! The figures of a report.

#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only `report` reads its file"))]
mod best_known;
mod convergence;
mod overall;
mod runs;
mod section;
mod warnings;

use std::collections::{BTreeSet, HashMap};
use std::fmt;

use rayon::prelude::*;

pub(crate) use self::best_known::BestKnown;
pub(crate) use self::convergence::{Band, Curves};
pub(crate) use self::overall::{Overall, Scaling};
pub(super) use self::runs::Keeping;
pub(super) use self::section::Gathered;
use super::measure::{Criterion, Limits, Measure, PerMeasure};
use super::records::Record;
use super::statistics::{self, Distribution, Endings, Estimate, Rank, Speedup, WALKERS};
use crate::Result;
use crate::notation::Grouped;

/// What runs were made on: a problem, and its size or an instance file.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Subject {
    pub problem: String,
    pub n: u64,
    pub instance: Option<String>,
}

impl Subject {
    pub(super) fn of(record: &Record) -> Self {
        Self { problem: record.problem.clone(), n: record.n, instance: record.instance.clone() }
    }
}

/// The subject without its problem.
impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.instance {
            Some(instance) => f.pad(instance),
            None => write!(f, "N = {}", Grouped(self.n)),
        }
    }
}

/// What the records say of how they were made.
#[derive(Default)]
pub(crate) struct Origin {
    pub plans: BTreeSet<String>,
    /// The seeds of the batches, from which each run's was derived.
    pub seeds: BTreeSet<u64>,
    pub engines: BTreeSet<u32>,
    /// The versions of qsolve.
    pub versions: BTreeSet<String>,
}

impl Origin {
    pub(super) fn note(&mut self, record: &Record) {
        for (known, name) in [(&mut self.plans, &record.plan), (&mut self.versions, &record.qsolve)]
        {
            known.extend(name.as_ref().filter(|name| !known.contains(*name)).cloned());
        }
        self.seeds.extend(record.plan_seed);
        self.engines.extend(record.engine);
    }
}

/// The comparison of strategies on each subject.
pub(crate) struct Report {
    /// The measure of run lengths that tables and plots lead with.
    pub measure: Measure,
    /// In the order of their plan.
    pub strategies: Vec<String>,
    pub sections: Vec<Section>,
    pub overall: Overall,
    pub origin: Origin,
}

/// The strategies that ran on one subject, best first.
pub(crate) struct Section {
    pub subject: Subject,
    pub criterion: Criterion,
    /// The cost at which a run counts as solved.
    pub target: Option<f64>,
    /// The cost that gaps are measured from.
    pub reference: Option<Reference>,
    /// The budget at which strategies are ranked: the one that they all had.
    pub budget: Limits,
    pub rows: Vec<Row>,
    /// Whole sentences.
    pub warnings: Vec<String>,
}

/// The best cost that is known, or else the best in the records.
#[derive(Clone, Copy)]
pub(crate) struct Reference {
    pub cost: f64,
    pub is_known: bool,
}

/// One strategy on one subject.
pub(crate) struct Row {
    pub strategy: String,
    /// The strategy's place in [`Report::strategies`].
    pub index: usize,
    pub limits: Limits,
    pub rank: Rank,
    /// What the runs had reached within the section's budget, if their own was larger.
    pub within_budget: Option<WithinBudget>,
    pub endings: Endings,
    /// The successes that proved there is no solution.
    pub impossible: u64,
    /// Whether the runs counted nodes.
    pub is_tree_search: bool,
    pub costs: Costs,
    /// How far the mean cost lies above the section's reference, in percent of it.
    pub mean_gap: Option<f64>,
    /// Of each number of [`WALKERS`], in the report's measure.
    pub speedups: Option<[Speedup; WALKERS.len()]>,
    pub curves: Curves,
    lengths: PerMeasure<Lengths>,
}

/// How long a row's runs were, in one measure.
pub(crate) struct Lengths {
    pub distribution: Distribution,
    pub ert: Estimate,
    pub par10: f64,
    pub mean_solved: f64,
    pub mean_unsolved: f64,
    pub longest: f64,
}

/// The costs at which a row's runs ended. A run that had no whole state has an infinite one.
pub(crate) struct Costs {
    pub best: f64,
    pub median: Estimate,
    pub mean: f64,
    pub distribution: Distribution,
}

#[derive(Clone, Copy)]
pub(crate) struct WithinBudget {
    pub runs: u64,
    pub successes: u64,
    pub median_cost: f64,
}

impl Row {
    pub(crate) fn success(&self) -> Estimate {
        statistics::success_rate(self.endings.successes, self.endings.runs())
    }

    /// What the runs had reached at the end of the section's budget.
    pub(crate) fn at_budget(&self) -> WithinBudget {
        let (runs, successes) = (self.endings.runs(), self.endings.successes);
        let whole = WithinBudget { runs, successes, median_cost: self.costs.median.value };
        self.within_budget.unwrap_or(whole)
    }

    pub(crate) fn counts(&self, measure: Measure) -> bool {
        self.is_tree_search || !measure.is_of_trees()
    }

    pub(crate) fn lengths(&self, measure: Measure) -> &Lengths {
        &self.lengths[measure as usize]
    }
}

impl Section {
    /// Whether some strategy had more than the budget at which it is ranked.
    pub(crate) fn budgets_differ(&self) -> bool {
        self.rows.iter().any(|row| row.within_budget.is_some())
    }

    /// Whether it makes sense to ask how many runs were solved.
    pub(crate) fn has_target(&self) -> bool {
        self.target.is_some() || self.has_successes()
    }

    pub(crate) fn has_successes(&self) -> bool {
        self.rows.iter().any(|row| row.endings.successes > 0)
    }
}

impl Report {
    pub(super) fn new(
        subjects: Vec<(Subject, Gathered)>,
        origin: Origin,
        by: Option<Criterion>,
        best_known: &BestKnown,
    ) -> Result<Self> {
        let measure = match by {
            Some(Criterion::Length(measure)) => measure,
            Some(Criterion::Cost) | None => Measure::Evaluations,
        };
        subjects.iter().try_for_each(|(_, gathered)| gathered.ensure_counted(measure))?;

        let mut planned: Vec<_> = subjects.iter().flat_map(|(_, each)| each.planned()).collect();
        planned.sort_unstable();
        let mut strategies: Vec<String> = Vec::new();
        let mut indexes = HashMap::new();
        for (_, name) in planned {
            if !indexes.contains_key(name) {
                indexes.insert(name.to_owned(), strategies.len());
                strategies.push(name.to_owned());
            }
        }

        let request = section::Request { by, measure, best_known, indexes: &indexes };
        let sections: Vec<Section> = subjects
            .into_par_iter()
            .map(|(subject, each)| each.section(subject, &request))
            .collect();
        let overall = Overall::of(&sections, strategies.len());
        Ok(Self { measure, strategies, sections, overall, origin })
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = (&Section, &Row)> {
        self.sections.iter().flat_map(|section| section.rows.iter().map(move |row| (section, row)))
    }

    /// The sections of each problem.
    pub(crate) fn problems(&self) -> impl Iterator<Item = &[Section]> {
        self.sections.chunk_by(|a, b| a.subject.problem == b.subject.problem)
    }

    pub(crate) fn has_one_problem(&self) -> bool {
        let problem = |section: Option<&Section>| section.map(|each| each.subject.problem.clone());
        problem(self.sections.first()) == problem(self.sections.last())
    }
}
