//! The board in a picture that qsolve drew.

use super::{Placement, ReadBoard, Words};
use crate::files::Source;
use crate::queens::Square;
use crate::{Error, Result};

pub(super) fn is_markup(head: &str) -> bool {
    let head = head.trim_ascii_start();
    let begins = |tag: &str| head.get(..tag.len()).is_some_and(|it| it.eq_ignore_ascii_case(tag));
    ["<svg", "<?xml", "<!doctype", "<html"].into_iter().any(begins)
}

pub(super) fn board(mut source: Source, Words { whole, .. }: Words) -> Result<ReadBoard> {
    let markup = source.read_all()?;
    let what = match placement(&markup) {
        _ if markup.contains("<html") => "an HTML page".to_owned(),
        Some(placement) => return Ok(ReadBoard::new(1, placement)),
        None => format!("a picture in which qsolve finds no {whole}"),
    };
    let advice = format!("save the {whole} as .txt, .csv, .json or .npy");
    Err(Error::in_file(source.name(), format_args!("this is {what}; {advice}")))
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
