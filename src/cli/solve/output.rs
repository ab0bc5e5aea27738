//! `-o` and `--format`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::cli::Console;
use crate::cli::destination::Destination;
use crate::cli::problem::Problem;
use crate::cli::progress::Progress;
use crate::cli::saving::{note_not_saved, note_saved, refuse_to_replace};
use crate::files::extension;
use crate::notation::Grouped;
use crate::registry::{Format, Opened};
use crate::render::board::replay::Replay;
use crate::{Error, Outcome, Result, Stop};

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Args {
    /// Save the answer as .txt, .csv, .json, .npy, .svg, .png or in its problem's own format, or a
    /// replay as .html; - is standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The format of -o, whatever its extension: txt, csv, json, npy, svg, png, html, or a
    /// problem's own
    #[arg(long)]
    format: Option<String>,
}

pub(super) struct Output {
    destination: Destination,
    format: Format,
}

pub(super) enum Saving {
    Ended,
    Interrupted,
}

impl Output {
    /// Checks all that could go wrong, before the search. The file of `--from` may be replaced, so
    /// that a board can be improved in place.
    pub(super) fn open(
        args: &Args,
        problem: &Problem,
        opened: &Opened,
        console: &Console,
    ) -> Result<Option<Self>> {
        let to_stdout = args.format.as_ref().map(|_| Path::new("-"));
        let Some(path) = args.output.as_deref().or(to_stdout) else { return Ok(None) };
        refuse_to_replace(path, &problem.files(), "the problem")?;
        let name = match (&args.format, extension(path)) {
            (Some(format), _) => format.clone(),
            (None, extension) if extension.is_empty() => "txt".to_owned(),
            (None, extension) => extension,
        };
        let format = opened.format(&name).map_err(|error| match error {
            Error::Setting(cause) => {
                Error::Setting(format!("{cause}. --format overrides a file's extension"))
            }
            other => other,
        })?;
        let destination = Destination::new(path)?;
        if destination.is_stdout() && console.style.json {
            return Err(Error::setting(
                "--json and the board cannot share standard output; use -o FILE",
            ));
        }
        Ok(Some(Self { destination, format }))
    }

    pub(super) fn is_replay(&self) -> bool {
        self.format.is_replay
    }

    pub(super) fn is_stdout(&self) -> bool {
        self.destination.is_stdout()
    }

    /// Saves the best answer, if there is one.
    pub(super) fn save(
        &self,
        opened: &Opened,
        outcome: &Outcome,
        replay: Replay,
        console: &Console,
    ) -> Result<Saving> {
        let path = self.destination.path().display();
        // A search that found no board still has a replay.
        if outcome.best.is_none() && replay.is_empty() {
            note_not_saved(&self.destination, opened.presenter.words().answer, console);
            return Ok(Saving::Ended);
        }
        // A signal that stopped the search asks for what was found. A later one stops the saving.
        let was_interrupted = outcome.stop == Stop::Interrupted;
        let is_cancelled = || !was_interrupted && console.is_cancelled();
        let progress = Progress::lines(console, [format!("writing {path}")]);
        let written = self.destination.write(console, |file| {
            let out = &mut Interruptible {
                file,
                bytes: 0,
                progress: &progress,
                is_cancelled: &is_cancelled,
            };
            opened.write(self.format, outcome, replay, out)
        });
        drop(progress);
        match written {
            Err(_) if is_cancelled() => {
                console.note(format_args!("Interrupted, so {path} was not written."));
                Ok(Saving::Interrupted)
            }
            other => other
                .inspect(|()| note_saved(self.destination.path(), console))
                .map(|()| Saving::Ended),
        }
    }
}

/// A writer that shows its progress, and fails once it is interrupted.
struct Interruptible<'a> {
    file: &'a mut dyn Write,
    bytes: u64,
    progress: &'a Progress<'a>,
    is_cancelled: &'a dyn Fn() -> bool,
}

impl Write for Interruptible<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if (self.is_cancelled)() {
            return Err(io::Error::other("interrupted"));
        }
        self.progress.say(0, || format!("{} MB", Grouped(self.bytes / 1_000_000)));
        self.file.write(bytes).inspect(|&written| self.bytes += written as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
