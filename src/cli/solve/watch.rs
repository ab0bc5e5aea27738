//! Follows a search: the live display, `--trace`, and the frames of a replay.

use crate::Outcome;
use crate::cli::Console;
use crate::cli::progress::Progress;
use crate::notation::Grouped;
use crate::registry::{Opened, Presenter, Words};
use crate::render::board::replay::{Recorder, Replay};
use crate::run::{Event, LONGEST_LIST, Observer, Snapshot, TraceLine};

const BAR_WIDTH: usize = 24;

pub(super) struct Watcher<'a> {
    console: &'a Console,
    presenter: &'a dyn Presenter,
    is_race: bool,
    progress: Progress<'a>,
    prints_trace: bool,
    recorder: Recorder,
}

impl<'a> Watcher<'a> {
    pub(super) fn new(
        names: Vec<String>,
        opened: &'a Opened,
        console: &'a Console,
        prints_trace: bool,
        wants_replay: bool,
    ) -> Self {
        let (presenter, is_race) = (&*opened.presenter, names.len() > 1);
        if prints_trace && is_race {
            for (number, name) in (1..).zip(&names) {
                console.trace(format_args!("[{number}] is {name}"));
            }
        }
        let width = names.iter().map(String::len).max().unwrap_or(0);
        let labels = names.iter().map(|name| format!("{name:<width$}"));
        let progress = Progress::lines(console, labels).hidden_if(prints_trace);
        let recorder = match wants_replay {
            true => Recorder::new(&presenter.replay(), names.len()),
            false => Recorder::default(),
        };
        Self { console, presenter, is_race, progress, prints_trace, recorder }
    }

    /// Clears the display, and gives the replay of the run that `outcome` tells of.
    pub(super) fn finish(self, outcome: &Outcome) -> Replay {
        self.recorder.finish(outcome)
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
                (None, Some(cost)) => format!("{}, {done}", self.presenter.cost(cost)),
                (None, None) => done,
            }
        });
    }

    fn traces(&self) -> bool {
        self.prints_trace || self.recorder.traces()
    }

    fn event(&self, entrant: usize, event: Event) {
        self.recorder.event(entrant, event);
        if self.prints_trace
            && let Some(words) = words(event, self.presenter.words())
        {
            let mark = if self.is_race { format!("[{}] ", entrant + 1) } else { String::new() };
            let words = words.replace('\n', &format!("\n{mark}"));
            self.console.trace(format_args!("{mark}{words}"));
        }
    }
}

fn words(event: Event, Words { variable: place, takes, .. }: Words) -> Option<String> {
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
        Event::Partial(_) | Event::Population => None,
        Event::Note(note) => Some(note.to_owned()),
    }
}
