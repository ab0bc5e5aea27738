//! An [`Instance`] in the step loop: each question goes to the state of the problem behind it.

use super::Instance;
use super::erased::AnyState;
use crate::local::{Landscape, LazySet, Proposals, Setup, Start};
use crate::model::{Move, MoveKind, Random};
use crate::run::Meter;
use crate::{Failure, Result, Stop};

impl Landscape for Instance {
    type State = Box<dyn AnyState>;

    fn bytes(&self, setup: &Setup) -> u64 {
        self.problem.bytes(setup)
    }

    fn allocate(&self, setup: &Setup) -> Result<Self::State> {
        self.problem.allocate(setup)
    }

    #[inline]
    fn start(
        &self,
        state: &mut Self::State,
        start: Start,
        suspects: &mut LazySet,
        random: &mut Random,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        state.start(start, suspects, random, meter)
    }

    #[inline]
    fn is_whole(&self, state: &Self::State) -> bool {
        state.is_whole()
    }

    #[inline]
    fn values<'s>(&self, state: &'s Self::State) -> &'s [u32] {
        state.values()
    }

    #[inline]
    fn cost(&self, state: &Self::State) -> f64 {
        state.cost()
    }

    #[inline]
    fn error(&self, state: &Self::State, variable: usize) -> f64 {
        state.error(variable)
    }

    #[inline]
    fn quick_delta(&self, state: &Self::State, candidate: Move) -> Option<f64> {
        state.quick_delta(candidate)
    }

    #[inline]
    fn delta_by_trying(&self, state: &mut Self::State, candidate: Move) -> f64 {
        state.delta_by_trying(candidate)
    }

    #[inline]
    fn recount_effort(&self, state: &Self::State) -> u64 {
        state.recount_effort()
    }

    fn copy_effort(&self, state: &Self::State, variables: usize) -> u64 {
        state.copy_effort(variables)
    }

    #[inline]
    fn take_upkeep(&self, state: &mut Self::State) -> u64 {
        state.take_upkeep()
    }

    #[inline]
    fn apply(&self, state: &mut Self::State, chosen: Move) {
        state.apply(chosen);
    }

    #[inline]
    fn assign(&self, state: &mut Self::State, values: &[u32], mut at: impl Iterator<Item = usize>) {
        state.assign(values, &mut at);
    }

    #[inline]
    fn rebuild(&self, state: &mut Self::State, meter: &mut Meter) -> Result<(), Stop> {
        state.rebuild(meter)
    }

    #[inline]
    fn claims(&self, state: &Self::State, variable: usize, value: u32) -> Option<[u64; 3]> {
        state.claims(variable, value)
    }

    #[inline]
    fn place_of(&self, state: &Self::State, variable: usize) -> usize {
        state.place_of(variable)
    }

    #[inline]
    fn audit(&self, state: &mut Self::State, evaluations: u64) -> Option<Failure> {
        state.audit(evaluations)
    }

    fn follow(
        &self,
        state: &mut Self::State,
        leader: &Self::State,
        mut at: impl Iterator<Item = usize>,
    ) {
        state.follow(&**leader, &mut at);
    }

    fn answer(&self, values: Vec<u32>) -> Vec<u32> {
        self.problem.answer(values)
    }

    fn take_values(&self, state: Self::State) -> Vec<u32> {
        state.take_values()
    }
}

impl Proposals for Instance {
    #[inline]
    fn has_independent_moves(&self, state: &Self::State) -> bool {
        state.has_independent_moves()
    }

    #[inline]
    fn propose(&self, state: &Self::State, drawn: Move, random: &mut Random) -> (Move, u64) {
        state.propose(drawn, random)
    }

    #[inline]
    fn scan(
        &self,
        state: &mut Self::State,
        kind: MoveKind,
        variable: Option<usize>,
        mut offer: impl FnMut(&[u32], Move, f64) -> f64,
    ) -> bool {
        state.scan(kind, variable, &mut offer)
    }

    #[inline]
    fn unused_value(&self, state: &mut Self::State, random: &mut Random) -> Option<u32> {
        state.unused_value(random)
    }

    #[inline]
    fn other_holder(&self, state: &Self::State, variable: usize) -> Option<usize> {
        state.other_holder(variable)
    }

    fn scanned_moves(&self) -> u64 {
        self.problem.scanned_moves()
    }
}
