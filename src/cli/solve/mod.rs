//! `qsolve` with no command: solve one instance.

mod format;
mod json;
mod output;
mod standings;
mod start;
mod summary;
mod watch;

use self::output::{Output, Saving};
use self::summary::Summary;
use self::watch::Watcher;
use super::flags::{LimitFlags, Style, Threads, whole};
use super::lineup::Lineup;
use super::problem::{Choice, Problem};
use super::seed::Seed;
use super::{Console, Exit};
use crate::catalog::{Catalog, Instance, MOST_ENTRANTS, Options};
use crate::notation::Seconds;
use crate::queens::Queens;
use crate::{Budget, Result, Spec, Status};

pub(super) const EXAMPLES: &str = "\
Examples:
  qsolve --n 1000000 --min-conflicts      a million queens
  qsolve --n 1e7 --seed 1 -o board.npy    ten million, saved for NumPy
  qsolve --n 1e6 --race                   race five families of local search
  qsolve --n 8 -s hill-climb:textbook,sideways=100 --trace
  qsolve --n 8 --fix \"b4 d5\"              complete Nauck's puzzle
  qsolve --problem costas --n 16          another problem; see `qsolve problems`

Exit codes: 0 solved, 1 impossible, 2 wrong usage or input, 3 gave up,
4 the machine refused, 130 or 143 interrupted.";

const FAMILIES: [&str; 5] = ["min-conflicts", "hill-climb", "annealing", "beam", "genetic"];

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Args {
    #[command(flatten, next_help_heading = "Problem")]
    choice: Choice,
    #[command(flatten)]
    problem: Problem,
    #[command(flatten, next_help_heading = "Strategy")]
    strategies: Strategies,
    /// Start from this board or ordering: a file, -, or the list itself
    #[arg(long, value_name = "BOARD")]
    from: Option<String>,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten, next_help_heading = "Limits")]
    threads: Threads,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten, next_help_heading = "Output")]
    output: output::Args,
    /// Print each step, and what the strategy decides by, to standard error
    #[arg(long)]
    trace: bool,
    /// On a problem other than queens, check each predicted change of cost against the full cost
    #[arg(long)]
    check_deltas: bool,
    #[command(flatten)]
    style: Style,
}

#[derive(clap::Args)]
struct Strategies {
    #[command(flatten)]
    lineup: Lineup,
    /// Race min-conflicts, hill-climb, annealing, beam and genetic
    #[arg(long)]
    race: bool,
    /// Race this many seeds of each strategy
    #[arg(long, value_name = "K", default_value = "1", allow_hyphen_values = true)]
    #[arg(value_parser = whole(1..=MOST_ENTRANTS as u64))]
    walkers: u64,
}

impl Strategies {
    /// `--race` adds each family that is not named, unless those named are a race already.
    fn entered(&self, catalog: &Catalog) -> Result<Vec<Spec>> {
        let mut specs: Vec<Spec> =
            self.lineup.named().map(|text| catalog.spec(text)).collect::<Result<_>>()?;
        if self.race && specs.len() < 2 {
            let named = specs.first().map(Spec::name);
            for family in FAMILIES.into_iter().filter(|&family| Some(family) != named) {
                specs.push(catalog.spec(family)?);
            }
        }
        Ok(specs)
    }
}

pub(super) fn run(args: Args, catalog: &Catalog, console: &mut Console) -> Result<Exit> {
    let console = console.styled(args.style);
    args.threads.start()?;
    let entry = catalog.problem(args.choice.problem.as_deref())?;
    let entered = args.strategies.entered(catalog)?;
    let (instance, from) = start::instance_and_start(&args, entry, console)?;
    let output = Output::open(&args.output, &args.problem, &instance, console)?;
    let target = instance.settled_target(args.choice.target)?;
    let stated = args.limits.stated();
    if !stated.has_limit() {
        note_lack_of_limit(&instance, &entered, target, console);
    }
    let budget = if target.is_some() { stated } else { stated.or_default_time() };

    let options = Options {
        walkers: args.strategies.walkers as usize,
        seed: args.seed.or_draw(),
        from: from.as_deref(),
        start: args.strategies.lineup.start.as_deref(),
        target: args.choice.target,
        checks_deltas: args.check_deltas,
        ..Options::default()
    };
    let names = instance.entrant_names(&entered, options.clone())?;
    let wants_replay = output.as_ref().is_some_and(Output::is_replay);
    let watcher = Watcher::new(names, &instance, console, args.trace, wants_replay);
    let outcome = instance.run(
        &entered,
        Options { budget: console.enforce(budget), observer: Some(&watcher), ..options },
    )?;
    let replay = watcher.finish(&outcome);

    let summary =
        Summary { instance: &instance, rules: &args.problem.rules, target, outcome: &outcome };
    // A file that cannot be saved must not cost the user the seed that repeats the run.
    let saved = output.as_ref().map(|output| output.save(&summary, replay, console)).transpose();
    if output.as_ref().is_some_and(Output::is_stdout) {
        if saved.is_ok() {
            console.note(summary.words());
        }
    } else if args.style.json {
        summary.note_obstacle(console);
        console.json(&summary.json())?;
    } else {
        console.line(summary.text(args.trace))?;
    }
    if output.is_none() {
        summary.hint(console);
    }
    match saved {
        Err(error) if !error.is_closed_pipe() => Err(error),
        Ok(Some(Saving::Interrupted)) => Ok(Exit::Interrupted),
        // With nothing to reach, using up the budget is the job done.
        _ if target.is_none() && outcome.status() == Status::Exhausted => Ok(Exit::Done),
        _ => Ok(outcome.status().into()),
    }
}

fn note_lack_of_limit(
    instance: &Instance,
    entered: &[Spec],
    target: Option<f64>,
    console: &Console,
) {
    let is_local_only = !entered.is_empty() && entered.iter().all(|it| it.declaration.is_local());
    if target.is_none() {
        let time = Seconds(Budget::TIME_WITHOUT_TARGET.as_secs_f64());
        console
            .note(format_args!("note: with no --target and no limit, the search runs for {time}"));
    } else if is_local_only && instance.get().is_some_and(Queens::is_constrained) {
        console.note(
            "note: local search never ends on an impossible board; add --backtrack or a limit",
        );
    }
}
