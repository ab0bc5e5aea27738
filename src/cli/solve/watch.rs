//! Follows a search: the live display, `--trace`, and the frames of a replay.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use crate::Outcome;
use crate::catalog::Instance;
use crate::cli::Console;
use crate::cli::progress::Progress;
use crate::notation::{Amount, Grouped};
use crate::queens::Queens;
use crate::render::board::replay::Replay;
use crate::run::{Event, LONGEST_LIST, Observer, Snapshot, TraceLine};

const BAR_WIDTH: usize = 24;

pub(super) struct Watcher<'a> {
    console: &'a Console,
    is_race: bool,
    progress: Progress<'a>,
    prints_trace: bool,
    is_queens: bool,
    /// One for each entrant, or none if no replay is wanted.
    replays: Vec<Mutex<Replay>>,
    /// Once all replays are full, the search may run at its own speed.
    full_replays: AtomicUsize,
}

impl<'a> Watcher<'a> {
    pub(super) fn new(
        names: Vec<String>,
        instance: &Instance,
        console: &'a Console,
        prints_trace: bool,
        wants_replay: bool,
    ) -> Self {
        let width = names.iter().map(String::len).max().unwrap_or(0);
        let replayed = instance.get::<Queens>().filter(|_| wants_replay);
        let is_race = names.len() > 1;
        if prints_trace && is_race {
            for (number, name) in (1..).zip(&names) {
                console.trace(format_args!("[{number}] is {name}"));
            }
        }
        let labels = names.iter().map(|name| format!("{name:<width$}"));
        Self {
            console,
            progress: Progress::lines(console, labels).hidden_if(prints_trace),
            prints_trace,
            is_queens: instance.get::<Queens>().is_some(),
            replays: names
                .iter()
                .filter_map(|_| replayed.map(Replay::new))
                .map(Mutex::new)
                .collect(),
            full_replays: AtomicUsize::new(0),
            is_race,
        }
    }

    /// Clears the display, and gives the replay of the run that `outcome` tells of.
    pub(super) fn finish(self, outcome: &Outcome<f64>) -> Replay {
        let replay = self.replays.into_iter().nth(outcome.leader().unwrap_or(0));
        replay.and_then(|replay| replay.into_inner().ok()).unwrap_or_default()
    }
}

impl Observer for Watcher<'_> {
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
        self.prints_trace || self.full_replays.load(Relaxed) < self.replays.len()
    }

    fn event(&self, entrant: usize, event: Event) {
        if let Some(replay) = self.replays.get(entrant) {
            let mut replay = replay.lock().unwrap_or_else(PoisonError::into_inner);
            if !replay.is_full() {
                replay.record(event);
                self.full_replays.fetch_add(replay.is_full().into(), Relaxed);
            }
        }
        if self.prints_trace
            && let Some(words) = words(event, self.is_queens)
        {
            let mark = if self.is_race { format!("[{}] ", entrant + 1) } else { String::new() };
            let words = words.replace('\n', &format!("\n{mark}"));
            self.console.trace(format_args!("{mark}{words}"));
        }
    }
}

fn words(event: Event, is_queens: bool) -> Option<String> {
    let (place, takes) = if is_queens { ("column", "to row") } else { ("place", "takes") };
    match event {
        Event::Start { values, cost } => {
            Some(TraceLine::new("start:").add_state(values, cost).finish())
        }
        Event::Step { number, changes, cost } => {
            let shown = changes.iter().take(LONGEST_LIST);
            let parts = shown
                .map(|(variable, value)| format!("{place} {variable} {takes} {value}"))
                .chain((changes.len() > LONGEST_LIST).then(|| "and more".to_owned()))
                .chain(changes.is_empty().then(|| "no change".to_owned()))
                .chain([format!("cost {cost}")]);
            Some(TraceLine::new(format_args!("step {number}:")).add_list(parts).finish())
        }
        Event::Partial { .. } => None,
        Event::Note(note) => Some(note.to_owned()),
    }
}
