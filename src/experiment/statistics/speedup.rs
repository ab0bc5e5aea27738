//! What independent walkers would gain: the race of k runs ends with the first that is solved.

use super::Ending;

/// The numbers of walkers for which a report predicts the speed-up.
pub(crate) const WALKERS: [usize; 3] = [2, 8, 64];

/// Fewer solved runs than this show no distribution.
const FEWEST_SUCCESSES: usize = 5;

/// How many times sooner some walkers find a solution than one does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Speedup {
    pub factor: f64,
    /// Whether there are more walkers than runs, so that the factor rests on a model.
    pub is_extrapolated: bool,
}

/// The speed-up of each number of [`WALKERS`], from runs in order of length.
pub(crate) fn speedups(sorted: &[(f64, Ending)]) -> Option<[Speedup; WALKERS.len()]> {
    let successes = sorted.iter().filter(|(_, ending)| *ending == Ending::Success).count();
    if successes < FEWEST_SUCCESSES {
        return None;
    }
    let (runs, alone) = (sorted.len(), race_length(sorted, 1));
    let length = |walkers: usize| {
        if walkers <= runs {
            return race_length(sorted, walkers);
        }
        // Beyond the shortest run, assume a fixed part, and an exponential one that walkers divide.
        let shortest = race_length(sorted, runs);
        let fixed = (shortest - (alone - shortest) / (runs - 1) as f64).clamp(0.0, shortest);
        fixed + (shortest - fixed) * runs as f64 / walkers as f64
    };
    (alone > 0.0).then(|| {
        WALKERS.map(|walkers| Speedup {
            factor: alone / length(walkers),
            is_extrapolated: walkers > runs,
        })
    })
}

/// The expected running time of a race that starts again if no walker solves, over all ways to
/// pick its walkers from the runs.
fn race_length(sorted: &[(f64, Ending)], walkers: usize) -> f64 {
    let runs = sorted.len();
    // The chance that every walker is one of `some` given runs.
    let mut all_among = vec![0.0; runs + 1];
    all_among[runs] = 1.0;
    for some in (walkers..runs).rev() {
        all_among[some] = all_among[some + 1] * (some + 1 - walkers) as f64 / (some + 1) as f64;
    }
    let (mut solved, mut ended_unsolved) = (0, 0);
    let (mut now, mut expected) = (0.0, 0.0);
    for &(length, ending) in sorted {
        let goes_on = all_among[runs - solved] - all_among[ended_unsolved];
        expected += goes_on * (length - now);
        now = length;
        if ending == Ending::Success {
            solved += 1;
        } else {
            ended_unsolved += 1;
        }
    }
    expected / (1.0 - all_among[ended_unsolved])
}
