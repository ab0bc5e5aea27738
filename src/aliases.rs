//! Which name was meant: other spellings, the names in textbooks and other programs, and slips.

/// Each name, with its aliases. An alias counts only where its name is one of the choices and it is
/// none itself, so `beam` is `tree-beam` on a puzzle, and the local search on queens.
const NAMES: &[(&str, &[&str])] = &[
    // Strategies, and orders of search
    ("min-conflicts", &["min-conflict", "minimum-conflicts"]),
    ("hill-climb", &["hill-climbing", "hc"]),
    ("annealing", &["simulated-annealing", "sa"]),
    ("beam", &["local-beam"]),
    ("genetic", &["genetic-algorithm", "ga"]),
    ("gradient", &["gradient-heuristic"]),
    ("iterated", &["iterated-local", "ils"]),
    ("late-acceptance", &["lahc"]),
    ("backtrack", &["backtracking"]),
    ("bfs", &["breadth-first"]),
    ("dfs", &["depth-first"]),
    ("iddfs", &["iterative-deepening", "ids", "dfid"]),
    ("greedy", &["best-first", "greedy-best-first", "gbfs"]),
    ("idastar", &["iterative-deepening-astar"]),
    ("branch-and-bound", &["bnb"]),
    ("tree-beam", &["beam"]),
    // Heuristics of puzzles
    ("hamming", &["misplaced", "misplaced-tiles", "hamming-distance", "h1"]),
    ("euclidean", &["euclidean-distance", "straight-line"]),
    ("manhattan", &["manhattan-distance", "city-block", "taxicab", "h2"]),
    ("linear-conflict", &["linear-conflicts"]),
    ("pattern-db", &["pattern-database", "pattern-databases", "pdb"]),
    // Problems
    ("queens", &["n-queens"]),
    ("qap", &["quadratic-assignment"]),
    ("costas", &["costas-array"]),
    ("all-interval", &["all-interval-series"]),
    // Measures of a report
    ("seconds", &["time"]),
    // Keys of a plan
    ("n", &["size", "sizes", "queens", "n-queens"]),
    ("time-limit", &["time", "timeout"]),
    ("max-steps", &["steps", "iterations", "max-iterations"]),
];

/// The other names of this one.
pub(crate) fn of(name: &str) -> &'static [&'static str] {
    NAMES.iter().find(|(known, _)| *known == name).map_or(&[], |(_, aliases)| aliases)
}

/// The one of the `known` names that is typed, in any spelling or under an alias.
pub(crate) fn resolve<'a>(typed: &str, known: &[&'a str]) -> Option<&'a str> {
    let find = |is_meant: &dyn Fn(&str) -> bool| known.iter().copied().find(|name| is_meant(name));
    let spelled = |word: &str| {
        find(&|name| letters(name) == word)
            .or_else(|| find(&|name| of(name).iter().any(|alias| letters(alias) == word)))
    };
    let word = letters(typed);
    find(&|name| name == typed)
        .or_else(|| spelled(&word))
        .or_else(|| spelled(word.strip_suffix("search")?))
}

/// The one of the `known` names that `typed` is a slip or a short form of. A wrong guess misleads
/// more than none does, so this allows one slip in four letters, one more after a right
/// beginning, and gives up on a tie.
pub(crate) fn nearest<'a>(typed: &str, known: &[&'a str]) -> Option<&'a str> {
    let word = letters(typed);
    let slips_from = |spelling: &str| {
        let spelling = letters(spelling);
        let starts_alike = word.get(..3).is_some_and(|start| spelling.starts_with(start));
        let allowed = word.len().min(spelling.len()) / 4 + usize::from(starts_alike);
        let could_be = word.len().abs_diff(spelling.len()) <= allowed;
        could_be.then(|| strsim::osa_distance(&word, &spelling)).filter(|&slips| slips <= allowed)
    };
    let slips = |name: &str| {
        // Initials that differ in one letter name different things.
        let aliases = of(name).iter().copied().filter(|alias| alias.len() > 4);
        aliases.chain([name]).filter_map(slips_from).min()
    };
    let fewest = known.iter().filter_map(|name| slips(name)).min();
    let mut guesses = known.iter().copied().filter(|name| match fewest {
        Some(_) => slips(name) == fewest,
        None => word.len() >= 3 && letters(name).starts_with(&word),
    });
    guesses.next().filter(|_| guesses.next().is_none())
}

/// What is left of a name whether it is written `A*`, `a-star` or `astar`.
fn letters(name: &str) -> String {
    name.to_lowercase().replace([' ', '_', '-'], "").replace('*', "star")
}

/// The value that a word stands for. For queens a value is a row, and a conflict an attack.
pub(crate) fn value<'a>(key: &str, word: &'a str) -> &'a str {
    match (key, word) {
        ("moves", "row") => "assign",
        ("scope", "attacked") => "conflicted",
        _ => word,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const KNOWN: &[&str] = &["annealing", "beam", "bfs", "dfs", "astar", "idastar", "tree-beam"];

    #[test]
    fn an_alias_counts_only_where_it_is_no_name_itself() {
        assert_eq!(resolve("Beam Search", KNOWN), Some("beam"));
        assert_eq!(resolve("Beam Search", &KNOWN[2..]), Some("tree-beam"));
        assert_eq!(resolve("IDA*", KNOWN), Some("idastar"));
        assert_eq!(resolve("ga", KNOWN), None);
    }

    #[test]
    fn a_slip_is_guessed_and_another_word_is_not() {
        for typed in ["anealing", "annaeling", "anneal", "simulated-anealing"] {
            assert_eq!(nearest(typed, KNOWN), Some("annealing"), "{typed}");
        }
        for typed in ["", "b", "ucs", "rbfs", "dls", "dijkstra", "ant-colony", "dastar"] {
            assert_eq!(nearest(typed, KNOWN), None, "{typed}");
        }
    }
}
