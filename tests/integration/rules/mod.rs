//! Strategies follow their own rules, as a problem that notes all that is asked of it sees them.

mod adaptive;
mod late_acceptance;
mod tabu_and_iterated;

use std::sync::{Arc, Mutex};

use qsolve::model::{Model, Move};
use qsolve::queens::Queens;
use qsolve::{Budget, Search, Status};

use crate::common::erased;

const SIZE: usize = 12;
const SPOT_CHECKS: usize = 8;

/// An assignment problem with no target, so that a search goes on until its budget ends.
#[derive(Default)]
struct Witness {
    asked: Arc<Mutex<Vec<Asked>>>,
}

/// A move whose delta was asked for.
#[derive(Clone, Debug)]
struct Asked {
    order: Vec<u32>,
    change: Move,
    delta: f64,
    is_made: bool,
}

/// Scattered prices, of which some are equal, and none is 0.
fn price(place: usize, value: u32) -> u32 {
    let place = place as u32;
    1 + (place * place * 7 + value * value * 3 + place * value * 5) % 21
}

fn cost(order: &[u32]) -> u32 {
    order.iter().enumerate().map(|(place, &value)| price(place, value)).sum()
}

impl Model for Witness {
    type Cost = u32;
    type State = ();

    fn size(&self) -> usize {
        SIZE
    }

    fn cost(&self, order: &[u32]) -> u32 {
        cost(order)
    }

    fn build(&self, _: &[u32]) {}

    fn delta(&self, (): &(), order: &[u32], change: Move) -> Option<f64> {
        let mut moved = order.to_vec();
        change.apply_to(&mut moved);
        let delta = f64::from(cost(&moved)) - f64::from(cost(order));
        let asked = Asked { order: order.to_vec(), change, delta, is_made: false };
        self.asked.lock().unwrap().push(asked);
        Some(delta)
    }

    /// The walk asks once more for the delta of a move as it makes it.
    fn update(&self, (): &mut (), _: &[u32], _: Move) {
        self.asked.lock().unwrap().last_mut().unwrap().is_made = true;
    }

    fn error(&self, (): &(), order: &[u32], place: usize) -> f64 {
        price(place, order[place]).into()
    }
}

/// What one start of a strategy asks and does.
fn watch(strategy: &str) -> Vec<Asked> {
    let (witness, budget) = (Witness::default(), Budget::new().max_evaluations(80_000));
    let spec = format!("{strategy},patience=1e9").parse().unwrap();
    let asked = Arc::clone(&witness.asked);
    Search::new(&erased(witness)).strategy(&spec).seed(1).budget(budget).run().unwrap();
    let asked = asked.lock().unwrap();
    // The walk itself first asks whether there is a delta, and last checks a few.
    asked[1..asked.len() - SPOT_CHECKS].to_vec()
}

fn assert_solves_queens(name: &str) {
    let small = (4..=40).flat_map(|n| [(n, "start=random"), (n, "moves=assign")]);
    let large = [(8, "textbook"), (20_000, "start=random"), (200_000, "start=greedy")];
    for (n, keys) in small.chain(large) {
        let (queens, budget) = (Queens::new(n).unwrap(), Budget::new().max_evaluations(50_000_000));
        let spec = format!("{name}:{keys}").parse().unwrap();
        let outcome = Search::new(&queens).strategy(&spec).seed(1).budget(budget).run().unwrap();
        assert_eq!(outcome.status(), Status::Solved, "{keys} at N = {n}");
    }
}
