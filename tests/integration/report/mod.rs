//! `qsolve report`, end to end.

mod browser;
mod costs;
mod figures;
mod made_up;
mod ranking;

use std::fs;

use crate::common::folder::Folder;
use crate::common::{command, fixture, qsolve, qsolve_in, shell};
use made_up::{column, records, report, solved};
use serde_json::{Value, json};
use tempfile::tempdir;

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
    report(&mixed, "").exits(2).says("line 3: the run with seed 0 of a on N = 8 had other limits");
}

#[test]
fn growth_is_the_power_of_n() {
    let runs = [10, 100, 1000].map(|n| records(n, "a", &[("solved", 3 * n * n)])).concat();
    report(&runs, "").exits(0).prints("N^2.00");
}

#[test]
fn a_run_given_twice_counts_once_if_it_agrees() {
    report(&(solved(8, "a", 1) + &solved(8, "a", 500)), "").exits(2).says("different results");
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
    let label = "=1|<marquee>\u{1b}\u{fffe}";
    let runs = solved(8, label, 1) + &solved(9, label, 1) + &solved(9, "b", 90);
    for format in ["html", "svg", "md"] {
        let shown = report(&runs, &format!("--format {format}")).exits(0).prints("&lt;marquee");
        assert!(
            !shown.stdout.contains("<marquee") && !shown.stdout.contains(['\u{1b}', '\u{fffe}'])
        );
    }
    report(&runs, "--format md").prints("=1\\|");
    report(&runs, "--format tex").prints(r"=1\textbar{}\textless{}marquee\textgreater{}??");
    let commands = report(&solved(8, r"[\input{x}%$&#_^~--", 1), "--format tex");
    commands
        .prints(r"{[}\textbackslash{}input\{x\}\%\$\&\#\_\textasciicircum{}\textasciitilde{}-{}-");
    report(&runs, "--format csv").prints(",'=1|<marquee>");
    assert!(!report(&runs, "").exits(0).stdout.contains('\u{1b}'));
}

#[test]
fn tables_fit_the_terminal_and_say_the_shared_part_of_names_once() {
    let folder = tempdir().unwrap();
    let batch = "batch --n 8,64 -s 'hill-climb:textbook,restarts=0,sideways=0|100' \
                 -s hill-climb:textbook,restarts=0,pick=weighted,moves=swap --runs 20 -o runs.jsonl";
    for (arguments, columns) in [(batch, 80), ("report runs.jsonl", 80), ("report runs.jsonl", 50)]
    {
        let mut qsolve = command(arguments);
        qsolve.current_dir(folder.path()).env("COLUMNS", columns.to_string());
        let text = crate::common::Ran::from(qsolve.output().unwrap())
            .exits(0)
            .prints("ERT: ")
            .prints("PAR10: ")
            .stdout;
        assert!(text.lines().all(|line| line.chars().count() <= columns), "{text}");
        assert_eq!(text.matches("restarts=0").count(), 1, "{text}");
    }
}

#[test]
fn only_keeps_the_strategies_that_it_names() {
    let runs = ["tabu:tenure=1", "tabu:tenure=2", "beam", "genetic"].map(|name| solved(8, name, 1));
    let kept = column(report(&runs.concat(), "--json --only TABU --only bea"), "strategy");
    assert_eq!(kept, ["beam", "tabu:tenure=1", "tabu:tenure=2"]);
    report(&runs.concat(), "--only annealing")
        .exits(2)
        .says("no strategy's name holds 'annealing'");
}

#[test]
fn runs_of_two_engines_stand_apart_with_a_warning() {
    let of_engine = |engine: u32| {
        solved(8, "a", 1).replace('{', &format!("{{\"engine\":{engine},\"run\":{engine},"))
    };
    let rows = report(&(of_engine(1) + &of_engine(2)), "--json").exits(0).json_lines();
    assert_eq!([&rows[0]["runs"], &rows[1]["runs"]], [20, 20]);
    assert!(rows[0]["warnings"][0].as_str().unwrap().contains("engine versions 1 and 2"));
    assert_eq!(report(&of_engine(1), "--json").json()["warnings"], json!([]));
}

#[test]
fn two_instances_of_one_name_are_not_pooled() {
    let of = |name, hash| {
        solved(8, name, 1)
            .replace('{', &format!("{{\"instance\":\"a\",\"instance_hash\":\"{hash}\","))
    };
    report(&(of("a", "h1") + &of("b", "h2")), "").exits(2).says("line 21").says("other contents");
}

#[test]
fn a_batch_that_outgrows_its_table_still_counts_every_run() {
    qsolve("batch --n 4 -s min-conflicts --runs 10500")
        .exits(0)
        .prints("10,500/10,500")
        .prints("the first 10,000 runs");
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
    refused("report runs.json --figures bad.json").says("takes a folder");
    refused("report bad.json --figures figures").says("line 21");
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

#[test]
fn standard_output_by_any_name_gets_one_format() {
    let report = format!("report '{}' --format csv", fixture("records-v2.jsonl").display());
    let named = qsolve(&format!("{report} -o /dev/stdout")).exits(0);
    assert_eq!(named.stdout, qsolve(&report).stdout);
    let as_json = qsolve(&format!("{report} --json")).exits(0).says("--json overrides --format");
    assert!(!as_json.json_lines().is_empty());
}

#[test]
fn a_size_of_zero_is_left_out_of_the_growth() {
    let folder = Folder::new();
    let sized = |n| records(n, "a", &[("solved", 10 * n.max(1))]);
    folder.write("runs.jsonl", [0, 8, 16].map(sized).concat());
    for format in ["txt", "html"] {
        let ran = folder.qsolve(&format!("report runs.jsonl --format {format}")).exits(0);
        assert!(!ran.prints("N^1.00").stdout.contains("NaN"));
    }
}

#[test]
fn a_measure_is_named_in_any_spelling() {
    for name in ["Seconds", "TIME"] {
        let line = format!("report '{}' --by {name}", fixture("records-v1.jsonl").display());
        qsolve(&line).exits(0).prints("time");
    }
}

#[test]
fn the_table_of_winners_and_the_finding_compare_by_the_same_statistic() {
    let unsolved = |n| records(n, "b", &[("evaluation_limit", 100); 20]);
    let folder = Folder::new();
    folder.write("runs.jsonl", [8, 9].map(|n| solved(n, "a", 10) + &unsolved(n)).concat());
    let ran = folder.qsolve("report runs.jsonl --format html").exits(0);
    ran.prints("has an ERT of 19.5 evaluations").prints(
        "<th class=\"text\">b</th><td data-title=\"first&#39;s result\">ERT 19.5 evaluations<",
    );
}
