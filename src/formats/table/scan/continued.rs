//! Rows that go on: in the next piece of a long line, or on the next line of R or of a SAT model.

use super::Scanner;
use crate::Result;
use crate::files::Line;
use crate::formats::table::cell::Cell;
use crate::formats::table::{Form, Gap, named, row};
use crate::machine::memory;

pub(super) struct Unfinished {
    pub form: Form,
    pub label: String,
    pub line: u64,
    pub cells: Vec<Cell>,
}

impl Scanner<'_> {
    pub(super) fn take_continued_row(&mut self, text: &str, line: u64) -> Result<bool> {
        if let Some(more) = self.continuation(text, line)? {
            let cells = &mut self.unfinished.as_mut().expect("only a row goes on").cells;
            return memory::extend(cells, &more).map(|()| true);
        }
        let follows_row = self.unfinished.is_none() && self.builder.gap <= Gap::Rule && line > 1;
        self.finish_row()?;
        let (form, cells) = match first_word(text) {
            ("[1]", rest) => (Form::Bare, self.piece_of_row(rest)?),
            ("v", rest) => (Form::Model, named::literals(rest, 1)),
            // A SAT solver's comment, unless it labels a row of a grid.
            ("c", _) if !follows_row => {
                self.builder.prose(Line { number: line, text: text.to_owned() });
                return Ok(true);
            }
            // MiniSat writes no `v`.
            _ if text.contains('-') && (text.trim_end().ends_with(" 0") || !self.ends_line) => {
                (Form::Model, named::literals(text, 1).filter(|model| model.len() > 3))
            }
            _ => return Ok(false),
        };
        self.unfinished = cells.map(|cells| Unfinished { form, label: String::new(), line, cells });
        Ok(self.unfinished.is_some())
    }

    /// The cells that a text adds to the unfinished row, if it goes on with that.
    fn continuation(&mut self, text: &str, line: u64) -> Result<Option<Vec<Cell>>> {
        let Some(row) = &self.unfinished else { return Ok(None) };
        let (next, is_cut) = (row.cells.len() + 1, !self.begins_line);
        let more = match (row.form, first_word(text)) {
            (Form::Model, _) if is_cut => named::literals(text, next),
            (_, _) if is_cut => self.piece_of_row(text)?,
            (Form::Model, ("v", rest)) => return Ok(named::literals(rest, next)),
            (_, (index, rest)) if index == format!("[{next}]") => self.piece_of_row(rest)?,
            _ => return Ok(None),
        };
        more.map(Some).ok_or_else(|| self.unrecognised(text, line))
    }

    /// Its cells, without the empty one after its last delimiter.
    pub(super) fn piece_of_row(&mut self, text: &str) -> Result<Option<Vec<Cell>>> {
        let mut tokens = row::cells(text, self.dialect);
        tokens.pop_if(|last| last.text.is_empty());
        let is_piece = row::is_row(&tokens) || tokens.is_empty() && !self.begins_line;
        is_piece.then(|| self.cells(&tokens)).transpose()
    }

    pub(super) fn finish_row(&mut self) -> Result<()> {
        let row = self.unfinished.take().filter(|row| !row.cells.is_empty());
        row.map_or(Ok(()), |row| self.builder.add_row(row.form, &row.label, row.line, row.cells))
    }
}

fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_at(text.find(' ').unwrap_or(text.len()))
}
