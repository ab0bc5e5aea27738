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

use super::{Compiled, Problem};

pub(crate) fn all<P: Problem>() -> Vec<Compiled<P>> {
    vec![
        Compiled::of::<min_conflicts::MinConflicts>(),
        Compiled::of::<gradient::Gradient>(),
        Compiled::of::<repair::Repair>(),
        Compiled::of::<hill_climb::HillClimb>(),
        Compiled::of::<Annealing>(),
        Compiled::of::<beam::Beam>(),
        Compiled::of::<genetic::Genetic>(),
        Compiled::of::<tabu::Tabu>(),
        Compiled::of::<adaptive::Adaptive>(),
        Compiled::of::<late_acceptance::LateAcceptance>(),
        Compiled::of::<iterated::Iterated>(),
    ]
}
