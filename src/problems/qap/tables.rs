//! The state of one walk: what each value would cost at each place, and so each delta at a glance.
//!
//! A swap of places r and s changes the whole table by one outer product. With u the difference of
//! rows r and s of the matrix over places, and w that of the rows of their new values,
//!
//! ```text
//!   cost of value v at place i   +=  u[i] * w[v]
//!   delta of swapping i and j    -=  (u[i] - u[j]) * (w[p[i]] - w[p[j]])      unless i or j is r or s
//! ```

use fearless_simd::{Simd, SimdBase, dispatch};
use qsolve::model::Move;

use qsolve::Stop;

use super::Poll;
use super::costs::Costs;
use super::swap_table::SwapTable;
use super::vectors::{LANES, Lane, zeros};
use super::weights::{Classes, Rows, Weights};

/// The table of swaps is kept up for so many moves after it was read. Filling it afresh costs about
/// as much, and a strategy that never reads it, such as annealing, never pays for it.
const MOVES_KEPT_UNREAD: u32 = 8;

#[derive(Clone)]
pub(crate) struct Tables<T> {
    costs: Costs<T>,
    swaps: SwapTable<T>,
    /// How many more moves `swaps` will follow; `None` once it is out of date.
    swaps_kept_for: Option<u32>,
    /// The ordering, padded to whole vectors.
    order: Vec<[u32; LANES]>,
    u: Vec<[T; LANES]>,
    w: Vec<[T; LANES]>,
    /// Room for a number for each place.
    by_place: Vec<[T; LANES]>,
}

impl<T: Lane> Tables<T> {
    pub(super) fn new(weights: &Weights<T>, order: &[u32], poll: &mut Poll) -> Result<Self, Stop> {
        let n = order.len();
        let mut padded = zeros(n);
        padded.as_flattened_mut()[..n].copy_from_slice(order);
        Ok(Self {
            costs: dispatch!(weights.level, simd => Costs::new(simd, weights, order, poll))?,
            swaps: SwapTable::new(n),
            swaps_kept_for: None,
            order: padded,
            u: zeros(n),
            w: zeros(n),
            by_place: zeros(n),
        })
    }

    #[inline(always)]
    pub(super) fn delta(&self, weights: &Weights<T>, r: usize, s: usize) -> f64 {
        let values = [self.value_at(r), self.value_at(s)];
        self.costs.delta(weights, [r, s], values).to_delta(weights.noise)
    }

    #[inline(always)]
    fn value_at(&self, place: usize) -> usize {
        self.order.as_flattened()[place] as usize
    }

    pub(super) fn swap(&mut self, weights: &Weights<T>, r: usize, s: usize) {
        self.order.as_flattened_mut().swap(r, s);
        self.swaps_kept_for = self.swaps_kept_for.and_then(|moves| moves.checked_sub(1));
        dispatch!(weights.level, simd => self.follow_swap(simd, weights, r, s));
    }

    #[inline(always)]
    fn follow_swap<S: Simd>(&mut self, simd: S, weights: &Weights<T>, r: usize, s: usize) {
        let (r_value, s_value) = (self.value_at(r), self.value_at(s));
        for term in &weights.terms {
            subtract_rows(simd, &term.places, r, s, &mut self.u);
            subtract_rows(simd, &term.values, r_value, s_value, &mut self.w);
            self.costs.add_outer_product(simd, &self.u, &self.w);
            if self.swaps_kept_for.is_some() {
                let (w, order) = (self.w.as_flattened(), self.order.as_flattened());
                for (entry, &value) in self.by_place.as_flattened_mut().iter_mut().zip(order) {
                    *entry = w[value as usize];
                }
                self.swaps.subtract_products(simd, &self.u, &self.by_place);
            }
        }
        if self.swaps_kept_for.is_some() {
            for place in [r, s] {
                self.work_out_swaps(simd, weights, place, self.order.len());
                self.swaps.set_with_earlier(simd, place, &self.by_place);
                self.swaps.set_with_later(place, &self.by_place);
            }
        }
    }

    /// [`Model::scan`](qsolve::model::Model::scan), of all swaps.
    pub(super) fn scan(&mut self, weights: &Weights<T>, offer: &mut dyn FnMut(Move, f64) -> f64) {
        if self.swaps_kept_for.replace(MOVES_KEPT_UNREAD).is_none() {
            dispatch!(weights.level, simd => self.refill_swaps(simd, weights));
        }
        dispatch!(weights.level, simd => self.swaps.scan(simd, weights.noise, offer));
    }

    #[inline(always)]
    fn refill_swaps<S: Simd>(&mut self, simd: S, weights: &Weights<T>) {
        for place in 0..weights.n {
            self.work_out_swaps(simd, weights, place, place / LANES + 1);
            self.swaps.set_with_earlier(simd, place, &self.by_place);
        }
    }

    /// Leaves the deltas of a place's swaps in the first `blocks` of `by_place`.
    #[inline(always)]
    fn work_out_swaps<S: Simd>(&mut self, simd: S, weights: &Weights<T>, r: usize, blocks: usize) {
        let own = self.value_at(r);
        let deltas = &mut self.by_place[..blocks];
        self.costs.deltas_of(simd, weights, r, &self.order, deltas);
        if let Some(Classes { places, values }) = &weights.classes {
            let others = places.iter().zip(self.order.as_flattened());
            for (delta, (&class, &value)) in deltas.as_flattened_mut().iter_mut().zip(others) {
                let changes_nothing =
                    (class == places[r]) | (values[value as usize] == values[own]);
                *delta = if changes_nothing { T::MAX } else { *delta };
            }
        }
    }
}

#[inline(always)]
fn subtract_rows<S: Simd, T: Lane>(
    simd: S,
    matrix: &Rows<T>,
    first: usize,
    second: usize,
    difference: &mut [[T; LANES]],
) {
    let rows = matrix.row(first).iter().zip(matrix.row(second));
    for (block, (x, y)) in difference.iter_mut().zip(rows) {
        *block = (T::load(simd, x) - T::load(simd, y)).to_array();
    }
}
