//! Ranks, intervals and the sentences that explain them.

use serde_json::{Value, json};
use tempfile::tempdir;

use super::made_up::{column, knapsacks, records, report, solved, with};
use crate::common::qsolve_in;

fn with_other_seeds(records: &str) -> String {
    with(records, |record| json!({"seed": record["seed"].as_u64().unwrap() + 1000}))
}

#[test]
fn the_ranking_says_when_a_difference_is_not_significant() {
    let near = with_other_seeds(&solved(8, "near", 11));
    let runs = solved(8, "slow", 500) + &near + &solved(8, "best", 10);
    assert_eq!(column(report(&runs, "--json"), "strategy"), ["best", "near", "slow"]);
    assert_eq!(column(report(&runs, "--json"), "rank"), [1, 2, 3]);
    assert_eq!(column(report(&runs, "--json"), "told_apart_from_best"), [false, false, true]);
    assert_eq!(column(report(&runs, "--json --by seconds"), "strategy")[0], "slow");
    report(&runs, "").prints("2≈").prints("not significant");
    report(&runs, "--format html").prints("but <b>near</b> cannot be told apart from it");
}

#[test]
fn runs_on_the_same_seeds_are_paired() {
    let runs = solved(8, "best", 10) + &solved(8, "near", 11);
    let near = &report(&runs, "--json").exits(0).json_lines()[1];
    assert_eq!([&near["rank"], &near["paired"]], [&json!(2), &json!(true)]);
    assert_eq!(near["p_value"], 0.5_f64.powi(19));
    assert!((near["effect_size"].as_f64().unwrap() - 180.5 / 400.0).abs() < 1e-12);
    report(&runs, "--format html").prints("by a significant margin").prints("45.1%");
}

#[test]
fn a_significant_margin_is_one_over_every_other_strategy() {
    let runs =
        solved(8, "best", 10) + &solved(8, "second", 50) + &records(8, "once", &[("solved", 900)]);
    let page = report(&runs, "--format html").exits(0).prints("too few runs to tell once");
    assert!(!page.stdout.contains("significant margin"));
}

#[test]
fn many_small_batches_give_the_interval_of_one_large_batch() {
    let lengths: Vec<_> = (0..200).map(|run| ("solved", 700 + run * run * 37 % 701)).collect();
    let interval = |runs_in_batch: u64| {
        let numbered =
            |record: &Value| json!({"run": record["seed"].as_u64().unwrap() % runs_in_batch});
        let row = report(&with(&records(8, "a", &lengths), numbered), "--json").exits(0).json();
        ["_low", "", "_high"].map(|end| row[format!("ert_evaluations{end}")].as_f64().unwrap())
    };
    let [low, ert, high] = interval(2);
    assert_eq!(interval(200), [low, ert, high]);
    // Lengths spread evenly over 700 have a standard deviation of 202, and their mean one of 14.3.
    assert!(
        [ert - low, high - ert].iter().all(|reach| (26.0..33.0).contains(reach)),
        "{low} {high}"
    );
}

#[test]
fn a_far_slower_strategy_comes_last_or_the_report_says_that_runs_are_too_few() {
    let rows = |runs: u32| {
        let cell = |name: &str, least: u32| {
            let lengths: Vec<_> = (0..runs).map(|run| ("solved", least + run * 97 % 500)).collect();
            records(1000, name, &lengths)
        };
        let variants: String = (1..=24).map(|k| cell(&format!("m:sample={k}"), 5000 + k)).collect();
        report(&(variants + &cell("beam", 121_000)), "--json").exits(0).json_lines()
    };
    let beam = &rows(10)[24];
    assert_eq!([&beam["strategy"], &beam["rank"]], [&json!("beam"), &json!(25)]);
    let warning = rows(4)[24]["warnings"][0].as_str().unwrap().to_owned();
    assert!(warning.contains("too few runs") && warning.contains("at least 8 runs"), "{warning}");
}

#[test]
fn solving_none_is_apart_from_solving_eight() {
    let cell = |name, successes: u32| {
        let run = |run: u32| {
            if run < successes { ("solved", 100 + run) } else { ("evaluation_limit", 500) }
        };
        records(8, name, &(0..20).map(run).collect::<Vec<_>>())
    };
    let runs = cell("none", 0) + &cell("eight", 8);
    assert_eq!(column(report(&runs, "--json"), "rank"), [1, 2]);
    report(&runs, "--format html").prints("<b>eight</b> solves 8 of 20 runs");
}

