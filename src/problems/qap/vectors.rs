//! Numbers of each type that the tables may hold, eight at a time.

use fearless_simd::{Simd, SimdBase, f64x8, i32x8, i64x8};

pub(super) const LANES: usize = 8;

/// `i32`, `i64` or `f64`. Whole numbers wrap, so only a delta has to fit, and not the sums behind it.
pub(crate) trait Lane: Copy + Default + Send + Sync {
    type Vector<S: Simd>: SimdBase<S, Element = Self, Array = [Self; LANES]>;

    const MIN: Self;
    /// Stands where there is no delta.
    const MAX: Self;

    /// An entry of a matrix.
    fn of(entry: f64) -> Self;

    /// The highest delta that is within a bound. It is below [`MAX`](Self::MAX).
    fn within(bound: f64) -> Self;

    /// A delta as strategies see it. One within `noise` of 0 is 0.
    fn to_delta(self, noise: f64) -> f64;

    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;

    #[inline(always)]
    fn load<S: Simd>(simd: S, block: &[Self; LANES]) -> Self::Vector<S> {
        SimdBase::load_array_ref(simd, block)
    }

    #[inline(always)]
    fn splat<S: Simd>(simd: S, number: Self) -> Self::Vector<S> {
        SimdBase::splat(simd, number)
    }
}

macro_rules! operations {
    ($($name:ident: $method:path),*) => {$(
        #[inline(always)]
        fn $name(self, other: Self) -> Self {
            $method(self, other)
        }
    )*};
}

macro_rules! integer {
    ($number:ty, $vector:ident) => {
        impl Lane for $number {
            type Vector<S: Simd> = $vector<S>;

            const MIN: Self = <$number>::MIN;
            const MAX: Self = <$number>::MAX;

            #[inline(always)]
            fn of(entry: f64) -> Self {
                entry as i64 as Self
            }

            #[inline(always)]
            fn within(bound: f64) -> Self {
                (bound as Self).min(Self::MAX - 1)
            }

            #[inline(always)]
            fn to_delta(self, _: f64) -> f64 {
                self as f64
            }

            operations!(plus: Self::wrapping_add, minus: Self::wrapping_sub, times: Self::wrapping_mul);
        }
    };
}

integer!(i32, i32x8);
integer!(i64, i64x8);

impl Lane for f64 {
    type Vector<S: Simd> = f64x8<S>;

    const MIN: Self = f64::NEG_INFINITY;
    const MAX: Self = f64::INFINITY;

    #[inline(always)]
    fn of(entry: f64) -> Self {
        entry
    }

    #[inline(always)]
    fn within(bound: f64) -> Self {
        bound.min(f64::MAX)
    }

    /// Rounding could make both a swap and its undoing look like gains, and a descent never end.
    #[inline(always)]
    fn to_delta(self, noise: f64) -> f64 {
        if self.abs() <= noise { 0.0 } else { self }
    }

    operations!(plus: std::ops::Add::add, minus: std::ops::Sub::sub, times: std::ops::Mul::mul);
}

/// What one vector loads. The alignment keeps each 32 bytes of it within one cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(crate) struct Block<T>(pub [T; LANES]);

/// A row of `n` zeros, padded to whole blocks.
pub(super) fn zeros<T: Copy + Default>(n: usize) -> Vec<[T; LANES]> {
    vec![[T::default(); LANES]; n.div_ceil(LANES)]
}
