//! Models with a state, errors and every kind of move.

use std::sync::{Arc, Mutex};

use qsolve::model::{Model, Move, MoveKind, Random};
use qsolve::{Budget, Instance, Outcome, Search, Stop};

use super::applicable;
use crate::common::{erased, on_threads};

/// The cost is the number of neighbours that do not count up, so the best ordering is known.
#[derive(Default)]
struct Sequence {
    /// Added to the delta of this kind of move.
    mistake: Option<(MoveKind, f64)>,
    error: Option<f64>,
    disowns_solutions: bool,
    kinds_made: Arc<Mutex<Vec<MoveKind>>>,
}

fn breaks(order: &[u32]) -> Vec<bool> {
    order.windows(2).map(|pair| pair[0] + 1 != pair[1]).collect()
}

fn count(breaks: &[bool]) -> u32 {
    breaks.iter().filter(|&&is_break| is_break).count() as u32
}

impl Model for Sequence {
    type Cost = u32;
    type State = Vec<bool>;

    const MOVES: &[MoveKind] = &[MoveKind::Swap, MoveKind::Reverse, MoveKind::Insert];

    fn size(&self) -> usize {
        8
    }

    fn cost(&self, order: &[u32]) -> u32 {
        count(&breaks(order))
    }

    fn target(&self) -> Option<u32> {
        Some(0)
    }

    fn build(&self, order: &[u32]) -> Vec<bool> {
        let mut sorted = order.to_vec();
        sorted.sort_unstable();
        assert!(sorted.into_iter().eq(0..8), "{order:?} is no ordering");
        breaks(order)
    }

    fn delta(&self, state: &Vec<bool>, order: &[u32], change: Move) -> Option<f64> {
        let (a, b) = change.ends();
        assert!(*state == breaks(order), "the state is stale");
        assert!(if change.kind() == MoveKind::Reverse { a < b } else { a != b });
        let mut moved = order.to_vec();
        change.apply_to(&mut moved);
        let mistake =
            self.mistake.filter(|(kind, _)| *kind == change.kind()).map_or(0.0, |it| it.1);
        Some(f64::from(self.cost(&moved)) - f64::from(count(state)) + mistake)
    }

    fn update(&self, state: &mut Vec<bool>, order: &[u32], change: Move) {
        self.kinds_made.lock().unwrap().push(change.kind());
        *state = breaks(order);
    }

    fn error(&self, state: &Vec<bool>, _: &[u32], place: usize) -> f64 {
        self.error.unwrap_or(f64::from(count(&state[place.saturating_sub(1)..(place + 1).min(7)])))
    }

    fn faults(&self, _: &[u32]) -> Vec<String> {
        Vec::from_iter(self.disowns_solutions.then(|| "it is too tidy".to_owned()))
    }
}

fn search<'a>(model: &'a Instance, spec: &str) -> Search<'a, Instance> {
    Search::new(model)
        .strategy(&spec.parse().unwrap())
        .budget(Budget::new().max_evaluations(20_000_000))
}

#[test]
fn every_strategy_solves_a_model_with_each_kind_of_move() {
    for name in applicable() {
        for moves in ["auto", "swap", "reverse", "insert"] {
            let outcome = search(&erased(Sequence::default()), &format!("{name}:moves={moves}"))
                .check_deltas()
                .run();
            assert_eq!(outcome.unwrap().best, Some((0..8).collect()), "{name}, {moves}");
        }
    }
}

#[test]
fn the_key_moves_picks_among_the_kinds_that_are_offered() {
    let made = |moves| {
        let model = Sequence::default();
        let made = Arc::clone(&model.kinds_made);
        search(&erased(model), &format!("annealing:temperature=1,moves={moves}")).run().unwrap();
        let made = made.lock().unwrap();
        Vec::from_iter(Sequence::MOVES.iter().copied().filter(|kind| made.contains(kind)))
    };
    assert_eq!(made("auto"), Sequence::MOVES);
    assert_eq!(made("insert"), [MoveKind::Insert]);
    let refusal = search(&erased(Sequence::default()), "tabu:moves=assign").run().unwrap_err();
    assert!(refusal.to_string().contains("moves=swap or moves=reverse or moves=insert"));
}

#[test]
fn checking_names_a_wrong_delta_of_any_kind() {
    for &kind in Sequence::MOVES {
        let model = Sequence { mistake: Some((kind, 1.0)), ..Sequence::default() };
        let error = search(&erased(model), "annealing").check_deltas().run().unwrap_err();
        assert!(error.to_string().contains(&format!("the delta of '{kind}' is")), "{error}");
    }
}

