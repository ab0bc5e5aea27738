//! `qsolve puzzle`.

mod boards;
mod job;
mod many;
mod one;
mod size;

use std::path::PathBuf;
use std::time::Duration;

use self::boards::boards_and_goal;
use self::job::{Context, Job};
use self::size::Size;
use super::flags::RunFlags;
use super::seed::Seed;
use super::space::OrderFlags;
use super::{Console, Exit};
use crate::Result;
use crate::space::Order;
use crate::tiles::{Algorithm, Heuristic, PatternCache};

/// A search that has not ended by here is better replaced than given more.
const DEFAULT_MEMORY_LIMIT: u64 = 2_000_000_000;

/// For each row of a comparison, since some would never end.
const COMPARISON_TIME_LIMIT: Duration = Duration::from_secs(2);

const EXAMPLES: &str = "\
Examples:
  qsolve puzzle \"8 6 7/2 5 4/3 0 1\"           a shortest solution
  qsolve puzzle 867254301 --compare           every algorithm and heuristic
  qsolve puzzle 123405786 -s bfs --trace      each state, and the frontier
  qsolve puzzle --random 4x4 -o replay.html   a 15-puzzle, and its replay
  qsolve puzzle --random 5x5 --weight 2       a short solution to a large board
  qsolve puzzle --random 16x16 --in-stages    any solution to any board
  qsolve puzzle boards.txt --json             a board a line, on all cores";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, arg_required_else_help = true)]
#[command(mut_arg("memory_limit", |flag| flag.help("Stop a search whose memory grows at this size: 500M, 8GiB [default: 2GB]")))]
#[command(mut_arg("seed", |flag| flag.help("The seed of --random [default: drawn at random, and printed]")))]
pub(super) struct Args {
    /// Files of one board or many, - for standard input, or the board itself
    #[arg(conflicts_with = "random")]
    board: Vec<String>,
    /// Make a random solvable board of this width and height, and solve it
    #[arg(long, value_name = "WxH", value_parser = Size::parse)]
    random: Option<Size>,
    #[command(flatten)]
    seed: Seed,
    /// Where the blank belongs: last, first or snail; or the goal as a board [default: the
    /// file's own goal, or last]
    #[arg(long)]
    goal: Option<String>,
    /// Draw each position of the solution
    #[arg(long, conflicts_with = "json")]
    show: bool,
    /// Print each state that is taken, its g, h and f, and the frontier to standard error
    #[arg(long)]
    trace: bool,
    /// Set algorithms and heuristics side by side; --algorithm and --heuristic narrow the table
    #[arg(long, conflicts_with_all = ["show", "trace", "output"])]
    compare: bool,
    /// Write an animated replay
    #[arg(short, long, value_name = "FILE.html")]
    output: Option<PathBuf>,
    #[command(flatten)]
    run: RunFlags,
    #[command(flatten)]
    orders: OrderFlags,
    /// hamming (misplaced tiles), euclidean, manhattan, linear-conflict or pattern-db [default: the
    /// fastest]
    #[arg(long, value_name = "NAME")]
    heuristic: Option<Heuristic>,
    /// Solve a few tiles at a time: a long solution, but at once on a board of any size
    #[arg(long, conflicts_with_all = ["OrderFlags", "heuristic", "compare", "trace"])]
    in_stages: bool,
}

pub(super) fn run(args: Args, console: &mut Console) -> Result<Exit> {
    let console = console.styled(args.run.style);
    let RunFlags { threads, limits, .. } = args.run;
    let seed = args.random.map(|_| args.seed.or_draw());
    if let Some(note) = args.random.and_then(Size::note) {
        console.note(format_args!("note: {note}"));
    }
    let (boards, goal) = boards_and_goal(&args, seed, console)?;
    let replay =
        args.output.as_deref().map(|path| one::replay_destination(path, &args)).transpose()?;
    args.note_unused_flags(console);
    threads.start()?;
    // Each of many jobs has the whole time limit, which then says nothing of when the command ends.
    let table_budget = match boards.len() > 1 || args.compare {
        true => limits.stated().interrupt(console.interrupt()),
        false => console.enforce(limits.stated()),
    };
    let mut budget = table_budget.clone();
    budget.limits.memory_limit.get_or_insert(DEFAULT_MEMORY_LIMIT);
    if args.compare {
        budget = budget.or_time_limit(COMPARISON_TIME_LIMIT);
    }
    let folder = dirs::cache_dir().map(|caches| caches.join("qsolve"));
    let cache = PatternCache::in_folder(folder, threads.count());
    let context = Context { goal, seed, cache, budget, table_budget, console };
    let exit = match &boards[..] {
        [board] if args.compare && board.can_reach(&context.goal.board(board.shape())) => {
            many::compare(&context, board, &args.compared_algorithms())
        }
        [board] => {
            one::solve(&context, Job { board, algorithm: &args.algorithm()? }, &args, replay)
        }
        _ => many::solve_all(&context, &boards, &args.algorithm()?),
    }?;
    if exit != Exit::Interrupted && context.cache.is_building() {
        console.note(
            "hint: the time ran out while pattern tables were built; those that were finished are \
             kept, and one run with a longer limit builds the rest",
        );
    }
    Ok(exit)
}

impl Args {
    fn note_unused_flags(&self, console: &Console) {
        let Some(order) = self.orders.algorithm else { return };
        if self.compare
            && let Err(unused) = self.orders.order(order)
        {
            console.note(format_args!("note: {unused}"));
        }
        if self.heuristic.is_some() && !self.orders.search(order).uses_estimates() {
            console.note(format_args!("note: --heuristic means nothing to {order}"));
        }
    }

    fn algorithm(&self) -> Result<Algorithm> {
        if self.in_stages {
            return Ok(Algorithm::in_stages());
        }
        let order = match self.orders.order(Order::IdaStar) {
            // A comparison takes the flags of every order, even on a board that needs no search.
            Err(_) if self.compare => self.orders.algorithm.unwrap_or(Order::IdaStar),
            order => order?,
        };
        let algorithm = Algorithm::new(self.orders.search(order)).heuristic(self.heuristic);
        let has_limit = self.run.limits.stated().limits.ends_a_run();
        Ok(if has_limit { algorithm } else { algorithm.default_limit() })
    }

    /// Every order, with every heuristic if it takes one.
    fn compared_algorithms(&self) -> Vec<Algorithm> {
        let orders = self.orders.algorithm.map_or(Order::ALL.to_vec(), |named| vec![named]);
        let mut algorithms = Vec::new();
        for search in orders.into_iter().map(|order| self.orders.search(order)) {
            let heuristics = match self.heuristic {
                None if search.uses_estimates() => {
                    Heuristic::ALL.iter().copied().map(Some).collect()
                }
                named => vec![named.filter(|_| search.uses_estimates())],
            };
            algorithms.extend(
                heuristics.into_iter().map(|each| Algorithm::new(search.clone()).heuristic(each)),
            );
        }
        algorithms
    }
}
