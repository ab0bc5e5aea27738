//! Friedman's test: do some strategies rank better than others, instance after instance?

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;
use statrs::function::gamma::checked_gamma_ur;

use super::{bonferroni_z, midranks};

/// Up to this many ranks the p-value comes from shuffling them, as chi-squared fits few poorly.
const MOST_SHUFFLED_RANKS: usize = 200;
const SHUFFLES: u32 = 9999;

#[derive(Clone, Debug)]
pub(crate) struct Friedman {
    pub instances: usize,
    /// Of each strategy, from 1.
    pub mean_ranks: Vec<f64>,
    /// The chance of mean ranks so far apart, if all strategies were alike.
    pub p_value: f64,
    /// Two mean ranks further apart than this differ significantly, with all pairs allowed for.
    pub critical_difference: f64,
}

impl Friedman {
    /// From the result of every strategy on each instance; less is better. It takes two of both.
    pub(crate) fn test(results: &[Vec<f64>]) -> Option<Self> {
        let (instances, strategies) = (results.len(), results.first()?.len());
        if instances < 2 || strategies < 2 {
            return None;
        }
        let ranks: Vec<Vec<f64>> =
            results.iter().map(|row| midranks(row, f64::total_cmp)).collect();
        let (n, k) = (instances as f64, strategies as f64);
        // Ties make this smaller, which is their correction.
        let scatter: f64 =
            ranks.iter().flatten().map(|rank| (rank - (k + 1.0) / 2.0).powi(2)).sum();
        let mean_ranks = rank_sums(&ranks).iter().map(|sum| sum / n).collect();
        let p_value = if instances * strategies <= MOST_SHUFFLED_RANKS {
            shuffled_p(ranks)
        } else {
            let chi_squared = (k - 1.0) * spread(&ranks) / scatter;
            let tail = checked_gamma_ur((k - 1.0) / 2.0, chi_squared / 2.0);
            tail.ok().filter(|p| !p.is_nan()).unwrap_or(1.0)
        };
        let z = bonferroni_z(k * (k - 1.0) / 2.0);
        // Half a step of the rank sums corrects for continuity; with two strategies a step is 2.
        let half_step = if strategies == 2 { 1.0 } else { 0.5 };
        let critical_difference = (z * (2.0 * scatter / (k - 1.0)).sqrt() + half_step) / n;
        Some(Self { instances, mean_ranks, p_value, critical_difference })
    }

    /// Whether any two mean ranks differ significantly.
    pub(crate) fn tells_any_apart(&self) -> bool {
        let ranks = || self.mean_ranks.iter();
        ranks().any(|high| ranks().any(|low| high - low > self.critical_difference))
    }
}

fn rank_sums(ranks: &[Vec<f64>]) -> Vec<f64> {
    (0..ranks[0].len()).map(|strategy| ranks.iter().map(|row| row[strategy]).sum()).collect()
}

/// The squared distances of the rank sums from their mean.
fn spread(ranks: &[Vec<f64>]) -> f64 {
    let mean = (ranks.len() * (ranks[0].len() + 1)) as f64 / 2.0;
    rank_sums(ranks).iter().map(|sum| (sum - mean).powi(2)).sum()
}

fn shuffled_p(mut ranks: Vec<Vec<f64>>) -> f64 {
    let observed = spread(&ranks);
    // A fixed seed, so that the same records always give the same report.
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut as_extreme = 1;
    for _ in 0..SHUFFLES {
        ranks.iter_mut().for_each(|row| row.shuffle(&mut rng));
        as_extreme += u32::from(spread(&ranks) >= observed);
    }
    f64::from(as_extreme) / f64::from(SHUFFLES + 1)
}
