//! Recognises blocks as boards, and answers for those that are none: with an error where a board
//! could be lost or changed, and otherwise with a note.

use super::block::{Block, Gap, Spelling};
use super::list::{self, NEITHER};
use super::neighbours::{
    grid_length, height, is_filler, is_joined, letters_to_prose, like_length, prepare,
};
use super::{ReadBoard, Reading, grid, marks, pairs};
use crate::files::Line;
use crate::formats::tokens::{Token, tokens};
use crate::machine::memory;
use crate::notation::Quoted;
use crate::{Error, Result};

/// Below this there is no solution but the lone queen, so a shorter list is no board among others.
const SMALLEST_OF_SEVERAL: usize = 4;

/// A number on its own, which may be a size or a count.
struct Lone {
    number: u32,
    line: u64,
    /// The index of the board that comes next, and whether it does so with no prose between.
    next_board: usize,
    is_heading: bool,
    /// Whether it could be the end of the list on the line above.
    touches_list: bool,
}

struct Account<'r, 'a> {
    reading: &'r mut Reading<'a>,
    boards: Vec<ReadBoard>,
    has_drawing: bool,
    /// Whether some board takes its size from its number of lines, and so would not miss one.
    has_column: bool,
    lone_numbers: Vec<Lone>,
    /// Lines that could not be read. They are named first, since they explain other failures.
    doubts: Vec<Error>,
    /// Values that make no board. Only beside a drawing are they no error.
    failures: Vec<Error>,
    /// What is too little to be a board. It is an error only for want of any.
    scraps: Vec<Error>,
    asides: Vec<u64>,
}

pub(super) fn boards(mut blocks: Vec<Block>, reading: &mut Reading) -> Result<Vec<ReadBoard>> {
    letters_to_prose(&mut blocks);
    prepare(&mut blocks);
    let mut account = Account {
        reading,
        boards: Vec::new(),
        has_drawing: false,
        has_column: false,
        lone_numbers: Vec::new(),
        doubts: Vec::new(),
        failures: Vec::new(),
        scraps: Vec::new(),
        asides: Vec::new(),
    };
    let (mut rest, mut follows_bare_list) = (&mut blocks[..], false);
    while !rest.is_empty() {
        let grid = grid_length(rest);
        let (is_grid, length) = (grid.is_some(), grid.unwrap_or_else(|| like_length(rest)));
        let (part, after) = rest.split_at_mut(length);
        if is_grid {
            account.take_grids(part)?;
        } else {
            let is_heading = after.first().is_some_and(|next| next.gap < Gap::Prose);
            let touches_list = follows_bare_list && part[0].gap == Gap::None;
            let is_bare =
                part[0].is_numbers() && part[0].form.depth == 0 && part[0].form.aside.is_none();
            let is_lone = is_bare && part[0].form.width == 1 && height(part) == 1;
            if touches_list && is_bare && !is_lone {
                memory::push(&mut account.doubts, account.reading.fault(part[0].line, NEITHER))?;
            }
            let next_width = after.first().filter(|_| is_heading).map(|next| next.form.width);
            match account.take_values(part, next_width, touches_list) {
                Err(failure @ Error::Invalid(_)) => memory::push(&mut account.failures, failure)?,
                other => other?,
            }
            follows_bare_list = is_bare && !is_lone && !account.ends_in_lone_number();
        }
        follows_bare_list &= !is_grid;
        rest = after;
    }
    account.close()
}

impl Account<'_, '_> {
    fn add(&mut self, board: ReadBoard) -> Result<()> {
        memory::push(&mut self.boards, board)
    }

    fn ends_in_lone_number(&self) -> bool {
        self.lone_numbers
            .last()
            .is_some_and(|lone| lone.is_heading && lone.next_board == self.boards.len())
    }

