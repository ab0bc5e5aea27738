//! Makes every [`Model`] a problem for local search, and watches that it keeps its word.
//!
//! The traits of a problem use the words that `Model` does, so a model's own methods are called by
//! their full names here.

use std::sync::{Arc, OnceLock};

use super::{
    Answers, Claims, Defaults, Landscape, LazySet, Problem, Proposals, Setup, Solvable, Start,
    shuffle,
};
use crate::machine::memory;
use crate::model::{Model, Move, MoveKind, Random, check_ordering};
use crate::run::{Cost, Meter};
use crate::{Error, Result, Stop};

/// A sum of deltas is held against the full cost at least this many moves apart.
const MOVES_BETWEEN_RECOUNTS: usize = 1 << 12;
/// A message shows this many values of an ordering.
const LONGEST_SHOWN: usize = 40;

/// An ordering, with the model's state for it and the sum of its deltas.
#[derive(Clone)]
pub(crate) struct Tracked<S> {
    order: Vec<u32>,
    model_state: S,
    cost: f64,
    /// 0 while there is no whole start.
    moves_until_recount: usize,
    /// The largest cost since the last recount, which bounds the rounding in a sum of deltas.
    magnitude: f64,
    target: f64,
    checks_deltas: bool,
    /// Shared with every copy of this state.
    defect: Arc<OnceLock<String>>,
}

impl<S> Tracked<S> {
    /// Notes what is wrong with the model, and gives the NaN that stops the walk.
    #[cold]
    fn fail(&self, order: &[u32], defect: impl FnOnce(String) -> String) -> f64 {
        let more = if order.len() > LONGEST_SHOWN { " and so on" } else { "" };
        let shown = || format!("{:?}{more}", &order[..order.len().min(LONGEST_SHOWN)]);
        self.defect.get_or_init(|| defect(shown()));
        f64::NAN
    }

    fn cost_of(&self, model: &impl Model, order: &[u32]) -> f64 {
        match Model::cost(model, order).to_f64() {
            cost if cost.is_finite() => cost,
            cost => self.fail(order, |order| format!("the cost of {order} is {cost}")),
        }
    }

    fn set_cost(&mut self, cost: f64) {
        (self.cost, self.magnitude) = (cost, cost.abs());
        self.moves_until_recount = MOVES_BETWEEN_RECOUNTS.max(self.order.len());
    }

    fn rebuild(&mut self, model: &impl Model<State = S>) {
        self.model_state = model.build(&self.order);
        self.set_cost(self.cost_of(model, &self.order));
    }

    /// The full cost, which the sum of the deltas so far must match.
    fn audited_cost<M: Model>(&self, model: &M) -> f64 {
        let (sum, actual) = (self.cost, self.cost_of(model, &self.order));
        let rounding = M::Cost::ROUNDING * self.magnitude * MOVES_BETWEEN_RECOUNTS.isqrt() as f64;
        if M::EXACT_DELTAS && (sum - actual).abs() > rounding {
            return self.fail(&self.order, |order| {
                format!(
                    "the deltas add up to {sum}, but the cost of {order} is {actual}; \
                     checking the deltas finds the move that is wrong"
                )
            });
        }
        actual
    }

    #[cold]
    fn checked_delta<M: Model>(&self, model: &M, candidate: Move, claimed: f64) -> f64 {
        let mut moved = self.order.clone();
        candidate.apply_to(&mut moved);
        let (before, after) = (self.cost_of(model, &self.order), self.cost_of(model, &moved));
        let actual = after - before;
        if (claimed - actual).abs() <= M::Cost::ROUNDING * (before.abs() + after.abs()) {
            return claimed;
        }
        let (kind, (a, b)) = (candidate.kind(), candidate.ends());
        self.fail(&self.order, |order| {
            format!(
                "the delta of '{kind}' is {claimed} for places {a} and {b} of {order}, \
                 but the cost changes by {actual}"
            )
        })
    }
}

/// The move as a model is shown it, if the model offers its kind.
#[inline(always)]
fn offered<M: Model>(change: Move) -> Option<Move> {
    M::MOVES.iter().any(|&kind| kind == change.kind()).then_some(match change {
        Move::Reverse(a, b) => Move::Reverse(a.min(b), a.max(b)),
        other => other,
    })
}

impl<M: Model> Problem for M {
    type Cost = M::Cost;
}

