//! Readers and writers of users' files.
//!
//! One neutral reader makes [`table`]s, and each problem has a small interpreter of them. Nothing is
//! guessed: data in no known spelling is an error, and so is a text with two readings.

mod answers;
mod best_known;
pub(crate) mod digits;
mod lists;
mod notes;
mod numbers;
mod orderings;
mod puzzles;
mod queens;
mod table;
#[cfg(test)]
mod tests;
pub(crate) mod write;

use std::fmt::Display;

pub use self::numbers::read_numbers;
pub(crate) use self::{
    best_known::read_best_known,
    lists::{List, UNORIENTED},
    notes::Notes,
    orderings::read_orderings,
    puzzles::{Puzzles, read_puzzles},
    queens::{Placement, ReadBoard, read_boards, read_instance, read_squares},
};
use crate::files::Source;
use crate::notation::Quoted;
use crate::{Error, Result};

/// A fault on a line of the text that is being read, whose name [`naming_file`] adds.
fn at(line: u64, cause: impl Display) -> Error {
    Error::at("", line, cause)
}

/// The cause of an error, where a text stands in the place of what was `expected`.
fn is_not(text: &str, expected: &str) -> String {
    format!("expected {expected}, but found {}", Quoted(text))
}

/// The fault of a text that can be read in two ways.
fn ambiguous(line: u64, one: impl Display, other: impl Display, remedy: impl Display) -> Error {
    at(line, format!("this could be {one}, or {other}; {remedy}"))
}

fn naming_file<T>(source: Source, read: impl FnOnce(Source) -> Result<T>) -> Result<T> {
    let name = source.name().to_owned();
    read(source).map_err(|error| error.within(&name))
}
