//! The innermost kernel: one key against 256 others in a handful of vector operations.
//!
//! A block of keys is transposed, so that a vector says which of them lack one given bit. Those
//! vectors are combined ahead of time for every value of a 6 or 7-bit digit. A probe then looks
//! up each of its digits, ANDs what it finds and counts the bits that are left.

use fearless_simd::{Simd, prelude::*, u64x4};

const LANES: usize = 4;
/// The most keys in a block.
pub(super) const BLOCK: usize = 64 * LANES;

/// For each digit of a probe and each value of it, the keys of the block that it does not meet.
#[repr(align(64))]
pub(super) struct Tables([u64; 9 * (LANES << 7)]);

impl Tables {
    pub(super) fn new() -> Box<Self> {
        Box::new(Self([0; _]))
    }

    /// Counts the pairs of a key in `block` and one in `probes` that share none of their top
    /// `width` bits. They must share no lower bit.
    #[inline(always)]
    pub(super) fn disjoint_pairs<S: Simd>(
        &mut self,
        simd: S,
        block: &[u64],
        probes: &[u64],
        width: u32,
    ) -> u64 {
        let lacking = transpose(simd, block);
        let present = first_keys(simd, block.len());
        match width {
            ..=30 => self.probe::<S, 5, 6>(&lacking, present, probes),
            31..=35 => self.probe::<S, 5, 7>(&lacking, present, probes),
            36..=42 => self.probe::<S, 6, 7>(&lacking, present, probes),
            43..=49 => self.probe::<S, 7, 7>(&lacking, present, probes),
            _ => self.probe::<S, 9, 7>(&lacking, present, probes),
        }
    }

    #[inline(always)]
    fn probe<S: Simd, const DIGITS: usize, const BITS: usize>(
        &mut self,
        lacking: &[u64x4<S>; 64],
        present: u64x4<S>,
        probes: &[u64],
    ) -> u64 {
        let (simd, size) = (present.simd, LANES << BITS);
        for digit in 0..DIGITS {
            let lacking = &lacking[64 - BITS * (digit + 1)..][..BITS];
            tabulate(lacking, present, &mut self.0[digit * size..][..size]);
        }
        let mut total = u64x4::splat(simd, 0);
        for probe in probes {
            let mut disjoint = u64x4::splat(simd, u64::MAX);
            for digit in 0..DIGITS {
                // One rotation both finds the digit and scales it to an offset.
                let shift = (BITS * (digit + 1)) as u32 + LANES.ilog2();
                let offset = probe.rotate_left(shift) as usize & (size - LANES);
                disjoint &= u64x4::from_slice(simd, &self.0[digit * size + offset..][..LANES]);
            }
            total += disjoint.count_ones();
        }
        total.reduce_sum()
    }
}

/// Fills one digit's table: entry `value` is the AND of `lacking[bit]` over the bits of `value`.
#[inline(always)]
fn tabulate<S: Simd>(lacking: &[u64x4<S>], present: u64x4<S>, table: &mut [u64]) {
    let (low, high) = (products::<S, 8>(lacking, present), &lacking[3..]);
    let high = products::<S, 16>(high, present);
    for upper in 0..table.len() / (8 * LANES) {
        for (lower, &keys) in low.iter().enumerate() {
            (keys & high[upper]).store_slice(&mut table[(8 * upper + lower) * LANES..][..LANES]);
        }
    }
}

/// The AND of each subset of the first few `factors`.
#[inline(always)]
fn products<S: Simd, const COUNT: usize>(factors: &[u64x4<S>], one: u64x4<S>) -> [u64x4<S>; COUNT] {
    let mut products = [one; COUNT];
    for subset in 1..COUNT.min(1 << factors.len()) {
        products[subset] =
            products[subset & (subset - 1)] & factors[subset.trailing_zeros() as usize];
    }
    products
}

/// The places that [`transpose`] gives to the first `count` keys.
#[inline(always)]
fn first_keys<S: Simd>(simd: S, count: usize) -> u64x4<S> {
    let lanes: [u64; LANES] =
        std::array::from_fn(|lane| ((1u128 << ((count + LANES - 1 - lane) / LANES)) - 1) as u64);
    u64x4::from_slice(simd, &lanes)
}

/// For each bit, the keys that lack it. Key `i` is bit `i / 4` of lane `i % 4`.
#[inline(always)]
fn transpose<S: Simd>(simd: S, block: &[u64]) -> [u64x4<S>; 64] {
    let mut padded;
    let keys = match block.as_array::<BLOCK>() {
        Some(whole) => whole,
        None => {
            padded = [0; BLOCK];
            padded[..block.len()].copy_from_slice(block);
            &padded
        }
    };
    let mut rows = [u64x4::splat(simd, 0); 64];
    for (index, row) in rows.iter_mut().enumerate() {
        *row = !u64x4::from_slice(simd, &keys[LANES * index..][..LANES]);
    }
    swap_corners::<S, 32>(&mut rows);
    swap_corners::<S, 16>(&mut rows);
    swap_corners::<S, 8>(&mut rows);
    swap_corners::<S, 4>(&mut rows);
    swap_corners::<S, 2>(&mut rows);
    swap_corners::<S, 1>(&mut rows);
    rows
}

/// Swaps the two off-diagonal corners of every square of `2 * SIDE` bits a side.
#[inline(always)]
fn swap_corners<S: Simd, const SIDE: usize>(rows: &mut [u64x4<S>; 64]) {
    let low_halves = u64::MAX / ((1 << SIDE) + 1);
    for square in 0..32 / SIDE {
        for row in 2 * SIDE * square..2 * SIDE * square + SIDE {
            let difference = ((rows[row] >> SIDE as u32) ^ rows[row + SIDE]) & low_halves;
            rows[row + SIDE] ^= difference;
            rows[row] ^= difference << SIDE as u32;
        }
    }
}
