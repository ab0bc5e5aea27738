//! A search in the caller's rayon pool does without a thread that is busy with other work.

use std::sync::mpsc;
use std::time::Duration;

use qsolve::queens::{Queens, count};
use qsolve::{Budget, Search, Stop};

/// Runs `work` in a pool of three, one of whose threads is not free until `work` has ended.
fn beside_a_busy_thread<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    let (began, has_begun) = mpsc::channel();
    let (release, released) = mpsc::channel();
    pool.spawn(move || {
        began.send(()).unwrap();
        let _ = released.recv_timeout(Duration::from_secs(60));
    });
    has_begun.recv().unwrap();
    let result = pool.install(work);
    release.send(()).expect("the work waited until the busy thread gave up");
    result
}

#[test]
fn a_count_ends_and_stops_without_the_busy_thread() {
    let count = |n, budget| {
        beside_a_busy_thread(|| count::solutions(&Queens::new(n).unwrap(), &budget).unwrap())
    };
    assert_eq!(count(13, Budget::new()), Some(73_712));
    assert_eq!(count(20, Budget::new().time_limit(Duration::from_millis(20))), None);
}

#[test]
fn backtrack_spreads_without_the_busy_thread() {
    let queens = Queens::new(97).unwrap().toroidal();
    let outcome = beside_a_busy_thread(|| {
        let search = Search::queens(&queens).strategy(&"backtrack".parse().unwrap()).seed(1);
        search.budget(Budget::new().max_steps(50_000)).run().unwrap()
    });
    assert_eq!(outcome.stop, Stop::StepLimit);
}
