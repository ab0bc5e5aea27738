//! The one loop that starts, restarts and stops every strategy.

use std::convert::Infallible;

use super::{Problem, Walk};
use crate::Stop;
use crate::run::Event;

/// Searches on from one start, until it is stuck.
pub(crate) type Attempt<'a, P> = dyn Fn(&mut Walk<P>) -> Result<(), Stop> + Sync + 'a;

/// Makes one attempt after another, until something stops the walk.
pub(crate) fn drive<P: Problem>(walk: &mut Walk<P>, attempt: &Attempt<P>) -> Stop {
    let Err(stop) = attempts(walk, attempt);
    stop
}

fn attempts<P: Problem>(walk: &mut Walk<P>, attempt: &Attempt<P>) -> Result<Infallible, Stop> {
    let mut stepless_attempts = 0;
    loop {
        walk.start()?;
        walk.meter.check()?;
        if walk.neighbours() == 0 {
            return Err(Stop::LocalMinimum);
        }
        let steps_before = walk.meter.work.steps;
        attempt(walk)?;

        if walk.is_last_start() {
            return Err(Stop::LocalMinimum);
        }
        // On a flat landscape no step may ever be made, and a step limit must still end the run.
        stepless_attempts += u64::from(walk.meter.work.steps == steps_before);
        if stepless_attempts > walk.meter.work.steps.saturating_add(walk.meter.steps_left()) {
            return Err(Stop::StepLimit);
        }
        // A start is never refused, so ask first.
        walk.meter.check()?;
        walk.meter.trace(Event::Note("local minimum: starting again"));
        walk.meter.work.restarts += 1;
    }
}
