//! Tabu search.

use std::collections::VecDeque;

use qsolve::Stop;
use qsolve::local::{Key, LocalSearch, Move, Problem, Scope, Settings, Stall, Walk};

pub(crate) struct Tabu;

impl LocalSearch for Tabu {
    const NAME: &str = "tabu";
    const SUMMARY: &str =
        "Makes the best move that undoes no recent one, unless it beats the best state so far";
    const KEYS: &[Key] = &[
        Key::whole(
            "tenure",
            0..=10_000,
            "10",
            "steps for which a variable may not return to a value that it left",
        ),
        Scope::KEY,
        Key::whole("sample", 1..=1_000_000_000, "256", "moves compared at each step")
            .or("all")
            .textbook("all"),
        Stall::key("steps without a new lowest cost before a restart; auto is 50N"),
    ];

    fn search<P: Problem>(settings: &Settings, walk: &mut Walk<P>) -> Result<(), Stop> {
        let (scope, sample) = (Scope::of(settings), settings.optional_whole("sample"));
        let tenure = settings.whole("tenure") as usize;
        // For each recent step, the (variable, value) pairs that it gave up.
        let mut recent: VecDeque<Option<[(usize, u32); 2]>> = VecDeque::with_capacity(tenure + 1);
        let mut stall = Stall::new(settings, 50 * walk.values().len() as u64);
        loop {
            let record_below = walk.best_cost() - walk.cost();
            let is_banned = |pair| recent.iter().flatten().any(|given_up| given_up.contains(&pair));
            let best = walk.best_move(scope, sample, |values, candidate, delta| {
                delta < record_below || !arrivals(candidate, values).into_iter().any(is_banned)
            })?;
            let held = |(variable, _): (usize, u32)| (variable, walk.values()[variable]);
            // If every move is banned, time passes all the same, and the oldest ban lapses.
            recent.push_front(best.map(|(chosen, _)| arrivals(chosen, walk.values()).map(held)));
            recent.truncate(tenure);
            if let Some((chosen, _)) = best {
                walk.apply(chosen)?;
            }
            if stall.is_stuck_at(walk.cost()) {
                return Ok(());
            }
        }
    }
}

/// The (variable, value) pairs that a move would bring about at its two ends.
#[inline(always)]
fn arrivals(change: Move, values: &[u32]) -> [(usize, u32); 2] {
    let (a, b) = change.ends();
    match change {
        Move::Assign(_, value) => [(a, value); 2],
        Move::Insert(..) => [(a, values[if a < b { a + 1 } else { a - 1 }]), (b, values[a])],
        _ => [(a, values[b]), (b, values[a])],
    }
}