#[test]
fn different_budgets_are_compared_at_the_common_one() {
    let limited =
        |records: String, limit: u32| with(&records, |_| json!({"max_evaluations": limit}));
    let run = |run: u32| if run < 8 { ("solved", 50 + run) } else { ("evaluation_limit", 100) };
    let short = limited(records(8, "short", &(0..20).map(run).collect::<Vec<_>>()), 100);
    let runs = limited(solved(8, "long", 500), 10_000) + &short;
    let rows = report(&runs, "--json").exits(0).json_lines();
    assert_eq!(
        [&rows[1]["strategy"], &rows[1]["rank"], &rows[1]["solved"]],
        [&json!("long"), &json!(2), &json!(20)]
    );
    assert!(rows[0]["warnings"][0].as_str().unwrap().contains("common budget of 100 evaluations"));
    report(&runs, "").prints("Warning: The budgets differ").prints("0/20");
    report(&runs, "--format html").prints("The budgets differ");
}

#[test]
fn the_rank_follows_the_ert_and_the_page_says_if_single_runs_tell_otherwise() {
    let folder = tempdir().unwrap();
    let plan = concat!(env!("CARGO_MANIFEST_DIR"), "/plans/eight-queens.toml");
    qsolve_in(folder.path(), &format!("batch '{plan}' --runs 2000 -o runs.jsonl")).exits(0);
    qsolve_in(folder.path(), "report runs.jsonl --format html")
        .exits(0)
        .prints("moves=swap</b> is best in expected evaluations")
        .prints("told apart by the interval of its average");
    let rows = qsolve_in(folder.path(), "report runs.jsonl --json").json_lines();
    assert!(rows.iter().map(|row| row["ert_evaluations"].as_f64()).is_sorted());
    assert!(rows.iter().zip(1..).all(|(row, place)| row["rank"] == place));

    let length = |run: u32| ("solved", if run < 36 { 10 + run } else { 13_000 });
    let steady = Vec::from_iter((0..40).map(|run| ("solved", 935 + run)));
    let runs =
        records(8, "noisy", &Vec::from_iter((0..40).map(length))) + &records(8, "steady", &steady);
    assert_eq!(column(report(&runs, "--json"), "strategy"), ["steady", "noisy"]);
    report(&runs, "--format html")
        .prints("2≈")
        .prints("<b>noisy</b> tends to do better than one of");
}

#[test]
fn instances_give_mean_ranks_and_friedmans_test() {
    let instance = |index: i32| {
        let (name, b) = (format!("{index}.dat"), if index == 0 { 900 } else { 1100 });
        [("a", 1000), ("b", b), ("c", 1200)]
            .map(|(s, least)| knapsacks(&name, s, least..least + 5))
            .concat()
    };
    let runs: String = (0..8).map(instance).collect();
    let rows = report(&runs, "--json").exits(0).json_lines();
    assert_eq!([3, 4, 5].map(|row| rows[row]["mean_rank"].as_f64().unwrap()), [1.125, 1.875, 3.0]);
    assert!(rows[0]["friedman_p_value"].as_f64().unwrap() < 0.001);
    report(&runs, "--format html")
        .prints("<b>a</b> has the best mean rank")
        .prints("<b>c</b> is significantly behind");
}

#[test]
fn no_critical_difference_is_stated_that_cannot_be_reached() {
    let run = |instance, index: i32| {
        let least = 100 + index * (if instance == "a" { 7 } else { 1 }) % 19;
        knapsacks(instance, &format!("s{index}"), least..least + 2)
    };
    let runs = ["a", "b", "c"].map(|it| (1..=18).map(|index| run(it, index)).collect::<String>());
    report(&runs.concat(), "").prints("On 3 instances, no two mean ranks differ significantly");
}

#[test]
fn a_target_is_stated_wherever_runs_are_called_solved() {
    let aimed = |instance, target: u32| {
        let is_reached = json!({"target": target, "status": "solved", "stop_reason": "solved"});
        with(&knapsacks(instance, "a", 1000..1005), |_| is_reached.clone())
    };
    for format in ["txt", "md", "tex", "html", "svg"] {
        report(&aimed("x", 1234), &format!("--format {format}")).prints("1,234");
    }
    report(&(aimed("x", 1234) + &aimed("y", 4321)), "").prints("target").prints("4,321");
}

#[test]
fn walkers_gain_what_the_shortest_of_their_runs_would() {
    let lengths: Vec<_> = (1..=999).map(|length| ("solved", length)).collect();
    let runs = records(8, "a", &lengths);
    let row = report(&runs, "--json").exits(0).json();
    // The least of k of the numbers below 1,000 is 1,000 / (k + 1) on average.
    for walkers in [2, 8, 64] {
        let factor = row[format!("speedup_{walkers}")].as_f64().unwrap();
        assert!((factor - f64::from(walkers + 1) / 2.0).abs() < 1e-6, "{walkers}: {factor}");
    }
    report(&runs, "").prints("32.5x");
}
