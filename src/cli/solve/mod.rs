//! `qsolve` with no command: solve one instance.

mod output;
mod standings;
mod summary;
mod watch;

use self::output::{Output, Saving};
use self::watch::Watcher;
use super::flags::{SearchLimits, Style, Threads, whole};
use super::lineup::Lineup;
use super::problem::{Choice, Problem};
use super::seed::Seed;
use super::{Console, Exit, input};
use crate::search::{MOST_ENTRANTS, Request};
use crate::{Registry, Result, Spec, Status};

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
    limits: SearchLimits,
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
    /// Race the problem's default, min-conflicts, hill-climb, annealing, beam and genetic
    #[arg(long)]
    race: bool,
    /// Race this many seeds of each strategy
    #[arg(long, value_name = "K", default_value = "1", allow_hyphen_values = true)]
    #[arg(value_parser = whole(1..=MOST_ENTRANTS as u64))]
    walkers: u64,
}

impl Strategies {
    fn named(&self, registry: &Registry) -> Result<Vec<Spec>> {
        self.lineup.named().map(|text| registry.spec(text)).collect()
    }

    /// `--race` adds the problem's default and the five families, each unless one of its name has
    /// entered, or those named are a race already.
    fn entered(
        &self,
        mut specs: Vec<Spec>,
        request: &Request,
        registry: &Registry,
    ) -> Result<Vec<Spec>> {
        if self.race && specs.len() < 2 {
            let families = FAMILIES.into_iter().map(|family| registry.spec(family));
            for spec in [request.default_strategy()].into_iter().chain(families) {
                let spec = spec?;
                if specs.iter().all(|entered| entered.name() != spec.name()) {
                    specs.push(spec);
                }
            }
        }
        Ok(specs)
    }
}

pub(super) fn run(args: Args, registry: &Registry, console: &mut Console) -> Result<Exit> {
    let console = console.styled(args.style);
    args.threads.start()?;
    let problem = registry.opener(args.choice.problem.as_deref())?;
    let (named, statement) = (args.strategies.named(registry)?, args.problem.statement());
    let (opened, from) = match &args.from {
        None => (problem.open(&statement)?, None),
        Some(from) => input::read(from, console, |source, notes| {
            let (opened, start) = problem.open_with_start(&statement, source, notes)?;
            Ok((opened, Some(start)))
        })?,
    };
    let opened = registry.adopt(opened);
    let output = Output::open(&args.output, &args.problem, &opened, console)?;

    let mut request = Request::new(&opened.instance);
    request.walkers = args.strategies.walkers as usize;
    request.from = from.as_deref();
    request.start = args.strategies.lineup.start.as_deref();
    request.target = args.choice.target;
    request.checks_deltas = args.check_deltas;
    let entered = args.strategies.entered(named, &request, registry)?;
    let lineup = request.entering(entered).lineup()?;
    let limits = args.limits.stated().or_default(lineup.default_limits);
    if limits != args.limits.stated() {
        console.note(format_args!("note: with no limit given, the search stops after {limits}"));
    }

    let wants_replay = output.as_ref().is_some_and(Output::is_replay);
    let watcher = Watcher::new(lineup.entrant_names(), &opened, console, args.trace, wants_replay);
    let outcome =
        lineup.run(args.seed.or_draw(), &console.enforce(limits.into()), Some(&watcher))?;
    let replay = watcher.finish(&outcome);

    // A file that cannot be saved must not cost the user the seed that repeats the run.
    let saved = output.as_ref().map(|it| it.save(&opened, &outcome, replay, console)).transpose();
    if output.as_ref().is_some_and(Output::is_stdout) {
        if saved.is_ok() {
            console.note(summary::words(&opened, &outcome));
        }
    } else {
        summary::print(&opened, &outcome, args.trace, output.is_some(), console)?;
    }
    match saved {
        Err(error) if !error.is_closed_pipe() => Err(error),
        Ok(Some(Saving::Interrupted)) => Ok(Exit::Interrupted),
        // With nothing to reach, using up the budget is the job done.
        _ if outcome.target.is_none() && outcome.status() == Status::Exhausted => Ok(Exit::Done),
        _ => Ok(outcome.status().into()),
    }
}
