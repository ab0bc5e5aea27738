//! A strategy of your own, raced against two that are built in.
//!
//! Run with `cargo run --release --example own_strategy`.

use qsolve::local::{Problem, Progress, Strategy, Walk};
use qsolve::queens::Queens;
use qsolve::{Search, Stop};

/// Late acceptance: takes a move that is no worse than the cost of some tries ago.
struct LateAcceptance {
    history: [f64; 5],
    tries: usize,
}

impl<P: Problem> Strategy<P> for LateAcceptance {
    fn advance(&mut self, walk: &mut Walk<P>) -> Result<Progress, Stop> {
        let then = &mut self.history[self.tries % 5];
        let candidate = walk.random_move();
        let delta = walk.delta(candidate)?;
        if delta <= 0.0 || walk.cost() + delta <= *then {
            walk.apply(candidate)?;
        }
        *then = walk.cost();
        self.tries += 1;
        Ok(Progress::Going)
    }
}

fn main() -> qsolve::Result<()> {
    let queens = Queens::new(100_000)?;
    let outcome = Search::queens(&queens)
        .custom("late-acceptance", || LateAcceptance { history: [0.0; 5], tries: 0 })
        .strategy(&"annealing".parse()?)
        .strategy(&"tabu".parse()?)
        .run()?;
    for entrant in &outcome.entrants {
        println!("{:<17}{:<8}after {} steps", entrant.strategy, entrant.stop, entrant.work.steps);
    }
    Ok(())
}
