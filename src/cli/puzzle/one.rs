//! One board under one algorithm, which may be traced, shown move by move, or saved as a replay.

use std::path::Path;

use super::Args;
use super::job::{Context, Job};
use crate::cli::flags::Style;
use crate::cli::saving::{note_not_saved, note_saved, refuse_to_replace};
use crate::cli::space::watched;
use crate::cli::{Exit, print, signals};
use crate::files::{Destination, Source, extension};
use crate::render::puzzle::{draw, replay_page};
use crate::tiles::{Answer, Board};
use crate::{Error, Result};

pub(super) fn solve(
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
    let answer = watched(style, args.trace, &context.budget, |meter| solver.solve(meter))?;
    // A replay that cannot be saved must not cost the user the solution.
    let saved = replay.map_or(Ok(()), |replay| save(&replay, job.board, &goal, &answer, style));
    if args.show {
        show(job.board, &answer)?;
        if signals::received().is_some() && answer.moves.is_some() {
            return saved.map(|()| Exit::Interrupted);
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
    saved.map(|()| answer.stop.status().into())
}

fn save(
    replay: &Destination,
    start: &Board,
    goal: &Board,
    answer: &Answer,
    style: Style,
) -> Result<()> {
    let Some(moves) = &answer.moves else {
        note_not_saved(replay, "solution", style);
        return Ok(());
    };
    replay
        .write(|out| out.write_all(replay_page(start, goal, moves, answer.optimal)?.as_bytes()))?;
    note_saved(replay.path(), style);
    Ok(())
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
