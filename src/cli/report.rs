//! `qsolve report`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::Exit;
use super::flags::{Style, Threads};
use super::saving::{extension, note_saved, refuse_to_replace};
use crate::experiment::collector::Collector;
use crate::experiment::measure::Measure;
use crate::experiment::report::Report;
use crate::files::{Destination, Source};
use crate::notation::Grouped;
use crate::render::report as render;
use crate::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  qsolve report runs.jsonl
  qsolve report runs.jsonl -o report.html
  qsolve report runs.csv more-runs.jsonl --by seconds --format md";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Records from `qsolve batch`, as JSON Lines or CSV; - for standard input
    #[arg(required = true, value_name = "RECORDS")]
    files: Vec<PathBuf>,
    /// What to rank by: seconds, steps, evaluations, generated or expanded
    #[arg(long, value_name = "MEASURE", default_value = "evaluations")]
    by: Measure,
    /// Save the report, in the format that the extension names
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The format, whatever the extension
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    style: Style,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// Tables for a terminal
    #[value(alias = "text")]
    Txt,
    /// The same tables in Markdown
    #[value(alias = "markdown")]
    Md,
    /// Every figure, a row for each board and strategy
    Csv,
    /// Every figure, an object a line
    #[value(alias = "jsonl")]
    Json,
    /// One self-contained page of tables and plots
    #[value(alias = "htm")]
    Html,
    /// The plot that sums the report up
    Svg,
    /// The runs themselves, in a folder for IOHanalyzer and iohinspector
    Ioh,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let file = args.output.as_deref().filter(|path| *path != "-");
    if args.format == Some(Format::Ioh) {
        return super::ioh::export(&args.files, file, |_strategy| true, args.style);
    }
    let plain = if args.style.json { Format::Json } else { Format::Txt };
    let mut outputs = Vec::new();
    if let Some(path) = file {
        refuse_to_replace(path, &args.files, "the records")?;
        outputs.push((args.format.map_or_else(|| Format::of(path), Ok)?, Destination::new(path)?));
    }
    let printed = args.format.filter(|_| file.is_none() && !args.style.json).unwrap_or(plain);
    outputs.push((printed, Destination::new(Path::new("-"))?));

    args.threads.start()?;
    let collector = collect(&args.files)?;
    if collector.repeats > 0 {
        let repeats = Grouped(collector.repeats);
        args.style
            .note(format!("note: records that repeat an earlier run are left out: {repeats}"));
    }
    let report = collector.report(args.by)?;
    for (format, destination) in outputs {
        destination.write(|out| format.write(&report, out))?;
        note_saved(&destination, args.style);
    }
    Ok(Exit::Done)
}

fn collect(files: &[PathBuf]) -> Result<Collector> {
    let mut collector = Collector::exact();
    for file in files {
        collector.read(Source::open(file)?)?;
    }
    if collector.is_empty() {
        return Err(Error::at(files[0].display(), 1, "there are no records"));
    }
    Ok(collector)
}

impl Format {
    fn of(path: &Path) -> Result<Self> {
        let named = Self::from_str(&extension(path), true).ok();
        named.filter(|&format| format != Self::Ioh).ok_or_else(|| {
            Error::invalid(format!(
                "{}: a report is saved as .html, .md, .csv, .json, .svg or .txt; or give --format",
                path.display()
            ))
        })
    }

    fn write(self, report: &Report, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Txt => writeln!(out, "{}", render::text(report)),
            Self::Md => writeln!(out, "{}", render::markdown(report)),
            Self::Csv => render::write_csv(report, out),
            Self::Json => render::write_json(report, out),
            Self::Html => write!(out, "{}", render::page(report)),
            Self::Svg => write!(out, "{}", render::plot(report)),
            Self::Ioh => unreachable!("an export is made of records, not of a report"),
        }
    }
}
