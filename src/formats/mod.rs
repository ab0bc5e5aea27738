//! Readers and writers of users' files.
//!
//! A reader accounts for every line: each is part of a board, or prose. A line that could be data
//! and is not used gets an error or a note.

mod best_known;
mod error;
mod lines;
mod notes;
mod queens;
mod tiles;
mod tokens;

pub(crate) use queens::instance::read_instance;
pub(crate) use {
    best_known::read_best_known,
    notes::Notes,
    queens::boards::{Placement, ReadBoard, read_boards, read_lists},
    queens::squares::read_squares,
    queens::write as write_board,
    tiles::{Puzzles, read_puzzles},
};
