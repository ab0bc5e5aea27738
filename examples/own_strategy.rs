//! A strategy of your own, raced against two that are built in.
//!
//! Run with `cargo run --release --example own_strategy`.

use qsolve::local::{Problem, Progress, Strategy, Walk};
use qsolve::queens::Queens;
use qsolve::{Search, Stop};

/// Record-to-record travel: takes a move that leads to no more than a margin above the best cost.
struct RecordToRecord {
    margin: f64,
}

impl<P: Problem> Strategy<P> for RecordToRecord {
    fn advance(&mut self, walk: &mut Walk<P>) -> Result<Progress, Stop> {
        let candidate = walk.random_move();
        if walk.cost() + walk.delta(candidate)? <= walk.best_cost() + self.margin {
            walk.apply(candidate)?;
        }
        Ok(Progress::Going)
    }
}

fn main() -> qsolve::Result<()> {
    let queens = Queens::new(100_000)?;
    let outcome = Search::queens(&queens)
        .custom("record-to-record", || RecordToRecord { margin: 1.0 })
        .strategy(&"annealing".parse()?)
        .strategy(&"tabu".parse()?)
        .run()?;
    for entrant in &outcome.entrants {
        println!("{:<18}{:<8}after {} steps", entrant.strategy, entrant.stop, entrant.work.steps);
    }
    Ok(())
}
