//! `qsolve dominate` and `qsolve cube`.

use std::path::PathBuf;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use serde::Serialize;

use super::destination::Destination;
use super::flags::{RunFlags, whole};
use super::progress::Progress;
use super::saving::{check_text_name, note_saved, wants_json};
use super::seed::{Seed, SeedFields};
use super::{Console, Exit};
use crate::notation::{Counted, Seconds};
use crate::queens::variations::{Placement, Point, Variation};
use crate::render::variations::draw;
use crate::run::{Meter, Snapshot};
use crate::{Budget, Result, Status, Stop};

/// Without a limit, most searches would never end.
const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(10);

const TIME_LIMIT_HELP: &str = "Settle for the best placement found after this long: 30, 1.5s, \
    200ms, 5m [default: 10s, unless steps or evaluations are limited]";

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  qsolve dominate --n 8
  qsolve dominate --n 12 --json
  qsolve dominate --n 21 --time-limit 2s    the best found, not proved optimal")]
pub(super) struct Dominate {
    /// The side of the board, up to 1000
    #[arg(short, long, value_parser = whole(1..=Variation::Dominate.largest_n()), allow_hyphen_values = true)]
    n: u64,
    #[command(flatten)]
    args: Args,
}

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  qsolve cube --n 4                    draws the layers side by side
  qsolve cube --n 11 --json
  qsolve cube --n 7 --time-limit 1s    the best found, not proved optimal")]
pub(super) struct Cube {
    /// The side of the cube, up to 64
    #[arg(short, long, value_parser = whole(1..=Variation::Cube.largest_n()), allow_hyphen_values = true)]
    n: u64,
    #[command(flatten)]
    args: Args,
}

#[derive(clap::Args)]
#[command(mut_arg("time_limit", |flag| flag.help(TIME_LIMIT_HELP)))]
struct Args {
    #[command(flatten)]
    seed: Seed,
    /// Save what is printed, or the JSON object as .json
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    run: RunFlags,
}

pub(super) fn dominate(Dominate { n, args }: Dominate, console: &mut Console) -> Result<Exit> {
    run(Variation::Dominate, n as usize, args, console)
}

pub(super) fn cube(Cube { n, args }: Cube, console: &mut Console) -> Result<Exit> {
    run(Variation::Cube, n as usize, args, console)
}

fn run(variation: Variation, n: usize, args: Args, console: &mut Console) -> Result<Exit> {
    let RunFlags { style, threads, limits } = args.run;
    let console = console.styled(style);
    let open = |path| {
        check_text_name(path, &["csv"], "a placement is saved as .txt or .json")?;
        Destination::new(path)
    };
    let output = args.output.as_deref().map(open).transpose()?.filter(|file| !file.is_stdout());
    threads.start()?;
    variation.check_memory(n)?;
    let budget = console.enforce(limits.stated().or_time_limit(DEFAULT_TIME_LIMIT));
    let found = search(variation, n, args.seed.or_draw(), &budget, console);

    let drawing = draw(variation, n, &found.queens);
    let text = |as_json| match &drawing {
        _ if as_json => serde_json::to_string(&found.json()).expect("this is plain data"),
        Some(drawing) => format!("{drawing}\n\n{}", found.summary()),
        None => found.summary(),
    };
    let save = |file: &Destination| {
        file.write(console, |out| writeln!(out, "{}", text(wants_json(file, console))))
    };
    let saved = output.as_ref().map_or(Ok(()), save);
    console.line(text(style.json))?;
    if drawing.is_none() && !style.json {
        console.note("hint: --json, or -o FILE.json, lists the squares");
    }
    saved?;
    if let Some(file) = output {
        note_saved(file.path(), console);
    }
    Ok(if found.stop == Stop::Interrupted { Exit::Interrupted } else { Exit::Done })
}

fn search(variation: Variation, n: usize, seed: u64, budget: &Budget, console: &Console) -> Found {
    let (progress, best) =
        (Progress::lines(console, ["searching".to_owned()]), AtomicUsize::new(0));
    let show_best = |_: usize, _: Snapshot| {
        progress.say(0, || format!("best so far: {} queens", best.load(Relaxed)));
    };
    let mut meter = Meter::new(budget).observed(Some(&show_best), 0);
    let Placement { queens, stop } =
        variation.optimise(n, seed, &mut meter, |queens| best.store(queens, Relaxed));
    Found { variation, n, seed, queens, stop, seconds: meter.elapsed().as_secs_f64() }
}

/// The best placement of a run.
struct Found {
    variation: Variation,
    n: usize,
    seed: u64,
    queens: Vec<Point>,
    stop: Stop,
    seconds: f64,
}

#[derive(Serialize)]
struct Json {
    status: Status,
    stop_reason: Stop,
    n: usize,
    queens: usize,
    optimal: bool,
    /// (row, column) on a board, and (layer, row, column) in a cube.
    squares: Vec<Vec<u32>>,
    verified: bool,
    #[serde(flatten)]
    seed: SeedFields,
    seconds: f64,
}

impl Found {
    fn json(&self) -> Json {
        let square = |&[column, row, layer]: &Point| match self.variation {
            Variation::Dominate => vec![row, column],
            Variation::Cube => vec![layer, row, column],
        };
        Json {
            status: self.stop.status(),
            stop_reason: self.stop,
            n: self.n,
            queens: self.queens.len(),
            optimal: self.stop == Stop::Solved,
            squares: self.queens.iter().map(square).collect(),
            verified: true,
            seed: self.seed.into(),
            seconds: self.seconds,
        }
    }

    fn summary(&self) -> String {
        let Self { variation, n, seed, stop, seconds, .. } = *self;
        let queens = Counted(self.queens.len() as u64, "queen");
        let (task, extreme) = match variation {
            Variation::Dominate => (format!("covering the {n} x {n} board"), "fewest"),
            Variation::Cube => (format!("in the {n} x {n} x {n} cube"), "most"),
        };
        let claim = match stop {
            Stop::Solved => format!("optimal: proved to be the {extreme}"),
            _ => format!("not proved optimal: the {extreme} found ({stop})"),
        };
        format!("{queens} {task}, verified\n{claim}\nseed {seed}, {}", Seconds(seconds))
    }
}
