//! A trace shows what its algorithm decides by.

use serde_json::Value;

use crate::common::qsolve;

fn trace(arguments: &str) -> String {
    qsolve(&format!("{arguments} --trace")).stderr
}

/// The entries of a trace, each on one line.
fn entries(arguments: &str) -> Vec<String> {
    let text = trace(arguments).replace("\n    mutated", "\nmutated").replace("\n    ", " ");
    text.lines().map(|line| line.trim().to_owned()).collect()
}

fn starting_with(word: &str, arguments: &str) -> Vec<String> {
    entries(arguments).into_iter().filter(|entry| entry.starts_with(word)).collect()
}

fn between<'a>(text: &'a str, before: &str, after: &str) -> &'a str {
    let rest = text.split_once(before).unwrap_or_else(|| panic!("no {before:?} in {text:?}")).1;
    rest.split_once(after).map_or(rest, |(inside, _)| inside)
}

/// The board that an entry shows, whose cost must be the one that is stated.
fn board(entry: &str) -> Vec<usize> {
    let rows: Vec<usize> =
        between(entry, "[", "]").split(", ").map(|it| it.parse().unwrap()).collect();
    let pairs = (0..rows.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
    let attacks = pairs.filter(|&(a, b)| [0, b - a].contains(&rows[a].abs_diff(rows[b]))).count();
    assert!(entry.ends_with(&format!("cost {attacks}")), "{entry}");
    rows
}

fn differences(a: &[usize], b: &[usize]) -> usize {
    a.iter().zip(b).filter(|(a, b)| a != b).count()
}

#[test]
fn astar_shows_g_h_and_f_and_greedy_search_shows_h() {
    let puzzle = "puzzle 123405786 --heuristic manhattan";
    let first = &entries(&format!("{puzzle} --weight 2"))[0];
    let expected =
        "take 1 2 3/4 0 5/7 8 6 (g=0 h=2 f=4); frontier: 1 2 3/4 5 0/7 8 6 (g=1 h=1 f=3),";
    assert!(first.starts_with(expected), "{first}");
    let first = &entries(&format!("{puzzle} --algorithm greedy"))[0];
    assert!(first.starts_with("take 1 2 3/4 0 5/7 8 6 (h=2) at depth 0;"), "{first}");
}

#[test]
fn each_pass_of_iterative_deepening_is_announced_with_its_bound() {
    let expected: Vec<_> =
        (0..=7).map(|depth| format!("pass {}: depth up to {depth}", depth + 1)).collect();
    assert_eq!(starting_with("pass", "river --algorithm iddfs"), expected);
}

#[test]
fn each_bound_of_idastar_is_the_least_f_that_the_pass_before_rejected() {
    let (mut least, mut passes) = (None, 0);
    for entry in entries("puzzle 413726580 --algorithm idastar --heuristic hamming") {
        if entry.starts_with("pass") {
            let bound: u32 = between(&entry, "f up to ", "\n").parse().unwrap();
            assert_eq!(least.take(), (passes > 0).then_some(bound));
            passes += 1;
        }
        for before in entry.split(", over the bound").filter(|_| entry.starts_with("rejected")) {
            let f = before.rsplit_once("f=").and_then(|(_, f)| f.parse().ok());
            least = least.into_iter().chain(f).min();
        }
    }
    assert!(passes > 1);
}

#[test]
fn the_river_shows_each_unsafe_state_that_it_meets_and_why() {
    let text = entries("river").join("\n");
    for state in ["F~WGC", "FC~WG", "WG~FC"] {
        assert!(text.contains(&format!("{state} (the wolf eats the goat)")), "{state}");
    }
    for state in ["FW~GC", "GC~FW"] {
        assert!(text.contains(&format!("{state} (the goat eats the cabbage)")), "{state}");
    }
    assert!(text.contains("rejected: ~FWGC (seen before)"));
}

#[test]
fn children_that_are_pruned_are_named() {
    let beam = &entries("--n 4 -s tree-beam:children=plain,width=3")[1];
    assert_eq!(beam, "rejected: [3] (h=3, beyond the width)");
    let bound = "puzzle 123405786 --algorithm branch-and-bound --slack 0 --heuristic manhattan";
    assert_eq!(entries(bound)[1].matches("(h=3, beyond the slack)").count(), 3);
}

#[test]
fn plain_order_matches_a_hand_trace_whatever_the_seed() {
    let by_hand = ["", "0", "0,2", "0,3", "0,3,1", "1", "1,3", "1,3,0", "1,3,0,2"];
    for seed in 1..4 {
        let taken = starting_with("take", &format!("--n 4 -s dfs:children=plain --seed {seed}"));
        assert_eq!(Vec::from_iter(taken.iter().map(|it| between(it, "[", "]"))), by_hand);
    }
    let first = qsolve("--n 8 -s dfs:children=plain --json").json();
    assert_eq!(first["board"], serde_json::json!([0, 4, 7, 5, 2, 6, 1, 3]));
}

#[test]
fn the_board_below_a_trace_has_the_coordinates_of_the_trace() {
    let ran = qsolve("--n 4 -s dfs:children=plain --trace").says("take [1,3,0,2]");
    ran.prints("0  . . Q .\n1  Q . . .\n2  . . . Q\n3  . Q . .\n   0 1 2 3\n");
}

#[test]
fn a_traced_complete_method_searches_a_small_board_that_is_plainly_impossible() {
    assert_eq!(starting_with("take", "--n 3 -s bfs").len(), 6);
    for board in ["--n 2", "--n 3", "--n 4 --toroidal", "--n 4 --block 'b1 b2 b3 b4'"] {
        for method in ["bfs", "dfs:successors=safe", "iddfs", "astar", "idastar", "backtrack"] {
            let steps = |flag| {
                let ran = qsolve(&format!("{board} -s {method} --json {flag}")).exits(1);
                ran.json()["steps"].as_u64().unwrap()
            };
            assert!(steps("--trace") > 0 && steps("") == 0, "{board} {method}");
        }
    }
}

#[test]
fn a_trace_searches_no_board_where_that_would_prove_nothing() {
    let boards = ["--n 4 --fix 'a1 b2' -s bfs", "--n 30 --toroidal -s bfs", "--n 3 -s tree-beam"];
    for arguments in boards.into_iter().chain(["--n 3", "--n 3 -s construct"]) {
        assert_eq!(qsolve(&format!("{arguments} --trace --json")).exits(1).json()["steps"], 0);
    }
}

#[test]
fn backtracking_accounts_for_every_queen_and_names_each_dead_end() {
    let mut backtracks = 0;
    for seed in 0..5 {
        let (mut standing, entries) = (0, entries(&format!("--n 6 --backtrack --seed {seed}")));
        for (index, entry) in entries.iter().enumerate() {
            if entry.starts_with("backtrack") {
                let cause = &entries[index - 1];
                assert!(
                    cause.starts_with("dead end: column") || cause.starts_with("dead end: row")
                );
                standing -= between(entry, "lift ", " ").parse::<usize>().unwrap();
                backtracks += 1;
            } else {
                standing += entry.matches("(row").count();
            }
        }
        assert_eq!(standing, 6);
    }
    assert!(backtracks > 0);
}

#[test]
fn annealing_shows_the_temperature_and_chance_that_its_schedule_gives() {
    let arguments = "--n 8 -s annealing:textbook,temperature=4,cooling=0.9,restarts=0 --seed 1";
    let (mut proposals, mut rises) = (0, 0);
    for entry in starting_with("T = ", &format!("{arguments} --max-steps 20")) {
        let number = |before, after| between(&entry, before, after).parse::<f64>().unwrap();
        if entry.contains("refuses") {
            proposals += number("refuses ", " ") as i32;
        }
        let (temperature, delta) = (4.0 * 0.9_f64.powi(proposals), number("takes ", ","));
        assert!((number("T = ", ":") - temperature).abs() < 1e-4, "{entry}");
        if delta > 0.0 {
            assert!((number("chance ", "\n") - (-delta / temperature).exp()).abs() < 1e-4);
            rises += 1;
        }
        proposals += 1;
    }
    assert!(rises > 0);
}

#[test]
fn each_child_of_a_genetic_search_follows_from_its_parents_and_its_cut() {
    let (mut population, mut child, mut children) = (Vec::new(), Vec::new(), 0);
    for entry in entries("--n 8 -s genetic:textbook,population=6 --seed 1 --max-steps 5") {
        let number = |before, after| between(&entry, before, after).parse::<usize>().unwrap();
        if entry.starts_with("population") {
            population.clear();
        } else if entry.contains(" x #") {
            let [mother, father]: [&Vec<usize>; 2] =
                [number("#", " "), number("x #", ",")].map(|rank| &population[..3][rank - 1]);
            let cut = number("cut at ", ":");
            child = board(&entry);
            assert_eq!(child, [&mother[..cut], &father[cut..]].concat());
            children += 1;
        } else if entry.starts_with("mutated") {
            assert_eq!(differences(&child, &board(&entry)), 1);
        } else if entry.starts_with('#') {
            assert_eq!(entry.contains("dropped"), population.len() >= 3);
            population.push(board(&entry));
        }
    }
    assert!(children >= 15);
}

#[test]
fn each_state_of_a_beam_is_one_move_from_its_parent() {
    let (mut before, mut states, mut kept) = (Vec::new(), Vec::<Vec<usize>>::new(), 0);
    for entry in entries("--n 10 -s beam:textbook,width=3 --seed 1 --max-steps 4") {
        if entry.starts_with("states") {
            before = std::mem::take(&mut states);
        } else if entry.starts_with('#') {
            states.push(board(&entry));
        }
        if entry.contains("from #") {
            let parent: usize = between(&entry, "from #", ":").parse().unwrap();
            assert_eq!(differences(&before[parent - 1], &board(&entry)), 1);
            kept += 1;
        }
    }
    assert!(kept >= 6);
}

#[test]
fn a_trace_fits_80_columns_with_its_states_whole_and_changes_no_result() {
    for arguments in [
        "--n 22 -s genetic:textbook --seed 1 --max-steps 2",
        "--n 22 -s genetic:crossover=pmx --fix a3 --start random --seed 1 --max-steps 2",
        "--n 22 -s beam --start random --seed 1 --max-steps 5",
        "--n 8 -s annealing:textbook --seed 1",
        "--n 24 -s astar:heuristic=open-squares --seed 1 --max-steps 100",
        "--n 5 -s dfs:successors=any --seed 1 --max-steps 20",
        "--n 23 --toroidal --backtrack --seed 1 --max-steps 3000",
        "--n 12 --fix b4 --seed 1",
        "river --algorithm astar",
        "puzzle --random 4x4 --seed 1 --heuristic manhattan --max-steps 50",
        "puzzle --random 5x5 --seed 1 --heuristic euclidean --algorithm astar --max-steps 50",
    ] {
        let traced = qsolve(&format!("{arguments} --json --trace"));
        assert!(traced.stderr.lines().count() > 2, "{arguments}");
        for line in traced.stderr.lines().filter(|line| !line.starts_with("hint")) {
            let is_whole = line.matches('[').count() == line.matches(']').count();
            assert!(line.len() <= 80 && is_whole && !line.ends_with('/'), "{arguments}: {line}");
        }
        let result =
            |json: Value| ["board", "steps", "expanded", "moves"].map(|it| json[it].clone());
        assert_eq!(result(traced.json()), result(qsolve(&format!("{arguments} --json")).json()));
    }
    for arguments in ["puzzle --random 16x16", "--n 200 -s dfs", "--n 32 -s genetic:textbook"] {
        let text = trace(&format!("{arguments} --seed 1 --max-steps 60 --quiet"));
        assert!(!text.is_empty() && text.lines().all(|line| line.len() <= 80), "{arguments}");
    }
}
