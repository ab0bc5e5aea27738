//! `qsolve river`.

use serde::Serialize;

use super::flags::{LimitFlags, Style};
use super::space::{OrderFlags, effort, failure, success, watched};
use super::{Console, Exit};
use crate::river::{Banks, Crossing, River};
use crate::space::Order;
use crate::{Result, Status, Stop};

const EXAMPLES: &str = "\
Examples:
  qsolve river                    a shortest plan, by breadth-first search
  qsolve river -s dfs --trace     each state taken, and the frontier
  qsolve river --depth-bound 6    show that six crossings are too few

In a trace, FG~WC has the farmer and the goat on the west bank, and the wolf and
the cabbage on the east.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Print each state that is taken, the frontier and the rejected states to standard error
    #[arg(long)]
    trace: bool,
    #[command(flatten)]
    style: Style,
    #[command(flatten, next_help_heading = "Limits")]
    limits: LimitFlags,
    #[command(flatten)]
    orders: OrderFlags,
}

#[derive(Serialize)]
struct Json {
    status: Status,
    stop_reason: Stop,
    algorithm: &'static str,
    length: Option<usize>,
    /// Who goes with the farmer each time.
    moves: Option<Vec<&'static str>>,
    optimal: bool,
    generated: u64,
    expanded: u64,
    largest_frontier: usize,
    seconds: f64,
}

pub(super) fn run(args: Args, console: &mut Console) -> Result<Exit> {
    let console = console.styled(args.style);
    let search = args.orders.search(args.orders.order(Order::BreadthFirst)?);
    let outcome = watched(console, args.trace, &console.enforce(args.limits.stated()), |meter| {
        search.run_on(&River, &[Banks::START], meter)
    });
    let plan: Option<Vec<Crossing>> = (outcome.path.as_ref())
        .map(|path| path.windows(2).map(|pair| pair[0].crossing_to(&pair[1])).collect());
    let (optimal, seconds) =
        (plan.is_some() && search.finds_shortest(), outcome.elapsed.as_secs_f64());
    if console.style.json {
        console.json(&Json {
            status: outcome.status(),
            stop_reason: outcome.stop,
            algorithm: search.order.name(),
            length: plan.as_ref().map(Vec::len),
            moves: plan
                .map(|plan| plan.iter().map(|trip| trip.passenger.unwrap_or("alone")).collect()),
            optimal,
            generated: outcome.work.generated,
            expanded: outcome.work.expanded,
            largest_frontier: outcome.largest_frontier,
            seconds,
        })?;
    } else {
        for (number, crossing) in (1_u64..).zip(plan.iter().flatten()) {
            console.line(format_args!("{number}. {crossing}"))?;
        }
        console.line(
            plan.map_or(failure(outcome.stop), |plan| success(plan.len(), "crossing", optimal)),
        )?;
        console.line(effort(
            search.order,
            outcome.work,
            Some(outcome.largest_frontier),
            seconds,
        ))?;
    }
    Ok(outcome.status().into())
}
