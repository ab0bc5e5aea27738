//! The strategies on queens, through the library.

use std::collections::HashMap;
use std::time::Duration;

use crate::common::local_searches::LOCAL_SEARCHES;
use qsolve::queens::{Queens, Square};
use qsolve::{Budget, Outcome, Search, Spec, Status, Stop};
use rayon::prelude::*;

use crate::common::on_threads;

/// Far more than any test needs, so that a fault fails rather than hangs.
fn ample() -> Budget {
    Budget::new().max_evaluations(300_000_000)
}

fn run_on(queens: &Queens, spec: &str, seed: u64, budget: Budget) -> Outcome<u64> {
    Search::queens(queens).strategy(&spec.parse().unwrap()).seed(seed).budget(budget).run().unwrap()
}

fn run(n: usize, spec: &str, seed: u64) -> Outcome<u64> {
    run_on(&Queens::new(n).unwrap(), spec, seed, ample())
}

/// Counted pair by pair, apart from the library's own verifier.
fn attacking_pairs(rows: &[u32]) -> u64 {
    let attack = |a: usize, b: usize| [0, b - a].contains(&(rows[a].abs_diff(rows[b]) as usize));
    (0..rows.len()).map(|b| (0..b).filter(|&a| attack(a, b)).count() as u64).sum()
}

#[track_caller]
fn assert_solves(n: usize, spec: &str, seed: u64) -> Outcome<u64> {
    let outcome = run(n, spec, seed);
    assert_eq!(outcome.stop, Stop::Solved, "{spec} at N = {n}, seed {seed}");
    let rows = outcome.best.as_deref().unwrap();
    assert!(rows.len() == n && (n > 2000 || attacking_pairs(rows) == 0), "{spec} gave {rows:?}");
    outcome
}

#[test]
fn the_tests_know_every_local_search() {
    let refusal = "?".parse::<Spec>().unwrap_err().to_string();
    let listed = format!("the choices are {}, backtrack,", LOCAL_SEARCHES.join(", "));
    assert!(refusal.contains(&listed), "{refusal}");
}

#[test]
fn min_conflicts_solves_every_size_to_300_on_several_seeds() {
    for (n, seed) in (4..=300).chain([1]).flat_map(|n| (0..4).map(move |seed| (n, seed))) {
        assert_solves(n, "min-conflicts", seed);
        assert_solves(n, "min-conflicts:start=random", seed);
    }
}

#[test]
fn every_strategy_solves_every_size_to_100() {
    LOCAL_SEARCHES.into_par_iter().for_each(|name| {
        (4..=100).for_each(|n| drop(assert_solves(n, name, n as u64)));
    });
}

#[test]
fn the_three_smallest_boards_are_settled_whatever_strategy_is_named() {
    for spec in
        LOCAL_SEARCHES.iter().flat_map(|name| [name.to_string(), format!("{name}:textbook")])
    {
        assert_eq!(run(1, &spec, 0).best, Some(vec![0]));
        assert_eq!([run(2, &spec, 0).stop, run(3, &spec, 0).stop], [Stop::Impossible; 2]);
    }
}

#[test]
fn every_form_of_every_strategy_solves_small_boards() {
    let shared = ["textbook", "textbook,moves=swap", "moves=row", "moves=row,start=random"];
    let mut specs: Vec<_> = LOCAL_SEARCHES
        .iter()
        .flat_map(|name| shared.map(|keys| format!("{name}:{keys}")))
        .collect();
    for moves in ["swap", "row"] {
        let own = [
            "min-conflicts:noise=0.1,sample=3",
            "repair:sample=2,dead-ends=1",
            "hill-climb:pick=first",
            "hill-climb:pick=weighted,scope=all",
            "annealing:schedule=linear,temperature=1",
            "annealing:schedule=logarithmic,temperature=0.3",
            "beam:pick=weighted",
            "beam:pool=separate,width=3",
            "beam:width=100,sample=2",
            "tabu:tenure=0",
            "genetic:crossover=cycle,elite=0",
            "genetic:crossover=pmx,cull=1",
            "genetic:crossover=one-point,cull=0",
            "genetic:crossover=none,population=2",
        ];
        specs.extend(own.map(|spec| format!("{spec},moves={moves},start=random")));
    }
    specs
        .par_iter()
        .for_each(|spec| [4, 6, 8, 10].into_iter().for_each(|n| drop(assert_solves(n, spec, 1))));
}

