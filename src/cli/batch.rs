//! `qsolve batch`.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Mutex;

use super::destination::is_stdout;
use super::flags::{LimitFlags, Style, Threads, whole};
use super::lineup::Lineup;
use super::problem::Choice;
use super::progress::Progress;
use super::saving::note_saved;
use super::{Console, Exit};
use crate::catalog::Catalog;
use crate::experiment::batch::Batch;
use crate::experiment::grid::MOST_RUNS;
use crate::experiment::plan::{Plan, ResolvedPlan, lists};
use crate::experiment::records::Record;
use crate::experiment::report::{BestKnown, Collector};
use crate::notation::{Counted, Grouped, Seconds};
use crate::run::{ENGINE_VERSION, Shard};
use crate::{Budget, Error, Result, render};

const EXAMPLES: &str = "\
Examples:
  qsolve batch --n 8,64,1e3 -s min-conflicts -s tabu --runs 100 -o runs.jsonl
  qsolve batch --n 500 --start random -s 'annealing:cooling=0.5|0.9|0.99'
  qsolve batch --instance boards/*.param -s backtrack --time-limit 10s -o r.csv
  qsolve batch --problem qap --instance *.dat -s tabu --time-limit 1s -o r.csv
  qsolve batch plans/eight-queens.toml --shard 0/4 -o shard-0.jsonl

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
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    style: Style,
    #[command(flatten, next_help_heading = "Limits on each run")]
    limits: LimitFlags,
}

pub(super) fn run(args: Args, catalog: &Catalog, console: &mut Console) -> Result<Exit> {
    let console = console.styled(args.style);
    let plan = args.plan()?.resolve(catalog)?;
    let shard = args.shard.unwrap_or(Shard::WHOLE);
    let mut batch = Batch::new(&plan, shard, args.threads.count())?;
    let file = args.output.as_deref().filter(|path| !is_stdout(path));
    let prints_records = console.style.json || (args.output.is_some() && file.is_none());
    let table = (!prints_records).then(|| Mutex::new(Collector::new(Some(MOST_KEPT_RUNS))));
    if let Some(path) = file {
        // Earlier runs are shown as if they had just been made. A broken standard output is no
        // fault of the file's.
        batch.record_in(path, |record| match show(record, table.as_ref(), console) {
            Err(Error::Mismatch(cause)) => Err(cause),
            _ => Ok(()),
        })?;
    }
    let schedule = batch.schedule();
    let (total, done) = (schedule.total(), schedule.done());
    console.note(announcement(&plan, total, done));
    if plan.uses_default_time() {
        let time = Seconds(Budget::TIME_WITHOUT_TARGET.as_secs_f64());
        console.note(format_args!("note: with no --target and no limit, each run lasts {time}"));
    }
    if schedule.of_earlier_engines > 0 && done < total {
        console.note(format!(
            "note: an earlier engine made {} of this file, and engine {ENGINE_VERSION} makes the \
             rest; each record names its own",
            Counted(schedule.of_earlier_engines, "run")
        ));
    }

    let progress = Progress::bar(console, "batch", total);
    progress.resume_at(done);
    let finished = |record| {
        progress.advance(1);
        show(record, table.as_ref(), console)?;
        if file.is_some() { Ok(()) } else { console.ensure_read() }
    };
    let made = batch.run(&console.interrupt(), finished, || progress.say(0, String::new))?;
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
    if let Some(path) = file {
        note_saved(path, console);
    }
    Ok(Exit::Done)
}

/// Adds a record to the table, or prints it if there is none.
fn show(record: Record, table: Option<&Mutex<Collector>>, console: &Console) -> Result<()> {
    match table {
        Some(table) => table.lock().expect("no worker panics").add(record).map_err(Error::Mismatch),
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
        if let Some(start) = &self.lineup.start {
            plan = plan.start(start);
        }
        if let Some(runs) = self.runs {
            plan = plan.runs(runs);
        }
        if let Some(seed) = self.seed {
            plan = plan.seed(seed);
        }
        Ok(plan.budget(self.limits.stated()))
    }
}

/// Says what is about to run, so that a mistyped list of sizes shows at once.
fn announcement(plan: &ResolvedPlan, total: u64, done: u64) -> String {
    let instances = || plan.cells.iter().map(|cell| &cell.instance);
    let sized = instances().filter(|instance| instance.file.is_none());
    let sizes: BTreeSet<usize> = sized.map(|instance| instance.opened.n).collect();
    let files: BTreeSet<&String> = instances().filter_map(|it| it.file.as_ref()).collect();
    let strategies: BTreeSet<String> = plan.cells.iter().map(|c| c.strategy.to_string()).collect();

    let sizes: Vec<String> = sizes.iter().map(usize::to_string).collect();
    let parts = [
        (!sizes.is_empty()).then(|| format!("N = {}", sizes.join(", "))),
        (!files.is_empty()).then(|| format!("instances: {}", files.len())),
        Some(format!("strategies: {}", strategies.len())),
        Some(format!("runs: {}", Grouped(total))),
        (done > 0).then(|| format!("done before: {}", Grouped(done))),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
}
