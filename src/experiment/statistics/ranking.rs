//! Which strategies do better than which, and whether chance could explain it.

use std::cmp::Ordering;

use rayon::prelude::*;
use statrs::function::factorial::ln_binomial;

use super::ranked_sample::{Comparison, RankedSample};
use super::{ALPHA, Estimate, Z, bonferroni_z, midranks};

/// Each strategy is tested against the first and this many of those just ahead of it,
/// so that the work does not grow with the square of their number.
const NEIGHBOURS: usize = 8;

/// What a strategy is ranked by. Less is better.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Merit {
    /// The ERT or the mean cost, which a table shows beside the rank.
    pub figure: Estimate,
    /// These decide among figures that are infinite.
    pub fallback: [f64; 2],
}

impl Merit {
    /// Whether the two intervals lie apart, even when they are widened for so many comparisons.
    fn lies_above(&self, other: &Self, pairs: f64) -> bool {
        let (ours, theirs, widening) = (self.figure, other.figure, bonferroni_z(pairs) / Z);
        let reach = (ours.value - ours.low) + (theirs.high - theirs.value);
        ours.value - theirs.value > widening * reach
    }

    fn compare(&self, other: &Self) -> Ordering {
        let key = |it: &Self| {
            (it.figure.value, if it.figure.value.is_finite() { [0.0; 2] } else { it.fallback })
        };
        key(self).partial_cmp(&key(other)).unwrap_or(Ordering::Equal)
    }
}

/// A strategy's place among those that ran on one instance. Its p-values are corrected for all the
/// pairs of strategies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rank {
    /// One more than the strategies of better merit.
    pub place: usize,
    /// Whether another has just the same merit.
    pub shared: bool,
    /// As `place`, but those that share one have the mean of theirs.
    pub position: f64,
    /// Whether chance cannot explain that it is behind the first.
    pub is_told_apart: bool,
    /// Of the difference from the strategy just ahead. The first has none.
    pub p_value: Option<f64>,
    /// The first has none.
    pub against_best: Option<Comparison>,
    /// Whether it and the first have so few runs that no result could be significant.
    pub lacks_runs: bool,
}

/// Orders samples by their merits, and gives each one's index and rank.
pub(crate) fn rank(samples: &[RankedSample], merits: &[Merit]) -> Vec<(usize, Rank)> {
    let positions = midranks(merits, Merit::compare);
    let mut order: Vec<usize> = (0..samples.len()).collect();
    order.sort_by(|&a, &b| positions[a].total_cmp(&positions[b]));
    let tests = Tests::run(order.iter().map(|&index| &samples[index]).collect());

    let mut ranks = Vec::new();
    for equals in order.chunk_by(|&a, &b| positions[a] == positions[b]) {
        let place = ranks.len() + 1;
        for &index in equals {
            let here = ranks.len();
            let against_best = (here > 0).then(|| tests.of(here, 0));
            // Single runs may tend to be better although their mean is worse, as when they succeed
            // more often but take far longer. Then only the intervals can speak against them.
            let is_behind = |test: Comparison| {
                test.is_significantly_behind()
                    || merits[index].lies_above(&merits[order[0]], tests.pairs)
            };
            let runs = [here, 0].map(|side| tests.samples[side].scores.len() as u64);
            let lacks_runs = here > 0 && !could_differ(runs, tests.pairs);
            let rank = Rank {
                place,
                shared: equals.len() > 1,
                position: positions[index],
                is_told_apart: place > 1 && !lacks_runs && against_best.is_some_and(is_behind),
                p_value: (here > 0).then(|| tests.of(here, here - 1).p_value),
                against_best,
                lacks_runs,
            };
            ranks.push((index, rank));
        }
    }
    ranks
}

/// The fewest runs of each of so many strategies with which two can differ significantly.
pub(crate) fn runs_needed(strategies: usize) -> u64 {
    (1..).find(|&runs| could_differ([runs; 2], pairs_among(strategies))).unwrap_or(u64::MAX)
}

fn could_differ([ours, theirs]: [u64; 2], pairs: f64) -> bool {
    2.0 * (-ln_binomial(ours + theirs, ours)).exp() * pairs < ALPHA
}

fn pairs_among(count: usize) -> f64 {
    (count * count.saturating_sub(1) / 2) as f64
}

/// The tests between samples that stand from best to worst.
struct Tests<'a> {
    samples: Vec<&'a RankedSample>,
    /// The order was itself chosen by the data, so the correction counts every pair, tested or
    /// not, except those in which all runs tie.
    pairs: f64,
    /// For each sample, its tests against samples ahead of it.
    made: Vec<Vec<(usize, Comparison)>>,
}

impl<'a> Tests<'a> {
    fn run(samples: Vec<&'a RankedSample>) -> Self {
        let alike = samples.chunk_by(|a, b| a.constant().is_some() && a.constant() == b.constant());
        let tied: f64 = alike.map(|group| pairs_among(group.len())).sum();
        let pairs = (pairs_among(samples.len()) - tied).max(1.0);
        let tests_of = |here: usize| {
            let steps_back = (1..=NEIGHBOURS).take_while(|&back| back < here);
            let rivals = steps_back.map(|back| here - back).chain((here > 0).then_some(0));
            rivals
                .map(|rival| (rival, samples[here].against(samples[rival], ALPHA / pairs)))
                .collect()
        };
        let mut made: Vec<Vec<_>> = (0..samples.len()).into_par_iter().map(tests_of).collect();
        holm(made.iter_mut().flatten().map(|(_, test)| &mut test.p_value).collect(), pairs);
        Self { samples, pairs, made }
    }

    /// The rival is the first, or among the neighbours.
    fn of(&self, here: usize, rival: usize) -> Comparison {
        let made = self.made[here].iter().find(|&&(other, _)| other == rival);
        made.expect("that test was made").1
    }
}

/// Holm's correction of some of the p-values of a `family`, whose others count as 1.
pub(super) fn holm(mut p_values: Vec<&mut f64>, family: f64) {
    p_values.sort_unstable_by(|a, b| a.total_cmp(b));
    let mut highest = 0.0_f64;
    for (smaller, p_value) in p_values.into_iter().enumerate() {
        highest = highest.max(*p_value * (family - smaller as f64).max(1.0));
        *p_value = highest.min(1.0);
    }
}
