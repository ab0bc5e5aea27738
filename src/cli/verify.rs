//! `qsolve verify`.

use serde::Serialize;

use super::flags::{Style, Threads};
use super::problem::Problem;
use super::{Exit, print};
use crate::files::{Line, Source};
use crate::notation::{Counted, Quoted};
use crate::queens::Fault;
use crate::{Result, formats};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  qsolve verify board.txt
  qsolve verify \"[0, 4, 7, 5, 2, 6, 1, 3]\"
  qsolve verify \"a8 b4 c1 d3 e6 f2 g7 h5\" --fix b4
  qsolve --n 1e6 -o - | qsolve verify -")]
pub(super) struct Args {
    /// A file, - for standard input, or the board itself: a list of rows, (row, column) pairs,
    /// chess squares or a grid
    #[arg(required = true)]
    board: Vec<String>,
    #[command(flatten)]
    problem: Problem,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    style: Style,
}

#[derive(Serialize)]
struct Json {
    valid: bool,
    n: usize,
    conflicts: u64,
    violations: u64,
    faults: Vec<String>,
}

/// Reads the board that an argument names or spells out.
pub(super) fn read_board(argument: &str, style: Style) -> Result<Vec<u32>> {
    let board = formats::read_board(Source::argument(argument)?)?;
    if let Some(Line { number, text }) = &board.title {
        style.note(format_args!("note: line {number}, {}, is read as a title", Quoted(text)));
    }
    if board.counted_from_one {
        style.note("note: the board holds N and no 0, so it is read as counting from 1");
    }
    Ok(board.rows)
}

pub(super) fn run(args: Args) -> Result<Exit> {
    args.threads.start()?;
    let rows = read_board(&args.board.join(" "), args.style)?;
    let verdict = args.problem.queens(Some(rows.len()))?.verify(&rows)?;
    let (valid, n, conflicts, violations) =
        (verdict.is_valid(), rows.len(), verdict.conflicts, verdict.violations);
    let faults: Vec<_> = verdict.faults.iter().map(Fault::to_string).collect();
    let queens = Counted(n as u64, "queen");
    if args.style.json {
        print::json(&Json { valid, n, conflicts, violations, faults })?;
    } else if valid {
        print::line(format_args!("valid: {queens}, and none attacks another"))?;
    } else {
        let broken = if violations > 0 {
            format!(", {}", Counted(violations, "broken constraint"))
        } else {
            String::new()
        };
        let pairs = Counted(conflicts, "attacking pair");
        print::line(format_args!(
            "not a solution: {queens}, {pairs}{broken}\n  {}",
            faults.join("\n  ")
        ))?;
    }
    Ok(if valid { Exit::Done } else { Exit::No })
}
