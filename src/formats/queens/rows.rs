//! Builds rows from tokens, and blocks from rows. A row ends with its bracket or, outside
//! brackets, with its line.

use super::block::{Aside, Block, Form, Gap, Spelling};
use super::line::Values;
use super::marks::{self, Cell, EMPTY, Mark};
use super::pairs::chess_square;
use crate::Result;
use crate::files::Line;
use crate::formats::tokens::{Kind, Token, is_bar, is_bits};
use crate::machine::memory;

#[derive(Default)]
pub(super) struct Rows {
    pub blocks: Vec<Block>,
    /// How many brackets are open, and where the first of them is.
    pub depth: usize,
    pub opened_on: u64,
    /// Whether the open brackets hold any value yet.
    pub has_values: bool,
    row: Unfinished,
    /// What has come since the last row.
    gap: Gap,
    above: Option<Line>,
    rows_on_line: usize,
    rows_in_list: usize,
}

#[derive(Default)]
struct Unfinished {
    cells: Vec<Cell>,
    line: u64,
    is_drawn: bool,
    aside: Option<Aside>,
    has_number: bool,
    digits: Option<usize>,
    /// Empty fields before the first cell, and since the last.
    indent: usize,
    padding: usize,
    /// The cells since the last delimiter.
    in_field: usize,
    /// Whether two commas had nothing between them, and a number followed.
    lacks_value: bool,
    last_delimiter: Option<char>,
    is_padded_by_commas: bool,
}

impl Rows {
    pub(super) fn widen_gap(&mut self, gap: Gap) {
        if self.row.cells.is_empty() {
            self.gap = self.gap.max(gap);
        }
    }

    pub(super) fn prose(&mut self, line: Line) {
        self.gap = Gap::Prose;
        self.remark(line);
    }

    /// Keeps a line that is passed over, in case a list next to it may have lost a value there.
    pub(super) fn remark(&mut self, line: Line) {
        if let Some(last) = self.blocks.last_mut() {
            last.below.get_or_insert_with(|| line.clone());
        }
        self.above = Some(line);
    }

    pub(super) fn doubt(&mut self, line: u64, cause: String) -> Result<()> {
        self.add(Block { doubt: Some(cause), ..Block::row(line, Spelling::Doubtful, Vec::new()) })
    }

    /// The block that the next line would continue.
    pub(super) fn unbroken_block(&mut self) -> Option<&mut Block> {
        let is_unbroken = self.gap == Gap::None && self.depth == 0 && self.row.cells.is_empty();
        self.blocks.last_mut().filter(|_| is_unbroken)
    }

    /// Adds a block of one row, as a row of the last block if it is like that.
    pub(super) fn add(&mut self, row: Block) -> Result<()> {
        self.rows_on_line += 1;
        self.rows_in_list += 1;
        let gap = std::mem::take(&mut self.gap).max(row.gap);
        if let Some(last) = self.blocks.last_mut()
            && (gap, last.form) == (Gap::None, row.form)
            && !row.cells.is_empty()
        {
            if last.height() == 1 {
                last.lines_a_row = u64::from(row.line > last.line);
            }
            if row.line == last.line_of_cell(last.cells.len()) {
                return row.cells.iter().try_for_each(|&cell| memory::push(&mut last.cells, cell));
            }
        }
        memory::push(&mut self.blocks, Block { gap, above: self.above.take(), ..row })
    }

    pub(super) fn add_pairs(
        &mut self,
        line: u64,
        spelling: Spelling,
        cells: &[Cell],
        aside: Option<Aside>,
    ) -> Result<()> {
        cells.chunks(2).try_for_each(|pair| {
            let mut row = Block::row(line, spelling, pair.to_vec());
            row.form.aside = aside;
            self.add(row)
        })
    }

    /// Makes the last row go on, as R's `[9]` asks.
    pub(super) fn resume_row(&mut self, length: usize) {
        let is_that_row = |last: &mut Block| {
            last.is_numbers() && last.cells.len() == length && last.height() == 1
        };
        if let Some(last) = self.blocks.pop_if(is_that_row) {
            (self.gap, self.above) = (last.gap, last.above);
            self.row = Unfinished {
                cells: last.cells,
                line: last.line,
                digits: Some(0),
                ..Unfinished::default()
            };
        }
    }

    pub(super) fn take(&mut self, values: &Values, line: u64) -> Result<()> {
        for token in values.tokens {
            self.row.aside = values.aside;
            match token.kind {
                Kind::Number(number) => self.take_number(token, number, line)?,
                Kind::Word | Kind::Constructor if values.spelling == Spelling::Chess => {
                    if let Some((file, rank)) = chess_square(token.text) {
                        self.has_values = true;
                        self.add_pairs(line, Spelling::Chess, &[rank, file], values.aside)?;
                    }
                }
                Kind::Word => self.take_marks(token, line)?,
                Kind::Delimiter => self.take_delimiter(token)?,
                Kind::Open | Kind::Close => self.take_bracket(token.kind, line)?,
                Kind::Constructor | Kind::Label => {}
            }
        }
        Ok(())
    }

