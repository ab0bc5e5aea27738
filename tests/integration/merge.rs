//! `qsolve merge` on the shards of a batch, end to end.

use crate::common::folder::Folder;
use crate::common::{Ran, qsolve};
use serde_json::Value;

const BATCH: &str = "batch --n 8,20 -s backtrack -s min-conflicts --runs 6";

/// A folder with `0.jsonl`, `1.jsonl` and so on.
fn shards(batch: &str, count: u32) -> Folder {
    let folder = Folder::new();
    folder.run_shards(batch, count);
    folder
}

fn edit(folder: &Folder, from: &str, to: &str, change: impl Fn(String) -> String) {
    folder.write(to, change(folder.read(from)));
}

fn timeless(ran: Ran) -> Vec<Value> {
    let mut records = ran.exits(0).json_lines();
    records.iter_mut().for_each(|record| record["seconds"] = Value::Null);
    records
}

#[track_caller]
fn assert_refused(folder: &Folder, files: &str, message: &str) {
    folder.qsolve(&format!("merge {files} -o all.jsonl")).exits(2).says(message);
    assert!(!folder.has("all.jsonl"));
}

#[test]
fn any_sharding_merges_to_the_records_of_one_process() {
    let alone = timeless(qsolve(&format!("{BATCH} --threads 1 --json")));
    for count in [1, 2, 5, 25] {
        let folder = shards(BATCH, count);
        let files: String = (0..count).rev().map(|index| format!(" {index}.jsonl")).collect();
        folder.qsolve(&format!("merge {files} -o all.csv")).exits(0);
        assert_eq!(timeless(folder.qsolve("merge all.csv")), alone);
    }
}

#[test]
fn a_shard_that_ran_twice_counts_once() {
    let folder = shards(BATCH, 2);
    folder.qsolve(&format!("{BATCH} --shard 1/2 -o again.csv")).exits(0);
    assert_eq!(timeless(folder.qsolve("merge 0.jsonl 1.jsonl again.csv")).len(), 24);
}

#[test]
fn repeats_that_a_clock_stopped_may_differ() {
    let batch = "batch --n 200 -s genetic:textbook --runs 1 --time-limit 5ms";
    let folder = shards(batch, 1);
    edit(&folder, "0.jsonl", "again.jsonl", |text| {
        text.replace("\"evaluations\":", "\"evaluations\":1")
    });
    assert_eq!(timeless(folder.qsolve("merge 0.jsonl again.jsonl")).len(), 1);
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
    folder.qsolve(&format!("{BATCH} --shard 1/2 -o 1.jsonl")).exits(0);
    folder.qsolve("merge 0.jsonl 1.jsonl").exits(0);
}

#[test]
fn a_shard_of_another_plan_or_engine_is_named() {
    let folder = shards(BATCH, 2);
    folder.qsolve(&format!("{BATCH} --seed 9 --shard 1/2 -o other.jsonl")).exits(0);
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
    assert_refused(&folder, "0.jsonl 1.jsonl odd.jsonl", "error: odd.jsonl, line ");
    assert_refused(&folder, "0.jsonl 1.jsonl odd.jsonl", "conflicts with the same run in 1.jsonl");
}

#[test]
#[cfg(target_os = "linux")]
fn a_merge_that_does_not_fit_in_memory_is_refused_and_writes_nothing() {
    let folder = Folder::new();
    let record = folder.qsolve("batch --n 8 --runs 1 --json").stdout;
    let runs = (0..100_000).rev().map(|run| record.replace("\"run\":0", &format!("\"run\":{run}")));
    folder.write("runs.jsonl", runs.collect::<String>());
    assert!(folder.read("runs.jsonl").len() > 30 << 20);
    folder
        .shell("ulimit -d 30000; qsolve merge runs.jsonl -o all.jsonl")
        .exits(4)
        .says("not enough memory");
    assert!(!folder.has("all.jsonl"));
}
