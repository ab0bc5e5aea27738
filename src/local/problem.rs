//! What a search needs from a problem: a small core, and a small trait for each further ability.

use super::{LazySet, Setup, Start};
use crate::model::{DEFAULT_STRATEGY, Move, MoveKind, Random};
use crate::run::{Cost, Meter, Method};
use crate::{Error, Result, Stop};

/// Something that local search can solve: [`Queens`](crate::queens::Queens), or any
/// [`Permutation`](super::Permutation) or [`Model`](crate::model::Model). Its states give a value
/// to each variable.
#[expect(private_bounds, reason = "the supertraits seal this trait, and stay free to change")]
pub trait Problem:
    Landscape + Proposals + Claims + Answers<Measure = <Self as Problem>::Cost> + Solvable
{
    /// The type of its costs.
    type Cost: Cost;
}

/// States, their costs, and the moves between them. Variables and values count from 0.
pub(crate) trait Landscape: Sync {
    type State: Clone + Send + Sync;

    /// Whether a greedy start is any better than a random one.
    const HAS_GREEDY_START: bool = false;

    fn variables(&self) -> usize;

    /// How many values a variable can take.
    fn domain(&self) -> usize;

    /// The kinds of move that it judges quickly. Assignment comes last, and is made on request.
    fn move_kinds(&self) -> &'static [MoveKind];

    /// The most memory that one state takes, from its start to its verification.
    fn bytes(&self, setup: &Setup) -> u64;

    /// Room for a state, which [`start`](Self::start) fills.
    fn allocate(&self, setup: &Setup) -> Result<Self::State>;

    /// Makes a fresh state, and lists in `suspects` at least one variable of each conflict. After
    /// an error the state is not whole.
    fn start(
        &self,
        state: &mut Self::State,
        start: Start,
        suspects: &mut LazySet,
        random: &mut Random,
        meter: &mut Meter,
    ) -> Result<(), Stop>;

    fn values<'s>(&self, state: &'s Self::State) -> &'s [u32];

    /// NaN, here and in a delta, says that there is a [defect](Answers::defect).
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

    fn apply(&self, state: &mut Self::State, chosen: Move);

    /// Makes a move of a kind that the problem has no quicker way to make.
    #[cold]
    fn apply_by_assigning(&self, state: &mut Self::State, chosen: Move) {
        let mut values = self.values(state).to_vec();
        chosen.apply_to(&mut values);
        self.assign(state, &values, chosen.places());
    }

    /// Gives each variable of `at` the value that it has in `values`, and tells how many
    /// evaluations that counts as.
    fn assign(
        &self,
        state: &mut Self::State,
        values: &[u32],
        at: impl Iterator<Item = usize>,
    ) -> u64;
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

/// Conflicts between pairs: two variables conflict where their values lay claim to the same thing.
pub(crate) trait Claims: Landscape {
    const HAS_CLAIMS: bool = false;

    /// `None` if the problem's own rules forbid the value.
    fn claims(&self, _: &Self::State, _variable: usize, _value: u32) -> Option<[u64; 3]> {
        None
    }
}

/// Whole answers, which also hold what the problem fixes, and their verification.
pub(crate) trait Answers: Landscape {
    /// [`Problem::Cost`].
    type Measure;

    /// The cost at which the problem is solved, if one is known.
    fn target(&self) -> Option<f64>;

    /// Refuses an answer that cannot be a start, and tells whether a value repeats in it.
    fn check_start(&self, _answer: &[u32]) -> Result<bool> {
        Err(Error::setting("this problem takes no start"))
    }

    /// The values of a finished run, and nothing else of its memory.
    fn take_values(&self, state: Self::State) -> Vec<u32>;

    /// The whole answer that these values stand for.
    fn answer(&self, values: Vec<u32>) -> Vec<u32> {
        values
    }

    /// Where a variable stands in a whole answer.
    fn place_of(&self, _: &Self::State, variable: usize) -> usize {
        variable
    }

    /// The cost of a whole answer, worked out with no help from any state.
    fn recount(&self, answer: &[u32]) -> Result<Self::Measure>;

    /// Whether a user would have to wait for the recount of an answer that is no solution.
    fn is_slow_to_recount(&self) -> bool {
        false
    }

    /// The rules that an answer breaks, by a check that shares nothing with its cost.
    fn faults(&self, _answer: &[u32]) -> Vec<String> {
        Vec::new()
    }

    /// A fault in the problem's own code, which makes the run worthless.
    fn defect(&self, _: &Self::State) -> Option<String> {
        None
    }
}

/// What a problem knows about solving itself.
pub(crate) trait Solvable: Sized {
    /// Why there is no solution, where that is plain without a search.
    fn obstacle(&self) -> Option<String> {
        None
    }

    /// Its own strategies, beside local search.
    fn methods<'m>() -> Vec<&'m Method<Self>> {
        Vec::new()
    }

    fn defaults(&self, _has_start: bool) -> Defaults {
        Defaults { strategy: DEFAULT_STRATEGY, complete: None }
    }
}

/// What runs when no strategy is named.
pub(crate) struct Defaults {
    pub strategy: &'static str,
    /// A complete method that takes turns with it, where the instance may be impossible.
    pub complete: Option<&'static str>,
}
