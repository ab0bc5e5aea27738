//! `qsolve batch`, end to end.

use std::fs;
use std::process::Child;
use std::time::Duration;

use crate::common::folder::Folder;
use crate::common::{command, fixture, qsolve};
use serde_json::Value;

const BATCH: &str = "batch --n 8,30 -s min-conflicts -s hill-climb:textbook,restarts=0";

/// Far more runs than a test lasts for.
const ENDLESS: &str = "batch --n 2000 --runs 1e8 -o runs.jsonl";

/// Records without their times, in a fixed order.
fn timeless(json_lines: &str) -> Vec<String> {
    let without_time = |line| {
        let mut record: Value = serde_json::from_str(line).unwrap();
        record["seconds"].take();
        record.to_string()
    };
    let mut records: Vec<String> = json_lines.lines().map(without_time).collect();
    records.sort();
    records
}

fn fresh(arguments: &str) -> Vec<String> {
    timeless(&qsolve(&format!("{arguments} --json")).exits(0).stdout)
}

fn stored(folder: &Folder, file: &str) -> Vec<String> {
    timeless(&folder.qsolve(&format!("merge {file}")).exits(0).stdout)
}

/// Starts [`ENDLESS`], and waits until it has recorded a run.
fn start_endless(folder: &Folder) -> Child {
    let mut child = command(ENDLESS).current_dir(folder.path()).spawn().unwrap();
    while !fs::read(folder.path().join("runs.jsonl")).is_ok_and(|bytes| bytes.contains(&b'\n')) {
        assert!(child.try_wait().unwrap().is_none(), "the batch ended early");
        std::thread::sleep(Duration::from_millis(5));
    }
    child
}

#[test]
fn a_batch_names_its_sizes_and_ends_with_the_table() {
    qsolve(&format!("{BATCH} --runs 5"))
        .exits(0)
        .says("N = 8, 30")
        .prints("ERT")
        .prints("min-conflicts");
}

#[test]
fn records_depend_on_the_seed_and_not_on_the_threads() {
    let one_thread = fresh(&format!("{BATCH} --threads 1"));
    assert_eq!(one_thread.len(), 2 * 2 * 20);
    assert_eq!(one_thread, fresh(&format!("{BATCH} --threads 5")));
    assert_ne!(one_thread, fresh(&format!("{BATCH} --seed 1")));
}

#[test]
fn strategies_take_turns_and_share_their_seeds() {
    let records = qsolve(&format!("{BATCH} --runs 3 --threads 1 --json")).exits(0).json_lines();
    for pair in records.chunks(2) {
        assert_ne!(pair[0]["strategy"], pair[1]["strategy"]);
        assert_eq!(pair[0]["seed"], pair[1]["seed"]);
    }
    assert!(records.iter().map(|record| record["run"].as_u64().unwrap()).is_sorted());
}

#[test]
fn any_record_replays_alone() {
    for record in qsolve(&format!("{BATCH} --runs 2 --max-steps 9 --json")).exits(0).json_lines() {
        let [n, strategy, seed, limit] =
            ["n", "strategy", "seed", "max_steps"].map(|key| &record[key]);
        let replay =
            qsolve(&format!("--n {n} -s {strategy} --seed {seed} --max-steps {limit} --json"))
                .json();
        for key in [
            "status",
            "stop_reason",
            "conflicts",
            "start_conflicts",
            "steps",
            "evaluations",
            "problem",
            "cost",
            "start_cost",
            "uphill",
            "sideways",
            "keys",
        ] {
            assert_eq!(replay[key], record[key], "{key} of {record}");
        }
    }
}

#[test]
fn a_plan_file_means_what_its_flags_would_and_flags_override_it() {
    let plan = format!("batch '{}'", fixture("plan.toml").display());
    assert_eq!(fresh(&plan).len(), (3 * 2 + 1) * 3);
    let flags = "batch --n 9 -s hill-climb:textbook,sideways=0 -s hill-climb:textbook,sideways=100 \
                 -s backtrack --runs 2 --seed 7 --time-limit 60 --max-steps 1M \
                 --max-evaluations 1e7 --memory-limit 500M";
    assert_eq!(fresh(&format!("{plan} --n 9 --runs 2")), fresh(flags));
}