    fn take_grids(&mut self, blocks: &[Block]) -> Result<()> {
        let height = height(blocks);
        let rows = grid::rows(blocks);
        let grids = match grid::grids(&rows, self.reading) {
            Err(error) if height == 1 => {
                let numbers = blocks
                    .iter()
                    .flat_map(|it| &it.cells)
                    .filter(|&&it| marks::character(it).is_none());
                let is_garbled_list = numbers.count() > 1;
                return memory::push(
                    if is_garbled_list { &mut self.doubts } else { &mut self.scraps },
                    error,
                );
            }
            grids => grids?,
        };
        for grid in grids {
            match grid.board(self.reading)? {
                Some(board) => {
                    self.has_drawing |= board.placement.n() > 1;
                    self.add(board)?;
                }
                None => self.scraps.push(self.reading.fault(grid.line(), "the grid has no queen")),
            }
        }
        Ok(())
    }

    /// `next_width` is that of the rows that follow with no prose between.
    fn take_values(
        &mut self,
        blocks: &mut [Block],
        next_width: Option<usize>,
        touches_list: bool,
    ) -> Result<()> {
        let (form, line) = (blocks[0].form, blocks[0].line);
        let height = height(blocks);
        let is_one_list = blocks[0].is_numbers()
            && height <= 1
            && form.depth < 2
            && (form.width != 1 || form.depth > 0);
        match form.spelling {
            Spelling::Filler => Ok(()),
            Spelling::Doubtful => memory::push(
                &mut self.doubts,
                self.reading.fault(line, blocks[0].doubt.take().unwrap_or_default()),
            ),
            Spelling::Dimacs => blocks.iter().try_for_each(|model| {
                let board = list::dimacs(model, self.reading)?;
                self.add(board)
            }),
            _ if form.aside.is_some() && (form.width > 2 || height < SMALLEST_OF_SEVERAL) => {
                memory::push(&mut self.asides, line)
            }
            _ if form.width > 2 || is_one_list => list::each_row(blocks, self.reading)?
                .into_iter()
                .try_for_each(|board| self.add(board)),
            // A size, which may follow the number of cases.
            _ if form.width == 1 && (height == 1 || height == 2 && next_width > Some(2)) => {
                for (line, cells) in blocks.iter().filter(|it| !is_filler(it)).flat_map(Block::rows)
                {
                    self.add_lone(cells[0], line, next_width.is_some(), touches_list)?;
                }
                Ok(())
            }
            _ => match self.take_columns(blocks) {
                Err(error @ Error::Invalid(_)) if form.aside.is_some() => {
                    memory::push(&mut self.scraps, error)
                }
                other => other,
            },
        }
    }

    fn add_lone(
        &mut self,
        number: u32,
        line: u64,
        is_heading: bool,
        touches_list: bool,
    ) -> Result<()> {
        let lone = Lone { number, line, next_board: self.boards.len(), is_heading, touches_list };
        memory::push(&mut self.lone_numbers, lone)
    }

    /// Boards with a queen in each row. They are several if each part between two gaps could be one
    /// by itself, which the parts of a single solution never can.
    fn take_columns(&mut self, blocks: &mut [Block]) -> Result<()> {
        let stands_alone = |part: &[Block]| {
            let n = height(part);
            let mut cells = part.iter().filter(|it| !is_filler(it)).flat_map(|block| &block.cells);
            n >= SMALLEST_OF_SEVERAL && cells.all(|&cell| cell as usize <= n)
        };
        let is_lone = |part: &[Block]| part[0].form.width == 1 && height(part) == 1;
        let splits_at = |blocks: &[Block], gap: Gap| {
            let parts =
                || blocks.chunk_by(|a, b| is_joined(a, b, gap)).filter(|part| height(part) > 0);
            let boards = parts().filter(|part| stands_alone(part)).count();
            let lone = parts().filter(|part| is_lone(part)).count();
            boards + lone == parts().count()
                && (boards > 1 && lone <= boards + 1
                    || gap == Gap::Prose && boards == 1 && lone > 0)
        };
        let Some(gap) = [Gap::LineEnd, Gap::Rule, Gap::Blank, Gap::Prose]
            .into_iter()
            .find(|&gap| splits_at(blocks, gap))
        else {
            return self.take_column(blocks);
        };
        if gap < Gap::Prose && blocks[0].form.width == 1 {
            self.reading.notes.add("the gaps in the list are read as the ends of boards, and not as blank lines in one");
        }
        for part in blocks.chunk_by_mut(|a, b| is_joined(a, b, gap)).filter(|part| height(part) > 0)
        {
            if is_lone(part) {
                self.note_prose(part);
                self.add_lone(part[0].cells[0], part[0].line, false, false)?;
            } else {
                self.take_column(part)?;
            }
        }
        Ok(())
    }

