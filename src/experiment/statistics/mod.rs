//! Statistics of run lengths and costs, in which unsolved runs count too.
//!
//! A quantity that the runs cannot bound, such as the median where most runs failed, is infinite.

mod distribution;
mod friedman;
mod growth;
mod rank_tests;
mod ranked_sample;
mod ranking;
#[cfg(test)]
mod simulations;
mod speedup;
#[cfg(test)]
mod tests;
mod totals;

use std::cmp::Ordering;

use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::function::erf::erfc_inv;

pub(crate) use self::distribution::Distribution;
pub(crate) use self::friedman::Friedman;
pub(crate) use self::growth::growth_exponent;
pub(crate) use self::ranked_sample::{RankedSample, Score};
pub(crate) use self::ranking::{Merit, Rank, rank, runs_needed};
pub(crate) use self::speedup::{Speedup, WALKERS, speedups};
pub(crate) use self::totals::{Ending, Endings, Totals};

/// Intervals cover 95%, and a difference is significant below this p-value.
pub(crate) const ALPHA: f64 = 0.05;

/// The standard normal quantile at `1 - ALPHA / 2`.
const Z: f64 = 1.959_963_984_540_054;

/// A value with its 95% confidence interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

/// The share of successes with Wilson's score interval, widened where that falls short.
pub(crate) fn success_rate(successes: u64, runs: u64) -> Estimate {
    Estimate {
        value: successes as f64 / runs as f64,
        low: least_rate(successes, runs),
        high: 1.0 - least_rate(runs - successes, runs),
    }
}

/// The mean with Student's interval, which takes two values.
pub(crate) fn mean(values: &[f64]) -> Estimate {
    let count = values.len() as f64;
    let value = values.iter().sum::<f64>() / count;
    let squares: f64 = values.iter().map(|it| (it - value).powi(2)).sum();
    let margin = student(count - 1.0) * (squares / (count - 1.0) / count).sqrt();
    match margin.is_finite() {
        true => Estimate { value, low: value - margin, high: value + margin },
        false => Estimate { value, low: f64::NEG_INFINITY, high: f64::INFINITY },
    }
}

fn least_rate(hits: u64, trials: u64) -> f64 {
    // After a few hits Wilson's bound is too high as often as one time in six. An exact bound caps
    // that, so that the interval covers at least 92% at any rate.
    const FEW_HITS: u64 = 13;
    const MOST_MISSED: f64 = 0.04;

    if hits == 0 {
        return 0.0;
    }
    let (x, n) = (hits as f64, trials as f64);
    let wilson = (x + Z * Z / 2.0 - Z * (x * (n - x) / n + Z * Z / 4.0).sqrt()) / (n + Z * Z);
    if hits <= FEW_HITS { rate_with_tail(hits, n, MOST_MISSED, wilson) } else { wilson }
}

/// The rate, up to `most`, at which `hits` or more have the chance `tail`. This bisects, because
/// statrs' inverse of the beta function never returns for a billion trials.
fn rate_with_tail(hits: u64, trials: f64, tail: f64, most: f64) -> f64 {
    let chance = |rate: f64| {
        let (mut exactly, mut fewer) = ((trials * (-rate).ln_1p()).exp(), 0.0);
        for count in (0..hits).map(|count| count as f64) {
            fewer += exactly;
            exactly *= (trials - count) / (count + 1.0) * rate / (1.0 - rate);
        }
        1.0 - fewer
    };
    if chance(most) <= tail {
        return most;
    }
    let (mut low, mut high) = (0.0_f64, most);
    for _ in 0..40 {
        let middle = low.midpoint(high);
        if chance(middle) < tail { low = middle } else { high = middle }
    }
    low
}

/// [`Z`], for each of so many comparisons.
fn bonferroni_z(comparisons: f64) -> f64 {
    std::f64::consts::SQRT_2 * erfc_inv(ALPHA / comparisons)
}

/// Student's quantile at `1 - ALPHA / 2`; infinite without degrees of freedom.
fn student(freedom: f64) -> f64 {
    // Far out, Fisher's expansion is exact to five digits, and statrs' iteration is least sure.
    if freedom > 100.0 {
        let second = (5.0 * Z.powi(5) + 16.0 * Z.powi(3) + 3.0 * Z) / (96.0 * freedom);
        return Z + ((Z.powi(3) + Z) / 4.0 + second) / freedom;
    }
    StudentsT::new(0.0, 1.0, freedom)
        .map_or(f64::INFINITY, |student| student.inverse_cdf(1.0 - ALPHA / 2.0))
}

/// Each item's rank from 1, where equal items share the mean of their ranks.
fn midranks<T>(items: &[T], compare: impl Fn(&T, &T) -> Ordering) -> Vec<f64> {
    let mut order: Vec<usize> = (0..items.len()).collect();
    order.sort_by(|&a, &b| compare(&items[a], &items[b]));
    let mut ranks = vec![0.0; items.len()];
    let mut ahead = 0;
    for tie in order.chunk_by(|&a, &b| compare(&items[a], &items[b]).is_eq()) {
        for &index in tie {
            ranks[index] = ahead as f64 + (tie.len() + 1) as f64 / 2.0;
        }
        ahead += tie.len();
    }
    ranks
}
