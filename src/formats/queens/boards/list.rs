//! Lists of rows: one a line, all on one line, or in brackets as any language prints them.

use super::{BOARD, Context, Placement, ReadBoard, SMALLEST_OF_SEVERAL, Words};
use crate::formats::error::{ParseError, ReadError};
use crate::formats::queens::block::{Block, Spelling};
use crate::formats::queens::marks::Cell;
use crate::formats::tokens::{counts_up, side_of_square};
use crate::machine::memory;
use crate::notation::Counted;
use crate::queens::naming::Naming;
use crate::queens::{Queens, Square};

/// 1 for `numbers` that hold `n` and no 0, and otherwise 0. The error is the highest of them.
fn base_or_highest(numbers: impl Iterator<Item = Cell>, n: usize) -> Result<u32, Cell> {
    let (lowest, highest) =
        numbers.fold((Cell::MAX, 0), |(low, high), it| (low.min(it), high.max(it)));
    match highest as usize {
        highest if highest < n => Ok(0),
        highest if highest == n && lowest > 0 => Ok(1),
        _ => Err(highest),
    }
}

/// What the numbers of a board of size `n` count from. `line_of` finds one that is too high.
pub(super) fn base(
    numbers: impl Iterator<Item = Cell>,
    n: usize,
    line_of: impl Fn(Cell) -> u64,
    context: &mut Context,
) -> Result<u32, ParseError> {
    let Words { whole, item, outside, .. } = context.words;
    let base = base_or_highest(numbers, n).map_err(|highest| {
        let (size, range) = (Counted(n as u64, item), format!("0 to {}, or 1 to {n}", n - 1));
        let cause = match context.length.filter(|&length| length != n) {
            Some(length) => format!("an answer has {}, not {n}", Counted(length as u64, item)),
            None => format!("{highest} is {outside} a {whole} of {size}, which counts {range}"),
        };
        ParseError::at(line_of(highest), cause)
    })?;
    if base == 1 {
        let note = format_args!("the {whole} holds N and no 0, so it is read as counting from 1");
        context.notes.add(note);
    }
    Ok(base)
}

/// `line_of` gives the line of a value from its index.
pub(super) fn board(
    mut rows: Vec<Cell>,
    line_of: impl Fn(usize) -> u64,
    context: &mut Context,
) -> Result<ReadBoard, ParseError> {
    let (n, line) = (rows.len(), line_of(0));
    if n == 0 {
        return Err(ParseError::at(line, "the list is empty"));
    }
    if let Some(placement) = flat_grid(&rows) {
        let (side, item) = (placement.n(), context.words.item);
        context.notes.add(format_args!(
            "{n} zeros and ones are read as a grid of {side} by {side}, and not as {n} {item}s"
        ));
        return Ok(ReadBoard::new(line, placement));
    }
    let line_of_row = |row| line_of(rows.iter().position(|&other| other == row).unwrap_or(0));
    let base = base(rows.iter().copied(), n, line_of_row, context)?;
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
    let n = side_of_square(cells.len()).filter(|_| cells.iter().all(|&cell| cell <= 1))?;
    let ones = (0..cells.len()).filter(|&index| cells[index] == 1);
    let queens = ones.map(|index| Square { column: (index % n) as u32, row: (index / n) as u32 });
    Some(Placement::of_squares(n, queens.collect()))
}

pub(super) fn dimacs(model: &Block, context: &mut Context) -> Result<ReadBoard, ParseError> {
    let Some(placement) = square_of_bits(&model.cells) else {
        let count = model.cells.len();
        let cause = format!("this DIMACS model has {count} variables; give one for each square");
        return Err(ParseError::at(model.line, cause));
    };
    context.notes.add("the variables of the DIMACS model are read as the squares, row by row");
    Ok(ReadBoard::new(model.line, placement))
}

