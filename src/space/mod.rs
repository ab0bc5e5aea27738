//! State-space search: a path from a start to a goal, in any puzzle that can list its moves.
//!
//! Describe the puzzle as a [`Space`], and run a [`Search`] on it. One loop serves every
//! [`Order`]; they differ in which waiting state they take next.
//!
//! ```
//! use qsolve::space::{Order, Search, Space};
//!
//! /// Reach 100 by doubling and by adding one.
//! struct Hundred;
//!
//! impl Space for Hundred {
//!     type State = u32;
//!
//!     fn successors(&self, &n: &u32) -> impl Iterator<Item = u32> {
//!         [n * 2, n + 1].into_iter().filter(|&next| next <= 100)
//!     }
//!
//!     fn is_goal(&self, &n: &u32) -> bool {
//!         n == 100
//!     }
//! }
//!
//! let outcome = Search::new(Order::BreadthFirst).run(&Hundred, [1]);
//! assert_eq!(outcome.path, Some(vec![1, 2, 3, 6, 12, 24, 25, 50, 100]));
//! ```

mod frontier;
mod narration;
mod order;
mod pass;
mod search;
mod step;
#[cfg(test)]
mod tests;
mod tree;

use std::hash::Hash;
use std::time::Duration;

pub(crate) use narration::Traceable;
pub use order::{Duplicates, Order};
pub use search::Search;
pub use step::Step;

use crate::{Status, Stop, Work};

/// A puzzle: its states, and the moves between them. Every move costs 1.
pub trait Space {
    /// A position. Searches keep many, so small is fast.
    type State: Clone + Eq + Hash;

    /// The states one move away. Among equals, a search takes the earlier one first.
    fn successors(&self, state: &Self::State) -> impl Iterator<Item = Self::State>;

    /// Whether a search may end here.
    fn is_goal(&self, state: &Self::State) -> bool;

    /// The heuristic h: about how many moves are left. Lower is better. A* and IDA* find a
    /// shortest path if this is 0 at a goal and never too high.
    fn estimate(&self, _state: &Self::State) -> f64 {
        0.0
    }

    /// The bytes that a state owns on the heap, so that a memory limit can count them.
    fn heap_bytes(_state: &Self::State) -> usize {
        0
    }
}

/// The result of a [`Search`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Outcome<State> {
    /// Why the search ended. [`Stop::Impossible`] means that it saw every state in reach; if a
    /// bound, a slack or a width hid any, it ends with [`Stop::Pruned`].
    pub stop: Stop,
    /// If solved, every state from a start to the goal, both included.
    pub path: Option<Vec<State>>,
    /// Each node expanded is a step, and each node generated an evaluation. Start states and
    /// duplicates count as generated; the goal does not count as expanded.
    pub work: Work,
    /// The most states that waited at one time.
    pub largest_frontier: usize,
    /// The time that it took.
    pub elapsed: Duration,
}

impl<State> Outcome<State> {
    /// What the search established.
    pub fn status(&self) -> Status {
        self.stop.status()
    }
}
