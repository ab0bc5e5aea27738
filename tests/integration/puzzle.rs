//! `qsolve puzzle`, end to end.

use std::fs;

use crate::common::{Ran, data, fixture, shell};
use serde_json::{Value, json};
use tempfile::TempDir;

const HARDEST: &str = "'8 6 7/2 5 4/3 0 1'";

/// A 15-puzzle that needs tables, and enough nodes for threads to share them.
const HARD_15: &str = "'15 14 13 12/11 10 9 8/7 6 5 4/3 1 2 0'";

/// A working folder with a cache folder of its own.
struct User(TempDir);

impl User {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn shell(&self, line: &str) -> Ran {
        shell(self.0.path(), &format!("export XDG_CACHE_HOME=\"$PWD/cache\"; {line}"))
    }

    fn puzzle(&self, arguments: &str) -> Ran {
        self.shell(&format!("qsolve puzzle {arguments}"))
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }
}

fn puzzle(arguments: &str) -> Ran {
    User::new().puzzle(arguments)
}

fn solved(arguments: &str) -> Value {
    puzzle(&format!("{arguments} --json")).exits(0).json()
}

fn length(result: &Value) -> u64 {
    result["length"].as_u64().unwrap()
}

fn untimed(ran: Ran) -> Value {
    let mut result = ran.exits(0).json();
    result["seconds"].take();
    result
}

#[test]
fn known_boards_take_their_known_lengths() {
    let cases = [
        (HARDEST, 31),
        ("'6 4 7/8 5 0/3 2 1'", 31),
        ("'1 2 3 4/5 6 7 8/9 10 0 11/13 14 15 12'", 2),
        ("'1 2/3 0/5 4'", 1),
        ("'1 8 7/4 3 2/6 5 0' --goal snail", 24),
        ("1 0 2 3 4 5 6 7 8 --goal first", 1),
        ("123456780 --goal '8 6 7/2 5 4/3 0 1'", 31),
        ("1230", 0),
    ];
    for (arguments, moves) in cases {
        let result = solved(arguments);
        assert_eq!((length(&result), &result["optimal"]), (moves, &json!(true)), "{arguments}");
    }
}

#[test]
fn letters_say_where_the_blank_goes() {
    assert_eq!(solved("123405786")["moves"], "RD");
    puzzle("123405786 --show")
        .prints("move 1: blank R, tile 5 slides\n1 2 3\n4 5 _\n7 8 6")
        .prints("the blank goes RD");
}

#[test]
fn an_unsolvable_board_is_impossible_without_a_search() {
    let ran = puzzle("'1 8 7/4 3 2/6 5 0' --json").exits(1).says("--goal snail");
    assert_eq!(
        (&ran.json()["status"], &ran.json()["generated"]),
        (&json!("impossible"), &json!(0))
    );
}

#[test]
fn boards_as_people_save_them_give_the_same_answer() {
    let expected = solved(HARDEST);
    let files = fs::read_dir(fixture("tiles")).unwrap().map(|entry| entry.unwrap().path());
    let typed: Vec<_> = files.filter(|path| path.extension().unwrap() != "bin").collect();
    assert_eq!(typed.len(), 6);
    for path in typed {
        assert_eq!(solved(&format!("- < '{}'", path.display()))["moves"], expected["moves"]);
    }
}

#[test]
fn wrong_input_is_named_with_exit_2() {
    let cases = [
        ("'1 2 3/4 5 5/7 8 0'", "tile 5 is repeated, and tile 6 is missing"),
        ("'1 2 3/4 5/6 7 8 0'", "this row has 4 cells, but the one before it has 2"),
        ("missing.txt", "missing.txt: cannot read"),
        ("--random 17x3", "2x2 to 16x16"),
        ("1230 --goal snale", "did you mean 'snail'"),
        ("1230 --goal 123456780", "the goal is 3x3"),
        ("1230 --algorithm astra", "did you mean 'astar'"),
        ("1230 --heuristic manhatan", "did you mean 'manhattan'"),
        ("1230 --weight nan", "from 0 to 1,000"),
        ("1230 --algorithm bfs --weight 2", "means nothing to bfs"),
        ("1230 -o moves.png", ".html"),
    ];
    for (arguments, words) in cases {
        assert_eq!(puzzle(arguments).exits(2).says(words).stdout, "");
    }
}

