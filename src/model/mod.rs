//! Problems whose answer is an ordering of `0..size`: how to state one for local search.
//!
//! A [`Permutation`](crate::local::Permutation) is a size and a cost. A [`Model`] may also keep
//! counters, offer more kinds of [`Move`], and say which places are to blame. A [`Kind`] gives
//! either a name on the command line.

mod effort;
mod kind;
mod moves;
pub(crate) mod permutation;

pub use effort::Effort;
pub use kind::{Kind, Reading};
pub(crate) use kind::{OwnFormat, Supply};
pub use moves::{Move, MoveKind};

use crate::Failure;
use crate::run::Cost;
pub use crate::run::Meter;
pub use crate::run::seeds::Random;

/// What runs on a problem that names no strategy of its own.
pub(crate) const DEFAULT_STRATEGY: &str = "annealing";

/// Turns a random ordering into a good one to start from. It reports its work to the meter, and
/// passes a refusal up with `?`.
pub type GreedyStart<M> = fn(&M, &mut [u32], &mut Random, &mut Meter) -> Result<(), Failure>;

/// A permutation problem with a state of its own for each walk, which makes its moves quick.
///
/// Every method is only ever shown an ordering of `0..size`, and only the kinds of move in
/// [`MOVES`](Self::MOVES), with two different places. Only [`size`](Self::size),
/// [`cost`](Self::cost) and [`build`](Self::build) are required.
///
/// ```
/// use qsolve::model::{Model, Move};
/// use qsolve::{Search, Status};
///
/// /// Splits the numbers below 40 into two halves with equal sums.
/// struct Partition;
///
/// impl Model for Partition {
///     type Cost = i64;
///     /// The first half's sum, less the second's.
///     type State = i64;
///
///     fn size(&self) -> usize {
///         40
///     }
///
///     fn cost(&self, order: &[u32]) -> i64 {
///         self.build(order).abs()
///     }
///
///     fn target(&self) -> Option<i64> {
///         Some(0)
///     }
///
///     fn build(&self, order: &[u32]) -> i64 {
///         order.iter().enumerate().map(|(place, &value)| sign(place) * i64::from(value)).sum()
///     }
///
///     fn delta(&self, excess: &i64, order: &[u32], change: Move) -> Option<f64> {
///         let (a, b) = change.ends();
///         let shift = (sign(a) - sign(b)) * (i64::from(order[b]) - i64::from(order[a]));
///         Some(((excess + shift).abs() - excess.abs()) as f64)
///     }
/// }
///
/// fn sign(place: usize) -> i64 {
///     if place < 20 { 1 } else { -1 }
/// }
///
/// assert_eq!(Search::new(&Partition).check_deltas().run()?.status(), Status::Solved);
/// # Ok::<(), qsolve::Error>(())
/// ```
#[expect(unused_variables, reason = "the names document the methods")]
pub trait Model: Sync {
    /// Whole or floating.
    type Cost: Cost;

    /// Whatever follows from an ordering and helps to judge moves, such as counters. `()` will do.
    type State: Clone + Send + Sync;

    /// The kinds of move that strategies make, unless the key `moves` picks one.
    const MOVES: &'static [MoveKind] = &[MoveKind::Swap];

    /// The strategy, with any keys, that runs when none is named. It is annealing by default.
    const STRATEGY: &'static str = DEFAULT_STRATEGY;

    /// Whether a move leaves the deltas of nearly all other moves as they were. While thousands of
    /// places are in conflict, their moves are then chosen in [sweeps](crate::local::Walk::sweep).
    const INDEPENDENT_MOVES: bool = false;

    /// How many things are ordered.
    fn size(&self) -> usize;

    /// What an ordering costs; lower is better. Every answer is checked by this, so keep it plain.
    fn cost(&self, order: &[u32]) -> Self::Cost;

    /// The cost at or below which the problem is solved. Without one, a search uses up its budget
    /// and hands back the best ordering that it met.
    fn target(&self) -> Option<Self::Cost> {
        None
    }

    /// The state that belongs to an ordering.
    fn build(&self, order: &[u32]) -> Self::State;

    /// How much a move would raise the cost. With `None` the whole cost is worked out instead.
    /// A delta that is wrong ends the search with an error;
    /// [`Search::check_deltas`](crate::Search::check_deltas) finds the first.
    fn delta(&self, state: &Self::State, order: &[u32], change: Move) -> Option<f64> {
        None
    }

