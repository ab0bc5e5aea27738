//! Users' files, and qsolve's own output, read by the real binary.

use std::fs;

use crate::common::{fixture, qsolve, qsolve_fed, qsolve_in};
use serde_json::{Value, json};

/// Runs each row of a folder's `expected.tsv`. Its last column says whether a refusal is right too.
fn check_table(folder: &str, command: fn(&str, &str) -> String, may_refuse: fn(&str) -> bool) {
    let (folder, scratch) = (fixture(folder), tempfile::tempdir().unwrap());
    let table = fs::read_to_string(folder.join("expected.tsv")).unwrap();
    for case in table.lines().skip(1).map(|line| Vec::from_iter(line.split('\t'))) {
        let [file, arguments, code, expected, doubt] = case[..] else { panic!("{case:?}") };
        let out = scratch.path().join("out");
        let ran =
            qsolve_in(&folder, &command(arguments, file).replace("OUT", out.to_str().unwrap()));
        if ran.code == 2 && may_refuse(doubt) {
            assert!(ran.stdout.is_empty() && ran.stderr.contains(file), "{file}: {}", ran.stderr);
            continue;
        }
        let objects = ran.exits(code.parse().unwrap()).json_lines();
        let expected: Vec<Value> = serde_json::from_str(expected).unwrap();
        // A report has an order of its own, and other rows too.
        let is_report = arguments.starts_with("report");
        assert!(is_report || objects.len() == expected.len(), "{file}");
        let is_equal = |a: &Value, b: &Value| a == b || a.is_number() && a.as_f64() == b.as_f64();
        for (index, expected) in expected.iter().enumerate() {
            let mut fields = expected.as_object().unwrap().iter();
            let places = if is_report { &objects } else { &objects[index..=index] };
            let is_found =
                fields.all(|(field, it)| places.iter().any(|object| is_equal(&object[field], it)));
            assert!(is_found, "{file}: {expected} is not in {objects:?}");
        }
    }
}

#[test]
fn every_reported_file_gives_its_expected_result() {
    check_table("reported", |command, file| format!("{command} {file} --json"), |_| false);
}

#[test]
fn every_file_that_invites_a_misreading_gives_its_result_or_a_refusal() {
    let command = |arguments: &str, file: &str| {
        arguments.replace("{}", file) + if arguments.starts_with("merge") { "" } else { " --json" }
    };
    check_table("misread", command, |doubt| doubt == "yes");
}

#[test]
fn a_text_with_two_readings_is_refused_only_where_their_verdicts_differ() {
    let pairs = b"0 1\n1 3\n2 0\n3 2";
    qsolve_fed("verify -", pairs).exits(0);
    qsolve_fed("verify - --block '(0,0)'", pairs).exits(0);
    qsolve_fed("verify - --block '(1,0)'", pairs).exits(2).says("line 1").says("'column,row'");
    qsolve_fed("--from - --block '(1,0)'", pairs).exits(2).says("'column,row'");
    qsolve_fed("verify - --problem costas", b"0 0\n1 1\n2 3\n3 2").exits(0);
    qsolve_fed("verify - --problem all-interval", b"0 0\n1 3\n2 1\n3 2").exits(2).says("differ");
    let headed = b"0\n2\n0\n3\n1\n4";
    qsolve_fed("verify -", headed).exits(2).says("first of 6 queens").says("--n 6");
    qsolve_fed("verify - --n 6", headed).exits(1);
    qsolve_fed("verify - --n 5", headed).exits(0);
}

#[test]
fn a_best_known_cost_may_not_fit_two_instances() {
    let folder = tempfile::tempdir().unwrap();
    for (name, flow) in [("a", 1), ("b", 2)] {
        fs::create_dir(folder.path().join(name)).unwrap();
        fs::write(folder.path().join(name).join("x.dat"), format!("2\n0 {flow} 1 0\n0 1 1 0"))
            .unwrap();
    }
    fs::write(folder.path().join("one.txt"), "x 2").unwrap();
    fs::write(folder.path().join("both.txt"), "a/x.dat 2\nb/x.dat 3").unwrap();
    let run = |command: &str| qsolve_in(folder.path(), command);
    let batch = "batch --problem qap --instance a/x.dat b/x.dat --runs 1 --max-steps 5";
    run(&format!("{batch} --targets one.txt")).exits(2).says("fits both a/x.dat and b/x.dat");
    run(&format!("{batch} -o runs.jsonl")).exits(0);
    run("report runs.jsonl --best-known one.txt").exits(2).says("fits both a/x.dat and b/x.dat");
    run("report runs.jsonl --best-known both.txt").exits(0);
}

#[test]
fn each_board_of_each_file_gets_a_verdict_and_the_worst_sets_the_exit_code() {
    let folder = fixture("reported");
    let ran = qsolve_in(&folder, "verify own-list.txt hash-attacked.txt --json").exits(1);
    let brief = |it: &Value| json!([it["file"], it["line"], it["cost"]]);
    assert_eq!(
        Value::from_iter(ran.json_lines().iter().map(brief)),
        json!([["own-list.txt", 1, 0], ["own-list.txt", 2, 0], ["hash-attacked.txt", 1, 10]])
    );
    let ran = qsolve_in(&folder, "verify missing.txt dict.txt").exits(2);
    ran.says("missing.txt: cannot read").prints("dict.txt, line 1: valid");
    qsolve_in(&folder, "--from own-list.txt").exits(2).says("one board, not 2");
}