#[test]
fn a_sweep_runs_every_combination() {
    let sweep =
        "batch --n 8 --runs 1 --threads 1 --json -s 'hill-climb:pick=first|weighted,sideways=0|5'";
    let strategies: Vec<Value> =
        qsolve(sweep).exits(0).json_lines().iter().map(|run| run["strategy"].clone()).collect();
    let keys =
        ["first,sideways=0", "first,sideways=5", "weighted,sideways=0", "weighted,sideways=5"];
    assert_eq!(strategies, keys.map(|keys| format!("hill-climb:pick={keys},start=random")));
}

#[test]
fn shorthands_name_strategies_and_start_fills_in_where_none_is_named() {
    let batch = "batch --n 8 --runs 1 --threads 1 --json --start random --annealing --backtrack \
                 -s tabu:start=greedy";
    let records = qsolve(batch).exits(0).json_lines();
    let strategies: Vec<&Value> = records.iter().map(|run| &run["strategy"]).collect();
    assert_eq!(strategies, ["annealing:start=random", "backtrack", "tabu:start=greedy"]);
    assert_eq!(records[0]["keys"]["start"], "random");
}

#[test]
fn a_single_runs_json_can_be_reported_on() {
    let run = qsolve("--n 30 --seed 18446744073709551613 --json").exits(0);
    let row = crate::common::qsolve_fed("report - --json", run.stdout.as_bytes()).exits(0).json();
    assert_eq!(row["ert_evaluations"].as_f64(), run.json()["evaluations"].as_f64());
}

#[test]
fn every_shipped_plan_runs() {
    for plan in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/plans")).unwrap() {
        let plan = plan.unwrap().path();
        qsolve(&format!("batch '{}' --runs 1 --max-evaluations 2000", plan.display()))
            .exits(0)
            .prints("ERT");
    }
}

#[test]
fn a_file_cut_anywhere_is_mended_and_completed() {
    let (folder, batch) = (Folder::new(), format!("{BATCH} --runs 2"));
    let expected = fresh(&batch);
    for file in ["runs.jsonl", "runs.csv"] {
        let resume = format!("{batch} -o {file}");
        folder.qsolve(&resume).exits(0);
        let whole = folder.read(file);
        let first_line = whole.find('\n').unwrap();
        let cuts = [0, 5, 100, first_line, first_line + 1, first_line + 90, 900, whole.len() - 1];
        for cut in cuts {
            folder.write(file, &whole[..cut]);
            folder.qsolve(&resume).exits(0);
            let mended = folder.read(file);
            assert_eq!(mended.lines().count(), 8 + usize::from(file == "runs.csv"));
            assert_eq!(stored(&folder, file), expected, "{file} cut at {cut}");
        }
    }
}

#[test]
fn a_full_disk_is_reported_and_loses_nothing() {
    let folder = Folder::new();
    let batch = format!("qsolve {BATCH} -o runs.jsonl");
    folder.shell(&format!("ulimit -f 4; {batch}")).exits(4).says("cannot write runs.jsonl");
    folder.shell(&batch).exits(0).says("done before");
    assert_eq!(stored(&folder, "runs.jsonl"), fresh(BATCH));
}

#[test]
fn a_stopped_batch_goes_on_with_no_run_lost_or_doubled() {
    for (signal, code) in [("INT", Some(130)), ("TERM", Some(143)), ("KILL", None)] {
        let folder = Folder::new();
        let mut child = start_endless(&folder);
        folder.shell(&format!("kill -{signal} {}", child.id())).exits(0);
        assert_eq!(child.wait().unwrap().code(), code);

        let read = || folder.read("runs.jsonl");
        let before = read();
        let last_run = |line| serde_json::from_str::<Value>(line).ok()?["run"].as_u64();
        let runs = before.lines().filter_map(last_run).max().unwrap() + 5;
        folder.qsolve(&format!("batch --n 2000 --runs {runs} -o runs.jsonl")).exits(0);
        assert!(read().starts_with(&before[..=before.rfind('\n').unwrap()]));
        assert_eq!(timeless(&read()), fresh(&format!("batch --n 2000 --runs {runs}")));
    }
}

