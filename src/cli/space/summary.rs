//! The words for how a search of a state space went.

use std::fmt::Display;

use crate::notation::{Counted, Grouped, Seconds};
use crate::render::wrapping::comma_list;
use crate::{Stop, Work};

/// Such as `solved in 7 crossings, the fewest possible`.
pub(in crate::cli) fn success(length: usize, unit: &'static str, optimal: bool) -> String {
    let quality = if optimal { "the fewest possible" } else { "perhaps not the fewest" };
    format!("solved in {}, {quality}", Counted(length as u64, unit))
}

pub(in crate::cli) fn failure(stop: Stop) -> String {
    match stop {
        Stop::Pruned => "gave up: nothing was found within the bounds, slack or width".to_owned(),
        Stop::Impossible | Stop::Interrupted => stop.to_string(),
        _ => format!("gave up at the {stop}"),
    }
}

pub(in crate::cli) fn effort(
    method: impl Display,
    work: Work,
    largest_frontier: Option<usize>,
    seconds: f64,
) -> String {
    let mut parts = vec![
        format!("{method}: {} generated", Counted(work.generated, "node")),
        format!("{} expanded", Grouped(work.expanded)),
    ];
    parts.extend(largest_frontier.map(|most| format!("largest frontier {}", Grouped(most as u64))));
    parts.push(Seconds(seconds).to_string());
    comma_list(&parts)
}