    fn take_column(&mut self, blocks: &mut [Block]) -> Result<()> {
        if let Some(broken) = blocks[1..].iter().find(|block| block.gap == Gap::Prose) {
            let expected = if broken.form.width == 1 { "a row" } else { "a square" };
            return Err(match &broken.above {
                Some(prose) => self.reading.fault(
                    prose.number,
                    format!("expected {expected}, but found {}", Quoted(&prose.text)),
                ),
                None => self
                    .reading
                    .fault(broken.line, "a second table begins here, but the first is no board"),
            });
        }
        self.note_prose(blocks);
        let board = match blocks[0].form.width {
            1 => list::column(blocks, self.reading)?,
            _ => pairs::board(blocks, self.reading)?,
        };
        self.has_column = true;
        self.add(board)
    }

    /// Names the lines beside a list that are short enough to be values with a slip in them.
    fn note_prose(&mut self, blocks: &[Block]) {
        let is_short = |line: &&Line| {
            tokens(&line.text).iter().filter(|it| Token::is_content(it)).count() <= 3
        };
        let is_enclosed =
            |block: &Block| block.form.depth > 1 || block.lines_a_row == 0 && block.height() > 2;
        for block in blocks.iter().filter(|block| !is_enclosed(block)) {
            for Line { number, text } in
                [&block.above, &block.below].into_iter().flatten().filter(is_short)
            {
                let what = if *number < blocks[0].line { "a title" } else { "a remark" };
                self.reading.notes.add(format_args!(
                    "line {number}, {}, is read as {what}, and not as a queen",
                    Quoted(text)
                ));
            }
        }
    }

    fn close(mut self) -> Result<Vec<ReadBoard>> {
        self.failures.splice(..0, self.doubts);
        if self.boards.is_empty()
            && self.failures.is_empty()
            && let [lone] = &self.lone_numbers[..]
        {
            let (number, line) = (lone.number, lone.line);
            self.lone_numbers.clear();
            self.reading
                .notes
                .add(format_args!("the number on line {line} is read as a board of one queen"));
            self.boards.push(list::board(vec![number], |_| line, self.reading)?);
        }
        if self.boards.is_empty() || !self.has_drawing && !self.failures.is_empty() {
            let expected = "expected a list of rows, (row, column) pairs, chess squares or a grid";
            let none =
                || Error::invalid(format!("{} holds no board; {expected}", self.reading.file));
            return Err(self.failures.into_iter().chain(self.scraps).next().unwrap_or_else(none));
        }
        for Lone { number, line, next_board, is_heading, touches_list } in self.lone_numbers {
            let next = self.boards.get(next_board).map(|board| board.placement.n());
            let is_count = number as usize == self.boards.len()
                || number as usize == next_board + 1 && is_heading;
            match next.filter(|_| is_heading) {
                _ if next == Some(number as usize) => {}
                Some(n) if !is_count && !self.has_drawing => {
                    return Err(self.reading.fault(
                        line,
                        format!("this gives the size as {number}, but {n} queens follow"),
                    ));
                }
                None if touches_list && !is_count => return Err(self.reading.fault(line, NEITHER)),
                _ => self.reading.notes.add(format_args!(
                    "line {line}, '{number}', is read as a count, and not as a row"
                )),
            }
        }
        for passed_over in self.failures.iter().chain(&self.scraps) {
            let cause = passed_over.to_string();
            let cause = cause
                .strip_prefix(self.reading.file)
                .unwrap_or(&cause)
                .trim_start_matches([',', ' ']);
            self.reading
                .notes
                .add(format_args!("this is read as text, and not as a board: {cause}"));
        }
        for line in self.asides.iter().filter(|_| self.has_column) {
            self.reading
                .notes
                .add(format_args!("line {line} is read as a remark, and not as a queen"));
        }
        Ok(self.boards)
    }
}
