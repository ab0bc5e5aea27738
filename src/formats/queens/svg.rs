//! The board in a picture that qsolve drew.

use super::{Placement, ReadBoard, Reading};
use crate::queens::Square;
use crate::{Error, Result};

pub(super) fn is_markup(head: &[u8]) -> bool {
    let head = head.trim_ascii_start();
    let begins =
        |tag: &str| head.get(..tag.len()).is_some_and(|it| it.eq_ignore_ascii_case(tag.as_bytes()));
    ["<svg", "<?xml", "<!doctype", "<html"].into_iter().any(begins)
}

pub(super) fn board(markup: &str, reading: &Reading) -> Result<ReadBoard> {
    let is_page = markup.contains("<html");
    let placement = placement(markup).filter(|_| !is_page).ok_or_else(|| {
        let what = if is_page { "an HTML page" } else { "no SVG picture of a board by qsolve" };
        Error::invalid(format!(
            "{} is {what}; save the board as .txt, .csv, .json or .npy",
            reading.file
        ))
    })?;
    Ok(ReadBoard::new(1, placement))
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
