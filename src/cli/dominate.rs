//! `qsolve dominate`, and what it shares with `qsolve cube`.

use std::path::PathBuf;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use serde::Serialize;

use super::flags::{Limits, Style, Threads, whole};
use super::progress::Progress;
use super::saving::{note_saved, text_file, wants_json};
use super::{Exit, print};
use crate::notation::{Counted, Seconds};
use crate::queens::Square;
use crate::queens::variations::{Placement, Point, Variation};
use crate::render::board::text::grid;
use crate::render::table::terminal_width;
use crate::run::{Event, Meter, Observer, Snapshot, seeds};
use crate::{Result, Status, Stop};

/// Unless a limit is given: most searches would never end.
const USUAL_TIME_LIMIT: Duration = Duration::from_secs(10);

const LARGEST_DRAWN_BOARD: usize = 32;
const LARGEST_DRAWN_CUBE: usize = 16;

const EXAMPLES: &str = "Examples:
  qsolve dominate --n 8
  qsolve dominate --n 12 --json
  qsolve dominate --n 21 --time-limit 2s    the best found, not proved optimal";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The side of the board, up to 1000
    #[arg(short, long, value_parser = whole(1..=Variation::Dominate.largest_n()), allow_hyphen_values = true)]
    n: u64,
    #[command(flatten)]
    options: Options,
}

#[derive(clap::Args)]
#[command(mut_arg("time_limit", |flag| flag.help("Settle for the best placement found after this long: 30, 1.5s, 200ms, 5m [default: 10s, unless steps or evaluations are limited]")))]
pub(super) struct Options {
    /// Fix every random choice [default: drawn, and printed]
    #[arg(long, value_parser = whole(0..=u64::MAX), allow_hyphen_values = true)]
    seed: Option<u64>,
    /// Save what is printed, or the JSON object as .json
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    style: Style,
}

#[derive(Serialize)]
struct Answer {
    status: Status,
    stop_reason: Stop,
    n: u64,
    queens: usize,
    optimal: bool,
    /// (row, column) on a board, and (layer, row, column) in a cube.
    squares: Vec<Vec<u32>>,
    verified: bool,
    seed: u64,
    /// For readers that round numbers past 2^53.
    seed_text: String,
    seconds: f64,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    optimise(Variation::Dominate, args.n, args.options)
}

pub(super) fn optimise(variation: Variation, n: u64, options: Options) -> Result<Exit> {
    let Options { seed, output, limits, threads, style } = options;
    let open = |path| text_file(path, &["csv"], "a placement is saved as .txt or .json");
    let output = output.as_deref().map(open).transpose()?.filter(|file| !file.is_stdout());
    threads.start()?;
    variation.check_memory(n as usize)?;
    let seed = seed.unwrap_or_else(seeds::draw);
    let mut budget = limits.budget();
    if budget.max_steps.or(budget.max_evaluations).is_none() {
        budget.time_limit.get_or_insert(USUAL_TIME_LIMIT);
    }
    let watcher =
        Watcher { progress: Progress::lines(style, ["searching".to_owned()]), best: 0.into() };
    let mut meter = Meter::new(&budget).observed(Some(&watcher), 0);
    let improved = |queens| watcher.best.store(queens, Relaxed);
    let Placement { queens, stop } = variation.optimise(n as usize, seed, &mut meter, improved);
    let seconds = meter.elapsed().as_secs_f64();
    drop(watcher);

    let axes = if variation == Variation::Cube { 3 } else { 2 };
    let squares = queens.iter().map(|queen| queen[..axes].iter().rev().copied().collect());
    let answer = Answer {
        status: stop.status(),
        stop_reason: stop,
        n,
        queens: queens.len(),
        optimal: stop == Stop::Solved,
        squares: squares.collect(),
        verified: true,
        seed,
        seed_text: seed.to_string(),
        seconds,
    };
    let drawing = drawing(variation, n as usize, &queens);
    let text = |as_json| match &drawing {
        _ if as_json => serde_json::to_string(&answer).expect("an answer is plain data"),
        Some(drawing) => format!("{drawing}\n\n{}", summary(variation, &answer)),
        None => summary(variation, &answer),
    };
    print::line(text(style.json))?;
    if drawing.is_none() && !style.json {
        style.note("hint: --json, or -o FILE.json, lists the squares");
    }
    if let Some(file) = output {
        file.write(|out| writeln!(out, "{}", text(wants_json(&file, style))))?;
        note_saved(&file, style);
    }
    Ok(if stop == Stop::Interrupted { Exit::Interrupted } else { Exit::Done })
}

fn summary(variation: Variation, answer: &Answer) -> String {
    let Answer { n, queens, seed, seconds, stop_reason, .. } = *answer;
    let queens = Counted(queens as u64, "queen");
    let (task, extreme) = match variation {
        Variation::Dominate => (format!("covering the {n} x {n} board"), "fewest"),
        Variation::Cube => (format!("in the {n} x {n} x {n} cube"), "most"),
    };
    let claim = match answer.optimal {
        true => format!("optimal: proved to be the {extreme}"),
        false => format!("not proved optimal: the {extreme} found ({stop_reason})"),
    };
    format!("{queens} {task}, verified\n{claim}\nseed {seed}, {}", Seconds(seconds))
}

fn drawing(variation: Variation, n: usize, queens: &[Point]) -> Option<String> {
    let mark = |point: Point| if queens.contains(&point) { "Q" } else { "." };
    match variation {
        Variation::Dominate if n <= LARGEST_DRAWN_BOARD => {
            Some(grid(n, |Square { column, row }| mark([column, row, 0])))
        }
        Variation::Cube if n <= LARGEST_DRAWN_CUBE => Some(layers(n as u32, mark)),
        _ => None,
    }
}

/// The layers of a cube, side by side as far as there is room, each above its number.
fn layers(n: u32, mark: impl Fn(Point) -> &'static str) -> String {
    const WIDEST: usize = 80;
    let width = (2 * n as usize - 1).max("layer 0".len()) + 4;
    let band = |layers: &[u32]| {
        let line = |row| {
            let part = |&layer: &u32| match row < n {
                true => Vec::from_iter((0..n).map(|column| mark([column, row, layer]))).join(" "),
                false => format!("layer {layer}"),
            };
            let line: String = layers.iter().map(|it| format!("{:width$}", part(it))).collect();
            line.trim_end().to_owned()
        };
        Vec::from_iter((0..=n).map(line)).join("\n")
    };
    let abreast = (terminal_width().min(WIDEST) / width).max(1);
    Vec::from_iter(Vec::from_iter(0..n).chunks(abreast).map(band)).join("\n\n")
}

struct Watcher {
    progress: Progress,
    best: AtomicUsize,
}

impl Observer for Watcher {
    fn progress(&self, _: usize, _: Snapshot) {
        self.progress.say(0, || format!("best so far: {} queens", self.best.load(Relaxed)));
    }

    fn traces(&self) -> bool {
        false
    }

    fn event(&self, _: usize, _: Event) {}
}
