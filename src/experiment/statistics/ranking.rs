//! Which strategies do better than which, and whether chance could explain it.

use rayon::prelude::*;
use statrs::function::factorial::ln_binomial;

use super::ranked_sample::{Comparison, RankedSample, Score, Ties};
use super::{ALPHA, midranks};

/// Each strategy is tested against this many of those just ahead of it, and ever fewer of the rest,
/// so that the work does not grow with the square of their number.
const NEIGHBOURS: usize = 8;

/// A strategy's place among those that ran on one instance. Its p-values are corrected for all the
/// pairs of strategies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rank {
    /// From 1. A strategy comes at least one place after each that is significantly better.
    pub place: usize,
    pub shared: bool,
    /// Of the difference from the first strategy of the latest place. The very first has none.
    pub p_value: Option<f64>,
    /// The very first has none.
    pub against_best: Option<Comparison>,
    /// Whether it and the first have so few runs that no result could be significant.
    pub lacks_runs: bool,
    /// Its position whatever the significance, from 1; exact ties share the mean of theirs.
    pub position: f64,
}

/// Orders samples from best to worst, and gives each one's index and rank.
pub(crate) fn rank(samples: &[RankedSample]) -> Vec<(usize, Rank)> {
    let positions = positions(samples);
    let mut order: Vec<usize> = (0..samples.len()).collect();
    order.sort_by(|&a, &b| positions[a].total_cmp(&positions[b]));
    let tests = Tests::run(order.iter().map(|&index| &samples[index]).collect());

    // A tier is the strategies that share a place, and its leader is the first of them.
    let mut tiers: Vec<usize> = Vec::new();
    let mut leaders = vec![0];
    let mut ranks = Vec::new();
    for (here, &index) in order.iter().enumerate() {
        let betters = tests.made[here].iter().filter(|(_, test)| test.p_value < ALPHA);
        let mut tier = betters.map(|&(better, _)| tiers[better] + 1).max().unwrap_or(0);
        while tier < leaders.len() && here > 0 && tests.of(here, leaders[tier]).p_value < ALPHA {
            tier += 1;
        }
        let latest_leader = leaders[tier.min(leaders.len() - 1)];
        if tier == leaders.len() {
            leaders.push(here);
        }
        tiers.push(tier);
        let runs = [here, 0].map(|side| tests.samples[side].scores.len() as u64);
        let rank = Rank {
            place: 0,
            shared: false,
            p_value: (here > 0).then(|| tests.of(here, latest_leader).p_value),
            against_best: (here > 0).then(|| tests.of(here, 0)),
            lacks_runs: here > 0 && !could_differ(runs, tests.pairs),
            position: positions[index],
        };
        ranks.push((tier, index, rank));
    }

    ranks.sort_by_key(|&(tier, ..)| tier);
    let mut placed = Vec::new();
    for tier in ranks.chunk_by(|a, b| a.0 == b.0) {
        let (place, shared) = (placed.len() + 1, tier.len() > 1);
        placed.extend(tier.iter().map(|&(_, index, rank)| (index, Rank { place, shared, ..rank })));
    }
    placed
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

/// Ranks the samples by the mean rank of their runs among all runs; if equal, with ties broken.
fn positions(samples: &[RankedSample]) -> Vec<f64> {
    let everyone: Vec<Score> = samples.iter().flat_map(|s| &s.scores).copied().collect();
    let [kept, broken] = [Ties::Kept, Ties::Broken].map(|ties| {
        let mut ranks = midranks(&everyone, |a, b| a.compare(b, ties)).into_iter();
        let mean = |runs: usize| ranks.by_ref().take(runs).sum::<f64>() / runs as f64;
        samples.iter().map(|sample| sample.scores.len()).map(mean).collect::<Vec<f64>>()
    });
    let means: Vec<(f64, f64)> = kept.into_iter().zip(broken).collect();
    midranks(&means, |a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)))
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
            let far = (0..usize::BITS).map(|power| 1 << power).filter(|&back| back > NEIGHBOURS);
            let steps_back = (1..=NEIGHBOURS).chain(far).take_while(|&back| back < here);
            let rivals = steps_back.map(|back| here - back).chain((here > 0).then_some(0));
            rivals
                .map(|rival| (rival, samples[here].against(samples[rival], ALPHA / pairs)))
                .collect()
        };
        let mut made: Vec<Vec<_>> = (0..samples.len()).into_par_iter().map(tests_of).collect();
        holm(made.iter_mut().flatten().map(|(_, test)| &mut test.p_value).collect(), pairs);
        Self { samples, pairs, made }
    }

    /// A test that was not made with the others gets the correction of Holm's first step.
    fn of(&self, here: usize, rival: usize) -> Comparison {
        let made = self.made[here].iter().find(|&&(other, _)| other == rival);
        made.map(|&(_, test)| test).unwrap_or_else(|| {
            let test = self.samples[here].against(self.samples[rival], ALPHA / self.pairs);
            Comparison { p_value: (test.p_value * self.pairs).min(1.0), ..test }
        })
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
