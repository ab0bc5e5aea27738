//! `qsolve merge` on the shards of a batch, end to end.
#![cfg(feature = "cli")]

mod common;

use std::fs;

use common::{Ran, qsolve, qsolve_in};
use serde_json::Value;
use tempfile::{TempDir, tempdir};

const BATCH: &str = "batch --n 8,20 -s backtrack -s min-conflicts --runs 6";

/// A folder with `0.jsonl`, `1.jsonl` and so on.
fn shards(batch: &str, count: u32) -> TempDir {
    let folder = tempdir().unwrap();
    for index in 0..count {
        qsolve_in(folder.path(), &format!("{batch} --shard {index}/{count} -o {index}.jsonl"))
            .exits(0);
    }
    folder
}

fn edit(folder: &TempDir, from: &str, to: &str, change: impl Fn(String) -> String) {
    let text = fs::read_to_string(folder.path().join(from)).unwrap();
    fs::write(folder.path().join(to), change(text)).unwrap();
}

fn timeless(ran: Ran) -> Vec<Value> {
    let mut records = ran.exits(0).json_lines();
    records.iter_mut().for_each(|record| record["seconds"] = Value::Null);
    records
}

#[track_caller]
fn assert_refused(folder: &TempDir, files: &str, message: &str) {
    qsolve_in(folder.path(), &format!("merge {files} -o all.jsonl")).exits(2).says(message);
    assert!(!folder.path().join("all.jsonl").exists());
}

#[test]
fn any_sharding_merges_to_the_records_of_one_process() {
    let alone = timeless(qsolve(&format!("{BATCH} --threads 1 --json")));
    for count in [1, 2, 5, 25] {
        let folder = shards(BATCH, count);
        let files: String = (0..count).rev().map(|index| format!(" {index}.jsonl")).collect();
        qsolve_in(folder.path(), &format!("merge {files} -o all.csv")).exits(0);
        assert_eq!(timeless(qsolve_in(folder.path(), "merge all.csv")), alone);
    }
}

#[test]
fn a_shard_that_ran_twice_counts_once() {
    let folder = shards(BATCH, 2);
    qsolve_in(folder.path(), &format!("{BATCH} --shard 1/2 -o again.csv")).exits(0);
    assert_eq!(timeless(qsolve_in(folder.path(), "merge 0.jsonl 1.jsonl again.csv")).len(), 24);
}

#[test]
fn repeats_that_a_clock_stopped_may_differ() {
    let batch = "batch --n 200 -s genetic:textbook --runs 1 --time-limit 5ms";
    let folder = shards(batch, 1);
    edit(&folder, "0.jsonl", "again.jsonl", |text| {
        text.replace("\"evaluations\":", "\"evaluations\":1")
    });
    assert_eq!(timeless(qsolve_in(folder.path(), "merge 0.jsonl again.jsonl")).len(), 1);
}

#[test]
fn a_missing_shard_is_named_even_if_it_held_only_the_last_run() {
    let folder = shards("batch --n 8 --runs 3", 3);
    assert_refused(&folder, "0.jsonl 1.jsonl", "1 of 3 runs are missing: shard 2/3 is missing");
}

#[test]
fn an_unfinished_shard_is_named() {
    let folder = shards(BATCH, 2);
    edit(&folder, "1.jsonl", "1.jsonl", |text| text.split_inclusive('\n').take(9).collect());
    assert_refused(&folder, "0.jsonl 1.jsonl", "shard 1/2 in 1.jsonl lacks 3");
    qsolve_in(folder.path(), &format!("{BATCH} --shard 1/2 -o 1.jsonl")).exits(0);
    qsolve_in(folder.path(), "merge 0.jsonl 1.jsonl").exits(0);
}

#[test]
fn a_shard_of_another_plan_or_engine_is_named() {
    let folder = shards(BATCH, 2);
    qsolve_in(folder.path(), &format!("{BATCH} --seed 9 --shard 1/2 -o other.jsonl")).exits(0);
    assert_refused(&folder, "0.jsonl other.jsonl", "other.jsonl, line 1: this is of another plan");
    edit(&folder, "1.jsonl", "new.jsonl", |text| text.replace("\"engine\":", "\"engine\":99"));
    assert_refused(&folder, "0.jsonl new.jsonl", "new.jsonl, line 1: engine 99");
}

#[test]
fn a_conflict_names_both_files() {
    let folder = shards(BATCH, 2);
    edit(&folder, "1.jsonl", "odd.jsonl", |text| {
        text.replace("\"evaluations\":", "\"evaluations\":1")
    });
    assert_refused(&folder, "0.jsonl 1.jsonl odd.jsonl", "odd.jsonl, line 1: run");
    assert_refused(&folder, "0.jsonl 1.jsonl odd.jsonl", "conflicts with the same run in 1.jsonl");
}
