//! How the cost falls as a search goes on, over many runs.

use std::collections::BTreeMap;

use crate::experiment::measure::Measure;
use crate::experiment::records::{Record, RunId};

/// The curves that are kept for each strategy on each instance.
pub(super) const MOST_CURVES: usize = 1000;

/// Those of them that are drawn, which is enough for steady quartiles.
const DRAWN_CURVES: usize = 200;

/// One run's least cost so far.
struct Curve {
    /// (evaluations, cost), with evaluations rising and costs falling.
    points: Vec<(u64, f64)>,
    evaluations: f64,
    seconds: f64,
}

/// The quartiles of the runs' least costs at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Band {
    pub lower: f64,
    pub median: f64,
    pub upper: f64,
}

/// The curves of a strategy's first runs.
///
/// They are read along a `clock`. Curves count evaluations, so with [`Measure::Seconds`] as the
/// clock a run is taken to evaluate at a steady rate; any other clock means evaluations.
#[derive(Default)]
pub(crate) struct Curves(BTreeMap<RunId, Curve>);

impl Curves {
    pub(super) fn add(&mut self, record: &Record) {
        let id = record.run_id();
        let is_late = self.0.len() == MOST_CURVES && self.0.keys().next_back() < Some(&id);
        if record.curve.is_empty() || is_late || self.0.contains_key(&id) {
            return;
        }
        let (points, evaluations) = (record.improvements(), record.work.evaluations as f64);
        self.0.insert(id, Curve { points, evaluations, seconds: record.elapsed.as_secs_f64() });
        if self.0.len() > MOST_CURVES {
            self.0.pop_last();
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn drawn(&self) -> impl ExactSizeIterator<Item = &Curve> {
        self.0.values().take(DRAWN_CURVES)
    }

    /// Whether some run improved on its first state.
    pub(crate) fn has_gains(&self) -> bool {
        self.drawn().any(|curve| curve.points.len() > 1)
    }

    /// A run's least cost after a share of its evaluations; infinite if that is not known.
    pub(super) fn cost_after(&self, id: RunId, share: f64) -> f64 {
        let cost = |curve: &Curve| curve.cost_at(share * curve.evaluations, Measure::Evaluations);
        self.0.get(&id).map_or(f64::INFINITY, cost)
    }

    /// When the first run had a cost, and when the last one ended.
    pub(crate) fn span(&self, clock: Measure) -> (f64, f64) {
        let (mut first, mut last) = (f64::INFINITY, 0.0_f64);
        for curve in self.drawn() {
            first = first.min(curve.points[0].0.max(1) as f64 * curve.pace(clock));
            last = last.max(curve.evaluations.max(1.0) * curve.pace(clock));
        }
        (first, last)
    }

    /// The cost of each run's first state.
    pub(crate) fn start_costs(&self) -> impl Iterator<Item = f64> {
        self.drawn().map(|curve| curve.points[0].1)
    }

    /// A run that has ended keeps its best, and one that has no state yet has an infinite cost.
    pub(crate) fn band_at(&self, moment: f64, clock: Measure) -> Band {
        let mut costs: Vec<f64> = self.drawn().map(|each| each.cost_at(moment, clock)).collect();
        costs.sort_unstable_by(f64::total_cmp);
        // The mean of the two middle runs where a quartile falls between them, as in the tables.
        let quartile = |quarters: usize| {
            let place = costs.len() * quarters;
            costs[(place - 1) / 4].midpoint(costs[place / 4])
        };
        Band { lower: quartile(1), median: quartile(2), upper: quartile(3) }
    }

    /// The share of all pairs of a run and one of the rising `targets` in which the run has
    /// reached the target.
    pub(crate) fn share_reached(&self, targets: &[f64], moment: f64, clock: Measure) -> f64 {
        let reached = |curve: &Curve| {
            let cost = curve.cost_at(moment, clock);
            targets.len() - targets.partition_point(|&target| target < cost)
        };
        self.drawn().map(reached).sum::<usize>() as f64
            / (self.drawn().len() * targets.len()) as f64
    }
}

impl Curve {
    /// What one evaluation takes on the clock.
    fn pace(&self, clock: Measure) -> f64 {
        if clock == Measure::Seconds { self.seconds / self.evaluations.max(1.0) } else { 1.0 }
    }

    fn cost_at(&self, moment: f64, clock: Measure) -> f64 {
        // Rounding must not put a run's last improvement after its end.
        let (moment, pace) = (moment * (1.0 + 1e-12), self.pace(clock));
        let passed = self.points.partition_point(|point| point.0 as f64 * pace <= moment);
        self.points[..passed].last().map_or(f64::INFINITY, |&(_, cost)| cost)
    }
}
