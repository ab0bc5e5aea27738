//! The runs of one strategy on one instance.

use super::convergence::{Curves, MOST_CURVES};
use super::{AtBudget, Costs, Lengths, Reference, Row};
use crate::experiment::measure::{Criterion, Measure, PerMeasure};
use crate::experiment::records::{Record, RunId};
use crate::experiment::statistics::{
    self, Distribution, Ending, Endings, Merit, Rank, RankedSample, Score, Totals,
};
use crate::run::{Limits, SpecParts, TEXTBOOK};
use crate::{Error, Result, Stop};

struct Run {
    id: RunId,
    lengths: PerMeasure<f64>,
    cost: f64,
    ending: Ending,
    is_impossible: bool,
    /// `None` if it need not end the same way again.
    result_hash: Option<u64>,
}

/// What is known of all runs, kept or not.
struct Sums {
    lengths: PerMeasure<Totals>,
    impossible: u64,
    best_cost: f64,
    total_cost: f64,
}

pub(super) struct StrategyRuns {
    /// Where the strategy stands in its plan.
    pub cell: Option<u64>,
    pub limits: Limits,
    pub engine: Option<u32>,
    pub code: Option<String>,
    starts_greedily: Option<bool>,
    /// Until [`finish`](Self::finish), only of the runs that are not kept.
    sums: Sums,
    most_kept: Option<usize>,
    kept: Vec<Run>,
    curves: Curves,
}

/// What a row takes from the other rows of its section.
pub(super) struct Context {
    pub index: usize,
    pub rank: Rank,
    pub at_budget: AtBudget,
    pub reference: Option<Reference>,
    /// The longest run of any strategy.
    pub longest: PerMeasure<f64>,
    pub measure: Measure,
}

impl StrategyRuns {
    /// No runs yet, with the limits of this record.
    pub(super) fn empty_for(record: &Record, most_kept: Option<usize>) -> Self {
        Self {
            cell: record.origin.cell,
            limits: record.limits.on_length(),
            engine: record.origin.engine,
            code: record.code.clone(),
            starts_greedily: starts_greedily(record),
            sums: Sums::new(),
            most_kept,
            kept: Vec::new(),
            curves: Curves::default(),
        }
    }

    pub(super) fn add(&mut self, record: &Record) -> Result<()> {
        let limits = record.limits.on_length();
        if limits != self.limits {
            return Err(Error::Mismatch(format!(
                "{} had other limits ({limits}) than the runs before it ({}); report them apart",
                record.describe(),
                self.limits
            )));
        }
        self.cell = self.cell.min(record.origin.cell);
        let run = Run::of(record);
        if let Some(most) = self.most_kept {
            // A batch ends its runs nearly in order, so this moves few.
            self.kept.insert(self.kept.partition_point(|kept| kept.id < run.id), run);
            self.kept.drain(most.min(self.kept.len())..).for_each(|late| self.sums.add(&late));
        } else {
            self.kept.push(run);
            self.curves.add(record);
        }
        Ok(())
    }

    /// Call this once, after the last run. It puts the runs in order, and keeps the first record
    /// of one that came twice; or gives its seed, if the two have different results.
    pub(super) fn finish(&mut self) -> Result<(), u64> {
        // A single run has no number, and must come beside a batch's run of the same seed.
        let has_single = self.kept.iter().any(|run| run.id.0.is_none());
        self.kept.sort_by_key(|&Run { id: (number, seed), .. }| {
            (has_single.then_some(seed), number, seed)
        });
        let mut contradicted = None;
        self.kept.dedup_by(|later, earlier| {
            // Seeds that a spreadsheet has rounded may be equal, so the runs' numbers count too.
            let is_repeat = later.id == earlier.id || earlier.id == (None, later.id.1);
            if is_repeat && later.result_hash.zip(earlier.result_hash).is_some_and(|(a, b)| a != b)
            {
                contradicted = Some(later.id.1);
            }
            is_repeat
        });
        self.kept.sort_by_key(|run| run.id);
        self.kept.iter().for_each(|run| self.sums.add(run));
        contradicted.map_or(Ok(()), Err)
    }

    /// How many of the first runs the quantiles and tests rest on, if that is not all of them.
    pub(super) fn sample_size(&self) -> Option<usize> {
        self.most_kept.filter(|_| self.endings().runs() > self.kept.len() as u64)
    }

    pub(super) fn endings(&self) -> Endings {
        self.sums.lengths[0].endings
    }

    pub(super) fn longest(&self, measure: Measure) -> f64 {
        self.sums.lengths[measure as usize].longest
    }

    pub(super) fn is_tree_search(&self) -> bool {
        self.longest(Measure::Generated) > 0.0
    }

