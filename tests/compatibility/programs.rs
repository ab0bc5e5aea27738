//! The release's four examples. Cargo.toml lists each as the example `released-NAME`.

use std::process::Command;

use crate::common::Ran;

/// Builds the example if it is out of date, and gives what it prints.
fn run(name: &str, arguments: &[&str]) -> String {
    let profile = if cfg!(debug_assertions) { "test" } else { "release" };
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["run", "--quiet", "--offline", "--profile", profile, "--example"]);
    cargo.arg(format!("released-{name}")).arg("--").args(arguments);
    Ran::from(cargo.output().unwrap()).exits(0).stdout
}

/// The last list in the text, which must be a permutation of `0..size`.
fn permutation(text: &str, size: i32) -> Vec<i32> {
    let list: Vec<i32> = serde_json::from_str(&text[text.rfind('[').unwrap()..]).unwrap();
    assert!(list.len() == size as usize && (0..size).all(|value| list.contains(&value)), "{text}");
    list
}

#[test]
fn the_examples_are_those_of_the_release() {
    for (source, checksum) in [
        (&include_bytes!("examples/assignment.rs")[..], 0xc7a0_4b4f),
        (include_bytes!("examples/costas.rs"), 0x11ae_9b7f),
        (include_bytes!("examples/own_strategy.rs"), 0xee5e_5128),
        (include_bytes!("examples/water_jugs.rs"), 0x2b31_3d76),
    ] {
        assert_eq!(crc32fast::hash(source), checksum);
    }
}

#[test]
fn costas_finds_an_array_with_no_repeated_vector() {
    let printed = run("costas", &["11"]);
    assert!(printed.starts_with("solved in"), "{printed}");
    let rows = permutation(&printed, 11);
    let mut vectors = std::collections::BTreeSet::new();
    for right in 0..rows.len() {
        for left in 0..right {
            assert!(vectors.insert((right - left, rows[right] - rows[left])), "{printed}");
        }
    }
}

#[test]
fn assignment_improves_on_each_strategy_s_start() {
    let printed = run("assignment", &[]);
    for name in ["hill-climb", "annealing", "beam", "genetic", "tabu"] {
        let costs = printed.lines().find_map(|line| line.strip_prefix(name)).expect(name);
        let (from, to) = costs.trim().split_once(" -> ").unwrap();
        assert!(to.parse::<u32>().unwrap() < from.parse().unwrap(), "{printed}");
    }
    permutation(&printed, 30);
}

#[test]
fn own_strategy_races_two_that_are_built_in() {
    let printed = run("own-strategy", &[]);
    let names: Vec<_> = printed.lines().flat_map(|line| line.split(' ').next()).collect();
    assert_eq!(names, ["late-acceptance", "annealing", "tabu"]);
    assert!(printed.contains("solved"), "{printed}");
}

#[test]
fn water_jugs_takes_seven_pours() {
    let printed = run("water-jugs", &[]);
    for order in ["bfs", "iddfs", "astar", "idastar"] {
        let line = printed.lines().find(|line| line.starts_with(order)).expect(order);
        assert_eq!(line.matches("], [").count(), 7, "{line}");
        assert!(line.ends_with("[4, 4, 0]]"), "{line}");
    }
}