    #[inline]
    fn take_number(&mut self, token: &Token, number: u32, line: u64) -> Result<()> {
        let could_be_drawn = token.text.len() > 2 && is_bits(token.text);
        if could_be_drawn && self.row.is_drawn && token.text.starts_with('0') {
            return self.take_marks(token, line);
        }
        let digits = if could_be_drawn { token.text.len() } else { 0 };
        self.row.digits =
            Some(if self.row.digits.is_none_or(|it| it == digits) { digits } else { 0 });
        self.row.has_number = true;
        self.push(number, line)
    }

    fn take_marks(&mut self, word: &Token, line: u64) -> Result<()> {
        for character in marks::drawn(word).chars() {
            if character == '/' {
                self.end_row()?;
            } else {
                self.row.is_drawn = true;
                self.push(marks::cell(character), line)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn push(&mut self, cell: Cell, line: u64) -> Result<()> {
        let row = &mut self.row;
        if row.cells.is_empty() {
            (row.line, row.indent) = (line, row.padding);
        } else if row.padding > 0 {
            row.lacks_value |= row.is_padded_by_commas;
            (0..row.padding).try_for_each(|_| memory::push(&mut row.cells, EMPTY))?;
        }
        (row.padding, row.is_padded_by_commas, self.has_values) = (0, false, true);
        row.in_field += 1;
        memory::push(&mut row.cells, cell)
    }

    #[inline]
    fn take_delimiter(&mut self, token: &Token) -> Result<()> {
        let delimiter = token.text.chars().next().unwrap_or_default();
        let row = &mut self.row;
        let is_border = is_bar(delimiter) && row.last_delimiter.is_none() && row.cells.is_empty();
        // `"Q...", "..Q."` and MATLAB's `[1 0; 0 1]` hold several rows.
        let ends_row = row.in_field > 1
            && (row.is_drawn && row.in_field == row.cells.len()
                || delimiter == ';' && self.depth > 0);
        if ends_row && !(is_bar(delimiter) && row.has_number) {
            return self.end_row();
        }
        if row.in_field == 0 && !is_border {
            row.padding += 1;
            row.is_padded_by_commas |=
                matches!(delimiter, ',' | ';') && row.last_delimiter != Some('\t');
        }
        (row.in_field, row.last_delimiter) = (0, Some(delimiter));
        Ok(())
    }

    pub(super) fn take_bracket(&mut self, bracket: Kind, line: u64) -> Result<()> {
        self.end_row()?;
        if bracket == Kind::Open {
            if self.depth == 0 {
                (self.opened_on, self.has_values) = (line, false);
            }
            self.depth += 1;
            self.rows_in_list = 0;
        } else if self.depth == 0 {
            self.doubt(line, "this bracket closes nothing".to_owned())?;
        } else {
            self.depth -= 1;
            if std::mem::take(&mut self.rows_in_list) != 1 {
                self.widen_gap(Gap::Blank);
            }
        }
        Ok(())
    }

    pub(super) fn end_line(&mut self) -> Result<()> {
        self.row.is_padded_by_commas &= self.depth == 0;
        let is_whole_drawn_row = self.row.is_drawn && self.row.in_field > 1;
        if self.depth == 0 || is_whole_drawn_row {
            self.end_row()?;
        }
        if std::mem::take(&mut self.rows_on_line) > 1 && self.depth == 0 {
            self.widen_gap(Gap::LineEnd);
        }
        Ok(())
    }

    fn end_row(&mut self) -> Result<()> {
        let mut row = std::mem::take(&mut self.row);
        if row.cells.is_empty() {
            return Ok(());
        }
        // The field after the last delimiter counts, unless that is a border.
        row.padding += usize::from(row.in_field == 0 && !row.last_delimiter.is_some_and(is_bar));
        if row.lacks_value && !row.is_drawn {
            return self.doubt(row.line, "a value is missing between two separators".to_owned());
        }
        // An empty cell is a free square only in a row that has no mark for one.
        let marks_free = |&cell: &Cell| {
            marks::character(cell).is_some()
                && cell != EMPTY
                && matches!(marks::mark(cell), Some(Mark::Free))
        };
        if !row.is_drawn || row.cells.iter().any(marks_free) {
            row.cells.retain(|&cell| cell != EMPTY);
            if row.is_drawn {
                (row.indent, row.padding) = (0, 0);
            }
        }
        let spelling = if row.is_drawn { Spelling::Drawn } else { Spelling::Numbers };
        let mut block = Block::row(row.line, spelling, row.cells);
        let digits = row.digits.filter(|_| !row.is_drawn).unwrap_or(0);
        let Unfinished { indent, padding, aside, .. } = row;
        block.form = Form { indent, padding, depth: self.depth, digits, aside, ..block.form };
        self.add(block)
    }
}
