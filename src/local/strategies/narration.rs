//! The members of a population, as a trace lists them.

use crate::local::position::Position;
use crate::local::{Problem, Walk};
use crate::run::{LONGEST_LIST, TraceLine};

/// A larger population is listed in part.
const MOST_LISTED: usize = 50;

/// A state as it stood at one moment.
pub(super) struct Listed {
    /// One value too many if the state is too long to show, so that a large one is not copied.
    values: Vec<u32>,
    cost: f64,
}

impl Listed {
    pub(super) fn of<P: Problem>(position: &Position<P>) -> Self {
        let values = match position.values() {
            values if values.len() <= LONGEST_LIST => position.problem.answer(values.to_vec()),
            values => values[..=LONGEST_LIST].to_vec(),
        };
        Self { values, cost: position.cost() }
    }

    pub(super) fn after(&self, opening: TraceLine) -> String {
        opening.add_state(&self.values, self.cost).finish()
    }
}

/// Traces a heading, and what `words` says of each member, which it is given with its number.
#[cold]
pub(super) fn list<P: Problem, T>(
    walk: &Walk<P>,
    heading: &str,
    members: &[T],
    words: impl Fn(usize, &T) -> String,
) {
    walk.trace(|| format!("{heading}:"));
    for (number, member) in (1..).zip(members).take(MOST_LISTED) {
        walk.trace(|| words(number, member));
    }
    if members.len() > MOST_LISTED {
        walk.trace(|| format!("  and {} more", members.len() - MOST_LISTED));
    }
}
