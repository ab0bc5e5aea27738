//! Each family does what its name says, on small boards and among thousands of conflicts.

use std::sync::Mutex;
use std::time::Duration;

use qsolve::local::Permutation;
use qsolve::queens::{Queens, Square};
use qsolve::{Budget, Outcome, Search, Stop};

use crate::common::on_threads;

/// Large enough for sweeps, and for a shuffle in buckets.
const CROWDED: usize = 100_000;
const FAMILIES: [&str; 6] =
    ["min-conflicts", "gradient", "hill-climb", "annealing", "beam", "genetic"];

fn limited(n: usize, spec: &str, budget: Budget) -> Outcome<u64> {
    let queens = Queens::new(n).unwrap();
    Search::new(&queens).strategy(&spec.parse().unwrap()).seed(1).budget(budget).run().unwrap()
}

fn solved(n: usize, spec: &str) -> Outcome<u64> {
    let outcome = limited(n, spec, Budget::new().max_evaluations(1_000_000_000));
    assert_eq!(outcome.stop, Stop::Solved, "{spec}");
    outcome
}

/// Two orderings, one of which costs 1 more.
struct TwoLevels;

impl Permutation for TwoLevels {
    type Cost = i64;

    fn size(&self) -> usize {
        2
    }

    fn cost(&self, order: &[u32]) -> i64 {
        order[0].into()
    }

    fn swap_delta(&self, order: &[u32], _: usize, _: usize) -> Option<i64> {
        Some(1 - 2 * self.cost(order))
    }
}

#[test]
fn annealing_goes_uphill_at_the_rate_that_its_temperature_implies() {
    const TRIES: f64 = 100_000.0;
    for temperature in [0.4, 1.0, 3.0_f64] {
        let spec = format!("annealing:temperature={temperature},cooling=1").parse().unwrap();
        let budget = Budget::new().max_evaluations(TRIES as u64);
        let work = Search::new(&crate::common::erased(TwoLevels))
            .strategy(&spec)
            .budget(budget)
            .run()
            .unwrap()
            .work;
        // Each rise is followed by one try that falls again, and every other try is at a rise.
        let rate = work.uphill as f64 / (TRIES - work.uphill as f64);
        assert!((rate - (-1.0 / temperature).exp()).abs() < 0.007, "{rate} at T = {temperature}");
    }
}

#[test]
fn annealing_cools_within_the_run_from_either_start() {
    for (n, start) in [(1_000_000, "greedy"), (CROWDED, "random")] {
        let uphill = |cooling| {
            let spec = format!("annealing:start={start},temperature=0.4,cooling={cooling}");
            solved(n, &spec).work.uphill
        };
        assert!(2 * uphill("0.001") < uphill("1"), "{start}");
    }
}

#[test]
fn annealing_repairs_a_diagonal_of_queens_promptly() {
    let (queens, diagonal) = (Queens::new(10_000).unwrap(), Vec::from_iter(0..10_000));
    let search = Search::new(&queens).strategy(&"annealing".parse().unwrap()).start_from(&diagonal);
    let outcome = search.budget(Budget::new().max_evaluations(5_000_000)).run().unwrap();
    assert_eq!(outcome.stop, Stop::Solved);
}

#[test]
fn only_annealing_goes_uphill_and_the_gradient_never_even_goes_sideways() {
    for n in [2000, CROWDED] {
        let work = |name| solved(n, &format!("{name}:start=random")).work;
        assert_eq!([work("min-conflicts").uphill, work("hill-climb").uphill], [0; 2]);
        assert_eq!([work("gradient").uphill, work("gradient").sideways], [0; 2]);
        assert!(work("annealing").uphill > 0 && work("annealing").sideways > 0);
    }
}

#[test]
fn comparing_more_moves_makes_each_step_steeper() {
    let steps = |spec| solved(CROWDED, spec).work.steps;
    let first_gain = steps("gradient:start=random");
    let least_of_two = steps("min-conflicts:start=random");
    let steepest_of_eight = steps("hill-climb:start=random");
    assert!(first_gain > least_of_two + 1000 && least_of_two > steepest_of_eight + 1000);
}

#[test]
fn a_beam_works_in_proportion_to_its_width_and_gains_by_it() {
    let cut_short = |n, width| {
        limited(n, &format!("beam:start=random,width={width}"), Budget::new().max_steps(4))
    };
    for n in [500, CROWDED] {
        let (narrow, wide) = (cut_short(n, 1), cut_short(n, 8));
        let searching = |outcome: &Outcome<u64>| outcome.work.evaluations - n as u64;
        assert!(searching(&wide) > 6 * searching(&narrow) && wide.cost < narrow.cost, "N = {n}");
    }
}

