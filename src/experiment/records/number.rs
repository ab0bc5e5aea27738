//! How a record writes its numbers, so that other programs read them exactly.

use serde::{Serialize, Serializer};

/// Beyond this a double, and so JavaScript, no longer holds every whole number.
pub(super) const LARGEST_EXACT: u64 = 1 << 53;

/// A number that is written without a fraction when it is whole.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Number(pub f64);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        if self.0.fract() == 0.0 && self.0.abs() <= LARGEST_EXACT as f64 {
            out.serialize_i64(self.0 as i64)
        } else {
            out.serialize_f64(self.0)
        }
    }
}

pub(super) fn write_seed<S: Serializer>(seed: &Option<u64>, out: S) -> Result<S::Ok, S::Error> {
    match seed {
        Some(seed) if *seed > LARGEST_EXACT => out.collect_str(seed),
        _ => seed.serialize(out),
    }
}

pub(super) fn write_cost<S: Serializer>(cost: &Option<f64>, out: S) -> Result<S::Ok, S::Error> {
    cost.map(Number).serialize(out)
}

/// JSON has no infinity, which a model may give as the cost of a forbidden state.
pub(super) fn write_curve<S: Serializer>(curve: &[(u64, f64)], out: S) -> Result<S::Ok, S::Error> {
    let finite = curve.iter().filter(|(_, cost)| cost.is_finite());
    out.collect_seq(finite.map(|&(evaluations, cost)| (evaluations, Number(cost))))
}
