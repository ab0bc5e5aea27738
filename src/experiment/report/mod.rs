//! The comparison of strategies that records give, as numbers. `render::report` shows them.

mod best_known;
mod collector;
mod convergence;
mod overall;
mod roster;
mod runs;
mod section;
mod summary;
mod warnings;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

pub use self::best_known::BestKnown;
pub(crate) use self::collector::Collector;
pub(crate) use self::convergence::{Band, Curves};
pub(crate) use self::overall::{Overall, Scaling};
pub(crate) use self::roster::{NamedInstance, Roster};
pub use self::summary::Summary;
use super::measure::{Criterion, Measure, PerMeasure};
use super::records::Record;
use super::statistics::{self, Distribution, Endings, Estimate, Merit, Rank, Speedup, WALKERS};
use crate::run::{Cost, Limits};
use crate::{Error, Outcome, Result};

/// The comparison of strategies that `qsolve report` makes.
///
/// It prints as tables of text, fitted to the width in the variable `COLUMNS`, or else to that of
/// standard output if that is a terminal.
pub struct Report {
    /// The measure of run lengths that tables and figures lead with.
    pub(crate) measure: Measure,
    /// In the order of their plan.
    pub(crate) strategies: Vec<String>,
    pub(crate) sections: Vec<Section>,
    pub(crate) overall: Overall,
    pub(crate) provenance: Provenance,
}

impl Report {
    /// Ranks strategies by their evaluations where there is a target, and by cost elsewhere.
    /// The runs may be a batch's records, or the outcomes of single searches.
    pub fn new<C: Cost>(runs: &[Outcome<C>]) -> Result<Self> {
        Self::of(runs.iter().map(|run| run.clone().with_costs()), None, &BestKnown::default())
    }

    /// Ranks by `cost`, `seconds`, `steps`, `evaluations`, `generated` or `expanded`.
    pub fn by<C: Cost>(runs: &[Outcome<C>], criterion: &str) -> Result<Self> {
        let records = runs.iter().map(|run| run.clone().with_costs());
        Self::of(records, Some(criterion), &BestKnown::default())
    }

    /// As [`new`](Self::new) or [`by`](Self::by), with gaps measured from the best known costs.
    pub fn of(
        records: impl IntoIterator<Item = Record>,
        criterion: Option<&str>,
        best_known: &BestKnown,
    ) -> Result<Self> {
        let (by, mut collector) = (criterion.map(str::parse).transpose()?, Collector::new(None));
        records.into_iter().try_for_each(|record| collector.add(record))?;
        let report = collector.report(by, best_known)?;
        if report.sections.is_empty() {
            Err(Error::setting("there are no records"))
        } else {
            Ok(report)
        }
    }

    /// One for each strategy on each instance: instance by instance, with the best strategy first.
    pub fn summaries(&self) -> Vec<Summary> {
        self.rows().map(|(section, row)| Summary::of(section, row)).collect()
    }

    /// What to know before trusting the report, such as that there are too few runs, in sentences.
    pub fn warnings(&self) -> Vec<String> {
        let of_section = |section: &Section| -> Vec<String> {
            section.warnings.iter().map(|text| format!("{}: {text}", section.instance)).collect()
        };
        self.caveat().into_iter().chain(self.sections.iter().flat_map(of_section)).collect()
    }

    /// What must be said before any ranking.
    pub(crate) fn caveat(&self) -> Option<String> {
        warnings::of_starts(&self.sections)
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = (&Section, &Row)> {
        self.sections.iter().flat_map(|section| section.rows.iter().map(move |row| (section, row)))
    }

    /// The sections of each problem.
    pub(crate) fn problems(&self) -> impl Iterator<Item = &[Section]> {
        self.sections.chunk_by(|a, b| a.instance.problem == b.instance.problem)
    }

    /// The power of N as which the ERT grows, by problem and by the index of the strategy.
    pub(crate) fn growths(&self) -> BTreeMap<(&str, usize), Estimate> {
        let mut growths = BTreeMap::new();
        for sections in self.problems() {
            let problem = sections[0].instance.problem.as_str();
            for (index, scaling) in Scaling::of(sections) {
                growths.extend(scaling.growth(self.measure).map(|power| ((problem, index), power)));
            }
        }
        growths
    }

    pub(crate) fn has_one_problem(&self) -> bool {
        let ends = self.sections.first().zip(self.sections.last());
        ends.is_none_or(|(first, last)| first.instance.problem == last.instance.problem)
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.summaries()).finish()
    }
}

