use super::*;
use crate::Budget;
use crate::run::seeds;

/// States are indices into `edges`.
struct Graph {
    edges: Vec<Vec<usize>>,
    estimates: Vec<f64>,
    goal: usize,
}

impl Space for Graph {
    type State = usize;

    fn successors(&self, &state: &usize) -> impl Iterator<Item = usize> {
        self.edges[state].iter().copied()
    }

    fn is_goal(&self, &state: &usize) -> bool {
        state == self.goal
    }

    fn estimate(&self, &state: &usize) -> f64 {
        self.estimates[state]
    }
}

/// State 0 is the goal. The estimates make state 2 look best, though the goal is under 4.
fn textbook() -> Graph {
    let mut edges = vec![vec![]; 9];
    (edges[1], edges[2], edges[6], edges[4]) = (vec![2, 3, 4], vec![5, 6], vec![7], vec![0, 8]);
    Graph { edges, estimates: vec![0.0, 2.0, 0.25, 0.75, 1.0, 9.0, 0.5, 9.0, 9.0], goal: 0 }
}

/// A random graph whose estimates are never too high but jump about, and its true distances.
fn random_graph(seed: u64) -> (Graph, Vec<Option<usize>>) {
    const STATES: usize = 14;
    let mut random = seeds::generator(seed);
    let mut some_states = || (0..random.below(4)).map(|_| random.below(STATES)).collect();
    let edges: Vec<Vec<usize>> = (0..STATES).map(|_| some_states()).collect();
    let mut distances = vec![None; STATES];
    distances[0] = Some(0);
    for state in (0..STATES).flat_map(|_| 1..STATES) {
        distances[state] = edges[state].iter().filter_map(|&next| Some(distances[next]? + 1)).min();
    }
    let estimates = distances.iter().map(|d| d.unwrap_or(5) as f64 * random.fraction()).collect();
    (Graph { edges, estimates, goal: 0 }, distances)
}

/// Counts up from 0 for ever, or up to a goal.
struct Ladder(u64);

impl Space for Ladder {
    type State = u64;

    fn successors(&self, &rung: &u64) -> impl Iterator<Item = u64> {
        [rung.saturating_sub(2), rung + 1].into_iter()
    }

    fn is_goal(&self, &rung: &u64) -> bool {
        rung == self.0
    }
}

fn taken(search: Search) -> Vec<usize> {
    let mut taken = Vec::new();
    search.trace(&textbook(), [1], |step| taken.push(*step.state()));
    taken
}

#[test]
fn each_order_takes_states_in_its_own_sequence() {
    assert_eq!(taken(Search::new(Order::DepthFirst)), [1, 2, 5, 6, 7, 3, 4, 0]);
    assert_eq!(taken(Search::new(Order::BreadthFirst)), [1, 2, 3, 4, 5, 6, 0]);
    assert_eq!(taken(Search::new(Order::IterativeDeepening)), [1, 1, 2, 3, 4, 1, 2, 5, 6, 3, 4, 0]);
    assert_eq!(taken(Search::new(Order::Greedy)), [1, 2, 6, 3, 4, 0]);
    assert_eq!(taken(Search::new(Order::AStar)), [1, 2, 3, 4, 0]);
    assert_eq!(taken(Search::new(Order::IdaStar)), [1, 2, 3, 4, 0]);
    assert_eq!(taken(Search::new(Order::Beam).width(2)), [1, 2, 6, 3, 7]);
    assert_eq!(taken(Search::new(Order::BranchAndBound).slack(0.5)), [1, 2, 6, 3]);
    assert_eq!(taken(Search::new(Order::DepthFirst).sort_children(true)), [1, 2, 6, 7, 5, 3, 4, 0]);
}

