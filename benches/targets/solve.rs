//! The main job, and the local searches.

use std::fmt::Write;
use std::process::Command;

use qsolve::queens::Queens;
use qsolve::{Budget, Search};

use crate::measure::{baseline, faster, in_turns, peak_memory, qsolve, seconds, within};

const FAMILIES: [&str; 5] = ["min-conflicts", "hill-climb", "annealing", "beam", "genetic"];

fn on_two_threads(runs: usize, arguments: &str) -> f64 {
    seconds(runs, qsolve(&format!("{arguments} --threads 2")))
}

pub(crate) fn main_job() {
    let solve = |n: f64, threads| qsolve(&format!("--n {n:e} --threads {threads}"));
    for (n, runs, at_least) in [(1e6, 41, 3.0), (1e7, 5, 10.0)] {
        let [time, reference] = in_turns(runs, [&|| solve(n, 2), &|| baseline("solve", n as u64)]);
        faster(&format!("N = {n:e}"), time, reference, at_least);
    }
    let [two, one] = in_turns(7, [&|| solve(1e8, 2), &|| solve(1e8, 1)]);
    faster("N = 1e8", two, seconds(1, baseline("solve", 100_000_000)), 15.0);
    faster("N = 1e8, 2 threads against 1", two, one, 1.5);
    for (n, runs) in [(1e6, 41), (1e8, 7)] {
        let floor = seconds(runs, baseline("floor", n as u64));
        within(
            &format!("N = {n:e} against writing the answer"),
            seconds(runs, solve(n, 2)),
            floor,
            1.5,
        );
    }
    report_memory(1e8, "greedy", 5.5);
}

pub(crate) fn billion() {
    let (billion, tenth) = (on_two_threads(3, "--n 1e9"), on_two_threads(5, "--n 1e8"));
    within("N = 1e9 against 10 times N = 1e8", billion, 10.0 * tenth, 1.5);
    report_memory(1e9, "greedy", 5.5);
}

fn report_memory(n: f64, start: &str, at_most: f64) {
    if let Some(bytes) = peak_memory(&qsolve(&format!("--n {n:e} --start {start} --threads 2"))) {
        println!("N = {n:e} holds {:.2} bytes a queen, target {at_most}", bytes / n);
    }
}

pub(crate) fn strategies() {
    let reference = seconds(21, baseline("solve", 1_000_000));
    let flags = || FAMILIES.into_iter().chain(["race"]);
    for flag in flags() {
        within(
            &format!("N = 1e6, --{flag}"),
            on_two_threads(9, &format!("--n 1e6 --{flag}")),
            reference,
            10.0,
        );
    }
    let larger_reference = seconds(3, baseline("solve", 10_000_000));
    for flag in flags() {
        within(
            &format!("N = 1e7, --{flag}"),
            on_two_threads(3, &format!("--n 1e7 --{flag}")),
            larger_reference,
            10.0,
        );
    }
    let [race, alone] =
        in_turns(7, [&|| qsolve("--n 1e7 --race --threads 2"), &|| qsolve("--n 1e7 --threads 2")]);
    within("N = 1e7, --race against min-conflicts", race, alone, 2.0);
    within("N = 1e6, half given, reading included", completion(), reference, 20.0);
    evaluation_rates();
}

fn from_random(n: f64, strategy: &str, threads: usize) -> Command {
    qsolve(&format!("--n {n:e} {strategy} --start random --threads {threads}"))
}

/// Repairs from random starts, where the strategy does all the work.
pub(crate) fn random_starts() {
    let at_a_million = [("min-conflicts", 1.0), ("beam", 25.0), ("genetic", 25.0)];
    let at_ten_million = [
        ("min-conflicts", 0.5),
        ("gradient", 1.5),
        ("hill-climb", 1.5),
        ("annealing", 1.5),
        ("beam", 15.0),
        ("genetic", 15.0),
    ];
    for (n, runs, targets) in [(1e6, 9, &at_a_million[..]), (1e7, 3, &at_ten_million)] {
        let reference = seconds(runs, baseline("solve", n as u64));
        for &(name, at_most) in targets {
            let runs = if at_most < 10.0 { runs } else { runs / 3 };
            let time = seconds(runs, from_random(n, &format!("-s {name}"), 2));
            within(&format!("N = {n:e}, {name}"), time, reference, at_most);
        }
    }
    for (n, name) in [(1e7, "min-conflicts"), (1e6, "beam"), (1e6, "genetic")] {
        let on = |threads| from_random(n, &format!("-s {name}"), threads);
        let [two, one] = in_turns(3, [&|| on(2), &|| on(1)]);
        faster(&format!("N = {n:e}, {name}, 2 threads against 1"), two, one, 1.4);
    }
    let [race, alone] = in_turns(
        9,
        [&|| from_random(1e6, "--race", 2), &|| from_random(1e6, "--min-conflicts", 1)],
    );
    within("N = 1e6, --race against min-conflicts on 1 thread", race, alone, 3.0);
}

pub(crate) fn huge_random_start() {
    let time = seconds(1, from_random(1e8, "--min-conflicts", 2));
    within("N = 1e8, min-conflicts", time, seconds(1, baseline("solve", 100_000_000)), 0.5);
    report_memory(1e8, "random", 12.0);
}

/// Completes a solution of which about half of the queens are given, in a CSPLib file.
fn completion() -> f64 {
    let queens = Queens::new(1_000_000).expect("a size in range");
    let solution =
        Search::queens(&queens).run().ok().and_then(|outcome| outcome.best).expect("a solution");
    let mut text = "letting n = 1000000\nletting init = [".to_owned();
    for (column, row) in solution.iter().enumerate().filter(|(_, row)| row.count_ones() % 2 == 0) {
        writeln!(text, "[{row},{column}],").expect("a string takes any text");
    }
    let file = tempfile::NamedTempFile::new().expect("a scratch file");
    std::fs::write(&file, text + "]").expect("the scratch file is writable");
    on_two_threads(5, &format!("--instance '{}'", file.path().display()))
}

fn evaluation_rates() {
    println!("\nmillions of evaluations a second, from random starts at N = 10,000");
    let queens = Queens::new(10_000).expect("a size in range");
    for name in FAMILIES.into_iter().chain(["gradient", "repair", "tabu"]) {
        let rate = |keys: &str, runs: u64| {
            let spec = format!("{name}:{keys}").parse().expect("a known strategy");
            let (mut evaluations, mut time) = (0, 0.0);
            for seed in 0..runs {
                let search = Search::queens(&queens).strategy(&spec).seed(seed);
                let outcome = search
                    .budget(Budget::new().max_evaluations(20_000_000))
                    .run()
                    .expect("it fits");
                evaluations += outcome.work.evaluations;
                time += outcome.elapsed.as_secs_f64();
            }
            evaluations as f64 / time / 1e6
        };
        let textbook = if name == "genetic" { "textbook,population=25" } else { "textbook" };
        println!(
            "{name:<16}{:>7.1} tuned{:>7.1} textbook",
            rate("start=random", 20),
            rate(textbook, 1)
        );
    }
}
