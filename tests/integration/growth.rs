//! Batches that go on in an older file: one of an earlier version, or one of a smaller plan.

use std::collections::BTreeSet;

use crate::common::folder::Folder;
use serde_json::Value;

/// The command whose unfinished files of version 1 lie in fixtures/batch-v1.
const RELEASED: &str = "batch --n 8 --instance open.txt -s min-conflicts -s backtrack --runs 3 \
                        --seed 5 --max-steps 1000";

/// The fields that say which run a record is of.
const RUN: [&str; 5] = ["n", "instance", "strategy", "run", "seed"];
const RESULT: [&str; 7] = ["n", "strategy", "run", "seed", "cost", "evaluations", "keys"];

/// These fields of each record that a command prints.
fn fields(folder: &Folder, arguments: &str, names: &[&str]) -> BTreeSet<String> {
    let row = |record: &Value| names.iter().map(|&name| format!("{} ", record[name])).collect();
    folder.json_lines(arguments).iter().map(row).collect()
}

/// Asserts that `files` merge to what `batch` gives when it starts afresh.
#[track_caller]
fn assert_merge_to(folder: &Folder, files: &str, batch: &str, names: &[&str]) {
    let merged = fields(folder, &format!("merge {files}"), names);
    assert_eq!(merged, fields(folder, &format!("{batch} --json"), names));
}

#[test]
fn a_half_finished_file_of_version_1_is_finished() {
    let folder = Folder::copy_of("batch-v1");
    let released = folder.read("half.jsonl");
    let earlier: Vec<Value> = released.lines().filter_map(|line| line.parse().ok()).collect();
    for file in ["half.jsonl", "half.csv"] {
        let resumed = folder.qsolve(&format!("{RELEASED} -o {file}")).exits(0);
        resumed.says("done before: 6").says("an earlier engine made 6 runs");
        let merged = folder.qsolve(&format!("merge {file}")).exits(0);
        let records = merged.says("engines 1 and 3 made these runs").json_lines();
        assert_eq!(records.len(), 12);
        let plan = &earlier[0]["plan"];
        assert!(records.iter().all(|record| record["plan"] == *plan || record["extends"] == *plan));
        for (now, then) in records.iter().zip(&earlier) {
            for field in ["engine", "cell", "run", "seed", "conflicts", "evaluations", "curve"] {
                assert_eq!(now[field], then[field], "{field} in {file}");
            }
        }
        folder.qsolve(&format!("report {file}")).exits(0);
    }
}

#[test]
fn shards_of_version_1_are_finished_and_merged() {
    let folder = Folder::copy_of("batch-v1");
    folder.qsolve("merge shard-0.jsonl shard-1.csv").exits(2).says("shard-1.csv lacks 4 runs");
    folder.qsolve(&format!("{RELEASED} --shard 1/2 -o shard-1.csv")).exits(0);
    assert_merge_to(&folder, "shard-0.jsonl shard-1.csv", RELEASED, &RUN);
}

/// The commands whose unfinished files of version 2 lie in fixtures/batch-v2, with their runs.
const RELEASED_2: [(&str, &str, usize); 3] = [
    ("compared.jsonl", "--n 20 --annealing -s tabu", 6),
    ("blocked.csv", "--instance blocked.txt", 3),
    ("qap.jsonl", "--problem qap --instance ./one.dat --target 99 -s tabu -s tabu:start=random", 3),
];

#[test]
fn files_of_version_2_are_finished_with_the_starts_and_the_strategies_that_they_had() {
    for (file, plan, runs) in RELEASED_2 {
        let folder = Folder::copy_of("batch-v2");
        let earlier = fields(&folder, &format!("merge {file}"), &["keys"]);
        let resumed = folder.qsolve(&format!("batch {plan} --runs 3 -o {file}")).exits(0);
        resumed.says("an earlier engine made");
        assert_eq!(folder.json_lines(&format!("merge {file}")).len(), runs, "{file}");
        assert_eq!(fields(&folder, &format!("merge {file}"), &["keys"]), earlier, "{file}");
    }
}

