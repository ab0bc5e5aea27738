//! Hill climbing: steepest, first-choice or weighted, with sideways moves.

use qsolve::Stop;
use qsolve::local::{Key, LocalSearch, Move, Problem, Sampling, Scope, Settings, Walk};
use qsolve::model::Random;

/// After this many sampled moves without a gain, there is probably none.
const FRUITLESS_TRIES: u64 = 512;

pub(crate) struct HillClimb {
    pick: Pick,
    scope: Scope,
    sample: Option<u64>,
}

#[derive(Clone, Copy, PartialEq)]
enum Pick {
    Steepest,
    First,
    Weighted,
}

impl LocalSearch for HillClimb {
    const NAME: &str = "hill-climb";
    const SUMMARY: &str = "Moves to a better neighbour, and restarts at a local minimum";
    const KEYS: &[Key] = &[
        Key::choice(
            "pick",
            &["steepest", "first", "weighted"],
            "the best neighbour, the first better one in random order, or a better one in proportion to its gain",
        ),
        Key::whole("sideways", 0..=u64::MAX, "100", "the most equal-cost moves in a row")
            .textbook("0"),
        Scope::KEY,
        Key::whole(
            "sample",
            1..=1_000_000_000,
            "8",
            "neighbours that are compared at a time, until one is better",
        )
        .or("all")
        .textbook("all"),
    ];

    fn search<P: Problem>(settings: &Settings, walk: &mut Walk<P>) -> Result<(), Stop> {
        let pick = match settings.word("pick") {
            "first" => Pick::First,
            "weighted" => Pick::Weighted,
            _ => Pick::Steepest,
        };
        let climb =
            Self { pick, scope: Scope::of(settings), sample: settings.optional_whole("sample") };
        if let Some(sampling) = climb.sampling() {
            while walk.sweep(sampling, |delta, _| delta < 0.0)?.made > 0 {}
        }
        let (most_sideways, mut sideways) = (settings.whole("sideways"), 0);
        loop {
            let may_go_sideways = sideways < most_sideways;
            let found = climb.look_around(walk, may_go_sideways)?;
            let chosen;
            (chosen, sideways) = match (found.better.drawn, found.level.drawn) {
                (Some(better), _) => (better, 0),
                (None, Some(level)) if may_go_sideways => (level, sideways + 1),
                _ => return Ok(()),
            };
            walk.apply(chosen)?;
        }
    }
}

impl HillClimb {
    /// How many random neighbours are compared at a time; `None` if all are.
    fn compared(&self) -> Option<u64> {
        if self.pick == Pick::First { Some(1) } else { self.sample }
    }

    /// The same rule as a sweep can follow it, if it can.
    fn sampling(&self) -> Option<Sampling> {
        let fits = self.scope == Scope::Conflicted && self.pick != Pick::Weighted;
        self.sample
            .and(self.compared())
            .filter(|_| fits)
            .map(|it| Sampling::new(it, FRUITLESS_TRIES))
    }

    fn look_around<P: Problem>(
        &self,
        walk: &mut Walk<P>,
        may_go_sideways: bool,
    ) -> Result<Found, Stop> {
        let mut found = Found::new(self.pick);
        if let Some(compared) = self.compared() {
            let max_tries = self.sample.map_or(u64::MAX, |sample| sample.max(FRUITLESS_TRIES));
            for _ in 0..max_tries.min(walk.neighbours()) / compared {
                for _ in 0..compared {
                    let candidate = walk.random_move_in(self.scope);
                    found.offer(candidate, walk.delta(candidate)?, walk.generator());
                }
                if found.better.drawn.is_some() {
                    return Ok(found);
                }
            }
            if self.sample.is_some() && may_go_sideways && found.level.drawn.is_some() {
                return Ok(found);
            }
        }
        // Only a look at every neighbour shows a local minimum.
        found = Found::new(self.pick);
        walk.survey(self.scope, |candidate, delta, random| found.offer(candidate, delta, random))?;
        Ok(found)
    }
}

/// The neighbours worth moving to, of those seen so far.
struct Found {
    pick: Pick,
    better: WeightedDraw,
    level: WeightedDraw,
    /// No higher delta is of interest: 0, or for the steepest pick the lowest so far.
    lowest: f64,
}

impl Found {
    fn new(pick: Pick) -> Self {
        Self { pick, better: WeightedDraw::default(), level: WeightedDraw::default(), lowest: 0.0 }
    }

    #[inline(always)]
    fn offer(&mut self, candidate: Move, delta: f64, random: &mut Random) {
        match self.pick {
            _ if delta > self.lowest => {}
            _ if delta == 0.0 => self.level.offer(candidate, 1.0, random),
            // The first better move of a random order is any better move, with equal chances.
            Pick::First => self.better.offer(candidate, 1.0, random),
            Pick::Weighted => self.better.offer(candidate, -delta, random),
            Pick::Steepest => {
                if delta < self.lowest {
                    (self.lowest, self.better) = (delta, WeightedDraw::default());
                }
                // Ties are broken at random: the first index would trap a search in cycles.
                self.better.offer(candidate, 1.0, random);
            }
        }
    }
}

/// Draws one of the moves offered, each with a chance in proportion to its weight.
#[derive(Default)]
struct WeightedDraw {
    drawn: Option<Move>,
    total: f64,
}

impl WeightedDraw {
    #[inline]
    fn offer(&mut self, candidate: Move, weight: f64, random: &mut Random) {
        self.total += weight;
        if self.drawn.is_none() || random.fraction() * self.total < weight {
            self.drawn = Some(candidate);
        }
    }
}
