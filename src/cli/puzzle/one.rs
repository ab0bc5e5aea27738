//! One board under one method, which may be traced, shown move by move, or saved as a replay.

use std::path::Path;

use super::Args;
use super::job::{Context, Job};
use crate::cli::saving::{extension, note_not_saved, note_saved};
use crate::cli::space::watched;
use crate::cli::{Exit, print, signals};
use crate::files::Destination;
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

pub(super) fn replay_destination(path: &Path) -> Result<Destination> {
    match extension(path).as_str() {
        "html" | "htm" => Destination::new(path),
        _ => Err(Error::invalid(
            "-o writes a replay, and its name ends in .html; for data, use --json",
        )),
    }
}
