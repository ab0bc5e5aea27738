//! A problem and its states behind virtual calls, so that a strategy can be compiled once for all.

use std::any::Any;
use std::sync::Arc;

use crate::local::{Body, Driver, LazySet, Problem, Runner, Setup, Start, Subject};
use crate::model::{Move, MoveKind, Random};
use crate::run::Meter;
use crate::{Failure, Result, Spec, Stop};

/// Finds a built-in strategy that is compiled for `P`.
pub(super) type BuiltIn<P> = for<'a> fn(&'a P, &Spec) -> Option<Box<dyn Runner + 'a>>;

/// What stands behind an [`AnyProblem`].
pub(super) struct Held<P> {
    pub problem: Arc<P>,
    pub built_in: BuiltIn<P>,
}

pub(super) trait AnyProblem: Send + Sync {
    fn subject(&self) -> &dyn Subject;
    /// The strategy, if it is compiled for this very problem.
    fn runner(&self, spec: &Spec) -> Option<Box<dyn Runner + '_>>;
    fn bytes(&self, setup: &Setup) -> u64;
    fn allocate(&self, setup: &Setup) -> Result<Box<dyn AnyState>>;
    fn answer(&self, values: Vec<u32>) -> Vec<u32>;
    fn scanned_moves(&self) -> u64;
}

impl<P: Problem + Send + 'static> AnyProblem for Held<P> {
    fn subject(&self) -> &dyn Subject {
        &*self.problem
    }

    fn runner(&self, spec: &Spec) -> Option<Box<dyn Runner + '_>> {
        match compiled_for(spec) {
            Some(body) => Some(Box::new(Driver { problem: &*self.problem, body })),
            None => (self.built_in)(&self.problem, spec),
        }
    }

    fn bytes(&self, setup: &Setup) -> u64 {
        self.problem.bytes(setup)
    }

    fn allocate(&self, setup: &Setup) -> Result<Box<dyn AnyState>> {
        let state = self.problem.allocate(setup)?;
        Ok(Box::new(Bound { problem: Arc::clone(&self.problem), state }))
    }

    fn answer(&self, values: Vec<u32>) -> Vec<u32> {
        self.problem.answer(values)
    }

    fn scanned_moves(&self) -> u64 {
        self.problem.scanned_moves()
    }
}

/// A user's strategy, as it is compiled for `P`.
pub(super) fn compiled_for<P: Problem + 'static>(spec: &Spec) -> Option<Body<'static, P>> {
    spec.listing.compiled.iter().find_map(|body| body.downcast_ref()).cloned()
}

/// A state that knows its problem, so that each question is one virtual call.
struct Bound<P: Problem> {
    problem: Arc<P>,
    state: P::State,
}

/// Declares [`AnyState`] with these methods of a problem, and passes each on to the problem.
macro_rules! any_state {
    (
        looking { $(fn $look:ident($($a:ident: $A:ty),*) -> $L:ty;)* }
        changing { $(fn $change:ident($($b:ident: $B:ty),*) -> $C:ty;)* }
    ) => {
        pub(crate) trait AnyState: Any + Send + Sync {
            $(fn $look(&self, $($a: $A),*) -> $L;)*
            $(fn $change(&mut self, $($b: $B),*) -> $C;)*
            fn follow(&mut self, leader: &dyn AnyState, at: &mut dyn Iterator<Item = usize>);
            fn boxed_copy(&self) -> Box<dyn AnyState>;
            fn take_values(self: Box<Self>) -> Vec<u32>;
        }

        impl<P: Problem + Send + 'static> AnyState for Bound<P> {
            $(fn $look(&self, $($a: $A),*) -> $L {
                self.problem.$look(&self.state, $($a),*)
            })*

            $(fn $change(&mut self, $($b: $B),*) -> $C {
                self.problem.$change(&mut self.state, $($b),*)
            })*

            fn follow(&mut self, leader: &dyn AnyState, at: &mut dyn Iterator<Item = usize>) {
                let leader: &Self = (leader as &dyn Any).downcast_ref().expect("it is of this run");
                self.problem.follow(&mut self.state, &leader.state, at);
            }

            fn boxed_copy(&self) -> Box<dyn AnyState> {
                Box::new(Self { problem: Arc::clone(&self.problem), state: self.state.clone() })
            }

            fn take_values(self: Box<Self>) -> Vec<u32> {
                self.problem.take_values(self.state)
            }
        }
    };
}

/// What a scan shows its moves to.
type Offer<'a> = dyn FnMut(&[u32], Move, f64) -> f64 + 'a;

any_state! {
    looking {
        fn is_whole() -> bool;
        fn values() -> &[u32];
        fn cost() -> f64;
        fn error(variable: usize) -> f64;
        fn quick_delta(candidate: Move) -> Option<f64>;
        fn recount_effort() -> u64;
        fn copy_effort(variables: usize) -> u64;
        fn claims(variable: usize, value: u32) -> Option<[u64; 3]>;
        fn place_of(variable: usize) -> usize;
        fn has_independent_moves() -> bool;
        fn propose(drawn: Move, random: &mut Random) -> (Move, u64);
        fn other_holder(variable: usize) -> Option<usize>;
    }
    changing {
        fn start(start: Start, suspects: &mut LazySet, random: &mut Random, meter: &mut Meter)
            -> Result<(), Stop>;
        fn delta_by_trying(candidate: Move) -> f64;
        fn take_upkeep() -> u64;
        fn apply(chosen: Move) -> ();
        fn assign(values: &[u32], at: &mut dyn Iterator<Item = usize>) -> ();
        fn rebuild(meter: &mut Meter) -> Result<(), Stop>;
        fn audit(evaluations: u64) -> Option<Failure>;
        fn scan(kind: MoveKind, variable: Option<usize>, offer: &mut Offer) -> bool;
        fn unused_value(random: &mut Random) -> Option<u32>;
    }
}

impl Clone for Box<dyn AnyState> {
    fn clone(&self) -> Self {
        self.boxed_copy()
    }
}