#[test]
fn raising_the_runs_extends_a_file() {
    let folder = Folder::new();
    folder.qsolve(&format!("{BATCH} --runs 3 -o runs.csv")).exits(0);
    let extended = folder.qsolve(&format!("{BATCH} --runs 7 -o runs.csv --json"));
    assert_eq!(
        timeless(&extended.says("done before: 12").stdout),
        fresh(&format!("{BATCH} --runs 7"))
    );
    assert_eq!(stored(&folder, "runs.csv"), fresh(&format!("{BATCH} --runs 7")));
}

#[test]
fn a_second_writer_is_refused() {
    let folder = Folder::new();
    let mut first = start_endless(&folder);
    let second = folder.qsolve("batch --n 2000 --runs 1 -o runs.jsonl");
    first.kill().unwrap();
    first.wait().unwrap();
    second.exits(2).says("another process is writing runs.jsonl");
}

#[test]
fn a_file_of_anything_else_is_refused_untouched() {
    let folder = Folder::new();
    let ours = qsolve("batch --n 8 --runs 2 --json").stdout;
    let cases = [
        ("--seed 1", ours.clone(), "line 1: this run is of another plan"),
        ("--max-steps 9", format!("{ours}{{\"vers"), "line 1: this run is of another plan"),
        (
            "--seed 1",
            ours.lines().next().unwrap().to_owned(),
            "line 1: this run is of another plan",
        ),
        ("--shard 0/2", ours.clone(), "line 1: this run is of shard 0/1, not 0/2"),
        ("", ours.replace("\"engine\":", "\"engine\":99"), "line 1: engine 99"),
        ("", ours.repeat(2), "line 3: run"),
        ("", ours.replacen("\n", "\noops\n", 1), "line 2: this is no record"),
        ("", "my notes".to_owned(), "line 1: a batch only adds to"),
        ("", r#"{"version":1,"name":"x"}"#.to_owned(), "line 1: a batch only adds to"),
        ("", format!("{ours}my notes"), "line 3: a batch only adds to"),
        ("-s tabu", ours.clone(), "line 1: this run is of another plan: this one lacks min-"),
    ];
    for (flags, contents, message) in cases {
        folder.write("runs.jsonl", &contents);
        let batch = format!("batch --n 8 --runs 3 -o runs.jsonl {flags}");
        folder.qsolve(&batch).exits(2).says(&format!("runs.jsonl, {message}"));
        assert_eq!(folder.read("runs.jsonl"), contents);
    }
}

#[test]
fn a_wrong_plan_is_named_by_line_before_any_work() {
    let folder = Folder::new();
    folder.write("one.dat", "1\n0\n0");
    let cases = [
        ("n = [8]\nrnus = 5", "line 2: unknown key 'rnus'; did you mean 'runs'?"),
        ("n = [8]\nruns = 0", "line 2: expected a whole number from 1"),
        ("n = [\n  8,\n  -4,\n]", "line 3: '-4' is no size"),
        ("n = 8\n\nstrategies = ['anealing']", "line 3: unknown strategy"),
        ("n = 8\nstrategies = []", "line 2: the list is empty"),
        ("n = 8\ntime-limit = 5s", "line 2: "),
        ("instances = ['lost.param']", "line 1: lost.param: cannot read"),
        ("n = 8\nproblem = 'queen'", "line 2: unknown problem 'queen'"),
        ("n = 8\nstart = 'warm'", "line 2: unknown start 'warm'"),
        ("n = 8\ntarget = 'low'", "line 2: expected"),
        (
            "problem = 'qap'\ninstances = 'one.dat'\n[[group]]\n[[group]]\ntarget = 0",
            "line 2: two groups give this instance",
        ),
        ("n = 8\ntarget = 0\ntargets = 'a.tsv'", "line 3: give target or targets"),
        ("n = 8\n[[group]]\nseed = 1", "line 3: unknown key 'seed'"),
        ("runs = 5", "line 1: a plan needs n"),
    ];
    for (plan, message) in cases {
        folder.write("plan.toml", plan);
        let refusal = folder.qsolve("batch plan.toml -o runs.jsonl");
        refusal.exits(2).says(&format!("plan.toml, {message}"));
        assert!(!folder.has("runs.jsonl"));
    }
}

#[test]
fn wrong_flags_are_refused_with_their_cause() {
    qsolve("batch --n 1,000,000").exits(2).says("the comma only separates");
    qsolve("batch --n 8,9 --runs 1e9").exits(2).says("the limit is 1,000,000,000");
    qsolve("batch --n 8 --shard 4/4").exits(2).says("I from 0 to K - 1");
    qsolve("batch --n 8 -o report.html").exits(2).says(".jsonl or .csv");
    qsolve("batch --runs 5").exits(2).says("say which boards");
}

#[test]
fn a_board_too_large_for_memory_is_refused_before_any_run() {
    let folder = Folder::new();
    let batch = "ulimit -v 1000000; qsolve batch --n 8,1e9 --threads 2 -o runs.jsonl";
    folder.shell(batch).exits(4).says("not enough memory");
    assert!(!folder.has("runs.jsonl"));
}

#[test]
fn instances_stand_in_for_sizes() {
    let folder = Folder::new();
    folder.write("open.txt", ".Q..\n....\n....\n....\n");
    folder.write("corner.txt", "Q...\n....\n....\n....\n");
    let batch = "batch --instance open.txt corner.txt -s backtrack --runs 2 -o runs.jsonl";
    folder.qsolve(batch).exits(0).prints("corner.txt");
    let rows = folder.qsolve("report runs.jsonl --json").exits(0).json_lines();
    let verdicts = rows
        .iter()
        .map(|row| format!("{} {} {}", row["instance"], row["solved"], row["impossible"]));
    assert!(verdicts.eq([r#""corner.txt" 0 2"#, r#""open.txt" 2 0"#]));

    folder.write("open.txt", "..Q.\n....\n....\n....\n");
    folder.qsolve(batch).exits(2).says("another plan");
}

#[test]
fn only_tree_searches_record_nodes() {
    let records =
        qsolve("batch --n 8 -s dfs -s tabu --runs 1 --threads 1 --json").exits(0).json_lines();
    assert!(
        records[0]["generated"].as_u64()
            >= records[0]["expanded"].as_u64().filter(|&nodes| nodes >= 7)
    );
    assert!(records[0]["expanded"].is_u64() && records[1].get("expanded").is_none());
}

#[test]
fn a_closed_pipe_ends_a_batch_unless_it_has_a_file_to_finish() {
    let folder = Folder::new();
    let piped = |rest| {
        folder.shell(&format!("set -o pipefail; qsolve batch --n 8 --json {rest} | head -c1"))
    };
    assert_eq!(piped("--runs 1e9 --quiet").exits(0).stderr, "");
    piped("--runs 2000 -o runs.jsonl").exits(0).says("Saved to runs.jsonl.");
    assert_eq!(stored(&folder, "runs.jsonl").len(), 2000);
}

#[test]
fn json_lines_are_not_saved_under_the_name_of_one_object() {
    Folder::new().qsolve("batch --n 8 -o runs.json").exits(2).says(".jsonl");
}

#[test]
fn a_plan_of_a_newer_format_is_refused_by_its_version() {
    let folder = Folder::new();
    folder.write("plan.toml", "n = 8\nnovelty = 1\nversion = 2\n");
    folder.qsolve("batch plan.toml").exits(2).says("line 3").says("version 1");
}

#[test]
fn standard_output_by_any_name_gets_the_records_alone() {
    for name in ["-", "/dev/stdout", "/dev/fd/1"] {
        let ran = qsolve(&format!("batch --n 8 --runs 2 -o {name}")).exits(0);
        assert_eq!(ran.json_lines().len(), 2);
        assert!(!ran.stderr.contains("Saved"));
    }
}

#[test]
fn a_csv_file_keeps_the_spaces_around_an_instance_s_name() {
    let folder = Folder::new();
    folder.write(" s.txt ", ".Q..\n....\n....\n....\n");
    folder.qsolve("batch --instance ' s.txt ' --runs 2 -o s.csv").exits(0);
    folder.qsolve("batch --instance ' s.txt ' --runs 3 -o s.csv").exits(0).says("done before: 2");
}
