//! Boards, squares and instances of queens.

mod boards;
mod csplib;
mod grid;
mod instance;
mod marks;
mod svg;

pub(crate) use self::boards::{Placement, ReadBoard, read_boards};
pub(crate) use self::instance::{read_instance, read_squares};
