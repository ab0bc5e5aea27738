//! What the step loop needs from a problem: a small core, and a small trait for each further
//! ability.

use std::any::Any;

use super::{LazySet, Setup, Solvable, Start};
use crate::model::{Move, MoveKind, Random};
use crate::run::{Cost, Meter};
use crate::{Failure, Result, Stop};

/// Something that local search can solve: [`Queens`](crate::queens::Queens), any
/// [`Permutation`](super::Permutation) or [`Model`](crate::model::Model), or an
/// [`Instance`](crate::Instance) of any of them. Its states give a value to each variable.
#[expect(private_bounds, reason = "the supertraits seal this trait, and stay free to change")]
pub trait Problem: Landscape + Proposals + Solvable {
    /// The type of its costs.
    type Cost: Cost;
}

/// Comparing so many variables, and copying those that differ, takes as long as an evaluation.
const COPIED_AN_EVALUATION: u64 = 8;

/// A state of a problem whose type is not known where it is kept.
pub(crate) type SharedState = dyn Any + Send + Sync;

/// States, their costs, and the moves between them. Variables and values count from 0.
pub(crate) trait Landscape: Sync {
    type State: Clone + Send + Sync;

    /// The most memory that one state takes, from its start to its verification.
    fn bytes(&self, setup: &Setup) -> u64;

    /// Room for a state, which [`start`](Self::start) fills.
    fn allocate(&self, setup: &Setup) -> Result<Self::State>;

    /// Makes a fresh state, and lists in `suspects` at least one variable of each conflict.
    fn start(
        &self,
        state: &mut Self::State,
        start: Start,
        suspects: &mut LazySet,
        random: &mut Random,
        meter: &mut Meter,
    ) -> Result<(), Stop>;

    /// Whether a start that was stopped had got as far as its values and their cost.
    fn is_whole(&self, _: &Self::State) -> bool {
        false
    }

    fn values<'s>(&self, state: &'s Self::State) -> &'s [u32];

    /// NaN, here and in a delta, says that there is a [failure](Self::audit).
    fn cost(&self, state: &Self::State) -> f64;

    /// How much of the cost a variable is to blame for.
    fn error(&self, state: &Self::State, variable: usize) -> f64;

    /// How much a move that changes something would raise the cost, if one look tells.
    fn quick_delta(&self, state: &Self::State, candidate: Move) -> Option<f64>;

    /// The same for any move, by making it and taking it back.
    fn delta_by_trying(&self, state: &mut Self::State, candidate: Move) -> f64 {
        let (before, undo) = (self.cost(state), candidate.undoing(self.values(state)));
        self.apply(state, candidate);
        let after = self.cost(state);
        self.apply(state, undo);
        after - before
    }

    /// The evaluations that it takes to work the whole cost out.
    fn recount_effort(&self, state: &Self::State) -> u64 {
        self.values(state).len() as u64
    }

    /// The evaluations that it takes to [follow](Self::follow) a state that may differ from this
    /// one at so many variables.
    fn copy_effort(&self, _: &Self::State, variables: usize) -> u64 {
        variables as u64 / COPIED_AN_EVALUATION
    }

    /// The evaluations that the state's upkeep has taken since this was last asked.
    #[inline(always)]
    fn take_upkeep(&self, _: &mut Self::State) -> u64 {
        0
    }

    fn apply(&self, state: &mut Self::State, chosen: Move);

    /// Makes a move of a kind that the problem has no quicker way to make.
    #[cold]
    fn apply_by_assigning(&self, state: &mut Self::State, chosen: Move) {
        let mut values = self.values(state).to_vec();
        chosen.apply_to(&mut values);
        self.assign(state, &values, chosen.places());
    }

    /// Gives each variable of `at` the value that it has in `values`.
    fn assign(&self, state: &mut Self::State, values: &[u32], at: impl Iterator<Item = usize>);

    /// Brings up to date whatever [`assign`](Self::assign) leaves behind.
    fn rebuild(&self, _: &mut Self::State, _: &mut Meter) -> Result<(), Stop> {
        Ok(())
    }

    /// Becomes what `leader` is, which differs from it only at the variables of `at`.
    fn follow(
        &self,
        state: &mut Self::State,
        leader: &Self::State,
        at: impl Iterator<Item = usize>,
    ) {
        self.assign(state, self.values(leader), at);
    }

    /// What a variable would lay claim to with a value: two conflict where they claim the same.
    /// `None` if the problem's own rules forbid the value.
    fn claims(&self, _: &Self::State, _variable: usize, _value: u32) -> Option<[u64; 3]> {
        None
    }

    /// Where a variable stands in a whole answer.
    fn place_of(&self, _: &Self::State, variable: usize) -> usize {
        variable
    }

    /// The whole answer that these values stand for, with whatever the problem fixes.
    fn answer(&self, values: Vec<u32>) -> Vec<u32> {
        values
    }

    /// The values of a finished run, and nothing else of its memory.
    fn take_values(&self, state: Self::State) -> Vec<u32>;

    /// After a run of so many evaluations: a fault in the problem's own code, which makes the run
    /// worthless.
    fn audit(&self, _: &mut Self::State, _evaluations: u64) -> Option<Failure> {
        None
    }

    /// A start for other entrants to [copy](Self::copy_shared), on a problem that shares them.
    fn share(&self, _: Self::State) -> Option<Box<SharedState>> {
        None
    }

    fn copy_shared(&self, _: &SharedState) -> Option<Self::State> {
        None
    }
}

/// Help in finding good moves, and in fetching what they will read.
pub(crate) trait Proposals: Landscape {
    /// Whether a move leaves nearly all other deltas alone, so that many can be chosen at once.
    fn has_independent_moves(&self, _: &Self::State) -> bool {
        false
    }

    /// Given a uniformly random move, one that is likelier to be good, and the evaluations that it
    /// took to find.
    fn propose(&self, _: &Self::State, drawn: Move, _: &mut Random) -> (Move, u64) {
        (drawn, 0)
    }

    /// [`Model::scan`](crate::model::Model::scan). `offer` is also shown the values.
    fn scan(
        &self,
        _: &mut Self::State,
        _: MoveKind,
        _variable: Option<usize>,
        _offer: impl FnMut(&[u32], Move, f64) -> f64,
    ) -> bool {
        false
    }

    /// How many moves a [`scan`](Self::scan) looks through for one evaluation.
    fn scanned_moves(&self) -> u64 {
        1
    }

    /// Starts to fetch what [`error`](Landscape::error) will read.
    fn prefetch_error(&self, _: &Self::State, _variable: usize) {}

    /// Starts to fetch what [`propose`](Self::propose) will read.
    fn prefetch_proposal(&self, _: &Self::State, _drawn: Move) {}

    /// Starts to fetch what a delta will read beyond what `error` does.
    fn prefetch_delta(&self, _: &Self::State, _candidate: Move) {}

    /// Under assignment, a value that no variable has. Sampling would rarely find one.
    fn unused_value(&self, _: &mut Self::State, _: &mut Random) -> Option<u32> {
        None
    }

    /// Under assignment, the one other variable that has this variable's value.
    fn other_holder(&self, _: &Self::State, _variable: usize) -> Option<usize> {
        None
    }
}
