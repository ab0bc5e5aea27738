//! Holds a model's deltas against its full cost.

use super::tracked::{Account, MOVES_BETWEEN_RECOUNTS, Tracked, shown};
use crate::local::Landscape;
use crate::model::{Model, Move};
use crate::run::{Cost, seeds};

/// The moves of each kind that a run ends by checking, from its deltas and again from its scan.
const SPOT_CHECKS: u64 = 8;
const SPOT_CHECKS_ON_REQUEST: u64 = 4096;
/// Spot checks take at most one part in this many of a run's work, or of a short run's.
const WORK_FOR_EACH_CHECK: u64 = 50;
const SHORT_RUN: u64 = 50_000;

impl<S> Tracked<S> {
    /// Replaces a sum of deltas by the full cost, which it must match.
    pub(super) fn recount<M: Model>(&mut self, model: &M) {
        let Account { cost: sum, magnitude, deltas_added, is_whole, .. } = self.account;
        if deltas_added == 0 || !is_whole {
            return;
        }
        let mut actual = self.cost_of(model, &self.order);
        let rounding = M::Cost::ROUNDING * magnitude * MOVES_BETWEEN_RECOUNTS.isqrt() as f64;
        if (sum - actual).abs() > rounding {
            actual = self.fail(format!(
                "the deltas add up to {sum}, but the cost of {} is {actual}; \
                 checking the deltas finds the move that is wrong",
                shown(&self.order)
            ));
        }
        self.set_cost(actual);
    }

    /// The delta that was claimed, or NaN if it is wrong.
    #[cold]
    pub(super) fn checked_delta<M: Model>(&self, model: &M, candidate: Move, claimed: f64) -> f64 {
        let mut moved = self.order.clone();
        candidate.apply_to(&mut moved);
        let (before, after) = (self.cost_of(model, &self.order), self.cost_of(model, &moved));
        let actual = after - before;
        if (claimed - actual).abs() <= M::Cost::ROUNDING * (before.abs() + after.abs()) {
            return claimed;
        }
        let (kind, (a, b), order) = (candidate.kind(), candidate.ends(), shown(&self.order));
        self.fail(format!(
            "the delta of '{kind}' is {claimed} for places {a} and {b} of {order}, \
             but the cost changes by {actual}"
        ))
    }

    /// Checks some moves of the last state. A sum of deltas says nothing of the moves that were
    /// turned down, nor of a scan that the strategy never asked for.
    pub(super) fn spot_check<M: Model<State = S>>(&mut self, model: &M, evaluations: u64)
    where
        S: Clone + Send + Sync,
    {
        let count = match self.account {
            Account { checks_deltas: true, .. } => evaluations.min(SPOT_CHECKS_ON_REQUEST),
            Account { cost_effort, .. } => {
                let affordable = evaluations.max(SHORT_RUN) / WORK_FOR_EACH_CHECK;
                SPOT_CHECKS.min(affordable / cost_effort.max(1))
            }
        };
        let (size, mut random) = (self.order.len(), seeds::generator(evaluations));
        if count == 0 || size < 2 {
            return;
        }
        for &kind in model.moves() {
            let mut claims = Vec::new();
            for place in [None, Some(random.below(size))] {
                let Some(state) = &mut self.model_state else { return };
                // Each move that is offered is as likely to be kept as any other.
                let (mut kept, mut offered) = (Vec::new(), 0);
                model.scan(state, &self.order, kind, place, |candidate, delta| {
                    offered += 1;
                    if kept.len() < count as usize {
                        kept.push((candidate, delta));
                    } else if let Some(slot) = kept.get_mut(random.below(offered)) {
                        *slot = (candidate, delta);
                    }
                    f64::INFINITY
                });
                claims.append(&mut kept);
            }
            for _ in 0..count {
                let first = random.below(size);
                let candidate = kind.of(first, (first + 1 + random.below(size - 1)) % size);
                claims.extend(model.quick_delta(self, candidate).map(|delta| (candidate, delta)));
            }
            if claims.into_iter().any(|(it, delta)| self.checked_delta(model, it, delta).is_nan()) {
                return;
            }
        }
    }
}
