use std::collections::HashSet;

use crate::queens::{Diagonal, Queens, Square};
use crate::run::seeds::{self, Random};
use crate::{Budget, Outcome, Search, Stop, machine};

/// A solved outcome has passed the verifier.
fn backtrack(queens: &Queens, seed: u64, budget: Budget) -> Outcome<u64> {
    let spec = "backtrack".parse().unwrap();
    Search::queens(queens).strategy(&spec).seed(seed).budget(budget).run().unwrap()
}

fn squares(n: usize) -> impl Iterator<Item = Square> {
    (0..n as u32).flat_map(move |column| (0..n as u32).map(move |row| Square { column, row }))
}

fn randomly_blocked(n: usize, share: f64, random: &mut Random) -> Queens {
    Queens::new(n).unwrap().block(squares(n).filter(|_| random.chance(share))).unwrap()
}

/// Tries every row of every column in turn.
fn brute_force(queens: &Queens, rows: &mut Vec<usize>) -> bool {
    let (n, column) = (queens.n(), rows.len());
    let given = queens.given().iter().filter(|given| given.column as usize == column);
    let given: Vec<_> = given.map(|given| given.row as usize).collect();
    column == n
        || (0..n).any(|row| {
            let attacks = |(other, &its_row): (usize, &usize)| {
                let (across, up) = (column - other, row.abs_diff(its_row));
                up == 0 || up == across || (queens.is_toroidal() && up + across == n)
            };
            if queens.is_blocked(Square { column: column as u32, row: row as u32 })
                || given.iter().any(|&given| given != row)
                || rows.iter().enumerate().any(attacks)
            {
                return false;
            }
            rows.push(row);
            let solved = brute_force(queens, rows);
            rows.pop();
            solved
        })
}

#[test]
fn verdicts_equal_brute_force_on_random_constrained_boards() {
    let mut random = seeds::generator(7);
    let mut solvable = 0;
    for seed in 0..4000 {
        let n = 1 + random.below(13);
        let queens = randomly_blocked(n, random.below(7) as f64 / 10.0, &mut random);
        let given = squares(n).filter(|_| random.chance(0.7 / (n * n) as f64));
        let queens = queens.fix(given).unwrap();
        let mut diagonal = || random.below(2 * n - 1) as u64;
        let excluded = [Diagonal::Sum(diagonal()), Diagonal::Difference(diagonal())];
        let queens = if seed % 4 == 0 { queens.exclude(excluded) } else { queens };
        let queens = if seed % 3 == 0 { queens.toroidal() } else { queens };
        let expected = brute_force(&queens, &mut Vec::new());
        let verdict = if expected { Stop::Solved } else { Stop::Impossible };
        assert_eq!(backtrack(&queens, seed, Budget::new()).stop, verdict, "{queens:?}");
        solvable += u32::from(expected);
    }
    assert!((800..3200).contains(&solvable), "{solvable} of 4000 is a lopsided sample");
}

#[test]
fn every_plain_board_up_to_200_is_solved_in_few_steps() {
    for n in (1..=200).filter(|n| ![2, 3].contains(n)) {
        for seed in 0..3 {
            let outcome = backtrack(&Queens::new(n).unwrap(), seed, Budget::new().max_steps(5000));
            assert_eq!(outcome.stop, Stop::Solved, "N = {n}, seed {seed}");
        }
    }
}

#[test]
fn a_planted_solution_is_found_at_every_word_boundary() {
    let mut random = seeds::generator(3);
    for n in [63, 64, 65, 127, 128, 129, 191, 193] {
        let plain = Queens::new(n).unwrap();
        let rows = backtrack(&plain, 1, Budget::new()).best.unwrap();
        let is_planted = |square: &Square| rows[square.column as usize] == square.row;
        let kept = 2.5 / n as f64;
        let blocked: Vec<_> =
            squares(n).filter(|square| !is_planted(square) && !random.chance(kept)).collect();
        let given = squares(n).filter(|square| is_planted(square) && square.column % 5 == 0);
        let queens = plain.block(blocked).unwrap().fix(given).unwrap();
        assert_eq!(backtrack(&queens, 2, Budget::new()).stop, Stop::Solved, "N = {n}");
    }
}

/// A solution of `n` queens without those on the `open` rows.
fn completion(n: usize, open: impl Fn(u32) -> bool) -> Queens {
    let plain = Queens::new(n).unwrap();
    let rows = Search::queens(&plain).run().unwrap().best.unwrap();
    let given = (0..).zip(rows).map(|(column, row)| Square { column, row });
    plain.fix(given.filter(|square| !open(square.row))).unwrap()
}

