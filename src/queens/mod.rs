//! The N-Queens problem. A board is a list: the index is the column and the value is the row.

mod backtrack;
mod bits;
mod board;
mod construct;
pub mod count;
mod instance;
pub(crate) mod irregular;
mod lines;
pub(crate) mod naming;
mod obstacle;
mod solving;
mod tree;
pub(crate) mod variations;
mod verify;

pub(crate) use instance::Diagonal;
pub(crate) use instance::LARGEST_N;
pub use instance::{Queens, Square};
pub use verify::{Fault, Verdict};
