//! A model's ordering, with its state, its cost and the work that keeping them has taken.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};

use crate::local::Setup;
use crate::machine::memory;
use crate::model::{Model, Move, MoveKind};
use crate::run::{Cost, Meter};
use crate::{Error, Failure, Result, Stop};

/// A sum of deltas is held against the full cost at least this many moves apart.
pub(super) const MOVES_BETWEEN_RECOUNTS: usize = 1 << 12;
/// A message shows this many values of an ordering.
const LONGEST_SHOWN: usize = 40;

pub(crate) struct Tracked<S> {
    pub(super) order: Vec<u32>,
    /// `None` until it is built. Moves are then judged by the whole cost.
    pub(super) model_state: Option<S>,
    pub(super) account: Account,
    /// In evaluations. Threads that share the state in a sweep add to it.
    pub(super) upkeep: AtomicU64,
    /// The first failure, of this state or of any copy of it.
    failure: Arc<Mutex<Option<Failure>>>,
}

/// What is known of the cost.
#[derive(Clone, Copy)]
pub(super) struct Account {
    pub cost: f64,
    /// Whether the cost belongs to the ordering. It does not while a start is being made.
    pub is_whole: bool,
    /// How many deltas have been added to the cost since it was worked out in full.
    pub deltas_added: usize,
    /// The largest cost since then, which bounds the rounding in that sum.
    pub magnitude: f64,
    /// The latest move that was judged by the whole cost, and that cost.
    pub tried: Option<(Move, f64)>,
    /// The evaluations that a call of the cost counts as; 0 until the first state is built.
    pub cost_effort: u64,
    pub target: f64,
    pub checks_deltas: bool,
}

impl<S> Tracked<S> {
    pub(super) fn new(setup: &Setup) -> Result<Self> {
        if setup.facts.moves.is_empty() || setup.facts.moves.contains(&MoveKind::Assign) {
            return Err(Error::setting("a model offers some kind of move, and never assignment"));
        }
        let account = Account {
            cost: 0.0,
            is_whole: false,
            deltas_added: 0,
            magnitude: 0.0,
            tried: None,
            cost_effort: 0,
            target: setup.target.unwrap_or(f64::NEG_INFINITY),
            checks_deltas: setup.checks_deltas,
        };
        let order = memory::zeros(setup.facts.variables)?;
        Ok(Self { order, model_state: None, account, upkeep: 0.into(), failure: Arc::default() })
    }

    /// Notes the failure, and gives the NaN that stops the walk.
    #[cold]
    pub(super) fn fail(&self, failure: impl Into<Failure>) -> f64 {
        self.failure.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(failure.into());
        f64::NAN
    }

    /// A callback that was given the meter may only be passing its refusal up.
    #[cold]
    pub(super) fn stop_for(&self, failure: Failure) -> Stop {
        failure.downcast_ref().copied().unwrap_or_else(|| {
            self.fail(failure);
            Stop::Failed
        })
    }

    pub(super) fn has_failed(&self) -> bool {
        self.failure.lock().unwrap_or_else(PoisonError::into_inner).is_some()
    }

    pub(super) fn take_failure(&self) -> Option<Failure> {
        self.failure.lock().unwrap_or_else(PoisonError::into_inner).take()
    }

    #[inline(always)]
    pub(super) fn spend(&self, evaluations: u64) {
        if evaluations > 0 {
            self.upkeep.fetch_add(evaluations, Relaxed);
        }
    }

    #[inline]
    pub(super) fn cost_of(&self, model: &impl Model, order: &[u32]) -> f64 {
        match model.try_cost(order).map(Cost::to_f64) {
            Ok(cost) if cost.is_finite() => cost,
            Ok(cost) => self.fail(format!("the cost of {} is {cost}", shown(order))),
            Err(failure) => self.fail(failure),
        }
    }

    #[inline]
    pub(super) fn set_cost(&mut self, cost: f64) {
        let (magnitude, is_whole) = (cost.abs(), true);
        self.account =
            Account { cost, magnitude, is_whole, deltas_added: 0, tried: None, ..self.account };
    }

    /// Works out the cost and the state of a new ordering.
    pub(super) fn rebuild(
        &mut self,
        model: &impl Model<State = S>,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        self.model_state = None;
        self.set_cost(self.cost_of(model, &self.order));
        let built = model.try_build(&self.order, meter).map_err(|it| self.stop_for(it))?;
        if self.account.cost_effort == 0 {
            let has_delta = |kind: &MoveKind| {
                matches!(model.try_delta(&built, &self.order, kind.of(0, 1)), Ok(Some(_)))
            };
            let is_plain = self.order.len() < 2 || !model.moves().iter().any(has_delta);
            let usual = if is_plain { 1 } else { self.order.len() as u64 };
            self.account.cost_effort = model.effort().cost.unwrap_or(usual).max(1);
        }
        self.model_state = Some(built);
        self.spend(model.effort().build);
        Ok(())
    }
}

impl<S: Clone> Clone for Tracked<S> {
    fn clone(&self) -> Self {
        Self {
            order: memory::copy(&self.order),
            model_state: self.model_state.clone(),
            account: self.account,
            upkeep: 0.into(),
            failure: Arc::clone(&self.failure),
        }
    }

    fn clone_from(&mut self, other: &Self) {
        self.order.clone_from(&other.order);
        self.model_state.clone_from(&other.model_state);
        self.account = other.account;
    }
}

/// An ordering in a message.
pub(super) fn shown(order: &[u32]) -> String {
    let more = if order.len() > LONGEST_SHOWN { " and so on" } else { "" };
    format!("{:?}{more}", &order[..order.len().min(LONGEST_SHOWN)])
}
