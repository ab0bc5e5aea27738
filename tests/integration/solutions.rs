//! A batch keeps its answers, takes its targets from a file, and loses no records to a merge.

use std::fs;

use serde_json::Value;

use crate::common::folder::Folder;

const OFFICES: &str = include_str!("../../examples/offices.dat");

fn saved(folder: &Folder, name: &str) -> Vec<(String, Vec<u8>)> {
    let files = fs::read_dir(folder.path().join(name)).unwrap().map(Result::unwrap);
    let read = |file: fs::DirEntry| {
        (file.file_name().into_string().unwrap(), fs::read(file.path()).unwrap())
    };
    let mut files = Vec::from_iter(files.map(read));
    files.sort();
    files
}

#[test]
fn each_run_s_board_is_the_one_that_its_seed_gives_in_every_format() {
    let folder = Folder::new();
    for format in ["txt", "csv", "json", "npy", "svg", "png", "html"] {
        let flags = format!("--solutions {format} --solution-format {format} --json");
        let records = folder.json_lines(&format!("batch --n 12 --runs 3 {flags}"));
        assert_eq!(saved(&folder, format).len(), 3);
        let (seed, file) = (&records[2]["seed"], records[2]["solution_file"].as_str().unwrap());
        folder.qsolve(&format!("--n 12 --seed {seed} -o alone.{format}")).exits(0);
        let [kept, alone] =
            [file, &format!("alone.{format}")].map(|it| fs::read(folder.path().join(it)).unwrap());
        // A replay tells how long its search took.
        let frames = |page: &[u8]| String::from_utf8_lossy(page).matches("isJump").count();
        assert!(kept == alone || format == "html" && frames(&kept) == frames(&alone), "{format}");
    }
    let refused = folder.qsolve("batch --n 12 --solutions none --solution-format sln");
    assert!(refused.exits(2).stderr.contains("'sln'") && !folder.has("none"));
}

#[test]
fn shards_and_a_resumed_batch_save_what_one_batch_does() {
    let (folder, batch) = (Folder::new(), "batch --n 20,30 -s tabu -s beam");
    folder.qsolve(&format!("{batch} --runs 3 --solutions whole")).exits(0);
    folder.run_shards(&format!("{batch} --runs 3 --solutions shards"), 2);
    // These first runs keep no boards, so they have to be made again.
    folder.qsolve(&format!("{batch} --runs 2 -o a.jsonl")).exits(0);
    folder.qsolve(&format!("{batch} --runs 3 -o a.jsonl --solutions resumed")).exits(0);
    assert_eq!((saved(&folder, "whole").len(), folder.read("a.jsonl").lines().count()), (12, 12));
    assert!(
        ["shards", "resumed"].iter().all(|name| saved(&folder, name) == saved(&folder, "whole"))
    );

    folder.qsolve(&format!("{batch} --runs 3 --seed 1 --solutions whole")).exits(0);
    assert_eq!(saved(&folder, "whole").len(), 24, "another batch overwrites nothing");
}

#[test]
fn a_record_holds_its_ordering_in_json_and_in_csv() {
    let folder = Folder::new();
    folder.write("x.dat", OFFICES);
    let (instance, limit) = ("--problem qap --instance x.dat", "--runs 1 --time-limit 5ms");
    folder.qsolve(&format!("batch {instance} {limit} -o a.csv")).exits(0);
    let record = folder.qsolve("merge a.csv").exits(0).json();
    let verdict = folder.qsolve(&format!("verify {instance} '{}' --json", record["solution"]));
    assert_eq!(verdict.exits(0).json()["cost"], record["cost"]);

    folder
        .qsolve(&format!("batch {instance} {limit} -o a.csv --solutions s --solution-format sln"))
        .exits(0);
    let [(_, file)] = &saved(&folder, "s")[..] else { panic!("one answer is saved") };
    assert!(file.starts_with(format!("12 {}\n", record["cost"]).as_bytes()));

    for batch in ["--n 8", "--problem magic-square --n 32 --max-steps 1"] {
        let record = folder.qsolve(&format!("batch {batch} --runs 1 --json")).exits(0).json();
        assert!(record["solution"].is_null() && record["board"].is_null());
    }
}

#[test]
fn each_instance_takes_its_target_from_a_file() {
    let folder = Folder::new();
    folder.write("x.dat", OFFICES);
    folder.write("y.dat", "2\n0 1 1 0\n0 3 3 0");
    folder.write("best.tsv", "name\tcost\nx\t99999\ny\t6\n");
    folder.write(
        "plan.toml",
        "problem = 'qap'\ninstances = ['x.dat', 'y.dat']\ntargets = 'best.tsv'",
    );
    for plan in ["plan.toml", "--problem qap --instance x.dat y.dat --targets best.tsv"] {
        let records = folder.json_lines(&format!("batch {plan} --runs 1 --threads 1 --json"));
        assert_eq!([&records[0]["target"], &records[1]["target"]], [99_999, 6]);
        assert!(records.iter().all(|record| record["status"] == "solved"));
    }
    folder.write("best.tsv", "x 5\n");
    folder.qsolve("batch plan.toml").exits(2).says("no cost for y.dat");
}

#[test]
fn a_group_has_its_own_runs_and_limits_through_shards_and_merges() {
    let folder = Folder::new();
    let plan =
        "runs = 2\nmax-steps = 500\n[[group]]\nn = 8\nruns = 5\n[[group]]\nn = 9\nmax-idle = '9s'";
    folder.write("plan.toml", plan);
    folder.run_shards("batch plan.toml", 3);
    folder.qsolve("merge 0.jsonl 1.jsonl").exits(2).says("of 7 runs are missing");
    folder.qsolve("merge 0.jsonl 1.jsonl 2.jsonl -o all.csv").exits(0);
    let records = folder.json_lines("merge all.csv");
    let limits = |run: &Value| format!("{} {} {}", run["n"], run["max_steps"], run["max_idle"]);
    let count = |wanted| records.iter().filter(|run| limits(run) == wanted).count();
    assert_eq!((records.len(), count("8 500 null"), count("9 500 9.0")), (7, 5, 2));
}

#[test]
fn a_merge_replaces_records_only_with_records_that_hold_them() {
    let folder = Folder::new();
    folder.run_shards("batch --n 8 --runs 6", 2);
    folder.qsolve("batch --n 8 --runs 6 --seed 1 -o other.jsonl").exits(0);
    for _ in 0..2 {
        folder.qsolve("merge 0.jsonl 1.jsonl -o all.jsonl").exits(0);
    }
    let before = folder.read("all.jsonl");
    folder.qsolve("merge other.jsonl -o all.jsonl").exits(2).says("would be lost");
    assert_eq!(folder.read("all.jsonl"), before);
    folder.qsolve("merge 0.jsonl 1.jsonl -o 0.jsonl").exits(0);
    assert_eq!(folder.read("0.jsonl"), before);
}

#[test]
fn a_batch_seed_above_2_to_the_53_survives_a_merge_into_csv() {
    let (folder, seed) = (Folder::new(), "9007199254740993");
    folder.qsolve(&format!("batch --n 8 --runs 2 --seed {seed} -o a.jsonl")).exits(0);
    folder.qsolve("merge a.jsonl -o a.csv").exits(0);
    assert_eq!(folder.json_lines("merge a.csv")[0]["plan_seed"], seed);
}
