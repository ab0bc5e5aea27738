//! `qsolve river`, end to end.

use crate::common::{qsolve, shell};

#[test]
fn the_plan_is_told_in_words() {
    qsolve("river")
        .exits(0)
        .prints("1. The farmer takes the goat to the west bank.")
        .prints("2. The farmer crosses alone to the east bank.")
        .prints("solved in 7 crossings, the fewest possible");
}

#[test]
fn every_order_finds_one_of_the_two_plans_and_only_some_vouch_for_it() {
    let plan =
        |one, other| serde_json::json!(["goat", "alone", one, "goat", other, "alone", "goat"]);
    let sure = ["bfs", "iddfs", "astar", "idastar"].map(|order| (order, true));
    let unsure = ["dfs", "greedy", "branch-and-bound", "tree-beam"].map(|order| (order, false));
    for (order, optimal) in sure.into_iter().chain(unsure) {
        let result = qsolve(&format!("river --algorithm {order} --json")).exits(0).json();
        assert!([plan("wolf", "cabbage"), plan("cabbage", "wolf")].contains(&result["moves"]));
        assert_eq!(
            (&result["length"], &result["optimal"]),
            (&7.into(), &optimal.into()),
            "{order}"
        );
    }
}

#[test]
fn a_trace_shows_each_frontier_and_keeps_out_of_json() {
    let line = "take FG~WC at depth 1; frontier: G~FWC";
    assert_eq!(qsolve("river --trace --json").says(line).json()["status"], "solved");
}

#[test]
fn a_bound_that_is_too_tight_is_no_proof() {
    assert_eq!(qsolve("river --depth-bound 6 --json").exits(3).json()["status"], "exhausted");
}

#[test]
fn an_endless_trace_ends_quietly_when_its_reader_has_gone() {
    let line = "qsolve river --algorithm dfs --duplicates none --trace 2>&1 | head -1; exit ${PIPESTATUS[0]}";
    assert_eq!(shell(".".as_ref(), line).exits(0).stdout.lines().count(), 1);
}
