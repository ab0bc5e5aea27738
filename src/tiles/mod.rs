//! Sliding-tile puzzles on any rectangle from 2x2 to 16x16.

mod board;
mod descent;
mod heuristic;
mod patterns;
mod puzzle;
mod solve;
mod stages;
#[cfg(test)]
mod tests;

pub(crate) use board::{BLANK, Board, Direction, Goal, Shape};
pub(crate) use heuristic::Heuristic;
pub(crate) use patterns::PatternCache;
pub(crate) use solve::{Answer, Method, Solver};
