//! Builds rows from tokens, and blocks from rows. A row ends with its bracket or, outside
//! brackets, with its line.

use super::Scanned;
use super::line::Values;
use crate::Result;
use crate::files::Line;
use crate::formats::lines::Gap;
use crate::formats::queens::block::{self, Block, Form, Name, Spelling};
use crate::formats::queens::marks::{self, Cell, EMPTY, Mark, chess_square};
use crate::formats::tokens::{Kind, Token, count, is_bar, is_bits};
use crate::machine::memory;

#[derive(Default)]
pub(super) struct Rows {
    pub scanned: Scanned,
    pub brackets: Brackets,
    row: OpenRow,
    /// What has come since the last row.
    gap: Gap,
    above: Option<Line>,
    rows_on_line: usize,
    rows_in_list: usize,
}

/// The brackets that are open.
#[derive(Default)]
pub(super) struct Brackets {
    pub depth: usize,
    /// The line of the outermost.
    pub opened_on: u64,
    pub hold_values: bool,
}

impl Brackets {
    pub(super) fn are_empty(&self) -> bool {
        self.depth > 0 && !self.hold_values
    }

    /// Follows the brackets of a line whose values were taken in another way.
    pub(super) fn pass(&mut self, tokens: &[Token], line: u64) {
        if self.depth == 0 {
            self.opened_on = line;
        }
        let opened = self.depth + count(tokens, Kind::Open);
        self.depth = opened.saturating_sub(count(tokens, Kind::Close));
        self.hold_values = true;
    }
}

impl Rows {
    pub(super) fn widen_gap(&mut self, gap: Gap) {
        if self.row.cells.is_empty() {
            self.gap = self.gap.max(gap);
        }
    }

    pub(super) fn prose(&mut self, line: Line) {
        self.gap = Gap::Prose;
        self.scanned.first_prose.get_or_insert_with(|| line.clone());
        self.remark(line);
    }

    /// The first header shows that all above it was a title.
    pub(super) fn header(&mut self, line: Line) {
        self.widen_gap(Gap::Prose);
        if self.scanned.blocks.is_empty() {
            self.scanned.first_prose = None;
        } else {
            self.scanned.first_prose.get_or_insert(line);
        }
    }

    /// Keeps a line that is passed over, in case a list next to it may have lost a value there.
    pub(super) fn remark(&mut self, line: Line) {
        if let Some(last) = self.scanned.blocks.last_mut() {
            last.below.get_or_insert_with(|| line.clone());
        }
        self.above = Some(line);
    }

    pub(super) fn doubt(&mut self, line: u64, cause: String) -> Result<()> {
        self.add(Block { doubt: Some(cause), ..Block::row(line, Spelling::Doubtful, Vec::new()) })
    }

    /// The block that the next line would continue.
    pub(super) fn unbroken_block(&mut self) -> Option<&mut Block> {
        let is_unbroken =
            self.gap == Gap::None && self.brackets.depth == 0 && self.row.cells.is_empty();
        self.scanned.blocks.last_mut().filter(|_| is_unbroken)
    }

    pub(super) fn add(&mut self, mut row: Block) -> Result<()> {
        self.rows_on_line += 1;
        self.rows_in_list += 1;
        row.gap = row.gap.max(std::mem::take(&mut self.gap));
        row.above = self.above.take();
        block::append(&mut self.scanned.blocks, row)
    }

    pub(super) fn add_pairs(
        &mut self,
        line: u64,
        spelling: Spelling,
        cells: &[Cell],
        name: Option<Name>,
    ) -> Result<()> {
        cells.chunks(2).try_for_each(|pair| {
            let mut row = Block::row(line, spelling, pair.to_vec());
            row.form.name = name;
            self.add(row)
        })
    }

