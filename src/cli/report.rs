//! `qsolve report`.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, PossibleValuesParser};

use super::destination::{Destination, is_stdout};
use super::flags::{Style, Threads};
use super::saving::{check_folder, note_saved, refuse_to_replace};
use super::{Console, Exit, figures};
use crate::experiment::measure::Criterion;
use crate::experiment::records::{self, Record};
use crate::experiment::report::{BestKnown, Collector, Report};
use crate::files::extension;
use crate::notation::{Grouped, Quoted};
use crate::render::ioh::Export;
use crate::render::report::Format;
use crate::{Error, Result};

/// Kept free for each record read: for the tables to double, and for the lists made of them.
const SPARE_BYTES_PER_RECORD: u64 = 256;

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
    #[arg(long, ignore_case = true, value_parser = formats())]
    format: Option<String>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    style: Style,
}

const FORMATS: [(&str, &str); 8] = [
    ("txt", "Tables for a terminal"),
    ("md", "The same tables in Markdown"),
    ("tex", "The same tables in LaTeX"),
    ("csv", "Every number, a row for each instance and strategy"),
    ("json", "Every number, an object a line"),
    ("html", "One self-contained page of tables and figures"),
    ("svg", "The figure that sums the report up"),
    ("ioh", "The runs themselves, in a folder for IOHanalyzer and iohinspector"),
];

fn formats() -> PossibleValuesParser {
    let listed = FORMATS.map(|(name, help)| PossibleValue::new(name).help(help));
    let unlisted = Format::NAMED.map(|(name, _)| PossibleValue::new(name).hide(true));
    PossibleValuesParser::new(listed.into_iter().chain(unlisted))
}

pub(super) fn run(args: Args, console: &mut Console) -> Result<Exit> {
    let console = console.styled(args.style);
    if args.format.as_ref().is_some_and(|name| name.eq_ignore_ascii_case("ioh")) {
        return export(&args, console);
    }
    let outputs = args.outputs(console)?;
    let best_known = match &args.best_known {
        Some(path) => BestKnown::read(path)?,
        None => BestKnown::default(),
    };
    args.threads.start()?;
    let report = compare(&args, &best_known, console)?;
    if let Some(folder) = &args.figures {
        figures::save(&report, folder, console)?;
    }
    for (format, destination) in outputs {
        destination.write(console, |out| format.write(&report, out))?;
        note_saved(destination.path(), console);
    }
    Ok(Exit::Done)
}

impl Args {
    /// What `-o` names, unless that is standard output.
    fn saved_as(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| !is_stdout(path))
    }

    /// Where the report goes, and in which format. What could not be saved is refused at once.
    fn outputs(&self, console: &Console) -> Result<Vec<(Format, Destination)>> {
        let (mut outputs, asked) =
            (Vec::new(), self.format.as_deref().map(Format::named).transpose()?);
        let mut printed = if self.style.json { Format::Json } else { Format::Txt };
        if let Some(path) = self.saved_as() {
            refuse_to_replace(path, &self.files, "the records")?;
            refuse_to_replace(path, self.best_known.as_slice(), "the best known costs")?;
            let format = asked.map_or_else(|| format_of(path), Ok)?;
            outputs.push((format, Destination::new(path)?));
        } else if !self.style.json {
            printed = asked.unwrap_or(printed);
        } else if asked.is_some_and(|format| format != Format::Json) {
            console.note("note: --json overrides --format; with -o FILE you get both");
        }
        outputs.push((printed, Destination::new(Path::new("-"))?));
        if let Some(folder) = &self.figures {
            check_folder(folder, "--figures")?;
        }
        Ok(outputs)
    }

    /// Hands `take` each record, and whether `--only` picks its strategy. Some must be picked.
    fn read(&self, mut take: impl FnMut(Record, bool) -> Result<()>) -> Result<()> {
        let texts: Vec<String> = self.only.iter().map(|text| text.to_lowercase()).collect();
        let (mut has_records, mut has_picked) = (false, false);
        records::read_files(&self.files, SPARE_BYTES_PER_RECORD, |record| {
            let is_picked = texts.is_empty()
                || texts.iter().any(|text| record.strategy.to_lowercase().contains(text));
            has_records = true;
            has_picked |= is_picked;
            take(record, is_picked)
        })?;
        if !has_records {
            Err(Error::at(self.files[0].display(), 1, "there are no records"))
        } else if !has_picked {
            let texts: Vec<String> = texts.iter().map(|text| Quoted(text).to_string()).collect();
            Err(Error::setting(format!("no strategy's name holds {}", texts.join(" or "))))
        } else {
            Ok(())
        }
    }
}

fn compare(args: &Args, best_known: &BestKnown, console: &Console) -> Result<Report> {
    let (mut collector, mut picked) = (Collector::new(None), 0);
    args.read(|record, is_picked| {
        picked += u64::from(is_picked);
        // Every run counts towards the best cost seen, so that `--only` changes no gap.
        if is_picked { collector.add(record) } else { collector.observe(&record).map(drop) }
    })?;
    let report = collector.report(args.by, best_known)?;
    let distinct: u64 = report.rows().map(|(_, row)| row.endings.runs()).sum();
    if picked > distinct {
        let repeats = Grouped(picked - distinct);
        console.note(format!("note: records that repeat an earlier run are left out: {repeats}"));
    }
    Ok(report)
}

/// Saves the runs themselves, in IOHprofiler's format.
fn export(args: &Args, console: &Console) -> Result<Exit> {
    if args.figures.is_some() {
        let cause = "--format ioh makes no figures; give --figures in a second command";
        return Err(Error::setting(cause));
    }
    if args.by.is_some() || args.best_known.is_some() {
        let cause = "--format ioh ranks nothing, so it takes neither --by nor --best-known";
        return Err(Error::setting(cause));
    }
    let folder = args.saved_as().ok_or_else(|| Error::setting("--format ioh needs -o FOLDER"))?;
    check_folder(folder, "--format ioh")?;
    let mut export = Export::default();
    args.read(|record, is_picked| if is_picked { export.add(record) } else { Ok(()) })?;
    export.save(folder)?;
    note_saved(folder, console);
    Ok(Exit::Done)
}

fn format_of(path: &Path) -> Result<Format> {
    Format::named(&extension(path)).map_err(|_| {
        Error::setting(format!(
            "{}: a report is saved as .html, .md, .tex, .csv, .json, .svg or .txt; or give --format",
            path.display()
        ))
    })
}
