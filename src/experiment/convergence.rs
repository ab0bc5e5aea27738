//! How conflicts fall as a search goes on, as the median over runs.

use std::collections::BTreeMap;

use super::records::Record;

/// The median of this many runs is steady enough to plot.
const MOST_CURVES: usize = 101;
const POINTS: u32 = 60;

type Curve = Vec<(u64, u64)>;

/// The curves of a strategy's first runs, by run and seed.
#[derive(Default)]
pub(super) struct Convergence(BTreeMap<(Option<u64>, u64), Curve>);

impl Convergence {
    pub(super) fn add(&mut self, record: Record) {
        if record.curve.is_empty() {
            return;
        }
        let mut curve: Curve = record.curve.iter().map(|&(at, cost)| (at, cost as u64)).collect();
        curve.extend(record.conflicts.map(|conflicts| (record.evaluations, conflicts)));
        self.0.insert((record.run, record.seed), curve);
        if self.0.len() > MOST_CURVES {
            self.0.pop_last();
        }
    }

    /// (evaluations, median of the fewest conflicts so far), until the median reaches zero or the
    /// last run ends. A run that has ended keeps its best.
    pub(super) fn median(&self) -> Vec<(f64, f64)> {
        let spent = || self.0.values().flatten().map(|&(evaluations, _)| evaluations.max(1));
        let (Some(first), Some(last)) = (spent().min(), spent().max()) else { return Vec::new() };
        let growth = last as f64 / first as f64;
        let mut points = Vec::new();
        for point in 0..=POINTS {
            let evaluations =
                (first as f64 * growth.powf(f64::from(point) / f64::from(POINTS))).round();
            let Some(conflicts) = self.median_at(evaluations as u64) else { continue };
            points.push((evaluations, conflicts as f64));
            if conflicts == 0 {
                break;
            }
        }
        points
    }

    /// `None` while most runs have no board yet.
    fn median_at(&self, evaluations: u64) -> Option<u64> {
        let best = |curve: &Curve| {
            curve.iter().filter(|point| point.0 <= evaluations).map(|point| point.1).min()
        };
        let mut bests: Vec<u64> = self.0.values().filter_map(best).collect();
        bests.sort_unstable();
        bests.get(self.0.len() / 2).copied()
    }
}
