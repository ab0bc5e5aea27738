//! The three constraint problems, against known counts and against their own plain costs.

use std::collections::HashSet;

use qsolve::model::{Model, MoveKind};
use qsolve::{Budget, Search, Status};

use super::{AllInterval, Costas, MagicSquare};
use crate::run::seeds;

/// Counts the orderings that the verifier passes, and holds the cost to the same verdicts.
fn solutions<M: Model>(model: &M) -> usize {
    fn count<M: Model>(model: &M, order: &mut [u32], fixed: usize) -> usize {
        if fixed == order.len() {
            let is_valid = model.faults(order).is_empty();
            assert_eq!(Some(model.cost(order)) == model.target(), is_valid, "{order:?}");
            return usize::from(is_valid);
        }
        let mut found = 0;
        for next in fixed..order.len() {
            order.swap(fixed, next);
            found += count(model, order, fixed + 1);
            order.swap(fixed, next);
        }
        found
    }
    count(model, &mut (0..model.size() as u32).collect::<Vec<_>>(), 0)
}

#[test]
fn costas_arrays_are_as_many_as_is_known() {
    let counts: Vec<_> = (1..=8).map(|n| solutions(&Costas::new(n).unwrap())).collect();
    assert_eq!(counts, [1, 2, 4, 12, 40, 116, 200, 444]);
}

#[test]
fn all_interval_series_are_as_many_as_is_known() {
    let counts: Vec<_> = (1..=8).map(|n| solutions(&AllInterval::new(n).unwrap())).collect();
    assert_eq!(counts, [1, 2, 4, 4, 8, 24, 32, 40]);
}

#[test]
fn magic_squares_are_as_many_as_is_known() {
    let squares = [1, 2, 3].map(|side| MagicSquare::new(side).unwrap());
    assert_eq!(squares.each_ref().map(solutions), [1, 0, 8]);
    assert_eq!(squares.map(|square| square.obstacle().is_some()), [false, true, false]);
}

/// Walks by random and proposed moves, and holds all that the state tells against a fresh count.
fn check_state<M: Model>(model: &M) {
    use crate::Cost;

    let (size, mut random) = (model.size(), seeds::generator(1));
    let mut order: Vec<_> = (0..size as u32).collect();
    let mut state = model.build(&order);
    for _ in 0..500 {
        let drawn = M::MOVES[0].of(random.below(size), random.below(size));
        let change = match model.propose(&state, &order, drawn, &mut random) {
            proposed if random.chance(0.8) => proposed,
            _ => drawn,
        };
        let (a, b) = change.ends();
        if a == b {
            continue;
        }
        let change = MoveKind::of(change.kind(), a.min(b), a.max(b));
        let (before, delta) = (model.cost(&order).to_f64(), model.delta(&state, &order, change));
        change.apply_to(&mut order);
        model.update(&mut state, &order, change);
        assert_eq!(delta, Some(model.cost(&order).to_f64() - before), "{change:?} to {order:?}");
        let fresh = model.build(&order);
        assert_eq!(model.error(&state, &order, a), model.error(&fresh, &order, a));
        let proposals =
            [&state, &fresh].map(|it| model.propose(it, &order, drawn, &mut random.clone()));
        assert_eq!(proposals[0], proposals[1]);
    }
}

#[test]
fn deltas_and_updates_agree_with_full_costs() {
    for n in [2, 3, 4, 5, 8, 13, 22] {
        check_state(&Costas::new(n).unwrap());
        check_state(&AllInterval::new(n).unwrap());
        check_state(&MagicSquare::new(n).unwrap());
    }
}

#[test]
fn a_costas_mark_has_an_error_if_it_is_in_a_parallelogram() {
    let (costas, rows) = (Costas::new(5).unwrap(), [2, 0, 3, 1, 4]);
    let errors =
        |rows: &[u32]| [0, 1, 2, 3, 4].map(|at| costas.error(&costas.build(rows), rows, at));
    assert_eq!(errors(&rows), [2.0, 2.0, 3.0, 2.0, 2.0]);
    assert_eq!(errors(&[0, 1, 2, 4, 3]), [1.0, 1.0, 1.0, 0.0, 0.0]);
}

/// What the default strategy finds with each of some seeds, while every delta is checked.
fn found_by_default<M: Model>(model: &M, seeds: u64) -> HashSet<Vec<u32>> {
    let solve = |seed| {
        let budget = Budget::new().max_evaluations(20_000_000);
        let outcome = Search::new(model).check_deltas().seed(seed).budget(budget).run().unwrap();
        assert_eq!(outcome.status(), Status::Solved, "size {}, seed {seed}", model.size());
        outcome.best.unwrap()
    };
    (0..seeds).map(solve).collect()
}

#[test]
fn the_default_strategies_solve_small_sizes() {
    for n in 1..=11 {
        found_by_default(&Costas::new(n).unwrap(), 3);
        found_by_default(&AllInterval::new(n).unwrap(), 3);
    }
    for side in [1, 3, 4, 5, 12] {
        found_by_default(&MagicSquare::new(side).unwrap(), 1);
    }
}

#[test]
fn different_seeds_find_different_solutions() {
    assert!(found_by_default(&Costas::new(11).unwrap(), 10).len() >= 9);
    assert_eq!(found_by_default(&MagicSquare::new(4).unwrap(), 5).len(), 5);
    let all_series = found_by_default(&AllInterval::new(50).unwrap(), 10);
    assert_eq!(all_series.len(), 10);
    for series in all_series {
        // In the zigzag, and in long stretches of its relatives, each interval is one less than the
        // last.
        let intervals: Vec<_> = series.windows(2).map(|pair| pair[0].abs_diff(pair[1])).collect();
        let in_turn = intervals.windows(2).filter(|pair| pair[0].abs_diff(pair[1]) == 1).count();
        assert!(in_turn < 24, "{series:?}");
    }
}
