//! What `backtrack` does, in words for a trace and as boards for a replay.

use super::partial::Square;
use super::subtree::Subtree;
use crate::notation::Counted;
use crate::queens;
use crate::run::{DeadEnd, Event, Meter, Partial, TraceLine};

/// A longer list of forced queens is cut short.
const SHOWN: usize = 32;

/// The last `count` queens had the last free square of a row or a column.
pub(super) fn tell_forced(count: usize, subtree: &Subtree, meter: &Meter) {
    if count == 0 {
        return;
    }
    let forced = subtree.queens().skip(subtree.queens().count() - count).take(SHOWN);
    let rest = (count > SHOWN).then(|| "and more".to_owned());
    let listed = forced.map(|square| name(square).to_string()).chain(rest);
    meter.trace(Event::Note(&TraceLine::new("  forced:").add_list(listed).finish()));
    show(&format!("forced: {}", Counted(count as u64, "queen")), None, subtree, meter);
}

pub(super) fn tell_guess(square: Square, subtree: &Subtree, meter: &Meter) {
    let words = format!("guess {}", name(square));
    meter.trace(Event::Note(&words));
    show(&words, None, subtree, meter);
}

pub(super) fn tell_dead_end(line: Option<DeadEnd>, subtree: &Subtree, meter: &Meter) {
    let words = line.map_or_else(|| "dead end".to_owned(), |line| line.to_string());
    meter.trace(Event::Note(&format!("  {words}")));
    show(&words, line, subtree, meter);
}

/// `banned` is the guess that was taken back, and `lifted` counts it too.
pub(super) fn tell_backtrack(
    banned: Option<Square>,
    lifted: usize,
    subtree: &Subtree,
    meter: &Meter,
) {
    let lifted = Counted(lifted as u64, "queen");
    let words = match banned {
        Some(square) => format!("backtrack: lift {lifted}, and rule out {}", name(square)),
        None => "backtrack: no guess is left to take back".to_owned(),
    };
    meter.trace(Event::Note(&words));
    show(&words, None, subtree, meter);
}

fn show(action: &str, dead_end: Option<DeadEnd>, subtree: &Subtree, meter: &Meter) {
    let pair = |square: Square| (square.column.x, square.row.y);
    meter.trace(Event::Partial(Partial {
        label: &format!("Step {}, {action}", meter.work.steps),
        pairs: &Vec::from_iter(subtree.queens().map(pair)),
        ruled_out: &Vec::from_iter(subtree.bans().map(pair)),
        dead_end,
    }));
}

fn name(square: Square) -> queens::Square {
    queens::Square { column: square.column.x, row: square.row.y }
}
