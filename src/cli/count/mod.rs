//! `qsolve count`, and `qsolve merge` for its shards.

mod checkpoint;
mod list;

use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Instant;

use serde::Serialize;

use self::checkpoint::Checkpoint;
use super::destination::Destination;
use super::flags::{Style, Threads, TimeLimit, whole};
use super::precious::Precious;
use super::problem::Problem;
use super::progress::Progress;
use super::saving::{check_text_name, note_not_saved, note_saved, refuse_to_replace, wants_json};
use super::{Console, Exit};
use crate::files::Source;
use crate::notation::{Counted, Grouped};
use crate::queens::Queens;
use crate::queens::count::{Job, LARGEST_N, Tally, Workload};
use crate::registry::Presenter;
use crate::registry::queens::StatedBoard;
use crate::run::Shard;
use crate::{Budget, Result, Status, Stop};

const EXAMPLES: &str = "\
Examples:
  qsolve count --n 16
  qsolve count --n 8 --fundamental --list
  qsolve count --n 13 --toroidal
  qsolve count --n 8 --fix \"b4 d5\" --list
  qsolve count --n 21 --checkpoint 21.checkpoint
  qsolve count --n 18 --shard 0/2 -o part-0.json
  qsolve count --n 18 --shard 1/2 -o part-1.json
  qsolve merge part-*.json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("n", |n| n.value_parser(whole(1..=LARGEST_N as u64)).help("The number of queens, up to 32")))]
pub(super) struct Args {
    #[command(flatten)]
    problem: Problem,
    /// Take solutions that are rotations or reflections of each other as one
    #[arg(long)]
    fundamental: bool,
    /// Print the solutions, one a line, in lexicographic order
    #[arg(long, conflicts_with_all = ["checkpoint", "shard"])]
    list: bool,
    /// Save progress to this file, and resume from it if it exists
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Count only shard I of K, from 0, for `qsolve merge`
    #[arg(long, value_name = "I/K", requires = "output", allow_hyphen_values = true)]
    shard: Option<Shard>,
    /// Save the count, the list or the shard
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    limit: TimeLimit,
    #[command(flatten)]
    style: Style,
}

/// What `--json` prints. `count` is null for anything less than the whole answer.
#[derive(Serialize)]
struct Answer {
    status: Status,
    stop_reason: Stop,
    n: usize,
    count: Option<u128>,
    /// For readers, such as JavaScript, that round numbers past 2^53.
    count_text: Option<String>,
    toroidal: bool,
    fundamental: bool,
    /// Unknown if other runs did some of the work.
    seconds: Option<f64>,
}

impl Answer {
    fn new(job: &Job, stop: Stop, seconds: Option<f64>) -> Self {
        let Job { n, toroidal, fundamental, .. } = *job;
        Self {
            status: stop.status(),
            stop_reason: stop,
            n,
            count: None,
            count_text: None,
            toroidal,
            fundamental,
            seconds,
        }
    }

    fn with_count(self, count: Option<u128>) -> Self {
        Self { count, count_text: count.map(|count| count.to_string()), ..self }
    }
}

pub(super) fn run(args: Args, console: &mut Console) -> Result<Exit> {
    let console = console.styled(args.style);
    let board = StatedBoard::new(&args.problem.statement(), None)?;
    if let Some(output) = &args.output {
        refuse_to_replace(output, &args.problem.files(), "the problem")?;
    }
    let exit = if args.list {
        list::run(&args, &board.queens, console)?
    } else {
        count(&args, &board.queens, console)?
    };
    if let Some(obstacle) = board.obstacle() {
        console.note(format_args!("impossible: {obstacle}"));
    }
    Ok(exit)
}

fn count(args: &Args, queens: &Queens, console: &Console) -> Result<Exit> {
    let started = Instant::now();
    let workload = Workload::new(queens, args.fundamental, args.shard.unwrap_or(Shard::WHOLE))?;
    args.threads.start()?;
    workload.check_memory()?;
    let mut tally = Tally::new(&workload);
    let output = args.output.as_deref().map(|path| open_output(path, args, &tally)).transpose()?;
    // Signals are heard from before the checkpoint appears.
    let budget = console.enforce(args.limit.stated());
    let checkpoint = args.checkpoint.as_deref().map(|path| Checkpoint::open(path, &mut tally));
    let mut checkpoint = checkpoint.transpose()?;
    let is_resumed = tally.done > 0;
    if is_resumed {
        console.note(format_args!("resuming with {} done", units_done(&tally)));
    }

    let stop = advance(console, &budget, &workload, &mut tally, checkpoint.as_mut())?;
    let seconds = (!is_resumed).then(|| started.elapsed().as_secs_f64());
    let answer = Answer::new(&tally.job, stop.unwrap_or(Stop::Solved), seconds);
    let saved = checkpoint.map_or(Ok(()), |mut checkpoint| checkpoint.save(&tally));
    match stop {
        Some(_) => saved.and_then(|()| stopped(args, &tally, &answer, output.as_ref(), console)),
        // The answer matters more than a checkpoint that could not be saved.
        None => {
            finished(args, &tally, answer, output.as_ref(), console).and(saved).map(|()| Exit::Done)
        }
    }
}

