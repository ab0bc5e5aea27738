//! Results go to standard output, and everything else to standard error. Unlike `println!`,
//! nothing here panics on a closed pipe, or lets a full one keep the command from ending.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use serde::Serialize;

use crate::machine::signals;
use crate::machine::stream::{self, Output};
use crate::render::wrapping;
use crate::{Error, Result};

static IS_UNREAD: AtomicBool = AtomicBool::new(false);
static IS_TRACE_UNREAD: AtomicBool = AtomicBool::new(false);

/// Prints a result and a line ending. A closed pipe is no error, so that files are still saved and
/// the exit code still gives the verdict.
pub(super) fn line(text: impl Display) -> Result<()> {
    let line = format!("{text}\n");
    match stream::stdout(Output::Result).write_all(line.as_bytes()).map_err(failed) {
        Err(error) if error.is_closed_pipe() => IS_UNREAD.store(true, Ordering::Relaxed),
        written => written?,
    }
    Ok(())
}

/// Fails once nobody reads standard output: for long work that has no other result.
pub(super) fn ensure_read() -> Result<()> {
    if IS_UNREAD.load(Ordering::Relaxed) {
        Err(failed(io::ErrorKind::BrokenPipe.into()))
    } else {
        Ok(())
    }
}

/// Prints one JSON object on one line.
pub(super) fn json(object: &impl Serialize) -> Result<()> {
    line(serde_json::to_string(object).map_err(|cause| failed(cause.into()))?)
}

/// The error for a failed write to standard output.
pub(super) fn failed(cause: io::Error) -> Error {
    Error::writing("standard output", cause)
}

/// Prints a line of a trace to standard error. A trace is what its reader came for, so a closed
/// pipe stops the search as Ctrl-C does, and the command saves what it has.
pub(super) fn trace(text: impl Display) {
    // A trace that was cut short does not go on after a gap.
    if stream::has_given_up() || is_trace_unread() {
        return;
    }
    let written = stream::stderr(Output::Running).write_all(format!("{text}\n").as_bytes());
    let is_broken = written.is_err_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe);
    if is_broken && !stream::has_given_up() {
        IS_TRACE_UNREAD.store(true, Ordering::SeqCst);
        signals::interrupt().raise();
    }
}

/// Whether the reader of a trace has closed its pipe.
pub(super) fn is_trace_unread() -> bool {
    IS_TRACE_UNREAD.load(Ordering::SeqCst)
}

/// Prints a sentence or a few to standard error.
pub(super) fn note(text: impl Display) {
    write_note(&wrapping::message(&text.to_string()));
}

/// Prints a command to standard error on one line, quoted so that it can be pasted into a shell.
pub(super) fn command<'a>(label: &str, words: impl Iterator<Item = &'a str>) {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_.,:=/+@%".contains(c);
    let quoted = |word: &str| match word.chars().all(is_plain) && !word.is_empty() {
        true => word.to_owned(),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    };
    write_note(&format!("  {label}: {}", Vec::from_iter(words.map(quoted)).join(" ")));
}

fn write_note(line: &str) {
    let _ = stream::stderr(Output::Note).write_all(format!("{line}\n").as_bytes());
}
