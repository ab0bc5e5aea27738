//! A race that is decided by counted work, and so ends the same way every time.
//!
//! A local search and a complete one take turns, each from its beginning, with ever more
//! evaluations. The complete one is a round ahead, as it is sure to end.

use super::race::{Entrant, Standings};
use super::{Finish, Meter, Ran, Stop};
use crate::Result;

const LOCAL: usize = 0;
const COMPLETE: usize = 1;
/// Each round allows this many times the evaluations of the one before.
const GROWTH: u64 = 8;

/// The evaluations of a local search that a complete one backs up. It wins soon or not at all.
#[derive(Clone, Copy)]
pub(crate) struct Allowance {
    /// Those of its first turn.
    first: u64,
    /// Those of its last.
    pub most: u64,
}

impl Allowance {
    pub(crate) fn for_size(variables: u64) -> Self {
        const LEAST: u64 = 20_000;
        let most = variables.saturating_pow(3).saturating_add(LEAST);
        Self { first: most.min(100 * variables + LEAST), most }
    }
}

/// The local search is the first of the entrants. `meter` gives each its meter, by its number.
pub(crate) fn alternate<'m>(
    entrants: [&Entrant; 2],
    allowance: Allowance,
    meter: &dyn Fn(usize) -> Meter<'m>,
) -> Result<Standings> {
    let mut meters = [LOCAL, COMPLETE].map(meter);
    let not_begun = |meter| Ran::new(Finish::stopped(Stop::Outrun), meter);
    let mut runs: Vec<_> = meters.iter().map(not_begun).collect();
    let (mut local_turn, mut is_in) = (allowance.first, [true; 2]);
    while is_in.contains(&true) {
        for (entrant, rival) in [(LOCAL, COMPLETE), (COMPLETE, LOCAL)] {
            if !is_in[entrant] {
                continue;
            }
            let evaluations = match entrant {
                LOCAL => local_turn,
                _ if is_in[LOCAL] => local_turn.saturating_mul(GROWTH),
                _ => u64::MAX,
            };
            let is_last_turn = meters[entrant].evaluations_left() <= evaluations
                || entrant == LOCAL && evaluations == allowance.most;
            let mut turn = meters[entrant].fork_observed();
            turn.allow_evaluations(evaluations);
            let ran = (entrants[entrant].run)(turn)?;
            let stop = ran.finish.stop;
            meters[entrant].work += ran.work;
            append(&mut runs[entrant], ran);
            if stop.is_verdict() {
                runs[rival].finish.stop = Stop::Outrun;
                return Ok(Standings { runs, winner: Some(entrant) });
            }
            if matches!(stop, Stop::TimeLimit | Stop::Interrupted) {
                runs[rival].finish.stop = stop;
                return Ok(Standings { runs, winner: None });
            }
            is_in[entrant] = stop == Stop::EvaluationLimit && !is_last_turn;
        }
        local_turn = local_turn.saturating_mul(GROWTH).min(allowance.most);
    }
    Ok(Standings { runs, winner: None })
}

/// Adds a later turn of the same search, and keeps the better state of the two.
fn append(whole: &mut Ran, mut later: Ran) {
    let cost = |finish: &Finish| finish.claimed_cost().unwrap_or(f64::INFINITY);
    if cost(&later.finish) <= cost(&whole.finish) {
        later.finish.curve.iter_mut().for_each(|point| point.0 += whole.work.evaluations);
        whole.finish = later.finish;
    } else {
        whole.finish.stop = later.finish.stop;
    }
    whole.work += later.work;
    whole.elapsed = later.elapsed;
}
