//! Starting placements for the cube, cut from lattices.
//!
//! The queens at z = a x + b y + c, modulo m, fill a cube of side m without an attack for some
//! (a, b), if m has no prime factor below 11. Any smaller cube cut from it has no attack either.

use num_integer::gcd;

use super::grid::Grid;
use crate::run::Meter;

/// The fullest cut from the two smallest cubes that will do, of those seen within the budget.
pub(super) fn best_cut(grid: Grid, meter: &mut Meter) -> Vec<usize> {
    let n = grid.n;
    let moduli = (n.max(11)..).filter(|m| [2, 3, 5, 7].iter().all(|factor| m % factor != 0));
    // Reflections and swapping x with y give all other slopes.
    let slopes = |m: usize| (1..=m / 2).flat_map(move |b| (1..b).map(move |a| (m, a, b)));
    let mut best = Vec::new();
    for (m, a, b) in moduli.take(2).flat_map(slopes).filter(|&(m, a, b)| has_no_attack(m, a, b)) {
        let height = |cell: usize| (a * (cell % n) + b * (cell / n)) % m;
        let mut at_height = vec![0; m];
        (0..n * n).for_each(|cell| at_height[height(cell)] += 1);
        let inside = |floor: &usize| -> usize { (0..n).map(|z| at_height[(floor + z) % m]).sum() };
        let floor = (0..m).max_by_key(inside).unwrap_or(0);
        if inside(&floor) > best.len() {
            let queens = (0..n * n).map(|cell| (cell, (height(cell) + m - floor) % m));
            best = queens.filter(|&(_, z)| z < n).map(|(cell, z)| cell + n * n * z).collect();
        }
        if meter.evaluate((n * n) as u64).is_err() {
            break;
        }
    }
    best
}

/// Whether no number of steps below m, in any of a queen's directions, leads back to the lattice.
fn has_no_attack(m: usize, a: usize, b: usize) -> bool {
    let is_coprime = |step: usize| gcd(step, m) == 1;
    [a, b, b + a, b - a].iter().all(|&rise| [rise - 1, rise, rise + 1].into_iter().all(is_coprime))
}
