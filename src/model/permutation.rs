//! The shortest way to state a problem: a size and a cost.

use super::{Model, Move};
use crate::run::Cost;

/// A problem whose answer is an ordering of `0..size`. A size and a cost are all that it needs.
///
/// ```
/// use qsolve::local::Permutation;
/// use qsolve::{Search, Status};
///
/// /// Nobody may sit beside the next number up or down.
/// struct Seating;
///
/// impl Permutation for Seating {
///     type Cost = usize;
///
///     fn size(&self) -> usize {
///         20
///     }
///
///     fn cost(&self, order: &[u32]) -> usize {
///         order.windows(2).filter(|pair| pair[0].abs_diff(pair[1]) == 1).count()
///     }
///
///     fn target(&self) -> Option<usize> {
///         Some(0)
///     }
/// }
///
/// let outcome = Search::permutation(&Seating).strategy(&"annealing".parse()?).run()?;
/// assert_eq!(outcome.status(), Status::Solved);
/// # Ok::<(), qsolve::Error>(())
/// ```
pub trait Permutation: Sync {
    /// Whole or floating.
    type Cost: Cost;

    /// How many things are ordered.
    fn size(&self) -> usize;

    /// What an ordering costs. Lower is better.
    fn cost(&self, order: &[u32]) -> Self::Cost;

    /// The cost at or below which the problem is solved. Without one, the search uses up its
    /// budget and hands back the best ordering that it met.
    fn target(&self) -> Option<Self::Cost> {
        None
    }

    /// How much the cost would rise if places `a` and `b` were swapped, where that is quicker to
    /// tell than the whole cost; it needs a signed `Cost`.
    /// It must be exact, and [`Search::check_deltas`](crate::Search::check_deltas) tests it.
    #[expect(unused_variables, reason = "the names document the method")]
    fn swap_delta(&self, order: &[u32], a: usize, b: usize) -> Option<Self::Cost> {
        None
    }

    /// Whether this place adds to the cost. Strategies leave the other places alone if they can.
    #[expect(unused_variables, reason = "the names document the method")]
    fn is_conflicted(&self, order: &[u32], place: usize) -> bool {
        true
    }
}

/// A model with no state, whose moves are swaps.
impl<T: Permutation> Model for T {
    type Cost = T::Cost;
    type State = ();

    #[inline]
    fn size(&self) -> usize {
        Permutation::size(self)
    }

    fn cost(&self, order: &[u32]) -> T::Cost {
        Permutation::cost(self, order)
    }

    fn target(&self) -> Option<T::Cost> {
        Permutation::target(self)
    }

    fn build(&self, _: &[u32]) {}

    #[inline]
    fn delta(&self, (): &(), order: &[u32], change: Move) -> Option<f64> {
        let (a, b) = change.ends();
        self.swap_delta(order, a, b).map(Cost::to_f64)
    }

    #[inline]
    fn error(&self, (): &(), order: &[u32], place: usize) -> f64 {
        f64::from(self.is_conflicted(order, place))
    }
}
