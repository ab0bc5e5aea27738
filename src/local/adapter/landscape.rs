//! A model in the step loop.

use super::tracked::{MOVES_BETWEEN_RECOUNTS, Tracked, shown};
use crate::local::{Landscape, LazySet, Proposals, Setup, Start, shuffle};
use crate::model::{Model, Move, MoveKind, Random, check_ordering};
use crate::run::{Cost, Meter};
use crate::{Failure, Result, Stop};

/// Copying this many bytes of a state takes about as long as an evaluation.
const BYTES_AN_EVALUATION: u64 = 256;

/// The move as a model is shown it, if the model offers its kind.
#[inline(always)]
fn offered(model: &impl Model, change: Move) -> Option<Move> {
    model.moves().iter().any(|&kind| kind == change.kind()).then_some(match change {
        Move::Reverse(a, b) => Move::Reverse(a.min(b), a.max(b)),
        other => other,
    })
}

impl<M: Model> Landscape for M {
    type State = Tracked<M::State>;

    fn bytes(&self, _: &Setup) -> u64 {
        // The ordering, a copy of the best, and a trail; and a state may be copied beside itself.
        (17 * self.size() as u64).saturating_add(self.state_bytes().saturating_mul(2))
    }

    fn allocate(&self, setup: &Setup) -> Result<Self::State> {
        Tracked::new(setup)
    }

    fn start(
        &self,
        state: &mut Self::State,
        start: Start,
        suspects: &mut LazySet,
        random: &mut Random,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        state.recount(self);
        if state.account.cost.is_nan() {
            return Err(Stop::Failed);
        }
        (state.account.is_whole, state.model_state, state.upkeep) = (false, None, 0.into());
        match start {
            Start::Given(order) => state.order.copy_from_slice(order),
            Start::Greedy | Start::Random => shuffle::fill(&mut state.order, random, meter)?,
        }
        if let Some(improve) = self.greedy_start().filter(|_| start == Start::Greedy) {
            let made = improve(self, &mut state.order, random, meter).and_then(|()| {
                let checked = check_ordering(&state.order, self.size());
                checked.map_err(|cause| format!("its greedy start is no ordering: {cause}").into())
            });
            made.map_err(|failure| state.stop_for(failure))?;
        }
        suspects.fill();
        state.rebuild(self, meter)?;
        meter.charge(state.account.cost_effort + self.take_upkeep(state));
        Ok(())
    }

    fn is_whole(&self, state: &Self::State) -> bool {
        state.account.is_whole
    }

