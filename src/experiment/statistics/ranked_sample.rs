//! One strategy's runs from best to worst, and the test of them against another's.

use std::cmp::Ordering;

use super::ALPHA;
use super::rank_tests::{RankSum, SignedRank, TestResult, Tie};

/// How well a run did; less is better.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Score {
    /// Its cost; or its length, which is infinite if it was not solved.
    pub value: f64,
    /// What tells runs of equal value apart: the cost of an unsolved run.
    pub tie_break: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ties {
    Kept,
    Broken,
}

impl Score {
    pub(super) fn compare(&self, other: &Self, ties: Ties) -> Ordering {
        // Unlike `total_cmp`, this takes 0.0 and -0.0 for one number. No score is NaN.
        let order = |a: f64, b: f64| a.partial_cmp(&b).unwrap_or(Ordering::Equal);
        match order(self.value, other.value) {
            Ordering::Equal if ties == Ties::Broken => order(self.tie_break, other.tie_break),
            order => order,
        }
    }
}

/// The outcome of a test of one strategy against a rival.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Comparison {
    /// Two-sided.
    pub p_value: f64,
    /// Whether its runs tend to be worse than the rival's.
    pub is_behind: bool,
    /// The chance that a run beats one of the rival's, a tie counting half.
    pub win_rate: f64,
    /// Whether runs were paired by their seed.
    pub is_paired: bool,
    /// Whether too few runs were solved to decide, so that the costs of the others did.
    pub breaks_ties: bool,
}

impl Comparison {
    pub(crate) fn is_significantly_behind(&self) -> bool {
        self.is_behind && self.p_value < ALPHA
    }

    pub(crate) fn is_significantly_ahead(&self) -> bool {
        !self.is_behind && self.p_value < ALPHA
    }
}

/// The runs of one strategy, from best to worst.
pub(crate) struct RankedSample {
    pub(super) scores: Vec<Score>,
    /// Each run's seed and its place among the scores, in the order of the seeds.
    seeds: Vec<(u64, usize)>,
}

/// The runs of two samples, ranked together.
struct Pooled {
    ties: Vec<Tie>,
    /// Doubled ranks, in the order of each sample's scores.
    our_ranks: Vec<i64>,
    their_ranks: Vec<i64>,
}

impl RankedSample {
    /// From each run's seed and score. There is at least one run.
    pub(crate) fn new(mut runs: Vec<(u64, Score)>) -> Self {
        runs.sort_unstable_by(|a, b| a.1.compare(&b.1, Ties::Broken));
        let mut seeds: Vec<_> = runs.iter().map(|&(seed, _)| seed).zip(0..).collect();
        seeds.sort_unstable();
        Self { scores: runs.into_iter().map(|(_, score)| score).collect(), seeds }
    }

    /// The score of every run, if they all have the same.
    pub(super) fn constant(&self) -> Option<Score> {
        self.scores.first().copied().filter(|first| Some(first) == self.scores.last())
    }

    /// Tests whether this sample differs from `rival`.
    ///
    /// Ranks give only so many p-values, and ties fewer. So this takes the first test that could
    /// fall below `level` at all: the paired one before the unpaired, and both with unsolved runs
    /// tied before both with them ordered by cost. The choice never looks at which side is ahead.
    pub(super) fn against(&self, rival: &Self, level: f64) -> Comparison {
        let pairs = self.pairs(rival);
        let mut finest: Option<(f64, Ties)> = None;
        for ties in [Ties::Kept, Ties::Broken] {
            let pooled = self.pooled(rival, ties);
            let unpaired = RankSum::new(&pooled.ties);
            let difference = |&(ours, theirs): &(usize, usize)| {
                pooled.our_ranks[ours] - pooled.their_ranks[theirs]
            };
            let paired = SignedRank::new(pairs.iter().map(difference));
            if paired.least_p() < level {
                return Comparison { is_paired: true, ..comparison(paired.run(), &unpaired, ties) };
            }
            let least_p = unpaired.least_p();
            if least_p < level {
                return comparison(unpaired.run(), &unpaired, ties);
            }
            if finest.is_none_or(|(finest_p, _)| least_p < finest_p) {
                finest = Some((least_p, ties));
            }
        }
        let ties = finest.map_or(Ties::Kept, |(_, ties)| ties);
        let pooled = self.pooled(rival, ties);
        let unpaired = RankSum::new(&pooled.ties);
        comparison(unpaired.run(), &unpaired, ties)
    }

    /// The places of the runs that share a seed; none unless most runs of both samples do.
    fn pairs(&self, rival: &Self) -> Vec<(usize, usize)> {
        // A spreadsheet may have rounded many seeds to one, which then names no run.
        let is_ambiguous = |sample: &Self| sample.seeds.windows(2).any(|two| two[0].0 == two[1].0);
        if is_ambiguous(self) || is_ambiguous(rival) {
            return Vec::new();
        }
        let mut pairs = Vec::new();
        let mut theirs = rival.seeds.iter().peekable();
        for &(seed, place) in &self.seeds {
            while theirs.next_if(|run| run.0 < seed).is_some() {}
            pairs.extend(theirs.next_if(|run| run.0 == seed).map(|run| (place, run.1)));
        }
        let most_runs = self.seeds.len().max(rival.seeds.len());
        if 4 * pairs.len() >= 3 * most_runs { pairs } else { Vec::new() }
    }

    fn pooled(&self, rival: &Self, ties: Ties) -> Pooled {
        let (mut ours, mut theirs) = (&self.scores[..], &rival.scores[..]);
        let mut pooled = Pooled {
            ties: Vec::with_capacity(ours.len() + theirs.len()),
            our_ranks: Vec::with_capacity(ours.len()),
            their_ranks: Vec::with_capacity(theirs.len()),
        };
        while let Some(best) =
            ours.first().into_iter().chain(theirs.first()).min_by(|a, b| a.compare(b, ties))
        {
            let tied = |scores: &[Score]| {
                scores.iter().take_while(|score| score.compare(best, ties).is_eq()).count()
            };
            let (of_ours, of_theirs) = (tied(ours), tied(theirs));
            let ahead = pooled.our_ranks.len() + pooled.their_ranks.len();
            let rank = (2 * ahead + of_ours + of_theirs + 1) as i64;
            pooled.our_ranks.extend(std::iter::repeat_n(rank, of_ours));
            pooled.their_ranks.extend(std::iter::repeat_n(rank, of_theirs));
            pooled.ties.push(Tie { ours: of_ours as u64, theirs: of_theirs as u64 });
            (ours, theirs) = (&ours[of_ours..], &theirs[of_theirs..]);
        }
        pooled
    }
}

fn comparison(result: TestResult, ranks: &RankSum, ties: Ties) -> Comparison {
    Comparison {
        p_value: result.p_value,
        is_behind: result.is_behind,
        win_rate: ranks.win_rate(),
        is_paired: false,
        breaks_ties: ties == Ties::Broken,
    }
}
