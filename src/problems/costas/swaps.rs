//! The cost after every swap, worked out for 32 swaps at a time.
//!
//! Each lane of a vector holds another neighbour of the array, and a vector is one column of them
//! all. The plain count of [`Model::cost`](qsolve::model::Model::cost) then runs on every lane at
//! once.
//!
//! ```text
//!   lane's swap   none  0,1  0,2  1,2  0,3 ...
//!   column 0        2    0    3    2    1
//!   column 1        0    2    0    3    0
//!   column 2        3    3    2    0    3
//!   column 3        1    1    1    1    2
//! ```

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, mask8x32, u8x32, u16x32};

use super::{LARGEST_N, spans};

const LANES: usize = 32;

/// All swaps of two columns, after a first that changes nothing.
pub(super) struct Swaps {
    batches: Vec<Batch>,
    count: usize,
    /// The vector instructions that this processor has.
    level: Level,
}

/// The two columns that each lane swaps.
#[derive(Clone, Default)]
struct Batch {
    left: [u8; LANES],
    right: [u8; LANES],
}

/// The cost after each of the [`Swaps`], in their order.
#[derive(Clone)]
pub(crate) struct CostsAfter(Vec<[u16; LANES]>);

impl CostsAfter {
    #[inline]
    pub(super) fn staying(&self) -> u16 {
        self.0[0][0]
    }

    #[inline]
    pub(super) fn swapping(&self, a: usize, b: usize) -> u16 {
        self.0.as_flattened()[index_of(a.min(b), a.max(b))]
    }
}

#[inline]
fn index_of(left: usize, right: usize) -> usize {
    1 + right * (right - 1) / 2 + left
}

impl Swaps {
    pub(super) fn new(n: usize) -> Self {
        let count = index_of(0, n);
        let mut batches = vec![Batch::default(); count.div_ceil(LANES)];
        for (left, right) in (1..n).flat_map(|right| (0..right).map(move |left| (left, right))) {
            let index = index_of(left, right);
            let (batch, lane) = (&mut batches[index / LANES], index % LANES);
            (batch.left[lane], batch.right[lane]) = (left as u8, right as u8);
        }
        Self { batches, count, level: Level::new() }
    }

    pub(super) fn room_for_costs(&self) -> CostsAfter {
        CostsAfter(vec![[0; LANES]; self.batches.len()])
    }

    pub(super) fn evaluate(&self, rows: &[u32], costs: &mut CostsAfter) {
        dispatch!(self.level, simd => self.evaluate_with(simd, rows, costs));
    }

    #[inline(always)]
    fn evaluate_with<S: Simd>(&self, simd: S, rows: &[u32], costs: &mut CostsAfter) {
        let mut bytes = [0; LARGEST_N];
        bytes.iter_mut().zip(rows).for_each(|(byte, &row)| *byte = row as u8);
        let low = u8x32::from_slice(simd, &bytes[..LANES]);
        let high = u8x32::from_slice(simd, &bytes[LANES..]);
        let columns = &mut [low; LARGEST_N][..rows.len()];
        let sums = &mut [low; LARGEST_N / 2];

        for (batch, costs) in self.batches.iter().zip(&mut costs.0) {
            let left = u8x32::from_slice(simd, &batch.left);
            let right = u8x32::from_slice(simd, &batch.right);
            let left_row = low.concat_swizzle_dyn(high, left);
            let right_row = low.concat_swizzle_dyn(high, right);
            for (index, column) in (0..).zip(&mut *columns) {
                *column = u8x32::splat(simd, bytes[usize::from(index)]);
                *column = left.simd_eq(index).select(right_row, *column);
                *column = right.simd_eq(index).select(left_row, *column);
            }
            let mut total = u16x32::splat(simd, 0);
            for span in spans(columns) {
                // A constant length lets the compiler keep all sums in registers.
                let repeats = match span.len().div_ceil(2) {
                    2 => repeats(simd, span, &mut [low; 2]),
                    3 => repeats(simd, span, &mut [low; 3]),
                    4 => repeats(simd, span, &mut [low; 4]),
                    5 => repeats(simd, span, &mut [low; 5]),
                    6 => repeats(simd, span, &mut [low; 6]),
                    7 => repeats(simd, span, &mut [low; 7]),
                    8 => repeats(simd, span, &mut [low; 8]),
                    9 => repeats(simd, span, &mut [low; 9]),
                    10 => repeats(simd, span, &mut [low; 10]),
                    pairs => repeats(simd, span, &mut sums[..pairs]),
                };
                let (first, second) = simd.widen_u8x32(repeats);
                total += simd.combine_u16x16(first, second);
            }
            total.store_slice(costs);
        }
    }

    /// Shows swaps to `offer` with their costs, but for those above what it last answered.
    #[inline]
    pub(super) fn offer_lowest(
        &self,
        costs: &CostsAfter,
        mut offer: impl FnMut(usize, usize, u16) -> u16,
    ) {
        let mut bound = u16::MAX;
        for (index, &cost) in costs.0.as_flattened()[..self.count].iter().enumerate().skip(1) {
            if cost <= bound {
                let (batch, lane) = (&self.batches[index / LANES], index % LANES);
                bound = offer(batch.left[lane].into(), batch.right[lane].into(), cost);
            }
        }
    }
}

/// In each lane, how many of a span's sums equal an earlier one. `sums` has room for one a pair.
#[inline(always)]
fn repeats<S: Simd>(simd: S, span: &[u8x32<S>], sums: &mut [u8x32<S>]) -> u8x32<S> {
    let pairs = sums.len();
    let (front, back) = (&span[..pairs], &span[span.len() - pairs..]);
    let mut repeats = u8x32::splat(simd, 0);
    for nth in 0..pairs {
        sums[nth] = front[nth] + back[pairs - 1 - nth];
        let mut is_repeat = mask8x32::splat(simd, false);
        for earlier in 0..nth {
            is_repeat |= sums[earlier].simd_eq(sums[nth]);
        }
        // A lane that is true holds -1.
        repeats -= is_repeat.to_vector().cast_unsigned();
    }
    repeats
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use qsolve::model::Model;

    use super::super::Costas;
    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 12, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn every_lane_holds_the_plain_cost(
            rows in (1..=LARGEST_N as u32).prop_flat_map(|n| Just((0..n).collect::<Vec<_>>()).prop_shuffle())
        ) {
            check_lanes(&rows);
        }
    }

    #[test]
    fn the_costliest_array_overflows_no_lane() {
        check_lanes(&(0..LARGEST_N as u32).collect::<Vec<_>>());
    }

    fn check_lanes(rows: &[u32]) {
        let mut costas = Costas::new(rows.len()).unwrap();
        for level in [Level::new(), Level::baseline()] {
            costas.swaps.level = level;
            let costs = costas.build(rows);
            assert_eq!(u32::from(costs.staying()), costas.cost(rows));
            for (a, b) in (0..rows.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
                let mut swapped = rows.to_vec();
                swapped.swap(a, b);
                assert_eq!(u32::from(costs.swapping(a, b)), costas.cost(&swapped), "{a}, {b}");
            }
        }
    }
}
