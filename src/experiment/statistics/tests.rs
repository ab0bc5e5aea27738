//! Expected values are from SciPy and NumPy; each test names the function that gave them.

use super::Ending::{Censored, Failure, Success};
use super::rank_tests::SignedRank;
use super::*;

const UNSOLVED: f64 = f64::INFINITY;

/// Runs in order of length.
fn runs(solved: &[u32], unsolved: &[u32], ending: Ending) -> Vec<(f64, Ending)> {
    let solved = solved.iter().map(|&length| (f64::from(length), Success));
    let mut runs: Vec<_> = solved.chain(unsolved.iter().map(|&l| (f64::from(l), ending))).collect();
    runs.sort_by(|a, b| a.0.total_cmp(&b.0));
    runs
}

fn distribution(solved: &[u32], unsolved: &[u32], ending: Ending) -> Distribution {
    Distribution::of_lengths(&runs(solved, unsolved, ending))
}

pub(super) fn totals(runs: impl IntoIterator<Item = (f64, Ending)>) -> Totals {
    let mut totals = Totals::default();
    runs.into_iter().for_each(|(length, ending)| totals.add(length, ending));
    totals
}

/// Runs whose seeds count up from `first_seed`.
pub(super) fn sample(first_seed: u64, values: impl IntoIterator<Item = f64>) -> RankedSample {
    let scores = values.into_iter().map(|value| Score { value, tie_break: 0.0 });
    RankedSample::new((first_seed..).zip(scores).collect())
}

/// Twenty runs on the same seeds, of which some were solved and the rest ended at about `cost`.
fn partly_solved(solved: u32, cost: f64) -> RankedSample {
    let score = |run: u32| match run < solved {
        true => Score { value: scattered(run), tie_break: 0.0 },
        false => Score { value: UNSOLVED, tie_break: cost },
    };
    RankedSample::new((0..20).map(|run| (u64::from(run), score(run))).collect())
}

fn scattered(index: u32) -> f64 {
    f64::from(index * index * 37 % 1009 + 1)
}

/// Ranks by the ERT, as if an unsolved run had been as long as the longest; or else by the mean cost.
pub(super) fn rank(samples: &[RankedSample]) -> Vec<(usize, Rank)> {
    let lengths = samples.iter().flat_map(|sample| &sample.scores).map(|score| score.value);
    let longest = lengths.filter(|length| length.is_finite()).fold(0.0, f64::max);
    let merit = |sample: &RankedSample| {
        let mut totals = Totals::default();
        for score in &sample.scores {
            match score.value.is_finite() {
                true => totals.add(score.value, Ending::Success),
                false => totals.add(longest, Ending::Censored),
            }
        }
        let costs = Vec::from_iter(sample.scores.iter().map(|score| score.tie_break));
        Merit { figure: totals.ert(), fallback: [mean(&costs).value, 0.0] }
    };
    super::rank(samples, &Vec::from_iter(samples.iter().map(merit)))
}

/// Each sample's index, place and whether it is told apart from the first, from best to worst.
fn places(samples: &[RankedSample]) -> Vec<(usize, usize, bool)> {
    rank(samples).iter().map(|(index, rank)| (*index, rank.place, rank.is_told_apart)).collect()
}

#[track_caller]
fn assert_close(found: f64, expected: f64, relative: f64) {
    assert!((found / expected - 1.0).abs() <= relative, "{found} is not {expected}");
}

#[track_caller]
fn assert_near(estimate: Estimate, expected: [f64; 3], tolerance: f64) {
    for (found, expected) in [estimate.value, estimate.low, estimate.high].into_iter().zip(expected)
    {
        assert!((found - expected).abs() <= tolerance, "{estimate:?} is not near {expected}");
    }
}

/// `binomtest(k, n).proportion_ci(method="wilson")`
#[test]
fn success_intervals_match_scipy() {
    assert_near(success_rate(14, 100), [0.14, 0.085_263_436_6, 0.221_371_882_1], 1e-9);
    assert_near(success_rate(0, 10), [0.0, 0.0, 0.277_532_799_9], 1e-9);
    assert_near(success_rate(10, 10), [1.0, 0.722_467_200_1, 1.0], 1e-9);
}

/// `quantile(x, p, method="averaged_inverted_cdf")`
#[test]
fn quantiles_of_solved_runs_match_numpy() {
    let lengths = distribution(&[12, 3, 45, 7, 7, 30, 19, 88, 5, 61], &[], Failure);
    let quantiles = [0.1, 0.25, 0.5, 0.75, 0.9].map(|share| lengths.quantile(share));
    assert_eq!(quantiles, [4.0, 7.0, 15.5, 45.0, 74.5]);
}