#[test]
fn a_comparison_calls_optimal_only_what_is_sure_to_be() {
    let rows = puzzle("'1 8 2/0 4 3/7 6 5' --compare --json").exits(0).json_lines();
    assert_eq!(rows.len(), 3 + 5 * 5);
    for row in rows {
        let is_sure =
            ["bfs", "iddfs", "astar", "idastar"].contains(&row["algorithm"].as_str().unwrap());
        assert_eq!(row["optimal"], is_sure, "{row}");
        assert!(!is_sure || length(&row) == 9, "{row}");
    }
    let table = puzzle("123405786 --compare --algorithm astar").prints("linear-conflict").stdout;
    assert_eq!(table.lines().count(), 1 + 5);
}

#[test]
fn one_node_is_counted_in_the_singular() {
    puzzle("1230").exits(0).prints("1 node generated");
}

#[test]
fn a_weight_trades_length_for_nodes() {
    let plain = solved(&format!("{HARDEST} --algorithm astar"));
    let weighted = solved(&format!("{HARDEST} --weight 2"));
    assert!((31..=62).contains(&length(&weighted)) && weighted["optimal"] == false);
    assert!(weighted["expanded"].as_u64() < plain["expanded"].as_u64());
}

#[test]
fn bounds_that_are_too_tight_give_up_and_never_prove() {
    for bound in [
        "--depth-bound",
        "--f-bound",
        "--algorithm astar --f-bound",
        "--heuristic pattern-db --f-bound",
    ] {
        let result = puzzle(&format!("{HARDEST} {bound} 30 --json")).exits(3).json();
        assert_eq!(result["stop_reason"], "pruned");
        assert_eq!(length(&solved(&format!("{HARDEST} {bound} 31"))), 31);
    }
}

#[test]
fn searches_whose_memory_grows_stop_at_the_limit_with_advice() {
    for order in ["bfs", "astar"] {
        let ran = puzzle(&format!("{HARD_15} --algorithm {order} --memory-limit 5M"));
        ran.exits(3).prints("memory limit").says("idastar");
    }
    let capped = format!("ulimit -v 150000; qsolve puzzle {HARD_15} --algorithm bfs --threads 1");
    User::new().shell(&capped).exits(3).prints("memory limit");
}

#[test]
fn a_very_long_depth_first_path_is_found_and_replayed() {
    assert!(length(&solved("--random 5x2 --seed 1 --algorithm dfs")) > 100_000);
}

#[test]
fn a_board_out_of_reach_says_so_and_a_weight_solves_it() {
    puzzle("--random 7x7 --seed 1 --max-steps 1000").exits(3).says("out of reach").says("--weight");
    assert_eq!(solved("--random 5x5 --seed 1 --weight 3")["optimal"], false);
    assert_eq!(solved("--random 16x16 --seed 1 --in-stages")["optimal"], false);
}

#[test]
fn a_seed_repeats_its_random_board() {
    let drawn = solved("--random 3x2");
    assert_eq!(solved(&format!("--random 3x2 --seed {}", drawn["seed"]))["board"], drawn["board"]);
    assert_eq!(solved("--random 3x3 --seed 1")["board"], "0 2 4/3 7 5/1 6 8");
}

#[test]
fn a_file_of_boards_is_answered_in_order_and_exits_as_its_worst() {
    let user = User::new();
    user.write("boards.txt", &"867254301\n123405786\n187432650\n1 2/3 0/5 4\n".repeat(10));
    let results = user.puzzle("boards.txt --json --threads 3").exits(1).json_lines();
    let lengths: Vec<_> = results.iter().map(|result| result["length"].as_u64()).collect();
    assert_eq!(lengths, [Some(31), Some(2), None, Some(1)].repeat(10));
    user.puzzle("boards.txt")
        .prints("\n2: solved in 2 moves, the fewest possible; the blank goes RD\n");
}

#[test]
fn easy_boards_of_any_size_need_no_tables() {
    let user = User::new();
    for side in [4, 5, 16] {
        // The blank has gone left along the bottom row.
        let mut tiles: Vec<_> = (1..side * side).map(|tile| tile.to_string()).collect();
        tiles.insert(side * (side - 1), "0".to_owned());
        let result = user.puzzle(&format!("{} --json", tiles.join(" "))).exits(0).json();
        assert_eq!(result["moves"], "R".repeat(side - 1));
    }
    assert!(!user.0.path().join("cache").exists());
}

