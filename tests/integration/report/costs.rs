//! Quality under a budget.

use std::fs;

use serde_json::{Value, json};
use tempfile::tempdir;

use super::made_up::{column, knapsacks, records, report, solved, with};
use crate::common::Ran;

fn two_strategies() -> String {
    knapsacks("data/Big.dat", "poor", 1100..1111) + &knapsacks("data/Big.dat", "good", 1000..1011)
}

fn with_best_known(contents: impl AsRef<[u8]>) -> Ran {
    let folder = tempdir().unwrap();
    let file = folder.path().join("best.txt");
    fs::write(&file, contents).unwrap();
    report(&two_strategies(), &format!("--json --best-known '{}'", file.display()))
}

#[test]
fn runs_without_a_target_are_ranked_by_cost() {
    let rows = report(&two_strategies(), "--json").exits(0).json_lines();
    let expected = json!({
        "problem": "knapsack", "strategy": "poor", "ranked_by": "cost", "rank": 2, "warnings": [],
        "best_cost": 1100.0, "median_cost": 1105.0, "mean_cost": 1105.0, "mean_gap": 10.5,
    });
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(&rows[1][field], value, "{field}");
    }
    let text = report(&two_strategies(), "").prints("Ranked by cost").prints("10.5%").stdout;
    assert!(!text.contains("conflicts") && !text.contains("solved"), "{text}");
}

#[test]
fn each_problem_of_a_mixed_report_is_ranked_by_what_suits_it() {
    let runs = two_strategies() + &solved(30, "good", 1);
    assert_eq!(column(report(&runs, "--json"), "ranked_by"), ["cost", "cost", "evaluations"]);
    assert_eq!(column(report(&runs, "--json --by cost"), "ranked_by"), ["cost"; 3]);
    report(&runs, "").prints("knapsack Big.dat").prints("queens N = 30");
}

#[test]
fn runs_that_solve_nothing_are_told_apart_by_their_cost() {
    let stuck = |name, conflicts: u32| {
        with(&records(8, name, &[("step_limit", 9); 10]), |_| json!({"conflicts": conflicts}))
    };
    let runs = stuck("far", 7) + &stuck("near", 1);
    assert_eq!(column(report(&runs, "--json"), "strategy"), ["near", "far"]);
    assert_eq!(column(report(&runs, "--json"), "rank"), [1, 2]);
    report(&runs, "").prints("Ranked by cost").prints("ranked by their costs");
    assert_eq!(column(report(&runs, "--json"), "ranked_by"), ["cost"; 2]);
}

#[test]
fn several_instances_get_a_table_of_gaps_under_short_names() {
    let runs = [("data/x/one.dat", 1000, 1100), ("data/y/two.dat", 2200, 2000)]
        .map(|(file, a, b)| knapsacks(file, "a", a..a + 11) + &knapsacks(file, "b", b..b + 11))
        .concat();
    report(&runs, "").prints("one           1,000  *0.50  10.50");
    report(&runs, "--format md")
        .prints("| two | 2,000 | 10.25 | **0.25** |")
        .prints("| mean |  | **5.38** |");
    report(&runs, "--format tex").prints(r"one & 1,000 & \textbf{0.50} & 10.50 \\");
    assert!(!report(&runs, "--format html").prints("<b>0.25</b>").stdout.contains("data/"));
}

#[test]
fn equal_costs_are_said_to_tell_nothing() {
    let runs = solved(8, "a", 1) + &solved(8, "b", 100);
    assert_eq!(column(report(&runs, "--json --by cost"), "mean_gap"), [0.0, 0.0]);
    report(&runs, "--by cost").prints("Every run ends at a cost of 0");
}

#[test]
fn a_gap_is_positive_above_a_negative_cost_too() {
    let runs = knapsacks("a", "a", -200..-179);
    assert_eq!(column(report(&runs, "--json"), "mean_gap"), [5.0]);
    assert!(!report(&runs, "--format html").exits(0).stdout.contains("NaN"));
}

#[test]
fn a_filter_changes_no_gap() {
    assert_eq!(column(report(&two_strategies(), "--json --only poor"), "mean_gap"), [10.5]);
}

#[test]
fn a_larger_budget_counts_only_as_far_as_the_common_one() {
    let longer = |_: &Value| json!({"max_evaluations": 9000, "evaluations": 9000, "curve": [[1, 2000], [800, 1400], [5000, 10]], "cost": 10});
    let runs = with(&knapsacks("a", "long", 0..11), longer) + &knapsacks("a", "short", 1000..1011);
    assert_eq!(column(report(&runs, "--json"), "strategy"), ["short", "long"]);
    assert_eq!(column(report(&runs, "--json"), "best_cost"), [1000.0, 10.0]);
    report(&runs, "").prints("1,400").prints("common budget");
}

#[test]
fn gaps_are_measured_from_the_best_known_cost() {
    let utf16: Vec<u8> = "\u{feff}big\t500\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: [&[u8]; 4] = [
        b"# instance\tcost\nother\t7\nbig\t500\n",
        b"\xef\xbb\xbfinstance,cost\r\nBig.dat,500.0,\r\n\r\n",
        b"data/Big.dat  5e2  # proved",
        &utf16,
    ];
    for file in files {
        assert_eq!(column(with_best_known(file), "mean_gap"), [101.0, 121.0]);
    }
}

#[test]
fn a_best_known_cost_that_is_missing_or_beaten_gets_a_warning() {
    with_best_known("other 7").exits(0).prints("gaps are to the best cost seen");
    with_best_known("big 1001").exits(0).prints("below the best known cost of 1001");
}

#[test]
fn a_damaged_file_of_best_known_costs_is_refused_by_its_line() {
    with_best_known("other 7\nbig\n").exits(2).says("best.txt, line 2").says("a name and a cost");
    with_best_known("big 500\nBIG 600\n").exits(2).says("line 2").says("already has the cost 500");
    with_best_known("other 7\nbig #N/A\n").exits(2).says("line 2");
    with_best_known("").exits(2).says("no costs");
}
