//! Evaluating many moves of one position: a sample of them, or all.

use super::Problem;
use super::neighbourhood::is_symmetric;
use super::position::Position;
use crate::Stop;
use crate::model::{Move, MoveKind, Random};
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
    /// Evaluates `sample` random moves in scope, or all of them where that is asked or no slower.
    #[inline]
    pub(super) fn survey(
        &mut self,
        scope: Scope,
        sample: Option<u64>,
        meter: &mut Meter,
        mut visit: impl FnMut(&mut Self, Move, f64),
    ) -> Result<(), Stop> {
        let Some(sample) = self.cheaper_than_all(sample) else {
            let scope = self.effective_scope(scope, meter)?;
            let mut kinds = self.neighbourhood.kinds.iter();
            return kinds.try_for_each(|&kind| self.scan(scope, kind, meter, &mut visit));
        };
        for _ in 0..sample {
            let candidate = self.random_move(scope, meter);
            let delta = self.delta(candidate, meter)?;
            visit(self, candidate, delta);
        }
        Ok(())
    }

    #[inline]
    fn cheaper_than_all(&self, sample: Option<u64>) -> Option<u64> {
        sample.filter(|&sample| sample < self.neighbourhood.size())
    }

    /// [`Scope::All`] if that is what a scope comes to. If not, the suspects are those in scope.
    #[inline]
    fn effective_scope(&mut self, scope: Scope, meter: &mut Meter) -> Result<Scope, Stop> {
        if scope == Scope::All || (0..self.variables()).all(|it| self.is_conflicted(it)) {
            return Ok(Scope::All);
        }
        self.rescan(meter)?;
        Ok(if self.suspects.len() == 0 { Scope::All } else { scope })
    }

    /// Evaluates every move of one kind in an [effective](Self::effective_scope) scope, once each.
    #[inline]
    fn scan(
        &mut self,
        scope: Scope,
        kind: MoveKind,
        meter: &mut Meter,
        mut visit: impl FnMut(&mut Self, Move, f64),
    ) -> Result<(), Stop> {
        let in_scope =
            |position: &Self, variable| scope == Scope::All || position.suspects.contains(variable);
        for variable in 0..self.variables() {
            if !in_scope(self, variable) {
                continue;
            }
            for choice in 0..self.neighbourhood.width {
                let candidate = kind.of(variable, choice);
                let is_seen = is_symmetric(kind) && choice < variable && in_scope(self, choice);
                if !is_seen && !candidate.changes_nothing(self.values()) {
                    let delta = self.delta(candidate, meter)?;
                    visit(self, candidate, delta);
                }
            }
        }
        Ok(())
    }

    /// Lets the problem look through the moves of one kind, of one variable or of all, and tells
    /// whether it had a way to.
    #[inline]
    fn scan_by_problem(
        &mut self,
        kind: MoveKind,
        variable: Option<usize>,
        meter: &mut Meter,
        lowest: &mut Lowest<impl Allows>,
    ) -> Result<bool, Stop> {
        let Self { problem, state, neighbourhood, random, .. } = self;
        let moves = match variable {
            Some(_) => (neighbourhood.width as u64).saturating_sub(1),
            None => neighbourhood.size_of(kind),
        };
        let count = moves.div_ceil(problem.scanned_moves());
        let mut has_failed = false;
        let offer = |values: &[u32], candidate, delta: f64| {
            has_failed |= delta.is_nan();
            lowest.offer(values, candidate, delta, random);
            lowest.delta
        };
        // One move at a time, a search stops exactly at its limit.
        if count > meter.evaluations_left() || !problem.scan(state, kind, variable, offer) {
            return Ok(false);
        }
        meter.evaluate(count)?;
        if has_failed { Err(Stop::Failed) } else { Ok(true) }
    }

    /// The lowest of the surveyed moves that `allows` lets pass.
    #[inline]
    pub(super) fn best_move(
        &mut self,
        scope: Scope,
        sample: Option<u64>,
        meter: &mut Meter,
        allows: impl Allows,
    ) -> Result<Option<(Move, f64)>, Stop> {
        let mut lowest = Lowest::new(allows);
        if self.cheaper_than_all(sample).is_some() {
            self.survey(scope, sample, meter, |position, candidate, delta| {
                lowest.offer_at(position, candidate, delta);
            })?;
            return Ok(lowest.winner());
        }
        let scope = self.effective_scope(scope, meter)?;
        for &kind in self.neighbourhood.kinds {
            if scope != Scope::All || !self.scan_by_problem(kind, None, meter, &mut lowest)? {
                self.scan(scope, kind, meter, |position, candidate, delta| {
                    lowest.offer_at(position, candidate, delta);
                })?;
            }
        }
        Ok(lowest.winner())
    }

    /// The lowest of all moves of one variable.
    pub(super) fn best_move_of(
        &mut self,
        variable: usize,
        meter: &mut Meter,
    ) -> Result<Option<(Move, f64)>, Stop> {
        let mut lowest = Lowest::new(|_: &[u32], _, _| true);
        for &kind in self.neighbourhood.kinds {
            if self.scan_by_problem(kind, Some(variable), meter, &mut lowest)? {
                continue;
            }
            for choice in 0..self.neighbourhood.width {
                let candidate = kind.of(variable, choice);
                if !candidate.changes_nothing(self.values()) {
                    let delta = self.delta(candidate, meter)?;
                    lowest.offer_at(self, candidate, delta);
                }
            }
        }
        Ok(lowest.winner())
    }
}

/// Given the values, a move and its delta, tells whether the move may be chosen.
pub(super) trait Allows: FnMut(&[u32], Move, f64) -> bool {}

impl<F: FnMut(&[u32], Move, f64) -> bool> Allows for F {}

/// Keeps the allowed move of lowest delta. Ties are broken at random: the first index would trap a
/// search in cycles.
struct Lowest<A> {
    allows: A,
    delta: f64,
    chosen: Option<Move>,
    ties: usize,
}

impl<A: Allows> Lowest<A> {
    fn new(allows: A) -> Self {
        Self { allows, delta: f64::INFINITY, chosen: None, ties: 0 }
    }

    #[inline(always)]
    fn offer(&mut self, values: &[u32], candidate: Move, delta: f64, random: &mut Random) {
        if delta <= self.delta && (self.allows)(values, candidate, delta) {
            self.ties = if delta < self.delta { 1 } else { self.ties + 1 };
            if self.ties == 1 || random.below(self.ties) == 0 {
                (self.chosen, self.delta) = (Some(candidate), delta);
            }
        }
    }

    #[inline(always)]
    fn offer_at<P: Problem>(&mut self, position: &mut Position<P>, candidate: Move, delta: f64) {
        let Position { problem, state, random, .. } = position;
        self.offer(problem.values(state), candidate, delta, random);
    }

    fn winner(&self) -> Option<(Move, f64)> {
        self.chosen.map(|chosen| (chosen, self.delta))
    }
}
