//! What `backtrack` does, in words for a trace and as boards for a replay.

use super::partial::{PartialBoard, Square};
use crate::notation::Counted;
use crate::queens;
use crate::run::{Event, Meter, TraceLine};

/// A longer list of forced queens is cut short.
const SHOWN: usize = 32;

/// The last `count` of the `queens` had the last free square of a row or a column.
pub(super) fn tell_forced(queens: Vec<Square>, count: usize, meter: &Meter) {
    if count == 0 {
        return;
    }
    let forced = queens[queens.len() - count..].iter().take(SHOWN);
    let rest = (count > SHOWN).then(|| "and more".to_owned());
    let listed = forced.map(|&square| name(square).to_string()).chain(rest);
    meter.trace(Event::Note(&TraceLine::new("  forced:").add_list(listed).finish()));
    show("forced", queens.into_iter(), meter);
}

pub(super) fn tell_guess(square: Square, queens: impl Iterator<Item = Square>, meter: &Meter) {
    meter.trace(Event::Note(&format!("guess {}", name(square))));
    show("guess", queens, meter);
}

pub(super) fn tell_dead_end(board: &PartialBoard, meter: &Meter) {
    let line = board.closed_line().unwrap_or_else(|| "a line".to_owned());
    meter.trace(Event::Note(&format!("  dead end: {line} has no free square")));
}

/// `banned` is the guess that was taken back, and `lifted` counts it too.
pub(super) fn tell_backtrack(
    banned: Option<Square>,
    lifted: usize,
    queens: impl Iterator<Item = Square>,
    meter: &Meter,
) {
    let lifted = Counted(lifted as u64, "queen");
    meter.trace(Event::Note(&match banned {
        Some(square) => format!("backtrack: lift {lifted}, and rule out {}", name(square)),
        None => "backtrack: no guess is left to take back".to_owned(),
    }));
    show("backtrack", queens, meter);
}

fn show(action: &str, queens: impl Iterator<Item = Square>, meter: &Meter) {
    let pairs: Vec<_> = queens.map(|square| (square.column.x, square.row.y)).collect();
    meter.trace(Event::Partial { action, pairs: &pairs });
}

fn name(square: Square) -> queens::Square {
    queens::Square { column: square.column.x, row: square.row.y }
}
