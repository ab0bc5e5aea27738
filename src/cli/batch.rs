//! `qsolve batch`.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Mutex;

use super::destination::is_stdout;
use super::flags::{SearchLimits, Style, Threads, whole};
use super::lineup::Lineup;
use super::problem::Choice;
use super::progress::Progress;
use super::saving::note_saved;
use super::{Console, Exit};
use crate::experiment::batch::{Batch, most_at_once};
use crate::experiment::grid::MOST_RUNS;
use crate::experiment::plan::{Plan, ResolvedPlan, lists};
use crate::experiment::records::Record;
use crate::experiment::report::{BestKnown, Collector};
use crate::notation::{Counted, Grouped};
use crate::run::{ENGINE_VERSION, Shard};
use crate::{Registry, Result, render};

const EXAMPLES: &str = "\
Examples:
  qsolve batch --n 8,64,1e3 -s min-conflicts -s tabu --runs 100 -o runs.jsonl
  qsolve batch --n 500 -s 'annealing:cooling=0.5|0.9|0.99'
  qsolve batch --instance boards/*.param -s backtrack --time-limit 10s -o r.csv
  qsolve batch --problem qap --instance *.dat -s tabu --time-limit 1s -o r.csv
  qsolve batch --n 1e5 --runs 500 --solutions boards --solution-format npy
  qsolve batch plans/eight-queens.toml --shard 0/4 -o shard-0.jsonl

Two or more local searches start at random, unless --start says otherwise.
The same command resumes a batch that was stopped, and only the missing runs
are made when it gains runs, sizes or strategies.";

/// The table at the end keeps so many runs of each strategy on each instance, and no more memory.
const MOST_KEPT_RUNS: usize = 10_000;

const STRATEGY_HELP: &str =
    "NAME[:key=value,...]; repeat it to compare. key=a|b sweeps a key [default: the problem's]";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, arg_required_else_help = true)]
#[command(mut_arg("strategies", |flag| flag.help(STRATEGY_HELP)))]
pub(super) struct Args {
    /// A plan in TOML; flags override what it says
    plan: Option<PathBuf>,
    #[command(flatten)]
    choice: Choice,
    /// A target for each instance: a name and a cost a line
    #[arg(long, value_name = "FILE", conflicts_with = "target")]
    targets: Option<PathBuf>,

    /// Sizes, separated by commas: 8,64,1e3
    #[arg(short, long, value_name = "SIZES", allow_hyphen_values = true)]
    n: Vec<String>,
    /// Instance files, in place of sizes or beside them
    #[arg(long, value_name = "FILE", num_args = 1..)]
    instance: Vec<String>,
    #[command(flatten)]
    lineup: Lineup,
    /// Runs of each strategy on each instance [default: 20]
    #[arg(long, value_name = "COUNT", value_parser = whole(1..=MOST_RUNS), allow_hyphen_values = true)]
    runs: Option<u64>,
    /// The seed from which each run's is derived [default: 0]
    #[arg(long, value_parser = whole(0..=u64::MAX), allow_hyphen_values = true)]
    seed: Option<u64>,
    /// Run only share I of K, counted from 0; `qsolve merge` joins the shares
    #[arg(long, value_name = "I/K", allow_hyphen_values = true)]
    shard: Option<Shard>,
    /// Record each run as it finishes, in a .jsonl or .csv file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Save each run's answer in a file in this folder
    #[arg(long, value_name = "FOLDER")]
    solutions: Option<PathBuf>,

    /// The format of those files: txt, csv, json, npy, svg, png, html, or a problem's own
    /// [default: txt]
    #[arg(long, value_name = "FORMAT", requires = "solutions")]
    solution_format: Option<String>,

    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    style: Style,
    #[command(flatten, next_help_heading = "Limits on each run")]
    limits: SearchLimits,
}

pub(super) fn run(args: Args, registry: &Registry, console: &mut Console) -> Result<Exit> {
    let console = console.styled(args.style);
    let file = args.output.as_deref().filter(|path| !is_stdout(path));
    let stated = args.plan()?;
    let plan = stated.outline(registry)?.settle(file)?;
    let (shard, threads) = (args.shard.unwrap_or(Shard::WHOLE), args.threads.count());
    let mut batch = Batch::new(&plan, shard, threads, stated.solutions.as_ref())?;

    let prints_records = console.style.json || (args.output.is_some() && file.is_none());
    let table = (!prints_records).then(|| Mutex::new(Collector::new(Some(MOST_KEPT_RUNS))));
    if let Some(path) = file {
        // Earlier runs are shown as if they had just been made.
        batch.record_in(path, &|record| show(record, table.as_ref(), console))?;
    }
    let (total, done) = (batch.schedule.total(), batch.schedule.done());
    console.note(announcement(&plan, total, done));
    notes(&plan, &batch, threads)
        .iter()
        .for_each(|note| console.note(format_args!("note: {note}")));

    let progress = Progress::bar(console, "batch", total);
    progress.resume_at(done);
    let finished = |record| {
        progress.advance(1);
        show(record, table.as_ref(), console)?;
        if file.is_some() { Ok(()) } else { console.ensure_read() }
    };
    let made = batch.run(&console.interrupt(), &finished, &|| progress.say(0, String::new))?;
    drop(progress);
    let left = total - done - made;
    // Said before the table, which a signal may not leave the time for.
    if left > 0 {
        let advice = if file.is_some() { "; the same command resumes" } else { "" };
        console.note(format!("interrupted with {} to go{advice}", Counted(left, "run")));
    }
    if let Some(table) = table {
        print_table(table.into_inner().expect("no worker panics"), args.threads, console)?;
    }
    if left > 0 || console.is_signalled() {
        return Ok(Exit::Interrupted);
    }
    for path in file.into_iter().chain(args.solutions.as_deref()) {
        note_saved(path, console);
    }
    Ok(Exit::Done)
}

/// Adds a record to the table, or prints it if there is none.
fn show(record: Record, table: Option<&Mutex<Collector>>, console: &Console) -> Result<()> {
    match table {
        Some(table) => table.lock().expect("no worker panics").add(record),
        None => console.json(&record),
    }
}

fn print_table(runs: Collector, threads: Threads, console: &Console) -> Result<()> {
    let text = console.abandonable(|| -> Result<_> {
        threads.start()?;
        let report = runs.report(None, &BestKnown::default())?;
        Ok((!report.sections.is_empty()).then(|| render::report::brief_text(&report)))
    })?;
    text.map_or(Ok(()), |text| console.line(text))
}

impl Args {
    fn plan(&self) -> Result<Plan> {
        let mut plan = self.plan.as_ref().map_or_else(|| Ok(Plan::new()), Plan::read)?;
        for list in &self.n {
            plan = plan.sizes(lists::sizes(list)?);
        }
        plan = self.instance.iter().map(String::as_str).fold(plan, Plan::instance);
        plan = self.lineup.named().fold(plan, Plan::strategy);
        if let Some(problem) = &self.choice.problem {
            plan = plan.problem(problem);
        }
        if let Some(target) = self.choice.target {
            plan = plan.target(target);
        }
        if let Some(file) = &self.targets {
            plan = plan.targets(file);
        }
        if let Some(folder) = &self.solutions {
            plan = plan.solutions(folder, self.solution_format.as_deref().unwrap_or("txt"));
        }
        if let Some(start) = &self.lineup.start {
            plan = plan.start(start);
        }
        if let Some(runs) = self.runs {
            plan = plan.runs(runs);
        }
        if let Some(seed) = self.seed {
            plan = plan.seed(seed);
        }
        Ok(plan.budget(self.limits.stated().into()))
    }
}

/// Says what is about to run, so that a mistyped list of sizes shows at once.
fn announcement(plan: &ResolvedPlan, total: u64, done: u64) -> String {
    let blanks = || plan.cells.iter().map(|cell| &cell.blank);
    let sizes = BTreeSet::from_iter(blanks().filter(|it| it.instance.is_none()).map(|it| it.n));
    let files = BTreeSet::from_iter(blanks().filter_map(|it| it.instance.as_ref()));
    let strategies = BTreeSet::from_iter(blanks().map(|it| &it.strategy));
    let sizes: Vec<String> = sizes.iter().map(u64::to_string).collect();
    let parts = [
        (!sizes.is_empty()).then(|| format!("N = {}", sizes.join(", "))),
        (!files.is_empty()).then(|| format!("instances: {}", files.len())),
        Some(format!("strategies: {}", strategies.len())),
        Some(format!("runs: {}", Grouped(total))),
        (done > 0).then(|| format!("done before: {}", Grouped(done))),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
}

/// Where the batch does something that its command does not say.
fn notes(plan: &ResolvedPlan, batch: &Batch, threads: usize) -> Vec<String> {
    let defaulted = plan.cells.iter().filter(|cell| cell.has_default_limits());
    let limits = BTreeSet::from_iter(defaulted.map(|cell| cell.blank.limits.to_string()));
    let (schedule, at_once) = (&batch.schedule, most_at_once(plan, threads));
    let is_mixing_engines = schedule.of_earlier_engines > 0 && schedule.done() < schedule.total();
    let notes = [
        (!limits.is_empty()).then(|| {
            let limits = Vec::from_iter(limits).join(", or after ");
            format!("with no limit given, a run that might not end stops after {limits}")
        }),
        (at_once < threads).then(|| {
            format!("runs against the clock need a core each, so {at_once} go on at once")
        }),
        is_mixing_engines.then(|| {
            format!(
                "an earlier engine made {} of this file, and engine {ENGINE_VERSION} makes the \
                 rest; each record names its own",
                Counted(schedule.of_earlier_engines, "run")
            )
        }),
        (batch.lost_answers > 0).then(|| {
            format!(
                "{} of this file left no answer, and cannot be made again; a new file would \
                 have them all",
                Counted(batch.lost_answers, "run")
            )
        }),
    ];
    notes.into_iter().flatten().collect()
}
