//! Queens as a tree, end to end.

use std::path::Path;

use crate::common::{qsolve, qsolve_in};

#[test]
fn a_tree_search_reports_its_nodes() {
    let result =
        qsolve("--n 12 -s tree-beam:heuristic=open-squares --seed 1 --json").exits(0).json();
    let count = |field| result[field].as_u64().unwrap();
    assert!(count("generated") > count("expanded") && count("expanded") >= 12, "{result}");
}

#[test]
fn a_trace_shows_each_placement_taken_and_the_frontier() {
    let ran = qsolve("--n 4 -s bfs --trace --seed 1").exits(0);
    ran.says("take [] at depth 0; frontier: [").says("at depth 4");
}

#[test]
fn a_search_that_pruned_or_ran_out_of_memory_gives_up() {
    for (arguments, reason) in [
        ("--n 6 --fix a1 -s tree-beam:width=1", "pruned"),
        ("--n 20 -s bfs --memory-limit 10M", "memory_limit"),
        ("--n 1000 -s astar:successors=any,heuristic=open-squares --time-limit 50ms", "time_limit"),
    ] {
        assert_eq!(qsolve(&format!("{arguments} --json")).exits(3).json()["stop_reason"], reason);
    }
}

#[test]
fn a_board_too_large_for_a_tree_is_refused_with_the_limit() {
    qsolve("--n 1001 -s dfs").exits(2).says("up to 1000");
}

#[test]
fn the_plan_of_dealys_study_runs_three_orders_with_five_heuristics() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let rows =
        qsolve_in(root, "batch plans/dealy.toml --n 8 --runs 3 --json").exits(0).json_lines();
    let strategies = rows.iter().map(|row| row["strategy"].as_str().unwrap());
    assert_eq!(strategies.collect::<std::collections::HashSet<_>>().len(), 15);
}
