use std::collections::HashSet;

use crate::queens::{Queens, Square};
use crate::space::Order;
use crate::{Budget, Outcome, Search, Stop};

const HEURISTICS: [&str; 5] = ["none", "distance", "mean-distance", "open-squares", "mean-hamming"];

/// A solved outcome has passed the verifier.
fn run(spec: &str, queens: &Queens, seed: u64) -> Outcome<u64> {
    Search::queens(queens).strategy(&spec.parse().unwrap()).seed(seed).run().unwrap()
}

fn plain(n: usize) -> Queens {
    Queens::new(n).unwrap()
}

#[test]
fn every_order_solves_with_every_rule_and_heuristic_unless_it_pruned() {
    for &order in Order::ALL {
        for (successors, n) in [("next-line", 1), ("next-line", 6), ("safe", 5), ("any", 4)] {
            for (heuristic, rank) in
                HEURISTICS.iter().flat_map(|h| [(h, "depth"), (h, "heuristic")])
            {
                let keys = format!("successors={successors},heuristic={heuristic},rank={rank}");
                let stop = run(&format!("{order}:{keys},duplicates=all"), &plain(n), 1).stop;
                assert!(
                    stop == Stop::Solved || (order.prunes() && stop == Stop::Pruned),
                    "{order}:{keys}"
                );
            }
        }
    }
}

#[test]
fn the_first_queen_is_seeded_and_given_up_when_it_leads_nowhere() {
    // On six columns, only four of the six first squares have a solution.
    let first = |seed| run("dfs:heuristic=open-squares", &plain(6), seed).best.unwrap()[0];
    assert_eq!((0..40).map(first).collect::<HashSet<_>>(), HashSet::from([1, 2, 3, 4]));
}

#[test]
fn breadth_first_search_expands_the_whole_tree_above_the_solutions() {
    // The tree of eight queens has 2,057 nodes, of which 92 are solutions.
    let work = run("bfs", &plain(8), 3).work;
    assert_eq!((work.generated, work.expanded), (2057, 2057 - 92));
}

#[test]
fn a_search_that_pruned_never_claims_impossible() {
    let corner = plain(6).fix([Square { column: 0, row: 0 }]).unwrap();
    for &order in Order::ALL.iter().filter(|&&order| !order.prunes()) {
        assert_eq!(run(&order.to_string(), &corner, 0).stop, Stop::Impossible, "{order}");
    }
    assert_eq!(run("tree-beam:width=1", &corner, 0).stop, Stop::Pruned);
    assert_eq!(run("branch-and-bound:heuristic=distance,slack=0", &corner, 0).stop, Stop::Pruned);
}

#[test]
fn given_queens_blocked_squares_and_the_torus_are_respected() {
    let at = |column, row| [Square { column, row }];
    let queens = plain(5).toroidal().fix(at(2, 3)).unwrap().block(at(0, 2)).unwrap();
    for successors in ["next-line", "safe", "any"] {
        let outcome = run(&format!("dfs:successors={successors},duplicates=all"), &queens, 2);
        assert_eq!(outcome.best.unwrap(), [4, 1, 3, 0, 2]);
    }
}

#[test]
fn a_looser_successor_rule_makes_more_nodes() {
    let generated = |rule| run(&format!("bfs:successors={rule}"), &plain(4), 0).work.generated;
    assert_eq!(generated("next-line"), 17);
    assert!((18..generated("any")).contains(&generated("safe")));
    assert_eq!(generated("any"), 1 + 16 + 16 * 15 + 16 * 15 * 14 + 16 * 15 * 14 * 13);
}

#[test]
fn a_growing_frontier_stops_at_the_memory_limit() {
    let (queens, spec) = (plain(30), "bfs".parse().unwrap());
    let search =
        Search::queens(&queens).strategy(&spec).budget(Budget::new().memory_limit(5 << 20));
    assert_eq!(search.run().unwrap().stop, Stop::MemoryLimit);
}
