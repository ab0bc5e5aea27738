//! `qsolve report`.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::Exit;
use super::flags::{Style, Threads};
use super::saving::{extension, note_saved, refuse_to_replace};
use crate::experiment::collector::{Collector, Only};
use crate::experiment::measure::Criterion;
use crate::experiment::report::{BestKnown, Report};
use crate::files::{Destination, Source};
use crate::notation::{Counted, Grouped};
use crate::render::report as render;
use crate::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  qsolve report runs.jsonl
  qsolve report runs.jsonl -o report.html
  qsolve report runs.csv more-runs.jsonl --by seconds --format md
  qsolve report runs.jsonl --by cost --best-known best.tsv
  qsolve report runs.jsonl --only annealing --only tabu --figures figures";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Records from `qsolve batch`, as JSON Lines or CSV; - for standard input
    #[arg(required = true, value_name = "RECORDS")]
    files: Vec<PathBuf>,
    /// What to rank by: cost, seconds, steps, evaluations, generated or expanded
    /// [default: evaluations, or cost where runs have no target]
    #[arg(long, value_name = "MEASURE")]
    by: Option<Criterion>,
    /// The costs to measure gaps from: a name and a cost a line [default: the best cost seen]
    #[arg(long, value_name = "FILE")]
    best_known: Option<PathBuf>,
    /// Only strategies whose name holds this text; may be repeated
    #[arg(long, value_name = "TEXT")]
    only: Vec<String>,
    /// Save every figure of the page in this folder, as an SVG file
    #[arg(long, value_name = "FOLDER")]
    figures: Option<PathBuf>,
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
    /// Every figure, a row for each instance and strategy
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
    let only = Only::new(&args.only);
    if args.format == Some(Format::Ioh) {
        if args.figures.is_some() {
            return Err(Error::invalid(
                "--format ioh makes no figures; give --figures in a second command",
            ));
        }
        return super::ioh::export(&args.files, file, |name| only.admits(name), args.style);
    }
    let plain = if args.style.json { Format::Json } else { Format::Txt };
    let mut outputs = Vec::new();
    if let Some(path) = file {
        refuse_to_replace(path, &args.files, "the records")?;
        refuse_to_replace(path, args.best_known.as_slice(), "the best known costs")?;
        outputs.push((args.format.map_or_else(|| Format::of(path), Ok)?, Destination::new(path)?));
    }
    let printed = args.format.filter(|_| file.is_none() && !args.style.json).unwrap_or(plain);
    outputs.push((printed, Destination::new(Path::new("-"))?));
    if let Some(file) = args.figures.as_ref().filter(|folder| folder.exists() && !folder.is_dir()) {
        return Err(Error::invalid(format!(
            "{} is a file; --figures takes a folder",
            file.display()
        )));
    }
    let best_known = args.best_known.as_deref().map(|path| BestKnown::read(Source::open(path)?));
    let best_known = best_known.transpose()?.unwrap_or_default();

    args.threads.start()?;
    let collector = collect(&args.files, only)?;
    if collector.repeats > 0 {
        let repeats = Grouped(collector.repeats);
        args.style
            .note(format!("note: records that repeat an earlier run are left out: {repeats}"));
    }
    let report = collector.report(args.by, &best_known)?;
    if let Some(folder) = &args.figures {
        save_figures(&report, folder, args.style)?;
    }
    for (format, destination) in outputs {
        destination.write(|out| format.write(&report, out))?;
        note_saved(&destination, args.style);
    }
    Ok(Exit::Done)
}

fn save_figures(report: &Report, folder: &Path, style: Style) -> Result<()> {
    fs::create_dir_all(folder).map_err(|cause| Error::writing(folder.display(), cause))?;
    let figures = render::figures(report);
    for figure in &figures {
        let destination = Destination::new(&folder.join(format!("{}.svg", figure.name)))?;
        destination.write(|out| out.write_all(figure.svg.as_bytes()))?;
    }
    style.note(format!(
        "Saved {} to {}.",
        Counted(figures.len() as u64, "figure"),
        folder.display()
    ));
    if report.sections.len() > render::MOST_PLOTTED {
        style.note(format!(
            "note: only the first {} instances have figures of their own",
            render::MOST_PLOTTED
        ));
    }
    Ok(())
}

fn collect(files: &[PathBuf], only: Only) -> Result<Collector> {
    let mut collector = Collector::exact().only(only);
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