#[test]
fn every_strategy_repairs_a_large_board_from_either_start() {
    LOCAL_SEARCHES.into_par_iter().for_each(|name| {
        assert_solves(40_000, name, 1);
        let outcome = assert_solves(6000, &format!("{name}:start=random"), 1);
        assert!(outcome.start_cost > Some(3500), "{name}");
    });
}

#[test]
fn a_start_beyond_the_evaluation_limit_reports_the_work_that_it_did() {
    let (queens, budget) = (Queens::new(10_000).unwrap(), Budget::new().max_evaluations(1000));
    let outcome = run_on(&queens, "genetic:start=random", 1, budget);
    assert_eq!((outcome.stop, outcome.work.evaluations), (Stop::EvaluationLimit, 10_000));
}

#[test]
fn textbook_hill_climbing_gives_the_published_table() {
    const RUNS: u64 = 6000;
    for (keys, rate, steps_solved, steps_stuck) in [
        ("", 0.139, 4.1, 3.1),
        (",sideways=100", 0.943, 19.0, 62.0),
        (",pick=first", 0.137, 5.9, 4.8),
        (",pick=weighted", 0.139, 5.4, 4.3),
        (",moves=swap", 0.422, 2.3, 1.6),
    ] {
        let spec = format!("hill-climb:textbook,restarts=0{keys}");
        let (solved, stuck): (Vec<_>, Vec<_>) = (0..RUNS)
            .into_par_iter()
            .map(|seed| run(8, &spec, seed))
            .partition(|run| run.stop == Stop::Solved);
        let error = (rate * (1.0 - rate) / RUNS as f64).sqrt();
        assert!(
            (solved.len() as f64 / RUNS as f64 - rate).abs() < 3.5 * error,
            "{spec}: {}",
            solved.len()
        );
        assert!(stuck.iter().all(|run| run.stop == Stop::LocalMinimum));
        for (runs, expected) in [(solved, steps_solved), (stuck, steps_stuck)] {
            let steps: Vec<f64> = runs.iter().map(|run| run.work.steps as f64).collect();
            let mean = steps.iter().sum::<f64>() / steps.len() as f64;
            let error = steps.iter().map(|steps| (steps - mean).powi(2)).sum::<f64>().sqrt()
                / steps.len() as f64;
            let rounding = if expected > 10.0 { 0.5 } else { 0.05 };
            assert!((mean - expected).abs() < 3.5 * error + rounding, "{spec}: {mean} steps");
        }
    }
}

#[test]
fn a_textbook_population_of_25_solves_eight_queens_within_6500_generations() {
    let generations: u64 = (0..40)
        .map(|seed| assert_solves(8, "genetic:textbook,population=25", seed).work.steps)
        .sum();
    assert!(generations / 40 < 6500, "{}", generations / 40);
}

#[test]
fn min_conflicts_notices_a_stall_at_six_queens_and_restarts() {
    let queens = Queens::new(6).unwrap();
    let runs: Vec<_> = (0..300)
        .map(|seed| run_on(&queens, "min-conflicts:textbook", seed, ample().max_steps(2000)))
        .collect();
    assert!(runs.iter().all(|run| run.stop == Stop::Solved));
    assert!(runs.iter().any(|run| run.work.restarts > 0));
}

#[test]
fn cold_annealing_never_goes_uphill_and_still_ends() {
    let queens = Queens::new(30).unwrap();
    let run =
        |keys| run_on(&queens, &format!("annealing:textbook,restarts=0,{keys}"), 1, Budget::new());
    for cold in [run("temperature=1e-13"), run("temperature=0")] {
        assert!(matches!(cold.stop, Stop::Solved | Stop::LocalMinimum));
        assert!(cold.work.uphill == 0 && cold.work.sideways > 0);
    }
    assert!(run("temperature=1").work.uphill > 0);
    for wrong in ["temperature=nan", "temperature=-1", "cooling=inf"] {
        assert!(format!("annealing:{wrong}").parse::<Spec>().is_err());
    }
}

