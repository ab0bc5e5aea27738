//! Rows of cells that are alike and follow each other.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::marks::{self, Cell};
use crate::files::Line;
use crate::formats::tokens::Token;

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

/// What stands between a row and the one before it, from the least to the most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub(super) enum Gap {
    #[default]
    None,
    /// The end of a line that held several rows.
    LineEnd,
    Rule,
    /// A blank line, or the end of a list of rows.
    Blank,
    Prose,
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
    pub aside: Option<Aside>,
}

/// The name, as a hash of its letters, that a few values follow. They are statistics, such as
/// `shape: (8, 8)`, unless several lines have the same name, such as `Queen 1: (0, 4)`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Aside(u64);

impl Aside {
    pub(super) fn named(name: &[Token]) -> Self {
        let letters =
            name.iter().flat_map(|word| word.text.chars()).filter(|it| it.is_alphabetic());
        Self(FxBuildHasher.hash_one(letters.collect::<String>()))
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
}

impl Block {
    pub(super) fn row(line: u64, spelling: Spelling, cells: Vec<Cell>) -> Self {
        let spelling =
            if spelling == Spelling::Numbers { kind_of_numbers(&cells) } else { spelling };
        let form = Form { spelling, width: cells.len(), ..Form::default() };
        Self { form, cells, line, ..Self::default() }
    }

    pub(super) fn height(&self) -> usize {
        self.cells.len() / self.form.width.max(1)
    }

    /// Each row, after its line.
    pub(super) fn rows(&self) -> impl Iterator<Item = (u64, &[Cell])> {
        let rows = self.cells.chunks(self.form.width.max(1));
        (0..).zip(rows).map(|(index, row)| (self.line + index * self.lines_a_row, row))
    }

    pub(super) fn line_of_cell(&self, index: usize) -> u64 {
        self.line + (index / self.form.width.max(1)) as u64 * self.lines_a_row
    }

    pub(super) fn is_numbers(&self) -> bool {
        matches!(self.form.spelling, Spelling::Numbers | Spelling::Bits | Spelling::Ruler)
    }

    /// Takes numbers such as `0100` for drawn rows.
    pub(super) fn spread_digits(&mut self) {
        let width = self.form.digits;
        let digits = self.cells.iter().map(|number| format!("{number:0width$}"));
        self.cells = digits.collect::<String>().chars().map(marks::cell).collect();
        self.lines_a_row *= u64::from(self.form.width == 1);
        self.form = Form { spelling: Spelling::Drawn, width, ..Form::default() };
    }
}

/// Whether cells go up by one, from 0 or from 1.
pub(super) fn counts_up(cells: impl IntoIterator<Item = Cell>) -> bool {
    let mut cells = cells.into_iter();
    cells.next().is_some_and(|first| first <= 1 && cells.zip(first + 1..).all(|(a, b)| a == b))
}

/// A solution of four queens or more holds two different numbers above 1, so it is never `Bits`.
fn kind_of_numbers(cells: &[Cell]) -> Spelling {
    let others = cells.iter().filter(|&&cell| cell > 1).take(3).count();
    match (cells.len(), others) {
        (..=2, _) => Spelling::Numbers,
        _ if counts_up(cells.iter().copied()) => Spelling::Ruler,
        (_, 0) | (4.., 1) => Spelling::Bits,
        (5.., 2) if cells[0] > 1 && cells.first() == cells.last() => Spelling::Bits,
        _ => Spelling::Numbers,
    }
}
