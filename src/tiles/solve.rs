//! From a board and an algorithm to a checked answer.

use std::time::Duration;

use super::Algorithm;
use super::board::{Board, Direction};
use super::heuristic::Heuristic;
use super::ida_star::IdaStar;
use super::patterns::{PatternCache, Patterns};
use super::puzzle::{Packed, Puzzle, State};
use crate::run::Meter;
use crate::space::{Duplicates, Order, Search};
use crate::{Result, Stop, Work};

/// On larger boards the groups are too small to beat linear conflicts.
const MOST_CELLS_FOR_TABLES: usize = 36;

/// Some seconds' work, on the fast path and off it.
const DEFAULT_STEPS_FAST: u64 = 100_000_000;
const DEFAULT_STEPS: u64 = 10_000_000;

pub(crate) struct Answer {
    pub stop: Stop,
    /// Replayed and found right.
    pub moves: Option<Vec<Direction>>,
    /// Whether `moves` is sure to be a shortest solution.
    pub optimal: bool,
    /// The heuristic that the search ended with, if it used one.
    pub heuristic: Option<Heuristic>,
    pub work: Work,
    /// `None` where no one frontier was kept: on the fast path, and in stages.
    pub largest_frontier: Option<usize>,
    pub elapsed: Duration,
}

/// How one search ended.
struct Attempt {
    moves: Result<Vec<Direction>, Stop>,
    heuristic: Option<Heuristic>,
    largest_frontier: Option<usize>,
}

impl Attempt {
    fn of_moves(moves: Result<Vec<Direction>, Stop>) -> Self {
        Self { moves, heuristic: None, largest_frontier: None }
    }
}

/// One board, and all that solving it takes.
pub(crate) struct Solver<'a> {
    pub board: &'a Board,
    /// Of the same shape.
    pub goal: &'a Board,
    pub algorithm: &'a Algorithm,
    pub cache: &'a PatternCache,
    /// Those of the current pool.
    pub may_use_all_threads: bool,
}

