//! Seeded simulations: intervals cover what they claim, and tests seldom raise a false alarm.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Rng;
use statrs::distribution::{Binomial, Discrete};

use super::tests::{rank, sample, totals};
use super::*;

const LEAST_COVERAGE: f64 = 0.92;

/// 5%, and three standard errors of a share among 2,000 trials.
const MOST_FALSE_ALARMS: f64 = 0.065;

fn exponential(rng: &mut Rng) -> f64 {
    -(1.0 - rng.random::<f64>()).ln()
}

fn normal(rng: &mut Rng) -> f64 {
    (2.0 * exponential(rng)).sqrt() * (std::f64::consts::TAU * rng.random::<f64>()).cos()
}

/// The share of trials that come true, among those that give an answer.
fn share(trials: u32, mut trial: impl FnMut(&mut Rng) -> Option<bool>) -> f64 {
    let mut rng = Rng::seed_from_u64(1);
    let answers: Vec<bool> = (0..trials).filter_map(|_| trial(&mut rng)).collect();
    answers.iter().filter(|&&answer| answer).count() as f64 / answers.len() as f64
}

fn covers(estimate: Estimate, truth: f64) -> Option<bool> {
    estimate.value.is_finite().then_some(estimate.low <= truth && truth <= estimate.high)
}

/// Run lengths under a limit.
struct Population {
    name: &'static str,
    length: fn(&mut Rng) -> f64,
    limit: f64,
}

const POPULATIONS: [Population; 6] = [
    Population { name: "exponential", length: exponential, limit: f64::INFINITY },
    Population { name: "half miss the limit", length: exponential, limit: 0.8 },
    Population { name: "most miss the limit", length: exponential, limit: 0.15 },
    Population {
        name: "long tail",
        length: |rng| exponential(rng).powf(1.4),
        limit: f64::INFINITY,
    },
    Population { name: "log-normal", length: |rng| normal(rng).exp(), limit: f64::INFINITY },
    Population { name: "narrow", length: |rng| (0.2 * normal(rng)).exp(), limit: 1.2 },
];

impl Population {
    fn draw(&self, runs: u32, rng: &mut Rng) -> Vec<(f64, Ending)> {
        let run = |_| match (self.length)(rng) {
            length if length <= self.limit => (length, Ending::Success),
            _ => (self.limit, Ending::Censored),
        };
        let mut runs: Vec<_> = (0..runs).map(run).collect();
        runs.sort_by(|a, b| a.0.total_cmp(&b.0));
        runs
    }

    fn census(&self) -> Vec<(f64, Ending)> {
        self.draw(400_000, &mut Rng::seed_from_u64(0))
    }
}

#[test]
fn ert_intervals_cover_the_true_ert() {
    for population in POPULATIONS {
        let truth = totals(population.census()).ert().value;
        for runs in [3, 5, 10, 20, 100] {
            let coverage =
                share(8000, |rng| covers(totals(population.draw(runs, rng)).ert(), truth));
            assert!(coverage >= LEAST_COVERAGE, "{}, {runs} runs: {coverage}", population.name);
            // An interval can also cover by being uselessly wide.
            assert!(runs < 100 || coverage < 0.975, "{}: {coverage}", population.name);
        }
    }
}

#[test]
fn median_intervals_cover_the_true_median() {
    for population in POPULATIONS {
        let truth = Distribution::of_lengths(&population.census()).quantile(0.5);
        for runs in [3, 5, 6, 10, 17, 20, 100].into_iter().filter(|_| truth.is_finite()) {
            let median =
                |rng: &mut Rng| Distribution::of_lengths(&population.draw(runs, rng)).median();
            let coverage = share(2000, |rng| covers(median(rng), truth));
            assert!(coverage >= LEAST_COVERAGE, "{}, {runs} runs: {coverage}", population.name);
        }
    }
}

/// There are so few outcomes that all can be weighed, and none need be drawn.
#[test]
fn success_intervals_cover_every_rate() {
    for runs in (1..=30).chain([50, 100, 300]) {
        let intervals: Vec<_> = (0..=runs).map(|hits| success_rate(hits, runs)).collect();
        for rate in (1..500).map(|step| f64::from(step) / 1000.0) {
            let chances = Binomial::new(rate, runs).unwrap();
            let covering = (0..).zip(&intervals).filter(|(_, at)| covers(**at, rate) == Some(true));
            let coverage: f64 = covering.map(|(hits, _)| chances.pmf(hits)).sum();
            assert!(coverage >= LEAST_COVERAGE, "{runs} runs at {rate}: {coverage}");
        }
    }
}

#[test]
fn growth_intervals_cover_the_true_exponent() {
    for sizes in [3, 4, 6] {
        let coverage = share(2000, |rng| {
            let point = |power| {
                let n = 10_f64.powi(power);
                (n, n.powf(1.5) * totals(POPULATIONS[0].draw(10, rng)).ert().value)
            };
            covers(growth_exponent((1..=sizes).map(point))?, 1.5)
        });
        assert!(coverage >= LEAST_COVERAGE, "{sizes} sizes: {coverage}");
    }
}

