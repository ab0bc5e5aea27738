//! Iterated local search, with the growing and the directed kicks of breakout local search (Benlic
//! and Hao). With a population it is their memetic search.

use qsolve::Stop;
use qsolve::local::{Key, LocalSearch, Move, Problem, Scope, Settings, Shape, Stall, Walk};

use super::bans::{Bans, arrivals, departures};
use super::elite::{Elite, Member};

/// With up to this many moves, a local minimum is one by all of them, and not by a sample alone.
const CONFIRMED_UP_TO: u64 = 1 << 16;
const LONGEST_KICK: u64 = 10_000;
const LONGEST_TENURE: usize = 1000;
/// Many short searches bring a population further than a few long ones, until it has converged.
const FIRST_PATIENCE_OF_A_MEMBER: u64 = 3;

pub(crate) struct Iterated {
    scope: Scope,
    sample: Option<u64>,
    kick: Option<u64>,
    growth: u64,
    directed: f64,
    accept: f64,
    bans: Bans,
    /// The moves that lead back to the minimum that was kicked, last one first.
    way_back: Vec<Move>,
}

impl LocalSearch for Iterated {
    const NAME: &str = "iterated";
    const SUMMARY: &str =
        "Kicks a local minimum, descends to the next, and goes back if that is worse";
    const KEYS: &[Key] = &[
        Key::whole("kick", 1..=LONGEST_KICK, "auto", "moves in the shortest kick; auto is a fifth of the conflicted variables, and at least 2")
            .or("auto"),
        Key::whole("growth", 0..=LONGEST_KICK, "1", "moves added to the kick whenever it ends at the same cost, or is taken back; past N it begins again")
            .textbook("0"),
        Key::real("directed", 0.0..=1.0, "0", "the share of kicks that make the best moves which undo no recent one, and not random moves"),
        Key::real("accept", 0.0..=1.0, "0", "the chance of going on from a worse minimum"),
        Key::whole("population", 1..=10_000, "1", "with more than 1, so many of the best minima are kept, and further searches start from crosses of two"),
        Scope::KEY,
        Key::whole("sample", 1..=1_000_000_000, "256", "moves compared at each step")
            .or("all")
            .textbook("all"),
        Stall::key("kicks without a new lowest cost before a search ends; auto is 50N, or in a population 3, doubled at each restart"),
    ];

    fn requires(settings: &Settings, shape: Shape) -> Result<u64, String> {
        let elite = match settings.whole("population") {
            1 => 0,
            size => Elite::bytes(size, shape),
        };
        Ok(elite.saturating_add(Bans::bytes(shape, LONGEST_TENURE as u64)))
    }

    fn search<P: Problem>(settings: &Settings, walk: &mut Walk<P>) -> Result<(), Stop> {
        let size = settings.whole("population") as usize;
        if size == 1 {
            let stall = Stall::new(settings, 50 * walk.values().len() as u64);
            return Self::new(settings, walk).iterate(walk, stall, |_| {});
        }
        let stall = Stall::new(settings, FIRST_PATIENCE_OF_A_MEMBER << walk.restarts().min(32));
        let improve = |walk: &mut Walk<P>| {
            let mut best = Member::new();
            Self::new(settings, walk).iterate(walk, stall.clone(), |walk| best.note(walk))?;
            Ok(best)
        };
        let mut elite = Elite::new(size, improve(walk)?, walk);
        while !elite.has_converged() {
            let starts = elite.brood(walk.generator());
            walk.search_from_each(&starts, improve)?
                .into_iter()
                .for_each(|child| elite.admit(child));
        }
        Ok(())
    }
}

impl Iterated {
    fn new<P: Problem>(settings: &Settings, walk: &Walk<P>) -> Self {
        Self {
            scope: Scope::of(settings),
            sample: settings.optional_whole("sample"),
            kick: settings.optional_whole("kick"),
            growth: settings.whole("growth"),
            directed: settings.real("directed"),
            accept: settings.real("accept"),
            bans: Bans::new(walk, tenure(walk) as u64 * 3 / 2 + 1),
            way_back: Vec::with_capacity(4 * walk.values().len().min(LONGEST_KICK as usize)),
        }
    }

