//! A user's strategy gives the result of one thread, whatever it asks of its walk.

use std::collections::HashSet;
use std::sync::Mutex;
use std::time::Duration;

use qsolve::local::{Strategy, Walk};
use qsolve::queens::Queens;
use qsolve::{Budget, Error, Outcome, Search, Stop};

use crate::common::on_threads;

type Attempt<'a> = dyn Fn(&mut Walk<Queens>) -> Result<(), Stop> + Sync + 'a;

fn run(threads: usize, attempt: &Attempt) -> Result<Outcome<u64>, Error> {
    let queens = Queens::new(60)?;
    let strategy = Strategy::new("mine", "", |_, walk: &mut Walk<Queens>| attempt(walk));
    let search = || Search::new(&queens).enter(strategy, "start=random").seed(3);
    on_threads(threads, || search().budget(Budget::new().max_evaluations(300_000)).run())
}

/// Takes those of so many moves that are below a delta.
fn wander(walk: &mut Walk<Queens>, tries: u64, below: f64) -> Result<(), Stop> {
    for _ in 0..tries {
        let candidate = walk.random_move();
        if walk.delta(candidate)? < below {
            walk.apply(candidate)?;
        }
    }
    Ok(())
}

#[test]
fn what_a_strategy_asks_about_earlier_attempts_is_what_one_thread_would_tell() {
    let attempts: [&Attempt; 4] = [
        &|walk| wander(walk, 20 + walk.best_cost() as u64, 0.0),
        &|walk| wander(walk, 20 + walk.work().evaluations % 7, 0.0),
        &|walk| wander(walk, 20 + walk.remaining().evaluations.unwrap() % 7, 0.0),
        &|walk| {
            let starts = vec![walk.values().to_vec(); 9];
            let costs = walk
                .search_from_each(&starts, |child| wander(child, 30, 0.0).map(|()| child.cost()))?;
            assert_eq!(walk.values(), starts[0]);
            wander(walk, costs.iter().fold(0, |mixed, &cost| (3 * mixed + cost as u64) % 40), 1.0)
        },
    ];
    for attempt in attempts {
        let [one, four] = [1, 4].map(|threads| run(threads, attempt).unwrap());
        assert!(one.work.restarts > 20 && one.stop == Stop::EvaluationLimit);
        assert_eq!((one.best, one.work, one.curve), (four.best, four.work, four.curve));
    }
}

#[test]
fn attempts_run_on_several_threads() {
    let threads = Mutex::new(HashSet::new());
    let attempt = |walk: &mut Walk<Queens>| {
        threads.lock().unwrap().insert(std::thread::current().id());
        std::thread::sleep(Duration::from_millis(2));
        wander(walk, 10_000, f64::NEG_INFINITY)
    };
    run(3, &attempt).unwrap();
    assert!(threads.into_inner().unwrap().len() > 1);
}

#[test]
fn only_the_failure_of_an_attempt_that_one_thread_would_reach_is_an_error() {
    for (failing, is_reached) in [(10, true), (31, false)] {
        let attempt = |walk: &mut Walk<Queens>| {
            std::thread::sleep(Duration::from_millis(1));
            if walk.restarts() == failing {
                return Err(walk.fail("not this one"));
            }
            wander(walk, 10_000, f64::NEG_INFINITY)
        };
        assert_eq!(run(4, &attempt).is_err(), is_reached);
    }
}
