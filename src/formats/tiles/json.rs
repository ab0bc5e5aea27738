//! Puzzles in JSON objects, such as the lines that `--json` prints.

use std::collections::BTreeMap;

use serde_json::Value;
use serde_json::value::RawValue;

use super::{EXAMPLE, Puzzles, boards_in, set_goal};
use crate::formats::Notes;
use crate::formats::error::ParseError;
use crate::formats::tokens::first_json_field;
use crate::tiles::Board;

const BOARD_FIELDS: [&str; 7] = ["board", "start", "initial", "puzzle", "state", "tiles", "grid"];

pub(super) fn recognises(text: &str) -> bool {
    let opening = text.trim_start().trim_start_matches('[').trim_start();
    first_json_field(opening.as_bytes()).is_some()
}

/// Reads objects, which may stand in lists.
pub(super) fn parse(text: &str, notes: &mut Notes) -> Result<Puzzles, ParseError> {
    let line_starts = text.lines().map(|line| line.as_ptr()).collect();
    let mut reader = Reader { line_starts, notes };
    let mut puzzles = Puzzles { boards: Vec::new(), goal: None };
    for value in serde_json::Deserializer::from_str(text).into_iter::<&RawValue>() {
        let value = value.map_err(|cause| ParseError::at(cause.line() as u64, cause))?;
        let objects = serde_json::from_str(value.get()).unwrap_or_else(|_| vec![value]);
        objects.into_iter().try_for_each(|object| reader.take_object(object, &mut puzzles))?;
    }
    Ok(puzzles)
}

struct Reader<'a> {
    /// A raw value is a slice of the text, so its address tells its line.
    line_starts: Vec<*const u8>,
    notes: &'a mut Notes,
}

impl Reader<'_> {
    fn line_of(&self, value: &RawValue) -> u64 {
        self.line_starts.partition_point(|&start| start <= value.get().as_ptr()) as u64
    }

    fn take_object(&mut self, object: &RawValue, puzzles: &mut Puzzles) -> Result<(), ParseError> {
        let line = self.line_of(object);
        let no_board = || ParseError::at(line, "expected an object with a field \"board\"");
        let fields: BTreeMap<String, Option<&RawValue>> =
            serde_json::from_str(object.get()).map_err(|_| no_board())?;
        let field = |name| Some((name, (*fields.get(name)?)?));
        let (name, value) = BOARD_FIELDS.into_iter().find_map(field).ok_or_else(no_board)?;
        puzzles.boards.extend(self.boards(name, value)?);
        if let Some((name, value)) = field("goal") {
            for goal in self.boards(name, value)? {
                set_goal(&mut puzzles.goal, goal, self.line_of(value))?;
            }
        }
        Ok(())
    }

    /// The boards of a field, which is read as one line of text.
    fn boards(&mut self, name: &str, value: &RawValue) -> Result<Vec<Board>, ParseError> {
        let line = self.line_of(value);
        let text = match serde_json::from_str(value.get()) {
            Ok(Value::String(rows)) => rows.trim().replace('\n', "/"),
            Ok(list) => list.to_string(),
            Err(cause) => {
                return Err(ParseError::at(line, format!("in the field {name:?}, {cause}")));
            }
        };
        let (boards, _) = boards_in(&text, line, self.notes)?;
        if boards.is_empty() {
            let cause = format!("the field {name:?} holds no board, such as {EXAMPLE}");
            return Err(ParseError::at(line, cause));
        }
        Ok(boards.into_iter().map(|(_, board)| board).collect())
    }
}