impl<M: Model> Landscape for M {
    type State = Tracked<M::State>;

    fn variables(&self) -> usize {
        self.size()
    }

    fn domain(&self) -> usize {
        self.size()
    }

    fn move_kinds(&self) -> &'static [MoveKind] {
        const {
            let mut kinds = M::MOVES;
            assert!(!kinds.is_empty(), "a model offers at least one kind of move");
            while let [kind, rest @ ..] = kinds {
                assert!(!matches!(kind, MoveKind::Assign), "an ordering allows no assignment");
                kinds = rest;
            }
        }
        M::MOVES
    }

    fn bytes(&self, _: &Setup) -> u64 {
        // The ordering, a copy of the best, and a trail; and a new state is built beside the old.
        (17 * self.size() as u64).saturating_add(self.state_bytes().saturating_mul(2))
    }

    fn allocate(&self, setup: &Setup) -> Result<Self::State> {
        if u32::try_from(self.size()).is_err() {
            return Err(Error::setting("a size must be below 2^32"));
        }
        let mut order = memory::zeros(self.size())?;
        shuffle::count_up(&mut order);
        Ok(Tracked {
            model_state: self.build(&order),
            order,
            cost: 0.0,
            moves_until_recount: 0,
            magnitude: 0.0,
            target: setup.target.unwrap_or(f64::NEG_INFINITY),
            checks_deltas: setup.checks_deltas,
            defect: Arc::default(),
        })
    }

    fn start(
        &self,
        state: &mut Self::State,
        start: Start,
        suspects: &mut LazySet,
        random: &mut Random,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        // If the start is cut short, the cost no longer belongs to the ordering.
        state.moves_until_recount = 0;
        match start {
            Start::Given(order) => state.order.copy_from_slice(order),
            Start::Greedy | Start::Random => shuffle::fill(&mut state.order, random, meter)?,
        }
        state.rebuild(self);
        suspects.fill();
        meter.charge(self.size() as u64);
        Ok(())
    }

    #[inline(always)]
    fn values<'s>(&self, state: &'s Self::State) -> &'s [u32] {
        &state.order
    }

    #[inline(always)]
    fn cost(&self, state: &Self::State) -> f64 {
        state.cost
    }

    #[inline(always)]
    fn error(&self, state: &Self::State, place: usize) -> f64 {
        match Model::error(self, &state.model_state, &state.order, place) {
            error if error.is_nan() => state.fail(&state.order, |order| {
                format!("the error of place {place} of {order} is NaN")
            }),
            error => error,
        }
    }

    #[inline(always)]
    fn quick_delta(&self, state: &Self::State, candidate: Move) -> Option<f64> {
        let candidate = offered::<M>(candidate)?;
        let delta = self.delta(&state.model_state, &state.order, candidate)?;
        let is_doubtful = state.checks_deltas || !delta.is_finite();
        Some(if is_doubtful { state.checked_delta(self, candidate, delta) } else { delta })
    }

    #[inline]
    fn delta_by_trying(&self, state: &mut Self::State, candidate: Move) -> f64 {
        let undo = candidate.undoing(&state.order);
        candidate.apply_to(&mut state.order);
        let after = state.cost_of(self, &state.order);
        undo.apply_to(&mut state.order);
        after - state.cost
    }

    #[inline]
    fn apply(&self, state: &mut Self::State, chosen: Move) {
        let delta = self.quick_delta(state, chosen);
        chosen.apply_to(&mut state.order);
        match offered::<M>(chosen) {
            Some(chosen) => self.update(&mut state.model_state, &state.order, chosen),
            None => state.model_state = self.build(&state.order),
        }
        let Some(delta) = delta else { return state.set_cost(state.cost_of(self, &state.order)) };
        state.cost += delta;
        state.magnitude = state.magnitude.max(state.cost.abs());
        state.moves_until_recount -= 1;
        // A sum of deltas is never trusted to say whether the target is reached.
        let may_be_solved = state.cost <= state.target + M::Cost::ROUNDING * state.magnitude;
        if may_be_solved || state.moves_until_recount == 0 {
            state.set_cost(state.audited_cost(self));
        }
    }

    fn assign(
        &self,
        state: &mut Self::State,
        values: &[u32],
        at: impl Iterator<Item = usize>,
    ) -> u64 {
        at.for_each(|place| state.order[place] = values[place]);
        state.rebuild(self);
        self.size() as u64
    }
}

