//! Late acceptance hill climbing (Burke and Bykov).

use qsolve::Stop;
use qsolve::local::{Key, LocalSearch, Problem, Scope, Settings, Shape, Stall, Walk};

const FIRST_HISTORY: u64 = 8;
const LONGEST_HISTORY: u64 = 1 << 20;
/// Filling in so many entries of the history counts as one evaluation.
const ENTRIES_AN_EVALUATION: u64 = 32;

pub(crate) struct LateAcceptance;

impl LocalSearch for LateAcceptance {
    const NAME: &str = "late-acceptance";
    const SUMMARY: &str =
        "Takes a move that leaves the cost no higher than it is now, or than it was some tries ago";
    const KEYS: &[Key] = &[
        Key::whole(
            "history",
            1..=100_000_000,
            "auto",
            "how many tries ago; 1 is a plain descent, and auto is 8 and doubles at each restart, up to N times the number of moves",
        )
        .or("auto")
        .textbook("1000"),
        Scope::KEY,
        Stall::key(
            "tries without a new lowest cost before a restart; auto grows with N and the history",
        ),
    ];

    fn requires(settings: &Settings, _: Shape) -> Result<u64, String> {
        Ok(size_of::<f64>() as u64 * settings.optional_whole("history").unwrap_or(LONGEST_HISTORY))
    }

    fn search<P: Problem>(settings: &Settings, walk: &mut Walk<P>) -> Result<(), Stop> {
        let scope = Scope::of(settings);
        let longest = walk.neighbours().saturating_mul(walk.values().len() as u64);
        let longest = longest.clamp(FIRST_HISTORY, LONGEST_HISTORY);
        // A longer history ends lower and later, and nobody knows how long a run needs to be.
        let auto = (FIRST_HISTORY << walk.restarts().min(32)).min(longest);
        let length = settings.optional_whole("history").unwrap_or(auto);
        let mut stall = Stall::new(settings, 100 * (walk.choices() as u64 + length));
        walk.charge(length / ENTRIES_AN_EVALUATION)?;
        let mut history = vec![walk.cost(); length as usize];
        loop {
            for earlier in &mut history {
                let candidate = walk.random_move_in(scope);
                let delta = walk.delta(candidate)?;
                if delta <= 0.0 || walk.cost() + delta <= *earlier {
                    walk.trace(|| format!("takes {delta:+}: {length} tries ago it cost {earlier}"));
                    walk.apply(candidate)?;
                }
                *earlier = walk.cost();
                if stall.is_stuck_at(walk.cost()) {
                    return Ok(());
                }
            }
        }
    }
}
