//! Boards, squares and instances as people and programs write them.
//!
//! A text is read in three stages:
//!
//! 1. [`scan`] goes through it once. It tells values from prose, and gathers rows of values that
//!    are spelled alike into [blocks](block::Block).
//! 2. [`groups`] finds the blocks that belong together, such as a grid with its rules and labels.
//! 3. `boards`, `squares` or [`instance`] makes of them what was asked for, and gives an error or
//!    a note for each that is left over.

mod block;
pub(super) mod boards;
mod csplib;
mod grid;
mod groups;
pub(super) mod instance;
mod marks;
mod scan;
pub(super) mod squares;
#[cfg(test)]
mod tests;
pub(crate) mod write;

/// The version of qsolve's own JSON board.
const BOARD_VERSION: u32 = 1;