/// `ecdf(CensoredData(solved, right=censored))`, up to the 8 in 11 runs that were solved.
#[test]
fn censored_runs_give_scipys_kaplan_meier_estimate() {
    let stairs = distribution(&[3, 5, 7, 7, 12, 19, 30, 45], &[4, 7, 20], Censored).outline();
    let expected = [0.090_909, 0.191_919, 0.393_939, 0.515_152, 0.636_364, 8.0 / 11.0];
    assert_eq!(stairs.len(), expected.len());
    for ((_, share), expected) in stairs.into_iter().zip(expected) {
        assert!((share - expected).abs() < 1e-6, "{share} is not {expected}");
    }
}

#[test]
fn a_run_that_gave_up_is_infinitely_long_and_a_stopped_one_is_only_longer() {
    let median = |ending| distribution(&[10, 20, 30, 40, 50], &[1, 2], ending).quantile(0.5);
    assert_eq!(median(Censored), 30.0);
    assert_eq!(median(Failure), 40.0);
}

#[test]
fn there_is_no_median_unless_most_runs_were_solved() {
    for ending in [Censored, Failure] {
        let lengths = distribution(&[9], &[1, 2, 3, 4, 5, 6], ending);
        assert_eq!(lengths.quantile(0.1), 9.0);
        assert_eq!(lengths.quantile(0.5), f64::INFINITY);
    }
}

/// `binomtest(1, 10, alternative="greater").proportion_ci(0.96)`, and the same with `"less"`.
#[test]
fn a_single_success_gets_exact_bounds() {
    assert_near(success_rate(1, 10), [0.1, 0.004_073_878_6, 0.411_169_344_6], 1e-9);
    assert_close(success_rate(1, 1_000_000_000).low, 4.082_2e-11, 1e-3);
}

#[test]
fn ert_and_par10_charge_for_unsolved_runs() {
    let mixed = totals(runs(&[10, 30], &[100], Censored));
    assert_eq!(mixed.ert().value, 70.0);
    assert!((mixed.par10(100.0) - 346.67).abs() < 0.005);
    assert_eq!(totals(runs(&[], &[0, 0], Failure)).ert().value, f64::INFINITY);
}

/// `bootstrap(..., paired=True, method="percentile")`, which is sound for so many runs.
#[test]
fn the_ert_interval_of_many_runs_matches_scipys_bootstrap() {
    let ending = |index| if index % 3 == 0 { Failure } else { Success };
    let many = totals((0..2000).map(|index| (scattered(index), ending(index))));
    assert_near(many.ert(), [758.18, 728.07, 790.06], 1.0);
}

/// `quantile_test(x).confidence_interval()`
#[test]
fn median_intervals_match_scipy() {
    let median = |runs| Distribution::of_costs((0..runs).map(scattered).collect()).median();
    assert_near(median(6), [241.5, 1.0, 926.0], 0.0);
    assert_near(median(10), [342.5, 38.0, 926.0], 0.0);
    assert_near(median(20), [342.5, 241.0, 604.0], 0.0);
    assert_near(median(101), [568.0, 419.0, 655.0], 0.0);
    assert_near(median(2000), [506.0, 488.0, 524.0], 0.0);
}

#[test]
fn lengths_whose_squares_leave_the_doubles_still_get_an_interval() {
    for length in [1e-300, 1e300] {
        let ert = totals([(length, Success); 20]).ert();
        assert!(ert.low < ert.value && ert.value < ert.high, "{ert:?}");
    }
}

#[test]
fn too_few_runs_bound_nothing() {
    let unbounded = Estimate { value: 5.0, low: 0.0, high: f64::INFINITY };
    assert_eq!(totals(runs(&[4, 6], &[], Failure)).ert(), unbounded);
    assert_eq!(distribution(&[3, 4, 5, 6, 7], &[], Failure).median(), unbounded);
}