#[test]
fn a_shard_of_version_2_merges_with_a_new_one_that_has_its_start() {
    let (folder, batch) =
        (Folder::copy_of("batch-v2"), "batch --n 20 --annealing -s tabu --runs 4");
    folder.qsolve(&format!("{batch} --shard 1/2 -o random.jsonl")).exits(0);
    folder.qsolve("merge shard-0.jsonl random.jsonl").exits(2).says("again with --start greedy");
    folder.qsolve(&format!("{batch} --shard 1/2 --start greedy -o greedy.jsonl")).exits(0);
    assert_eq!(folder.json_lines("merge shard-0.jsonl greedy.jsonl").len(), 8);
}

#[test]
fn two_engines_conflict_only_where_their_results_differ() {
    let folder = Folder::copy_of("batch-v1");
    let released = folder.read("shard-0.jsonl");
    folder.qsolve(&format!("{RELEASED} --shard 1/2 -o shard-1.csv")).exits(0);
    let again = released.replace("\"engine\":1", "\"engine\":2");
    let merge = "merge shard-0.jsonl shard-1.csv again.jsonl";
    folder.write("again.jsonl", &again);
    assert_eq!(folder.json_lines(merge).len(), 12);
    folder.write("again.jsonl", again.replace("\"evaluations\":", "\"evaluations\":1"));
    folder.qsolve(merge).exits(2).says("again.jsonl, line 1").says("two engines gave different");
}

#[test]
fn a_plan_of_version_1_grows_only_while_its_instances_are_unchanged() {
    let folder = Folder::copy_of("batch-v1");
    let grown = format!("{RELEASED} -s tabu -o half.jsonl");
    let instance = folder.read("open.txt");
    folder.write("open.txt", "..Q.\n....\n....\n....\n");
    folder.qsolve(&grown).exits(2).says("half.jsonl, line 3").says("file has changed");
    folder.write("open.txt", &instance);
    folder.qsolve(&grown).exits(0).says("runs: 18; done before: 6");
    assert_eq!(folder.json_lines("merge half.jsonl").len(), 18);
}

#[test]
fn a_plan_that_gains_a_strategy_or_a_size_makes_only_the_new_runs() {
    let folder = Folder::new();
    let grown = "batch --n 6,8 -s annealing -s tabu --start random --runs 4";
    for file in ["runs.jsonl", "runs.csv"] {
        folder.qsolve(&format!("batch --n 8 -s tabu --start random --runs 3 -o {file}")).exits(0);
        let times = || fields(&folder, &format!("merge {file}"), &["seed", "seconds"]);
        let first_times = times();
        let second = format!("batch --n 8 -s annealing -s tabu --start random --runs 3 -o {file}");
        folder.qsolve(&second).exits(0).says("runs: 6; done before: 3");
        folder.qsolve(&format!("{grown} -o {file}")).exits(0).says("runs: 16; done before: 6");
        folder.qsolve(&format!("{grown} -o {file}")).exits(0).says("done before: 16");

        assert!(first_times.is_subset(&times()));
        assert_merge_to(&folder, file, grown, &RESULT);
        assert_eq!(folder.json_lines(&format!("report {file} --json")).len(), 4);
    }
}

#[test]
fn shards_that_grow_repeat_no_run_of_one_another() {
    let folder = Folder::new();
    let grown = "batch --n 6,8,10 -s annealing -s tabu --start random --runs 9";
    folder.run_shards("batch --n 8,10 -s tabu --start random --runs 6", 3);
    folder.run_shards("batch --n 8,10 -s annealing -s tabu --start random --runs 9", 3);
    folder.qsolve(&format!("{grown} --shard 0/3 -o 0.jsonl")).exits(0);
    let shards = "0.jsonl 1.jsonl 2.jsonl";
    folder
        .qsolve(&format!("merge {shards}"))
        .exits(2)
        .says("annealing:start=random on N = 6 lacks 6 runs");

    folder.run_shards(grown, 3);
    let records: usize = shards.split(' ').map(|file| folder.read(file).lines().count()).sum();
    assert_eq!(records, 3 * 2 * 9);
    assert_merge_to(&folder, shards, grown, &RESULT);
}

#[test]
fn shards_with_fewer_runs_than_shards_still_grow_to_the_whole_plan() {
    let folder = Folder::new();
    let grown = "batch --n 6,8,10 -s annealing -s tabu --start random --runs 3";
    folder.run_shards("batch --n 8,10 -s tabu --start random --runs 1", 4);
    folder.run_shards(grown, 4);
    assert_merge_to(&folder, "0.jsonl 1.jsonl 2.jsonl 3.jsonl", grown, &RESULT);
}
