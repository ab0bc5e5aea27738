//! Comparisons are fair, and commands end, with no flag to say so.

use serde_json::Value;

use crate::common::folder::Folder;
use crate::common::qsolve;

/// No row and no column is empty, but there is no solution.
const IMPOSSIBLE: &str = "......\nx.....\nx.....\nx.....\nx.....\n......\n";
const OFFICES: &str = "--problem qap --instance examples/offices.dat";

fn starts(records: &[Value]) -> Vec<&str> {
    let mut starts = Vec::from_iter(records.iter().filter_map(|it| it["keys"]["start"].as_str()));
    starts.sort_unstable();
    starts.dedup();
    starts
}

#[test]
fn only_a_comparison_of_local_searches_starts_at_random() {
    for (strategies, expected) in [
        ("--min-conflicts --annealing", &["random"][..]),
        ("-s 'annealing:cooling=0.9|0.99'", &["random"]),
        ("", &["greedy"]),
        ("--annealing --backtrack", &["greedy"]),
        ("--min-conflicts --annealing --start greedy", &["greedy"]),
        ("--annealing -s annealing:start=random", &["greedy", "random"]),
    ] {
        let records = qsolve(&format!("batch --n 20 --runs 1 {strategies} --json")).json_lines();
        assert_eq!(starts(&records), expected, "{strategies}");
    }
}

#[test]
fn a_file_keeps_its_starts_as_it_grows() {
    for (first, expected) in [("", "greedy"), ("--start random", "random"), ("-s beam", "random")] {
        let folder = Folder::new();
        folder.qsolve(&format!("batch --n 20 --runs 2 -s tabu {first} -o a.jsonl")).exits(0);
        let grown =
            folder.json_lines("batch --n 20 --runs 2 -s tabu -s beam --genetic -o a.jsonl --json");
        assert_eq!((grown.len(), starts(&grown)), (6, vec![expected]), "{first}");
    }
}

#[test]
fn a_ranking_after_greedy_or_mixed_starts_says_so_first() {
    for (flags, opening) in [
        ("--annealing --start greedy", "The local searches had a greedy start"),
        ("-s annealing:start=greedy", "The starts are mixed: annealing:start=greedy had"),
        ("--annealing", "Every strategy has start=random"),
    ] {
        let folder = Folder::new();
        let batch = folder.qsolve(&format!("batch --n 50 -s tabu {flags} -o a.jsonl"));
        for ran in [batch, folder.qsolve("report a.jsonl")] {
            assert!(ran.stdout.starts_with(opening), "{ran:#?}");
        }
        if flags != "--annealing" {
            assert!(folder.qsolve("report a.jsonl --format md").stdout.starts_with(opening));
            let page = folder.qsolve("report a.jsonl --format html").stdout;
            assert!((Some(0)..page.find("<p class=\"verdict\">")).contains(&page.find(opening)));
            folder.qsolve("report a.jsonl --json").prints(opening);
        }
    }
}

#[test]
fn solving_batches_and_irace_all_settle_an_impossible_board() {
    let folder = Folder::new();
    folder.write("a.txt", IMPOSSIBLE);
    folder.qsolve("--instance a.txt").exits(1).prints("a complete search");
    let records = folder.json_lines("batch --instance a.txt --runs 2 --json");
    assert!(records.iter().all(|it| it["status"] == "impossible"));
    assert!(records.iter().all(|it| it["strategy"] == "min-conflicts+backtrack"));
    let told = folder.qsolve("irace 1 1 42 a.txt").exits(0).stdout;
    assert!(told.split(' ').next().unwrap().parse::<u64>().unwrap() < 100_000, "{told}");
}

#[test]
fn a_search_that_might_never_end_has_a_limit() {
    // Each of these ends by itself, at its first local minimum.
    let climb = "-s hill-climb:textbook,restarts=0 --json";
    for (instance, limit, value) in [
        ("--instance examples/blocked.txt", "max_evaluations", 100_007_000.0),
        (&format!("{OFFICES} --target 500"), "time_limit", 10.0),
        ("--problem costas --n 32", "max_idle", 10.0),
    ] {
        for command in ["", "batch --runs 1"] {
            let run =
                qsolve(&format!("{command} {instance} {climb}")).says("no limit given").json();
            assert_eq!(run[limit], value, "{command} {instance}");
        }
    }
    for instance in ["--n 8", "--problem costas --n 8", "--n 8 --fix a1 --backtrack"] {
        let run = qsolve(&format!("{instance} {climb}")).json();
        assert!(["max_evaluations", "time_limit", "max_idle"].iter().all(|it| run[it].is_null()));
    }
}

#[test]
fn max_idle_ends_a_run_whose_cost_has_stopped_falling() {
    for command in ["", "batch --runs 1"] {
        let run = qsolve(&format!("{command} {OFFICES} --max-idle 50ms --json")).exits(0).json();
        assert_eq!((&run["stop_reason"], &run["max_idle"]), (&"idle_limit".into(), &0.05.into()));
        assert!(run["time_limit"].is_null() && run["seconds"].as_f64() >= Some(0.05));
    }
}

#[test]
fn no_more_timed_runs_go_on_at_once_than_there_are_cores() {
    let cores = std::thread::available_parallelism().unwrap().get();
    let batch = format!("batch --n 8 --runs 2 --threads {}", cores + 3);
    qsolve(&format!("{batch} --time-limit 9")).exits(0).says(&format!("so {cores} go on at once"));
    assert!(!qsolve(&format!("{batch} --max-steps 9")).exits(0).stderr.contains("at once"));
}

#[test]
fn a_race_with_no_winner_ends_as_its_leader_did() {
    let stuck = "hill-climb:textbook,restarts=0";
    let race = format!("--n 60 -s {stuck} -s annealing:temperature=99,cooling=1 --start random");
    let run = qsolve(&format!("{race} --seed 1 --max-evaluations 1e6 --json")).exits(3).json();
    assert_eq!(run["entrants"][1]["stop_reason"], "evaluation_limit");
    assert_eq!(run["stop_reason"], "local_minimum");
}

#[test]
fn late_acceptance_keeps_its_history_in_proportion_to_the_problem() {
    let run = qsolve("--n 6 -s late-acceptance --seed 162664701767950 --json").exits(0).json();
    assert!(run["evaluations"].as_u64().unwrap() < 200_000, "{run}");
}

#[test]
fn a_time_limit_that_falls_while_tables_are_built_leaves_the_start() {
    let (folder, n) = (Folder::new(), 200);
    let entries: String = (0..2 * n * n).map(|at| format!("{} ", at * at % 97)).collect();
    folder.write("big.dat", format!("{n}\n{entries}"));
    let run = folder.qsolve("--problem qap --instance big.dat --time-limit 1us --json").json();
    assert_eq!((&run["stop_reason"], &run["evaluations"]), (&"time_limit".into(), &0.into()));
    assert_eq!(run["solution"].as_array().unwrap().len(), n);
}
