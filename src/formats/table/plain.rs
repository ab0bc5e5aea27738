//! The bulk of a large file: plain numbers, taken straight from its bytes.
//!
//! Each function takes what is plainly of its kind, says how many bytes that was, and leaves the
//! rest to the general reader. They depend on nothing but their text, which may be any piece of a
//! file that begins at a line or a number.

use super::cell::Cell;
use crate::Result;
use crate::machine::memory;

/// Nine digits are below the largest N.
const MOST_DIGITS: usize = 9;

/// The number at `at`, and where it ends. One with a leading zero is not plain.
#[inline(always)]
fn number(text: &[u8], at: usize) -> Option<(Cell, usize)> {
    let (mut number, mut end) = (0_u64, at);
    while let Some(&digit @ b'0'..=b'9') = text.get(end)
        && end - at <= MOST_DIGITS
    {
        number = 10 * number + u64::from(digit - b'0');
        end += 1;
    }
    let is_plain = end == at + 1 || end > at && text[at] != b'0';
    let cell = Cell::try_from(number).ok().filter(|&cell| super::cell::is_whole(cell));
    Some((cell.filter(|_| is_plain)?, end))
}

/// Whole lines of `width` numbers, with one `separator` between each two.
pub(super) fn rows(
    text: &[u8],
    width: usize,
    separator: u8,
    cells: &mut Vec<Cell>,
) -> Result<usize> {
    let (mut taken, mut at, mut column) = (0, 0, 0);
    while let Some((cell, end)) = number(text, at) {
        let is_last = column + 1 == width;
        if text.get(end) != Some(if is_last { &b'\n' } else { &separator }) {
            break;
        }
        memory::push(cells, cell)?;
        at = end + 1;
        (taken, column) = if is_last { (at, 0) } else { (taken, column + 1) };
    }
    cells.truncate(cells.len() - column);
    Ok(taken)
}

/// Numbers with spaces or a comma between them. The last is left, as it may be cut short.
pub(super) fn run(text: &[u8], crosses_lines: bool, cells: &mut Vec<Cell>) -> Result<usize> {
    let after_spaces = |mut at: usize| {
        while text.get(at).is_some_and(|&byte| byte == b' ' || byte == b'\n' && crosses_lines) {
            at += 1;
        }
        at
    };
    let (mut taken, mut at) = (0, after_spaces(0));
    while let Some((cell, end)) = number(text, at) {
        at = after_spaces(end + usize::from(text.get(end) == Some(&b',')));
        if at == end || !text.get(at).is_some_and(u8::is_ascii_digit) {
            break;
        }
        memory::push(cells, cell)?;
        taken = at;
    }
    Ok(taken)
}
