//! The N-Queens problem. A board is a list: the index is the column and the value is the row.

pub(crate) mod backtrack;
mod bits;
mod board;
pub(crate) mod construct;
pub mod count;
mod instance;
mod lines;
mod method;
mod obstacle;
pub(crate) mod tree;
#[cfg(feature = "cli")]
pub(crate) mod variations;
mod verify;

pub(crate) use instance::{Diagonal, LARGEST_N};
pub use instance::{Queens, Square};
pub(crate) use method::Method;
pub(crate) use obstacle::Obstacle;
pub use verify::{Fault, Verdict};
