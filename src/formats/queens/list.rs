//! Lists of rows: one a line, all on one line, or in brackets as any language prints them.

use super::block::{Block, Spelling, counts_up};
use super::marks::Cell;
use super::{Placement, ReadBoard, Reading};
use crate::machine::memory;
use crate::queens::naming::Naming;
use crate::queens::{Queens, Square};
use crate::{Error, Result};

/// 1 for `numbers` that hold `n` and no 0, and otherwise 0. The error is the highest of them.
pub(super) fn base(numbers: impl Iterator<Item = Cell>, n: usize) -> Result<u32, Cell> {
    let (lowest, highest) =
        numbers.fold((Cell::MAX, 0), |(low, high), it| (low.min(it), high.max(it)));
    match highest as usize {
        highest if highest < n => Ok(0),
        highest if highest == n && lowest > 0 => Ok(1),
        _ => Err(highest),
    }
}

pub(super) fn off_the_board(number: Cell, n: usize) -> String {
    format!("{number} is off a board of {n} queens, which counts 0 to {}, or 1 to {n}", n - 1)
}

pub(super) fn note_base(base: u32, reading: &mut Reading) {
    if base == 1 {
        reading.notes.add("the board holds N and no 0, so it is read as counting from 1");
    }
}

/// `line_of` gives the line of a value from its index.
pub(super) fn board(
    mut rows: Vec<Cell>,
    line_of: impl Fn(usize) -> u64,
    reading: &mut Reading,
) -> Result<ReadBoard> {
    let (n, line) = (rows.len(), line_of(0));
    if n == 0 {
        return Err(Error::invalid(format!("{} holds no queens", reading.file)));
    }
    if let Some(placement) = flat_grid(&rows) {
        let side = placement.n();
        reading.notes.add(format_args!(
            "{n} zeros and ones are read as a grid of {side} by {side}, and not as the rows of {n} queens"
        ));
        return Ok(ReadBoard::new(line, placement));
    }
    let base = base(rows.iter().copied(), n).map_err(|highest| {
        let index = rows.iter().position(|&row| row == highest).unwrap_or(0);
        reading.fault(line_of(index), off_the_board(highest, n))
    })?;
    note_base(base, reading);
    if base == 1 {
        rows.iter_mut().for_each(|row| *row -= 1);
    }
    Ok(ReadBoard { line, placement: Placement::Rows(rows), naming: Naming::Numbers { base } })
}

/// The grid that zeros and ones make row by row, if it has about as many queens as it should.
fn flat_grid(cells: &[Cell]) -> Option<Placement> {
    let placement = square_of_bits(cells)?;
    let queens = cells.iter().filter(|&&cell| cell == 1).count();
    (placement.n() >= 3 && queens.abs_diff(placement.n()) <= 1).then_some(placement)
}

fn square_of_bits(cells: &[Cell]) -> Option<Placement> {
    let n = cells.len().isqrt();
    if n * n != cells.len() || cells.iter().any(|&cell| cell > 1) {
        return None;
    }
    let ones = (0..cells.len()).filter(|&index| cells[index] == 1);
    let queens = ones.map(|index| Square { column: (index % n) as u32, row: (index / n) as u32 });
    Some(Placement::of_squares(n, queens.collect()))
}

pub(super) fn dimacs(model: &Block, reading: &mut Reading) -> Result<ReadBoard> {
    let placement = square_of_bits(&model.cells).ok_or_else(|| {
        let count = model.cells.len();
        reading.fault(
            model.line,
            format!("this DIMACS model has {count} variables; give just one for each square"),
        )
    })?;
    reading.notes.add("the variables of the DIMACS model are read as the squares, row by row");
    Ok(ReadBoard::new(model.line, placement))
}

fn is_solution(rows: &[Cell]) -> bool {
    let Ok(base) = base(rows.iter().copied(), rows.len()) else { return false };
    let rows: Vec<_> = rows.iter().map(|row| row - base).collect();
    Queens::new(rows.len()).and_then(|queens| queens.verify(&rows)).is_ok_and(|it| it.is_valid())
}

