//! `qsolve dominate` and `qsolve cube`, end to end.

use crate::common::{qsolve, shell};
use serde_json::Value;

/// The number of queens, and whether it is called optimal.
fn answer(arguments: &str) -> (u64, bool) {
    let result = qsolve(&format!("{arguments} --seed 1 --json")).exits(0).json();
    assert_eq!(result["queens"], result["squares"].as_array().unwrap().len());
    (result["queens"].as_u64().unwrap(), result["optimal"].as_bool().unwrap())
}

#[test]
fn the_fewest_covering_queens_are_proved_up_to_twelve() {
    for (n, fewest) in (1..).zip([1, 1, 1, 3, 3, 4, 4, 5, 5, 5, 5, 7]) {
        assert_eq!(answer(&format!("dominate --n {n} --time-limit 10m")), (fewest, true));
    }
}

#[test]
fn the_most_queens_in_a_cube_are_proved_up_to_six_and_for_full_cubes() {
    for (n, most) in [(1, 1), (2, 1), (3, 4), (4, 7), (5, 13), (6, 21), (11, 121), (13, 169)] {
        assert_eq!(answer(&format!("cube --n {n} --time-limit 10m")), (most, true));
    }
}

#[test]
fn past_a_proof_the_best_placement_is_not_called_optimal() {
    assert_eq!(answer("cube --n 7 --time-limit 1s"), (32, false));
    assert!(!answer("dominate --n 1000 --time-limit 1ms").1);
    qsolve("dominate --n 40 --time-limit 50ms")
        .exits(0)
        .prints("not proved optimal")
        .says("--json");
}

#[test]
fn a_seed_gives_one_placement_at_any_thread_count() {
    for job in ["dominate --n 11", "cube --n 5"] {
        let run = |threads| qsolve(&format!("{job} --seed 9 --json --threads {threads}")).json();
        assert_eq!(run(1)["squares"], run(3)["squares"]);
    }
}

#[test]
fn the_drawing_shows_the_squares_that_json_lists() {
    let drawing =
        qsolve("cube --n 3 --seed 2").exits(0).prints("4 queens in the 3 x 3 x 3 cube").stdout;
    let rows: Vec<Vec<&str>> =
        drawing.lines().map(|row| row.split_whitespace().collect()).collect();
    let squares = qsolve("cube --n 3 --seed 2 --json").json()["squares"].take();
    for [layer, row, column] in serde_json::from_value::<Vec<[usize; 3]>>(squares).unwrap() {
        assert_eq!(rows[row][3 * layer + column], "Q");
    }
}

#[test]
fn an_interrupt_still_gives_the_best_placement() {
    let line = "timeout --preserve-status 1 qsolve cube --n 9 --time-limit 10m --json";
    let result: Value = shell(&std::env::temp_dir(), line).exits(143).json();
    assert_eq!((&result["optimal"], &result["verified"]), (&false.into(), &true.into()));
}

#[test]
fn a_size_out_of_range_is_refused_with_the_range() {
    qsolve("dominate --n 0").exits(2).says("1,000");
    qsolve("cube --n 65").exits(2).says("64");
}

#[test]
fn a_counted_limit_gives_one_placement_at_any_thread_count() {
    for (job, reason) in [
        ("dominate --n 30 --max-steps 200", "step_limit"),
        ("dominate --n 14 --max-evaluations 5e5", "evaluation_limit"),
        ("cube --n 9 --max-evaluations 0", "evaluation_limit"),
    ] {
        let run = |threads| qsolve(&format!("{job} --seed 9 --json --threads {threads}")).json();
        let result = run(1);
        assert_eq!([&result["status"], &result["stop_reason"]], ["exhausted", reason]);
        assert_eq!(result["squares"], run(3)["squares"]);
    }
}

#[test]
fn a_placement_is_saved_as_printed_or_as_json() {
    let folder = tempfile::tempdir().unwrap();
    let run = |line| shell(folder.path(), line);
    let printed = run("qsolve cube --n 3 -o cube.txt").exits(0).says("Saved to cube.txt.");
    assert_eq!(run("cat cube.txt").stdout, printed.stdout);
    assert_eq!(run("qsolve dominate --n 5 -o 5.json >&2; cat 5.json").json()["status"], "solved");
    run("qsolve cube --n 3 -o cube.png").exits(2).says("not .png");
}

#[test]
fn a_grid_too_large_for_memory_is_refused() {
    for job in ["dominate --n 1000", "cube --n 64"] {
        let line = format!("ulimit -v 20000; qsolve {job} --threads 1");
        shell(&std::env::temp_dir(), &line).exits(4).says("not enough memory");
    }
}
