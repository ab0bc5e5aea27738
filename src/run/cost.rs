//! The numbers that may measure a state.

use std::fmt::Debug;

/// A number that measures a state; lower is better.
///
/// Strategies compare costs as `f64`, so whole costs are told apart up to 2^53.
pub trait Cost: Copy + PartialOrd + Debug + Send + Sync + 'static {
    /// How far two ways of working a cost out may differ, as a share of it.
    const ROUNDING: f64 = 1e-9;

    /// This cost as strategies see it.
    fn to_f64(self) -> f64;

    /// The nearest cost to `value`.
    fn from_f64(value: f64) -> Self;
}

macro_rules! costs {
    ($($number:ty: $rounding:literal),*) => {$(
        impl Cost for $number {
            const ROUNDING: f64 = $rounding;

            fn to_f64(self) -> f64 {
                self as f64
            }

            fn from_f64(value: f64) -> Self {
                value as Self
            }
        }
    )*};
}
// A double rounds whole numbers only beyond 2^53.
costs!(i32: 0.0, u32: 0.0, i64: 1e-16, u64: 1e-16, usize: 1e-16, f32: 1e-4, f64: 1e-9);
