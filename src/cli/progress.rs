//! Progress bars: on a terminal only, and only for work that lasts.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use indicatif::{MultiProgress, ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::Console;

const DELAY: Duration = Duration::from_millis(500);

/// Lines of progress on standard error, which any thread may update. They go when dropped.
///
/// Whatever may draw is left to the console, so that a stopped terminal holds up no work.
pub(super) struct Progress<'a> {
    console: &'a Console,
    lines: Vec<ProgressBar>,
    display: MultiProgress,
    done: AtomicU64,
    due: Option<Instant>,
}

impl<'a> Progress<'a> {
    /// A bar that runs to `total`, with the time left.
    pub(super) fn bar(console: &'a Console, label: &str, total: u64) -> Self {
        let template = "{prefix} [{bar:30}] {percent}%  {eta} left  {wide_msg}";
        let progress = Self::new(console, template, [label.to_owned()]);
        progress.lines[0].set_length(total);
        progress
    }

    /// One line for each label, for work with no end in sight.
    pub(super) fn lines(console: &'a Console, labels: impl IntoIterator<Item = String>) -> Self {
        Self::new(console, "{spinner} {prefix}  {elapsed}  {wide_msg}", labels)
    }

    fn new(console: &'a Console, template: &str, labels: impl IntoIterator<Item = String>) -> Self {
        let display = MultiProgress::with_draw_target(ProgressDrawTarget::hidden());
        let look = ProgressStyle::with_template(template).expect("the template is well formed");
        let line = |label| {
            let line = display.add(ProgressBar::no_length());
            line.with_style(look.clone().progress_chars("=> ")).with_prefix(label)
        };
        let lines = labels.into_iter().map(line).collect();
        let shown = !console.style.quiet && io::stderr().is_terminal();
        let due = shown.then(|| Instant::now() + DELAY);
        Self { console, lines, display, done: AtomicU64::new(0), due }
    }

    /// Gives way to a trace or a list on the same terminal.
    pub(super) fn hidden_if(mut self, condition: bool) -> Self {
        self.due.take_if(|_| condition);
        self
    }

    /// Starts the bar at work that was done earlier, which says nothing about the time left.
    pub(super) fn resume_at(&self, done: u64) {
        self.done.store(done, Relaxed);
        self.lines[0].set_position(done);
        self.lines[0].reset_eta();
    }

    /// Moves the bar on.
    pub(super) fn advance(&self, amount: u64) {
        self.done.fetch_add(amount, Relaxed);
        if self.wants_frame() {
            self.draw(0, None);
        }
    }

    /// Sets the words after a line's label. `words` is only called if they will be seen.
    pub(super) fn say(&self, line: usize, words: impl FnOnce() -> String) {
        if self.wants_frame() {
            self.draw(line, Some(words()));
        }
    }

    /// Takes the lines away until their next update, so that a result can use the same terminal.
    pub(super) fn clear(&self) {
        if self.is_due() {
            let display = self.display.clone();
            self.console.messages.send(move || drop(display.clear()));
        }
    }

    fn is_due(&self) -> bool {
        self.due.is_some_and(|due| Instant::now() >= due)
    }

    fn wants_frame(&self) -> bool {
        self.is_due() && !self.console.messages.is_behind()
    }

    fn draw(&self, line: usize, words: Option<String>) {
        let (display, line) = (self.display.clone(), self.lines[line].clone());
        let done = self.done.load(Relaxed);
        self.console.messages.send(move || {
            if display.is_hidden() {
                display.set_draw_target(ProgressDrawTarget::stderr());
            }
            line.set_position(done);
            if let Some(words) = words {
                line.set_message(words);
                line.tick();
            }
        });
    }
}

impl Drop for Progress<'_> {
    fn drop(&mut self) {
        if self.is_due() {
            let lines = std::mem::take(&mut self.lines);
            self.console
                .messages
                .send(move || lines.iter().for_each(ProgressBar::finish_and_clear));
        }
    }
}
