//! Other names that strategies and the values of their keys go by.

/// Textbooks' names, each beside the strategy that it means.
const STRATEGIES: [(&str, &str); 25] = [
    ("simulated-annealing", "annealing"),
    ("sa", "annealing"),
    ("hill-climbing", "hill-climb"),
    ("hillclimb", "hill-climb"),
    ("min-conflict", "min-conflicts"),
    ("minconflicts", "min-conflicts"),
    ("local-beam", "beam"),
    ("beam-search", "beam"),
    ("ga", "genetic"),
    ("genetic-algorithm", "genetic"),
    ("tabu-search", "tabu"),
    ("adaptive-search", "adaptive"),
    ("ils", "iterated"),
    ("iterated-local-search", "iterated"),
    ("lahc", "late-acceptance"),
    ("backtracking", "backtrack"),
    ("breadth-first", "bfs"),
    ("depth-first", "dfs"),
    ("iterative-deepening", "iddfs"),
    ("ids", "iddfs"),
    ("best-first", "greedy"),
    ("a*", "astar"),
    ("a-star", "astar"),
    ("ida*", "idastar"),
    ("ida-star", "idastar"),
];

/// The strategy that a name in lower case stands for, if it is another's.
pub(super) fn strategy(name: &str) -> Option<&'static str> {
    let name = name.replace([' ', '_'], "-");
    STRATEGIES.iter().find(|(alias, _)| *alias == name).map(|&(_, strategy)| strategy)
}

/// The value that a word stands for. On queens a variable's value is a row, and a conflict an attack.
pub(super) fn value<'a>(key: &str, word: &'a str) -> &'a str {
    match (key, word) {
        ("moves", "row") => "assign",
        ("scope", "attacked") => "conflicted",
        _ => word,
    }
}
