//! Wilcoxon's two tests, which are exact for small samples, ties included.
//!
//! Ranks are doubled here, so that the mean rank of a tie is a whole number.

use statrs::function::erf::erfc;
use statrs::function::factorial::ln_binomial;

/// The most differences for which the signed-rank test counts every choice of signs.
const MOST_EXACT_DIFFERENCES: usize = 50;

/// The most work for which the rank-sum test counts every split: 14 runs a side without ties, and
/// any number where all but 20 tie.
const MOST_EXACT_WORK: u64 = 330_000;

/// The two-sided result of a test of our runs against theirs.
#[derive(Clone, Copy, Debug)]
pub(super) struct TestResult {
    pub p_value: f64,
    /// Whether our runs tend to have the later ranks.
    pub is_behind: bool,
}

/// How many runs of each side share one rank.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tie {
    pub ours: u64,
    pub theirs: u64,
}

impl Tie {
    pub(super) fn size(self) -> u64 {
        self.ours + self.theirs
    }
}

/// The signed-rank test for pairs of runs.
pub(super) struct SignedRank(Vec<i64>);

impl SignedRank {
    /// From our rank less theirs, in each pair.
    pub(super) fn new(differences: impl Iterator<Item = i64>) -> Self {
        Self(differences.filter(|&difference| difference != 0).collect())
    }

    /// The p-value if every difference had the same sign.
    pub(super) fn least_p(&self) -> f64 {
        (2.0 * 0.5_f64.powf(self.0.len() as f64)).min(1.0)
    }

    pub(super) fn run(&self) -> TestResult {
        // Differences of ranks are small, so counting them is quicker than sorting them.
        let largest = self.0.iter().map(|difference| difference.unsigned_abs()).max().unwrap_or(0);
        let mut by_size = vec![Tie { ours: 0, theirs: 0 }; largest as usize + 1];
        for &difference in &self.0 {
            let tie = &mut by_size[difference.unsigned_abs() as usize];
            tie.ours += u64::from(difference > 0);
            tie.theirs += u64::from(difference < 0);
        }
        let mut ranks = Vec::with_capacity(self.0.len());
        let mut positive = 0;
        for tie in by_size.into_iter().filter(|tie| tie.size() > 0) {
            let rank = 2 * ranks.len() + tie.size() as usize + 1;
            ranks.resize(ranks.len() + tie.size() as usize, rank);
            positive += rank * tie.ours as usize;
        }
        let negative = ranks.iter().sum::<usize>() - positive;
        let p_value = if ranks.len() <= MOST_EXACT_DIFFERENCES {
            2.0 * chance_of_sum_up_to(positive.min(negative), &ranks)
        } else {
            let variance = ranks.iter().map(|&rank| (rank as f64).powi(2)).sum::<f64>() / 4.0;
            // The sum moves in steps of the least rank, and continuity is corrected by half a step.
            normal_p((positive.abs_diff(negative) as f64 - ranks[0] as f64) / 2.0, variance)
        };
        TestResult { p_value: p_value.min(1.0), is_behind: positive > negative }
    }
}

/// The chance that the ranks which win a coin toss add up to `most` or less.
fn chance_of_sum_up_to(most: usize, ranks: &[usize]) -> f64 {
    let mut ways = vec![0.0; most + 1];
    ways[0] = 1.0;
    for &rank in ranks {
        for sum in (rank..=most).rev() {
            ways[sum] += ways[sum - rank];
        }
    }
    ways.iter().sum::<f64>() * 0.5_f64.powi(ranks.len() as i32)
}

/// The rank-sum test, also named after Mann and Whitney, for independent runs.
pub(super) struct RankSum<'a> {
    /// From best to worst.
    ties: &'a [Tie],
    ours: u64,
    runs: u64,
}

impl<'a> RankSum<'a> {
    pub(super) fn new(ties: &'a [Tie]) -> Self {
        let ours = ties.iter().map(|tie| tie.ours).sum();
        Self { ties, ours, runs: ties.iter().map(|tie| tie.size()).sum() }
    }

    /// The chance that a run of ours beats one of theirs, ties as half: Vargha and Delaney's A.
    pub(super) fn win_rate(&self) -> f64 {
        0.5 - self.excess() / (2.0 * self.ours as f64 * (self.runs - self.ours) as f64)
    }