#[test]
fn neither_threads_nor_the_state_of_the_cache_change_an_answer() {
    let user = User::new();
    let solve = |threads| {
        untimed(user.puzzle(&format!("--random 4x4 --seed 4 --json --threads {threads}")))
    };
    let cold = solve(2);
    assert!(cold["expanded"].as_u64() > Some(1_000_000), "too easy for threads to share: {cold}");
    let file = user.0.path().join("cache/qsolve/patterns-v1-4x4-blank0.bin");
    let (whole, written) =
        (fs::read(&file).unwrap(), fs::metadata(&file).unwrap().modified().unwrap());
    assert_eq!(solve(1), cold);
    assert_eq!(fs::metadata(&file).unwrap().modified().unwrap(), written, "the cache was not used");

    let mut damaged = whole.clone();
    damaged[1000..].fill(90);
    fs::write(&file, damaged).unwrap();
    assert_eq!(solve(3), cold);
    assert!(fs::read(&file).unwrap() == whole, "the cache was not mended");

    user.shell("rm -r cache && touch cache").exits(0);
    assert_eq!(solve(2), cold);
}

#[test]
fn an_interrupt_ends_a_search_with_its_counts() {
    // The first line of the trace shows that the search, and so the handler, is in place.
    let line = "mkfifo trace; qsolve puzzle --random 9x9 --trace --json 2> trace & \
                { read -r; kill $!; cat > /dev/null; } < trace; wait $!";
    assert_eq!(User::new().shell(line).exits(143).json()["status"], "interrupted");
}

#[test]
#[ignore = "needs QSOLVE_DATA"]
fn public_sets_take_their_published_lengths() {
    let sets = [
        ("korf100.tsv", "--goal first"),
        ("8puzzle-random1000.tsv", "--algorithm astar --heuristic manhattan"),
    ];
    for (name, flags) in sets {
        let table = fs::read_to_string(data("tiles").join(name)).unwrap();
        let rows = table.lines().filter(|row| !row.starts_with('#')).map(|row| {
            let mut fields = row.rsplit('\t');
            (
                format!("{}\n", fields.next().unwrap()),
                fields.next().unwrap().parse::<u64>().unwrap(),
            )
        });
        let (boards, published): (String, Vec<_>) = rows.unzip();
        let user = User::new();
        user.write("boards.txt", &boards);
        let results = user.puzzle(&format!("boards.txt {flags} --json")).exits(0).json_lines();
        assert_eq!(results.iter().map(length).collect::<Vec<_>>(), published);
        assert!(results.iter().all(|result| result["optimal"] == true));
    }
}

#[test]
fn a_closed_pipe_ends_a_file_of_boards_but_does_not_cost_a_replay() {
    let user = User::new();
    user.write("many.txt", &"867254301\n".repeat(100_000));
    let ran = user.shell("set -o pipefail; qsolve puzzle many.txt --algorithm bfs | head -c1");
    assert_eq!(ran.exits(0).stderr, "");
    user.puzzle("867254301 -o k.html | true; test -s k.html").exits(0).says("Saved to k.html.");
}

#[test]
fn more_boards_than_memory_holds_are_refused() {
    let user = User::new();
    user.write("many.txt", &"867254301\n".repeat(1_500_000));
    user.shell("ulimit -v 150000; qsolve puzzle many.txt").exits(4).says("not enough memory");
}

#[test]
fn a_replay_that_cannot_be_saved_does_not_cost_the_solution() {
    let ran = User::new().shell("ulimit -f 1; qsolve puzzle 123405786 -o k.html");
    ran.exits(4).prints("solved in 2 moves").says("k.html");
}

#[test]
fn a_flag_that_the_algorithm_does_not_use_gets_a_note() {
    puzzle("123405786 -s bfs --weight 2 --compare").exits(0).says("--weight means nothing to bfs");
    puzzle("123405786 -s bfs --heuristic manhattan").exits(0).says("--heuristic means nothing");
    assert_eq!(puzzle("123405786 -s astar --heuristic manhattan").exits(0).stderr, "");
}

#[test]
fn a_comparison_takes_the_same_flags_on_an_unsolvable_board() {
    puzzle("213405786 --compare --weight 2 --width 3").exits(1).prints("impossible");
}

#[test]
fn a_hint_names_no_weight_that_would_be_refused() {
    let hint = |weight| puzzle(&format!("{HARDEST} --weight {weight} --max-steps 1")).exits(3);
    hint(3).says("--weight 6 ");
    assert!(!hint(600).says("--in-stages").stderr.contains("--weight"));
}
