//! The board in a picture that qsolve drew.

use super::{Placement, ReadBoard};
use crate::queens::Square;
use crate::queens::naming::Naming;
use crate::{Error, Result};

pub(super) fn is_picture(head: &str) -> bool {
    ["<svg", "<?xml"].into_iter().any(|tag| head.trim_ascii_start().starts_with(tag))
}

pub(super) fn board(markup: &str) -> Result<ReadBoard> {
    let cause = "this is a picture in which qsolve finds no board; save the board as text";
    let placement = placement(markup).ok_or_else(|| Error::in_file("", cause))?;
    Ok(ReadBoard::new(1, placement, Naming::default()))
}

fn placement(markup: &str) -> Option<Placement> {
    let n: usize = markup.split_once("<title>")?.1.split_once(" queens</title>")?.0.parse().ok()?;
    let queen = |element: &str| {
        let attribute = |start: &str| {
            let value = element.split_once(start)?.1.split_once('"')?.0;
            value.parse().ok().filter(|&index: &u32| (index as usize) < n)
        };
        Some(Square { column: attribute(" x=\"")?, row: attribute(" y=\"")? })
    };
    let crowns =
        markup.split('<').filter(|tag| tag.starts_with("use ") && tag.contains("\"#crown\""));
    let queens: Vec<_> = crowns.map(queen).collect::<Option<_>>()?;
    (n > 0 && queens.len() == n).then(|| Placement::of_squares(n, queens))
}
