//! The best state so far. A large state is too costly to copy at each gain, so it is kept as "the
//! current state with its trail undone", and only copied out when the trail grows long.

use super::Problem;
use super::curve::Curve;
use super::position::{Position, RESERVED, trail_limit};
use crate::Stop;
use crate::machine::memory;

#[derive(PartialEq)]
enum Kept {
    Nowhere,
    BehindTrail,
    InCopy,
}

pub(super) struct Best {
    pub cost: f64,
    kept: Kept,
    copy: Vec<u32>,
    curve: Curve,
    /// Every gain, in place of the curve, in a leg that another walk is to take over.
    gains: Option<Vec<(u64, f64)>>,
}

/// How a leg bettered the cost that it began with.
pub(super) struct Gains {
    /// Each cost, after so many of the leg's evaluations.
    costs: Vec<(u64, f64)>,
    values: Vec<u32>,
}

impl Best {
    pub(super) fn new(variables: usize) -> Self {
        let copy = Vec::with_capacity(variables.min(RESERVED));
        Self { cost: f64::INFINITY, kept: Kept::Nowhere, copy, curve: Curve::new(), gains: None }
    }

    /// Looks at the position after a start or a step.
    #[inline]
    pub(super) fn note<P: Problem>(
        &mut self,
        position: &mut Position<P>,
        evaluations: u64,
    ) -> Result<(), Stop> {
        let cost = position.cost();
        if cost < self.cost || self.kept == Kept::Nowhere {
            (self.cost, self.kept) = (cost, Kept::BehindTrail);
            match &mut self.gains {
                Some(gains) => gains.push((evaluations, cost)),
                None => self.curve.extend(evaluations, cost),
            }
        } else if self.kept == Kept::BehindTrail {
            if position.trail.len() < trail_limit(position.variables()) {
                return Ok(());
            }
            self.copy_out(position)?;
        }
        position.trail.clear();
        Ok(())
    }

    /// Makes the best state independent of the position, which is about to be lost.
    pub(super) fn copy_out<P: Problem>(&mut self, position: &Position<P>) -> Result<(), Stop> {
        if self.kept != Kept::BehindTrail {
            return Ok(());
        }
        let values = position.values();
        self.copy.clear();
        if self.copy.capacity() < values.len() {
            memory::check(size_of_val(values) as u64).map_err(|_| Stop::MemoryLimit)?;
            self.copy.try_reserve_exact(values.len()).map_err(|_| Stop::MemoryLimit)?;
        }
        self.copy.extend(values);
        undo(&position.trail, &mut self.copy);
        self.kept = Kept::InCopy;
        Ok(())
    }

    /// Forgets all, and from now on notes only what is below this cost.
    pub(super) fn begin_gains(&mut self, cost: f64) {
        (self.cost, self.kept, self.gains) = (cost, Kept::InCopy, Some(Vec::new()));
    }

    /// The gains of a leg that began after so many evaluations.
    pub(super) fn take_gains<P: Problem>(
        &mut self,
        position: &Position<P>,
        evaluations: u64,
    ) -> Result<Gains, Stop> {
        self.copy_out(position)?;
        let mut costs = self.gains.take().unwrap_or_default();
        costs.iter_mut().for_each(|point| point.0 -= evaluations);
        let values = if costs.is_empty() { Vec::new() } else { self.copy.clone() };
        Ok(Gains { costs, values })
    }

    /// Takes a leg's gains as if they had been made here, after so many evaluations.
    pub(super) fn adopt(&mut self, gains: Gains, evaluations: u64) {
        let before = self.cost;
        for (later, cost) in gains.costs.into_iter().filter(|&(_, cost)| cost < before) {
            self.cost = cost;
            self.curve.extend(evaluations + later, cost);
        }
        if self.cost < before {
            (self.copy, self.kept) = (gains.values, Kept::InCopy);
        }
    }

    /// The best values, if any state was ever whole, and the curve that led to them.
    pub(super) fn finish<P: Problem>(
        self,
        position: Position<P>,
    ) -> (Option<Vec<u32>>, Vec<(u64, f64)>) {
        let values = match self.kept {
            Kept::Nowhere => None,
            Kept::InCopy => Some(self.copy),
            Kept::BehindTrail => {
                let mut values = position.problem.take_values(position.state);
                undo(&position.trail, &mut values);
                Some(values)
            }
        };
        (values, self.curve.into_points())
    }
}

fn undo(trail: &[(u32, u32)], values: &mut [u32]) {
    for &(variable, earlier) in trail.iter().rev() {
        values[variable as usize] = earlier;
    }
}
