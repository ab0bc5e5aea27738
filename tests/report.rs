//! `qsolve report`, end to end.
#![cfg(feature = "cli")]

mod common;

use std::fs;

use common::{Ran, fixture, qsolve, qsolve_fed, qsolve_in, shell};
use serde_json::{Value, json};
use tempfile::tempdir;

const MEASURE_PLOTS: &str = "<script>document.body.dataset.plots = \
    [...document.querySelectorAll('svg')].every(plot => plot.clientHeight > 200)</script>";

/// Records with just the fields that every run has, from (stop reason, evaluations).
fn records(n: u32, strategy: &str, runs: &[(&str, u32)]) -> String {
    let record = |(seed, &(stop, evaluations)): (usize, &(&str, u32))| {
        let solved = stop == "solved";
        let record = json!({
            "status": if solved { "solved" } else { "exhausted" }, "stop_reason": stop,
            "n": n, "strategy": strategy, "seed": seed, "conflicts": u8::from(!solved),
            "start_conflicts": 9, "steps": 1, "evaluations": evaluations, "restarts": 0,
            "seconds": 1.0 / f64::from(evaluations), "verified": solved,
        });
        format!("{record}\n")
    };
    runs.iter().enumerate().map(record).collect()
}

/// Twenty solved runs, of `least` evaluations and up.
fn solved(n: u32, strategy: &str, least: u32) -> String {
    records(n, strategy, &(least..least + 20).map(|cost| ("solved", cost)).collect::<Vec<_>>())
}

fn report(records: &str, flags: &str) -> Ran {
    qsolve_fed(&format!("report - {flags}"), records.as_bytes())
}

fn column(ran: Ran, field: &str) -> Vec<Value> {
    ran.exits(0).json_lines().iter().map(|row| row[field].clone()).collect()
}

#[test]
fn no_unsolved_run_is_dropped() {
    let runs = records(8, "a", &[("solved", 10), ("solved", 30), ("evaluation_limit", 100)]);
    let row = report(&runs, "--json").exits(0).json();
    let counts = ["runs", "solved", "censored", "failed"].map(|field| row[field].as_u64().unwrap());
    assert_eq!(counts, [3, 2, 1, 0]);
    assert_eq!(row["ert_evaluations"], 70.0);
    assert_eq!(row["median_evaluations"], 30.0);
    assert_eq!(row["q90_evaluations"], Value::Null);
    assert!((row["par10_evaluations"].as_f64().unwrap() - 346.67).abs() < 0.005);
}

#[test]
fn par10_charges_ten_times_the_limit_where_there_is_one() {
    let runs = records(8, "a", &[("solved", 10), ("local_minimum", 5)]);
    let limited = runs.replace('{', "{\"max_evaluations\":1000,");
    assert_eq!(report(&limited, "--json").json()["par10_evaluations"], 5005.0);
    let mixed = limited + &solved(8, "a", 1);
    report(&mixed, "").exits(2).says("line 3: a run of a on N = 8 had other limits");
}

#[test]
fn the_ranking_says_when_a_difference_is_not_significant() {
    let runs = solved(8, "slow", 500) + &solved(8, "near", 11) + &solved(8, "best", 10);
    assert_eq!(column(report(&runs, "--json"), "strategy"), ["best", "near", "slow"]);
    assert_eq!(column(report(&runs, "--json"), "rank"), [1, 1, 3]);
    assert_eq!(column(report(&runs, "--json --by seconds"), "strategy")[0], "slow");
    report(&runs, "").prints("1=").prints("not significant");
    report(&runs, "--format html").prints("no significant difference: <b>best</b> and <b>near</b>");
}

#[test]
fn growth_is_the_power_of_n() {
    let runs = [10, 100, 1000].map(|n| records(n, "a", &[("solved", 3 * n * n)])).concat();
    report(&runs, "").exits(0).prints("N^2.00");
}

