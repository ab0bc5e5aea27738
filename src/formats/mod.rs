//! Readers and writers of users' files.

mod queens;
mod tiles;

pub(crate) use queens::{read_board, read_instance, read_squares, write as write_board};
pub(crate) use tiles::read_puzzles;