    /// The runs as they stood at the end of `budget`.
    pub(super) fn ranked(&self, by: Criterion, budget: Limits) -> (RankedSample, AtBudget) {
        let had_more = self.limits != budget;
        // The cost at a smaller budget comes from a run's curve, which only the first runs keep.
        let compared = if had_more { self.kept.len().min(MOST_CURVES) } else { self.kept.len() };
        let (mut scores, mut costs, mut totals) = (Vec::new(), Vec::new(), Totals::default());
        let measure = by.measure().unwrap_or(Measure::Evaluations) as usize;
        for run in &self.kept[..compared] {
            let (share, length) = (self.share_within(budget, run), run.lengths[measure]);
            let ending = if share == 1.0 { run.ending } else { Ending::Censored };
            let cost = if share == 1.0 { run.cost } else { self.curves.cost_after(run.id, share) };
            let score = match (by, ending) {
                (Criterion::Cost, _) => Score { value: cost, tie_break: 0.0 },
                (_, Ending::Success) => Score { value: length, tie_break: 0.0 },
                _ => Score { value: f64::INFINITY, tie_break: cost },
            };
            scores.push((run.id.1, score));
            costs.push(cost);
            totals.add(share * length, ending);
        }
        let mut mean_cost = statistics::mean(&costs);
        if !had_more {
            // These hold the runs that were not kept, too.
            (totals, mean_cost.value) = (self.sums.lengths[measure], self.mean_cost());
        }
        let median_cost = Distribution::of_costs(costs).quantile(0.5);
        let merit = Merit {
            figure: if by == Criterion::Cost { mean_cost } else { totals.ert() },
            fallback: [mean_cost.value, median_cost],
        };
        let at_budget = AtBudget { had_more, endings: totals.endings, mean_cost, merit };
        (RankedSample::new(scores), at_budget)
    }

    fn mean_cost(&self) -> f64 {
        self.sums.total_cost / self.endings().runs() as f64
    }

    /// How much of a run lay within `budget`. A run may overshoot a limit of its own a little, and
    /// is not cut for that.
    fn share_within(&self, budget: Limits, run: &Run) -> f64 {
        let share = |measure: Measure| {
            let limit =
                budget.get(measure).filter(|&limit| self.limits.get(measure) != Some(limit));
            Some(limit? / run.lengths[measure as usize])
        };
        Measure::ALL.into_iter().filter_map(share).fold(1.0, f64::min)
    }

    pub(super) fn row(self, strategy: String, context: &Context) -> Row {
        let mut speedups = None;
        let lengths = Measure::ALL.map(|measure| {
            let mut sorted: Vec<_> =
                self.kept.iter().map(|run| (run.lengths[measure as usize], run.ending)).collect();
            sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
            if measure == context.measure {
                speedups = statistics::speedups(&sorted);
            }
            // Without a limit, PAR10 takes the longest run of any strategy, so that giving up early
            // is not rewarded.
            let cutoff = self.limits.get(measure).unwrap_or(context.longest[measure as usize]);
            let totals = &self.sums.lengths[measure as usize];
            Lengths {
                distribution: Distribution::of_lengths(&sorted),
                ert: totals.ert(),
                par10: totals.par10(cutoff),
                mean_solved: totals.mean_solved(),
                mean_unsolved: totals.mean_unsolved(),
                longest: totals.longest,
            }
        });
        let distribution = Distribution::of_costs(self.kept.iter().map(|run| run.cost).collect());
        let mean = self.mean_cost();
        Row {
            strategy,
            index: context.index,
            limits: self.limits,
            starts_greedily: self.starts_greedily,
            rank: context.rank,
            at_budget: context.at_budget,
            endings: self.endings(),
            impossible: self.sums.impossible,
            is_tree_search: self.is_tree_search(),
            costs: Costs {
                best: self.sums.best_cost,
                median: distribution.median(),
                mean,
                distribution,
            },
            mean_gap: context.reference.and_then(|reference| reference.gap(mean)),
            speedups,
            curves: self.curves,
            lengths,
        }
    }
}

/// `None` for anything but a local search from a start of its own.
fn starts_greedily(record: &Record) -> Option<bool> {
    if let Some(start) = record.keys.get("start") {
        return record.keys.get("from").is_none().then(|| start == "greedy");
    }
    // Version 1 recorded only the keys that were typed.
    let pairs = SpecParts::of(&record.strategy).pairs;
    let is_random = pairs.contains(&"start=random") || pairs.contains(&TEXTBOOK);
    let is_local =
        record.origin.engine == Some(1) && record.origin.is_board && record.start_cost.is_some();
    is_local.then(|| pairs.contains(&"start=greedy") || !is_random)
}

impl Sums {
    fn new() -> Self {
        let lengths = PerMeasure::default();
        Self { lengths, impossible: 0, best_cost: f64::INFINITY, total_cost: 0.0 }
    }

    fn add(&mut self, run: &Run) {
        for (totals, length) in self.lengths.iter_mut().zip(run.lengths) {
            totals.add(length, run.ending);
        }
        self.impossible += u64::from(run.is_impossible);
        self.best_cost = self.best_cost.min(run.cost);
        self.total_cost += run.cost;
    }
}

impl Run {
    fn of(record: &Record) -> Self {
        let ending = match record.stop {
            Stop::Solved | Stop::Impossible => Ending::Success,
            Stop::LocalMinimum | Stop::Pruned | Stop::Failed => Ending::Failure,
            Stop::StepLimit
            | Stop::EvaluationLimit
            | Stop::TimeLimit
            | Stop::IdleLimit
            | Stop::MemoryLimit
            | Stop::Outrun
            | Stop::Interrupted => Ending::Censored,
        };
        Self {
            id: record.run_id(),
            lengths: Measure::ALL.map(|measure| measure.length(record)),
            cost: record.cost.unwrap_or(f64::INFINITY),
            ending,
            is_impossible: record.stop == Stop::Impossible,
            result_hash: record.is_repeatable().then(|| record.result_hash()),
        }
    }
}
