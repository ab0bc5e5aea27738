//! The same seed gives the same answer on any number of threads. The tests of each local search
//! and of backtrack check theirs.

use crate::common::{Ran, command, qsolve};
use serde_json::Value;
use tempfile::tempdir;

#[test]
fn threads_change_nothing_but_the_time() {
    // The first run of a puzzle builds its tables, and the others find them.
    let cache = tempdir().unwrap();
    for arguments in [
        "count -n 13 --block a1",
        "count -n 10 --list --fundamental",
        "dominate -n 9 --seed 3 --time-limit 1h",
        "dominate -n 30 --seed 3 --max-evaluations 1e5",
        "cube -n 4 --seed 3 --time-limit 1h",
        "cube -n 7 --seed 3 --max-steps 2000",
        "puzzle --random 4x3 --seed 3 --heuristic pattern-db",
        "puzzle --random 6x2 --seed 4",
        "puzzle --random 3x3 --seed 3 --compare --max-steps 3000",
        "puzzle --random 6x6 --seed 3 --in-stages",
        "-n 14 -s dfs --seed 3",
        "-n 8 -s bfs --seed 3",
        "-n 12 -s astar --seed 3 --max-steps 5000",
    ] {
        let answers = [1, 2, 5].map(|threads| {
            let mut run = command(&format!("{arguments} --json --threads {threads}"));
            let ran = Ran::from(run.env("XDG_CACHE_HOME", cache.path()).output().unwrap());
            let mut objects = ran.json_lines();
            assert!(!objects.is_empty(), "{arguments}: {ran:?}");
            objects.iter_mut().for_each(|object| drop(object["seconds"].take()));
            objects
        });
        assert!(answers.iter().all(|answer| *answer == answers[0]), "{arguments}: {answers:?}");
    }
}

#[test]
fn a_seed_past_what_a_double_holds_is_also_given_as_text() {
    for arguments in ["dominate -n 4", "cube -n 3", "puzzle --random 2x2"] {
        let ran = crate::common::qsolve(&format!("{arguments} --seed 18446744073709551615 --json"));
        assert_eq!(ran.exits(0).json()["seed_text"], "18446744073709551615");
    }
}

/// The whole result but its time, on one thread and on several.
#[track_caller]
fn assert_threads_agree(arguments: &str) -> Value {
    let [one, two, five] = [1, 2, 5].map(|threads| {
        let mut result = qsolve(&format!("{arguments} --json --threads {threads}")).json();
        result["seconds"].take();
        result
    });
    assert!(one == two && one == five, "{arguments}:\n{one}\n{two}\n{five}");
    one
}

#[test]
fn restarts_side_by_side_give_the_answer_the_counts_and_the_curve_of_one_thread() {
    let strategies = [
        "min-conflicts:patience=20",
        "gradient",
        "hill-climb",
        "hill-climb:textbook",
        "annealing:patience=50",
        "beam:patience=2",
        "genetic:patience=2",
        "tabu:patience=9",
        "adaptive:patience=30",
        "late-acceptance:patience=60",
        "iterated:patience=2",
        "iterated:population=3,directed=0.5",
    ];
    let problems = [
        "--problem costas --n 19",
        "--n 23 --toroidal --block a1",
        "--problem qap --instance examples/offices.dat",
    ];
    for (seed, strategy) in strategies.into_iter().enumerate() {
        for problem in problems {
            for limit in ["--max-evaluations 400001", "--max-steps 1501 --max-evaluations 3e6"] {
                assert_threads_agree(&format!("{problem} -s {strategy} {limit} --seed {seed}"));
            }
        }
    }
    for arguments in [
        "--problem costas --n 17",
        "--n 30 -s hill-climb:textbook",
        "--n 40 -s hill-climb:textbook,restarts=70",
    ] {
        assert!(
            assert_threads_agree(&format!("{arguments} --seed 2"))["restarts"].as_u64() > Some(2)
        );
    }
}
