//! `backtrack` and `construct`, end to end.

use crate::common::{data, qsolve};

#[test]
fn a_board_is_the_same_at_any_thread_count() {
    let run = |threads| {
        let line = format!("--n 31 --toroidal --backtrack --seed 4 --json --threads {threads}");
        let result = qsolve(&line).exits(0).json();
        ["board", "steps", "evaluations", "generated"].map(|field| result[field].clone())
    };
    assert_eq!(run(1), run(3));
}

#[test]
fn a_board_without_a_completion_is_proved_impossible() {
    let result = qsolve("--n 6 --fix a1 --backtrack --json").exits(1).json();
    assert_eq!(result["status"], "impossible");
}

#[test]
fn a_search_that_a_limit_stops_proves_nothing() {
    for limit in ["--time-limit 50ms", "--max-steps 20000", "--max-evaluations 1e5"] {
        let result = qsolve(&format!("--n 997 --toroidal --backtrack --json {limit}")).exits(3);
        assert_eq!(result.json()["status"], "exhausted");
    }
}

#[test]
fn a_board_too_large_to_backtrack_on_is_refused_with_the_limit() {
    qsolve("--n 1e6 --backtrack").exits(2).says("1,000,000,000 squares");
}

#[test]
fn construct_is_named_in_its_result() {
    let result = qsolve("--n 100001 --toroidal -s construct --json").exits(0).json();
    assert_eq!((&result["strategy"], &result["verified"]), (&"construct".into(), &true.into()));
}

#[test]
#[ignore = "needs QSOLVE_DATA"]
fn no_verdict_differs_from_the_published_one() {
    let answers = std::fs::read_to_string(data("blocked/answers.tsv")).unwrap();
    let answers: Vec<Vec<&str>> =
        answers.lines().skip(1).map(|line| line.split('\t').collect()).collect();
    assert_eq!(answers.len(), 80);
    for answer in answers {
        let file = data("blocked").join(answer[0]);
        let line = format!("--instance '{}' --backtrack --seed 1 --json", file.display());
        let (code, status) = if answer[2] == "sat" { (0, "solved") } else { (1, "impossible") };
        assert_eq!(qsolve(&line).exits(code).json()["status"], status, "{}", answer[0]);
    }
}