    /// Looks through many moves of one kind, where that is quicker than a [`delta`](Self::delta)
    /// for each, and tells whether it did. They are one `place`'s moves, or with `None` all.
    ///
    /// Show each to `offer` once, in any order, with its delta. The answer is the highest delta
    /// that is still of interest, so moves above it can be left out. So can a move that only
    /// exchanges things which the cost never tells apart. Either way all count as work.
    fn scan(
        &self,
        state: &mut Self::State,
        order: &[u32],
        kind: MoveKind,
        place: Option<usize>,
        offer: impl FnMut(Move, f64) -> f64,
    ) -> bool {
        false
    }

    /// Brings the state up to date with `order`, in which `change` has just been made.
    fn update(&self, state: &mut Self::State, order: &[u32], change: Move) {
        *state = self.build(order);
    }

    /// How much of the cost this place is to blame for. Strategies leave places with no error alone
    /// if they can.
    fn error(&self, state: &Self::State, order: &[u32], place: usize) -> f64 {
        1.0
    }

    /// Given a uniformly random move, one of the same kind that is likelier to be good.
    fn propose(
        &self,
        state: &Self::State,
        order: &[u32],
        drawn: Move,
        random: &mut Random,
    ) -> Move {
        drawn
    }

    /// Which rules an ordering breaks, in words: a second opinion, beside the cost, on whether it
    /// is a solution.
    fn faults(&self, order: &[u32]) -> Vec<String> {
        Vec::new()
    }

    /// Why there is no solution, where that is known without a search.
    fn obstacle(&self) -> Option<String> {
        None
    }

    /// Whether an ordering that reaches the [`target`](Self::target) is known to exist. If not, a
    /// command that is given no limit gives up after 10 s with no better cost.
    fn is_known_solvable(&self) -> bool {
        false
    }

    /// What `start=greedy` does. Without this, every start is random.
    fn greedy_start(&self) -> Option<GreedyStart<Self>> {
        None
    }

    /// What its other methods cost beside a delta, so that counted work follows real work. It is
    /// asked at every step, so keep it to a little arithmetic.
    fn effort(&self) -> Effort {
        Effort::default()
    }

    /// [`MOVES`](Self::MOVES), for a model that only knows them at run time.
    fn moves(&self) -> &'static [MoveKind] {
        Self::MOVES
    }

    /// [`cost`](Self::cost), for a model that can fail. A search calls only this form, and ends with
    /// [`Error::Model`](crate::Error::Model) at the first failure.
    #[inline]
    fn try_cost(&self, order: &[u32]) -> Result<Self::Cost, Failure> {
        Ok(self.cost(order))
    }

    /// The same for [`delta`](Self::delta).
    #[inline(always)]
    fn try_delta(
        &self,
        state: &Self::State,
        order: &[u32],
        change: Move,
    ) -> Result<Option<f64>, Failure> {
        Ok(self.delta(state, order, change))
    }

    /// The same for [`build`](Self::build). One that takes long should call `meter.spend(0)?` now
    /// and then, so that time limits and Ctrl-C hold.
    fn try_build(&self, order: &[u32], meter: &mut Meter) -> Result<Self::State, Failure> {
        Ok(self.build(order))
    }

    /// A hash of its data. Runs tell instances apart by this, and by the costs of a few orderings.
    fn fingerprint(&self) -> u64 {
        0
    }

    /// Encloses each run, on the thread that makes it: for a model that must take a lock or enter an
    /// interpreter once, and not for each cost. It must call `run`.
    fn enclose(&self, run: &mut dyn FnMut()) {
        run();
    }

    /// The bytes that one state takes, if it is large enough to matter.
    fn state_bytes(&self) -> u64 {
        0
    }
}

/// Refuses a list that is not an ordering of `0..size`, and says why.
pub(crate) fn check_ordering(order: &[u32], size: usize) -> Result<(), String> {
    if order.len() != size {
        return Err(format!("it has {} numbers, not {size}", order.len()));
    }
    // Bits stay in the cache where bytes would not.
    let mut seen = vec![0_u64; size.div_ceil(64)];
    for &value in order {
        if value as usize >= size {
            return Err(format!("{value} is not below {size}"));
        }
        let (word, bit) = (&mut seen[value as usize / 64], 1 << (value % 64));
        if *word & bit != 0 {
            return Err(format!("{value} is there twice"));
        }
        *word |= bit;
    }
    Ok(())
}