#[test]
fn a_run_given_twice_counts_once() {
    let twice = report(&solved(8, "a", 1).repeat(2), "--json").says("left out: 20");
    assert_eq!(twice.json()["runs"], 20);
}

#[test]
fn every_file_of_version_1_gives_the_same_report() {
    let of = |name| qsolve(&format!("report '{}' --json", fixture(name).display())).exits(0);
    assert_eq!(of("records-v1.csv").stdout, of("records-v1.jsonl").stdout);
    assert_eq!(of("records-v1-resaved.csv").stdout, of("records-v1.jsonl").stdout);
    assert_eq!(
        column(of("records-v1.csv"), "mean_unsolved_generated"),
        [Value::Null, json!(1450.0)]
    );
}

#[test]
fn only_tree_searches_are_ranked_by_nodes() {
    let tree = solved(8, "tree", 1).replace('{', "{\"generated\":70,\"expanded\":30,");
    report(&tree, "--by expanded").exits(0).prints("Ranked by nodes expanded").prints("70");
    report(&(tree + &solved(8, "local", 1)), "--by expanded")
        .exits(2)
        .says("'local' counts no nodes");
}

#[test]
fn labels_stay_text_in_every_format() {
    let label = "=1|<script>\u{1b}";
    let runs = solved(8, label, 1) + &solved(9, label, 1) + &solved(9, "b", 90);
    for format in ["html", "svg", "md"] {
        let shown = report(&runs, &format!("--format {format}")).exits(0).prints("&lt;script");
        assert!(!shown.stdout.contains("<script") && !shown.stdout.contains('\u{1b}'));
    }
    report(&runs, "--format md").prints("=1\\|");
    report(&runs, "--format csv").prints(",'=1|<script>");
    assert!(!report(&runs, "").exits(0).stdout.contains('\u{1b}'));
}

#[test]
#[ignore = "needs Chromium"]
fn the_page_holds_its_plots_and_needs_nothing_else() {
    let folder = tempdir().unwrap();
    let batch = "batch --n 1,3,20,50 -s min-conflicts:start=random -s backtrack -o runs.csv";
    qsolve_in(folder.path(), batch).exits(0);
    qsolve_in(folder.path(), "report runs.csv -o report.html").exits(0).prints("ERT");
    let page = fs::read_to_string(folder.path().join("report.html")).unwrap();
    for title in ["Expected evaluations", "Expected time", "Runs solved", "Fewest conflicts"] {
        assert!(page.contains(title), "no plot called {title}");
    }
    assert!(["src=", "<link", "url(", "NaN"].iter().all(|stray| !page.contains(stray)));
    let shown = common::page_in_browser(folder.path(), &(page + MEASURE_PLOTS));
    assert!(shown.contains("data-plots=\"true\""), "a plot has no room in {shown}");
}

#[test]
fn a_wrong_request_changes_nothing() {
    let folder = tempdir().unwrap();
    let files = [
        ("runs.json", solved(8, "a", 1)),
        ("bad.json", solved(8, "a", 1) + "{]\n"),
        ("none.json", String::new()),
    ];
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    let refused = |arguments| qsolve_in(folder.path(), arguments).exits(2);
    refused("report bad.json -o report.html").says("bad.json, line 21");
    refused("report none.json -o report.html").says("no records");
    refused("report runs.json -o report.pdf").says("--format");
    refused("report runs.json -o ./runs.json").says("holds the records");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), files.len());
    assert_eq!(fs::read_to_string(folder.path().join("runs.json")).unwrap(), files[0].1);
}

#[test]
fn more_records_than_memory_holds_are_refused() {
    let folder = tempdir().unwrap();
    let endless = format!(
        "ulimit -v 40000; seq -f '{}' 1e9 | qsolve report - --threads 1 -o report.html",
        records(8, "a", &[("solved", 1)]).trim().replace("\"seed\":0", "\"seed\":%.0f")
    );
    shell(folder.path(), &endless).exits(4).says("not enough memory");
}
