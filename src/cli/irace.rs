//! `qsolve irace`: one run, as irace asks for it. Any other output, and any exit code but 0,
//! would end the tuning.

use std::path::Path;
use std::time::Duration;

use clap::{CommandFactory, Parser};

use super::flags::{SearchLimits, whole};
use super::problem::Choice;
use super::{Console, Exit};
use crate::experiment::measure::Measure;
use crate::notation::{Quoted, parse_duration, parse_whole};
use crate::registry::Statement;
use crate::run::{Limits, SpecParts};
use crate::search::Request;
use crate::{Error, ProblemInfo, Registry, Result, Spec, Stop, machine};

/// Without a limit, one hopeless candidate would hold up the tuning for ever.
const DEFAULT_EVALUATIONS: u64 = 100_000_000;

const SHORTEST_TIME: f64 = 1e-6;

const EXAMPLES: &str = "\
Each --KEY VALUE sets a key of the strategy. The cost that is printed is in the
unit of the limit: seconds with a BOUND, or else evaluations, steps or seconds,
whichever is limited first in that order; with no limit, evaluations up to 1e8.
An unsolved run costs ten times the limit, or just over the BOUND. On a
problem without a target the cost is the lowest that the run reached. The
seconds taken follow the cost.

Examples:
  qsolve irace -s annealing:start=random 1 1 42 200 --cooling 0.99
  qsolve irace 7 2 42 board.param 2.5 --strategy tabu --tenure 12
  qsolve irace --problem qap -s tabu --time-limit 1s 1 1 42 tai50a.dat";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(
    override_usage = "qsolve irace [OPTIONS] <CONFIGURATION_ID> <INSTANCE_ID> <SEED>\n       \
                            <INSTANCE> [PARAMETERS]..."
)]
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
    /// A size, or an instance file
    instance: String,
    /// [BOUND] --KEY VALUE...
    #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
    parameters: Vec<String>,
}

// These may stand among the parameters too, so that irace can choose the strategy itself.
#[derive(Parser)]
#[command(name = "qsolve irace", no_binary_name = true)]
struct Options {
    /// The strategy to tune, with any keys that stay fixed [default: the problem's]
    #[arg(short, long, value_name = "NAME[:KEY=VALUE,...]")]
    strategy: Option<String>,
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    limits: SearchLimits,
}

pub(super) fn run(args: Args, registry: &Registry, console: &Console) -> Result<Exit> {
    let Args { mut options, seed, instance, parameters, .. } = args;
    let mut words = parameters.iter().map(String::as_str).peekable();
    let bound = words.next_if(|word| !word.starts_with('-')).map(parse_duration).transpose();
    let bound = bound.map_err(|cause| Error::setting(format!("BOUND: {cause}")))?;
    let keys = options.take_switches(words)?;

    let problem = registry.opener(options.choice.problem.as_deref())?;
    let ProblemInfo { takes_size, takes_file, .. } = problem.info();
    let statement = match parse_whole(&instance).filter(|_| takes_size || !takes_file) {
        Some(n) => Statement::of_size(n as usize),
        None => Statement::of_file(Path::new(&instance)),
    };
    let opened = registry.adopt(problem.open(&statement)?);
    let mut request = Request::new(&opened.instance);
    request.target = options.choice.target;
    let tuned = tuned_strategy(options.strategy.as_deref(), &keys, &request, registry)?;
    let request = request.entering(tuned);
    let lineup = request.lineup()?;

    let mut limits = options.limits.stated();
    limits.time_limit = bound.or(limits.time_limit);
    // Without a target there is no running time to lower, only the cost.
    let limit = request.settled_target()?.map(|_| set_limit(&mut limits, bound));
    let budget = console.enforce(limits.or_default(lineup.default_limits).into());
    // irace runs candidates side by side itself, and their times must compare.
    let outcome = machine::pool(1)?.install(|| lineup.run(seed, &budget, None))?.into_one_run();
    if outcome.stop == Stop::Interrupted {
        return Ok(Exit::Interrupted);
    }
    // irace refuses a time of zero, and one above its bound.
    let most = bound.map_or(f64::INFINITY, |bound| bound.as_secs_f64());
    let time = outcome.elapsed.as_secs_f64().max(SHORTEST_TIME).min(most);
    let cost = match limit {
        None => outcome.cost.unwrap_or(f64::INFINITY),
        // With capping irace lowers the bound as it goes, and penalises only at its `boundMax`.
        // It passes the bound with fewer digits than it keeps, so the cost must lie just above.
        Some((_, limit)) if !outcome.stop.is_verdict() => {
            bound.map_or(10.0 * limit, |_| limit + SHORTEST_TIME)
        }
        Some((Measure::Seconds, limit)) => time.min(limit),
        Some((Measure::Steps, _)) => outcome.work.steps as f64,
        Some(_) => outcome.work.evaluations as f64,
    };
    console.line(format_args!("{cost} {time}"))?;
    Ok(Exit::Done)
}

/// The strategy with irace's `key=value` pairs added, to which a default strategy's own keys give
/// way. `None` is the problem's whole default.
fn tuned_strategy(
    named: Option<&str>,
    pairs: &[String],
    request: &Request,
    registry: &Registry,
) -> Result<Option<Spec>> {
    let mut spec = match named {
        Some(text) => registry.spec(text)?,
        None if pairs.is_empty() => return Ok(None),
        None => request.default_strategy()?,
    };
    for pair in pairs {
        let key = SpecParts::key(pair);
        if named.is_some() && spec.gives(key) {
            return Err(Error::Setting(format!("{}: {key} is given twice", spec.name())));
        }
        spec = spec.with(pair)?;
    }
    Ok(Some(spec))
}

impl Options {
    /// Applies the switches that are options, and gives the others as `key=value`.
    fn take_switches<'a>(&mut self, words: impl Iterator<Item = &'a str>) -> Result<Vec<String>> {
        let (command, mut words, mut keys) = (Self::command(), words.peekable(), Vec::new());
        while let Some(word) = words.next() {
            let Some(switch) = word.strip_prefix("--").or((word == "-s").then_some("strategy"))
            else {
                return Err(Error::setting(format!("expected --KEY VALUE, not {}", Quoted(word))));
            };
            let value = words
                .next_if(|next| !switch.contains('=') && !next.starts_with("--") && *next != "-s");
            let pair = value.map_or_else(|| switch.to_owned(), |value| format!("{switch}={value}"));
            if command
                .get_arguments()
                .any(|option| option.get_long() == Some(SpecParts::key(&pair)))
            {
                self.update_from([format!("--{pair}")]);
            } else {
                keys.push(pair);
            }
        }
        Ok(keys)
    }
}

/// Makes sure that there is a limit, and gives the one in which cost is measured.
fn set_limit(limits: &mut Limits, bound: Option<Duration>) -> (Measure, f64) {
    match (bound, limits.max_evaluations, limits.max_steps, limits.time_limit) {
        (Some(time), ..) | (_, None, None, Some(time)) => (Measure::Seconds, time.as_secs_f64()),
        (_, None, Some(steps), _) => (Measure::Steps, steps as f64),
        _ => {
            let evaluations = *limits.max_evaluations.get_or_insert(DEFAULT_EVALUATIONS);
            (Measure::Evaluations, evaluations as f64)
        }
    }
}
