//! `qsolve puzzle`.

mod job;
mod many;
mod size;

use std::path::{Path, PathBuf};
use std::time::Duration;

use self::job::{Context, Job};
use self::size::Size;
use super::flags::{RunFlags, Style};
use super::saving::{extension, note_not_saved, note_saved};
use super::seed::Seed;
use super::space::{OrderFlags, watched};
use super::{Exit, input, print, signals};
use crate::files::Destination;
use crate::formats::{Puzzles, read_puzzles};
use crate::notation::unknown;
use crate::render::puzzle::{draw, replay_page};
use crate::space::Order;
use crate::tiles::{Answer, Board, Goal, Heuristic, Method, PatternCache};
use crate::{Budget, Error, Result};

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
    /// hamming (misplaced tiles), euclidean, manhattan, linear-conflict or pattern-db [default: the fastest]
    #[arg(long, value_name = "NAME")]
    heuristic: Option<Heuristic>,
    /// Solve a few tiles at a time: a long solution, but at once on a board of any size
    #[arg(long, conflicts_with_all = ["OrderFlags", "heuristic", "compare", "trace"])]
    in_stages: bool,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let RunFlags { style, threads, limits } = args.run;
    let seed = args.random.map(|_| args.seed.or_draw());
    if let Some(note) = args.random.and_then(Size::note) {
        style.note(format_args!("note: {note}"));
    }
    let (boards, goal) = args.boards_and_goal(seed)?;
    let replay = args.output.as_deref().map(replay_destination).transpose()?;
    threads.start()?;
    let table_budget = limits.budget();
    let job_limits = if args.compare { limits.or_time(COMPARISON_TIME_LIMIT) } else { limits };
    let budget = Budget {
        time_limit: job_limits.time.time_limit,
        memory_limit: limits.memory_limit.or(Some(DEFAULT_MEMORY_LIMIT)),
        ..table_budget.clone()
    };
    let folder = dirs::cache_dir().map(|caches| caches.join("qsolve"));
    let cache = PatternCache::in_folder(folder, threads.count());
    let context = Context { goal, seed, cache, budget, table_budget, style };
    let exit = match &boards[..] {
        [board] if args.compare && board.can_reach(&context.goal.board(board.shape())) => {
            many::compare(&context, board, &args.compared_methods())
        }
        [board] => solve_one(&context, Job { board, method: &args.method()? }, &args, replay),
        _ => many::solve_all(&context, &boards, &args.method()?),
    }?;
    if exit != Exit::Interrupted && context.cache.is_building() {
        style.note(
            "hint: the time ran out while pattern tables were built; one run with a longer limit \
             keeps them for all later runs",
        );
    }
    Ok(exit)
}

fn solve_one(
    context: &Context,
    job: Job,
    args: &Args,
    replay: Option<Destination>,
) -> Result<Exit> {
    let style = context.style;
    if !style.json {
        if let Some(seed) = context.seed {
            print::line(format_args!("seed {seed}: {}", job.board))?;
        }
        print::line(format_args!("{}\n", draw(job.board)))?;
    }
    let goal = context.goal.board(job.board.shape());
    let solver = context.solver(job, &goal, true);
    let answer = watched(style, args.trace, &context.budget, |m| solver.solve(m))?;
    if let Some((replay, moves)) = replay.as_ref().zip(answer.moves.as_ref()) {
        replay.write(|out| {
            out.write_all(replay_page(job.board, &goal, moves, answer.optimal)?.as_bytes())
        })?;
        note_saved(replay, style);
    } else if let Some(replay) = &replay {
        note_not_saved(replay, "solution", style);
    }
    if args.show {
        show(job.board, &answer)?;
        if signals::received().is_some() && answer.moves.is_some() {
            return Ok(Exit::Interrupted);
        }
    }
    if style.json {
        print::json(&context.json(job, &answer))?;
    } else {
        print::line(job.summary(&answer))?;
    }
    if let Some(advice) = job.advice(&answer) {
        style.note(advice);
    }
    Ok(answer.stop.status().into())
}

fn show(start: &Board, answer: &Answer) -> Result<()> {
    let mut board = start.clone();
    let moves = answer.moves.iter().flatten().take_while(|_| signals::received().is_none());
    for (number, &direction) in (1_u64..).zip(moves) {
        let blank = board.blank();
        board = board.slide(direction).expect("the solution has been replayed");
        let (letter, tile) = (direction.letter(), board.tiles()[blank]);
        print::line(format_args!(
            "move {number}: blank {letter}, tile {tile} slides\n{}\n",
            draw(&board)
        ))?;
    }
    Ok(())
}