/// A board of one row a line.
pub(super) fn column(blocks: &mut [Block], reading: &mut Reading) -> Result<ReadBoard> {
    let (mut rows, mut starts) = (Vec::new(), Vec::new());
    for block in blocks.iter_mut().filter(|block| block.form.spelling != Spelling::Filler) {
        starts.push((rows.len(), block.line, block.lines_a_row));
        let cells = std::mem::take(&mut block.cells);
        if rows.is_empty() {
            rows = cells;
        } else {
            cells.into_iter().try_for_each(|cell| memory::push(&mut rows, cell))?;
        }
    }
    let line_of = |index: usize| {
        let (first, line, step) = starts[starts.partition_point(|start| start.0 <= index) - 1];
        line + (index - first) as u64 * step
    };
    // Such a first line can only be told from a row by what becomes of the rest.
    if let [first, rest @ ..] = &rows[..]
        && (*first == 0 || *first as usize == rest.len())
        && rest.len() >= 4
        && !is_solution(&rows)
        && is_solution(rest)
    {
        let (line, what) = (line_of(0), if *first == 0 { "pandas' header" } else { "the size" });
        if *first == 0 && reading.is_csv() {
            reading.notes.add(format_args!(
                "line {line} is read as {what}; as a row, it would make this no solution"
            ));
            return board(rest.to_vec(), |index| line_of(index + 1), reading);
        }
        reading.notes.add(format_args!(
            "line {line} is read as a row; if it is {what}, delete it, and the rest is a solution"
        ));
    }
    board(rows, line_of, reading)
}

/// A board in each row. A table of them may have a header, and number them.
pub(super) fn each_row(blocks: &mut [Block], reading: &mut Reading) -> Result<Vec<ReadBoard>> {
    if let [only] = blocks
        && only.height() <= 1
    {
        return Ok(vec![board(std::mem::take(&mut only.cells), |_| only.line, reading)?]);
    }
    let bytes = |block: &Block| 4 * block.cells.len() + 4 * size_of::<ReadBoard>() * block.height();
    memory::check(blocks.iter().map(bytes).sum::<usize>() as u64)?;
    let mut rows: Vec<_> = blocks.iter().flat_map(Block::rows).collect();
    let (first, second) = (blocks[0].form, rows[1].1.len());
    let has_unnamed_index = first.width + 1 == second;
    if first.spelling == Spelling::Ruler
        && (has_unnamed_index || reading.is_csv())
        && first.depth == 0
    {
        reading
            .notes
            .add(format_args!("line {} is read as a header, and not as a board", rows.remove(0).0));
    }
    let is_ordering = |row: &[Cell]| {
        let mut sorted = row.to_vec();
        sorted.sort_unstable();
        counts_up(sorted)
    };
    let is_numbered = counts_up(rows.iter().map(|(_, row)| row[0]))
        && rows.iter().all(|(_, row)| row.len() > 4 && is_ordering(&row[1..]))
        && (has_unnamed_index || !rows.iter().all(|(_, row)| is_ordering(row)));
    if is_numbered {
        reading.notes.add(
            "the first number of each line is read as the number of its board, and not as a row",
        );
    }
    let is_bare = blocks.iter().all(|block| block.form.depth == 0);
    if let Some(pair) = rows.windows(2).find(|pair| {
        pair[0].1.len() != pair[1].1.len() && !(is_ordering(pair[0].1) && is_ordering(pair[1].1))
    }) && is_bare
    {
        return Err(reading.fault(pair[1].0, NEITHER));
    }
    let boards = rows
        .into_iter()
        .map(|(line, row)| board(row[usize::from(is_numbered)..].to_vec(), |_| line, reading));
    boards.collect()
}

pub(super) const NEITHER: &str = "this is neither one row a line, nor one board a line; put a board that spans lines in brackets";
