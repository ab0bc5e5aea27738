//! Costas arrays, all-interval series and magic squares, by their defaults on one thread.

use crate::measure::{baseline, qsolve, seconds};

/// A problem, its size, and how many seeds are run.
const JOBS: [(&str, u32, u32); 9] = [
    ("costas", 16, 100),
    ("costas", 17, 100),
    ("costas", 18, 20),
    ("all-interval", 100, 100),
    ("all-interval", 200, 100),
    ("all-interval", 1000, 20),
    ("magic-square", 50, 100),
    ("magic-square", 100, 100),
    ("magic-square", 1000, 5),
];

pub(crate) fn run() {
    println!("plain IDA*: {:.2} s", seconds(1, baseline("tiles", 0)));
    for (problem, n, seeds) in JOBS {
        // The time to a solution is spread widely, and its mean is what a user pays.
        let solve =
            |seed| qsolve(&format!("--problem {problem} --n {n} --threads 1 --seed {seed}"));
        let total: f64 = (1..=seeds).map(|seed| seconds(1, solve(seed))).sum();
        let (job, mean) = (format!("{problem} {n}"), total / f64::from(seeds));
        println!("{job:<52} {mean:>8.4} s, the mean of {seeds} seeds");
    }
}
