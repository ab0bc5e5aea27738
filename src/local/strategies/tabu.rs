//! Tabu search (Glover), with the keys of its robust form (Taillard).

use qsolve::Stop;
use qsolve::local::{Key, LocalSearch, Move, Problem, Scope, Settings, Shape, Stall, Walk};

use super::bans::{Bans, Pair, arrivals, departures};

const LONGEST_TENURE: u64 = 10_000;

pub(crate) struct Tabu;

impl LocalSearch for Tabu {
    const NAME: &str = "tabu";
    const SUMMARY: &str = "Makes the best move that undoes no recent one, unless it beats the best state since the start";
    const KEYS: &[Key] = &[
        Key::whole("tenure", 0..=LONGEST_TENURE, "10", "steps for which a variable may not return to a value that it left; n is N, up to that limit")
            .or("n"),
        Key::real("spread", 0.0..=1.0, "0", "each ban's length is drawn from within this share of the tenure, either way"),
        Key::choice("ban", &["either", "both"], "a move is banned if either of its ends would return, or only if both would"),
        Key::real("overdue", 0.0..=1e9, "never", "the best move is forced that gives a variable a value that it has not had for this many times N^2 steps")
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
        let mut lowest = walk.cost();
        loop {
            lowest = lowest.min(walk.cost());
            let record_below = lowest - walk.cost();
            let allows = |values: &[u32], candidate, delta| {
                let [first, second] = arrivals(candidate, values).map(|pair| bans.holds(pair));
                let is_banned = if needs_both { first & second } else { first | second };
                (delta < record_below) | !is_banned
            };
            let mut chosen = None;
            if let Some(disuse) = &mut disuse {
                chosen = disuse.forced_move(walk, scope, sample, record_below)?;
            }
            if chosen.is_none() {
                chosen = walk.best_move(scope, sample, allows)?.map(|(best, _)| best);
            }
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

/// The long-term memory: the step at which each variable is overdue for each value.
struct Disuse {
    due: Vec<u64>,
    domain: usize,
    now: u64,
    limit: u64,
    /// No pair is overdue before this step.
    earliest: u64,
}

impl Disuse {
    /// The pairs first fall due one by one, as in Taillard's program.
    fn new<P: Problem>(walk: &Walk<P>, times: f64) -> Self {
        let (variables, domain) = (walk.values().len(), walk.domain());
        let limit = (times * (variables as f64).powi(2)) as u64;
        let due = (0..(variables * domain) as u64).map(|pair| limit.saturating_sub(pair)).collect();
        Self { due, domain, now: 0, limit, earliest: 0 }
    }

    #[inline]
    fn note(&mut self, (variable, value): Pair) {
        self.due[variable * self.domain + value as usize] = self.now + self.limit;
    }

    /// While any pair is overdue, the cheapest move that brings one about or sets a record.
    fn forced_move<P: Problem>(
        &mut self,
        walk: &mut Walk<P>,
        scope: Scope,
        sample: Option<u64>,
        record_below: f64,
    ) -> Result<Option<Move>, Stop> {
        self.now += 1;
        if self.now > self.earliest {
            walk.values().iter().copied().enumerate().for_each(|held| self.note(held));
            self.earliest = self.due.iter().copied().min().unwrap_or(u64::MAX);
        }
        if self.now <= self.earliest {
            return Ok(None);
        }
        let is_overdue =
            |(variable, value): Pair| self.due[variable * self.domain + value as usize] < self.now;
        let is_forced = |values: &[u32], candidate, delta| {
            delta < record_below || arrivals(candidate, values).into_iter().any(is_overdue)
        };
        let forced = walk.best_move(scope, sample, is_forced)?;
        if forced.is_none() {
            // No move at hand leads to them, and looking again at every step would not help.
            self.due
                .iter_mut()
                .filter(|due| **due < self.now)
                .for_each(|due| *due = self.now + self.limit);
        }
        Ok(forced.map(|(forced, _)| forced))
    }
}
