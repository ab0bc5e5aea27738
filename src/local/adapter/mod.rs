//! Makes every [`Model`] a problem for local search, and watches that it keeps its word.
//!
//! The traits of a problem use the words that `Model` does, so a model's own methods are called by
//! their full names here.

mod audit;
mod landscape;
mod tracked;

use std::time::Duration;

use super::{Defaults, Driver, Facts, Identity, Problem, Runner, Solvable, Subject, strategies};
use crate::machine::memory;
use crate::model::{Model, check_ordering};
use crate::run::{Code, Cost, Limits, hash_text, seeds};
use crate::{Error, Failure, Result, Spec};

/// How long a search goes on with no better cost, if its target may be out of reach.
const MOST_IDLE: Duration = Duration::from_secs(10);
/// A model's contents are told by the costs of so many orderings, or fewer if they are long.
const MOST_PROBES: usize = 4;
const MOST_PROBED_PLACES: usize = 1 << 16;

impl<M: Model> Problem for M {
    type Cost = M::Cost;
}

impl<M: Model> Subject for M {
    fn facts(&self) -> Facts {
        Facts {
            variables: self.size(),
            domain: self.size(),
            moves: self.moves(),
            target: self.target().map(Cost::to_f64),
            has_greedy_start: self.greedy_start().is_some(),
            shares_starts: false,
            has_claims: false,
            is_slow_to_recount: false,
        }
    }

    /// A model comes with no name and no file, so its type names it, and its costs tell its contents.
    fn identity(&self) -> Result<Identity> {
        let size = u32::try_from(self.size());
        let size = size.map_err(|_| Error::Limit("a size must be below 2^32".to_owned()))?;
        memory::check(4 * u64::from(size))?;
        let (mut order, mut random) = (Vec::from_iter(0..size), seeds::generator(0));
        let mut hash = u64::from(size) ^ self.fingerprint();
        for _ in 0..(MOST_PROBED_PLACES / order.len().max(1)).clamp(1, MOST_PROBES) {
            random.shuffle(&mut order);
            let cost = self.try_cost(&order).map_err(failed::<M>)?;
            hash = seeds::derive(hash, &[cost.to_f64().to_bits()]);
        }
        let named = Identity::of_size(type_name::<M>(), self.size(), Code::Program);
        Ok(Identity { instance_hash: Some(hash_text('i', hash)), ..named })
    }

    fn defaults(&self, _: bool) -> Defaults {
        let max_idle = (!self.is_known_solvable()).then_some(MOST_IDLE);
        let limits = Limits { max_idle, ..Limits::default() };
        Defaults { strategy: M::STRATEGY, complete: None, limits }
    }

    fn obstacle(&self) -> Option<String> {
        Model::obstacle(self)
    }

    fn check_start(&self, answer: &[u32]) -> Result<bool> {
        let size = self.size();
        check_ordering(answer, size).map(|()| false).map_err(|cause| {
            Error::Malformed(format!(
                "the list is not an ordering of the numbers below {size}: {cause}"
            ))
        })
    }

    fn recount(&self, answer: &[u32]) -> Result<f64> {
        self.check_start(answer)?;
        self.try_cost(answer).map(Cost::to_f64).map_err(failed::<M>)
    }

    fn faults(&self, answer: &[u32]) -> Vec<String> {
        Model::faults(self, answer)
    }

    fn enclose(&self, run: &mut dyn FnMut()) {
        Model::enclose(self, run);
    }
}

impl<M: Model> Solvable for M {
    fn runner(&self, spec: &Spec) -> Option<Box<dyn Runner + '_>> {
        Driver::built_in(self, strategies::all(), spec)
    }
}

fn failed<M>(source: Failure) -> Error {
    Error::Model { problem: type_name::<M>().to_owned(), source }
}

/// Without its path and its parameters.
fn type_name<M>() -> &'static str {
    let path = std::any::type_name::<M>().split('<').next().unwrap_or_default();
    path.rsplit("::").next().unwrap_or(path)
}
