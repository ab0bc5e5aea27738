//! Problems that are only a cost, and strategies that have no keys.

use qsolve::local::{Permutation, Problem, Progress, Strategy, Walk};
use qsolve::{Budget, Interrupt, Search, Spec, Status, Stop};

use super::applicable;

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
fn a_wrong_delta_cannot_fake_a_solution() {
    let problem = Sorting { delta_error: Some(-50.0), ..SORTING };
    let outcome = Search::permutation(&problem).budget(Budget::new().max_steps(50)).run().unwrap();
    assert_eq!(outcome.status(), Status::Exhausted);
    assert_eq!(outcome.cost, outcome.best.map(|order| problem.cost(&order)));
}

#[test]
fn a_flat_landscape_ends_by_itself_or_by_the_step_limit() {
    for name in applicable() {
        let run = |keys, budget| {
            Search::permutation(&Flat(1.0))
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
        Search::permutation(&Flat(f64::NAN)).budget(Budget::new().max_steps(9)).run().unwrap_err();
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

struct Idle;

impl<P: Problem> Strategy<P> for Idle {
    fn advance(&mut self, _: &mut Walk<P>) -> Result<Progress, Stop> {
        Ok(Progress::Going)
    }
}

struct Claims(Stop);

impl<P: Problem> Strategy<P> for Claims {
    fn advance(&mut self, _: &mut Walk<P>) -> Result<Progress, Stop> {
        Err(self.0)
    }
}

#[test]
fn a_strategy_that_does_nothing_is_outrun() {
    let outcome = Search::permutation(&SORTING)
        .custom("idle", || Idle)
        .strategy(&spec("tabu"))
        .run()
        .unwrap();
    assert_eq!((outcome.strategy.as_str(), outcome.entrants[0].stop), ("tabu", Stop::Outrun));
}

#[test]
fn a_strategy_cannot_declare_a_verdict() {
    for verdict in [Stop::Solved, Stop::Impossible] {
        assert!(Search::permutation(&SORTING).custom("boaster", || Claims(verdict)).run().is_err());
    }
}