#[test]
fn a_model_that_misbehaves_is_an_error_even_without_checking() {
    let wrong =
        |delta| Sequence { mistake: Some((MoveKind::Reverse, delta)), ..Sequence::default() };
    for name in applicable() {
        for (model, cause) in [
            (wrong(-1.0), "the deltas add up to"),
            (wrong(f64::NAN), "is NaN for places"),
            (Sequence { error: Some(f64::NAN), ..Sequence::default() }, "the error of place"),
            (Sequence { disowns_solutions: true, ..Sequence::default() }, "it is too tidy"),
        ] {
            let error = search(&erased(model), &format!("{name}:moves=reverse"))
                .budget(Budget::new().max_evaluations(500_000))
                .run()
                .unwrap_err();
            assert!(error.to_string().contains(cause), "{name}: {error}");
        }
    }
}

/// Even numbers belong in even places. A swap changes nothing for any other place.
struct Parity {
    size: usize,
    has_target: bool,
}

fn is_misplaced(place: usize, value: u32) -> f64 {
    f64::from((place as u32 ^ value) & 1)
}

impl Model for Parity {
    type Cost = f64;
    type State = ();

    const INDEPENDENT_MOVES: bool = true;

    fn size(&self) -> usize {
        self.size
    }

    fn cost(&self, order: &[u32]) -> f64 {
        order.iter().enumerate().map(|(place, &value)| is_misplaced(place, value)).sum()
    }

    fn target(&self) -> Option<f64> {
        self.has_target.then_some(0.0)
    }

    fn build(&self, _: &[u32]) {}

    fn delta(&self, (): &(), order: &[u32], swap: Move) -> Option<f64> {
        let (a, b) = swap.ends();
        let of = |x, y| is_misplaced(a, order[x]) + is_misplaced(b, order[y]);
        Some(of(b, a) - of(a, b))
    }

    fn error(&self, (): &(), order: &[u32], place: usize) -> f64 {
        is_misplaced(place, order[place])
    }
}

#[test]
fn a_large_model_with_independent_moves_is_swept_alike_on_any_number_of_threads() {
    let model = erased(Parity { size: 150_000, has_target: false });
    for name in ["min-conflicts", "annealing", "beam", "genetic"] {
        let on = |threads| {
            let outcome =
                on_threads(threads, || search(&model, name).target(4000.0).run().unwrap());
            (outcome.stop, outcome.best, outcome.work)
        };
        let alone = on(1);
        assert_eq!(alone.0, Stop::Solved, "{name}: {:?}", alone.2);
        assert!(alone == on(3), "{name}");
    }
}

/// No move changes the cost, so a sweep tries one partner after another.
struct Plateau;

impl Model for Plateau {
    type Cost = u32;
    type State = ();

    const MOVES: &[MoveKind] = &[MoveKind::Swap, MoveKind::Reverse];
    const INDEPENDENT_MOVES: bool = true;

    fn size(&self) -> usize {
        5000
    }

    fn cost(&self, _: &[u32]) -> u32 {
        1
    }

    fn build(&self, _: &[u32]) {}

    fn delta(&self, (): &(), _: &[u32], _: Move) -> Option<f64> {
        Some(0.0)
    }

    fn propose(&self, (): &(), _: &[u32], drawn: Move, _: &mut Random) -> Move {
        let (a, b) = drawn.ends();
        assert_ne!(a, b);
        drawn
    }
}

#[test]
fn a_sweep_shows_a_model_only_moves_of_two_different_places() {
    let budget = Budget::new().max_evaluations(1_000_000);
    let outcome = search(&erased(Plateau), "beam").budget(budget).run().unwrap();
    assert_eq!(outcome.stop, Stop::EvaluationLimit);
}

#[test]
fn a_target_only_ends_the_run() {
    let run = |has_target| -> Outcome<f64> {
        let budget = Budget::new().max_steps(300);
        search(&erased(Parity { size: 1000, has_target }), "annealing")
            .budget(budget)
            .run()
            .unwrap()
    };
    let (with, without) = (run(true), run(false));
    assert_eq!((with.stop, with.work, with.best), (Stop::StepLimit, without.work, without.best));
    let refusal = search(&erased(Parity { size: 10, has_target: true }), "tabu")
        .target(3.0)
        .run()
        .unwrap_err();
    assert!(refusal.to_string().contains("takes no other target"));
}
