//! Answers for all that is no board: with an error where a board could be lost or changed, and
//! otherwise with a note.

use super::list::{self, NEITHER};
use super::{ReadBoard, Reading};
use crate::{Error, Result};

/// A number on its own, which may be a size or a count.
pub(super) struct Lone {
    pub number: u32,
    pub line: u64,
    /// The index of the board that comes next, and whether it does so with no prose between.
    pub next_board: usize,
    pub is_heading: bool,
    /// Whether it could be the end of the list on the line above.
    pub touches_list: bool,
}

#[derive(Default)]
pub(super) struct Findings {
    pub boards: Vec<ReadBoard>,
    pub has_drawing: bool,
    /// Whether some board takes its size from its number of lines, and so would not miss one.
    pub has_column: bool,
    pub lone_numbers: Vec<Lone>,
    /// Lines that could not be read. They are named first, since they explain other failures.
    pub doubts: Vec<Error>,
    /// Values that make no board. Only beside a drawing are they no error.
    pub failures: Vec<Error>,
    /// What is too little to be a board. It is an error only for want of any.
    pub scraps: Vec<Error>,
    /// The lines of a name and a few values.
    pub asides: Vec<u64>,
}

impl Findings {
    pub(super) fn close(mut self, reading: &mut Reading) -> Result<Vec<ReadBoard>> {
        self.failures.splice(..0, self.doubts);
        if self.boards.is_empty()
            && self.failures.is_empty()
            && let [lone] = &self.lone_numbers[..]
        {
            let (number, line) = (lone.number, lone.line);
            self.lone_numbers.clear();
            reading
                .notes
                .add(format_args!("the number on line {line} is read as a board of one queen"));
            self.boards.push(list::board(vec![number], |_| line, reading)?);
        }
        if self.boards.is_empty() || !self.has_drawing && !self.failures.is_empty() {
            let expected = "expected a list of rows, (row, column) pairs, chess squares or a grid";
            let none = || Error::invalid(format!("{} holds no board; {expected}", reading.file));
            return Err(self.failures.into_iter().chain(self.scraps).next().unwrap_or_else(none));
        }
        for Lone { number, line, next_board, is_heading, touches_list } in self.lone_numbers {
            let next = self.boards.get(next_board).map(|board| board.placement.n());
            let is_count = number as usize == self.boards.len()
                || number as usize == next_board + 1 && is_heading;
            match next.filter(|_| is_heading) {
                _ if next == Some(number as usize) => {}
                Some(n) if !is_count && !self.has_drawing => {
                    return Err(reading.fault(
                        line,
                        format!("this gives the size as {number}, but {n} queens follow"),
                    ));
                }
                None if touches_list && !is_count => return Err(reading.fault(line, NEITHER)),
                _ => reading.notes.add(format_args!(
                    "line {line}, '{number}', is read as a count, and not as a row"
                )),
            }
        }
        for passed_over in self.failures.iter().chain(&self.scraps) {
            let cause = passed_over.to_string();
            let cause =
                cause.strip_prefix(reading.file).unwrap_or(&cause).trim_start_matches([',', ' ']);
            reading.notes.add(format_args!("this is read as text, and not as a board: {cause}"));
        }
        for line in self.asides.iter().filter(|_| self.has_column) {
            reading.notes.add(format_args!("line {line} is read as a remark, and not as a queen"));
        }
        Ok(self.boards)
    }
}
