//! A cell takes four bytes, so that a table of one column is a list of numbers as it is.

use std::borrow::Cow;

use crate::Result;
use crate::formats::{digits, is_not};
use crate::machine::memory;
use crate::queens::LARGEST_N;

/// A whole number up to the largest N, above those a character, and above those one of the [`Words`].
pub(in crate::formats) type Cell = u32;

const FIRST_CHARACTER: Cell = LARGEST_N as Cell + 1;
const FIRST_WORD: Cell = FIRST_CHARACTER + char::MAX as Cell + 1;

pub(in crate::formats) const EMPTY: Cell = of_character(' ');

pub(in crate::formats) const fn of_character(character: char) -> Cell {
    match character.to_digit(10) {
        Some(digit) => digit,
        None => FIRST_CHARACTER + character as Cell,
    }
}

pub(in crate::formats) fn character(cell: Cell) -> Option<char> {
    char::from_u32(cell.checked_sub(FIRST_CHARACTER)?)
}

#[inline]
pub(in crate::formats) fn is_whole(cell: Cell) -> bool {
    cell < FIRST_CHARACTER
}

#[inline]
pub(in crate::formats) fn of_digits(text: &str) -> Option<Cell> {
    text.parse().ok().filter(|&number| is_whole(number))
}

pub(super) fn of_real(number: f64) -> Option<Cell> {
    Some(number as Cell).filter(|&cell| f64::from(cell) == number && is_whole(cell))
}

/// `4.0` and `4e+00` are 4. Where the spelling may matter there is no plain number: `0010` may be a
/// drawn row, and `4.000` four thousand.
pub(super) fn of_text(text: &str) -> Option<Cell> {
    let is_run = text.len() > 2 && text.starts_with('0') || text.len() > 10;
    match text.parse() {
        Ok(whole) => Some(whole).filter(|&whole| is_whole(whole) && !is_run),
        Err(_) if digits::is_ambiguous(text) || text.bytes().all(|byte| byte.is_ascii_digit()) => {
            None
        }
        Err(_) => of_real(text.parse().ok()?),
    }
}

/// Whether cells go up by one, from 0 or from 1.
pub(in crate::formats) fn counts_up(cells: impl IntoIterator<Item = Cell>) -> bool {
    let mut cells = cells.into_iter();
    let Some(first @ (0 | 1)) = cells.next() else { return false };
    cells.zip(first + 1..).all(|(cell, expected)| cell == expected)
}

/// The cells that are neither a plain whole number nor one character.
#[derive(Default)]
pub(in crate::formats) struct Words(Vec<Box<str>>);

impl Words {
    pub(super) fn cell(&mut self, text: &str) -> Result<Cell> {
        let mut characters = text.chars();
        Ok(match (of_text(text), characters.next(), characters.next()) {
            (Some(whole), ..) => whole,
            (_, None, _) => EMPTY,
            (_, Some(only), None) => of_character(only),
            _ => {
                memory::push(&mut self.0, text.into())?;
                FIRST_WORD + (self.0.len() - 1) as Cell
            }
        })
    }

    pub(in crate::formats) fn text(&self, cell: Cell) -> Cow<'_, str> {
        match (cell.checked_sub(FIRST_WORD), character(cell)) {
            (Some(index), _) => Cow::Borrowed(&self.0[index as usize]),
            (_, Some(character)) => character.to_string().into(),
            _ => cell.to_string().into(),
        }
    }

    /// The whole number that a cell holds, however it is spelled.
    pub(in crate::formats) fn whole(&self, cell: Cell) -> Option<u32> {
        if is_whole(cell) {
            return Some(cell);
        }
        let text = self.text(cell);
        of_real(text.parse().or_else(|_| digits::real(&text, None)).ok()?)
    }

    /// The cause of an error, where a cell stands in the place of what was `expected`.
    pub(in crate::formats) fn is_not(&self, cell: Cell, expected: &str) -> String {
        match cell {
            EMPTY => format!("expected {expected}, but a cell is empty"),
            _ => is_not(&self.text(cell), expected),
        }
    }
}
