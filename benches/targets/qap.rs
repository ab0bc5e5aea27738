//! The quadratic assignment problem, on one thread, beside a plain robust tabu search.

use std::path::{Path, PathBuf};
use std::time::Instant;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::Value;

use crate::measure::{faster, qsolve};

const SEEDS: u64 = 10;
/// No key was tuned on these.
const TIMED_TO_THE_BEST: [&str; 10] = [
    "dre28", "dre30", "dre42", "tai27e01", "tai27e02", "tai45e01", "tai45e02", "Inst30", "tai26a",
    "tai28a",
];
/// Nor on these.
const TOO_HARD_FOR_THAT: [&str; 5] = ["tai34a", "dre56", "dre72", "Inst100", "grey16_16_50"];

pub(crate) fn run() {
    let Some(data) = std::env::var_os("QSOLVE_DATA") else {
        return println!("skipped, as QSOLVE_DATA does not name the folder that holds qap/");
    };
    let folder = &PathBuf::from(data).join("qap");
    for name in ["tai50a", "tai100a"] {
        let run = solve(folder, name, "-s tabu:sample=all --time-limit 1s --seed 1");
        let plain = Plain::read(folder, name).search(1.0);
        let job = format!("{name}: a million steps of tabu:sample=all");
        faster(
            &job,
            1e6 * reported_seconds(&run) / number(&run["steps"]),
            1e6 / plain.steps as f64,
            8.0,
        );
    }
    for name in TOO_HARD_FOR_THAT {
        let gap = |cost: f64| 100.0 * (cost / best_known(folder, name) - 1.0);
        let run = |seed| solve(folder, name, &format!("--time-limit 0.3s --seed {seed}"));
        let ours = mean(|seed| gap(number(&run(seed)["cost"])));
        let plain = gap(Plain::read(folder, name).search(4.5).lowest as f64);
        println!(
            "{name}: {ours:.3}% above the best known after 0.3 s; plain {plain:.3}% after 4.5 s"
        );
    }
    for name in TIMED_TO_THE_BEST {
        if !folder.join(format!("{name}.dat")).exists() {
            println!("{name}: skipped, as the folder lacks it");
            continue;
        }
        let flags = format!("--target {} --time-limit 1m", best_known(folder, name));
        let time =
            mean(|seed| reported_seconds(&solve(folder, name, &format!("{flags} --seed {seed}"))));
        println!("{name}: the best known cost in {time:.4} s, as the mean of {SEEDS} runs");
    }
}

fn solve(folder: &Path, name: &str, flags: &str) -> Value {
    let mut command = qsolve(&format!("--problem qap --threads 1 --json {flags} --instance"));
    let output = command.arg(folder.join(format!("{name}.dat"))).output().expect("qsolve starts");
    assert!(output.status.success(), "{command:?} failed");
    serde_json::from_slice(&output.stdout).expect("the output is JSON")
}

fn mean(of_seed: impl Fn(u64) -> f64) -> f64 {
    (1..=SEEDS).map(of_seed).sum::<f64>() / SEEDS as f64
}

fn number(field: &Value) -> f64 {
    field.as_f64().expect("the field is a number")
}

fn reported_seconds(run: &Value) -> f64 {
    number(&run["seconds"])
}

fn best_known(folder: &Path, name: &str) -> f64 {
    let table = std::fs::read_to_string(folder.join("best-known.tsv")).expect("the table is there");
    let mut rows = table.lines().filter_map(|line| line.split_once('\t'));
    rows.find(|row| row.0 == name).and_then(|row| row.1.parse().ok()).expect("the name is listed")
}

/// Taillard's robust tabu search as textbooks give it: scalar, with a table of deltas.
struct Plain {
    a: Vec<Vec<i64>>,
    b: Vec<Vec<i64>>,
    order: Vec<usize>,
}

struct Searched {
    lowest: i64,
    steps: u64,
}

impl Plain {
    fn read(folder: &Path, name: &str) -> Self {
        let text =
            std::fs::read_to_string(folder.join(format!("{name}.dat"))).expect("it is there");
        let numbers: Vec<i64> = text.split_whitespace().flat_map(str::parse).collect();
        let n = numbers[0] as usize;
        let mut a: Vec<_> = numbers[1..].chunks(n).map(<[i64]>::to_vec).collect();
        Self { b: a.split_off(n), a, order: (0..n).collect() }
    }

    /// The entry of B that two places meet.
    fn met(&self, i: usize, j: usize) -> i64 {
        self.b[self.order[i]][self.order[j]]
    }

    fn delta(&self, r: usize, s: usize) -> i64 {
        let (a, b) = (&self.a, |i, j| self.met(i, j));
        let through = |k: usize| {
            (a[k][r] - a[k][s]) * (b(k, s) - b(k, r)) + (a[r][k] - a[s][k]) * (b(s, k) - b(r, k))
        };
        (a[r][r] - a[s][s]) * (b(s, s) - b(r, r))
            + (a[r][s] - a[s][r]) * (b(s, r) - b(r, s))
            + (0..a.len()).filter(|&k| k != r && k != s).map(through).sum::<i64>()
    }

    /// How the swap of r and s, just made, has changed the delta of two other places.
    fn correction(&self, (r, s): (usize, usize), (i, j): (usize, usize)) -> i64 {
        let (a, b) = (&self.a, |i, j| self.met(i, j));
        (a[r][i] - a[r][j] + a[s][j] - a[s][i]) * (b(s, i) - b(s, j) + b(r, j) - b(r, i))
            + (a[i][r] - a[j][r] + a[j][s] - a[i][s]) * (b(i, s) - b(j, s) + b(j, r) - b(i, r))
    }

    fn search(mut self, seconds: f64) -> Searched {
        let (started, n) = (Instant::now(), self.order.len());
        let pairs: Vec<_> = (0..n).flat_map(|i| (i + 1..n).map(move |j| (i, j))).collect();
        let mut deltas: Vec<_> = pairs.iter().map(|&(i, j)| self.delta(i, j)).collect();
        let mut cost: i64 =
            (0..n * n).map(|at| self.a[at / n][at % n] * self.met(at / n, at % n)).sum();
        let (mut lowest, mut steps) = (cost, 0);
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut banned_until = vec![vec![0; n]; n];
        while started.elapsed().as_secs_f64() < seconds {
            steps += 1;
            // Moves that set a record or are long overdue come first, and banned ones last.
            let rank = |&(&(i, j), &delta): &(&(usize, usize), &i64)| {
                let end: u64 = banned_until[i][self.order[j]].min(banned_until[j][self.order[i]]);
                let is_forced = cost + delta < lowest || end + 5 * ((n * n) as u64) < steps;
                (if is_forced { 0 } else { 1 + u8::from(end >= steps) }, delta)
            };
            let (&(r, s), &delta) =
                pairs.iter().zip(&deltas).min_by_key(rank).expect("N is above 1");
            for place in [r, s] {
                let tenure = n as u64 * random.random_range(90..=110) / 100;
                banned_until[place][self.order[place]] = steps + tenure;
            }
            self.order.swap(r, s);
            cost += delta;
            lowest = lowest.min(cost);
            for (&(i, j), delta) in pairs.iter().zip(&mut deltas) {
                if i == r || i == s || j == r || j == s {
                    *delta = self.delta(i, j);
                } else {
                    *delta += self.correction((r, s), (i, j));
                }
            }
        }
        Searched { lowest, steps }
    }
}
