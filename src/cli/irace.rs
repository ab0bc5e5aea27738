//! `qsolve irace`: one run, as irace asks for it. Any other output, and any exit code but 0,
//! would end the tuning.

use std::path::Path;
use std::time::Duration;

use clap::{CommandFactory, Parser};

use super::flags::{Limits, whole};
use super::{Exit, print};
use crate::catalog::DEFAULT_STRATEGY;
use crate::experiment::measure::Measure;
use crate::files::Source;
use crate::formats::read_instance;
use crate::notation::{Quoted, parse_duration, parse_whole};
use crate::queens::Queens;
use crate::{Budget, Error, Result, Search, Spec, Stop, machine};

/// Without a limit, one hopeless candidate would hold up the tuning for ever.
const DEFAULT_EVALUATIONS: u64 = 100_000_000;

const SHORTEST_TIME: f64 = 1e-6;

const EXAMPLES: &str = "\
Each --KEY VALUE sets a key of the strategy. The cost that is printed is in the unit of the limit:
seconds with a BOUND, or else evaluations, steps or seconds, whichever is limited first in that
order; with no limit, evaluations up to 1e8. An unsolved run costs ten times the limit, or else the
BOUND itself. The seconds taken follow the cost.

Examples:
  qsolve irace -s annealing:start=random 1 1 42 200 --cooling 0.99
  qsolve irace 7 2 42 board.param 2.5 --strategy tabu --tenure 12";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    options: Options,
    /// irace's number for the candidate
    configuration_id: String,
    /// irace's number for the instance
    instance_id: String,
    /// The seed of the run
    #[arg(value_parser = whole(0..=u64::MAX))]
    seed: u64,
    /// A board size, or an instance file
    instance: String,
    /// [BOUND] --KEY VALUE...
    #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
    parameters: Vec<String>,
}

// These may stand among the parameters too, so that irace can choose the strategy itself.
#[derive(Parser)]
#[command(name = "qsolve irace", no_binary_name = true)]
struct Options {
    /// The strategy to tune, with any keys that stay fixed [default: min-conflicts]
    #[arg(short, long, value_name = "NAME[:KEY=VALUE,...]")]
    strategy: Option<String>,
    #[command(flatten)]
    limits: Limits,
}

pub(super) fn run(Args { mut options, seed, instance, parameters, .. }: Args) -> Result<Exit> {
    let mut words = parameters.iter().map(String::as_str).peekable();
    let bound = words.next_if(|word| !word.starts_with('-')).map(parse_duration).transpose();
    let bound = bound.map_err(|cause| Error::invalid(format!("BOUND: {cause}")))?;
    let spec = options.take_switches(words)?;
    let mut budget = options.limits.budget();
    let (measure, limit) = set_limit(&mut budget, bound);

    let queens = match parse_whole(&instance) {
        Some(n) => Queens::new(n as usize)?,
        None => read_instance(Source::open(Path::new(&instance))?)?,
    };
    // irace runs candidates side by side itself, and their times must compare.
    let search = || Search::queens(&queens).strategy(&spec).seed(seed).budget(budget).run();
    let outcome = machine::pool(1)?.install(search)?;
    if outcome.stop == Stop::Interrupted {
        return Ok(Exit::Interrupted);
    }
    // irace refuses a time of zero, and one above its bound.
    let most = bound.map_or(f64::INFINITY, |bound| bound.as_secs_f64());
    let time = outcome.elapsed.as_secs_f64().max(SHORTEST_TIME).min(most);
    let cost = match measure {
        // With capping irace lowers the bound as it goes, and penalises only at its `boundMax`.
        _ if !outcome.stop.is_verdict() => bound.map_or(10.0 * limit, |_| limit),
        Measure::Seconds => time.min(limit),
        Measure::Steps => outcome.work.steps as f64,
        _ => outcome.work.evaluations as f64,
    };
    print::line(format_args!("{cost} {time}"))?;
    Ok(Exit::Done)
}

impl Options {
    /// Applies the switches that are options, and makes the others keys of the strategy.
    fn take_switches<'a>(&mut self, words: impl Iterator<Item = &'a str>) -> Result<Spec> {
        let (command, mut words, mut keys) = (Self::command(), words.peekable(), String::new());
        while let Some(word) = words.next() {
            let Some(switch) = word.strip_prefix("--").or((word == "-s").then_some("strategy"))
            else {
                return Err(Error::invalid(format!("expected --KEY VALUE, not {}", Quoted(word))));
            };
            let value = words
                .next_if(|next| !switch.contains('=') && !next.starts_with("--") && *next != "-s");
            let pair = value.map_or_else(|| switch.to_owned(), |value| format!("{switch}={value}"));
            if command.get_arguments().any(|option| option.get_long() == pair.split('=').next()) {
                self.update_from([format!("--{pair}")]);
            } else {
                keys.extend([",", &pair]);
            }
        }
        let strategy = self.strategy.as_deref().unwrap_or(DEFAULT_STRATEGY);
        format!("{strategy}{}{keys}", if strategy.contains(':') { "" } else { ":" }).parse()
    }
}

/// Makes sure that the budget has a limit, and gives the one in which cost is measured.
fn set_limit(budget: &mut Budget, bound: Option<Duration>) -> (Measure, f64) {
    budget.time_limit = bound.or(budget.time_limit);
    match (bound, budget.max_evaluations, budget.max_steps, budget.time_limit) {
        (Some(time), ..) | (_, None, None, Some(time)) => (Measure::Seconds, time.as_secs_f64()),
        (_, None, Some(steps), _) => (Measure::Steps, steps as f64),
        _ => {
            let evaluations = *budget.max_evaluations.get_or_insert(DEFAULT_EVALUATIONS);
            (Measure::Evaluations, evaluations as f64)
        }
    }
}