/// A board of one row a line. Its cells are moved out of the blocks, since they may be billions.
pub(super) fn column(blocks: &mut [Block], context: &mut Context) -> Result<ReadBoard, ReadError> {
    let (mut rows, mut starts) = (Vec::new(), Vec::new());
    for block in blocks.iter_mut().filter(|block| !block.is_filler()) {
        let cells = std::mem::take(&mut block.cells);
        starts.push((rows.len(), &*block));
        if rows.is_empty() {
            rows = cells;
        } else {
            cells.into_iter().try_for_each(|cell| memory::push(&mut rows, cell))?;
        }
    }
    let line_of = |index: usize| {
        let (start, block) = starts[starts.partition_point(|&(start, _)| start <= index) - 1];
        block.line_of_row(index - start)
    };
    if has_heading(&rows, context.words) {
        let (line, value) = (line_of(0), context.words.value);
        if rows[0] == 0 && context.is_csv {
            context.notes.add(format_args!(
                "line {line} is read as pandas' header; as a {value}, it would make this no solution"
            ));
            return Ok(board(rows[1..].to_vec(), |index| line_of(index + 1), context)?);
        }
        let what = if rows[0] == 0 { "pandas' header" } else { "the size" };
        let then = if context.words == BOARD { ", and the rest is a solution" } else { "" };
        let note =
            format_args!("line {line} is read as a {value}; if it is {what}, delete it{then}");
        context.notes.add(note);
    }
    Ok(board(rows, line_of, context)?)
}

/// Whether the first number could be a size or a header, which shows only in what the rest makes.
fn has_heading(rows: &[Cell], words: Words) -> bool {
    let is_sound = |rows| if words == BOARD { is_solution(rows) } else { is_ordering(rows) };
    let [first, rest @ ..] = rows else { return false };
    (*first == 0 || *first as usize == rest.len())
        && rest.len() >= SMALLEST_OF_SEVERAL
        && !is_sound(rows)
        && is_sound(rest)
}

fn is_solution(rows: &[Cell]) -> bool {
    let Ok(base) = base_or_highest(rows.iter().copied(), rows.len()) else { return false };
    let rows: Vec<_> = rows.iter().map(|row| row - base).collect();
    Queens::new(rows.len()).and_then(|queens| queens.verify(&rows)).is_ok_and(|it| it.is_valid())
}

fn is_ordering(numbers: &[Cell]) -> bool {
    let mut sorted = numbers.to_vec();
    sorted.sort_unstable();
    counts_up(sorted)
}

/// A board in each row. A table of them may have a header, and number them.
pub(super) fn each_row(
    blocks: &mut [Block],
    context: &mut Context,
) -> Result<Vec<ReadBoard>, ReadError> {
    if let [only] = blocks
        && only.height() <= 1
    {
        return Ok(vec![board(std::mem::take(&mut only.cells), |_| only.line, context)?]);
    }
    let bytes = |block: &Block| 4 * block.cells.len() + 4 * size_of::<ReadBoard>() * block.height();
    memory::check(blocks.iter().map(bytes).sum::<usize>() as u64)?;
    let (first, Words { whole, value, .. }) = (blocks[0].form, context.words);
    let mut rows: Vec<_> = blocks.iter().flat_map(Block::rows).collect();

    let has_unnamed_index = first.width + 1 == rows[1].cells.len();
    let is_header = first.spelling == Spelling::Ruler && first.depth == 0;
    if is_header && (has_unnamed_index || context.is_csv) {
        let line = rows.remove(0).line;
        context.notes.add(format_args!("line {line} is read as a header, and not as a {whole}"));
    }
    let is_numbered = counts_up(rows.iter().map(|row| row.cells[0]))
        && rows
            .iter()
            .all(|it| it.cells.len() > SMALLEST_OF_SEVERAL && is_ordering(&it.cells[1..]))
        && (has_unnamed_index || !rows.iter().all(|row| is_ordering(row.cells)));
    if is_numbered {
        context.notes.add(format_args!(
            "the first number of each line is read as the number of its {whole}, and not as a {value}"
        ));
    }
    let could_be_wrapped = |upper: &[Cell], lower: &[Cell]| {
        upper.len() != lower.len() && !(is_ordering(upper) && is_ordering(lower))
    };
    if blocks.iter().all(|block| block.form.depth == 0)
        && let Some([_, lower]) =
            rows.array_windows().find(|[a, b]| could_be_wrapped(a.cells, b.cells))
    {
        return Err(wrapped(lower.line, context.words).into());
    }
    let start = usize::from(is_numbered);
    rows.iter().map(|row| Ok(board(row.cells[start..].to_vec(), |_| row.line, context)?)).collect()
}

/// The error of a list that goes on over several lines without brackets.
pub(super) fn wrapped(line: u64, Words { whole, value, .. }: Words) -> ParseError {
    let advice = format!("put a {whole} that spans lines in brackets");
    ParseError::at(
        line,
        format!("this is neither one {value} a line, nor one {whole} a line; {advice}"),
    )
}