#[test]
fn queens_that_share_a_column_are_named() {
    let ran = qsolve_in(&fixture("reported"), "verify column-clash.txt").exits(1);
    ran.prints("(row 0, column 0) and (row 1, column 0)").prints("column 2 has no queen");
}

#[test]
fn several_files_of_puzzles_are_solved_in_order() {
    let folder = fixture("reported");
    let ran = qsolve_in(&folder, "puzzle none-blank.txt case-count.txt --json").exits(0);
    assert_eq!(Vec::from_iter(ran.json_lines().iter().map(|it| it["length"].clone())), [2, 2, 1]);
    qsolve_in(&folder, "puzzle none-blank.txt start-goal.txt").exits(2).says("another goal");
    let ran = qsolve_in(&folder, "puzzle start-goal.txt --goal last --json").exits(0);
    assert_eq!(ran.says("overrides").json()["length"], 2);
}

#[test]
fn what_qsolve_prints_reads_back() {
    for n in [1, 4, 5, 8, 11, 26, 32] {
        for flags in [
            "",
            "--race",
            "--json",
            "--format txt",
            "--format csv",
            "--format json",
            "--format svg",
        ] {
            let printed = qsolve(&format!("--n {n} --seed 1 {flags}")).exits(0).stdout;
            let verdict = qsolve_fed("verify - --json", printed.as_bytes()).exits(0).json();
            assert_eq!(verdict["n"], n, "{printed}");
        }
    }
    for seed in 0..20 {
        let command = format!("--n 9 -s hill-climb:textbook --max-steps 1 --seed {seed}");
        let verdict = qsolve_fed("verify - --json", qsolve(&command).stdout.as_bytes()).json();
        assert_eq!(verdict["cost"], qsolve(&format!("{command} --json")).json()["conflicts"]);
    }
    for flags in ["", "--json"] {
        let listed = qsolve(&format!("count --n 8 --list {flags}")).stdout;
        assert_eq!(
            qsolve_fed("verify - --json", listed.as_bytes()).exits(0).json_lines().len(),
            92
        );
    }
    let solved = qsolve("puzzle --random 3x3 --seed 1 --json");
    let again = qsolve_fed("puzzle - --json", solved.stdout.as_bytes()).exits(0).json();
    assert_eq!(again["board"], solved.json()["board"]);
}

#[test]
fn a_density_picture_and_a_replay_are_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    for (file, name) in [("b.png", "PNG picture"), ("b.html", "HTML page")] {
        qsolve_in(folder.path(), &format!("--n 8 -o {file}")).exits(0);
        qsolve_in(folder.path(), &format!("verify {file}")).exits(2).says(name);
    }
}

#[test]
fn numpy_arrays_of_any_type_and_byte_order_are_read() {
    let npy = |header: &str, data: Vec<u8>| {
        [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), &data]
            .concat()
    };
    let header = |kind, is_fortran, shape| {
        format!("{{'descr': '{kind}', 'fortran_order': {is_fortran}, 'shape': {shape}, }}\n")
    };
    let rows = [1_u8, 3, 0, 2];
    let by_column = rows.iter().flat_map(|&row| (0..4).map(move |it| u8::from(it == row)));
    for file in [
        npy(
            &header(">i4", "False", "(4,)"),
            rows.iter().flat_map(|&it| i32::from(it).to_be_bytes()).collect(),
        ),
        npy(
            &header("<f8", "False", "(4,)"),
            rows.iter().flat_map(|&it| f64::from(it).to_le_bytes()).collect(),
        ),
        npy(&header("|b1", "True", "(4, 4)"), by_column.collect()),
    ] {
        qsolve_fed("verify - --fix '(1,0)'", &file).exits(0);
    }
    qsolve_fed("verify -", &npy(&header("|i1", "False", "(1,)"), vec![255]))
        .exits(2)
        .says("item 0");
    qsolve_fed("verify -", &npy(&header("<f2", "False", "(1,)"), vec![0, 0]))
        .exits(2)
        .says("float16");
}

#[test]
fn excluded_diagonals_hold_in_solving_and_verifying() {
    let folder = fixture("reported");
    let board = qsolve_in(&folder, "--instance excluded-diagonals.param --json").exits(0).json();
    qsolve_in(&folder, &format!("verify {} --instance excluded-diagonals.param", board["board"]))
        .exits(0);
    let ran = qsolve_in(&folder, "verify 1,3,5,0,2,4 --instance excluded-diagonals.param");
    ran.exits(1).prints("blocked square (row 1, column 0)");
}

#[test]
fn the_json_of_a_run_without_its_board_is_no_board() {
    let printed = qsolve("--n 10001 --json").exits(0).stdout;
    qsolve_fed("verify -", printed.as_bytes()).exits(2).says("holds no list");
}