    /// Makes the last row go on if it has this length, as R's `[9]` asks.
    pub(super) fn resume_row(&mut self, length: usize) {
        let is_that_row = |last: &mut Block| {
            last.is_numbers() && last.cells.len() == length && last.height() == 1
        };
        if let Some(Block { cells, line, gap, above, .. }) = self.scanned.blocks.pop_if(is_that_row)
        {
            (self.gap, self.above) = (gap, above);
            self.row = OpenRow { cells, line, digits: Some(0), ..OpenRow::default() };
        }
    }

    pub(super) fn take(&mut self, values: &Values, line: u64) -> Result<()> {
        for token in values.tokens {
            self.row.name = values.name;
            match token.kind {
                Kind::Word | Kind::Constructor if values.spelling == Spelling::Chess => {
                    self.take_chess_square(token, line)?;
                }
                Kind::Number(number) => self.take_number(token, number, line)?,
                Kind::Word => self.take_marks(token, line)?,
                Kind::Delimiter => self.take_delimiter(token)?,
                Kind::Open => self.open_bracket(line)?,
                Kind::Close => self.close_bracket(line)?,
                Kind::Constructor | Kind::Label => {}
            }
        }
        Ok(())
    }

    /// Whether a row has begun that can be nothing but numbers.
    pub(super) fn is_in_numbers(&self) -> bool {
        !self.row.is_drawn && self.row.digits == Some(0)
    }

    /// Adds to [such a row](Self::is_in_numbers).
    #[inline]
    pub(super) fn push_plain(&mut self, number: u32, has_comma: bool) -> Result<()> {
        self.row.push(number, self.row.line)?;
        if has_comma {
            self.row.end_field(',');
        }
        Ok(())
    }

    fn take_chess_square(&mut self, word: &Token, line: u64) -> Result<()> {
        let Some((file, rank)) = chess_square(word.text) else { return Ok(()) };
        self.brackets.hold_values = true;
        self.add_pairs(line, Spelling::Chess, &[rank, file], self.row.name)
    }

    #[inline]
    fn take_number(&mut self, token: &Token, number: u32, line: u64) -> Result<()> {
        let could_be_drawn = token.text.len() > 2 && is_bits(token.text);
        if could_be_drawn && self.row.is_drawn && token.text.starts_with('0') {
            return self.take_marks(token, line);
        }
        let digits = if could_be_drawn { token.text.len() } else { 0 };
        let are_alike = self.row.digits.is_none_or(|earlier| earlier == digits);
        self.row.digits = Some(if are_alike { digits } else { 0 });
        self.row.has_number = true;
        self.brackets.hold_values = true;
        self.row.push(number, line)
    }

