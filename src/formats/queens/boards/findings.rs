//! Answers for all that is no board: with an error where a board could be lost or changed, and
//! otherwise with a note.

use super::{Context, ReadBoard, Words, list};
use crate::formats::error::ParseError;

/// A number on its own, which may be a size or a count.
pub(super) struct LoneNumber {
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
    pub lone_numbers: Vec<LoneNumber>,
    /// Lines that could not be read. They are named first, since they explain other errors.
    pub doubts: Vec<ParseError>,
    /// Values that make no board. Only beside a drawing are these and the doubts no error.
    pub errors: Vec<ParseError>,
    /// What is too little to be a board. It is an error only for want of any.
    pub fragments: Vec<ParseError>,
    /// The lines of a name and a few values.
    pub statistics: Vec<u64>,
}

impl Findings {
    /// The boards. There are none only if nothing looked like one.
    pub(super) fn into_boards(
        mut self,
        context: &mut Context,
    ) -> Result<Vec<ReadBoard>, ParseError> {
        let Words { whole, item, .. } = context.words;
        let has_errors = !self.doubts.is_empty() || !self.errors.is_empty();
        if let ([], false, &[LoneNumber { number, line, .. }]) =
            (&self.boards[..], has_errors, &self.lone_numbers[..])
        {
            let note = format_args!("the number on line {line} is read as a {whole} of one {item}");
            context.notes.add(note);
            self.boards.push(list::board(vec![number], |_| line, context)?);
            self.lone_numbers.clear();
        }
        let mut passed_over = self.doubts.iter().chain(&self.errors).chain(&self.fragments);
        if self.boards.is_empty() || has_errors && !self.has_drawing {
            return passed_over.next().map_or(Ok(Vec::new()), |error| Err(error.clone()));
        }
        for lone in &self.lone_numbers {
            self.explain(lone, context)?;
        }
        for ParseError { line, cause } in passed_over {
            let note = format_args!("line {line} is read as text, and not as a {whole}: {cause}");
            context.notes.add(note);
        }
        for line in self.statistics.iter().filter(|_| self.has_column) {
            context.notes.add(format_args!("line {line} is read as a remark, and not as a {item}"));
        }
        Ok(self.boards)
    }

    fn explain(&self, lone: &LoneNumber, context: &mut Context) -> Result<(), ParseError> {
        let Words { item, value, .. } = context.words;
        let (number, line) = (lone.number as usize, lone.line);
        let next_size = self.boards.get(lone.next_board).map(|board| board.placement.n());
        if next_size == Some(number) {
            return Ok(());
        }
        let is_count =
            number == self.boards.len() || lone.is_heading && number == lone.next_board + 1;
        match next_size.filter(|_| lone.is_heading) {
            Some(n) if !is_count && !self.has_drawing => Err(ParseError::at(
                line,
                format!("this gives the size as {number}, but {n} {item}s follow"),
            )),
            None if !is_count && lone.touches_list => Err(list::wrapped(line, context.words)),
            _ => {
                context.notes.add(format_args!(
                    "line {line}, '{number}', is read as a count, and not as a {value}"
                ));
                Ok(())
            }
        }
    }
}
