//! Like runs are one however they are spelled, and unlike runs are never taken for each other.

use serde_json::{Value, json};

use crate::common::folder::Folder;

const QAP: &str = "--problem qap --max-steps 50";
const OFFICES: &str = include_str!("../../examples/offices.dat");

fn with_instances() -> Folder {
    let folder = Folder::new();
    folder.write("x.dat", OFFICES);
    folder.write("y.dat", format!("{} 1", OFFICES.trim_end().rsplit_once(' ').unwrap().0));
    folder
}

fn column(rows: &[Value], field: &str) -> Vec<String> {
    let text = |row: &Value| row[field].as_str().map_or(row[field].to_string(), str::to_owned);
    let mut column = Vec::from_iter(rows.iter().map(text));
    column.sort();
    column
}

/// Writes a file's records again, each after a change.
fn edit(folder: &Folder, from: &str, to: &str, change: impl Fn(&mut Value)) {
    let changed = |line: &str| {
        let mut record: Value = line.parse().unwrap();
        change(&mut record);
        // A batch knows its own files by their first field.
        record.as_object_mut().unwrap().remove("version");
        format!("{{\"version\":3,{}\n", &record.to_string()[1..])
    };
    folder.write(to, folder.read(from).lines().map(changed).collect::<String>());
}

#[test]
fn two_spellings_of_a_strategy_are_one() {
    let folder = Folder::new();
    let [first, second] = ["annealing:cooling=0.9,start=random", "sa:start=random,cooling=0.90"];
    let both = folder.json_lines(&format!("batch --n 20 --runs 3 -s {first} -s {second} --json"));
    assert_eq!(both.len(), 3);

    folder.qsolve(&format!("batch --n 20 --runs 3 -s {first} -o a.jsonl")).exits(0);
    let grown = folder.qsolve(&format!("batch --n 20 --runs 5 -s {second} -o a.jsonl"));
    grown.exits(0).says("done before: 3");
    let rows = folder.json_lines("report a.jsonl --json");
    assert_eq!((column(&rows, "strategy"), &rows[0]["runs"]), (vec![first.to_owned()], &json!(5)));
}

#[test]
fn an_instance_is_its_contents_under_any_path() {
    let folder = with_instances();
    let absolute = folder.path().join("x.dat").display().to_string();
    let batch = format!("batch {QAP} -s tabu");
    let all =
        folder.json_lines(&format!("{batch} --runs 2 --instance x.dat ./x.dat {absolute} --json"));
    assert_eq!(all.len(), 2);

    for (runs, path) in [(1, "./x.dat"), (2, "x.dat"), (3, &absolute)] {
        folder.qsolve(&format!("{batch} --runs {runs} --instance {path} -o a.jsonl")).exits(0);
    }
    let rows = folder.json_lines("report a.jsonl --json");
    assert_eq!(
        (column(&rows, "instance"), &rows[0]["runs"]),
        (vec!["x.dat".to_owned()], &json!(3))
    );
}

#[test]
fn single_runs_on_other_instances_are_reported_apart() {
    let folder = with_instances();
    let pairs = [
        [format!("{QAP} --instance x.dat"), format!("{QAP} --instance y.dat")],
        ["--n 13".to_owned(), "--n 13 --toroidal".to_owned()],
        ["--n 13 --fix a1".to_owned(), "--n 13 --fix a2".to_owned()],
    ];
    for pair in pairs {
        let run = |instance: &String| {
            folder.qsolve(&format!("{instance} -s tabu --seed 1 --json")).stdout
        };
        folder.write("runs.jsonl", pair.iter().map(run).collect::<String>());
        let rows = folder.json_lines("report runs.jsonl --json");
        assert_eq!(column(&rows, "runs"), ["1", "1"], "{pair:?}");
        assert_ne!(rows[0]["instance"], rows[1]["instance"]);
    }
}

#[test]
fn a_single_run_has_all_that_its_record_has_and_is_the_same_run() {
    let folder = with_instances();
    let flags = format!("{QAP} --instance x.dat -s tabu --json");
    let record = folder.qsolve(&format!("batch {flags} --runs 1 -o a.jsonl")).exits(0).json();
    let alone = folder.qsolve(&format!("{flags} --seed {}", record["seed"])).exits(0);
    for (field, value) in record.as_object().unwrap() {
        let is_of_batch = ["plan", "plan_seed", "cell", "run", "seconds"].contains(&field.as_str());
        assert!(is_of_batch || alone.json()[field] == *value, "{field}");
    }
    folder.write("b.json", alone.stdout);
    assert_eq!(column(&folder.json_lines("report a.jsonl b.json --json"), "runs"), ["1"]);
}

