//! Files that the released binary wrote. Its pattern tables are opened by a unit test in
//! `tiles/patterns`, since only tables of over a megabyte are read through the command line.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::common::folder::Folder;

fn released() -> Folder {
    Folder::copy_of("release-0.1.0")
}

fn released_records() -> Vec<Value> {
    released().read("runs.jsonl").lines().map(|line| line.parse().unwrap()).collect()
}

/// Asserts that each released run is there with all its fields, but for those in `except`.
fn assert_holds_released(found: &[Value], except: &[&str]) {
    let runs = released_records();
    assert_eq!(found.len(), runs.len());
    for run in &runs {
        let is_same = |other: &&Value| ["n", "strategy", "run"].iter().all(|&f| other[f] == run[f]);
        let twin = found.iter().find(is_same).expect("no run is lost");
        for (field, value) in run.as_object().unwrap() {
            assert!(except.contains(&field.as_str()) || twin[field] == *value, "{field}: {twin}");
        }
    }
}

#[test]
fn a_board_opens_in_each_format() {
    let files = released();
    for format in ["json", "txt", "csv", "npy"] {
        files.qsolve(&format!("verify board.{format}")).exits(0);
        let answer = files.qsolve(&format!("--from board.{format} --json")).exits(0).json();
        assert_eq!(answer["board"].to_string(), "[5,0,4,1,8,11,9,7,2,10,3,6]", "{format}");
    }
}

#[test]
fn records_keep_every_field_through_a_merge() {
    for name in ["runs.jsonl", "runs.csv"] {
        let merged = released().json_lines(&format!("merge {name}"));
        assert_holds_released(&merged, &["version"]);
    }
}

#[test]
fn a_batch_s_shards_merge() {
    let merged = released().json_lines("merge runs-0.jsonl runs-1.csv");
    assert_holds_released(&merged, &["version", "seconds"]);
}

#[test]
fn a_report_counts_every_record() {
    for names in ["runs.jsonl", "runs.csv", "runs-0.jsonl runs-1.csv"] {
        let rows = released().json_lines(&format!("report {names} --json"));
        let total = |field| rows.iter().map(|row| row[field].as_u64().unwrap()).sum::<u64>();
        assert_eq!((rows.len(), total("runs"), total("solved")), (10, 30, 27), "{names}");
        let row = rows.iter().find(|row| row["n"] == 8 && row["strategy"] == "backtrack").unwrap();
        assert_eq!(row["ert_evaluations"], 34.0);
    }
}

#[test]
fn a_plan_asks_for_the_same_runs() {
    let mut runs = released().json_lines("batch plan.toml --json");
    // A comparison has come to start at random, which its strategies' names then say.
    for run in &mut runs {
        run["strategy"] = run["strategy"].as_str().unwrap().replace(":start=random", "").into();
    }
    let asked = |run: &Value| {
        ["n", "strategy", "run", "seed", "max_evaluations"].map(|field| run[field].to_string())
    };
    let sorted = |runs: &[Value]| runs.iter().map(asked).collect::<BTreeSet<_>>();
    assert_eq!(sorted(&runs), sorted(&released_records()));
}

#[test]
fn a_half_finished_checkpoint_of_each_kind_of_count_resumes() {
    let files = released();
    for (kind, board, count) in [
        ("plain", "-n 15", "2279184"),
        ("fundamental", "-n 15 --fundamental", "285053"),
        ("toroidal", "-n 17 --toroidal", "140692"),
        ("blocked", "-n 15 --block 'a1 c5'", "2057792"),
        ("fixed", "-n 17 --fix 'a1 c5 h9'", "10416"),
    ] {
        let name = format!("checkpoint-{kind}.json");
        let checkpoint: Value = files.read(&name).parse().unwrap();
        let [done, units] = ["done", "units"].map(|it| checkpoint["tally"][it].as_u64().unwrap());
        assert!((1..units).contains(&done));
        let resumed = files.qsolve(&format!("count {board} --checkpoint {name}")).exits(0);
        assert_eq!(resumed.says(&format!("resuming with {done} of")).stdout.trim(), count);
    }
}

#[test]
fn a_count_s_shards_merge_with_each_other_and_with_new_ones() {
    let files = released();
    files.qsolve("count -n 12 --shard 1/3 -o new.json").exits(0);
    for second in ["count-1.json", "new.json"] {
        let merged = files.qsolve(&format!("merge count-0.json {second} count-2.json"));
        assert_eq!(merged.exits(0).stdout, "14200\n");
    }
}