    /// The p-value if one side had all the best runs.
    pub(super) fn least_p(&self) -> f64 {
        let ln_ways_to_lead = |mut leading: u64| {
            for tie in self.ties {
                if leading <= tie.size() {
                    return ln_binomial(tie.size(), leading);
                }
                leading -= tie.size();
            }
            0.0
        };
        let ln_ways = ln_ways_to_lead(self.ours).min(ln_ways_to_lead(self.runs - self.ours));
        (2.0 * (ln_ways - ln_binomial(self.runs, self.ours)).exp()).min(1.0)
    }

    pub(super) fn run(&self) -> TestResult {
        let p_value = self.exact_p().unwrap_or_else(|| self.approximate_p());
        TestResult { p_value: p_value.min(1.0), is_behind: self.excess() > 0.0 }
    }

    fn ranked_ties(&self) -> impl Iterator<Item = (u64, Tie)> {
        self.ties.iter().scan(0, |ahead, &tie| {
            let rank = 2 * *ahead + tie.size() + 1;
            *ahead += tie.size();
            Some((rank, tie))
        })
    }

    fn our_sum(&self) -> u64 {
        self.ranked_ties().map(|(rank, tie)| rank * tie.ours).sum()
    }

    /// Our rank sum less what chance would give.
    fn excess(&self) -> f64 {
        self.our_sum() as f64 - (self.ours * (self.runs + 1)) as f64
    }

    fn approximate_p(&self) -> f64 {
        let (ours, runs) = (self.ours as f64, self.runs as f64);
        let sizes = self.ties.iter().map(|tie| tie.size() as f64);
        let tied: f64 = sizes.map(|size| size.powi(3) - size).sum();
        let variance = ours * (runs - ours) / 3.0 * (runs + 1.0 - tied / (runs * (runs - 1.0)));
        normal_p(self.excess().abs() - 1.0, variance).max(self.least_p())
    }

    /// Counts the splits of the runs by their rank sum. The largest tie, which is often all the
    /// unsolved runs, stays out of the table and only makes up the number.
    fn exact_p(&self) -> Option<f64> {
        let (filler_rank, filler) = self.ranked_ties().max_by_key(|(_, tie)| tie.size())?;
        let rest = self.runs - filler.size();
        if rest == 0 {
            return Some(1.0);
        }
        // Either side gives the same p-value, and the smaller one the smaller table.
        let (side, observed) = match self.runs - self.ours {
            theirs if theirs < self.ours => (theirs, self.runs * (self.runs + 1) - self.our_sum()),
            _ => (self.ours, self.our_sum()),
        };
        let others = || self.ranked_ties().filter(|&(rank, _)| rank != filler_rank);
        let (lowest, highest) = (others().next()?.0, others().last()?.0);
        let most = side.min(rest);
        if (rest * most).saturating_mul(most * (highest - lowest + 1)) > MOST_EXACT_WORK {
            return None;
        }
        let offsets = others().flat_map(|(rank, tie)| (0..tie.size()).map(move |_| rank - lowest));
        let table = subsets_by_size_and_sum(offsets, most as usize, (highest - lowest) as usize);

        let ln_splits = ln_binomial(self.runs, side);
        let (mut at_most, mut at_least) = (0.0, 0.0);
        for (taken, ways_by_sum) in (0..).zip(&table) {
            let chance = (ln_binomial(filler.size(), side - taken) - ln_splits).exp();
            let least_sum = taken * lowest + (side - taken) * filler_rank;
            for (sum, ways) in (least_sum..).zip(ways_by_sum) {
                at_most += if sum <= observed { chance * ways } else { 0.0 };
                at_least += if sum >= observed { chance * ways } else { 0.0 };
            }
        }
        Some(2.0 * f64::min(at_most, at_least))
    }
}

/// `table[size][sum]` counts the subsets of rising `values` that have that size and sum.
fn subsets_by_size_and_sum(
    values: impl Iterator<Item = u64>,
    most: usize,
    largest: usize,
) -> Vec<Vec<f64>> {
    let mut table: Vec<Vec<f64>> = (0..=most).map(|size| vec![0.0; size * largest + 1]).collect();
    table[0][0] = 1.0;
    for (seen, value) in values.map(|value| value as usize).enumerate() {
        for size in (0..most.min(seen + 1)).rev() {
            let (smaller, larger) = table.split_at_mut(size + 1);
            for (with, without) in
                larger[0][value..].iter_mut().zip(&smaller[size][..=size * value])
            {
                *with += without;
            }
        }
    }
    table
}

/// The two-sided chance of a normal variable lying `distance` or more from its mean.
fn normal_p(distance: f64, variance: f64) -> f64 {
    if distance > 0.0 { erfc(distance / (2.0 * variance).sqrt()) } else { 1.0 }
}
