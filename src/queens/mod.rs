//! The N-Queens problem. A board is a list: the index is the column and the value is the row.

mod backtrack;
mod bits;
mod board;
mod construct;
pub mod count;
mod instance;
#[cfg(feature = "cli")]
pub(crate) mod irregular;
mod lines;
#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only commands speak of chess squares"))]
pub(crate) mod naming;
mod obstacle;
mod solving;
mod tree;
#[cfg(feature = "cli")]
pub(crate) mod variations;
mod verify;

pub(crate) use instance::Diagonal;
#[cfg(feature = "experiment")]
pub(crate) use instance::LARGEST_N;
pub use instance::{Queens, Square};
pub use verify::{Fault, Verdict};
