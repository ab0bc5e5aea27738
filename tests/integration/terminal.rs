//! What a person sees: output that fits the window, names that work, and errors that lead on.

use crate::common::{Ran, command, qsolve, qsolve_fed, qsolve_in};

fn in_window(columns: usize, arguments: &str) -> Ran {
    command(arguments).env("COLUMNS", columns.to_string()).output().unwrap().into()
}

#[test]
fn every_table_and_listing_fits_the_window() {
    for arguments in [
        "strategies",
        "strategies annealing",
        "problems",
        "--n 3000 --race --start random --max-steps 200",
        "--n 30 --race --walkers 2",
        "--n 32 -s hill-climb:textbook,restarts=0,sideways=0,pick=first,moves=swap --max-steps 1",
        "--n 6 -s bfs",
        "--n 1e6 --fix '(123456,234567) (123457,234568)'",
        "verify 0 1 2 3 4 5 6 7 8 9 10 11 --block '(0,0)'",
        "puzzle 182043765 --compare",
        "puzzle 867254301 -s astar --heuristic linear-conflict",
        "puzzle --random 5x5 --in-stages --seed 1 --quiet",
        "--problem magic-square --n 24 --max-steps 10",
        "river",
        "cube --n 7 --max-steps 100",
        "dominate --n 8",
    ] {
        for columns in [80, 72] {
            let ran = in_window(columns, arguments);
            assert!(ran.code != 2 && !ran.stdout.is_empty(), "{ran:#?}");
            // A random board is printed on one line, to be pasted into a command.
            let lines = ran.stdout.lines().filter(|line| !line.starts_with("seed 1: "));
            let widest = lines.map(|line| line.chars().count()).max();
            assert!(widest <= Some(columns), "{arguments}:\n{}", ran.stdout);
        }
    }
}

#[test]
fn help_fits_80_columns_without_breaking_an_example() {
    let root = qsolve("--help").stdout;
    let listed = root.split("Commands:\n").nth(1).unwrap().lines();
    let names = listed.map_while(|line| line.split_whitespace().next());
    for name in names.filter(|name| *name != "help").chain([""]) {
        let [narrow, wide] = [80, 100].map(|it| in_window(it, &format!("{name} --help")).stdout);
        assert!(narrow.lines().all(|line| line.chars().count() <= 80), "{narrow}");
        let examples = wide.split_once("Examples:").unwrap().1;
        assert!(narrow.ends_with(examples), "{narrow}");
    }
}

#[test]
fn what_strategies_share_is_printed_once() {
    let listing = qsolve("strategies").exits(0).stdout;
    assert_eq!(
        ["\n  restarts ", "\n  successors "].map(|key| listing.matches(key).count()),
        [1, 1]
    );
    qsolve("strategies annealing").prints("\n  restarts ").prints("\n  cooling ");

    let race = in_window(80, "--n 200 --race --start random").exits(0).stdout;
    let (_, standings) = race.split_once("\nentrant").unwrap();
    assert_eq!(standings.matches("start=random").count(), 1, "{race}");
    assert!(!standings.contains("entrant"), "the table is in one block:\n{race}");
    let comparison = in_window(80, "puzzle 182043765 --compare").exits(0).stdout;
    assert_eq!(comparison.matches("idastar").count(), 1, "{comparison}");
}

#[test]
fn walkers_are_numbered_in_one_table_and_each_seed_is_given_once() {
    for (race, last) in [("--race", "\ngenetic #2 "), ("--annealing", "\nwalker #2 ")] {
        let arguments = format!("--n 1e4 --start random {race} --walkers 2 --seed 1");
        let text = in_window(80, &arguments).exits(0).prints(last).stdout;
        let (_, standings) = text.split_once("\nentrant").unwrap();
        assert!(!standings.contains("entrant"), "the table is in one block:\n{text}");
        let second = &qsolve(&format!("{arguments} --json")).json()["entrants"][1]["seed"];
        assert!(standings.ends_with(&format!("\n#1 has seed 1, #2 has seed {second}\n")), "{text}");
    }
}