#[test]
fn the_cost_of_a_step_follows_the_open_columns() {
    for n in [5493, 100_000] {
        let together = completion(n, |row| (4000..4020).contains(&row));
        let scattered = completion(n, |row| row < 5000 && row % 250 == 0);
        for (queens, words) in [(together, 1), (scattered, 20)] {
            let outcome = backtrack(&queens, 1, Budget::new());
            assert_eq!(outcome.stop, Stop::Solved);
            assert!(
                outcome.work.evaluations <= 20 * words * outcome.work.steps,
                "{:?}",
                outcome.work
            );
        }
    }
}

#[test]
fn every_kind_of_search_keeps_off_excluded_diagonals() {
    for (n, strategies) in [
        (10, &["backtrack", "dfs", "min-conflicts", "annealing", "tabu"][..]),
        (300, &["backtrack"]),
        (20_000, &["min-conflicts"]),
    ] {
        let numbers = (3..2 * n - 1).step_by(9);
        let excluded =
            numbers.flat_map(|number| [Diagonal::Sum(number), Diagonal::Difference(number)]);
        let queens = Queens::new(n as usize).unwrap().exclude(excluded);
        for strategy in strategies {
            let search = Search::queens(&queens).strategy(&strategy.parse().unwrap());
            let rows = search.run().unwrap().best.unwrap();
            for (column, row) in (0..).zip(rows.into_iter().map(u64::from)) {
                assert!((row + column) % 9 != 3 && (row + n - 1 - column) % 9 != 3, "{strategy}");
            }
        }
    }
}

#[test]
fn a_torus_wider_than_a_word_is_completed() {
    let given = (0..40).map(|column| Square { column, row: column * 2 % 67 });
    let queens = Queens::new(67).unwrap().toroidal().fix(given).unwrap();
    assert_eq!(backtrack(&queens, 0, Budget::new()).stop, Stop::Solved);
}

#[test]
fn a_few_crowded_rows_or_columns_refute_a_roomy_board_at_once() {
    // Three lines that share two crossing lines cannot all have a queen.
    let crowded = |line: u32, across: u32| [10, 40, 70].contains(&line) && across % 50 != 3;
    for transposed in [false, true] {
        let blocked = squares(100).filter(|&Square { column, row }| match transposed {
            true => crowded(column, row),
            false => crowded(row, column),
        });
        let queens = Queens::new(100).unwrap().block(blocked).unwrap();
        assert_eq!(backtrack(&queens, 0, Budget::new().max_steps(10)).stop, Stop::Impossible);
    }
}

#[test]
fn seeds_give_different_boards() {
    let queens = Queens::new(8).unwrap();
    let boards: HashSet<_> =
        (0..100).map(|seed| backtrack(&queens, seed, Budget::new()).best).collect();
    assert!(boards.len() > 30, "only {} boards", boards.len());
}

#[test]
fn threads_change_neither_the_board_nor_the_counts_under_any_limit() {
    let mut random = seeds::generator(11);
    let mut verdicts = HashSet::new();
    for _ in 0..12 {
        let queens = randomly_blocked(48, 0.855, &mut random);
        let run = |threads, budget| {
            let outcome = machine::pool(threads).unwrap().install(|| backtrack(&queens, 5, budget));
            (outcome.stop, outcome.work, outcome.best)
        };
        let whole @ (stop, work, _) = &run(1, Budget::new().max_steps(60_000));
        if !stop.is_verdict() || work.steps < 10_000 {
            continue;
        }
        verdicts.insert(*stop);
        assert_eq!(run(3, Budget::new()), *whole);
        assert_eq!(run(2, Budget::new().max_steps(work.steps)), *whole);
        let steps = Budget::new().max_steps(work.steps - 1);
        let evaluations = Budget::new().max_evaluations(work.evaluations - 1);
        for (budget, stop) in [(steps, Stop::StepLimit), (evaluations, Stop::EvaluationLimit)] {
            let alone = run(1, budget.clone());
            assert_eq!((alone.0, alone.1.steps), (stop, work.steps - 1));
            assert_eq!(run(4, budget), alone);
        }
    }
    assert_eq!(verdicts.len(), 2, "the sample must hold a long search of each verdict");
}

#[test]
fn a_deep_search_needs_no_stack() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).stack_size(64 << 10).build().unwrap();
    let queens = Queens::new(1000).unwrap();
    assert_eq!(pool.install(|| backtrack(&queens, 0, Budget::new())).stop, Stop::Solved);
}
