//! What each value would cost at each place, if all else stayed where it is.

use fearless_simd::{Simd, SimdBase};
use qsolve::Stop;

use super::Poll;
use super::vectors::{Block, LANES, Lane};
use super::weights::Weights;

/// Up to this size the table is built too soon to be worth a look at the clock.
const UNSTOPPED_UP_TO: usize = 128;

#[derive(Clone)]
pub(super) struct Costs<T> {
    n: usize,
    /// A strip for each eight places, with a block for each value.
    blocks: Vec<Block<T>>,
}

impl<T: Lane> Costs<T> {
    #[inline(always)]
    pub(super) fn new<S: Simd>(
        simd: S,
        weights: &Weights<T>,
        order: &[u32],
        poll: &mut Poll,
    ) -> Result<Self, Stop> {
        let n = order.len();
        let mut costs = Self { n, blocks: vec![Block::default(); n * n.div_ceil(LANES)] };
        for (place, row) in weights.linear.iter().enumerate() {
            for (block, &cost) in costs.blocks[place / LANES * n..].iter_mut().zip(row) {
                block.0[place % LANES] = cost;
            }
        }
        costs.add_outer_product(simd, &weights.place_diagonal, &weights.value_diagonal);
        // A strip at a time, so that it stays in the cache.
        for (index, strip) in costs.blocks.chunks_mut(n).enumerate() {
            if n > UNSTOPPED_UP_TO {
                poll()?;
            }
            for term in &weights.terms {
                for (place, &value) in order.iter().enumerate() {
                    let (u, w) = (term.places.row(place), term.values.row(value as usize));
                    add_products(simd, strip, &u[index], w);
                }
            }
        }
        Ok(costs)
    }

    /// Raises the cost of each value v at each place i by `u[i] * w[v]`.
    #[inline(always)]
    pub(super) fn add_outer_product<S: Simd>(
        &mut self,
        simd: S,
        u: &[[T; LANES]],
        w: &[[T; LANES]],
    ) {
        for (index, u) in u.iter().enumerate() {
            add_products(simd, &mut self.blocks[index * self.n..][..self.n], u, w);
        }
    }

    #[inline(always)]
    fn strip(&self, index: usize) -> &[Block<T>] {
        &self.blocks[index * self.n..][..self.n]
    }

    /// The delta of swapping places r and s, which hold x and y.
    #[inline(always)]
    pub(super) fn delta(&self, weights: &Weights<T>, [r, s]: [usize; 2], [x, y]: [usize; 2]) -> T {
        let cost = |place: usize, value: usize| {
            self.blocks[place / LANES * self.n + value].0[place % LANES]
        };
        // Each cost takes the other place to stay as it is, which this product puts right.
        let between = weights.both_ways.places.row(r).as_flattened()[s]
            .times(weights.both_ways.values.row(x).as_flattened()[y]);
        cost(r, y).plus(cost(s, x)).minus(cost(r, x)).minus(cost(s, y)).plus(between)
    }

    /// The same for r and each s, as far as `deltas` reaches.
    #[inline(always)]
    pub(super) fn deltas_of<S: Simd>(
        &self,
        simd: S,
        weights: &Weights<T>,
        r: usize,
        order: &[[u32; LANES]],
        deltas: &mut [[T; LANES]],
    ) {
        let (x, r_strip) = (order.as_flattened()[r] as usize, self.strip(r / LANES));
        let places = weights.both_ways.places.row(r);
        let values = &weights.both_ways.values.row(x).as_flattened()[..self.n];
        let r_x = r_strip[x].0[r % LANES];
        for (index, deltas) in deltas.iter_mut().enumerate() {
            let s_strip = self.strip(index);
            let [mut r_y, mut s_y, mut x_y] = [[T::default(); LANES]; 3];
            for lane in 0..LANES {
                let y = order[index][lane] as usize;
                r_y[lane] = r_strip[y].0[r % LANES];
                s_y[lane] = s_strip[y].0[lane];
                x_y[lane] = values[y];
            }
            let between = T::load(simd, &places[index]) * T::load(simd, &x_y);
            let arriving = T::load(simd, &r_y) + T::load(simd, &s_strip[x].0);
            *deltas = (arriving - r_x - T::load(simd, &s_y) + between).to_array();
        }
    }
}

#[inline(always)]
fn add_products<S: Simd, T: Lane>(
    simd: S,
    strip: &mut [Block<T>],
    u: &[T; LANES],
    w: &[[T; LANES]],
) {
    let u = T::load(simd, u);
    for (block, &w) in strip.iter_mut().zip(w.as_flattened()) {
        block.0 = (T::load(simd, &block.0) + u * w).to_array();
    }
}
