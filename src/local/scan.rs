//! Evaluating many moves of one position: a sample of them, or all.

use super::Problem;
use super::neighbourhood::is_symmetric;
use super::position::Position;
use crate::Stop;
use crate::model::{Move, Random};
use crate::run::{Key, Meter, Settings};

/// Which variables a strategy moves.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scope {
    /// Those that are in conflict. Random moves are then ones that the problem thinks well of.
    Conflicted,
    /// Any of them. Random moves are then uniformly random.
    All,
}

impl Scope {
    /// The key `scope`, for a strategy to declare.
    pub const KEY: Key =
        Key::choice("scope", &["conflicted", "all"], "which variables may move").textbook("all");

    /// Reads that key.
    pub fn of(settings: &Settings) -> Self {
        if settings.word("scope") == "all" { Self::All } else { Self::Conflicted }
    }
}

impl<P: Problem> Position<'_, P> {
    /// Evaluates `sample` random moves in scope, or all of them where that is asked or no dearer.
    #[inline]
    pub(super) fn survey(
        &mut self,
        scope: Scope,
        sample: Option<u64>,
        meter: &mut Meter,
        mut visit: impl FnMut(&mut Self, Move, f64),
    ) -> Result<(), Stop> {
        let Some(sample) = sample.filter(|&sample| sample < self.neighbourhood.size()) else {
            return self.scan(scope, meter, visit);
        };
        for _ in 0..sample {
            let candidate = self.random_move(scope, meter);
            let delta = self.delta(candidate, meter)?;
            visit(self, candidate, delta);
        }
        Ok(())
    }

    /// Evaluates every move in scope, once each.
    #[inline]
    fn scan(
        &mut self,
        scope: Scope,
        meter: &mut Meter,
        mut visit: impl FnMut(&mut Self, Move, f64),
    ) -> Result<(), Stop> {
        if scope == Scope::Conflicted {
            self.rescan(meter)?;
        }
        let everything = scope == Scope::All || self.suspects.len() == 0;
        let in_scope =
            |position: &Self, variable| everything || position.suspects.contains(variable);
        for variable in 0..self.variables() {
            if !in_scope(self, variable) {
                continue;
            }
            for &kind in self.neighbourhood.kinds {
                for choice in 0..self.neighbourhood.width {
                    let candidate = kind.of(variable, choice);
                    let is_seen = is_symmetric(kind) && choice < variable && in_scope(self, choice);
                    if !is_seen && !candidate.changes_nothing(self.values()) {
                        let delta = self.delta(candidate, meter)?;
                        visit(self, candidate, delta);
                    }
                }
            }
        }
        Ok(())
    }

    /// The lowest of the surveyed moves that `allows` lets pass.
    #[inline]
    pub(super) fn best_move(
        &mut self,
        scope: Scope,
        sample: Option<u64>,
        meter: &mut Meter,
        mut allows: impl FnMut(&[u32], Move, f64) -> bool,
    ) -> Result<Option<(Move, f64)>, Stop> {
        let mut lowest = Lowest::new();
        self.survey(scope, sample, meter, |position, candidate, delta| {
            if delta <= lowest.delta && allows(position.values(), candidate, delta) {
                lowest.offer(candidate, delta, &mut position.random);
            }
        })?;
        Ok(lowest.winner())
    }

    /// The lowest of all moves of one variable.
    pub(super) fn best_move_of(
        &mut self,
        variable: usize,
        meter: &mut Meter,
    ) -> Result<Option<(Move, f64)>, Stop> {
        let mut lowest = Lowest::new();
        for &kind in self.neighbourhood.kinds {
            for choice in 0..self.neighbourhood.width {
                let candidate = kind.of(variable, choice);
                if !candidate.changes_nothing(self.values()) {
                    lowest.offer(candidate, self.delta(candidate, meter)?, &mut self.random);
                }
            }
        }
        Ok(lowest.winner())
    }
}

/// Keeps the move of lowest delta. Ties go by lot: by first index, they trap a search in cycles.
struct Lowest {
    delta: f64,
    chosen: Option<Move>,
    ties: usize,
}

impl Lowest {
    fn new() -> Self {
        Self { delta: f64::INFINITY, chosen: None, ties: 0 }
    }

    #[inline(always)]
    fn offer(&mut self, candidate: Move, delta: f64, random: &mut Random) {
        if delta < self.delta {
            *self = Self { delta, chosen: Some(candidate), ties: 1 };
        } else if delta == self.delta {
            self.ties += 1;
            if random.below(self.ties) == 0 {
                self.chosen = Some(candidate);
            }
        }
    }

    fn winner(&self) -> Option<(Move, f64)> {
        self.chosen.map(|chosen| (chosen, self.delta))
    }
}
