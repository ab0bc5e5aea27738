//! Recognises blocks as boards, and keeps account of those that are none.

use super::block::{Block, Gap, Spelling};
use super::findings::{Findings, Lone};
use super::list::{self, NEITHER};
use super::neighbours::{
    grid_length, height, is_filler, is_joined, letters_to_prose, like_length, prepare,
};
use super::{ReadBoard, Reading, grid, marks, pairs};
use crate::files::Line;
use crate::formats::tokens::{Token, tokens};
use crate::machine::memory;
use crate::notation::Quoted;
use crate::queens::naming::Naming;
use crate::{Error, Result};

/// Below this there is no solution but the lone queen, so a shorter list is no board among others.
const SMALLEST_OF_SEVERAL: usize = 4;

struct Account<'r, 'a> {
    reading: &'r mut Reading<'a>,
    found: Findings,
}

pub(super) fn boards(mut blocks: Vec<Block>, reading: &mut Reading) -> Result<Vec<ReadBoard>> {
    letters_to_prose(&mut blocks);
    prepare(&mut blocks);
    let mut account = Account { reading, found: Findings::default() };
    let (mut rest, mut follows_bare_list) = (&mut blocks[..], false);
    while !rest.is_empty() {
        let grid = grid_length(rest);
        let (part, after) = rest.split_at_mut(grid.unwrap_or_else(|| like_length(rest)));
        follows_bare_list = match grid {
            Some(_) => account.take_grids(part, after.first()).map(|()| false)?,
            None => account.take_others(part, after.first(), follows_bare_list)?,
        };
        rest = after;
    }
    account.found.close(reading)
}

impl Account<'_, '_> {
    /// Tells whether the blocks were a list without brackets, which the next line could continue.
    fn take_others(
        &mut self,
        blocks: &mut [Block],
        next: Option<&Block>,
        follows_bare_list: bool,
    ) -> Result<bool> {
        let Block { form, line, gap, .. } = blocks[0];
        let touches_list = follows_bare_list && gap == Gap::None;
        let is_bare = blocks[0].is_numbers() && form.depth == 0 && form.aside.is_none();
        if touches_list && is_bare && (form.width > 1 || height(blocks) > 1) {
            memory::push(&mut self.found.doubts, self.reading.fault(line, NEITHER))?;
        }
        let lone_before = self.found.lone_numbers.len();
        let next_width = next.filter(|next| next.gap < Gap::Prose).map(|next| next.form.width);
        match self.take_values(blocks, next_width, touches_list) {
            Err(failure @ Error::Invalid(_)) => memory::push(&mut self.found.failures, failure)?,
            other => other?,
        }
        Ok(is_bare && self.found.lone_numbers.len() == lone_before)
    }

    fn add(&mut self, board: ReadBoard) -> Result<()> {
        memory::push(&mut self.found.boards, board)
    }

    fn take_grids(&mut self, blocks: &[Block], next: Option<&Block>) -> Result<()> {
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
                    if is_garbled_list { &mut self.found.doubts } else { &mut self.found.scraps },
                    error,
                );
            }
            // A row that could not be read explains why the grid lacks one.
            Err(error) => {
                let below = next
                    .filter(|next| next.gap == Gap::None)
                    .and_then(|next| Some(self.reading.fault(next.line, next.doubt.as_ref()?)));
                let above = self.found.doubts.pop().filter(|_| blocks[0].gap == Gap::None);
                return Err(above.or(below).unwrap_or(error));
            }
            Ok(grids) => grids,
        };
        for grid in grids {
            match grid.board(self.reading)? {
                Some(mut board) => {
                    if grid::has_files(blocks, grid.n()) {
                        board.naming = Naming::Chess { n: grid.n() };
                    }
                    self.found.has_drawing = true;
                    self.add(board)?;
                }
                None => {
                    self.found.scraps.push(self.reading.fault(grid.line(), "the grid has no queen"))
                }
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
                &mut self.found.doubts,
                self.reading.fault(line, blocks[0].doubt.take().unwrap_or_default()),
            ),
            Spelling::Dimacs => blocks.iter().try_for_each(|model| {
                let board = list::dimacs(model, self.reading)?;
                self.add(board)
            }),
            _ if form.aside.is_some() && (form.width > 2 || height < SMALLEST_OF_SEVERAL) => {
                memory::push(&mut self.found.asides, line)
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
                    memory::push(&mut self.found.scraps, error)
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
        let lone =
            Lone { number, line, next_board: self.found.boards.len(), is_heading, touches_list };
        memory::push(&mut self.found.lone_numbers, lone)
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
        self.found.has_column = true;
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
}
