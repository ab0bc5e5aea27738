//! Min-conflicts (Minton, Johnston, Philips and Laird).

use qsolve::Stop;
use qsolve::local::{Key, LocalSearch, Move, Problem, Sampling, Settings, Stall, Walk};

/// Moves are sampled and compared this many at a time, so that their cache misses overlap.
const COMPARED_AT_ONCE: usize = 4;
/// A sweep overlaps the misses of different variables, so it gains by judging sooner.
const COMPARED_IN_A_SWEEP: u64 = 2;

pub(crate) struct MinConflicts;

impl LocalSearch for MinConflicts {
    const NAME: &str = "min-conflicts";
    const SUMMARY: &str =
        "Takes a conflicted variable and makes its least-conflicting move, ties at random";
    const KEYS: &[Key] = &[
        Key::real("noise", 0.0..=1.0, "0", "the chance of a random move instead"),
        Key::whole(
            "sample",
            1..=1_000_000_000,
            "64",
            "the most moves tried for one variable; sampling ends early at a gain",
        )
        .or("all")
        .textbook("all"),
        Stall::key("variables taken without a new lowest cost before a restart; auto is 2N + 20"),
    ];

    fn search<P: Problem>(settings: &Settings, walk: &mut Walk<P>) -> Result<(), Stop> {
        let noise = settings.real("noise");
        let sample =
            settings.optional_whole("sample").filter(|&sample| sample < walk.choices() as u64);
        if let Some(sample) = sample.filter(|_| noise == 0.0) {
            let sampling = Sampling::new(sample.min(COMPARED_IN_A_SWEEP), sample);
            while walk.sweep(sampling, |delta, _| delta < 0.0)?.made > 0 {}
        }
        let mut stall = Stall::new(settings, 2 * walk.values().len() as u64 + 20);
        loop {
            if sample.is_none() {
                walk.rescan()?;
            }
            let variable = walk.conflicted_variable();
            let chosen = match sample {
                _ if noise > 0.0 && walk.random() < noise => Some(any_move(walk, variable)),
                Some(sample) => best_sampled(walk, variable, sample)?,
                None => best_of_all(walk, variable)?,
            };
            if let Some(chosen) = chosen {
                walk.apply(chosen)?;
            }
            if stall.is_stuck_at(walk.cost()) {
                return Ok(());
            }
        }
    }
}

fn any_move<P: Problem>(walk: &mut Walk<P>, variable: usize) -> Move {
    let choices = walk.choices();
    loop {
        let choice = walk.generator().below(choices);
        if let Some(chosen) = walk.nth_move_of(variable, choice) {
            return chosen;
        }
    }
}

/// Staying is a choice too, and ties with the moves that leave the cost as it is.
fn best_of_all<P: Problem>(walk: &mut Walk<P>, variable: usize) -> Result<Option<Move>, Stop> {
    let (mut best, mut lowest, mut ties) = (None, 0.0, 1);
    for choice in 0..walk.choices() {
        let Some(candidate) = walk.nth_move_of(variable, choice) else { continue };
        let delta = walk.delta(candidate)?;
        if delta <= lowest {
            ties = if delta < lowest { 1 } else { ties + 1 };
            lowest = delta;
            if walk.generator().below(ties) == 0 {
                best = Some(candidate);
            }
        }
    }
    Ok(best)
}

fn best_sampled<P: Problem>(
    walk: &mut Walk<P>,
    variable: usize,
    sample: u64,
) -> Result<Option<Move>, Stop> {
    let (mut best, mut lowest) = (None, 0.0);
    let mut left = sample as usize;
    while left > 0 && lowest == 0.0 {
        let mut candidates = [Move::Swap(variable, variable); COMPARED_AT_ONCE];
        let candidates = &mut candidates[..left.min(COMPARED_AT_ONCE)];
        candidates.fill_with(|| walk.random_move_of(variable));
        for &candidate in &*candidates {
            let delta = walk.delta(candidate)?;
            // Candidates come in random order, so the last of several ties is a random one.
            if delta <= lowest {
                (best, lowest) = (Some(candidate), delta);
            }
        }
        left -= candidates.len();
    }
    Ok(best)
}
