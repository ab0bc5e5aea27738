//! Tabu search (Glover), with the keys of its robust form (Taillard).

use qsolve::Stop;
use qsolve::local::{Key, LocalSearch, Move, Problem, Scope, Settings, Shape, Stall, Walk};

use super::bans::{Bans, Pair, arrivals, departures};

const LONGEST_TENURE: u64 = 10_000;

pub(crate) struct Tabu;

impl LocalSearch for Tabu {
    const NAME: &str = "tabu";
    const SUMMARY: &str =
        "Makes the best move that undoes no recent one, unless it beats the best state so far";
    const KEYS: &[Key] = &[
        Key::whole("tenure", 0..=LONGEST_TENURE, "10", "steps for which a variable may not return to a value that it left; n is N, up to that limit")
            .or("n"),
        Key::real("spread", 0.0..=1.0, "0", "each ban's length is drawn from within this share of the tenure, either way"),
        Key::choice("ban", &["either", "both"], "a move is banned if either of its ends would return, or only if both would"),
        Key::real("overdue", 0.0..=1e9, "never", "a variable is forced to a value that it has not had for this many times N^2 steps")
            .or("never"),
        Scope::KEY,
        Key::whole("sample", 1..=1_000_000_000, "256", "moves compared at each step")
            .or("all")
            .textbook("all"),
        Stall::key("steps without a new lowest cost before a restart; auto is 50N, or no limit with overdue"),
    ];

    fn requires(settings: &Settings, shape: Shape) -> Result<u64, String> {
        let pairs = shape.variables.saturating_mul(shape.domain);
        let disuse = settings.optional_real("overdue").map_or(0, |_| pairs.saturating_mul(8));
        Ok(Bans::bytes(shape, Tenure::new(settings, shape.variables).longest)
            .saturating_add(disuse))
    }

    fn search<P: Problem>(settings: &Settings, walk: &mut Walk<P>) -> Result<(), Stop> {
        let (scope, sample) = (Scope::of(settings), settings.optional_whole("sample"));
        let n = walk.values().len() as u64;
        let tenure = Tenure::new(settings, n);
        let needs_both = settings.word("ban") == "both";
        let mut bans = Bans::new(walk, tenure.longest);
        let mut disuse = settings.optional_real("overdue").map(|times| Disuse::new(walk, times));
        // Forced moves do the work of restarts.
        let mut stall = Stall::new(settings, if disuse.is_some() { u64::MAX } else { 50 * n });
        loop {
            let record_below = walk.best_cost() - walk.cost();
            let allows = |values: &[u32], candidate, delta| {
                let [first, second] = arrivals(candidate, values).map(|pair| bans.holds(pair));
                let is_banned = if needs_both { first & second } else { first | second };
                (delta < record_below) | !is_banned
            };
            let forced = disuse.as_mut().and_then(|disuse| disuse.overdue_move(walk));
            let chosen = match forced {
                Some(_) => forced,
                None => walk.best_move(scope, sample, allows)?.map(|(best, _)| best),
            };
            // If every move is banned, time passes all the same, and the oldest ban lapses.
            bans.tick();
            if let Some(chosen) = chosen {
                for pair in departures(chosen, walk.values()) {
                    bans.add(pair, tenure.draw(walk));
                    disuse.iter_mut().for_each(|disuse| disuse.note(pair));
                }
                walk.apply(chosen)?;
            }
            if stall.is_stuck_at(walk.cost()) {
                return Ok(());
            }
        }
    }
}

struct Tenure {
    shortest: u64,
    longest: u64,
}

impl Tenure {
    fn new(settings: &Settings, variables: u64) -> Self {
        let middle = settings.optional_whole("tenure").unwrap_or(variables.min(LONGEST_TENURE));
        let spread = (middle as f64 * settings.real("spread")).round() as u64;
        Self { shortest: middle - spread, longest: middle + spread }
    }

    #[inline]
    fn draw<P: Problem>(&self, walk: &mut Walk<P>) -> u64 {
        match self.longest - self.shortest {
            0 => self.shortest,
            range => self.shortest + walk.generator().below(range as usize + 1) as u64,
        }
    }
}

/// The long-term memory: when each variable last had each value.
struct Disuse {
    last_held: Vec<u64>,
    domain: usize,
    now: u64,
    limit: u64,
}

impl Disuse {
    fn new<P: Problem>(walk: &Walk<P>, times: f64) -> Self {
        let (variables, domain) = (walk.values().len(), walk.domain());
        let limit = (times * (variables as f64).powi(2)) as u64;
        Self { last_held: vec![0; variables * domain], domain, now: 0, limit }
    }

    #[inline]
    fn note(&mut self, (variable, value): Pair) {
        self.last_held[variable * self.domain + value as usize] = self.now;
    }

    /// Looks at the next pair in turn, and gives the move that brings it about if it is overdue.
    #[inline]
    fn overdue_move<P: Problem>(&mut self, walk: &Walk<P>) -> Option<Move> {
        self.now += 1;
        let turn = (self.now % self.last_held.len() as u64) as usize;
        if self.now - self.last_held[turn] <= self.limit {
            return None;
        }
        self.last_held[turn] = self.now;
        let pair @ (variable, _) = (turn / self.domain, (turn % self.domain) as u32);
        let mut moves = (0..walk.choices()).filter_map(|choice| walk.nth_move_of(variable, choice));
        moves.find(|&candidate| arrivals(candidate, walk.values())[0] == pair)
    }
}
