//! One board under one algorithm, which may be traced, shown move by move, or saved as a replay.

use std::path::Path;

use super::Args;
use super::job::{Context, Job};
use crate::cli::destination::Destination;
use crate::cli::saving::{note_not_saved, note_saved, refuse_to_replace};
use crate::cli::space::watched;
use crate::cli::{Console, Exit};
use crate::files::{Source, extension};
use crate::render::puzzle::{draw, replay_page};
use crate::tiles::{Answer, Board};
use crate::{Error, Result};

pub(super) fn solve(
    context: &Context,
    job: Job,
    args: &Args,
    replay: Option<Destination>,
) -> Result<Exit> {
    let console = context.console;
    if !console.style.json {
        if let Some(seed) = context.seed {
            console.line(format_args!("seed {seed}: {}", job.board))?;
        }
        console.line(format_args!("{}\n", draw(job.board)))?;
    }
    let goal = context.goal.board(job.board.shape());
    let solver = context.solver(job, &goal, true);
    let answer = watched(console, args.trace, &context.budget, |meter| solver.solve(meter))?;
    // A replay that cannot be saved must not cost the user the solution.
    let saved = replay.map_or(Ok(()), |replay| save(&replay, job.board, &goal, &answer, console));
    if args.show {
        show(job.board, &answer, console)?;
        if console.is_signalled() && answer.moves.is_some() {
            return saved.map(|()| Exit::Interrupted);
        }
    }
    if console.style.json {
        console.json(&context.json(job, &answer))?;
    } else {
        console.line(job.summary(&answer))?;
    }
    if let Some(advice) = job.advice(&answer) {
        console.note(advice);
    }
    saved.map(|()| answer.stop.status().into())
}

fn save(
    replay: &Destination,
    start: &Board,
    goal: &Board,
    answer: &Answer,
    console: &Console,
) -> Result<()> {
    let Some(moves) = &answer.moves else {
        note_not_saved(replay, "solution", console);
        return Ok(());
    };
    replay.write(console, |out| {
        out.write_all(replay_page(start, goal, moves, answer.optimal)?.as_bytes())
    })?;
    note_saved(replay.path(), console);
    Ok(())
}

fn show(start: &Board, answer: &Answer, console: &Console) -> Result<()> {
    let mut board = start.clone();
    let moves = answer.moves.iter().flatten().take_while(|_| !console.is_signalled());
    for (number, &direction) in (1_u64..).zip(moves) {
        let blank = board.blank();
        board = board.slide(direction).expect("the solution has been replayed");
        let (letter, tile) = (direction.letter(), board.tiles()[blank]);
        console.line(format_args!(
            "move {number}: blank {letter}, tile {tile} slides\n{}\n",
            draw(&board)
        ))?;
    }
    Ok(())
}

pub(super) fn replay_destination(path: &Path, args: &Args) -> Result<Destination> {
    let files = Vec::from_iter(
        args.board.iter().chain(&args.goal).filter(|it| Source::looks_like_path(it)),
    );
    refuse_to_replace(path, &files, "the puzzle")?;
    match extension(path).as_str() {
        "html" | "htm" => Destination::new(path),
        _ => Err(Error::setting(
            "-o writes a replay, and its name ends in .html; for data, use --json",
        )),
    }
}
