//! How a sliding puzzle is to be searched.

use std::sync::Arc;

use super::Heuristic;
use crate::space::{Order, Search};

/// Estimates the moves that are left from the tiles, row by row.
pub(super) type Estimate = dyn Fn(&[u8]) -> f64 + Send + Sync;

/// A search and its heuristic, for [`Board::solve_by`](super::Board::solve_by).
#[derive(Clone)]
#[must_use]
pub struct Algorithm {
    pub(crate) search: Search,
    /// `None` picks the fastest for the board and the search.
    pub(crate) heuristic: Option<Heuristic>,
    /// Takes the place of `heuristic`.
    pub(super) estimate: Option<Arc<Estimate>>,
    /// Whether to solve a few tiles at a time, in place of all the above.
    pub(crate) in_stages: bool,
    pub(super) has_default_limit: bool,
}

impl Algorithm {
    /// This search, with the fastest heuristic. The budget that counts is that of `solve_by`.
    pub fn new(search: Search) -> Self {
        Self { search, heuristic: None, estimate: None, in_stages: false, has_default_limit: false }
    }

    /// Solves a few tiles at a time: a long solution, but at once on a board of any size.
    pub fn in_stages() -> Self {
        Self { in_stages: true, ..Self::new(Search::new(Order::Greedy)) }
    }

    /// Chooses the heuristic, or with `None` the fastest.
    pub fn heuristic(self, heuristic: Option<Heuristic>) -> Self {
        Self { heuristic, ..self }
    }

    /// Gives it a heuristic of your own, which is shown the tiles row by row, with 0 for the blank.
    pub fn estimate(self, estimate: impl Fn(&[u8]) -> f64 + Send + Sync + 'static) -> Self {
        // The cheapest score still tells the goal.
        Self { heuristic: Some(Heuristic::Hamming), estimate: Some(Arc::new(estimate)), ..self }
    }

    /// Lets IDA* give up on a shortest solution after some seconds' work, on a board that may take
    /// for ever.
    pub fn default_limit(self) -> Self {
        let has_default_limit = self.search.order == Order::IdaStar && self.search.finds_shortest();
        Self { has_default_limit, ..self }
    }

    /// Nothing is known of a user's heuristic.
    pub(super) fn finds_shortest(&self) -> bool {
        self.search.finds_shortest() && !(self.estimate.is_some() && self.search.uses_estimates())
    }

    pub(crate) fn name(&self) -> &'static str {
        if self.in_stages { "in-stages" } else { self.search.order.name() }
    }
}
