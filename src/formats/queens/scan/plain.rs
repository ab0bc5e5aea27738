//! The bulk of a large file at speed: lines of one or two plain numbers that continue a block.

use super::named::Header;
use crate::Result;
use crate::formats::lines::Lines;
use crate::formats::queens::block::{Block, Form, Spelling};
use crate::formats::queens::marks::Cell;

/// No number with so few digits overflows, or lies beyond the largest board.
const MOST_DIGITS: usize = 9;

/// Adds such lines to the block for as long as they come.
pub(super) fn extend(block: &mut Block, header: Option<Header>, lines: &mut Lines) -> Result<()> {
    let Form { spelling, width, .. } = block.form;
    let separator = match (spelling, header) {
        (Spelling::Named { .. }, Some(header)) => header.plain_separator(),
        (Spelling::Numbers, None) if width <= 2 => Some(' '),
        _ => None,
    };
    let is_plain = block.form == Form { spelling, width, ..Form::default() };
    let is_next = block.lines_a_row == 1 && block.line_of_row(block.height()) == lines.number;
    let Some(separator) = separator.filter(|_| is_plain && is_next) else { return Ok(()) };
    loop {
        let (ahead, mut bytes, mut count) = (lines.ahead()?, 0, 0);
        while let Some((numbers, length)) = numbers(&ahead[bytes..], width, separator) {
            block.extend(&numbers[..width])?;
            (bytes, count) = (bytes + length, count + 1);
        }
        if count == 0 {
            return Ok(());
        }
        lines.skip(bytes, count);
    }
}

/// The `width` numbers of a line that holds nothing else, and its length.
#[inline(always)]
fn numbers(text: &[u8], width: usize, separator: char) -> Option<([Cell; 2], usize)> {
    let (mut numbers, mut at) = ([0; 2], 0);
    for (index, number) in numbers[..width].iter_mut().enumerate() {
        let start = at;
        while let digit @ b'0'..=b'9' = *text.get(at)?
            && at - start < MOST_DIGITS
        {
            *number = 10 * *number + u32::from(digit - b'0');
            at += 1;
        }
        let end = if index + 1 == width { '\n' } else { separator };
        // With a leading zero, the digits could be a drawn row.
        if at == start || char::from(text[at]) != end || text[start] == b'0' && at > start + 1 {
            return None;
        }
        at += 1;
    }
    Some((numbers, at))
}
