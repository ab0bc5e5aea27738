//! The page of exercises gives the figures that its commands print, and its graph example works.

use std::process::Command;

use crate::common::{Ran, example, qsolve};

const TEACHING: &str = include_str!("../../../docs/teaching.md");

fn graph(arguments: &[&str]) -> Ran {
    Command::new(example("graph")).args(arguments).output().unwrap().into()
}

#[test]
fn hill_climbing_fails_as_often_as_the_page_says() {
    for keys in ["sideways=0", "sideways=100", "moves=swap", "pick=first"] {
        let row = TEACHING.lines().find(|line| line.contains(&format!("(`{keys}`)"))).unwrap();
        let stated: f64 = row.split(['|', '%']).nth(2).unwrap().trim().parse().unwrap();
        let batch = format!("batch --n 8 -s hill-climb:textbook,restarts=0,{keys} --runs 4000");
        let runs = qsolve(&format!("{batch} --seed 2 --json")).exits(0).json_lines();
        let failed = runs.iter().filter(|run| run["status"] != "solved").count() as f64 / 40.0;
        assert!((failed - stated).abs() < 3.0, "{keys}: {failed}%");
    }
}

#[test]
fn hill_climbing_with_restarts_takes_as_many_steps_as_the_page_says() {
    let [without, with] = [0, 100].map(|sideways| {
        let batch = format!("batch --n 8 --runs 1000 -s hill-climb:textbook,sideways={sideways}");
        let runs = qsolve(&format!("{batch} --seed 1 --json")).exits(0).json_lines();
        runs.iter().map(|run| run["steps"].as_f64().unwrap()).sum::<f64>() / 1000.0
    });
    let sentence = format!("a mean of {without:.0} steps, or {with:.0} with sideways moves");
    assert!(TEACHING.contains(&sentence), "{sentence}");
}

#[test]
fn the_graph_example_takes_states_in_the_textbook_order_and_refuses_a_wrong_list() {
    graph(&[])
        .exits(0)
        .prints("taken: s1 s2 s5 s6 s7 s3 s4 g\n")
        .prints("taken: s1 s2 s3 s4 s5 s6 g\n");
    graph(&["a: b; b: a; c", "a", "c"]).exits(0).prints("no path: impossible");
    graph(&["a: b", "a", "z"]).exits(2).says("no state z");
    graph(&["a b", "a", "b"]).exits(2).says("`a b`");
    graph(&["a=x: b", "a", "b"]).exits(2).says("h of a");
}
