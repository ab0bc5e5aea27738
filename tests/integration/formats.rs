//! Users' files, and qsolve's own output, read by the real binary.

use std::fs;

use crate::common::{fixture, qsolve, qsolve_fed, qsolve_in};
use serde_json::{Value, json};

#[test]
fn every_reported_file_gives_its_expected_result() {
    let folder = fixture("reported");
    let table = fs::read_to_string(folder.join("expected.tsv")).unwrap();
    let cases: Vec<Vec<_>> = table.lines().skip(1).map(|line| line.split('\t').collect()).collect();
    assert_eq!(cases.len() + 1, fs::read_dir(&folder).unwrap().count());
    for case in cases {
        let [file, command, code, expected, note] = case[..] else { panic!("{case:?}") };
        let ran =
            qsolve_in(&folder, &format!("{command} {file} --json")).exits(code.parse().unwrap());
        let is_as_noted =
            if note == "-" { ran.stderr.is_empty() } else { ran.stderr.contains(note) };
        assert!(is_as_noted, "{file}: {}", ran.stderr);
        let (objects, expected) =
            (ran.json_lines(), serde_json::from_str::<Vec<Value>>(expected).unwrap());
        assert_eq!(objects.len(), expected.len(), "{file}");
        for (object, expected) in objects.iter().zip(&expected) {
            for (field, value) in expected.as_object().unwrap() {
                assert_eq!(&object[field], value, "{field} of {file}");
            }
        }
    }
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
        let solved = qsolve(&format!("puzzle --random 3x3 --seed 1 {flags}")).stdout;
        let again = qsolve_fed("puzzle - --json", solved.as_bytes()).exits(0).json();
        assert_eq!(again["board"], qsolve("puzzle --random 3x3 --seed 1 --json").json()["board"]);
    }
}

#[test]
fn the_output_of_a_small_race_reads_back_without_a_note() {
    for seed in 0..10 {
        let printed = qsolve(&format!("--n 4 --race --seed {seed}")).exits(0).stdout;
        assert_eq!(qsolve_fed("verify -", printed.as_bytes()).exits(0).stderr, "", "{printed}");
    }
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