/// What the seeds of equally good strategies have in common.
#[derive(Clone, Copy, Debug)]
enum Seeds {
    Different,
    Same,
    SameAndTelling,
}

/// How often equally good strategies get more than one place.
fn false_alarms(strategies: u64, runs: usize, seeds: Seeds, limit: f64, trials: u32) -> f64 {
    share(trials, |rng| {
        let luck: Vec<f64> = match seeds {
            Seeds::SameAndTelling => (0..runs).map(|_| exponential(rng)).collect(),
            Seeds::Different | Seeds::Same => vec![1.0; runs],
        };
        let strategy = |index: u64| {
            let score = |luck: &f64| match luck * exponential(rng) {
                length if length <= limit => {
                    Score { value: (length * 50.0).ceil(), tie_break: 0.0 }
                }
                _ => Score { value: f64::INFINITY, tie_break: rng.random_range(1..6).into() },
            };
            let first_seed = if matches!(seeds, Seeds::Different) { index << 32 } else { 0 };
            RankedSample::new((first_seed..).zip(luck.iter().map(score)).collect())
        };
        let samples: Vec<_> = (0..strategies).map(strategy).collect();
        Some(rank(&samples).iter().any(|(_, rank)| rank.is_told_apart))
    })
}

#[test]
fn two_equal_strategies_are_seldom_ranked_apart() {
    for seeds in [Seeds::Different, Seeds::Same, Seeds::SameAndTelling] {
        for (runs, limit) in [(4, 9.0), (10, 9.0), (20, 0.7), (20, 0.1), (80, 9.0), (80, 0.05)] {
            let rate = false_alarms(2, runs, seeds, limit, 2000);
            assert!(rate <= MOST_FALSE_ALARMS, "{runs} runs, {seeds:?}, limit {limit}: {rate}");
        }
    }
}

#[test]
fn many_equal_strategies_are_seldom_ranked_apart() {
    for (strategies, runs, limit) in [(5, 10, 9.0), (5, 20, 0.2), (15, 20, 9.0), (25, 10, 0.7)] {
        let rate = false_alarms(strategies, runs, Seeds::Same, limit, 600);
        assert!(rate <= MOST_FALSE_ALARMS, "{strategies} strategies, {runs} runs: {rate}");
    }
}

#[test]
fn a_strategy_four_times_slower_is_nearly_always_found_in_twenty_runs() {
    let power = share(500, |rng| {
        let samples = [1.0, 4.0].map(|mean| sample(0, (0..20).map(|_| mean * exponential(rng))));
        Some(rank(&samples).iter().any(|&(index, rank)| index == 1 && rank.is_told_apart))
    });
    assert!(power > 0.85, "{power}");
}

#[test]
fn friedmans_test_seldom_finds_equal_strategies_different() {
    // The first two shuffle, which is slow, and the others use chi-squared.
    for (instances, strategies, trials) in
        [(4, 3, 400), (9, 2, 400), (110, 2, 2000), (20, 15, 2000)]
    {
        let test = |rng: &mut Rng| {
            let row = |_| (0..strategies).map(|_| f64::from(rng.random_range(0..20))).collect();
            Friedman::test(&(0..instances).map(row).collect::<Vec<_>>())
        };
        let alarms = share(trials, |rng| {
            let test = test(rng)?;
            let ranks = || test.mean_ranks.iter().copied();
            let range = ranks().fold(0.0, f64::max) - ranks().fold(f64::MAX, f64::min);
            Some(test.p_value < ALPHA || range > test.critical_difference)
        });
        assert!(alarms <= MOST_FALSE_ALARMS, "{instances} x {strategies}: {alarms}");
    }
}

#[test]
fn predicted_speedups_are_those_of_the_distribution() {
    let mut rng = Rng::seed_from_u64(1);
    for (fixed, runs) in [(0.0, 20_000), (0.5, 20_000), (0.5, 20)] {
        let population = |rng: &mut Rng| {
            let drawn = POPULATIONS[0].draw(runs, rng);
            drawn.into_iter().map(|(length, ending)| (fixed + length, ending)).collect::<Vec<_>>()
        };
        let trials: Vec<_> =
            (0..100_000 / runs).map(|_| speedups(&population(&mut rng)).unwrap()).collect();
        for (index, walkers) in WALKERS.into_iter().enumerate() {
            let mean =
                trials.iter().map(|all| all[index].factor).sum::<f64>() / trials.len() as f64;
            let truth = (fixed + 1.0) / (fixed + 1.0 / walkers as f64);
            assert!((mean / truth - 1.0).abs() < 0.08, "{fixed}, {runs}, {walkers}: {mean}");
        }
    }
}
