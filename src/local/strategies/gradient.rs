//! The gradient heuristic (Sosic and Gu).

use qsolve::Stop;
use qsolve::local::{Key, LocalSearch, Move, Problem, Sampling, Settings, Walk};
use qsolve::model::MoveKind;

/// In a sweep, a variable that finds no gain in so many tries waits for the next.
const TRIES_A_VARIABLE: u64 = 64;

pub(crate) struct Gradient;

impl LocalSearch for Gradient {
    const NAME: &str = "gradient";
    const SUMMARY: &str = "Passes over conflicted variables, makes any move that lowers the cost, and starts afresh when none does";
    // Its classical form swaps, so `textbook` must leave the moves as they are.
    const KEYS: &[Key] = &[MoveKind::KEY];

    fn search<P: Problem>(settings: &Settings, walk: &mut Walk<P>) -> Result<(), Stop> {
        if settings.flag("textbook") {
            while pass_over_pairs(walk)? {}
            return Ok(());
        }
        while walk.sweep(Sampling::new(1, TRIES_A_VARIABLE), |delta, _| delta < 0.0)?.made > 0 {}
        let mut suspects = Vec::new();
        loop {
            if !pass_over_suspects(walk, &mut suspects)? {
                // A suspect's counterpart may have the move that the suspect lacks.
                walk.rescan()?;
                if !pass_over_suspects(walk, &mut suspects)? {
                    return Ok(());
                }
            }
        }
    }
}

/// The classical pass: every pair in order, if either of the two is conflicted. Tells whether it
/// lowered the cost.
fn pass_over_pairs<P: Problem>(walk: &mut Walk<P>) -> Result<bool, Stop> {
    let before = walk.cost();
    for variable in 0..walk.values().len() {
        // Pairs that are passed over count as no work, but they take time.
        walk.check_budget()?;
        for choice in 0..walk.choices() {
            let Some(candidate) = walk.nth_move_of(variable, choice) else { continue };
            let (a, b) = candidate.ends();
            let is_repeat = b < a && matches!(candidate, Move::Swap(..) | Move::Reverse(..));
            if !is_repeat && (walk.error(a) > 0.0 || walk.error(b) > 0.0) {
                take_if_better(walk, candidate)?;
            }
        }
    }
    Ok(walk.cost() < before)
}

/// Visits only the suspects, and leaves each as soon as it is free of conflict.
fn pass_over_suspects<P: Problem>(
    walk: &mut Walk<P>,
    suspects: &mut Vec<u32>,
) -> Result<bool, Stop> {
    let (before, choices) = (walk.cost(), walk.choices());
    suspects.clear();
    suspects.extend(walk.suspects().map(|variable| variable as u32));
    for variable in suspects.iter().map(|&variable| variable as usize) {
        if walk.error(variable) <= 0.0 {
            continue;
        }
        let first = walk.generator().below(choices);
        for choice in (first..choices).chain(0..first) {
            if let Some(candidate) = walk.nth_move_of(variable, choice)
                && take_if_better(walk, candidate)?
                && walk.error(variable) <= 0.0
            {
                break;
            }
        }
    }
    Ok(walk.cost() < before)
}

#[inline(always)]
fn take_if_better<P: Problem>(walk: &mut Walk<P>, candidate: Move) -> Result<bool, Stop> {
    let is_better = walk.delta(candidate)? < 0.0;
    if is_better {
        walk.apply(candidate)?;
    }
    Ok(is_better)
}
