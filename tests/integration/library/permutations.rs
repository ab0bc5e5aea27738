//! Problems that are only a cost, and strategies that are closures.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use qsolve::local::{Permutation, Strategy, Walk};
use qsolve::{Budget, Error, Interrupt, Search, Spec, Stop};

use super::applicable;
use crate::common::{erased, on_threads};

fn spec(text: &str) -> Spec {
    text.parse().unwrap()
}

/// The cost is how far each thing is from its own place, so the best ordering is known.
struct Sorting {
    size: usize,
    has_target: bool,
    /// `None` offers no delta; otherwise this is added to the true one when place 3 moves.
    delta_error: Option<f64>,
}

const SORTING: Sorting = Sorting { size: 12, has_target: true, delta_error: None };

fn distance(place: usize, value: u32) -> f64 {
    0.1 * (place as f64 - f64::from(value)).abs()
}

impl Permutation for Sorting {
    type Cost = f64;

    fn size(&self) -> usize {
        self.size
    }

    fn cost(&self, order: &[u32]) -> f64 {
        order.iter().enumerate().map(|(place, &value)| distance(place, value)).sum()
    }

    fn target(&self) -> Option<f64> {
        self.has_target.then_some(0.0)
    }

    fn swap_delta(&self, order: &[u32], a: usize, b: usize) -> Option<f64> {
        let delta = distance(a, order[b]) + distance(b, order[a])
            - distance(a, order[a])
            - distance(b, order[b]);
        self.delta_error.map(|error| if a == 3 { delta + error } else { delta })
    }
}

/// Every ordering costs the same.
struct Flat(f64);

impl Permutation for Flat {
    type Cost = f64;

    fn size(&self) -> usize {
        6
    }

    fn cost(&self, _: &[u32]) -> f64 {
        self.0
    }
}

#[test]
fn a_cost_function_is_enough_for_every_strategy_that_applies() {
    for (name, delta_error) in applicable().flat_map(|name| [(name, None), (name, Some(0.0))]) {
        for keys in ["", ":textbook"] {
            let problem = Sorting { delta_error, ..SORTING };
            let search = Search::permutation(&problem)
                .strategy(&spec(&format!("{name}{keys}")))
                .check_deltas();
            let outcome = search.budget(Budget::new().max_evaluations(50_000_000)).run().unwrap();
            assert_eq!(
                (outcome.stop, outcome.best),
                (Stop::Solved, Some((0..12).collect())),
                "{name}{keys}"
            );
        }
    }
}

#[test]
fn without_a_target_the_budget_ends_the_search_with_the_best_state() {
    let problem = Sorting { has_target: false, delta_error: Some(0.0), ..SORTING };
    for name in applicable() {
        let search = Search::permutation(&problem).strategy(&spec(name));
        assert!(search.run().unwrap_err().to_string().contains("needs a budget"));
        let outcome = search.budget(Budget::new().max_evaluations(100_000)).run().unwrap();
        assert_eq!((outcome.stop, outcome.cost), (Stop::EvaluationLimit, Some(0.0)), "{name}");
    }
}

#[test]
fn checking_names_the_first_move_whose_delta_is_wrong() {
    let problem = Sorting { delta_error: Some(0.01), ..SORTING };
    for name in applicable() {
        let error =
            Search::permutation(&problem).strategy(&spec(name)).check_deltas().run().unwrap_err();
        assert!(error.to_string().contains("for places 3 and"), "{name}: {error}");
    }
}

#[test]
fn a_wrong_delta_is_an_error_whether_it_lures_the_search_or_puts_it_off() {
    for (name, error) in applicable().flat_map(|name| [(name, -50.0), (name, 50.0)]) {
        let problem = Sorting { size: 5, has_target: false, delta_error: Some(error) };
        let search = Search::permutation(&problem).strategy(&spec(name));
        let error = search.budget(Budget::new().max_evaluations(5000)).run().unwrap_err();
        assert!(matches!(error, Error::Model { .. }), "{name}: {error}");
    }
}

#[test]
fn a_flat_landscape_ends_by_itself_or_by_the_step_limit() {
    for name in applicable() {
        let run = |keys, budget| {
            Search::new(&erased(Flat(1.0)))
                .strategy(&spec(&format!("{name}{keys}")))
                .budget(budget)
                .run()
        };
        assert_eq!(
            run(":restarts=2", Budget::new().interrupt(Interrupt::new())).unwrap().stop,
            Stop::LocalMinimum
        );
        assert_eq!(run("", Budget::new().max_steps(100)).unwrap().stop, Stop::StepLimit, "{name}");
    }
}