#[test]
fn a_run_that_is_cut_short_is_exhausted_and_keeps_its_best_board() {
    let queens = Queens::new(200).unwrap();
    for spec in LOCAL_SEARCHES
        .iter()
        .flat_map(|name| [format!("{name}:start=random"), format!("{name}:textbook")])
    {
        let by_steps = run_on(&queens, &spec, 1, Budget::new().max_steps(2));
        assert_eq!((by_steps.stop, by_steps.work.steps), (Stop::StepLimit, 2), "{spec}");
        let by_evaluations = run_on(&queens, &spec, 1, Budget::new().max_evaluations(500));
        assert_eq!(by_evaluations.stop, Stop::EvaluationLimit, "{spec}");
        // A population's starts are made whole, and each member has its share of what is left.
        let is_population = spec.starts_with("beam") || spec.starts_with("genetic");
        let expected = if is_population { 600 } else { 500 };
        assert_eq!(by_evaluations.work.evaluations, expected, "{spec}");
        for outcome in [by_steps, by_evaluations] {
            assert_eq!(outcome.status(), Status::Exhausted);
            assert_eq!(outcome.cost, outcome.best.as_deref().map(attacking_pairs));
            assert!(outcome.cost > Some(0) && outcome.cost <= outcome.start_cost, "{spec}");
        }
    }
}

#[test]
fn a_search_that_only_moves_at_random_still_meets_its_evaluation_limit() {
    let outcome = run_on(
        &Queens::new(100).unwrap(),
        "min-conflicts:noise=1",
        1,
        Budget::new().max_evaluations(1000),
    );
    assert_eq!(outcome.stop, Stop::EvaluationLimit);
}

#[test]
fn the_best_board_never_gets_worse_with_more_steps() {
    let queens = Queens::new(40).unwrap();
    for spec in ["annealing:temperature=5,cooling=1,start=random", "hill-climb:textbook"] {
        let costs: Vec<_> = (0..60)
            .map(|step| run_on(&queens, spec, 1, Budget::new().max_steps(20 * step)).cost)
            .collect();
        assert!(costs.is_sorted_by(|a, b| a >= b) && costs[59] < costs[0], "{spec}: {costs:?}");
    }
}

#[test]
fn a_textbook_form_that_cannot_finish_stops_at_its_time_limit() {
    let queens = Queens::new(200_000).unwrap();
    // The textbook's population of 2N boards would not fit in memory.
    for name in LOCAL_SEARCHES.into_iter().filter(|&name| name != "genetic") {
        let budget = Budget::new().time_limit(Duration::from_millis(30));
        assert_eq!(
            run_on(&queens, &format!("{name}:textbook"), 1, budget).stop,
            Stop::TimeLimit,
            "{name}"
        );
    }
}

#[test]
fn neither_threads_nor_earlier_runs_change_a_seeded_result() {
    let wide = ["beam:width=64,sample=512,start=random", "genetic:population=600,start=random"];
    for spec in LOCAL_SEARCHES.into_iter().chain(wide) {
        let n = if wide.contains(&spec) { 150 } else { 150_000 };
        let on = |threads| {
            let outcome = on_threads(threads, || assert_solves(n, spec, 9));
            (outcome.best, outcome.work)
        };
        assert!(on(1) == on(3), "{spec}");
    }
}

#[test]
fn seeded_boards_stay_as_they_are() {
    let digest = |n, spec: &str| crc32fast::hash(format!("{:?}", run(n, spec, 1).best).as_bytes());
    // If tuning changes these, raise the engine's version with them.
    assert_eq!(run(8, "min-conflicts", 1).best.unwrap(), [6, 2, 0, 5, 7, 4, 1, 3]);
    assert_eq!(digest(100_000, "min-conflicts"), 3110022231);
    assert_eq!(digest(5000, "min-conflicts:start=random"), 1271568328);
    // From a random start, since after a greedy one two strategies may make the same few moves.
    assert_eq!(
        LOCAL_SEARCHES.map(|name| digest(300, &format!("{name}:start=random"))),
        [
            2073347633, 440745224, 1963900500, 2307625814, 2465994529, 3071367904, 1737875944,
            4254776330, 1552623664, 2054053196, 3077459654
        ]
    );
}

/// Spearman's, of two permutations.
fn correlation(one: &[u32], other: &[u32]) -> f64 {
    let n = one.len() as f64;
    let squares = one.iter().zip(other).map(|(&a, &b)| f64::from(a.abs_diff(b)).powi(2));
    1.0 - 6.0 * squares.sum::<f64>() / (n * (n * n - 1.0))
}