#[test]
fn a_race_or_a_given_start_does_not_pass_for_a_plain_run() {
    let folder = Folder::new();
    let run = |flags| folder.qsolve(&format!("--n 6 --seed 1 -s tabu {flags} --json")).stdout;
    folder.write("runs.jsonl", ["", "--walkers 2", "--from '0 1 2 3 4 5'"].map(run).concat());
    let names = column(&folder.json_lines("report runs.jsonl --json"), "strategy");
    assert_eq!(names[..2], ["tabu", "tabu+tabu"]);
    assert!(names[2].starts_with("tabu:from="), "{names:?}");
}

#[test]
fn other_keys_code_or_engine_under_one_name_are_kept_apart_and_labelled() {
    let (folder, batch) = (Folder::new(), "batch --n 20 -s tabu --runs 3");
    folder.qsolve(&format!("{batch} -o new.jsonl")).exits(0);
    let changes: [(&str, Value, [&str; 2], i32); 3] = [
        ("/keys/tenure", json!(7), ["tabu:tenure=10", "tabu:tenure=7"], 2),
        ("/code", json!("rev-1"), ["tabu", "tabu:code=rev-1"], 2),
        ("/engine", json!(2), ["tabu:engine=2", "tabu:engine=3"], 0),
    ];
    for (field, value, names, exit_of_resuming) in changes {
        edit(&folder, "new.jsonl", "old.jsonl", |record| match record.pointer_mut(field) {
            Some(earlier) => *earlier = value.clone(),
            None => record[&field[1..]] = value.clone(),
        });
        let rows = folder.json_lines("report old.jsonl new.jsonl --json");
        assert_eq!(
            (column(&rows, "strategy"), column(&rows, "runs")),
            (names.map(String::from).to_vec(), vec!["3".to_owned(); 2])
        );
        folder.qsolve(&format!("{batch} -o old.jsonl")).exits(exit_of_resuming);
    }
}

#[test]
fn strategies_with_different_targets_are_not_ranked_against_each_other() {
    let folder = with_instances();
    for (name, target) in [("tabu", 1e6), ("annealing", 1.0)] {
        let flags = format!("-s {name} --target {target} --runs 8 -o {name}.jsonl");
        folder.qsolve(&format!("batch {QAP} --instance x.dat {flags}")).exits(0);
    }
    let report = "report tabu.jsonl annealing.jsonl";
    assert_eq!(column(&folder.json_lines(&format!("{report} --json")), "rank"), ["1", "1"]);
    folder.qsolve(report).exits(0).prints("x.dat, target 1,000,000");
}

#[test]
fn one_run_with_two_results_is_an_error_unless_a_clock_stopped_it() {
    let folder = with_instances();
    for (limit, exit) in [("--max-steps 50", 2), ("--time-limit 1ms", 0)] {
        let records =
            folder.qsolve(&format!("batch --problem qap --instance x.dat {limit} --runs 2 --json"));
        folder.write("a.jsonl", records.exits(0).stdout);
        edit(&folder, "a.jsonl", "b.jsonl", |record| record["evaluations"] = json!(123_456));
        let ran = folder.qsolve("report a.jsonl b.jsonl").exits(exit);
        ran.says(if exit == 2 { "different results" } else { "repeat an earlier run" });
        folder.qsolve("report a.jsonl b.jsonl --format ioh -o ioh").exits(exit);
    }
}

#[test]
fn an_export_refuses_runs_from_before_and_after_an_instance_changed() {
    let folder = with_instances();
    folder.qsolve(&format!("batch {QAP} --instance x.dat --runs 1 -o a.jsonl")).exits(0);
    folder.write("x.dat", folder.read("y.dat"));
    folder.qsolve(&format!("batch {QAP} --instance x.dat --runs 1 -o b.jsonl")).exits(0);
    folder.qsolve("report a.jsonl b.jsonl --format ioh -o ioh").exits(2).says("other contents");
}
