//! `-o` and `--format`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::format::Format;
use super::summary::Summary;
use crate::catalog::Instance;
use crate::cli::Console;
use crate::cli::destination::Destination;
use crate::cli::problem::Problem;
use crate::cli::progress::Progress;
use crate::cli::saving::{note_not_saved, note_saved, refuse_to_replace};
use crate::files::extension;
use crate::formats::write_board;
use crate::notation::Grouped;
use crate::render::board::replay::Replay;
use crate::render::board::{png, svg};
use crate::{Error, Result, Stop};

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
        instance: &Instance,
        console: &Console,
    ) -> Result<Option<Self>> {
        let to_stdout = args.format.as_ref().map(|_| Path::new("-"));
        let Some(path) = args.output.as_deref().or(to_stdout) else { return Ok(None) };
        refuse_to_replace(path, &problem.files(), "the problem")?;
        let name = match (&args.format, extension(path)) {
            (Some(format), _) => format.to_lowercase(),
            (None, extension) if extension.is_empty() => "txt".to_owned(),
            (None, extension) => extension,
        };
        let format = Format::named(&name, instance)?;
        let destination = Destination::new(path)?;
        if destination.is_stdout() && console.style.json {
            return Err(Error::setting(
                "--json and the board cannot share standard output; use -o FILE",
            ));
        }
        Ok(Some(Self { destination, format }))
    }

    pub(super) fn is_replay(&self) -> bool {
        self.format == Format::Html
    }

    pub(super) fn is_stdout(&self) -> bool {
        self.destination.is_stdout()
    }

    /// Saves the best answer, if there is one.
    pub(super) fn save(
        &self,
        summary: &Summary,
        mut replay: Replay,
        console: &Console,
    ) -> Result<Saving> {
        let path = self.destination.path().display();
        // A search that found no board still has a replay.
        if summary.outcome.best.is_none() && replay.is_empty() {
            note_not_saved(&self.destination, summary.noun(), console);
            return Ok(Saving::Ended);
        }
        (replay.title, replay.ending) = (summary.heading(), summary.verdict());
        replay.is_proof = summary.outcome.stop == Stop::Impossible;
        // A signal that stopped the search asks for what was found. A later one stops the saving.
        let was_interrupted = summary.outcome.stop == Stop::Interrupted;
        let is_cancelled = || !was_interrupted && console.is_cancelled();
        let progress = Progress::lines(console, [format!("writing {path}")]);
        let written = self.destination.write(console, |file| {
            let out = &mut Interruptible {
                file,
                bytes: 0,
                progress: &progress,
                is_cancelled: &is_cancelled,
            };
            write(self.format, summary, &replay, out)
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

fn write(
    format: Format,
    summary: &Summary,
    replay: &Replay,
    out: &mut dyn Write,
) -> io::Result<()> {
    let answer = summary.outcome.best.as_deref();
    let list = answer.unwrap_or_default();
    let board = || summary.board().expect("only a board of queens is saved as a picture");
    match (format, summary.queens()) {
        (Format::Txt, _) => write_board::txt(list, out),
        (Format::Csv, _) => write_board::csv(list, out),
        (Format::Npy, _) => write_board::npy(list, out),
        (Format::Json, Some(_)) => write_board::json(list, out),
        (Format::Json, None) => summary.write_json(out),
        (Format::Own, _) => {
            out.write_all(summary.instance.write(list).unwrap_or_default().as_bytes())
        }
        (Format::Svg, _) => svg::write(board(), out),
        (Format::Png, _) => png::write(board(), out),
        (Format::Html, queens) => replay.write(queens.expect("only queens replay"), answer, out),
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
