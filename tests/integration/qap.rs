//! The quadratic assignment problem on the command line.

use std::fs;

use crate::common::{data, qsolve, qsolve_in};
use serde_json::json;
use tempfile::TempDir;

const OFFICES: &str = "--problem qap --instance offices.dat";
/// The identity costs 89, `1 2 0` 79, and its inverse 98.
const THREE: &str = "3\n\n0 1 2\n3 0 4\n5 6 0\n\n0 7 1\n2 0 9\n4 3 0\n";

fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("offices.dat"), include_str!("../../examples/offices.dat"))
        .unwrap();
    fs::write(folder.path().join("three.dat"), THREE).unwrap();
    folder
}

#[test]
fn an_answer_in_each_format_verifies_and_starts_a_search() {
    let folder = folder();
    let run = |arguments: String| qsolve_in(folder.path(), &arguments);
    for file in ["a.sln", "a.txt", "a.csv", "a.json", "a.npy"] {
        let solved = run(format!("{OFFICES} --max-steps 50 --seed 1 --json -o {file}")).exits(0);
        let cost = &solved.json()["cost"];
        let verdict = run(format!("verify {OFFICES} {file} --json")).exits(0).json();
        assert_eq!((&verdict["valid"], &verdict["cost"]), (&json!(true), cost), "{file}");
        let resumed = run(format!("{OFFICES} --from {file} --max-steps 1 --json")).exits(0);
        assert_eq!(&resumed.json()["start_cost"], cost, "{file}");
    }
    run(format!("{OFFICES} -o a.png")).exits(2).says("txt, csv, npy, json, sln");
}

#[test]
fn a_target_only_ends_the_run() {
    let folder = folder();
    let run = |flags: &str| qsolve_in(folder.path(), &format!("{OFFICES} --seed 3 {flags}"));
    let free = run("--max-steps 3000 --json").exits(0).json();
    assert_eq!(free["status"], "exhausted");
    let aimed = run(&format!("--target {} --json", free["cost"])).exits(0).json();
    assert_eq!((&aimed["status"], &aimed["solution"]), (&json!("solved"), &free["solution"]));
    run("--target 1 --max-steps 100").exits(3).prints("facility  1  2  3");
}

#[test]
fn the_strategies_run_with_true_deltas_alone_and_in_a_race() {
    let folder = folder();
    let limits = "--check-deltas --max-evaluations 20000 --seed 1";
    for lineup in ["", "--walkers 2", "--race", "-s tabu:sample=all,tenure=n,overdue=1"] {
        qsolve_in(folder.path(), &format!("{OFFICES} {lineup} {limits}")).exits(0);
    }
}

#[test]
fn verify_judges_each_file_and_exits_as_the_worst() {
    let folder = folder();
    for (name, text) in [
        ("good.sln", "3 89\n1 2 3\n"),
        ("inverse.sln", "3 79\n3 1 2\n"),
        ("wrong.sln", "3 90\n1 2 3\n"),
        ("twice.sln", "3 89\n1 2 2\n"),
        ("short.sln", "3 89\n1 2\n"),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let verify = |arguments: &str| {
        qsolve_in(folder.path(), &format!("verify --problem qap --instance three.dat {arguments}"))
    };
    verify("good.sln").exits(0).prints("valid: qap of size 3, cost 89");
    verify("inverse.sln").exits(0).prints("cost 79").says("the inverse is taken");
    verify("wrong.sln").exits(1).prints("the stated cost is 90, but the ordering costs 89");
    verify("good.sln --target 88").exits(1).prints("above the target of 88");
    verify("'1 2 0'").exits(0).prints("cost 79");
    verify("'0 1 1'").exits(1).prints("1 is there twice");
    verify("'0 1 2 3 4 5'").exits(2).says("3 numbers, not 6");
    verify("'0 1'").exits(2).says("3 numbers, not 2");
    verify("short.sln good.sln").exits(2).says("short.sln").prints("good.sln");
    let verdicts = verify("good.sln wrong.sln twice.sln --json").exits(1).json_lines();
    let field = |name: &str| json!(verdicts.iter().map(|it| &it[name]).collect::<Vec<_>>());
    assert_eq!(field("valid"), json!([true, false, false]));
    assert_eq!(field("cost"), json!([89, 89, null]));
    assert_eq!(verdicts[2]["faults"], json!(["2 is there twice"]));
}

fn qaplib_instance(name: &str) -> String {
    format!("--problem qap --instance '{}'", data(&format!("qap/{name}.dat")).display())
}

fn best_known() -> Vec<(String, u64)> {
    let table = fs::read_to_string(data("qap/best-known.tsv")).unwrap();
    let rows = table.lines().skip(1).filter_map(|line| line.split_once('\t'));
    rows.map(|(name, cost)| (name.to_owned(), cost.parse().unwrap())).collect()
}

#[test]
#[ignore = "needs QSOLVE_DATA"]
fn the_solutions_of_qaplib_have_their_stated_costs_but_for_one() {
    for (name, _) in best_known().into_iter().filter(|(name, _)| name != "esc8b") {
        let solution = data(&format!("qap/{name}.sln"));
        let text = fs::read_to_string(&solution).unwrap();
        let stated: u64 = text.split_whitespace().nth(1).unwrap().parse().unwrap();
        let (exit, cost) = if name == "kra32" { (1, 88_700) } else { (0, stated) };
        let ran =
            qsolve(&format!("verify {} '{}' --json", qaplib_instance(&name), solution.display()));
        assert_eq!(ran.exits(exit).json()["cost"], cost, "{name}");
    }
}

#[test]
#[ignore = "needs QSOLVE_DATA"]
fn the_default_strategy_comes_close_on_every_kind_of_instance() {
    for (name, best) in best_known() {
        let limits = format!("--target {best} --max-steps 200000 --seed 1 --json");
        let cost = &qsolve(&format!("{} {limits}", qaplib_instance(&name))).json()["cost"];
        let slack = if name == "chr25a" { 1.1 } else { 1.02 };
        assert!((best..=(best as f64 * slack) as u64).contains(&cost.as_u64().unwrap()), "{name}");
    }
}

/// Taillard's program takes about 1,100 steps, most of them before the first forced move.
#[test]
#[ignore = "needs QSOLVE_DATA"]
fn robust_tabu_search_leaves_the_trap_of_had16_as_soon_as_taillards_does() {
    let strategy = "tabu:sample=all,tenure=n,spread=0.1,ban=both,overdue=5";
    let batch =
        format!("batch {} -s {strategy} --target 3720 --runs 50 --json", qaplib_instance("had16"));
    let runs = qsolve(&batch).exits(0).json_lines();
    assert!(runs.iter().all(|run| run["status"] == "solved"));
    assert!(runs.iter().map(|run| run["steps"].as_u64().unwrap()).sum::<u64>() < 50 * 2200);
}
