//! The whole harness on a user's strategy and problem, through the program in examples/lab.rs.

use std::fs;
use std::process::Command;

use crate::common::{Ran, example, qsolve_in};
use serde_json::Value;
use tempfile::{TempDir, tempdir};

const BATCH: &str = "batch --problem tsp --instance cities.tsp -s 'great-deluge:rain=0.01|0.1' \
                     --annealing --runs 3 --max-evaluations 5000";

fn folder_with_cities() -> TempDir {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("cities.tsp"), include_str!("../../examples/cities.tsp")).unwrap();
    folder
}

fn lab(folder: &TempDir, arguments: &str) -> Ran {
    let mut command = Command::new(example("lab"));
    command.args(shlex::split(arguments).unwrap()).current_dir(folder).output().unwrap().into()
}

fn timeless(ran: Ran) -> Vec<Value> {
    let mut records = ran.exits(0).json_lines();
    records.iter_mut().for_each(|record| record["seconds"] = Value::Null);
    records
}

#[test]
fn a_sweeps_records_name_the_problem_and_replay_alone() {
    let folder = folder_with_cities();
    let records = lab(&folder, &format!("{BATCH} --threads 1 --json")).exits(0).json_lines();
    assert_eq!(records.len(), 3 * 3);
    assert_eq!([&records[1]["keys"]["rain"], &records[2]["keys"]["rain"]], [0.01, 0.1]);
    for record in &records[..3] {
        assert_eq!([&record["problem"], &record["status"]], ["tsp", "exhausted"]);
        assert!(record["cost"].as_u64().unwrap() < record["start_cost"].as_u64().unwrap());
        assert!(record["conflicts"].is_null() && record["target"].is_null());
        let (strategy, seed) = (&record["strategy"], &record["seed"]);
        let solve = "--problem tsp --instance cities.tsp --max-evaluations 5000 --json";
        let alone = lab(&folder, &format!("{solve} -s {strategy} --seed {seed}")).exits(0).json();
        for field in ["cost", "steps", "uphill", "sideways", "keys"] {
            assert_eq!(alone[field], record[field], "{field}");
        }
    }
}

#[test]
fn a_tour_with_fixed_edges_is_refused() {
    let folder = folder_with_cities();
    let fixed = include_str!("../../examples/cities.tsp")
        .replace("NODE_COORD_SECTION", "FIXED_EDGES_SECTION\n1 2\n-1\nNODE_COORD_SECTION");
    fs::write(folder.path().join("fixed.tsp"), fixed).unwrap();
    lab(&folder, "--problem tsp --instance fixed.tsp").exits(2).says("FIXED_EDGES_SECTION");
}

#[test]
fn shards_resume_and_plain_qsolve_merges_and_reports_them() {
    let folder = folder_with_cities();
    lab(&folder, &format!("{BATCH} --shard 0/2 -o 0.csv")).exits(0);
    lab(&folder, &format!("{BATCH} --shard 1/2 -o 1.jsonl")).exits(0);
    let second = fs::read_to_string(folder.path().join("1.jsonl")).unwrap();
    let torn = &second[..second.find('\n').unwrap() + 80];
    fs::write(folder.path().join("1.jsonl"), torn).unwrap();
    lab(&folder, &format!("{BATCH} --shard 1/2 -o 1.jsonl")).exits(0).says("done before: 1");

    let merged = timeless(qsolve_in(folder.path(), "merge 0.csv 1.jsonl"));
    assert_eq!(merged, timeless(lab(&folder, &format!("{BATCH} --threads 1 --json"))));
    qsolve_in(folder.path(), "report 0.csv 1.jsonl").exits(0).prints("great-deluge:rain=0.01");
}

#[test]
fn a_file_is_refused_once_its_instance_or_target_has_changed() {
    let (folder, batch) = (folder_with_cities(), format!("{BATCH} -o runs.jsonl"));
    lab(&folder, &batch).exits(0);
    lab(&folder, &format!("{batch} --target 9000")).exits(2).says("another plan").says("target");
    let moved = include_str!("../../examples/cities.tsp").replace("\n1 ", "\n1 1");
    fs::write(folder.path().join("cities.tsp"), moved).unwrap();
    lab(&folder, &batch).exits(2).says("the instance's file has changed");
}

#[test]
fn each_group_of_a_plan_may_have_its_own_problem_and_target() {
    let folder = folder_with_cities();
    let plan = "runs = 1\nstart = 'random'\nstrategies = 'great-deluge'\nmax-evaluations = 1e6\n\
                [[group]]\nproblem = 'tsp'\ninstances = 'cities.tsp'\ntarget = 30000\n\
                [[group]]\nn = 8\n";
    fs::write(folder.path().join("plan.toml"), plan).unwrap();
    let records = lab(&folder, "batch plan.toml --threads 1 --json").exits(0).json_lines();
    let summary = |run: &Value| format!("{} {} {}", run["problem"], run["target"], run["status"]);
    let summaries: Vec<String> = records.iter().map(summary).collect();
    assert_eq!(summaries, [r#""tsp" 30000 "solved""#, r#""queens" 0 "solved""#]);
    assert!(records.iter().all(|run| run["strategy"] == "great-deluge:start=random"));
}

#[test]
fn with_no_target_and_no_limit_a_run_has_ten_seconds() {
    // This run ends by itself, at its first local minimum.
    let batch = "batch --problem tsp --instance cities.tsp --runs 1 --json \
                 -s hill-climb:textbook,restarts=0";
    let record = lab(&folder_with_cities(), batch).exits(0).says("10 s").json();
    assert_eq!(record["time_limit"], 10.0);
}

#[test]
fn irace_is_told_the_cost_reached_unless_there_is_a_target() {
    let folder = folder_with_cities();
    let flags = "--problem tsp --max-evaluations 5000";
    let told = |rest: &str| {
        let call = format!("irace {flags} -s great-deluge 1 1 42 cities.tsp --rain 0.2 {rest}");
        let ran = lab(&folder, &call).exits(0);
        assert_eq!(ran.stderr, "");
        ran.stdout.split_once(' ').unwrap().0.to_owned()
    };
    let solve = format!("{flags} --instance cities.tsp -s great-deluge:rain=0.2 --seed 42 --json");
    assert_eq!(told(""), lab(&folder, &solve).json()["cost"].to_string());
    assert_eq!(told("--target 1"), "50000");
}