/// `mannwhitneyu(a, b, method=...)`, with a `PermutationMethod`, `"exact"` and `"asymptotic"`.
#[test]
fn the_unpaired_test_matches_scipy() {
    let slow = sample(0, [7.0, 25.0, 30.0, 44.0, 61.0, 90.0, UNSOLVED, UNSOLVED, UNSOLVED]);
    let fast = sample(100, [3.0, 5.0, 7.0, 7.0, 12.0, 19.0, 30.0, UNSOLVED]);
    let tied = slow.against(&fast, ALPHA);
    assert_close(tied.p_value, 0.024_598_930_481, 1e-9);
    assert_close(tied.win_rate, 1.0 - 59.0 / 72.0, 1e-9);
    assert!(!tied.is_paired);

    let p_value = |ours: u32, theirs: u32, shift: f64| {
        let behind = sample(0, (0..ours).map(|index| scattered(index) + shift));
        behind.against(&sample(1000, (ours..ours + theirs).map(scattered)), ALPHA).p_value
    };
    assert_close(p_value(12, 13, 300.5), 0.004_504_740_111, 1e-9);
    assert_close(p_value(60, 50, 150.0), 0.025_739_119_631, 1e-8);
}

/// `fisher_exact([[8, 12], [0, 20]])`
#[test]
fn successes_against_none_give_fishers_exact_test() {
    let some = sample(100, (0..20).map(|run| if run < 8 { f64::from(run) } else { UNSOLVED }));
    assert_close(partly_solved(0, 0.0).against(&some, ALPHA).p_value, 0.003_276_003_276, 1e-9);
}

/// `wilcoxon(r[:n] - r[n:], method=..., correction=True)` with `r = rankdata(a + b)`, by a
/// `PermutationMethod` and `"asymptotic"`; and `binomtest(60, 100)`.
#[test]
fn the_paired_test_matches_scipy() {
    let test = |runs: u32| {
        let ours = (0..runs).map(|index| scattered(index) + (scattered(index + 7) / 3.0).floor());
        sample(0, ours).against(&sample(0, (0..runs).map(|index| scattered(index) + 100.0)), ALPHA)
    };
    assert!(test(12).is_paired);
    assert_close(test(12).p_value, 0.078_125, 1e-12);
    assert_close(test(200).p_value, 5.561_688e-15, 0.03);

    let signs = SignedRank::new((0..100).map(|pair| if pair < 60 { 1 } else { -1 }));
    assert_close(signs.run().p_value, 0.056_887_9, 0.02);
}

#[test]
fn shared_seeds_reveal_a_small_and_steady_lead() {
    let lengths = |factor: f64| (0..12).map(move |index| scattered(index) * factor);
    let best = || sample(0, lengths(1.0));
    assert_eq!(places(&[best(), sample(0, lengths(1.2))]), [(0, 1, false), (1, 2, true)]);
    assert_eq!(places(&[best(), sample(50, lengths(1.2))]), [(0, 1, false), (1, 2, false)]);
}

/// The smallest of m p-values is multiplied by m, the next by m - 1; none falls below an earlier.
#[test]
fn holms_correction_steps_down() {
    let mut p_values = [0.04, 0.001, 0.03, 0.6];
    ranking::holm(p_values.iter_mut().collect(), 4.0);
    assert_eq!(p_values, [0.09, 0.004, 0.09, 0.6]);
}

#[test]
fn strategies_that_chance_could_swap_are_not_told_apart() {
    let shifted = |seed, by: f64| sample(seed, (0..30).map(|index| scattered(index) + by));
    let never = || sample(0, [UNSOLVED; 30]);
    let samples = [never(), shifted(0, 5.0), shifted(100, 2000.0), shifted(200, 0.0), never()];
    let expected = [(3, 1, false), (1, 2, false), (2, 3, true), (0, 4, true), (4, 4, true)];
    assert_eq!(places(&samples), expected);
}

#[test]
fn a_single_run_is_not_told_apart_however_far_behind() {
    let around = |seed, least: f64| sample(seed, (0..30).map(|run| least + f64::from(run)));
    let samples = [around(0, 0.0), around(100, 50.0), sample(200, [500.0])];
    assert_eq!(places(&samples), [(0, 1, false), (1, 2, true), (2, 3, false)]);
    assert!(rank(&samples)[2].1.lacks_runs);
}

#[test]
fn ten_runs_set_a_far_slower_strategy_apart_from_any_number_of_others() {
    for variants in [1, 4, 24, 300] {
        let variant = |index: u32| sample(0, (0..10).map(|run| scattered(index * 10 + run)));
        let mut samples: Vec<_> = (0..variants).map(variant).collect();
        samples.push(sample(0, (0..10).map(|run| 25_000.0 + scattered(run))));
        let (index, last) = *rank(&samples).last().unwrap();
        assert_eq!(index, variants as usize);
        // Past 96 strategies, no ten runs outweigh the number of pairs.
        assert_eq!(last.lacks_runs, variants > 96);
        assert_ne!(last.is_told_apart, last.lacks_runs);
    }
}

