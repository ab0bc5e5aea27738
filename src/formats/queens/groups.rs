//! What a block's neighbours show about it, and which blocks belong together.

use super::block::{Block, Form, Spelling};
use super::marks;
use crate::formats::lines::Gap;
use crate::formats::tokens::counts_up;

/// Blocks that are read together: grids with their rules and labels, or values spelled alike.
pub(super) struct Group<'a> {
    pub blocks: &'a mut [Block],
    pub is_grid: bool,
}

/// Puts each block in a group, after respelling those that are not what they seemed by themselves.
pub(super) fn groups(mut blocks: &mut [Block]) -> impl Iterator<Item = Group<'_>> {
    respell_runs_of_digits(blocks);
    respell_sparse_ones(blocks);
    for index in 1..blocks.len() {
        let (above, below) = blocks.split_at_mut(index);
        respell_labels(&mut above[index - 1], &mut below[0]);
    }
    std::iter::from_fn(move || {
        let grid = grid_length(blocks);
        let length = grid.or_else(|| like_length(blocks))?;
        Some(Group { blocks: blocks.split_off_mut(..length)?, is_grid: grid.is_some() })
    })
}

/// `0100` is a drawn row next to another, or if it has a leading zero and enough rows like it.
fn respell_runs_of_digits(blocks: &mut [Block]) {
    let may_be_drawn = |block: &Block| block.form.digits > 0 || block.is_drawn();
    let has_leading_zero =
        |block: &Block| block.cells.iter().any(|cell| cell.to_string().len() < block.form.digits);
    for run in blocks.chunk_by_mut(|a, b| b.gap < Gap::Prose && may_be_drawn(a) && may_be_drawn(b))
    {
        let rows: usize = run.iter().map(|block| block.cells.len()).sum();
        let has_enough_rows = (1..=rows).contains(&run[0].form.digits);
        if run.iter().any(Block::is_drawn) || has_enough_rows && run.iter().any(has_leading_zero) {
            run.iter_mut().filter(|block| block.form.digits > 0).for_each(draw_digits);
        }
    }
}

/// Makes a row of each number, with a square for each digit.
fn draw_digits(block: &mut Block) {
    let width = block.form.digits;
    let digits: String = block.cells.iter().map(|number| format!("{number:0width$}")).collect();
    block.cells = digits.chars().map(marks::cell).collect();
    if block.form.width > 1 {
        block.lines_a_row = 0;
    }
    block.form = Form { spelling: Spelling::Drawn, width, ..Form::default() };
}

/// Lines with a single 1 draw a grid if they have it in different columns of a spreadsheet.
fn respell_sparse_ones(blocks: &mut [Block]) {
    for run in blocks.chunk_by_mut(|a, b| b.gap == Gap::None && a.cells == [1] && b.cells == [1]) {
        if run.iter().any(|block| block.form.indent != run[0].form.indent) {
            run.iter_mut().for_each(|block| block.form.spelling = Spelling::Drawn);
        }
    }
}

/// Finds the numbers that label the columns of the block above or below them.
fn respell_labels(upper: &mut Block, lower: &mut Block) {
    // One or two numbers show too little by themselves, so they label only a narrow drawing.
    let is_short_ruler = |ruler: &Block, drawing: &Block| {
        let is_short = ruler.is_numbers() && ruler.height() == 1 && ruler.form.width <= 2;
        let is_narrow = drawing.is_drawn() && drawing.form.width <= 4;
        lower.gap < Gap::Blank && is_short && is_narrow && counts_up(ruler.cells.iter().copied())
    };
    let touches_numbers = lower.gap == Gap::None && lower.is_numbers();
    // A wide drawing numbers only every fifth column.
    let fives = (0..).step_by(5).take(lower.form.width);
    let counts_by_fives = lower.form.width > 2 && lower.cells.iter().copied().eq(fives);
    // pandas heads the index and the values of a series with `,0`.
    let heads_series = upper.is_numbers() && upper.cells == [0] && lower.form.width == 2;

    if is_short_ruler(upper, lower) {
        upper.form.spelling = Spelling::Ruler;
    } else if is_short_ruler(lower, upper) || touches_numbers && upper.is_drawn() && counts_by_fives
    {
        lower.form.spelling = Spelling::Ruler;
    } else if touches_numbers && heads_series {
        (upper.form.spelling, lower.form.spelling) = (Spelling::Filler, Spelling::Entries);
    }
}

/// How many blocks make up the grids that begin here, if any do.
fn grid_length(blocks: &[Block]) -> Option<usize> {
    use Spelling::{Bits, Drawn, Filler, Ruler};
    let (mut length, mut rows_of_bits, mut is_drawn) = (0, 0, false);
    for block in blocks {
        match block.form.spelling {
            _ if length > 0 && block.gap == Gap::Prose || block.form.name.is_some() => break,
            Drawn => is_drawn = true,
            Bits => rows_of_bits += block.height(),
            Ruler if block.height() == 1 && (length < 3 || is_drawn || rows_of_bits > 0) => {}
            Filler => {}
            _ => break,
        }
        length += 1;
    }
    (is_drawn || rows_of_bits > 1).then_some(length)
}

/// How many blocks from here on are spelled alike, with the rules between them. Rows of one or two
/// values may be one board across any gap, but wider rows belong together only where they touch.
fn like_length(blocks: &[Block]) -> Option<usize> {
    let first = blocks.first()?;
    if first.is_filler() {
        return Some(blocks.iter().take_while(|block| block.is_filler()).count());
    } else if first.cells.is_empty() {
        return Some(1);
    }
    let likeness = |block: &Block| {
        let spelling = if block.is_numbers() { Spelling::Numbers } else { block.form.spelling };
        (spelling, block.form.width.min(3), block.form.name)
    };
    let mut length = 1;
    for (index, block) in blocks.iter().enumerate().skip(1) {
        let is_apart = || {
            block.gap > Gap::LineEnd || block.is_filler() || grid_length(&blocks[index..]).is_some()
        };
        if first.form.width > 2 && is_apart() {
            break;
        } else if likeness(block) == likeness(first) {
            length = index + 1;
        } else if !block.is_filler() {
            break;
        }
    }
    Some(length)
}