#[test]
fn different_seeds_give_unrelated_boards_with_no_pattern() {
    let n = 200_000;
    let [a, b] = [1, 2].map(|seed| run(n, "min-conflicts", seed).best.unwrap());
    assert!(a.iter().zip(&b).filter(|(a, b)| a == b).count() < 30);
    let columns = Vec::from_iter(0..n as u32);
    for (one, other, what) in [(&a, &b, "the boards"), (&a, &columns, "rows and columns")] {
        let correlation = correlation(one, other);
        assert!(correlation.abs() < 0.02, "{what} have a correlation of {correlation}");
    }
    for lag in [1, 2, 3, 8, 64] {
        let mut steps = HashMap::new();
        a.iter().zip(&a[lag..]).for_each(|(&from, &to)| {
            *steps.entry(i64::from(to) - i64::from(from)).or_insert(0) += 1
        });
        assert!(steps.values().all(|&count| count < n / 200), "a step is common at lag {lag}");
        let rises: usize =
            steps.iter().filter(|(step, _)| **step > 0).map(|(_, count)| count).sum();
        assert!(rises.abs_diff(n / 2) < n / 20, "{rises} rises at lag {lag}");
    }
}

#[test]
fn the_winner_of_a_race_repeats_its_run_alone() {
    let queens = Queens::new(3000).unwrap();
    let specs = ["hill-climb:textbook", "annealing:start=random", "genetic:start=random"];
    let race = specs
        .iter()
        .fold(Search::queens(&queens), |race, spec| race.strategy(&spec.parse().unwrap()));
    let won = race.walkers(2).seed(4).run().unwrap();
    assert_eq!((won.stop, won.entrants.len()), (Stop::Solved, 6));
    assert_eq!([won.entrants[0].stop, won.entrants[1].stop], [Stop::Outrun; 2]);
    let alone = run(3000, &won.strategy, won.seed);
    assert!((alone.best, alone.work) == (won.best, won.work));
}

#[test]
fn all_entrants_advance_on_one_thread() {
    let race = || {
        let queens = Queens::new(5000).unwrap();
        let search =
            Search::queens(&queens).strategy(&"hill-climb:textbook".parse().unwrap()).walkers(5);
        search.budget(Budget::new().time_limit(Duration::from_secs(1))).run().unwrap()
    };
    let outcome = on_threads(1, race);
    assert!(outcome.entrants.iter().all(|entrant| entrant.work.evaluations > 5000), "{outcome:?}");
}

#[test]
fn every_strategy_keeps_given_queens_and_avoids_blocked_squares() {
    let solution = run(24, "min-conflicts", 1).best.unwrap();
    let square =
        |column: u32, shift| Square { column, row: (solution[column as usize] + shift) % 24 };
    let blocked: Vec<_> =
        (0..24).flat_map(|column| [3, 7, 11].map(|shift| square(column, shift))).collect();
    let given = [square(2, 0), square(9, 0), square(23, 0)];
    let queens = Queens::new(24).unwrap().fix(given).unwrap().block(blocked.clone()).unwrap();
    LOCAL_SEARCHES.into_par_iter().for_each(|name| {
        for keys in ["start=greedy", "start=random,moves=row"] {
            let rows = run_on(&queens, &format!("{name}:{keys}"), 1, ample()).best.unwrap();
            let holds = |square: &Square| rows[square.column as usize] == square.row;
            assert!(
                attacking_pairs(&rows) == 0
                    && given.iter().all(holds)
                    && !blocked.iter().any(holds),
                "{name}"
            );
        }
    });
}

#[test]
fn local_search_never_calls_a_board_impossible() {
    // No solution of six queens has one in a corner.
    let queens = Queens::new(6).unwrap().fix([Square { column: 0, row: 0 }]).unwrap();
    for name in LOCAL_SEARCHES {
        assert_eq!(
            run_on(&queens, name, 1, Budget::new().max_steps(500)).status(),
            Status::Exhausted,
            "{name}"
        );
    }
    assert_eq!(Search::queens(&queens).run().unwrap().status(), Status::Impossible);
}

#[test]
fn repair_without_restarts_is_complete() {
    for (n, seed) in (4..=9).flat_map(|n| (0..30).map(move |seed| (n, seed))) {
        for keys in ["textbook", "start=random", "sample=2"] {
            assert_solves(n, &format!("repair:{keys},restarts=0"), seed);
        }
    }
}

#[test]
fn half_of_a_large_solution_is_completed() {
    let solution = run(100_000, "min-conflicts", 1).best.unwrap();
    let given = (0..)
        .zip(solution)
        .map(|(column, row)| Square { column, row })
        .filter(|square| square.row % 2 == 0);
    let queens = Queens::new(100_000).unwrap().fix(given).unwrap();
    let outcome = Search::queens(&queens).seed(2).budget(ample()).run().unwrap();
    assert_eq!((outcome.stop, outcome.strategy.as_str()), (Stop::Solved, "min-conflicts"));
}