#[test]
fn a_cost_that_is_no_number_is_an_error() {
    let error =
        Search::new(&erased(Flat(f64::NAN))).budget(Budget::new().max_steps(9)).run().unwrap_err();
    assert!(error.to_string().contains("NaN"));
}

#[test]
fn problems_too_small_to_have_moves_end_at_once() {
    for (name, size) in applicable().flat_map(|name| [(name, 0), (name, 1)]) {
        let problem = Sorting { size, has_target: false, ..SORTING };
        let search =
            Search::permutation(&problem).strategy(&spec(name)).budget(Budget::new().max_steps(9));
        assert_eq!(search.run().unwrap().best.unwrap().len(), size);
    }
}

#[test]
fn what_does_not_apply_is_refused_with_the_reason() {
    for (text, reason) in
        [("repair", "pairs"), ("backtrack", "queens alone"), ("tabu:moves=row", "moves=swap")]
    {
        let error = Search::permutation(&SORTING).strategy(&spec(text)).run().unwrap_err();
        assert!(error.to_string().contains(reason), "{error}");
    }
    assert!(Search::permutation(&SORTING).start_from(&[0; 12]).run().is_err());
    assert!(Search::permutation(&SORTING).walkers(0).run().is_err());
}

#[test]
fn a_strategy_that_does_nothing_is_outrun() {
    let idle = Strategy::new("idle", "", |_, walk: &mut Walk<Sorting>| {
        loop {
            walk.check_budget()?;
        }
    });
    let search = Search::permutation(&SORTING).enter(idle, "").strategy(&spec("tabu"));
    let outcome = search.run().unwrap();
    assert_eq!((outcome.strategy.as_str(), outcome.entrants[0].stop), ("tabu", Stop::Outrun));
}

#[test]
fn a_strategy_cannot_declare_a_verdict() {
    for verdict in [Stop::Solved, Stop::Impossible, Stop::Failed] {
        let boaster = Strategy::new("boaster", "", move |_, _| Err(verdict));
        let error = Search::permutation(&SORTING).enter(boaster, "").run().unwrap_err();
        assert!(matches!(error, Error::Strategy { .. }), "{error}");
    }
}

#[test]
fn an_instance_gives_the_run_that_its_model_does() {
    for (name, delta_error) in applicable().flat_map(|name| [(name, None), (name, Some(0.0))]) {
        let problem = || Sorting { delta_error, ..SORTING };
        let typed = Search::new(&problem()).strategy(&spec(name)).run().unwrap();
        let erased = Search::new(&erased(problem())).strategy(&spec(name)).run().unwrap();
        assert_eq!((typed.work, typed.curve), (erased.work, erased.curve), "{name}");
    }
}

/// Counts the calls of its cost.
struct Counted(Arc<AtomicU64>);

impl Permutation for Counted {
    type Cost = f64;

    fn size(&self) -> usize {
        50
    }

    fn cost(&self, order: &[u32]) -> f64 {
        self.0.fetch_add(1, Relaxed);
        SORTING.cost(order)
    }
}

#[test]
fn a_call_of_a_plain_cost_counts_one_evaluation() {
    for name in applicable() {
        let calls = Arc::default();
        let (problem, budget) = (erased(Counted(Arc::clone(&calls))), Budget::new());
        let search = || Search::new(&problem).strategy(&spec(name));
        // Further threads also make attempts that are thrown away, and so not counted.
        let run = || search().budget(budget.max_evaluations(10_000)).run().unwrap();
        let work = on_threads(1, run).work;
        // Genetic search also counts its children and their genes.
        let least = if name == "genetic" { 7000 } else { 9900 };
        assert!((least..10_020).contains(&calls.load(Relaxed)), "{name}: {calls:?} calls");
        assert!(work.steps > 0, "{name}");
    }
}

#[test]
fn a_model_without_a_greedy_start_records_a_random_one() {
    let search = Search::new(&SORTING).strategy(&spec("tabu:textbook,start=greedy"));
    let keys = search.run().unwrap().keys;
    assert_eq!([keys.get("start").unwrap(), keys.get("moves").unwrap()], ["random", "auto"]);
}
