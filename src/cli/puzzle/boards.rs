//! The boards and the goal that the arguments give.

use super::Args;
use super::size::Size;
use crate::cli::Console;
use crate::cli::input;
use crate::files::Source;
use crate::formats::{Puzzles, read_puzzles};
use crate::tiles::{Board, Goal};
use crate::{Error, Result};

pub(super) fn boards_and_goal(
    args: &Args,
    seed: Option<u64>,
    console: &Console,
) -> Result<(Vec<Board>, Goal)> {
    let asked = args.goal.as_deref().map(str::parse::<Goal>).transpose()?;
    let (boards, stated) = if args.random.is_some() { (Vec::new(), None) } else { read(args)? };
    if stated.is_some() {
        console.note(match asked {
            Some(_) => "note: --goal overrides the goal that comes with the board",
            None => {
                "note: the board that is called the goal is read as --goal, and not as a puzzle"
            }
        });
    }
    let goal = asked.or(stated.map(Goal::Given)).unwrap_or(Goal::Last);
    let fits_goal = |shape| match goal.board(shape).shape() {
        other if other == shape => Ok(()),
        other => Err(Error::Malformed(format!("the goal is {other}, but a board is {shape}"))),
    };
    if let Some((Size { shape, .. }, seed)) = args.random.zip(seed) {
        fits_goal(shape)?;
        return Ok((vec![Board::random(&goal.board(shape), seed)], goal));
    }
    boards.iter().try_for_each(|board| fits_goal(board.shape()))?;
    if boards.len() > 1 && (args.show || args.trace || args.compare || args.output.is_some()) {
        let flags = "--show, --trace, --compare and -o";
        return Err(Error::setting(format!("{flags} take one board, not {}", boards.len())));
    }
    Ok((boards, goal))
}

/// The boards of all files, and the goal that they state.
fn read(args: &Args) -> Result<(Vec<Board>, Option<Board>)> {
    if args.board.is_empty() {
        return Err(Error::setting(
            "say which puzzle: a board such as \"1 2 3/4 0 5/7 8 6\", a file, or --random 3x3",
        ));
    }
    let (mut all, mut stated) = (Vec::new(), None);
    for (index, input) in input::inputs(&args.board).iter().enumerate() {
        let Puzzles { boards, goal } = read_puzzles(Source::argument(input)?)?;
        if index > 0 && goal != stated && args.goal.is_none() {
            let advice = "solve it by itself, or give one --goal for all";
            return Err(Error::setting(format!(
                "{input} has another goal than the files before it; {advice}"
            )));
        }
        all.extend(boards);
        stated = goal;
    }
    Ok((all, stated))
}