/// What the records say of how they were made.
#[derive(Default)]
pub(crate) struct Provenance {
    pub plans: BTreeSet<String>,
    /// The seeds of the batches, from which each run's was derived.
    pub seeds: BTreeSet<u64>,
    pub engines: BTreeSet<u32>,
    /// The versions of qsolve.
    pub versions: BTreeSet<String>,
}

impl Provenance {
    fn note(&mut self, Record { origin, .. }: &Record) {
        for (known, name) in [(&mut self.plans, &origin.plan), (&mut self.versions, &origin.qsolve)]
        {
            known.extend(name.as_ref().filter(|name| !known.contains(*name)).cloned());
        }
        self.seeds.extend(origin.plan_seed);
        self.engines.extend(origin.engine);
    }
}

/// The strategies that ran on one instance, best first.
pub(crate) struct Section {
    pub instance: NamedInstance,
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

/// One strategy on one instance.
pub(crate) struct Row {
    pub strategy: String,
    /// The strategy's place in [`Report::strategies`].
    pub index: usize,
    pub limits: Limits,
    /// `None` if it is no local search.
    pub starts_greedily: Option<bool>,
    pub rank: Rank,
    pub at_budget: AtBudget,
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

/// What a row's runs had reached at the end of the section's budget.
#[derive(Clone, Copy)]
pub(crate) struct AtBudget {
    /// Whether their own budget was larger.
    pub had_more: bool,
    pub endings: Endings,
    pub mean_cost: Estimate,
    pub merit: Merit,
}

impl Reference {
    /// How far a cost lies above it, in percent. Above zero there is no gap.
    pub(crate) fn gap(self, cost: f64) -> Option<f64> {
        let percent =
            if cost == self.cost { 0.0 } else { 100.0 * (cost - self.cost) / self.cost.abs() };
        percent.is_finite().then_some(percent)
    }
}

impl Row {
    pub(crate) fn success(&self) -> Estimate {
        statistics::success_rate(self.endings.successes, self.endings.runs())
    }

    /// Whether it is behind the first, but chance could explain that.
    pub(crate) fn is_near_best(&self) -> bool {
        self.rank.place > 1 && !self.rank.is_told_apart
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
        self.rows.iter().any(|row| row.at_budget.had_more)
    }

    /// Whether it ranks several local searches, of which some started greedily.
    pub(crate) fn compares_greedy_starts(&self) -> bool {
        let starts = || self.rows.iter().filter_map(|row| row.starts_greedily);
        starts().count() > 1 && starts().any(|is_greedy| is_greedy)
    }

    /// Whether its runs were out to reach a target, even if none did and only costs can be ranked.
    pub(crate) fn is_about_length(&self) -> bool {
        self.criterion != Criterion::Cost || (self.target.is_some() && !self.has_successes())
    }

    /// What gaps are measured from, unless the aim is a cost of zero, above which there are none.
    pub(crate) fn base_of_gaps(&self) -> Option<Reference> {
        self.reference.filter(|reference| reference.cost != 0.0 && self.target != Some(0.0))
    }

    /// Whether it makes sense to ask how many runs were solved.
    pub(crate) fn has_target(&self) -> bool {
        self.target.is_some() || self.has_successes()
    }

    pub(crate) fn has_successes(&self) -> bool {
        self.rows.iter().any(|row| row.endings.successes > 0)
    }
}