#[test]
fn eight_successes_in_twenty_are_apart_from_none() {
    // Whatever the costs of the unsolved runs, and however many strategies solved none.
    for (cost, others) in [(1.0, 1), (5.0, 1), (5.0, 14), (9.0, 40)] {
        let mut samples = vec![partly_solved(8, 5.0)];
        samples.extend((0..others).map(|_| partly_solved(0, cost)));
        assert_eq!(places(&samples)[0].0, 0);
        assert!(places(&samples)[1..].iter().all(|place| place.2), "{cost}, {others}");
    }
}

#[test]
fn strategies_that_solve_nothing_are_told_apart_by_cost() {
    let ranks = rank(&[partly_solved(0, 90.0), partly_solved(0, 2.0)]);
    assert_eq!((ranks[1].0, ranks[1].1.place), (0, 2));
    assert!(ranks[1].1.against_best.unwrap().breaks_ties);
}

#[test]
fn a_worse_mean_of_better_single_runs_is_told_apart_only_by_its_interval() {
    let steady = || sample(0, (0..200).map(|run| 1000.0 + f64::from(run)));
    let noisy = |long| sample(0, (0..200).map(|run| if run < 160 { 10.0 } else { long }));
    assert_eq!(places(&[noisy(6000.0), steady()]), [(1, 1, false), (0, 2, false)]);
    assert_eq!(places(&[noisy(90_000.0), steady()]), [(1, 1, false), (0, 2, true)]);
}

/// `scipy.stats.ttest_1samp([1, 2, 4, 9], 0).confidence_interval()`
#[test]
fn the_interval_of_a_mean_is_students() {
    assert_near(mean(&[1.0, 2.0, 4.0, 9.0]), [4.0, -1.663_1, 9.663_1], 1e-3);
}

/// Two of the twenty ways to split six runs are as one-sided as this.
#[test]
fn three_runs_each_prove_nothing() {
    let (_, second) = rank(&[sample(0, [5.0; 3]), sample(0, [UNSOLVED; 3])])[1];
    assert!(!second.is_told_apart && second.lacks_runs);
    assert_close(second.p_value.unwrap(), 0.1, 1e-9);
    assert_eq!(runs_needed(2), 4);
}

/// `friedmanchisquare`, and for few instances `permutation_test` of its statistic.
#[test]
fn friedmans_test_matches_scipy() {
    let result = |i: u32, j: u32| ((scattered(4 * i + j) + f64::from(60 * j)) / 100.0).floor();
    let many: Vec<Vec<f64>> = (0..60).map(|i| (0..4).map(|j| result(i, j)).collect()).collect();
    let test = Friedman::test(&many).unwrap();
    assert_close(test.p_value, 0.090_962_804_219, 1e-9);
    assert_close(test.mean_ranks[0], 2.275, 1e-12);

    let few = [[1, 2, 3], [1, 3, 2], [1, 2, 2], [2, 1, 3], [1, 2, 3]];
    let few = few.map(|row| row.map(f64::from).to_vec());
    assert_close(Friedman::test(&few).unwrap().p_value, 0.054_012, 0.1);
    assert_eq!(Friedman::test(&vec![vec![1.0; 4]; 60]).unwrap().p_value, 1.0);
}

/// The races of all `itertools.combinations` of the runs.
#[test]
fn speedups_match_trying_every_race() {
    let [two, eight, many] =
        speedups(&runs(&[3, 7, 7, 12, 30, 45], &[5, 19, 50, 50], Censored)).unwrap();
    assert_close(two.factor, 1.845_579_078_456, 1e-9);
    assert_close(eight.factor, 10.0, 1e-9);
    assert!(many.is_extrapolated && !eight.is_extrapolated);
}

#[test]
fn walkers_gain_nothing_where_every_run_takes_as_long() {
    let factors = speedups(&runs(&[70; 20], &[], Censored)).unwrap().map(|each| each.factor);
    assert_eq!(factors, [1.0; 3]);
}

/// `linregress(log(n), log(cost))`, with Student's t on its standard error.
#[test]
fn the_growth_exponent_matches_scipy() {
    let costs =
        [(10.0, 31.0), (100.0, 520.0), (1e3, 4100.0), (1e4, 69_000.0), (1e5, f64::INFINITY)];
    let exponent = growth_exponent(costs.into_iter()).unwrap();
    assert_near(exponent, [1.093_924_27, 0.893_989_57, 1.293_858_97], 1e-6);
    assert_eq!(growth_exponent(costs[3..].iter().copied()), None);
}