#[test]
fn crossover_saves_generations() {
    for n in [2000, CROWDED] {
        let generations =
            |kind| solved(n, &format!("genetic:start=random,crossover={kind}")).work.steps;
        assert!(3 * generations("greedy-cycle") < 2 * generations("none"), "N = {n}");
    }
}

#[test]
fn from_a_large_random_start_one_seed_gives_one_board_with_unrelated_neighbours() {
    for name in FAMILIES {
        let [alone, shared] = [1, 3].map(|threads| {
            on_threads(threads, || solved(CROWDED, &format!("{name}:start=random")))
        });
        assert!((&alone.best, alone.work) == (&shared.best, shared.work), "{name}");
        // A uniformly random permutation has about 2N/3 attacking pairs.
        assert!(alone.start_cost.unwrap().abs_diff(2 * CROWDED as u64 / 3) < 1500, "{name}");
        let centred = |row: &u32| f64::from(*row) / CROWDED as f64 - 0.5;
        let rows: Vec<f64> = alone.best.unwrap().iter().map(centred).collect();
        let correlation =
            12.0 * rows.windows(2).map(|pair| pair[0] * pair[1]).sum::<f64>() / CROWDED as f64;
        assert!(correlation.abs() < 0.02, "{name}: {correlation}");
    }
}

#[test]
fn a_large_run_that_is_cut_short_keeps_its_limit_and_its_best_board() {
    let queens = Queens::new(CROWDED).unwrap();
    for name in FAMILIES {
        let outcome = limited(
            CROWDED,
            &format!("{name}:start=random"),
            Budget::new().max_evaluations(250_000),
        );
        assert!(
            outcome.stop == Stop::EvaluationLimit && outcome.work.evaluations <= 250_000,
            "{name}"
        );
        assert!(outcome.cost < outcome.start_cost, "{name}");
        assert_eq!(
            outcome.cost,
            Some(queens.verify(&outcome.best.unwrap()).unwrap().conflicts),
            "{name}"
        );
    }
}

#[test]
fn entrants_that_share_a_start_run_as_they_would_alone() {
    let queens = Queens::new(CROWDED).unwrap();
    for start in ["greedy", "random"] {
        for pair in [["min-conflicts", "genetic"], ["annealing", "beam"]] {
            let [first, second] = pair.map(|name| format!("{name}:start={start}").parse().unwrap());
            let won =
                Search::new(&queens).strategy(&first).strategy(&second).seed(1).run().unwrap();
            let alone = solved(CROWDED, &won.strategy);
            assert!((won.best, won.work) == (alone.best, alone.work), "{}", won.strategy);
        }
    }
}

#[test]
fn when_time_is_out_only_one_entrant_completes_its_start() {
    let (queens, limit) = (Queens::new(CROWDED).unwrap(), Duration::from_nanos(1));
    let outcome =
        Search::new(&queens).walkers(16).budget(Budget::new().time_limit(limit)).run().unwrap();
    assert!(outcome.stop == Stop::TimeLimit && outcome.best.is_some());
    assert_eq!(outcome.entrants.iter().filter(|entrant| entrant.cost.is_some()).count(), 1);
    assert!(outcome.entrants.iter().all(|entrant| entrant.elapsed <= outcome.elapsed));
}

#[test]
fn the_default_on_a_constrained_board_repeats_exactly() {
    let given = [Square { column: 1, row: 56 }, Square { column: 3, row: 55 }];
    let (completion, torus) =
        (Queens::new(60).unwrap().fix(given).unwrap(), Queens::new(25).unwrap().toroidal());
    for queens in [completion, torus] {
        let run = |threads| {
            let outcome = on_threads(threads, || Search::new(&queens).seed(5).run().unwrap());
            let entrants = Vec::from_iter(outcome.entrants.iter().map(|it| (it.stop, it.work)));
            (outcome.strategy, outcome.best.unwrap(), entrants)
        };
        let first = run(1);
        assert!((0..12).all(|again| run(1 + again % 4) == first));
    }
}

#[test]
fn a_large_torus_with_one_given_queen_is_constructed() {
    let queens = Queens::new(101).unwrap().toroidal().fix([Square { column: 7, row: 5 }]).unwrap();
    let outcome = Search::new(&queens).run().unwrap();
    assert_eq!((outcome.stop, outcome.strategy.as_str()), (Stop::Solved, "construct"));
}

#[test]
fn a_watcher_sees_each_entrant_end() {
    let (queens, seen) = (Queens::new(3000).unwrap(), Mutex::new([None; 2]));
    let watcher =
        |entrant: usize, now: qsolve::Snapshot| seen.lock().unwrap()[entrant] = Some(now.work);
    let outcome = Search::new(&queens).walkers(2).watch(watcher).run().unwrap();
    assert_eq!(*seen.lock().unwrap(), [0, 1].map(|entrant| Some(outcome.entrants[entrant].work)));
}
