//! Progress and the trace of one tree search.

use crate::Budget;
use crate::cli::flags::Style;
use crate::cli::print;
use crate::cli::progress::Progress;
use crate::notation::Grouped;
use crate::run::{Event, Meter, Observer, Snapshot};

struct Watcher {
    traces: bool,
    progress: Progress,
}

/// Runs `search` on a meter whose progress, or else whose trace, is shown.
pub(in crate::cli) fn watched<T>(
    style: Style,
    traces: bool,
    budget: &Budget,
    search: impl FnOnce(&mut Meter) -> T,
) -> T {
    let progress = Progress::lines(style.quiet_if(traces), ["searching".to_owned()]);
    let watcher = Watcher { traces, progress };
    search(&mut Meter::new(budget).observed(Some(&watcher), 0))
}

impl Observer for Watcher {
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
            print::trace(line);
        }
    }
}
