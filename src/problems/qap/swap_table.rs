//! The delta of every swap, laid out for vectors.
//!
//! A strip holds the swaps of eight places, one a lane, and has a block for each partner from the
//! first of them on. A lane that holds no swap, `.` below, has the largest number and is never
//! offered.
//!
//! ```text
//!              places 0..8          places 8..16
//!   partner 0  . . . . . . . .
//!           1  x . . . . . . .
//!           2  x x . . . . . .
//!           :
//!           8  x x x x x x x x      . . . . . . . .
//!           9  x x x x x x x x      x . . . . . . .
//! ```

use fearless_simd::{Simd, SimdBase, SimdMask};
use qsolve::model::Move;

use super::vectors::{Block, LANES, Lane};

/// A scan passes over this many blocks with one comparison.
const BLOCKS_A_GROUP: usize = 4;

#[derive(Clone)]
pub(super) struct SwapTable<T> {
    n: usize,
    /// The strips, and then blocks without swaps up to a whole group.
    blocks: Vec<Block<T>>,
    /// The first place and the partner of each block.
    labels: Vec<(u16, u16)>,
}

impl<T: Lane> SwapTable<T> {
    pub(super) fn new(n: usize) -> Self {
        let strip = |first| (first..n).map(move |partner| (first as u16, partner as u16));
        let labels: Vec<_> = (0..n).step_by(LANES).flat_map(strip).collect();
        let blocks = vec![Block([T::MAX; LANES]); labels.len().next_multiple_of(BLOCKS_A_GROUP)];
        Self { n, blocks, labels }
    }

    /// The strips before this one have n, n - 8, n - 16 blocks, and so on.
    #[inline(always)]
    fn strip(&mut self, index: usize) -> &mut [Block<T>] {
        let start = index * self.n - LANES * (index * index - index) / 2;
        &mut self.blocks[start..][..self.n - index * LANES]
    }

    /// Sets the swaps of a place with all before it, given a delta for each place.
    #[inline(always)]
    pub(super) fn set_with_earlier<S: Simd>(
        &mut self,
        simd: S,
        place: usize,
        deltas: &[[T; LANES]],
    ) {
        let (last, lane) = (place / LANES, place % LANES);
        for (index, deltas) in deltas[..last].iter().enumerate() {
            self.strip(index)[place - index * LANES].0 = *deltas;
        }
        let floor = T::load(simd, &Self::FLOORS[lane]);
        self.strip(last)[lane].0 = T::load(simd, &deltas[last]).max(floor).to_array();
    }

    /// The same with all after it.
    #[inline(always)]
    pub(super) fn set_with_later(&mut self, place: usize, deltas: &[[T; LANES]]) {
        let (strip, lane) = (self.strip(place / LANES), place % LANES);
        for (block, &delta) in strip[lane + 1..].iter_mut().zip(&deltas.as_flattened()[place + 1..])
        {
            block.0[lane] = delta;
        }
    }

    /// Lowers the swap of each i and j by `(u[i] - u[j]) * (v[i] - v[j])`.
    #[inline(always)]
    pub(super) fn subtract_products<S: Simd>(
        &mut self,
        simd: S,
        u: &[[T; LANES]],
        v: &[[T; LANES]],
    ) {
        for index in 0..u.len() {
            let strip = self.strip(index);
            let (u_i, v_i) = (T::load(simd, &u[index]), T::load(simd, &v[index]));
            let partners = u[index..].as_flattened().iter().zip(v[index..].as_flattened());
            for (block, (&u_j, &v_j)) in strip.iter_mut().zip(partners) {
                block.0 = (T::load(simd, &block.0) - (u_i - u_j) * (v_i - v_j)).to_array();
            }
            for (block, floor) in strip.iter_mut().zip(&Self::FLOORS) {
                block.0 = T::load(simd, &block.0).max(T::load(simd, floor)).to_array();
            }
        }
    }

    /// Raising the first blocks of a strip to these restores the lanes that hold no swap.
    const FLOORS: [[T; LANES]; LANES] = {
        let mut floors = [[T::MAX; LANES]; LANES];
        let mut cell = 0;
        while cell < LANES * LANES {
            if cell % LANES < cell / LANES {
                floors[cell / LANES][cell % LANES] = T::MIN;
            }
            cell += 1;
        }
        floors
    };

    /// Offers each swap that is no higher than the latest answer.
    #[inline(always)]
    pub(super) fn scan<S: Simd>(
        &self,
        simd: S,
        noise: f64,
        offer: &mut dyn FnMut(Move, f64) -> f64,
    ) {
        let mut bound = T::within(f64::INFINITY);
        for (index, group) in self.blocks.as_chunks::<BLOCKS_A_GROUP>().0.iter().enumerate() {
            let [a, b, c, d] = group;
            let [a, b, c, d] = [
                T::load(simd, &a.0),
                T::load(simd, &b.0),
                T::load(simd, &c.0),
                T::load(simd, &d.0),
            ];
            let limit = T::splat(simd, bound);
            if a.min(b).min(c.min(d)).simd_gt(limit).all_true() {
                continue;
            }
            let mut listed = a.simd_le(limit).to_bitmask()
                | b.simd_le(limit).to_bitmask() << LANES
                | c.simd_le(limit).to_bitmask() << (2 * LANES)
                | d.simd_le(limit).to_bitmask() << (3 * LANES);
            while listed != 0 {
                let bit = listed.trailing_zeros() as usize;
                listed &= listed - 1;
                let (block, lane) = (bit / LANES, bit % LANES);
                let (first, partner) = self.labels[index * BLOCKS_A_GROUP + block];
                let swap = Move::Swap(usize::from(first) + lane, partner.into());
                bound = T::within(offer(swap, group[block].0[lane].to_delta(noise)));
            }
        }
    }
}