/// Checks the name of `-o`, which must not be one of `inputs`.
fn check_output(path: &Path, inputs: &[PathBuf], contents: &str) -> Result<()> {
    refuse_to_replace(path, inputs, contents)?;
    check_text_name(path, &[], "a count is saved as .txt or .json")
}

/// A shard may take the place of itself, whole or in part, since any task may run twice.
fn open_output(path: &Path, args: &Args, tally: &Tally) -> Result<Destination> {
    check_output(path, args.checkpoint.as_slice(), "the checkpoint")?;
    if args.shard.is_none() {
        return Destination::new(path);
    }
    let output = Destination::superseding(path, Precious::Tally)?;
    if let Some(mut old) = output.old_contents()?
        && Tally::is_named_in(&old.peek()?)
        && tally.resume(old).is_err()
    {
        return Err(Precious::Tally.refusal(path));
    }
    Ok(output)
}

fn stopped(
    args: &Args,
    tally: &Tally,
    answer: &Answer,
    output: Option<&Destination>,
    console: &Console,
) -> Result<Exit> {
    let advice = match args.checkpoint {
        Some(_) => "the same command resumes",
        None => "--checkpoint FILE would keep the work",
    };
    let (stop, done) = (answer.stop_reason, units_done(tally));
    console.warn(format_args!("stopped ({stop}) with {done} done, so there is no count; {advice}"));
    if let Some(output) = output {
        note_not_saved(output, "count", console);
    }
    announce(answer, None, console).map(|()| answer.status.into())
}

fn finished(
    args: &Args,
    tally: &Tally,
    answer: Answer,
    output: Option<&Destination>,
    console: &Console,
) -> Result<()> {
    let Some((shard, file)) = args.shard.zip(output) else {
        return announce(&answer.with_count(tally.total()), output, console);
    };
    file.write(console, |out| tally.write(out))?;
    if file.is_stdout() {
        return Ok(());
    }
    note_saved(file.path(), console);
    console.note(format_args!("That is shard {shard}; qsolve merge adds up the shards."));
    announce(&answer, None, console)
}

/// Counts under a progress bar, and saves now and then.
fn advance(
    console: &Console,
    budget: &Budget,
    workload: &Workload,
    tally: &mut Tally,
    mut checkpoint: Option<&mut Checkpoint>,
) -> Result<Option<Stop>> {
    let progress = Progress::bar(console, "counting", tally.units);
    progress.resume_at(tally.done);
    let mut shown = tally.done;
    workload.run(tally, budget, |tally| {
        progress.advance(tally.done - std::mem::replace(&mut shown, tally.done));
        progress.say(0, || units_done(tally));
        checkpoint.as_mut().map_or(Ok(()), |checkpoint| checkpoint.save_if_due(tally))
    })
}

fn units_done(tally: &Tally) -> String {
    format!("{} of {}", Grouped(tally.done), Counted(tally.units, "unit"))
}

/// Prints an answer, and saves it to `output` if it is a count.
fn announce(answer: &Answer, output: Option<&Destination>, console: &Console) -> Result<()> {
    let json = serde_json::to_string(answer).expect("an answer is plain data");
    let text = |as_json| {
        if as_json { Some(json.clone()) } else { answer.count_text.clone() }
    };
    let file = output.filter(|output| !output.is_stdout());
    let to_save = file.and_then(|file| Some((file, text(wants_json(file, console))?)));
    let saved = to_save.map(|(file, text)| {
        file.write(console, |out| writeln!(out, "{text}")).map(|()| file.path())
    });
    // A full disk must not lose the answer to a long count.
    let printed = text(console.style.json).map_or(Ok(()), |text| console.line(text));
    if let Some(path) = saved.transpose()? {
        note_saved(path, console);
    }
    printed
}

/// Whether this file is a shard of a count, rather than of a batch.
pub(super) fn is_shard(path: &Path) -> bool {
    let looks_like_one = |mut source: Source| {
        let mut head = Vec::new();
        let read = source.bytes().take(1 << 10).read_to_end(&mut head);
        read.is_ok() && Tally::is_named_in(&String::from_utf8_lossy(&head))
    };
    Source::open(path).is_ok_and(looks_like_one)
}

/// Prints the total of these shards, and saves it to `output`.
pub(super) fn merge(shards: &[PathBuf], output: Option<&Path>, console: &Console) -> Result<Exit> {
    let open = |path| check_output(path, shards, "a shard").and_then(|()| Destination::new(path));
    let output = output.map(open).transpose()?;
    let tallies = shards.iter().map(|path| Ok((path.as_path(), Tally::read(Source::open(path)?)?)));
    let (job, total) = Tally::merge(&tallies.collect::<Result<Vec<_>>>()?)?;
    let answer = Answer::new(&job, Stop::Solved, None).with_count(Some(total));
    announce(&answer, output.as_ref(), console)?;
    Ok(Exit::Done)
}
