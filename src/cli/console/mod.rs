//! The streams and the signals of one command.
//!
//! Results go to standard output, and everything else to standard error. A command saves first and
//! prints after, so a reader who has stopped reading can cost it no file.

mod ending;
mod messages;
mod signals;

use std::fmt::Display;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use serde::Serialize;

use self::ending::{Ending, Wait};
use self::messages::Messages;
use super::Exit;
use super::flags::Style;
use crate::render::wrapping;
use crate::{Budget, Error, Interrupt, Result};

#[derive(Default)]
pub(super) struct Console {
    pub style: Style,
    pub messages: Messages,
    ending: Arc<Ending>,
    /// Asked at the start, since a terminal that has been closed says no.
    prints_to_terminal: bool,
    is_unread: AtomicBool,
}

impl Console {
    pub(super) fn new() -> Self {
        signals::survive_file_size_limit();
        Self { prints_to_terminal: io::stdout().is_terminal(), ..Self::default() }
    }

    pub(super) fn styled(&mut self, style: Style) -> &Self {
        self.style = style;
        self
    }

    /// The flag that signals raise. Until the first call they end the process at once, so call this
    /// after reading the input.
    pub(super) fn interrupt(&self) -> Interrupt {
        self.ending.listen()
    }

    /// The budget of the command's one search: signals interrupt it, and its time limit also ends
    /// a wait for a terminal.
    pub(super) fn enforce(&self, budget: Budget) -> Budget {
        self.ending.limit_time(budget.limits.time_limit);
        budget.interrupt(self.interrupt())
    }

    pub(super) fn is_signalled(&self) -> bool {
        self.ending.signal().is_some()
    }

    /// Whether someone has asked the command to stop, which a terminal that closes does not.
    pub(super) fn is_cancelled(&self) -> bool {
        self.ending.signal().is_some_and(signals::is_deliberate)
    }

    /// Runs work that cannot look at the interrupt and leaves nothing to save. After a signal it
    /// has a moment to end, and then the process does.
    pub(super) fn abandonable<T>(&self, work: impl FnOnce() -> T) -> T {
        self.ending.watch(Wait::UntilSignal, work)
    }

    /// Prints a result and a line ending. A closed pipe is no error, so that the exit code still
    /// gives the verdict.
    pub(super) fn line(&self, text: impl Display) -> Result<()> {
        match self.stdout().write_all(format!("{text}\n").as_bytes()).map_err(cannot_print) {
            Err(error) if error.is_closed_pipe() => self.is_unread.store(true, SeqCst),
            written => written?,
        }
        Ok(())
    }

    /// Prints one JSON object on one line.
    pub(super) fn json(&self, object: &impl Serialize) -> Result<()> {
        self.line(serde_json::to_string(object).map_err(|cause| cannot_print(cause.into()))?)
    }

    /// Fails once nobody reads standard output: for long work that has no other result.
    pub(super) fn ensure_read(&self) -> Result<()> {
        match self.is_unread.load(SeqCst) {
            true => Err(cannot_print(ErrorKind::BrokenPipe.into())),
            false => Ok(()),
        }
    }

    pub(super) fn stdout(&self) -> impl Write {
        Stream { sink: io::stdout().lock(), is_terminal: self.prints_to_terminal, console: self }
    }

    /// A pipe or a device, which is waited for as standard output is.
    pub(super) fn stream(&self, sink: impl Write + IsTerminal) -> impl Write {
        Stream { is_terminal: sink.is_terminal(), sink, console: self }
    }

    /// Prints a note or a hint to standard error, unless `--quiet` was given.
    pub(super) fn note(&self, text: impl Display) {
        if !self.style.quiet {
            self.warn(text);
        }
    }

    /// Prints a sentence or a few to standard error, even under `--quiet`.
    pub(super) fn warn(&self, text: impl Display) {
        let line = format!("{}\n", wrapping::message(&text.to_string()));
        self.messages.send(move || drop(io::stderr().write_all(line.as_bytes())));
    }

    /// Prints a line of a trace to standard error. A trace is what its reader came for, so the
    /// search keeps to its pace, and stops as for Ctrl-C if the pipe is closed.
    pub(super) fn trace(&self, text: impl Display) {
        if self.messages.is_behind() {
            self.messages.flush(&self.ending);
        }
        // A trace that was cut short does not go on after a gap.
        if !self.messages.has_stalled.load(SeqCst) {
            let (line, interrupt) = (format!("{text}\n"), self.ending.interrupt.clone());
            self.messages.send(move || match io::stderr().write_all(line.as_bytes()) {
                Err(cause) if cause.kind() == ErrorKind::BrokenPipe => interrupt.raise(),
                _ => {}
            });
        }
    }

    /// Prints an error. A closed pipe is none: its reader has what it wanted.
    pub(super) fn report(&self, error: Error) -> Exit {
        if error.is_closed_pipe() {
            return Exit::Done;
        }
        self.warn(format_args!("error: {error}"));
        if error.is_refusal() { Exit::Refused } else { Exit::Usage }
    }

    pub(super) fn finish(self, exit: Exit) -> u8 {
        // A reader who stalled gets one more chance, since the last message may be an error.
        self.messages.has_stalled.store(false, SeqCst);
        self.messages.flush(&self.ending);
        self.ending.conclude(exit)
    }
}

fn cannot_print(cause: io::Error) -> Error {
    Error::writing("standard output", cause)
}

/// Plain blocking writes, under the watchdog's eye.
struct Stream<'a, W> {
    sink: W,
    is_terminal: bool,
    console: &'a Console,
}

impl<W: Write> Write for Stream<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let Console { messages, ending, .. } = self.console;
        // Both streams may lead to one reader, who should get them in order.
        messages.flush(ending);
        let wait = if self.is_terminal { Wait::UntilSignalOrTimeLimit } else { Wait::UntilSignal };
        // Whatever standard output kept back would be written at exit, where nothing watches.
        match ending.watch(wait, || self.sink.write_all(bytes).and_then(|()| self.sink.flush())) {
            // A terminal refuses a write only once it is closed, and is then like a closed pipe.
            Err(_) if self.is_terminal => Err(ErrorKind::BrokenPipe.into()),
            written => written.map(|()| bytes.len()),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