impl Args {
    fn boards_and_goal(&self, seed: Option<u64>) -> Result<(Vec<Board>, Goal)> {
        let asked =
            self.goal.as_deref().map(|text| parse_goal(text, self.run.style)).transpose()?;
        let (boards, stated) =
            if self.random.is_some() { (Vec::new(), None) } else { self.read()? };
        if stated.is_some() {
            self.run.style.note(match asked {
                Some(_) => "note: --goal overrides the goal that comes with the board",
                None => {
                    "note: the board that is called the goal is read as --goal, and not as a puzzle"
                }
            });
        }
        let goal = asked.or(stated.map(Goal::Given)).unwrap_or(Goal::Last);
        let fits_goal = |shape| match goal.board(shape).shape() {
            other if other == shape => Ok(()),
            other => Err(Error::invalid(format!("the goal is {other}, but a board is {shape}"))),
        };
        if let Some((Size { shape, .. }, seed)) = self.random.zip(seed) {
            fits_goal(shape)?;
            return Ok((vec![Board::random(&goal.board(shape), seed)], goal));
        }
        boards.iter().try_for_each(|board| fits_goal(board.shape()))?;
        if boards.len() > 1 && (self.show || self.trace || self.compare || self.output.is_some()) {
            let flags = "--show, --trace, --compare and -o";
            return Err(Error::invalid(format!("{flags} take one board, not {}", boards.len())));
        }
        Ok((boards, goal))
    }

    /// The boards of all files, and the goal that they state.
    fn read(&self) -> Result<(Vec<Board>, Option<Board>)> {
        if self.board.is_empty() {
            return Err(Error::invalid(
                "say which puzzle: a board such as \"1 2 3/4 0 5/7 8 6\", a file, or --random 3x3",
            ));
        }
        let (mut all, mut stated) = (Vec::new(), None);
        for (index, input) in input::inputs(&self.board).iter().enumerate() {
            let Puzzles { boards, goal } = input::read(input, self.run.style, read_puzzles)?;
            if index > 0 && goal != stated && self.goal.is_none() {
                let advice = "solve it by itself, or give one --goal for all";
                return Err(Error::invalid(format!(
                    "{input} has another goal than the files before it; {advice}"
                )));
            }
            all.extend(boards);
            stated = goal;
        }
        Ok((all, stated))
    }

    fn method(&self) -> Result<Method> {
        if self.in_stages {
            return Ok(Method::in_stages());
        }
        let search = self.orders.search(self.orders.order(Order::IdaStar)?);
        let has_limit = self.run.limits.any_ends_a_search();
        let is_impatient = search.order == Order::IdaStar && search.finds_shortest() && !has_limit;
        Ok(Method { is_impatient, ..Method::new(search, self.heuristic) })
    }

    /// Every order, with every heuristic if it takes one.
    fn compared_methods(&self) -> Vec<Method> {
        let orders = Order::ALL.iter().filter(|&&o| self.orders.algorithm.is_none_or(|a| a == o));
        let mut methods = Vec::new();
        for search in orders.map(|&order| self.orders.search(order)) {
            let heuristics = match self.heuristic {
                None if search.uses_estimates() => {
                    Heuristic::ALL.iter().copied().map(Some).collect()
                }
                named => vec![named.filter(|_| search.uses_estimates())],
            };
            methods.extend(heuristics.into_iter().map(|each| Method::new(search.clone(), each)));
        }
        methods
    }
}

fn parse_goal(text: &str, style: Style) -> Result<Goal> {
    if let Some((_, goal)) =
        Goal::NAMED.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(text))
    {
        return Ok(goal);
    }
    if text.chars().all(char::is_alphabetic) && !Path::new(text).exists() {
        return Err(Error::invalid(unknown("goal", text, &Goal::NAMED.map(|(name, _)| name))));
    }
    let Puzzles { boards, goal } = input::read(text, style, read_puzzles)?;
    match goal.map_or_else(|| <[Board; 1]>::try_from(boards), |goal| Ok([goal])) {
        Ok([board]) => Ok(Goal::Given(board)),
        Err(boards) => Err(Error::invalid(format!("the goal is one board, not {}", boards.len()))),
    }
}

fn replay_destination(path: &Path) -> Result<Destination> {
    match extension(path).as_str() {
        "html" | "htm" => Destination::new(path),
        _ => Err(Error::invalid(
            "-o writes a replay, and its name ends in .html; for data, use --json",
        )),
    }
}
