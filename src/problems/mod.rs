//! The standard permutation benchmarks. Each is written on the public API alone, under the name
//! that it has outside, so any of them can be copied out as the start of a problem of your own.

mod all_interval;
mod costas;
mod magic_square;
mod qap;
#[cfg(test)]
mod tests;

pub(crate) use all_interval::AllInterval;
pub(crate) use costas::Costas;
pub(crate) use magic_square::MagicSquare;
pub(crate) use qap::Qap;
