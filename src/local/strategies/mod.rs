//! The built-in strategies, one a file. Those that keep a single state use the public API alone,
//! under the name that it has outside, so any of them can be copied out and changed.

mod adaptive;
mod annealing;
mod bans;
mod beam;
mod crossover;
mod elite;
mod genetic;
mod gradient;
mod hill_climb;
mod iterated;
mod late_acceptance;
mod min_conflicts;
mod narration;
mod repair;
mod tabu;

pub(crate) use annealing::Annealing;

use super::{Problem, Strategy};
use crate::run::Code;

pub(crate) fn all<'a, P: Problem + 'a>() -> Vec<Strategy<'a, P>> {
    let all = [
        Strategy::of::<min_conflicts::MinConflicts>(),
        Strategy::of::<gradient::Gradient>(),
        Strategy::of::<repair::Repair>(),
        Strategy::of::<hill_climb::HillClimb>(),
        Strategy::of::<Annealing>(),
        Strategy::of::<beam::Beam>(),
        Strategy::of::<genetic::Genetic>(),
        Strategy::of::<tabu::Tabu>(),
        Strategy::of::<adaptive::Adaptive>(),
        Strategy::of::<late_acceptance::LateAcceptance>(),
        Strategy::of::<iterated::Iterated>(),
    ];
    all.into_iter().map(|strategy| Strategy { code: Code::BuiltIn, ..strategy }).collect()
}
