//! A magic square as people write it: a row on each line, with numbers from 1.

use super::MagicSquare;

pub(super) fn show(problem: &MagicSquare, square: &[u32]) -> String {
    let width = square.len().to_string().len();
    let row = |numbers: &[u32]| {
        numbers.iter().map(|number| format!("{:width$}", number + 1)).collect::<Vec<_>>().join(" ")
    };
    square.chunks(problem.side).map(row).collect::<Vec<_>>().join("\n")
}

pub(super) fn write(problem: &MagicSquare, square: &[u32]) -> String {
    show(problem, square) + "\n"
}
