//! The orders of search and the duplicate checks, with the names that users type.

use std::fmt;
use std::str::FromStr;

use crate::Error;
use crate::notation::by_name;

/// Which waiting state a search takes next. Below, g is a state's depth and h its
/// [estimate](super::Space::estimate).
///
/// ```
/// use qsolve::space::Order;
///
/// assert_eq!("idastar".parse::<Order>()?, Order::IdaStar);
/// # Ok::<(), qsolve::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Order {
    /// `bfs`: the oldest. Finds a shortest path.
    BreadthFirst,
    /// `dfs`: the newest.
    DepthFirst,
    /// `iddfs`: depth-first to depth 0, 1, 2 and so on. Finds a shortest path in little memory.
    IterativeDeepening,
    /// `greedy`: the lowest h.
    Greedy,
    /// `astar`: the lowest f = g + [weight](super::Search::weight) * h.
    AStar,
    /// `idastar`: depth-first within a rising bound on f.
    IdaStar,
    /// `branch-and-bound`: the lowest h, and a new state is dropped if its h exceeds the best
    /// waiting one's by more than the [slack](super::Search::slack).
    BranchAndBound,
    /// `tree-beam`: the lowest h, and only the best [width](super::Search::width) states wait.
    Beam,
}

impl Order {
    /// Every order.
    pub const ALL: &[Self] = &[
        Self::BreadthFirst,
        Self::DepthFirst,
        Self::IterativeDeepening,
        Self::Greedy,
        Self::AStar,
        Self::IdaStar,
        Self::BranchAndBound,
        Self::Beam,
    ];

    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::BreadthFirst => "bfs",
            Self::DepthFirst => "dfs",
            Self::IterativeDeepening => "iddfs",
            Self::Greedy => "greedy",
            Self::AStar => "astar",
            Self::IdaStar => "idastar",
            Self::BranchAndBound => "branch-and-bound",
            Self::Beam => "tree-beam",
        }
    }

    /// Whether the frontier is a stack.
    pub(crate) fn is_depth_first(self) -> bool {
        matches!(self, Self::DepthFirst | Self::IterativeDeepening | Self::IdaStar)
    }

    /// Whether it drops states that may lead to a goal.
    pub(crate) fn prunes(self) -> bool {
        matches!(self, Self::BranchAndBound | Self::Beam)
    }

    /// Whether it needs estimates.
    pub(crate) fn is_informed(self) -> bool {
        !matches!(self, Self::BreadthFirst | Self::DepthFirst | Self::IterativeDeepening)
    }
}

/// Which states a search refuses to visit again.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Duplicates {
    /// `none`: no check. Right for a tree; with cycles, a search may never end.
    None,
    /// `path`: those on the path to the state, that is, cycles. Costs next to no memory.
    Path,
    /// `all`: every state made so far. A* and bounded searches still return to a state when they
    /// find a shorter way to it, so they miss nothing.
    All,
}

impl Duplicates {
    pub(crate) const ALL: &[Self] = &[Self::None, Self::Path, Self::All];

    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Path => "path",
            Self::All => "all",
        }
    }
}

impl FromStr for Order {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self, Error> {
        by_name("algorithm", typed, Self::ALL, |it| it.name()).copied()
    }
}

impl FromStr for Duplicates {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self, Error> {
        by_name("duplicate check", typed, Self::ALL, |it| it.name()).copied()
    }
}

impl fmt::Display for Order {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}
