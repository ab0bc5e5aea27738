//! The bulk of a large file at speed: plain numbers that continue what has been recognised.

use super::named::Header;
use super::rows::Rows;
use crate::Result;
use crate::formats::lines::Lines;
use crate::formats::queens::block::{Block, Form, Spelling};
use crate::formats::queens::marks::Cell;
use crate::formats::tokens::leading_number;

/// Adds lines of one or two numbers to the block, for as long as they come.
pub(super) fn extend_block(
    block: &mut Block,
    header: Option<Header>,
    lines: &mut Lines,
) -> Result<()> {
    let Form { spelling, width, .. } = block.form;
    let separator = match (spelling, header) {
        (Spelling::Named { .. }, Some(header)) => header.plain_separator(),
        (Spelling::Numbers, None) if width <= 2 => Some(' '),
        _ => None,
    };
    let is_plain = block.form == Form { spelling, width, ..Form::default() };
    let is_next = block.lines_a_row == 1 && block.line_of_row(block.height()) == lines.number;
    let Some(separator) = separator.filter(|_| is_plain && is_next) else { return Ok(()) };
    repeat(lines, |text| match (number(text), width) {
        (Some((only, b'\n', rest)), 1) => block.extend(&[only]).map(|()| Some(rest)),
        (Some((first, end, rest)), 2) if char::from(end) == separator => match number(rest) {
            Some((second, b'\n', rest)) => block.extend(&[first, second]).map(|()| Some(rest)),
            _ => Ok(None),
        },
        _ => Ok(None),
    })
}

/// Adds numbers to the row of a long line, for as long as a comma or a space follows each.
pub(super) fn extend_row(rows: &mut Rows, lines: &mut Lines) -> Result<()> {
    repeat(lines, |text| match number(text.strip_prefix(b" ").unwrap_or(text)) {
        Some((number, end @ (b',' | b' '), rest)) => {
            rows.push_plain(number, end == b',').map(|()| Some(rest))
        }
        _ => Ok(None),
    })
}

/// Lets `take` have the text until it takes no more. It gives back what it left, or `None`.
#[inline(always)]
fn repeat(lines: &mut Lines, mut take: impl FnMut(&[u8]) -> Result<Option<&[u8]>>) -> Result<()> {
    loop {
        let ahead = lines.ahead()?;
        let mut rest = ahead;
        while let Some(left) = take(rest)? {
            rest = left;
        }
        match ahead.len() - rest.len() {
            0 => return Ok(()),
            taken => lines.skip(taken),
        }
    }
}

/// The number that a text begins with, the byte after it, and the text after that.
#[inline(always)]
fn number(text: &[u8]) -> Option<(Cell, u8, &[u8])> {
    let (number, length) = leading_number(text);
    let (&end, rest) = text[length..].split_first()?;
    // With a leading zero, the digits could be a drawn row.
    let is_plain = length == 1 || length > 1 && text[0] != b'0';
    is_plain.then_some((number, end, rest))
}
