//! Rows of cells that are alike and follow each other.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::marks::{Cell, EMPTY};
use crate::Result;
use crate::files::Line;
use crate::formats::error::ParseError;
use crate::formats::lines::Gap;
use crate::formats::tokens::{Token, counts_up};
use crate::machine::memory;

/// How the cells of a row were spelled.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(super) enum Spelling {
    #[default]
    Numbers,
    /// Zeros and ones, but for a label or a slip: a row of a matrix, if more follow.
    Bits,
    /// 0, 1, 2 or 1, 2, 3 and so on: the labels of the columns, if a grid is next to it.
    Ruler,
    Drawn,
    /// Dashes or empty cells: a rule, unless a grid needs it as a row.
    Filler,
    /// Two numbers that a header or their names tell apart.
    Named {
        is_column_first: bool,
    },
    /// An index and a value: `0: 2`, `q[0] = 2`.
    Entries,
    /// A rank, and a file from 0.
    Chess,
    /// A SAT solver's model, with a 1 for each variable that is true.
    Dimacs,
    /// A line that looks like data but cannot be read. It has no cells.
    Doubtful,
}

/// What all rows of a block have in common.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(super) struct Form {
    pub spelling: Spelling,
    pub width: usize,
    /// The empty cells before and after those that are kept.
    pub indent: usize,
    pub padding: usize,
    /// How many brackets enclose a row.
    pub depth: usize,
    /// The length of each number, if all could be drawn rows such as `0100`; otherwise 0.
    pub digits: usize,
    pub name: Option<Name>,
}

impl Form {
    pub(super) fn full_width(&self) -> usize {
        self.indent + self.width + self.padding
    }
}

/// The name that a few values follow, as a hash of its letters. Such values are statistics, such as
/// `shape: (8, 8)`, unless several lines have the same name, such as `Queen 1: (0, 4)`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Name(u64);

impl Name {
    pub(super) fn of(words: &[Token]) -> Self {
        let characters = words.iter().flat_map(|word| word.text.chars());
        let letters: String = characters.filter(|character| character.is_alphabetic()).collect();
        Self(FxBuildHasher.hash_one(letters))
    }
}

/// One row of a block.
#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    pub line: u64,
    /// What stands above it.
    pub gap: Gap,
    /// The empty cells before and after `cells`.
    pub indent: usize,
    pub padding: usize,
    pub cells: &'a [Cell],
    pub is_filler: bool,
}

impl Row<'_> {
    pub(super) fn full_width(&self) -> usize {
        self.indent + self.cells.len() + self.padding
    }

    pub(super) fn is_empty(&self) -> bool {
        self.cells.iter().all(|&cell| cell == EMPTY)
    }
}

#[derive(Debug, Default)]
pub(super) struct Block {
    pub form: Form,
    pub cells: Vec<Cell>,
    pub line: u64,
    /// 1, or 0 where the rows share a line.
    pub lines_a_row: u64,
    pub gap: Gap,
    /// The nearest prose on either side, if no other block comes between.
    pub above: Option<Line>,
    pub below: Option<Line>,
    /// What is wrong with a doubtful line.
    pub doubt: Option<String>,
    /// The field `n` of the JSON object that it stands in.
    pub stated_n: Option<u32>,
}

impl Block {
    /// A block of one row.
    pub(super) fn row(line: u64, spelling: Spelling, cells: Vec<Cell>) -> Self {
        let spelling =
            if spelling == Spelling::Numbers { kind_of_numbers(&cells) } else { spelling };
        let form = Form { spelling, width: cells.len(), ..Form::default() };
        Self { form, cells, line, ..Self::default() }
    }

    /// A list of numbers that was in brackets, or in an array.
    pub(super) fn list(line: u64, cells: Vec<Cell>) -> Self {
        let mut block = Self::row(line, Spelling::Numbers, cells);
        block.form.depth = 1;
        block
    }

    pub(super) fn height(&self) -> usize {
        self.cells.len() / self.form.width.max(1)
    }

    pub(super) fn line_of_row(&self, index: usize) -> u64 {
        self.line + index as u64 * self.lines_a_row
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        let Form { width, indent, padding, .. } = self.form;
        self.cells.chunks(width.max(1)).enumerate().map(move |(index, cells)| {
            let (line, is_filler) = (self.line_of_row(index), self.is_filler());
            let gap = if index == 0 { self.gap } else { Gap::None };
            Row { line, gap, indent, padding, cells, is_filler }
        })
    }

    /// What is wrong with it, if it is a doubtful line.
    pub(super) fn error(&self) -> Option<ParseError> {
        self.doubt.as_ref().map(|cause| ParseError::at(self.line, cause))
    }

    pub(super) fn is_numbers(&self) -> bool {
        matches!(self.form.spelling, Spelling::Numbers | Spelling::Bits | Spelling::Ruler)
    }

    pub(super) fn is_drawn(&self) -> bool {
        self.form.spelling == Spelling::Drawn
    }

    pub(super) fn is_filler(&self) -> bool {
        self.form.spelling == Spelling::Filler
    }

    #[inline]
    pub(super) fn extend(&mut self, cells: &[Cell]) -> Result<()> {
        cells.iter().try_for_each(|&cell| memory::push(&mut self.cells, cell))
    }
}

/// Adds a block of one row, as a row of the last block if it is like that and follows it at once.
pub(super) fn append(blocks: &mut Vec<Block>, row: Block) -> Result<()> {
    if let Some(last) = blocks.last_mut()
        && (row.gap, row.form) == (Gap::None, last.form)
        && !row.cells.is_empty()
    {
        if last.height() == 1 {
            last.lines_a_row = u64::from(row.line > last.line);
        }
        if row.line == last.line_of_row(last.height()) {
            return last.extend(&row.cells);
        }
    }
    memory::push(blocks, row)
}

/// The blocks that hold more than dashes or empty cells.
pub(super) fn without_fillers(blocks: &[Block]) -> impl Iterator<Item = &Block> {
    blocks.iter().filter(|block| !block.is_filler())
}

/// How many rows these blocks have, without fillers.
pub(super) fn height(blocks: &[Block]) -> usize {
    without_fillers(blocks).map(Block::height).sum()
}

/// A solution of four queens or more holds two different numbers above 1, so it is never `Bits`.
/// A row of a matrix may have one such number, a label or a slip, or the same label at both ends.
fn kind_of_numbers(cells: &[Cell]) -> Spelling {
    let above_one = cells.iter().filter(|&&cell| cell > 1).take(3).count();
    match (cells.len(), above_one) {
        (..=2, _) => Spelling::Numbers,
        _ if counts_up(cells.iter().copied()) => Spelling::Ruler,
        (_, 0) | (4.., 1) => Spelling::Bits,
        (5.., 2) if cells[0] > 1 && cells.first() == cells.last() => Spelling::Bits,
        _ => Spelling::Numbers,
    }
}
