use super::anneal::{FixedCountProblem, State};
use super::grid::Grid;
use super::{Variation, lattice, proof, verify};
use crate::local::{Landscape, LazySet, Move, Start, Subject};
use crate::run::Meter;
use crate::run::seeds;
use crate::{Budget, Stop};

/// OEIS A075324, from N = 1.
const FEWEST_COVERING: [usize; 11] = [1, 1, 1, 3, 3, 4, 4, 5, 5, 5, 5];
/// OEIS A068940, from N = 1.
const MOST_IN_A_CUBE: [usize; 5] = [1, 1, 4, 7, 13];

fn is_valid(variation: Variation, grid: Grid, squares: &[usize]) -> bool {
    let queens: Vec<_> = squares.iter().map(|&square| grid.point(square)).collect();
    verify::is_valid(variation, grid.n as u32, &queens)
}

#[test]
fn the_complete_search_alone_finds_the_optimum_and_nothing_better() {
    let budget = Budget::new();
    let cases = [
        (Variation::Dominate, 2, &FEWEST_COVERING[..], -1),
        (Variation::Cube, 3, &MOST_IN_A_CUBE, 1),
    ];
    for (variation, dimensions, optima, better) in cases {
        for (n, &optimum) in (1..).zip(optima) {
            let grid = Grid { n, dimensions };
            let place = |queens| proof::place(variation, grid, queens, &mut Meter::new(&budget));
            let found = place(optimum).unwrap();
            assert!(
                found.len() == optimum && is_valid(variation, grid, &found),
                "{variation:?} {n}"
            );
            assert_eq!(place(optimum.strict_add_signed(better)), Err(Stop::Impossible));
        }
    }
}

#[test]
fn a_queen_covers_each_square_in_line_with_her_once() {
    for grid in [Grid { n: 6, dimensions: 2 }, Grid { n: 5, dimensions: 3 }] {
        for queen in 0..grid.squares() {
            let mut covered = Vec::new();
            grid.cover(queen, |square| covered.push(square));
            covered.sort_unstable();
            let in_line = |&square: &usize| !is_valid(Variation::Cube, grid, &[queen, square]);
            assert_eq!(covered, Vec::from_iter((0..grid.squares()).filter(in_line)));
        }
    }
}

#[test]
fn a_cut_from_a_lattice_has_no_attack_and_fills_the_cubes_that_can_be_filled() {
    for n in 1..=24 {
        let grid = Grid { n, dimensions: 3 };
        let cut = lattice::best_cut(grid, &mut Meter::new(&Budget::new()));
        assert!(is_valid(Variation::Cube, grid, &cut), "N = {n}");
        assert_eq!(cut.len() == n * n, [1, 11, 13, 17, 19, 23].contains(&n), "N = {n}");
    }
}

#[test]
fn a_moves_delta_matches_a_full_recount() {
    let (budget, mut random) = (Budget::new(), seeds::generator(1));
    for (variation, dimensions) in [(Variation::Dominate, 2), (Variation::Cube, 3)] {
        let problem =
            FixedCountProblem { variation, grid: Grid { n: 5, dimensions }, queens: 4, near: &[] };
        let (mut state, mut suspects) = (State::empty(problem.grid), LazySet::new(4).unwrap());
        problem
            .start(&mut state, Start::Greedy, &mut suspects, &mut random, &mut Meter::new(&budget))
            .unwrap();
        for _ in 0..2000 {
            let (queen, square) = (random.below(4), random.below(problem.facts().domain) as u32);
            let candidate = Move::Assign(queen, square);
            let delta = problem.quick_delta(&state, candidate).unwrap();
            let expected = problem.cost(&state) + delta;
            problem.apply(&mut state, candidate);
            assert_eq!(problem.recount(problem.values(&state)).unwrap(), expected);
        }
    }
}
