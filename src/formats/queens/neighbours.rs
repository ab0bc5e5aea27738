//! What a block's neighbours show about it, and which blocks belong together.

use super::block::{Block, Gap, Spelling, counts_up};
use super::marks;
use crate::files::Line;

pub(super) fn is_filler(block: &Block) -> bool {
    block.form.spelling == Spelling::Filler
}

/// The rows of these blocks, without rules.
pub(super) fn height(blocks: &[Block]) -> usize {
    blocks.iter().filter(|block| !is_filler(block)).map(Block::height).sum()
}

/// Among numbers, a line with one character is a title or a slip, and no grid of one square.
pub(super) fn letters_to_prose(blocks: &mut Vec<Block>) {
    if !blocks.iter().any(Block::is_numbers) {
        return;
    }
    let is_letter = |it: &Block| {
        it.form.spelling == Spelling::Drawn
            && it.cells.len() + it.form.indent + it.form.padding == 1
    };
    for index in 0..blocks.len() {
        if is_letter(&blocks[index]) {
            let line =
                Line { number: blocks[index].line, text: marks::text(blocks[index].cells[0]) };
            if let Some(next) = blocks.get_mut(index + 1) {
                (next.gap, next.above) = (Gap::Prose, Some(line.clone()));
            }
            if let Some(previous) = blocks[..index].last_mut() {
                previous.below = Some(line);
            }
        }
    }
    blocks.retain(|block| !is_letter(block));
}

/// Respells the numbers that only their neighbours show to be something else.
pub(super) fn prepare(blocks: &mut [Block]) {
    let is_drawn = |block: &Block| block.form.spelling == Spelling::Drawn;
    for run in blocks.chunk_by_mut(|a, b| {
        b.gap < Gap::Prose
            && (a.form.digits > 0 || is_drawn(a))
            && (b.form.digits > 0 || is_drawn(b))
    }) {
        // `0100` is a drawn row if it has a leading zero, and enough rows like it stand around.
        let has_zero =
            |it: &Block| it.cells.iter().any(|cell| cell.to_string().len() < it.form.digits);
        let rows: usize = run.iter().map(|it| it.cells.len()).sum();
        let digits = run[0].form.digits;
        if run.iter().any(is_drawn) || digits > 0 && rows >= digits && run.iter().any(has_zero) {
            run.iter_mut().filter(|block| block.form.digits > 0).for_each(Block::spread_digits);
        }
    }
    for run in blocks.chunk_by_mut(|a, b| b.gap == Gap::None && a.cells == [1] && b.cells == [1]) {
        // A spreadsheet of ones and empty cells.
        if run.iter().any(|block| block.form.indent != run[0].form.indent) {
            run.iter_mut().for_each(|block| block.form.spelling = Spelling::Drawn);
        }
    }
    for index in 1..blocks.len() {
        let [upper, lower] = &mut blocks[index - 1..=index] else { continue };
        let is_short_ruler = |it: &Block| {
            it.is_numbers()
                && it.height() == 1
                && it.form.width <= 2
                && counts_up(it.cells.iter().copied())
        };
        // A wide drawing numbers only every fifth column.
        let counts_by_fives = |it: &Block| {
            it.is_numbers()
                && it.form.width > 2
                && it.cells.iter().copied().eq((0..).step_by(5).take(it.form.width))
        };
        if lower.gap == Gap::None && is_drawn(upper) && counts_by_fives(lower) {
            lower.form.spelling = Spelling::Ruler;
        } else if lower.gap < Gap::Blank
            && is_short_ruler(upper)
            && is_drawn(lower)
            && lower.form.width <= 4
        {
            upper.form.spelling = Spelling::Ruler;
        } else if lower.gap < Gap::Blank
            && is_short_ruler(lower)
            && is_drawn(upper)
            && upper.form.width <= 4
        {
            lower.form.spelling = Spelling::Ruler;
        } else if upper.cells == [0]
            && upper.is_numbers()
            && lower.gap == Gap::None
            && lower.is_numbers()
            && lower.form.width == 2
        {
            // pandas heads the index and the values of a series with `,0`.
            (upper.form.spelling, lower.form.spelling) = (Spelling::Filler, Spelling::Entries);
        }
    }
}

/// How many blocks make up the drawings that begin here, with their rules and labels.
pub(super) fn grid_length(blocks: &[Block]) -> Option<usize> {
    use Spelling::{Bits, Drawn, Filler, Ruler};
    let (mut length, mut rows_of_bits, mut is_drawn) = (0, 0, false);
    for block in blocks {
        match block.form.spelling {
            _ if length > 0 && block.gap == Gap::Prose || block.form.aside.is_some() => break,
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

/// How many blocks from here on are spelled alike, with the rules between them.
pub(super) fn like_length(blocks: &[Block]) -> usize {
    let family = |block: &Block| {
        let spelling = if block.is_numbers() { Spelling::Numbers } else { block.form.spelling };
        (spelling, block.form.width.min(3), block.form.aside)
    };
    let first = &blocks[0];
    if is_filler(first) {
        return blocks.iter().take_while(|block| is_filler(block)).count();
    }
    let is_wide = first.form.width > 2;
    let mut length = 1;
    for (index, block) in blocks.iter().enumerate().skip(1) {
        let ends = is_wide
            && (block.gap > Gap::LineEnd
                || is_filler(block)
                || grid_length(&blocks[index..]).is_some());
        if ends || first.cells.is_empty() || !is_filler(block) && family(block) != family(first) {
            break;
        }
        length = if is_filler(block) { length } else { index + 1 };
    }
    length
}

/// Whether less than `gap` parts two blocks.
pub(super) fn is_joined(upper: &Block, lower: &Block, gap: Gap) -> bool {
    let is_ruled = is_filler(upper) || is_filler(lower);
    lower.gap.max(if is_ruled { Gap::Rule } else { Gap::None }) < gap
}
