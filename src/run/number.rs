//! How a record writes its numbers, so that other programs read them exactly.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::notation::parse_whole;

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

/// A seed that is written as text if JavaScript would round it, and is read in either form.
#[derive(Clone, Copy)]
pub(super) struct Seed(pub u64);

impl Serialize for Seed {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        if self.0 > LARGEST_EXACT { out.collect_str(&self.0) } else { out.serialize_u64(self.0) }
    }
}

impl<'de> Deserialize<'de> for Seed {
    fn deserialize<D: Deserializer<'de>>(text: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged)]
        enum Spelled {
            Whole(u64),
            Real(f64),
            Text(String),
        }
        // A data frame or a spreadsheet may have made it a real number, or have rounded it.
        let seed = match Spelled::deserialize(text)? {
            Spelled::Whole(seed) => Some(seed),
            Spelled::Real(seed) => Some(seed as u64),
            Spelled::Text(text) => parse_whole(text.trim_end_matches(".0")),
        };
        seed.map(Self).ok_or_else(|| serde::de::Error::custom("a seed is a whole number"))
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