#[test]
fn a_puzzle_without_a_board_is_told_every_way_to_give_one() {
    qsolve("puzzle -s astar").exits(2).says("a board such as").says("--random 3x3");
}

#[test]
fn the_textbooks_names_work() {
    for (typed, name) in [
        ("simulated-annealing", "annealing"),
        ("'Hill Climbing'", "hill-climb"),
        ("ga", "genetic"),
        ("beam-search", "beam"),
        ("best-first", "greedy"),
        ("'A*'", "astar"),
    ] {
        assert_eq!(qsolve(&format!("--n 5 -s {typed} --json")).exits(0).json()["strategy"], name);
    }
    let found = qsolve("puzzle 123405786 -s 'a*' --heuristic misplaced --json").exits(0).json();
    assert!(found["algorithm"] == "astar" && found["heuristic"] == "hamming");
    for (typed, name) in [("iterative-deepening", "iddfs"), ("beam", "tree-beam")] {
        assert_eq!(qsolve(&format!("river --algorithm {typed} --json")).json()["algorithm"], name);
    }
}

#[test]
fn a_far_word_gets_no_guess() {
    for arguments in [
        "--n 8 -s dijkstra",
        "--n 8 -s beam:colour=3",
        "--n 8 -o board.jpg",
        "--n 8 --start sorted",
        "--n 8 --colour",
        "--n 8 --beam --temperature 5",
        "puzzle 1230 -s rbfs",
        "puzzle 1230 --heuristic gaschnig",
    ] {
        let said = qsolve(arguments).exits(2).stderr;
        assert!(!["did you mean", "similar"].iter().any(|it| said.contains(it)), "{said}");
    }
}

#[test]
fn a_slip_gets_a_suggestion_and_a_key_a_hint() {
    qsolve("--n 8 --sede 1").exits(2).says("'--seed'");
    qsolve("--n 8 annealing").exits(2).says("unexpected argument 'annealing'");
    qsolve("cuont --n 8").exits(2).says("'count'");
    qsolve("--n 8 --temperature 5").exits(2).says("-s annealing:temperature=VALUE");
    qsolve("batch --n 8 --cooling=0.9").exits(2).says("cooling is a strategy's key");
}

#[test]
fn squares_need_no_quotes_unless_a_board_follows() {
    assert_eq!(qsolve("count --n 8 --fix b4 d5").exits(0).stdout, "2\n");
    let solved = qsolve("--n 8 --fix b4 d5 --block a1 h8 --json").exits(0).json();
    assert!(solved["board"][1] == 4 && solved["board"][3] == 3);
    qsolve("verify --fix a3 '1 3 0 2'").exits(0);
    let boards = crate::common::fixture("boards");
    qsolve_in(&boards, "verify v1.txt --fix b4 d5").exits(2).says("--fix \"b4 d5\"");
}

#[test]
fn a_number_of_tiles_given_as_a_size_gets_a_note() {
    qsolve("puzzle --random 8 --in-stages").exits(0).says("the 8-puzzle is --random 3x3");
    qsolve("puzzle --random 24").exits(2).says("the 24-puzzle is --random 5x5");
    assert_eq!(qsolve("puzzle --random 8x8 --in-stages").exits(0).stderr, "");
}

#[test]
fn a_drawn_board_reads_back_with_its_coordinates_and_marks() {
    let stopped = "-s hill-climb:textbook --max-steps 1";
    let mut searches = Vec::from_iter((4..=32).map(|n| format!("--n {n} {stopped}")));
    searches.extend([1, 4, 10, 26, 27, 32].map(|n| format!("--n {n}")));
    searches.push("--from [1,3,0,0] --fix a3 --block c4 d1 --max-steps 0".to_owned());
    searches.push("--n 8 --fix b4 d5".to_owned());
    searches.extend([1, 4, 5, 10, 11].map(|n| format!("--n {n} --trace")));
    searches.extend((4..=12).map(|n| format!("--n {n} {stopped} --trace")));
    for search in searches {
        let drawn = in_window(80, &format!("{search} --seed 1")).stdout;
        let read = qsolve_fed("--from - --max-steps 0 --json", drawn.as_bytes());
        assert!(read.stderr.is_empty(), "{drawn}{read:#?}");
        let found = qsolve(&format!("{search} --seed 1 --json")).json();
        assert_eq!(read.json()["board"], found["board"], "{drawn}");
    }
    for race in ["--race --start random", "--race --walkers 2", "--walkers 9"] {
        let drawn = in_window(80, &format!("--n 12 {race}")).stdout;
        qsolve_fed("verify -", drawn.as_bytes()).exits(0).prints("valid: 12 queens");
    }
    qsolve("--n 27").prints("\n26  ").prints("\n    0         5         10        15 ");
}

