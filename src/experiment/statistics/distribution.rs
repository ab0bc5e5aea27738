//! The share of runs solved within each length, or that ended at or below each cost.

use statrs::distribution::{Binomial, DiscreteCDF};

use super::{ALPHA, Ending, Endings, Estimate, Z};

/// Shares closer than this are equal but for rounding.
const TOLERANCE: f64 = 1e-10;

/// A rising staircase of (value, share of runs at or below it).
#[derive(Clone, Debug)]
pub(crate) struct Distribution {
    stairs: Vec<(f64, f64)>,
    runs: u64,
    /// The least value that there can be.
    floor: f64,
}

impl Distribution {
    /// Kaplan and Meier's estimate from runs in order of length. A failed run never finishes.
    ///
    /// It is capped at the share of runs that were in fact solved. A run stopped by a step limit
    /// is censored in time too, but not independently of it, and without the cap one slow success
    /// would inherit the weight of all such runs.
    pub(crate) fn of_lengths(sorted: &[(f64, Ending)]) -> Self {
        let runs = sorted.len() as u64;
        let successes = sorted.iter().filter(|(_, ending)| *ending == Ending::Success).count();
        let cap = successes as f64 / runs as f64;
        let mut running = runs;
        let mut unsolved_share = 1.0;
        let mut stairs = Vec::new();
        for tie in sorted.chunk_by(|a, b| a.0 == b.0) {
            let mut here = Endings::default();
            tie.iter().for_each(|&(_, ending)| here.add(ending));
            if here.successes > 0 {
                unsolved_share *= 1.0 - here.successes as f64 / running as f64;
                stairs.push((tie[0].0, cap.min(1.0 - unsolved_share)));
            }
            running -= here.successes + here.censored;
        }
        Self { stairs, runs, floor: 0.0 }
    }

    /// A run without a cost has an infinite one.
    pub(crate) fn of_costs(mut costs: Vec<f64>) -> Self {
        costs.sort_unstable_by(f64::total_cmp);
        let ending = |cost: f64| if cost.is_finite() { Ending::Success } else { Ending::Failure };
        let runs: Vec<_> = costs.into_iter().map(|cost| (cost, ending(cost))).collect();
        Self { floor: f64::NEG_INFINITY, ..Self::of_lengths(&runs) }
    }

    /// The value at or below which `share` of the runs lie. Where the staircase is level at just
    /// that share, the middle of the stair: the usual median of an even number of values.
    pub(crate) fn quantile(&self, share: f64) -> f64 {
        self.first_reaching(share - TOLERANCE).midpoint(self.first_reaching(share + TOLERANCE))
    }

    /// The median, between two order statistics. Below six runs no such pair covers 95%.
    pub(crate) fn median(&self) -> Estimate {
        let (value, depth) = (self.quantile(0.5), median_depth(self.runs));
        if depth == 0 {
            return Estimate { value, low: self.floor, high: f64::INFINITY };
        }
        let nth = |place: u64| self.first_reaching(place as f64 / self.runs as f64 - TOLERANCE);
        Estimate { value, low: nth(depth), high: nth(self.runs + 1 - depth) }
    }

    fn first_reaching(&self, share: f64) -> f64 {
        let stair = self.stairs.partition_point(|&(_, reached)| reached < share);
        self.stairs.get(stair).map_or(f64::INFINITY, |&(value, _)| value)
    }

    /// The staircase without the stairs too low to see in a plot.
    pub(crate) fn outline(&self) -> Vec<(f64, f64)> {
        let level = |share: f64| (share * 200.0).ceil();
        self.stairs
            .chunk_by(|a, b| level(a.1) == level(b.1))
            .filter_map(|stairs| stairs.last().copied())
            .collect()
    }
}

/// The last place in sorted runs that lies above the true median with a chance of `ALPHA / 2` at
/// most, or 0 if even the first is likelier to.
fn median_depth(runs: u64) -> u64 {
    let guess = (runs as f64 / 2.0 - Z * (runs as f64).sqrt() / 2.0 + 0.5).max(0.0) as u64;
    // The guess, which is the normal approximation, is at most one off, and then only matters for
    // few runs.
    match Binomial::new(0.5, runs) {
        Ok(below) if runs <= 1000 => {
            (1..=guess + 1).rfind(|&place| below.cdf(place - 1) <= ALPHA / 2.0).unwrap_or(0)
        }
        _ => guess,
    }
}
