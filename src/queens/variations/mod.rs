//! Domination and the cube: a placement is bettered one queen at a time, by annealing while that
//! succeeds, and then by a complete search that may prove it optimal.

mod anneal;
mod grid;
mod lattice;
mod proof;
#[cfg(test)]
mod tests;
mod verify;

use rayon::prelude::*;

use self::anneal::FixedCountProblem;
use self::grid::Grid;
pub(crate) use self::grid::Point;
use crate::machine::memory;
use crate::run::{Meter, seeds};
use crate::{Result, Stop};

/// Annealing runs that make up one attempt at a number of queens, whatever the threads.
const WALKERS: usize = 4;
/// The moves that each may try at first, for each square of the grid. It doubles after a failure.
const PATIENCE: u64 = 500;
/// A walker keeps two numbers for each square: how many queens cover it, and from where.
const BYTES_PER_SQUARE: u64 = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Variation {
    /// The fewest non-attacking queens that cover a board.
    Dominate,
    /// The most non-attacking queens in a cube.
    Cube,
}

/// The best placement found, which has passed the verifier.
pub(crate) struct Placement {
    /// Sorted.
    pub queens: Vec<Point>,
    /// [`Stop::Solved`] if no better placement exists.
    pub stop: Stop,
}

impl Variation {
    pub(crate) const fn largest_n(self) -> u64 {
        match self {
            Self::Dominate => 1000,
            Self::Cube => 64,
        }
    }

    fn grid(self, n: usize) -> Grid {
        Grid { n, dimensions: if self == Self::Cube { 3 } else { 2 } }
    }

    /// Refuses a search on the current rayon pool that would not fit.
    pub(crate) fn check_memory(self, n: usize) -> Result<()> {
        let walkers = WALKERS.min(rayon::current_num_threads());
        let needed = (walkers * self.grid(n).squares()) as u64 * BYTES_PER_SQUARE;
        memory::available_for(needed).map(drop)
    }

    /// Searches on the current rayon pool, until optimality is proved or the meter stops it.
    /// `improved` hears the number of queens in each best placement so far.
    pub(crate) fn optimise(
        self,
        n: usize,
        seed: u64,
        meter: &mut Meter,
        improved: impl Fn(usize),
    ) -> Placement {
        let grid = self.grid(n);
        let mut best = grid.fill(match self {
            Self::Dominate => Vec::new(),
            Self::Cube => lattice::best_cut(grid, meter),
        });
        let stop = loop {
            improved(best.len());
            match self.better(grid, &best, seed, meter) {
                Ok(better) => best = grid.fill(better),
                Err(Stop::Impossible) => break Stop::Solved,
                Err(stop) => break stop,
            }
        };
        let mut queens: Vec<Point> = best.into_iter().map(|square| grid.point(square)).collect();
        queens.sort_unstable();
        assert!(verify::is_valid(self, n as u32, &queens), "the search made a wrong placement");
        Placement { queens, stop }
    }

    /// A placement that is better than `best` by a queen at least.
    fn better(
        self,
        grid: Grid,
        best: &[usize],
        seed: u64,
        meter: &mut Meter,
    ) -> Result<Vec<usize>, Stop> {
        let target = match self {
            Self::Dominate => best.len() - 1,
            Self::Cube => best.len() + 1,
        };
        // A cube has N^2 parallel lines, and each holds one queen at most.
        if !(1..=grid.n * grid.n).contains(&target) {
            return Err(Stop::Impossible);
        }
        let problem = FixedCountProblem { variation: self, grid, queens: target, near: best };
        let mut moves = PATIENCE * grid.squares() as u64;
        loop {
            let found = first_in_order(WALKERS, meter, |walker, meter| {
                let seed = seeds::derive(seed, &[target as u64, moves, walker as u64]);
                let is_last = meter.evaluations_left() <= moves;
                let ending = problem.anneal(moves, seed, meter);
                (is_last || ending != Err(Stop::EvaluationLimit)).then_some(ending)
            });
            match found {
                Some(ending) => return ending,
                None if grid.squares() <= proof::MOST_SQUARES => {
                    return proof::place(self, grid, target, meter);
                }
                None => moves *= 2,
            }
        }
    }
}

/// Gives the result of running the jobs in order. They run in parallel, unless the meter limits
/// their steps or evaluations: then each needs to know what those before it have left.
fn first_in_order<T: Send>(
    jobs: usize,
    meter: &mut Meter,
    job: impl Fn(usize, &mut Meter) -> Option<T> + Sync + Send,
) -> Option<T> {
    const OUT_OF_REACH: u64 = u64::MAX / 2;
    if meter.steps_left().min(meter.evaluations_left()) < OUT_OF_REACH {
        return (0..jobs).find_map(|index| job(index, meter));
    }
    (0..jobs).into_par_iter().with_max_len(1).find_map_first(|index| job(index, &mut meter.clone()))
}