#[test]
fn a_trace_shows_the_frontier_after_each_state() {
    let mut lines = Vec::new();
    let tracer = |step: Step<usize>| {
        lines.push((*step.state(), step.depth(), Vec::from_iter(step.frontier().copied())));
    };
    let outcome = Search::new(Order::DepthFirst).trace(&textbook(), [1], tracer);
    assert_eq!(lines[1], (2, 1, vec![5, 6, 3, 4]));
    assert_eq!(outcome.path, Some(vec![1, 4, 0]));
    let Work { generated, expanded, .. } = outcome.work;
    assert_eq!((generated, expanded, outcome.largest_frontier), (9, 7, 4));
}

#[test]
fn a_trace_lists_the_next_state_first_and_changes_nothing() {
    for (mut graph, _) in (0..400).map(random_graph) {
        graph.estimates.iter_mut().for_each(|h| *h = h.floor());
        for search in [Order::AStar, Order::Greedy, Order::DepthFirst].map(Search::new) {
            let mut next = Some(12);
            let traced = search.trace(&graph, [12], |step| {
                assert_eq!(next, Some(*step.state()));
                next = step.frontier().next().copied();
            });
            let plain = search.run(&graph, [12]);
            assert_eq!((traced.path, traced.work), (plain.path, plain.work));
        }
    }
}

#[test]
fn a_search_that_was_cut_short_never_claims_impossible() {
    let cut = [Search::new(Order::Beam).width(1), Search::new(Order::BranchAndBound).slack(0.0)];
    let bounded = Order::ALL.iter().map(|&order| Search::new(order));
    let bounded = bounded.flat_map(|search| [search.clone().depth_bound(1), search.f_bound(1.5)]);
    for search in bounded.chain(cut) {
        assert_eq!(search.run(&textbook(), [1]).stop, Stop::Pruned, "{search:?}");
    }
}

#[test]
fn every_order_agrees_with_the_true_distances_of_random_graphs() {
    for (graph, distances) in (0..400).map(random_graph) {
        let shortest = distances[12..].iter().flatten().min().copied();
        for (&order, check) in
            Order::ALL.iter().flat_map(|o| Duplicates::ALL.iter().map(move |d| (o, *d)))
        {
            let search = Search::new(order).duplicates(check).slack(f64::INFINITY);
            let bounded = search.clone().depth_bound(shortest.unwrap_or(3) as u32);
            let length = bounded.run(&graph, [12, 13]).path.map(|path| path.len() - 1);
            assert_eq!(length, shortest, "{bounded:?}");
            if check == Duplicates::None {
                continue;
            }
            let outcome = search.run(&graph, [12, 13]);
            let Some(path) = outcome.path else {
                assert_eq!((outcome.stop, shortest), (Stop::Impossible, None), "{search:?}");
                continue;
            };
            assert!(path[0] >= 12 && path.ends_with(&[0]));
            assert!(path.windows(2).all(|pair| graph.edges[pair[0]].contains(&pair[1])));
            assert!(!search.finds_shortest() || Some(path.len() - 1) == shortest, "{search:?}");
        }
    }
}

#[test]
fn a_depth_first_path_of_200_000_moves_needs_no_deep_stack() {
    for check in [Duplicates::Path, Duplicates::All] {
        let outcome = Search::new(Order::DepthFirst).duplicates(check).run(&Ladder(200_000), [0]);
        assert_eq!(outcome.path.map(|path| path.len()), Some(200_001));
    }
}

#[test]
fn an_endless_space_ends_at_each_kind_of_limit() {
    let limits = [
        (Budget::new().max_steps(50), Stop::StepLimit),
        (Budget::new().max_evaluations(50), Stop::EvaluationLimit),
        (Budget::new().time_limit(Duration::from_millis(1)), Stop::TimeLimit),
        (Budget::new().memory_limit(2 << 20), Stop::MemoryLimit),
    ];
    for (budget, stop) in limits {
        let outcome = Search::new(Order::AStar).budget(budget).run(&Ladder(u64::MAX), [0]);
        assert_eq!((outcome.stop, outcome.status()), (stop, Status::Exhausted));
    }
}