    #[inline(always)]
    fn values<'s>(&self, state: &'s Self::State) -> &'s [u32] {
        &state.order
    }

    #[inline(always)]
    fn cost(&self, state: &Self::State) -> f64 {
        state.account.cost
    }

    #[inline(always)]
    fn error(&self, state: &Self::State, place: usize) -> f64 {
        let Some(own) = &state.model_state else { return 1.0 };
        state.spend(self.effort().error);
        match Model::error(self, own, &state.order, place) {
            error if error.is_nan() => fail_at(state, place),
            error => error,
        }
    }

    #[inline(always)]
    fn quick_delta(&self, state: &Self::State, candidate: Move) -> Option<f64> {
        let candidate = offered(self, candidate)?;
        let delta = match self.try_delta(state.model_state.as_ref()?, &state.order, candidate) {
            Ok(delta) => delta?,
            Err(failure) => return Some(state.fail(failure)),
        };
        let is_doubtful = state.account.checks_deltas || !delta.is_finite();
        Some(if is_doubtful { state.checked_delta(self, candidate, delta) } else { delta })
    }

    #[inline]
    fn delta_by_trying(&self, state: &mut Self::State, candidate: Move) -> f64 {
        let undo = candidate.undoing(&state.order);
        candidate.apply_to(&mut state.order);
        let after = state.cost_of(self, &state.order);
        undo.apply_to(&mut state.order);
        state.account.tried = Some((candidate, after));
        after - state.account.cost
    }

    #[inline]
    fn recount_effort(&self, state: &Self::State) -> u64 {
        state.account.cost_effort
    }

    /// Where a whole cost counts 1, a copy is too little to count.
    fn copy_effort(&self, state: &Self::State, variables: usize) -> u64 {
        let bytes = 4 * (self.size() + 8 * variables) as u64 + self.state_bytes();
        if state.account.cost_effort == 1 { 0 } else { bytes / BYTES_AN_EVALUATION }
    }

    #[inline(always)]
    fn take_upkeep(&self, state: &mut Self::State) -> u64 {
        std::mem::take(state.upkeep.get_mut())
    }

    #[inline]
    fn apply(&self, state: &mut Self::State, chosen: Move) {
        let (delta, tried) = (self.quick_delta(state, chosen), state.account.tried.take());
        chosen.apply_to(&mut state.order);
        match (&mut state.model_state, offered(self, chosen)) {
            (Some(own), Some(chosen)) => self.update(own, &state.order, chosen),
            (own, _) => {
                *own = Some(self.build(&state.order));
                *state.upkeep.get_mut() += self.effort().build;
            }
        }
        *state.upkeep.get_mut() += self.effort().update;
        let Some(delta) = delta else {
            let known = tried.filter(|&(tried, _)| tried == chosen).map(|(_, cost)| cost);
            *state.upkeep.get_mut() += if known.is_some() { 0 } else { state.account.cost_effort };
            return state.set_cost(known.unwrap_or_else(|| state.cost_of(self, &state.order)));
        };
        let account = &mut state.account;
        account.cost += delta;
        account.magnitude = account.magnitude.max(account.cost.abs());
        account.deltas_added += 1;
        // A sum of deltas is never trusted to say whether the target is reached.
        let may_be_solved = account.cost <= account.target + M::Cost::ROUNDING * account.magnitude;
        if may_be_solved || account.deltas_added >= MOVES_BETWEEN_RECOUNTS.max(state.order.len()) {
            state.recount(self);
        }
    }

    fn assign(&self, state: &mut Self::State, values: &[u32], at: impl Iterator<Item = usize>) {
        state.recount(self);
        at.for_each(|place| state.order[place] = values[place]);
    }

    fn rebuild(&self, state: &mut Self::State, meter: &mut Meter) -> Result<(), Stop> {
        if state.account.cost.is_nan() { Err(Stop::Failed) } else { state.rebuild(self, meter) }
    }

    /// A copy of the leader's state is far quicker than building one.
    fn follow(
        &self,
        state: &mut Self::State,
        leader: &Self::State,
        _: impl Iterator<Item = usize>,
    ) {
        state.clone_from(leader);
    }

    fn take_values(&self, state: Self::State) -> Vec<u32> {
        state.order
    }

    fn audit(&self, state: &mut Self::State, evaluations: u64) -> Option<Failure> {
        if !state.has_failed() {
            state.recount(self);
        }
        if !state.has_failed() {
            state.spot_check(self, evaluations);
        }
        state.take_failure()
    }
}

#[cold]
fn fail_at<S>(state: &Tracked<S>, place: usize) -> f64 {
    state.fail(format!("the error of place {place} of {} is NaN", shown(&state.order)))
}

impl<M: Model> Proposals for M {
    fn has_independent_moves(&self, state: &Self::State) -> bool {
        let is_quick = |kind: &MoveKind| self.quick_delta(state, kind.of(0, 1)).is_some();
        M::INDEPENDENT_MOVES && self.moves().iter().all(is_quick)
    }

    #[inline(always)]
    fn propose(&self, state: &Self::State, drawn: Move, random: &mut Random) -> (Move, u64) {
        let proposed = (offered(self, drawn).zip(state.model_state.as_ref()))
            .filter(|(it, _)| !it.changes_nothing(&state.order))
            .map(|(it, own)| Model::propose(self, own, &state.order, it, random));
        let proposed = proposed.filter(|proposed| proposed.kind() == drawn.kind());
        (proposed.unwrap_or(drawn), self.effort().propose)
    }

    #[inline]
    fn scan(
        &self,
        state: &mut Self::State,
        kind: MoveKind,
        place: Option<usize>,
        mut offer: impl FnMut(&[u32], Move, f64) -> f64,
    ) -> bool {
        let Tracked { model_state: Some(own), order, account, .. } = state else { return false };
        let mut doubtful = Vec::new();
        let has_scanned = Model::scan(self, own, order, kind, place, |candidate, delta| {
            if account.checks_deltas || !delta.is_finite() {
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

    #[inline]
    fn scanned_moves(&self) -> u64 {
        self.effort().scanned_moves.max(1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::local::Subject;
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
        let setup = Setup::new(FirstValue.facts(), &mut "tabu".parse().unwrap(), None).unwrap();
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
        assert!(model.audit(&mut state, 0).is_none());
    }
}
