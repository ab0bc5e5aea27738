//! Follows a search: the live display, `--trace`, and the frames of a replay.

use std::fmt::Write;
use std::sync::{Mutex, PoisonError};

use crate::Outcome;
use crate::catalog::Instance;
use crate::cli::flags::Style;
use crate::cli::print;
use crate::cli::progress::Progress;
use crate::notation::{Amount, Grouped};
use crate::queens::Queens;
use crate::render::board::replay::Replay;
use crate::run::{Event, Observer, Snapshot};

/// A trace shows a start in full up to this size, and this many changes of one step.
const LONGEST_SHOWN: usize = 32;
const BAR_WIDTH: usize = 24;

pub(super) struct Watch {
    names: Vec<String>,
    progress: Progress,
    prints_trace: bool,
    is_queens: bool,
    /// One for each entrant, or none if no replay is wanted.
    replays: Vec<Mutex<Replay>>,
}

impl Watch {
    pub(super) fn new(
        names: Vec<String>,
        instance: &Instance,
        style: Style,
        prints_trace: bool,
        wants_replay: bool,
    ) -> Self {
        let width = names.iter().map(String::len).max().unwrap_or(0);
        let style = Style { quiet: style.quiet || prints_trace, ..style };
        Self {
            progress: Progress::lines(style, names.iter().map(|name| format!("{name:<width$}"))),
            prints_trace,
            is_queens: instance.get::<Queens>().is_some(),
            replays: names.iter().filter(|_| wants_replay).map(|_| Mutex::default()).collect(),
            names,
        }
    }

    /// Clears the display, and gives the replay of the run that `outcome` tells of.
    pub(super) fn finish(self, outcome: &Outcome<f64>) -> Replay {
        let replay = self.replays.into_iter().nth(outcome.leader().unwrap_or(0));
        replay.and_then(|replay| replay.into_inner().ok()).unwrap_or_default()
    }
}

impl Observer for Watch {
    fn progress(&self, entrant: usize, snapshot: Snapshot) {
        self.progress.say(entrant, || {
            let Snapshot { work, cost, stage } = snapshot;
            let done =
                format!("{} steps, {} evaluations", Grouped(work.steps), Grouped(work.evaluations));
            match (stage, cost) {
                (Some((stage, share)), _) => {
                    let filled = "=".repeat((share * BAR_WIDTH as f64) as usize);
                    format!("[{filled:<BAR_WIDTH$}] {:.0}% {stage}", 100.0 * share)
                }
                (None, Some(cost)) if self.is_queens => {
                    format!("{} conflicts, {done}", Amount(cost))
                }
                (None, Some(cost)) => format!("cost {}, {done}", Amount(cost)),
                (None, None) => done,
            }
        });
    }

    fn traces(&self) -> bool {
        self.prints_trace || !self.replays.is_empty()
    }

    fn event(&self, entrant: usize, event: Event) {
        if let Some(replay) = self.replays.get(entrant) {
            replay.lock().unwrap_or_else(PoisonError::into_inner).record(event);
        }
        match &self.names[..] {
            _ if !self.prints_trace => {}
            [_] => print::trace(words(event, self.is_queens)),
            names => print::trace(format_args!(
                "{} {}: {}",
                entrant + 1,
                names[entrant],
                words(event, self.is_queens)
            )),
        }
    }
}

fn words(event: Event, is_queens: bool) -> String {
    let (place, takes) = if is_queens { ("column", "to row") } else { ("place", "takes") };
    match event {
        Event::Start { values, cost } if values.len() <= LONGEST_SHOWN => {
            format!("start: {values:?}, cost {cost}")
        }
        Event::Start { cost, .. } => format!("start: cost {cost}"),
        Event::Step { number, changes, cost } => {
            let mut words = format!("step {number}: ");
            for (variable, value) in changes.iter().take(LONGEST_SHOWN) {
                let _ = write!(words, "{place} {variable} {takes} {value}, ");
            }
            let rest = if changes.len() > LONGEST_SHOWN { "and more, " } else { "" };
            format!("{words}{rest}cost {cost}")
        }
        Event::Note(note) => note.to_owned(),
    }
}
