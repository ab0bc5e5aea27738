//! The ways in which a strategy comes by a move.

use super::Walk;
use crate::Stop;
use crate::local::{Problem, Scope};
use crate::model::{Move, MoveKind, Random};

/// Choosing variables and moves. All that is random follows from the run's seed.
impl<P: Problem> Walk<'_, P> {
    /// A random number from 0 up to 1.
    #[inline(always)]
    pub fn random(&mut self) -> f64 {
        self.position.random.fraction()
    }

    /// The run's generator, for other kinds of random choice.
    #[inline(always)]
    pub fn generator(&mut self) -> &mut Random {
        &mut self.position.random
    }

    /// A random variable that is in conflict; any variable, if none is. On a large problem it is
    /// one of the [`suspects`](Self::suspects).
    #[inline(always)]
    pub fn conflicted_variable(&mut self) -> usize {
        self.position.random_variable(Scope::Conflicted)
    }

    /// A list that holds at least one variable of each conflict, and may hold others.
    pub fn suspects(&mut self) -> impl ExactSizeIterator<Item = usize> {
        self.position.rescan_if_due();
        self.position.suspects.iter()
    }

    /// Makes the [`suspects`](Self::suspects) exactly the conflicted variables, by looking at all.
    pub fn rescan(&mut self) -> Result<(), Stop> {
        self.position.rescan(&mut self.meter)
    }

    /// A random move of a variable that is in conflict, and one that the problem thinks well of.
    /// On a large problem such moves are drawn ahead, so that their memory is fetched in time.
    #[inline(always)]
    pub fn random_move(&mut self) -> Move {
        self.random_move_in(Scope::Conflicted)
    }

    /// As [`random_move`](Self::random_move), or under [`Scope::All`] a uniformly random move.
    #[inline(always)]
    pub fn random_move_in(&mut self, scope: Scope) -> Move {
        self.position.random_move(scope, &mut self.meter)
    }

    /// A random move of this variable that the problem thinks well of.
    #[inline(always)]
    pub fn random_move_of(&mut self, variable: usize) -> Move {
        self.position.promising_move_of(variable, &mut self.meter)
    }

    /// The kinds of move that it draws and goes through.
    pub fn move_kinds(&self) -> &'static [MoveKind] {
        self.setup.moves
    }

    /// How many different moves there are.
    #[inline]
    pub fn neighbours(&self) -> u64 {
        self.position.neighbourhood.size()
    }

    /// How many moves of each variable [`nth_move_of`](Self::nth_move_of) numbers.
    #[inline]
    pub fn choices(&self) -> usize {
        self.position.neighbourhood.choices()
    }

    /// A variable's move by its number, or `None` for a number that would change nothing.
    #[inline(always)]
    pub fn nth_move_of(&self, variable: usize, choice: usize) -> Option<Move> {
        let candidate = self.position.neighbourhood.nth(variable, choice);
        (!candidate.changes_nothing(self.values())).then_some(candidate)
    }

    /// Evaluates every move, and shows each to `visit` with its [delta](Self::delta).
    pub fn each_move(&mut self, mut visit: impl FnMut(Move, f64)) -> Result<(), Stop> {
        self.survey(Scope::All, |candidate, delta, _| visit(candidate, delta))
    }

    /// As [`each_move`](Self::each_move), for the moves in scope. `visit` may draw random numbers.
    #[inline]
    pub fn survey(
        &mut self,
        scope: Scope,
        mut visit: impl FnMut(Move, f64, &mut Random),
    ) -> Result<(), Stop> {
        self.position.survey(scope, None, &mut self.meter, |position, candidate, delta| {
            visit(candidate, delta, &mut position.random);
        })
    }

    /// The move of lowest delta in a `sample` of random moves in scope, with that delta; ties fall
    /// at random. With `None`, or a sample as large as the neighbourhood, each move in scope is
    /// tried. `allows` is shown the values, a move and its delta, for moves that might win.
    #[inline]
    pub fn best_move(
        &mut self,
        scope: Scope,
        sample: Option<u64>,
        allows: impl FnMut(&[u32], Move, f64) -> bool,
    ) -> Result<Option<(Move, f64)>, Stop> {
        self.position.best_move(scope, sample, &mut self.meter, allows)
    }

    /// The lowest of all moves of one variable, with its delta; ties fall at random.
    pub fn best_move_of(&mut self, variable: usize) -> Result<Option<(Move, f64)>, Stop> {
        self.position.best_move_of(variable, &mut self.meter)
    }
}