    /// Goes from minimum to minimum until it stalls, and shows each to `visit`.
    fn iterate<P: Problem>(
        &mut self,
        walk: &mut Walk<P>,
        mut stall: Stall,
        mut visit: impl FnMut(&Walk<P>),
    ) -> Result<(), Stop> {
        while let Some(gain) = self.steepest_gain(walk)? {
            self.make(gain, walk)?;
            self.way_back.clear();
        }
        visit(walk);
        let longest = LONGEST_KICK.min(walk.values().len() as u64);
        let shortest = self.kick.unwrap_or((walk.suspects().len() as u64 / 5).min(longest).max(2));
        let (mut length, mut lowest) = (shortest, walk.cost());
        // The first look only tells the stall where the search stands.
        stall.is_stuck_at(lowest);
        loop {
            let before = walk.cost();
            self.way_back.clear();
            self.kick(length, lowest, walk)?;
            while let Some(gain) = self.steepest_gain(walk)? {
                self.make(gain, walk)?;
            }
            visit(walk);
            lowest = lowest.min(walk.cost());
            if walk.cost() > before && !walk.generator().chance(self.accept) {
                walk.trace(|| "a worse minimum: going back".to_owned());
                self.way_back.iter().rev().try_for_each(|&undo| walk.apply(undo))?;
            }
            let may_grow = walk.cost() == before && length + self.growth <= longest;
            length = if may_grow { length + self.growth } else { shortest };
            if stall.is_stuck_at(lowest) {
                return Ok(());
            }
        }
    }

    fn steepest_gain<P: Problem>(&self, walk: &mut Walk<P>) -> Result<Option<Move>, Stop> {
        let moves = walk.neighbours();
        let needs_confirming = self.sample.is_some_and(|it| it < moves && moves <= CONFIRMED_UP_TO);
        let mut gain_in = |sample| {
            let best = walk.best_move(self.scope, sample, |_, _, _| true)?;
            Ok(best.filter(|&(_, delta)| delta < 0.0).map(|(gain, _)| gain))
        };
        match gain_in(self.sample)? {
            None if needs_confirming => gain_in(None),
            gain => Ok(gain),
        }
    }

    /// A directed kick ends early if it gets below the `lowest` minimum so far.
    fn kick<P: Problem>(
        &mut self,
        length: u64,
        lowest: f64,
        walk: &mut Walk<P>,
    ) -> Result<(), Stop> {
        let is_directed = walk.generator().chance(self.directed);
        let manner = if is_directed { "directed" } else { "random" };
        walk.trace(|| format!("local minimum: a {manner} kick of length {length}"));
        for _ in 0..length {
            if !is_directed {
                let drawn = walk.random_move_in(self.scope);
                self.make(drawn, walk)?;
                continue;
            }
            let record_below = lowest - walk.cost();
            let allows = |values: &[u32], candidate, delta| {
                let [first, second] = arrivals(candidate, values).map(|pair| self.bans.holds(pair));
                (delta < record_below) | !(first | second)
            };
            match walk.best_move(self.scope, self.sample, allows)? {
                Some((best, _)) => self.make(best, walk)?,
                None => self.bans.tick(),
            }
            if walk.cost() < lowest {
                break;
            }
        }
        Ok(())
    }

    #[inline]
    fn make<P: Problem>(&mut self, chosen: Move, walk: &mut Walk<P>) -> Result<(), Stop> {
        if self.directed > 0.0 {
            self.bans.tick();
            let tenure = tenure(walk);
            for pair in departures(chosen, walk.values()) {
                self.bans.add(pair, (1 + tenure / 2 + walk.generator().below(tenure)) as u64);
            }
        }
        self.way_back.push(chosen.undoing(walk.values()));
        walk.apply(chosen)
    }
}

/// The mean length of the bans that direct a kick.
fn tenure<P: Problem>(walk: &Walk<P>) -> usize {
    (walk.values().len() * 3 / 10).clamp(2, LONGEST_TENURE / 2)
}