    fn take_marks(&mut self, word: &Token, line: u64) -> Result<()> {
        for character in marks::drawn(word).chars() {
            if character == '/' {
                self.end_row()?;
            } else {
                self.row.is_drawn = true;
                self.brackets.hold_values = true;
                self.row.push(marks::cell(character), line)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn take_delimiter(&mut self, token: &Token) -> Result<()> {
        let delimiter = token.text.chars().next().unwrap_or_default();
        if self.row.ends_at(delimiter, self.brackets.depth) {
            return self.end_row();
        }
        self.row.end_field(delimiter);
        Ok(())
    }

    fn open_bracket(&mut self, line: u64) -> Result<()> {
        self.end_row()?;
        if self.brackets.depth == 0 {
            self.brackets = Brackets { opened_on: line, ..Brackets::default() };
        }
        self.brackets.depth += 1;
        self.scanned.has_brackets = true;
        self.rows_in_list = 0;
        Ok(())
    }

    fn close_bracket(&mut self, line: u64) -> Result<()> {
        self.end_row()?;
        if self.brackets.depth == 0 {
            return self.doubt(line, "this bracket closes nothing".to_owned());
        }
        self.brackets.depth -= 1;
        if std::mem::take(&mut self.rows_in_list) != 1 {
            self.widen_gap(Gap::Blank);
        }
        Ok(())
    }

    pub(super) fn end_line(&mut self) -> Result<()> {
        let is_in_list = self.brackets.depth > 0;
        self.row.is_padded_by_commas &= !is_in_list;
        if !is_in_list || self.row.is_drawn && self.row.in_field > 1 {
            self.end_row()?;
        }
        if std::mem::take(&mut self.rows_on_line) > 1 && !is_in_list {
            self.widen_gap(Gap::LineEnd);
        }
        Ok(())
    }

    fn end_row(&mut self) -> Result<()> {
        let row = std::mem::take(&mut self.row);
        if row.cells.is_empty() {
            Ok(())
        } else if row.lacks_value && !row.is_drawn {
            self.doubt(row.line, "a value is missing between two separators".to_owned())
        } else {
            self.add(row.into_block(self.brackets.depth))
        }
    }
}

/// The row that is being read. A field is what stands between two delimiters.
#[derive(Default)]
struct OpenRow {
    cells: Vec<Cell>,
    line: u64,
    name: Option<Name>,
    is_drawn: bool,
    has_number: bool,
    /// As in [`Form`], once there is a number.
    digits: Option<usize>,
    /// The empty fields before the first cell, and since the last.
    indent: usize,
    padding: usize,
    is_padded_by_commas: bool,
    /// Whether two commas had nothing between them, and a value followed.
    lacks_value: bool,
    /// The cells since the last delimiter.
    in_field: usize,
    last_delimiter: Option<char>,
}

impl OpenRow {
    #[inline]
    fn push(&mut self, cell: Cell, line: u64) -> Result<()> {
        if self.cells.is_empty() {
            (self.line, self.indent) = (line, self.padding);
        } else if self.padding > 0 {
            self.lacks_value |= self.is_padded_by_commas;
            (0..self.padding).try_for_each(|_| memory::push(&mut self.cells, EMPTY))?;
        }
        (self.padding, self.is_padded_by_commas) = (0, false);
        self.in_field += 1;
        memory::push(&mut self.cells, cell)
    }

    /// `"Q...", "..Q."` and MATLAB's `[1 0; 0 1]` hold several rows.
    #[inline]
    fn ends_at(&self, delimiter: char, depth: usize) -> bool {
        let is_drawn_in_one_field = self.is_drawn && self.in_field == self.cells.len();
        self.in_field > 1
            && (is_drawn_in_one_field || delimiter == ';' && depth > 0)
            && !(is_bar(delimiter) && self.has_number)
    }

    #[inline]
    fn end_field(&mut self, delimiter: char) {
        let is_border = is_bar(delimiter) && self.last_delimiter.is_none() && self.cells.is_empty();
        if self.in_field == 0 && !is_border {
            self.padding += 1;
            self.is_padded_by_commas |=
                matches!(delimiter, ',' | ';') && self.last_delimiter != Some('\t');
        }
        (self.in_field, self.last_delimiter) = (0, Some(delimiter));
    }

    fn into_block(self, depth: usize) -> Block {
        let Self { mut cells, line, name, is_drawn, indent, mut padding, .. } = self;
        // The field after the last delimiter counts, unless that is a border.
        padding += usize::from(self.in_field == 0 && !self.last_delimiter.is_some_and(is_bar));
        // An empty cell is a free square only in a drawn row that has no mark for one.
        let is_free_mark = |&cell: &Cell| {
            cell != EMPTY && marks::character(cell).and_then(marks::mark_of) == Some(Mark::Free)
        };
        let marks_free_squares = is_drawn && cells.iter().any(is_free_mark);
        if !is_drawn || marks_free_squares {
            cells.retain(|&cell| cell != EMPTY);
        }
        let (indent, padding) = if marks_free_squares { (0, 0) } else { (indent, padding) };
        let (spelling, digits) = match is_drawn {
            true => (Spelling::Drawn, 0),
            false => (Spelling::Numbers, self.digits.unwrap_or(0)),
        };
        let block = Block::row(line, spelling, cells);
        Block { form: Form { indent, padding, depth, digits, name, ..block.form }, ..block }
    }
}