#[test]
fn a_board_as_the_first_release_drew_it_still_reads() {
    let drawn = std::fs::read(crate::common::fixture("drawn-0.1.0.txt")).unwrap();
    qsolve_fed("verify - --fix 'b4 d5'", &drawn).exits(0).prints("valid: 8 queens");
}

#[test]
fn messages_name_squares_as_the_user_did() {
    qsolve("--n 8 --fix 'b4 b5'").exits(1).prints("queens on b4 and b5 attack");
    #[cfg(unix)]
    crate::common::shell(".".as_ref(), "echo b4 b5 | qsolve --n 8 --fix -")
        .exits(1)
        .prints("b4 and b5");
    qsolve("count --n 8 --fix b4 --block b4").says("queen on b4 is on a blocked square");
    qsolve("--n 4 --block c1 c2 c3 c4").exits(1).prints("every square of file c");
    qsolve("--n 4 --block a1 b1 c1 d1").exits(1).prints("every square of rank 1");
    qsolve("--n 8 --fix '(4,1) (3,1)'").exits(1).prints("(row 3, column 1) and (row 4, column 1)");
    qsolve("verify a1 a2 c4 d1").exits(1).prints("a1 and d1").prints("file b has no queen");
    qsolve("verify 2 4 1 1").exits(1).prints("(row 1, column 3) and (row 1, column 4)");
    qsolve("verify a3 b1 c4 d4 --json").prints("(row 0, column 2) and (row 0, column 3)");
    let drawn = qsolve("--from [1,3,0,0] --max-steps 0").stdout;
    qsolve_fed("verify -", drawn.as_bytes()).exits(1).prints("c4 and d4");
}

#[test]
fn an_attack_on_a_torus_is_drawn_over_the_edge() {
    let svg = qsolve("--from [0,4,1,2,3] --toroidal --max-steps 0 --format svg").stdout;
    let lines: Vec<_> = svg.lines().filter(|line| line.starts_with("<line")).collect();
    assert!(lines.iter().any(|line| line.contains("\"-")));
    for line in lines {
        let ends: Vec<f64> = line.split('"').filter_map(|part| part.parse().ok()).collect();
        assert_eq!((ends[2] - ends[0]).abs(), (ends[3] - ends[1]).abs(), "{line}");
    }
}

#[test]
fn a_density_picture_shades_excluded_diagonals() {
    let folder = tempfile::tempdir().unwrap();
    for (n, width) in [(300, 1), (2000, 200)] {
        // A band of rising diagonals through the middle of the top left quarter.
        let band = Vec::from_iter((0..width).map(|at| format!("[{},1]", n / 2 - width / 2 + at)));
        let instance = format!("n = {n}\nnumdiags = {width}\ndiags = [{}]\n", band.join(","));
        std::fs::write(folder.path().join("band.param"), instance).unwrap();
        qsolve_in(folder.path(), "--instance band.param --seed 1 -o band.png").exits(0);

        let file = std::fs::read(folder.path().join("band.png")).unwrap();
        let mut picture = png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap();
        let mut pixels = vec![0; picture.output_buffer_size().unwrap()];
        let side = picture.next_frame(&mut pixels).unwrap().width as usize;
        let red = |at: usize| pixels[3 * (at * side + at)];
        assert_eq!([red(side / 4), red(3 * side / 4)], [140, 250], "N = {n}");
    }
}
