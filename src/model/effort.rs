//! What a model's methods cost, in evaluations.

/// How many evaluations each of a model's methods counts as. One evaluation is the work of drawing
/// a move and judging it by its delta.
///
/// ```
/// let effort = qsolve::model::Effort { update: 40, ..Default::default() };
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Effort {
    /// A call of `cost`. By default that is 1 for a model with no delta, and otherwise its size.
    pub cost: Option<u64>,
    /// A call of `build`, which comes on top of one of `cost`.
    pub build: u64,
    /// Making a move, and `update`.
    pub update: u64,
    /// A call of `error`.
    pub error: u64,
    /// A call of `propose`.
    pub propose: u64,
    /// How many moves a `scan` looks through for one evaluation. By default it is 1.
    pub scanned_moves: u64,
}

impl Default for Effort {
    #[inline]
    fn default() -> Self {
        Self { cost: None, build: 0, update: 0, error: 0, propose: 0, scanned_moves: 1 }
    }
}
