//! Hard searches and large files on two threads, beside one.

use std::fmt::Write;

use crate::measure::{faster, in_turns, qsolve};

pub(crate) fn run() {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let file = |name: &str| folder.path().join(name).display().to_string();
    std::fs::write(file("random.dat"), random_instance(60)).expect("it can be written");
    let compare = |job: &str, arguments: &str, seeds: u32, at_least: f64| {
        let times = (1..=seeds).map(|seed| {
            let seed = if arguments.starts_with("verify") {
                String::new()
            } else {
                format!("--seed {seed}")
            };
            let on = |threads| qsolve(&format!("{arguments} {seed} --threads {threads}"));
            in_turns(3, [&|| on(2), &|| on(1)])
        });
        let [two, one] = times.fold([0.0; 2], |[two, one], times| [two + times[0], one + times[1]]);
        faster(&format!("{job}, 2 threads against 1"), two, one, at_least);
    };
    compare("Costas 18", "--problem costas --n 18", 10, 1.6);
    compare("hill-climb:textbook at N = 90", "--n 90 -s hill-climb:textbook", 4, 1.6);
    let qap = format!("--problem qap --instance {} --max-evaluations 5e8", file("random.dat"));
    compare("QAP of n = 60", &qap, 1, 1.6);
    for format in ["txt", "csv", "json"] {
        let board = file(&format!("board.{format}"));
        compare(
            &format!("N = 3e7 solved and saved as {format}"),
            &format!("--n 3e7 -o {board}"),
            1,
            1.3,
        );
        compare(&format!("N = 3e7 verified as {format}"), &format!("verify {board}"), 1, 1.3);
    }
}

/// Two matrices of numbers below 100.
fn random_instance(n: usize) -> String {
    let (mut random, mut text) = (qsolve::model::Random::new(1), format!("{n}\n"));
    (0..2 * n * n).for_each(|_| _ = write!(text, "{} ", random.below(100)));
    text
}
