//! Progress and the trace of one tree search.

use crate::Budget;
use crate::cli::Console;
use crate::cli::progress::Progress;
use crate::notation::Grouped;
use crate::run::{Event, Meter, Observer, Snapshot};

struct Watcher<'a> {
    console: &'a Console,
    traces: bool,
    progress: Progress<'a>,
}

/// Runs `search` on a meter whose progress, or else whose trace, is shown.
pub(in crate::cli) fn watched<T>(
    console: &Console,
    traces: bool,
    budget: &Budget,
    search: impl FnOnce(&mut Meter) -> T,
) -> T {
    let progress = Progress::lines(console, ["searching".to_owned()]).hidden_if(traces);
    let watcher = Watcher { console, traces, progress };
    search(&mut Meter::new(budget).observed(Some(&watcher), 0))
}

impl Observer for Watcher<'_> {
    fn progress(&self, _: usize, snapshot: Snapshot) {
        self.progress.say(0, || match snapshot.cost {
            Some(length) => format!("no solution is shorter than {length} moves"),
            None => format!("{} nodes expanded", Grouped(snapshot.work.steps)),
        });
    }

    fn traces(&self) -> bool {
        self.traces
    }

    fn event(&self, _: usize, event: Event) {
        if let Event::Note(line) = event {
            self.console.trace(line);
        }
    }
}
