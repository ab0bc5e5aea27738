//! A list of rows: one a line, all on one line, or in brackets as any language prints it.

use super::ReadBoard;
use super::pairs::chess_square;
use super::tokens::{Place, Refusal, Syntax, Token, Visited, scan};
use crate::files::{Source, uncommented};
use crate::machine::memory;
use crate::{Error, Result};

const A_ROW: &str = "a row, which is a whole number from 0";

/// The extremes of a board's numbers, which tell whether it counts from 0 or from 1.
#[derive(Default)]
pub(super) struct Extremes {
    has_zero: bool,
    highest: u32,
    highest_on: u64,
}

impl Extremes {
    #[inline]
    pub(super) fn note(&mut self, number: u32, line: u64) {
        self.has_zero |= number == 0;
        if number > self.highest {
            (self.highest, self.highest_on) = (number, line);
        }
    }

    /// 1 for numbers that hold `n` and no 0, and otherwise 0. It is an error if one is too high.
    pub(super) fn base(&self, n: usize, file: &str) -> Result<u32> {
        match self.highest as usize {
            _ if n == 0 => Err(Error::invalid(format!("{file} holds no queens"))),
            highest if highest < n => Ok(0),
            highest if highest == n && !self.has_zero => Ok(1),
            highest => {
                let cause = format!(
                    "{highest} is off a board of {n} queens, which counts 0 to {}, or 1 to {n}",
                    n - 1
                );
                Err(Error::at(file, self.highest_on, cause))
            }
        }
    }

    pub(super) fn settle(&self, mut rows: Vec<u32>, file: &str) -> Result<ReadBoard> {
        let counted_from_one = self.base(rows.len(), file)? == 1;
        if counted_from_one {
            rows.iter_mut().for_each(|row| *row -= 1);
        }
        Ok(ReadBoard { counted_from_one, ..ReadBoard::from_zero(rows) })
    }
}

#[derive(Default)]
struct List {
    rows: Vec<u32>,
    extremes: Extremes,
    first_on: u64,
    previous: Place,
    /// Whether some line has held more than one number.
    is_wide: bool,
    is_closed: bool,
    /// Tokens of a trailer such as `dtype=int32` that are still to come.
    trailer: u8,
}

pub(super) fn read(mut source: Source) -> Result<ReadBoard> {
    let head = source.peek()?;
    let first_line = head.lines().next().unwrap_or_default();
    // In `int rows[8] = {0, 4` and in `solution 1: 0 4` the list begins after the label.
    let mut in_label = has_label(first_line);
    // R begins each line with the index of its first value, in brackets.
    let is_from_r = first_line.trim_start().starts_with("[1] ");
    let mut list = List::default();
    scan(&mut source, Syntax::PLAIN, |token, place| match token {
        _ if in_label => {
            in_label = token != Token::Label;
            Ok(())
        }
        Token::Number(_) | Token::Open | Token::Close if is_from_r => match token {
            Token::Number(row) if place.depth == 0 => list.push(row, Place { depth: 1, ..place }),
            _ => Ok(()),
        },
        _ => list.take(token, place),
    })?;
    list.extremes.settle(list.rows, source.name())
}

/// Whether a line begins with a name and then `=` or `:`.
pub(super) fn has_label(line: &str) -> bool {
    let name = uncommented(line).split_once(['=', ':']).map(|(name, _)| name.trim());
    name.is_some_and(|name| {
        name.starts_with(char::is_alphabetic)
            && !name.contains(',')
            && name.split_whitespace().all(|word| chess_square(word).is_none())
    })
}

impl List {
    #[inline(always)]
    fn take(&mut self, token: Token, place: Place) -> Visited {
        match token {
            Token::Number(row) => return self.push(row, place),
            Token::LineEnd | Token::Open => {}
            Token::Close => self.is_closed |= place.depth == 0 && !self.rows.is_empty(),
            Token::Constructor(name) if !name.starts_with(['-', '.']) => {}
            Token::Word("dtype") => self.trailer = 2,
            Token::Label | Token::Word(_) if self.trailer > 0 => self.trailer -= 1,
            Token::Word("new") if self.rows.is_empty() => {}
            other => return Err(other.is_not(A_ROW)),
        }
        Ok(())
    }

    #[inline(always)]
    fn push(&mut self, row: u32, place: Place) -> Visited {
        if !self.rows.is_empty() {
            let shares_line = place.line == self.previous.line;
            self.is_wide |= shares_line;
            let has_gap = shares_line && place.cell > self.previous.cell + 1;
            let is_table = self.is_wide
                && place.depth == 0
                && (!shares_line || self.previous.line > self.first_on);
            if self.is_closed || has_gap || is_table {
                return Err(self.misplaced(has_gap));
            }
        } else {
            self.first_on = place.line;
        }
        self.previous = place;
        self.extremes.note(row, place.line);
        Ok(memory::push(&mut self.rows, row)?)
    }

    #[cold]
    fn misplaced(&self, has_gap: bool) -> Refusal {
        let cause = if self.is_closed {
            "the list has ended, and more follows; give one board at a time"
        } else if has_gap {
            "a value is missing between two separators"
        } else {
            "this is neither one row a line, nor one line of rows; give one board, in brackets if it spans lines"
        };
        cause.to_owned().into()
    }
}
