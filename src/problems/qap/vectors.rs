//! Whole numbers of either width, eight at a time.

use std::num::Wrapping;

use fearless_simd::{Simd, SimdBase, i32x8, i64x8};

pub(super) const LANES: usize = 8;

/// `i32` or `i64`. All arithmetic wraps, so only a delta has to fit, and not the sums behind it.
pub(crate) trait Integer: Copy + Default + Ord + Into<i64> + Send + Sync {
    type Vector<S: Simd>: SimdBase<S, Element = Self, Array = [Self; LANES]>;

    const MIN: Self;
    const MAX: Self;

    /// Keeps the low bits.
    fn wrapped(number: i64) -> Self;

    /// Rounds towards 0, and stops at the ends of the range.
    fn saturated(number: f64) -> Self;

    #[inline(always)]
    fn load<S: Simd>(simd: S, block: &[Self; LANES]) -> Self::Vector<S> {
        SimdBase::load_array_ref(simd, block)
    }

    #[inline(always)]
    fn splat<S: Simd>(simd: S, number: Self) -> Self::Vector<S> {
        SimdBase::splat(simd, number)
    }

    #[inline(always)]
    fn widened(self) -> Wrapping<i64> {
        Wrapping(self.into())
    }
}

macro_rules! integer {
    ($number:ty, $vector:ident) => {
        impl Integer for $number {
            type Vector<S: Simd> = $vector<S>;

            const MIN: Self = <$number>::MIN;
            const MAX: Self = <$number>::MAX;

            #[inline(always)]
            fn wrapped(number: i64) -> Self {
                number as Self
            }

            #[inline(always)]
            fn saturated(number: f64) -> Self {
                number as Self
            }
        }
    };
}

integer!(i32, i32x8);
integer!(i64, i64x8);

/// What one vector loads. The alignment keeps each 32 bytes of it within one cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(crate) struct Block<T>(pub [T; LANES]);

/// A row of `n` zeros, padded to whole blocks.
pub(super) fn zeros<T: Copy + Default>(n: usize) -> Vec<[T; LANES]> {
    vec![[T::default(); LANES]; n.div_ceil(LANES)]
}