impl Solver<'_> {
    pub(crate) fn solve(&self, meter: &mut Meter) -> Result<Answer> {
        let attempt = if !self.board.can_reach(self.goal) {
            Attempt::of_moves(Err(Stop::Impossible))
        } else {
            self.attempt(meter)?
        };
        if let Ok(moves) = &attempt.moves {
            assert_eq!(self.board.after(moves).as_ref(), Some(self.goal), "a solution must replay");
        }
        let Work { steps, evaluations, .. } = meter.work;
        Ok(Answer {
            stop: attempt.moves.as_ref().map_or_else(|&stop| stop, |_| Stop::Solved),
            optimal: attempt.moves.is_ok() && self.algorithm.finds_shortest(),
            moves: attempt.moves.ok(),
            heuristic: attempt.heuristic,
            work: Work { expanded: steps, generated: evaluations, ..meter.work },
            largest_frontier: attempt.largest_frontier,
            elapsed: meter.elapsed(),
        })
    }

    /// Fetches the tables that the algorithm names, so that a timed search need not. Says whether
    /// that was done before the meter stopped it.
    pub(crate) fn prepare(&self, meter: &mut Meter) -> Result<bool> {
        match self.algorithm.heuristic {
            Some(Heuristic::PatternDb) => Ok(self.cache.patterns(self.goal, meter)?.is_ok()),
            _ => Ok(true),
        }
    }

    fn attempt(&self, meter: &mut Meter) -> Result<Attempt> {
        if self.algorithm.in_stages {
            return Ok(Attempt::of_moves(super::stages::solve(self.board, self.goal, meter)));
        }
        let shape = self.board.shape();
        let may_use_tables = shape.cells() <= MOST_CELLS_FOR_TABLES && self.suits_fast_path(meter);
        let is_in_reach = shape.cells() <= 16 && shape.width.max(shape.height) <= 6;
        if self.algorithm.has_default_limit && !is_in_reach {
            let is_fast = may_use_tables
                && self.algorithm.heuristic.is_none_or(|h| h == Heuristic::PatternDb);
            meter.allow_steps(if is_fast { DEFAULT_STEPS_FAST } else { DEFAULT_STEPS });
        }
        let heuristic = match self.algorithm.heuristic {
            Some(heuristic) => heuristic,
            None if may_use_tables => match self.try_without_tables(meter) {
                Some(attempt) => return Ok(attempt),
                None => Heuristic::PatternDb,
            },
            None => Heuristic::LinearConflict,
        };
        if heuristic != Heuristic::PatternDb || !self.algorithm.search.uses_estimates() {
            return Ok(self.search(heuristic, None, meter));
        }
        let patterns = match self.cache.patterns(self.goal, meter)? {
            Ok(patterns) => patterns,
            Err(stop) => return Ok(Attempt::of_moves(Err(stop))),
        };
        Ok(if self.suits_fast_path(meter) {
            self.search_fast(&patterns, meter)
        } else {
            self.search(heuristic, Some(&patterns), meter)
        })
    }

    /// Searches for a small part of the time that tables take, so that easy boards never wait for
    /// them. This happens even if they are at hand, so that a cache changes no count.
    fn try_without_tables(&self, meter: &mut Meter) -> Option<Attempt> {
        let mut trial = meter.fork();
        trial.allow_steps(if self.board.shape().cells() <= 16 { 10_000 } else { 500_000 });
        let attempt = self.search(Heuristic::LinearConflict, None, &mut trial);
        meter.work += trial.work;
        (attempt.moves != Err(Stop::StepLimit) || meter.steps_left() == 0).then_some(attempt)
    }

    fn suits_fast_path(&self, meter: &Meter) -> bool {
        let Search { order, weight, duplicates, .. } = self.algorithm.search;
        order == Order::IdaStar
            && weight == 1.0
            && duplicates == Duplicates::Path
            && !meter.traces()
    }

    fn search_fast(&self, patterns: &Patterns, meter: &mut Meter) -> Attempt {
        let Search { depth_bound, f_bound, .. } = self.algorithm.search;
        let longest = depth_bound.unwrap_or(u32::MAX).min(f_bound.map_or(u32::MAX, |f| f as u32));
        // Threads could not stop at an exact count.
        let is_uncounted = meter.steps_left().min(meter.evaluations_left()) > u64::MAX / 2;
        let may_share = self.may_use_all_threads && is_uncounted;
        let search = IdaStar::new(patterns, self.board.shape());
        let moves = search.solve(self.board, longest as usize, may_share, meter);
        Attempt { heuristic: Some(Heuristic::PatternDb), ..Attempt::of_moves(moves) }
    }

    fn search(
        &self,
        heuristic: Heuristic,
        patterns: Option<&Patterns>,
        meter: &mut Meter,
    ) -> Attempt {
        let search = match self.board.shape().cells() {
            ..=16 => Self::search_packed::<u64>,
            17..=64 => Self::search_packed::<[u8; 64]>,
            _ => Self::search_packed::<[u8; 256]>,
        };
        search(self, self.algorithm.search.uses_estimates().then_some(heuristic), patterns, meter)
    }

    fn search_packed<P: Packed>(
        &self,
        heuristic: Option<Heuristic>,
        patterns: Option<&Patterns>,
        meter: &mut Meter,
    ) -> Attempt {
        let may_undo = self.algorithm.search.duplicates == Duplicates::None;
        // A blind search still needs a score, to know the goal by.
        let scored_by = heuristic.unwrap_or(Heuristic::Hamming);
        let mut puzzle = Puzzle::<P>::new(self.goal, scored_by, patterns, may_undo);
        puzzle.own_estimate = self.algorithm.estimate.as_deref();
        let outcome = self.algorithm.search.run_on(&puzzle, &[puzzle.state(self.board)], meter);
        let moves = |path: Vec<State<P>>| Direction::along(path.iter().map(|at| at.blank));
        Attempt {
            moves: outcome.path.map(moves).ok_or(outcome.stop),
            heuristic,
            largest_frontier: Some(outcome.largest_frontier),
        }
    }
}
