//! `-o` and `--format`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::summary::Summary;
use crate::catalog::Instance;
use crate::cli::flags::Style;
use crate::cli::progress::Progress;
use crate::cli::saving::{note_not_saved, note_saved};
use crate::cli::{Exit, signals};
use crate::files::Destination;
use crate::formats::write_board;
use crate::notation::{self, Grouped, Quoted};
use crate::queens::Queens;
use crate::render::board::Format;
use crate::render::board::replay::Replay;
use crate::{Error, Interrupt, Result, Stop};

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Args {
    /// Save the board as .txt, .csv, .json, .npy, .svg or .png, or the search as .html, or in a problem's own format, such as .sln; - is standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The format of -o, whatever its extension: txt, csv, json, npy, svg, png, html, or a problem's own
    #[arg(long)]
    format: Option<String>,
}

pub(super) struct Output {
    destination: Destination,
    /// `None` is the problem's own.
    format: Option<Format>,
}

impl Output {
    /// Checks all that could go wrong, before the search.
    pub(super) fn open(args: &Args, instance: &Instance, style: Style) -> Result<Option<Self>> {
        let to_stdout = args.format.as_ref().map(|_| Path::new("-"));
        let Some(path) = args.output.as_deref().or(to_stdout) else { return Ok(None) };
        let extension = path.extension().map(|extension| extension.to_string_lossy().into_owned());
        let name =
            args.format.clone().or(extension).unwrap_or_else(|| "txt".to_owned()).to_lowercase();
        let is_own = instance.extension() == Some(&name);
        let format = if is_own { None } else { Some(built_in_format(&name, instance)?) };
        let destination = Destination::new(path)?;
        if destination.is_stdout() && style.json {
            return Err(Error::invalid(
                "--json and the board cannot share standard output; use -o FILE",
            ));
        }
        Ok(Some(Self { destination, format }))
    }

    pub(super) fn is_replay(&self) -> bool {
        self.format == Some(Format::Html)
    }

    pub(super) fn is_stdout(&self) -> bool {
        self.destination.is_stdout()
    }

    /// Saves the best board. Gives an exit code if a signal cut that short.
    pub(super) fn save(
        &self,
        summary: &Summary,
        mut replay: Replay,
        style: Style,
    ) -> Result<Option<Exit>> {
        let path = self.destination.path().display();
        // A search that found no board still has a replay.
        let no_board = (!replay.is_empty()).then_some(&[][..]);
        let Some(answer) = summary.outcome.best.as_deref().or(no_board) else {
            note_not_saved(&self.destination, summary.noun(), style);
            return Ok(None);
        };
        (replay.title, replay.ending) = (summary.heading(), summary.verdict());
        replay.is_proof = summary.outcome.stop == Stop::Impossible;
        // A signal that stopped the search asks for what was found. A later one stops the saving.
        let was_interrupted = summary.outcome.stop == Stop::Interrupted;
        let interrupt = if was_interrupted { Interrupt::new() } else { signals::interrupt() };
        let progress = Progress::lines(style, [format!("writing {path}")]);
        let written = self.destination.write(|file| {
            let out = &mut Watched { file, bytes: 0, progress: &progress, interrupt: &interrupt };
            match (summary.board(), self.format) {
                (_, None) => {
                    out.write_all(summary.instance.write(answer).unwrap_or_default().as_bytes())
                }
                (Some(board), Some(format)) => board.write(format, &replay, out),
                (None, Some(Format::Html)) if let Some(queens) = summary.queens() => {
                    replay.write(queens, None, out)
                }
                (None, Some(Format::Json)) => summary.write_json(out),
                (None, Some(Format::Csv)) => write_board::csv(answer, out),
                (None, Some(Format::Npy)) => write_board::npy(answer, out),
                (None, _) => write_board::txt(answer, out),
            }
        });
        drop(progress);
        match written {
            Err(_) if interrupt.is_raised() => {
                style.note(format_args!("Interrupted, so {path} was not written."));
                Ok(Some(Exit::Interrupted))
            }
            other => other.inspect(|()| note_saved(&self.destination, style)).map(|()| None),
        }
    }
}

fn built_in_format(name: &str, instance: &Instance) -> Result<Format> {
    let is_queens = instance.get::<Queens>().is_some();
    let fitting = Format::NAMED.into_iter().filter(|(_, format)| is_queens || !format.is_picture());
    let Some((_, format)) = fitting.clone().find(|(known, _)| *known == name) else {
        let names: Vec<_> = fitting.map(|(name, _)| name).chain(instance.extension()).collect();
        let cause = if is_queens {
            notation::unknown("format", name, &names)
        } else {
            format!("{} is saved as {}, not {}", instance.problem, names.join(", "), Quoted(name))
        };
        return Err(Error::invalid(format!("{cause}. --format overrides a file's extension")));
    };
    if instance.n > format.largest_n() {
        let limit = Grouped(format.largest_n() as u64);
        return Err(Error::invalid(format!(
            "{name} shows boards up to N = {limit}; png shows any"
        )));
    }
    Ok(format)
}

/// A writer that shows its progress, and fails once it is interrupted.
struct Watched<'a> {
    file: &'a mut dyn Write,
    bytes: u64,
    progress: &'a Progress,
    interrupt: &'a Interrupt,
}

impl Write for Watched<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.interrupt.is_raised() {
            return Err(io::Error::other("interrupted"));
        }
        self.progress.say(0, || format!("{} MB", Grouped(self.bytes / 1_000_000)));
        self.file.write(bytes).inspect(|&written| self.bytes += written as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
