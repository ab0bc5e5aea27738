//! `qsolve report --format ioh`. `.ci/python` loads its files with the real iohinspector.

use std::fs;
use std::path::Path;

use crate::common::folder::Folder;
use crate::common::{fixture, qsolve};
use serde_json::{Value, json};

fn export(records: &str) -> String {
    format!("report '{}' --format ioh -o out", fixture(records).display())
}

/// The name of the one index in a strategy's folder.
fn index_in(folder: &Path) -> String {
    let mut names =
        fs::read_dir(folder).unwrap().map(|it| it.unwrap().file_name().into_string().unwrap());
    names.find(|name| name.ends_with(".json")).unwrap()
}

#[test]
fn an_export_suits_ioh_analyzer() {
    let folder = Folder::new();
    folder.write("info.csv.txt", include_str!("../../examples/blocked.txt"));
    let export = |name: &str, batch: &str| {
        folder.qsolve(&format!("batch {batch} --runs 2 -o {name}.jsonl")).exits(0);
        folder.qsolve(&format!("report {name}.jsonl --format ioh -o {name}")).exits(0);
        let strategy =
            fs::read_dir(folder.path().join(name)).unwrap().next().unwrap().unwrap().path();
        let read = |file: &str| fs::read_to_string(strategy.join(file)).unwrap();
        let index: Value = read(&index_in(&strategy)).parse().unwrap();
        let path = index["scenarios"][0]["path"].as_str().unwrap().to_owned();
        (index["function_id"].as_u64().unwrap(), read(&path), path)
    };
    let (blocked, _, path) = export("a", "--instance info.csv.txt --backtrack");
    assert!(!["txt", "csv", "json", "info"].iter().any(|word| path.contains(word)), "{path}");
    let (queens, data, _) = export("b", "--n 8 -s construct");
    assert!(data.starts_with("evaluations raw_y\n1 0\n2 0\n"), "it needs two counts: {data}");
    let (costas, ..) = export("c", "--problem costas --n 8");
    assert!(blocked != queens && queens != costas && queens == export("d", "--n 9").0);
}

#[test]
fn each_run_has_one_first_evaluation_its_improvements_and_its_last_evaluation() {
    let folder = Folder::new();
    folder.qsolve(&export("records-v1.jsonl")).exits(0);
    let strategy = folder.path().join("out/1_hill-climb-textbook-restarts-0");
    let read = |file: &str| fs::read_to_string(strategy.join(file)).unwrap();
    let index: Value = read(&index_in(&strategy)).parse().unwrap();
    assert_eq!(index["algorithm"]["name"], "hill-climb:textbook,restarts=0");
    let scenario = &index["scenarios"][0];
    assert_eq!(
        scenario["runs"][1],
        json!({ "instance": 1, "evals": 232, "best": { "evals": 176, "y": 1, "x": [] } })
    );
    assert_eq!(
        read(scenario["path"].as_str().unwrap()),
        "evaluations raw_y\n1 10\n8 9\n64 5\n224 0\nevaluations raw_y\n1 10\n8 7\n176 1\n232 1\n"
    );
}

#[test]
fn an_export_replaces_an_earlier_one_and_nothing_else() {
    let folder = Folder::new();
    let out = folder.path().join("out");
    folder.qsolve(&export("records-v2.jsonl")).exits(0);
    folder.qsolve(&export("records-v1.csv")).exits(0);
    assert_eq!(fs::read_dir(&out).unwrap().count(), 2);

    fs::write(out.join("2_dfs/notes.txt"), "mine").unwrap();
    folder.qsolve(&export("records-v1.csv")).exits(2).says("2_dfs is no part of");
    assert!(out.join("2_dfs/notes.txt").exists());
}

#[test]
fn an_export_needs_a_folder() {
    qsolve("report runs.jsonl --format ioh").exits(2).says("-o FOLDER");
}

#[test]
fn a_file_is_not_taken_for_the_folder() {
    let folder = Folder::new();
    folder.write("out", "mine");
    folder.qsolve(&export("records-v1.csv")).exits(2).says("out is a file");
}

#[test]
fn the_draft_of_a_killed_export_is_cleared_away() {
    let folder = Folder::new();
    fs::create_dir_all(folder.path().join("out/.qsolve-AbC123/1_dfs")).unwrap();
    folder.qsolve(&export("records-v1.csv")).exits(0);
    assert!(!folder.has("out/.qsolve-AbC123"));
}

#[test]
fn an_export_takes_no_flags_of_a_ranking() {
    for flag in ["--by steps", "--best-known best.tsv"] {
        let line = format!("{} {flag}", export("records-v1.csv"));
        Folder::new().qsolve(&line).exits(2).says("ranks nothing");
    }
}
