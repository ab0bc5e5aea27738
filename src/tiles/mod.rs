//! Sliding-tile puzzles on any rectangle from 2x2 to 16x16.
//!
//! ```
//! use qsolve::tiles::{Board, Direction};
//! use qsolve::{Budget, Stop};
//!
//! let board = Board::from_rows([[1, 2, 3], [4, 0, 5], [7, 8, 6]])?;
//! let outcome = board.solve(&Budget::new().max_steps(1_000_000))?;
//! assert_eq!(outcome.moves, Some(vec![Direction::Right, Direction::Down]));
//!
//! let swapped = Board::from_rows([[2, 1], [3, 0]])?;
//! assert_eq!(swapped.solve(&Budget::new())?.stop, Stop::Impossible);
//! # Ok::<(), qsolve::Error>(())
//! ```

mod algorithm;
mod board;
mod goal;
mod heuristic;
mod ida_star;
mod patterns;
mod puzzle;
mod solve;
mod stages;
#[cfg(all(test, feature = "experiment"))]
mod tests;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

pub use algorithm::Algorithm;
pub use board::{Board, Direction};
pub(crate) use patterns::PatternCache;
pub(crate) use solve::Solver;
pub(crate) use {
    board::{BLANK, Shape},
    solve::Answer,
};
pub use {goal::Goal, heuristic::Heuristic};

use crate::run::Meter;
use crate::space::{Order, Search};
use crate::{Budget, Error, Result, Status, Stop, Work};

/// The result of [`Board::solve`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Outcome {
    /// Why the search ended.
    pub stop: Stop,
    /// If solved, where the blank goes, which has been checked by replay.
    pub moves: Option<Vec<Direction>>,
    /// Whether that is sure to be a shortest solution, as those of [`Board::solve`] are.
    pub optimal: bool,
    /// Each node expanded is a step, and each node generated an evaluation.
    pub work: Work,
    /// The time that it took.
    pub elapsed: Duration,
}

impl Outcome {
    /// What the search established.
    pub fn status(&self) -> Status {
        self.stop.status()
    }
}

impl Board {
    /// Looks for a shortest way to put the tiles in order, with the blank last. Above 16 cells a
    /// random board may take for ever, so give the budget a limit.
    ///
    /// The search is IDA*, on the current rayon pool, or on one thread if the budget limits steps
    /// or evaluations. The first hard board of a shape starts a thread that builds pattern tables
    /// (34 MB for 4x4), and which goes on if the budget runs out. The tables stay in memory for
    /// later boards. No file is read or written.
    ///
    /// # Errors
    /// If the machine refuses the memory or the threads for the tables.
    pub fn solve(&self, budget: &Budget) -> Result<Outcome> {
        self.solve_to(&Board::in_order(self.shape()), budget)
    }

    /// As [`solve`](Self::solve), for any goal.
    ///
    /// # Errors
    /// Also if the goal has another shape.
    pub fn solve_to(&self, goal: &Board, budget: &Budget) -> Result<Outcome> {
        self.solve_by(&Algorithm::new(Search::new(Order::IdaStar)), goal, budget)
    }

    /// As [`solve_to`](Self::solve_to), with any algorithm.
    pub fn solve_by(
        &self,
        algorithm: &Algorithm,
        goal: &Board,
        budget: &Budget,
    ) -> Result<Outcome> {
        let (shape, wanted) = (self.shape(), goal.shape());
        if shape != wanted {
            return Err(Error::Malformed(format!(
                "the goal is {wanted}, but the board is {shape}"
            )));
        }
        let cache = &cache();
        let solver = Solver { board: self, goal, algorithm, cache, may_use_all_threads: true };
        let Answer { stop, moves, optimal, work, elapsed, .. } =
            solver.solve(&mut Meter::new(budget))?;
        Ok(Outcome { stop, moves, optimal, work, elapsed })
    }
}

/// A forked process gets its own, since a thread that was building tables does not come along.
fn cache() -> Arc<PatternCache> {
    static CACHES: Mutex<BTreeMap<u32, Arc<PatternCache>>> = Mutex::new(BTreeMap::new());
    let mut caches = CACHES.lock().unwrap_or_else(PoisonError::into_inner);
    let new = || Arc::new(PatternCache::in_memory(rayon::current_num_threads()));
    Arc::clone(caches.entry(std::process::id()).or_insert_with(new))
}