impl<M: Model> Proposals for M {
    fn has_independent_moves(&self, state: &Self::State) -> bool {
        let is_quick = |kind: &MoveKind| self.quick_delta(state, kind.of(0, 1)).is_some();
        M::INDEPENDENT_MOVES && M::MOVES.iter().all(is_quick)
    }

    #[inline(always)]
    fn propose(&self, state: &Self::State, drawn: Move, random: &mut Random) -> (Move, u64) {
        let proposed = offered::<M>(drawn)
            .filter(|it| !it.changes_nothing(&state.order))
            .map(|it| Model::propose(self, &state.model_state, &state.order, it, random));
        (proposed.filter(|proposed| proposed.kind() == drawn.kind()).unwrap_or(drawn), 0)
    }

    #[inline]
    fn scan(
        &self,
        state: &mut Self::State,
        kind: MoveKind,
        place: Option<usize>,
        mut offer: impl FnMut(&[u32], Move, f64) -> f64,
    ) -> bool {
        let Tracked { model_state, order, checks_deltas, .. } = state;
        let mut doubtful = Vec::new();
        let has_scanned = Model::scan(self, model_state, order, kind, place, |candidate, delta| {
            if *checks_deltas || !delta.is_finite() {
                doubtful.push((candidate, delta));
                return f64::INFINITY;
            }
            offer(order, candidate, delta)
        });
        for (candidate, claimed) in doubtful {
            offer(&state.order, candidate, state.checked_delta(self, candidate, claimed));
        }
        has_scanned
    }
}

impl<M: Model> Claims for M {}

impl<M: Model> Answers for M {
    type Measure = M::Cost;

    fn target(&self) -> Option<f64> {
        Model::target(self).map(Cost::to_f64)
    }

    fn check_start(&self, answer: &[u32]) -> Result<bool> {
        let size = self.size();
        check_ordering(answer, size).map(|()| false).map_err(|cause| {
            Error::setting(format!("the list is not an ordering of 0..{size}: {cause}"))
        })
    }

    fn take_values(&self, state: Self::State) -> Vec<u32> {
        state.order
    }

    fn recount(&self, answer: &[u32]) -> Result<M::Cost> {
        self.check_start(answer).map(|_| Model::cost(self, answer))
    }

    fn faults(&self, answer: &[u32]) -> Vec<String> {
        Model::faults(self, answer)
    }

    fn defect(&self, state: &Self::State) -> Option<String> {
        if state.moves_until_recount > 0 {
            state.audited_cost(self);
        }
        state.defect.get().cloned()
    }
}

impl<M: Model> Solvable for M {
    fn obstacle(&self) -> Option<String> {
        Model::obstacle(self)
    }

    fn defaults(&self, _: bool) -> Defaults {
        Defaults { strategy: M::STRATEGY, complete: None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::seeds;
    use crate::{Budget, Interrupt};

    /// Large enough that its shuffle can be stopped.
    struct FirstValue;

    impl Model for FirstValue {
        type Cost = u32;
        type State = ();

        fn size(&self) -> usize {
            (1 << 20) + 1
        }

        fn cost(&self, order: &[u32]) -> u32 {
            order[0]
        }

        fn build(&self, _: &[u32]) {}
    }

    #[test]
    fn a_restart_that_is_cut_short_is_not_held_against_the_model() {
        let setup = Setup {
            moves: &[MoveKind::Swap],
            first_start: Start::Random,
            later_starts: Start::Random,
            restarts: None,
            target: None,
            checks_deltas: false,
        };
        let model = FirstValue;
        let mut state = model.allocate(&setup).unwrap();
        let mut suspects = LazySet::new(model.size()).unwrap();
        let (interrupt, mut random) = (Interrupt::new(), seeds::generator(1));
        let budget = Budget::new().interrupt(interrupt.clone());
        let mut start = |state: &mut _| {
            model.start(state, Start::Random, &mut suspects, &mut random, &mut Meter::new(&budget))
        };
        assert_eq!(start(&mut state), Ok(()));
        interrupt.raise();
        assert_eq!(start(&mut state), Err(Stop::Interrupted));
        // A shuffle that is stopped late leaves another ordering.
        state.order.reverse();
        assert_eq!(model.defect(&state), None);
    }
}
