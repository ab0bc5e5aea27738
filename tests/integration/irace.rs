//! `qsolve irace`, called as irace calls it.

use std::fs;

use crate::common::{qsolve, qsolve_in};

/// The cost and the time that a call prints. irace takes anything on standard error for a failure.
fn answer(arguments: &str) -> [f64; 2] {
    let ran = qsolve(&format!("irace {arguments}")).exits(0);
    assert_eq!(ran.stderr, "");
    let numbers: Vec<f64> =
        ran.stdout.split_whitespace().map(|word| word.parse().unwrap()).collect();
    assert!(numbers[1] > 0.0, "irace refuses a time of zero");
    numbers.try_into().unwrap()
}

fn cost(arguments: &str) -> f64 {
    answer(arguments)[0]
}

#[test]
fn the_cost_is_the_evaluations_of_that_very_run() {
    let run = qsolve("--n 60 --seed 42 -s hill-climb:start=random,pick=first --json").json();
    let expected = run["evaluations"].as_f64().unwrap();
    assert_eq!(cost("-s hill-climb:start=random 1 1 42 60 --pick first"), expected);
    assert_eq!(cost("1 1 42 60 --pick=first --strategy hill-climb --start random"), expected);
}

#[test]
fn an_unsolved_run_costs_ten_times_its_limit() {
    assert_eq!(cost("-s annealing --max-evaluations 50 1 1 42 1000"), 500.0);
    assert_eq!(cost("1 1 42 100 -s hill-climb --textbook --max-steps 2"), 20.0);
}

#[test]
fn with_a_bound_the_cost_is_time_and_the_penalty_is_left_to_irace() {
    let [solved, time] = answer("1 1 42 300 600");
    assert_eq!(solved, time);
    // irace passes a bound of 0.026000000000000002 so, and penalises no cost below that.
    let [unsolved, time] = answer("-s genetic:textbook 1 1 42 300 0.026");
    assert!((0.026_000_000_000_01..0.026_01).contains(&unsolved) && time == 0.026);
    assert_eq!(cost("-s hill-climb:textbook --max-steps 2 1 1 42 300 600"), 600.000_001);
}

#[test]
fn an_instance_may_be_a_file_and_a_proof_is_a_success() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("corner.txt"), "Q...\n....\n....\n....\n").unwrap();
    let ran = qsolve_in(folder.path(), "irace -s backtrack --max-steps 1000 1 1 42 corner.txt");
    assert!(ran.exits(0).stdout.split(' ').next().unwrap().parse::<u32>().unwrap() < 1000);
}

#[test]
fn a_wrong_scenario_stops_the_tuning_with_its_cause() {
    qsolve("irace -s annealing 1 1 42 8 --coolng 0.9").exits(2).says("did you mean 'cooling'");
    qsolve("irace -s annealing 1 1 42 8 --cooling 0.9 7").exits(2).says("expected --KEY VALUE");
    qsolve("irace 1 1 42 8 soon").exits(2).says("BOUND");
}

#[test]
fn the_time_is_above_zero_under_any_bound() {
    assert_eq!(answer("1 1 1 8 1e-12"), [1.001e-6, 1e-9]);
}
