//! From values to places along an axis, and the round numbers that label it.

use crate::render::report::numbers::covering;

const MOST_TICKS: usize = 7;

/// Logarithmic scales hold nothing further from 1 than this factor.
const REACH: f64 = 1e30;

#[derive(Clone, PartialEq)]
pub(in crate::render::report) enum Scale {
    Linear,
    Log,
    /// Logarithmic, with room for any zero a little below the least other value.
    LogFromZero,
    /// From 0 to 1.
    Share,
    /// The names of the values 0, 1, 2 and so on.
    Names(Vec<String>),
}

pub(in crate::render::report) struct Axis {
    pub title: String,
    pub scale: Scale,
    pub spell: fn(f64) -> String,
}

/// An axis, stretched over the values that it must show.
pub(super) struct Extent<'a> {
    axis: &'a Axis,
    low: f64,
    high: f64,
    /// Whether the low end of a logarithmic axis stands for zero.
    has_zero: bool,
}

impl Scale {
    pub(super) fn holds(&self, value: f64) -> bool {
        value.abs() < REACH && (value > 1.0 / REACH || *self != Self::Log)
    }
}

impl<'a> Extent<'a> {
    pub(super) fn over(axis: &'a Axis, values: impl Iterator<Item = f64>) -> Self {
        let counts = |value: &f64| match axis.scale {
            Scale::LogFromZero => Scale::Log.holds(*value),
            _ => axis.scale.holds(*value),
        };
        let mut has_zero = false;
        let values = values.inspect(|&value| has_zero |= value <= 0.0);
        let ends = values.filter(counts).map(|value| (value, value));
        let (least, most) = covering(ends).unwrap_or((1.0, 1.0));
        let (low, high) = match &axis.scale {
            Scale::Linear => {
                // A lone value gets room for a few ticks around it.
                let margin =
                    if most > least { (most - least) * 0.06 } else { most.abs().max(10.0) * 0.1 };
                (least - margin, most + margin)
            }
            Scale::LogFromZero if has_zero => {
                (least / (most / least).powf(0.12).max(2.0), most * 1.3)
            }
            Scale::Log | Scale::LogFromZero => {
                let margin = if most < 2.0 * least { 1.5 } else { (most / least).powf(0.04) };
                (least / margin, most * margin)
            }
            Scale::Share => (0.0, 1.0),
            Scale::Names(names) => (-0.5, names.len() as f64 - 0.5),
        };
        Self { axis, low, high, has_zero: has_zero && axis.scale == Scale::LogFromZero }
    }

    /// From 0 at the low end to 1 at the high one. What lies beyond an end is put on it.
    pub(super) fn share(&self, value: f64) -> f64 {
        let value = value.clamp(self.low, self.high);
        match self.axis.scale {
            Scale::Log | Scale::LogFromZero => {
                (value / self.low).ln() / (self.high / self.low).ln()
            }
            _ => (value - self.low) / (self.high - self.low),
        }
    }

    pub(super) fn contains(&self, value: f64) -> bool {
        (self.low..=self.high).contains(&value) || (value == 0.0 && self.has_zero)
    }

    /// Each tick's share of the axis, and its label.
    pub(super) fn ticks(&self) -> Vec<(f64, String)> {
        let values = match &self.axis.scale {
            Scale::Linear => self.even_steps(),
            Scale::Log | Scale::LogFromZero if !self.has_zero => self.round_numbers(),
            Scale::Log | Scale::LogFromZero => {
                let clear_of_zero =
                    self.round_numbers().into_iter().filter(|&v| self.share(v) > 0.07);
                [0.0].into_iter().chain(clear_of_zero).collect()
            }
            Scale::Share => vec![0.0, 0.25, 0.5, 0.75, 1.0],
            Scale::Names(names) => {
                return (0..)
                    .map(|index| self.share(f64::from(index)))
                    .zip(names.clone())
                    .collect();
            }
        };
        let mut labels = Vec::from_iter(values.iter().map(|&value| (self.axis.spell)(value)));
        if labels.windows(2).any(|pair| pair[0] == pair[1]) {
            // The ticks differ in a later digit than the axis spells.
            let decimals = (-(values[1] - values[0]).log10()).ceil().clamp(0.0, 15.0) as usize;
            let unit = if labels[0].ends_with('%') { "%" } else { "" };
            labels = values.iter().map(|value| format!("{value:.decimals$}{unit}")).collect();
        }
        values.into_iter().map(|value| self.share(value)).zip(labels).collect()
    }

    /// Steps of 1, 2 or 5 times a power of ten.
    fn even_steps(&self) -> Vec<f64> {
        let least = (self.high - self.low) / (MOST_TICKS - 1) as f64;
        let power = 10_f64.powf(least.log10().floor());
        let steps = [1.0, 2.0, 5.0].map(|factor| factor * power);
        let step = steps.into_iter().find(|&step| step >= least).unwrap_or(10.0 * power);
        let first = (self.low / step).ceil();
        let ticks = (0..MOST_TICKS).map(|index| (first + index as f64) * step);
        ticks.filter(|&tick| tick <= self.high).collect()
    }

    /// Powers of ten, thinned out where there are many, and subdivided where there are few.
    fn round_numbers(&self) -> Vec<f64> {
        let multiples = |factors: &[f64]| -> Vec<f64> {
            let all =
                (-30..30).flat_map(|power| factors.iter().map(move |f| f * 10_f64.powi(power)));
            all.filter(|tick| (self.low..=self.high).contains(tick)).collect()
        };
        let finest = [&[1.0, 2.0, 3.0, 5.0, 7.0][..], &[1.0, 2.0, 5.0], &[1.0, 3.0]].map(multiples);
        finest.into_iter().find(|ticks| ticks.len() <= MOST_TICKS).unwrap_or_else(|| {
            let powers = multiples(&[1.0]);
            powers.iter().copied().step_by(powers.len().div_ceil(MOST_TICKS)).collect()
        })
    }
}
