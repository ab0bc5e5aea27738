//! Recognises groups of blocks as boards, and keeps account of those that are none.

use super::findings::{Findings, LoneNumber};
use super::{BOARD, Context, ReadBoard, SMALLEST_OF_SEVERAL, Words, grids, list, pairs};
use crate::files::Line;
use crate::formats::error::{ParseError, ReadError};
use crate::formats::lines::Gap;
use crate::formats::queens::block::{Block, Spelling, height, without_fillers};
use crate::formats::queens::groups::{Group, groups};
use crate::formats::queens::{grid, marks};
use crate::formats::tokens::{contents, tokens};
use crate::machine::memory;
use crate::notation::Quoted;

struct Account<'c, 'a> {
    context: &'c mut Context<'a>,
    found: Findings,
    /// Whether the last group was a list without brackets, which the next line could continue.
    follows_bare_list: bool,
}

pub(super) fn boards(
    mut blocks: Vec<Block>,
    context: &mut Context,
) -> Result<Vec<ReadBoard>, ReadError> {
    letters_to_prose(&mut blocks);
    let mut account = Account { context, found: Findings::default(), follows_bare_list: false };
    for run in blocks.chunk_by_mut(|a, b| a.stated_n == b.stated_n) {
        let (stated_n, first_board) = (run[0].stated_n, account.found.boards.len());
        account.take_groups(run)?;
        // On other problems, N need not be the length of an answer.
        if let Some(n) = stated_n.filter(|_| account.context.words == BOARD) {
            check_size(&account.found.boards[first_board..], n)?;
        }
    }
    Ok(account.found.into_boards(context)?)
}

fn check_size(boards: &[ReadBoard], stated_n: u32) -> Result<(), ParseError> {
    let Some(board) = boards.iter().find(|board| board.placement.n() != stated_n as usize) else {
        return Ok(());
    };
    let n = board.placement.n();
    Err(ParseError::at(board.line, format!("n is {stated_n}, but the board has N = {n}")))
}

/// Among numbers, a line with one character is a title or a slip, and no grid of one square.
fn letters_to_prose(blocks: &mut Vec<Block>) {
    if !blocks.iter().any(Block::is_numbers) {
        return;
    }
    let is_letter = |it: &Block| it.is_drawn() && it.form.full_width() == 1 && it.height() == 1;
    for index in 0..blocks.len() {
        let block = &blocks[index];
        if is_letter(block) {
            let line = Line { number: block.line, text: marks::text(block.cells[0]) };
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

impl Account<'_, '_> {
    fn add(&mut self, board: ReadBoard) -> Result<(), ReadError> {
        keep(&mut self.found.boards, board)
    }

    fn take_groups(&mut self, blocks: &mut [Block]) -> Result<(), ReadError> {
        let mut groups = groups(blocks).peekable();
        while let Some(Group { blocks, is_grid }) = groups.next() {
            let next = groups.peek().map(|group| &group.blocks[0]);
            if is_grid { self.take_grids(blocks, next) } else { self.take_values(blocks, next) }?;
        }
        Ok(())
    }

    fn take_grids(&mut self, blocks: &[Block], next: Option<&Block>) -> Result<(), ReadError> {
        self.follows_bare_list = false;
        let grids = match grids::grids(&grid::rows(blocks)) {
            Ok(grids) => grids,
            Err(error) if height(blocks) == 1 => {
                let cells = blocks.iter().flat_map(|block| &block.cells);
                let numbers = cells.filter(|&&cell| marks::character(cell).is_none());
                let is_garbled_list = numbers.count() > 1;
                let Findings { doubts, fragments, .. } = &mut self.found;
                return keep(if is_garbled_list { doubts } else { fragments }, error);
            }
            // A row that could not be read explains why the grid lacks one.
            Err(error) => {
                let above = self.found.doubts.pop().filter(|_| blocks[0].gap == Gap::None);
                let below = next.filter(|next| next.gap == Gap::None).and_then(Block::error);
                return Err(above.or(below).unwrap_or(error).into());
            }
        };
        for grid in grids {
            if let Some(board) = grids::board(&grid, blocks, self.context)? {
                self.found.has_drawing = true;
                self.add(board)?;
            } else {
                let error = ParseError::at(grid.rows[0].line, "the grid has no Q");
                keep(&mut self.found.fragments, error)?;
            }
        }
        Ok(())
    }

    fn take_values(&mut self, blocks: &mut [Block], next: Option<&Block>) -> Result<(), ReadError> {
        let (first, height) = (&blocks[0], height(blocks));
        let (form, line) = (first.form, first.line);
        let is_bare = first.is_numbers() && form.depth == 0 && form.name.is_none();
        let touches_list = self.follows_bare_list && first.gap == Gap::None;
        self.follows_bare_list = is_bare;
        if touches_list && is_bare && (form.width > 1 || height > 1) {
            keep(&mut self.found.doubts, list::wrapped(line, self.context.words))?;
        }
        let is_one_list = first.is_numbers()
            && height <= 1
            && (form.depth == 1 || form.depth == 0 && form.width != 1);
        let next_width = next.filter(|next| next.gap < Gap::Prose).map(|next| next.form.width);
        // A size may follow the number of cases.
        let are_lone = form.width == 1 && (height == 1 || height == 2 && next_width > Some(2));

        let taken = match form.spelling {
            Spelling::Filler => Ok(()),
            Spelling::Doubtful => {
                first.error().map_or(Ok(()), |doubt| keep(&mut self.found.doubts, doubt))
            }
            Spelling::Dimacs => blocks.iter().try_for_each(|model| {
                let board = list::dimacs(model, self.context)?;
                self.add(board)
            }),
            _ if form.name.is_some() && (form.width > 2 || height < SMALLEST_OF_SEVERAL) => {
                keep(&mut self.found.statistics, line)
            }
            _ if form.width > 2 || is_one_list => list::each_row(blocks, self.context)
                .and_then(|boards| boards.into_iter().try_for_each(|board| self.add(board))),
            _ if are_lone => self.take_lone_numbers(blocks, next_width.is_some(), touches_list),
            _ => self.take_columns(blocks),
        };
        match taken {
            Err(ReadError::Parse(error)) if form.name.is_some() => {
                keep(&mut self.found.fragments, error)
            }
            Err(ReadError::Parse(error)) => keep(&mut self.found.errors, error),
            other => other,
        }
    }

    fn take_lone_numbers(
        &mut self,
        blocks: &[Block],
        is_heading: bool,
        touches_list: bool,
    ) -> Result<(), ReadError> {
        self.follows_bare_list = false;
        let next_board = self.found.boards.len();
        without_fillers(blocks).flat_map(Block::rows).try_for_each(|row| {
            let (number, line) = (row.cells[0], row.line);
            let lone = LoneNumber { number, line, next_board, is_heading, touches_list };
            keep(&mut self.found.lone_numbers, lone)
        })
    }

    /// Takes boards with one queen in each row of the text.
    fn take_columns(&mut self, blocks: &mut [Block]) -> Result<(), ReadError> {
        let gaps = [Gap::LineEnd, Gap::Rule, Gap::Blank, Gap::Prose];
        let Some(gap) = gaps.into_iter().find(|&gap| parts_boards(gap, blocks)) else {
            return self.take_column(blocks);
        };
        if gap < Gap::Prose && blocks[0].form.width == 1 {
            let whole = self.context.words.whole;
            self.context.notes.add(format_args!(
                "the gaps are read as the ends of {whole}s, and not as blank lines in one"
            ));
        }
        for part in blocks.chunk_by_mut(is_joined(gap)).filter(|part| height(part) > 0) {
            if is_lone_number(part) {
                self.note_prose(part);
                self.take_lone_numbers(part, false, false)?;
            } else {
                self.take_column(part)?;
            }
        }
        Ok(())
    }

    fn take_column(&mut self, blocks: &mut [Block]) -> Result<(), ReadError> {
        let Words { whole, value, .. } = self.context.words;
        let is_list = blocks[0].form.width == 1;
        if let Some(broken) = blocks[1..].iter().find(|block| block.gap == Gap::Prose) {
            let Some(Line { number, text }) = &broken.above else {
                let cause = format!("a second table begins here, but the first is no {whole}");
                return Err(ParseError::at(broken.line, cause).into());
            };
            let expected = if is_list { value } else { "square" };
            let cause = format!("expected a {expected}, but found {}", Quoted(text));
            return Err(ParseError::at(*number, cause).into());
        }
        self.note_prose(blocks);
        let board = match is_list {
            true => list::column(blocks, self.context)?,
            false => pairs::board(blocks, self.context)?,
        };
        self.found.has_column = true;
        self.add(board)
    }

    /// Names the lines beside a list that are short enough to be values with a slip in them.
    fn note_prose(&mut self, blocks: &[Block]) {
        let is_enclosed =
            |block: &Block| block.form.depth > 1 || block.lines_a_row == 0 && block.height() > 2;
        let open = blocks.iter().filter(|block| !is_enclosed(block));
        for Line { number, text } in open.flat_map(|block| block.above.iter().chain(&block.below)) {
            if contents(&tokens(text)).count() <= 3 {
                let what = if *number < blocks[0].line { "a title" } else { "a remark" };
                let (text, item) = (Quoted(text), self.context.words.item);
                let note =
                    format_args!("line {number}, {text}, is read as {what}, and not as a {item}");
                self.context.notes.add(note);
            }
        }
    }
}

fn keep<T>(list: &mut Vec<T>, item: T) -> Result<(), ReadError> {
    Ok(memory::push(list, item)?)
}

/// Whether each part between two such gaps could be a board by itself, which the parts of a single
/// solution never can. A size or a count may stand between them.
fn parts_boards(gap: Gap, blocks: &[Block]) -> bool {
    let (mut boards, mut lone_numbers) = (0, 0);
    for part in blocks.chunk_by(is_joined(gap)) {
        let mut cells = without_fillers(part).flat_map(|block| &block.cells);
        match height(part) {
            0 => {}
            n @ SMALLEST_OF_SEVERAL.. if cells.all(|&cell| cell as usize <= n) => boards += 1,
            _ if is_lone_number(part) => lone_numbers += 1,
            _ => return false,
        }
    }
    match boards {
        0 => false,
        1 => gap == Gap::Prose && lone_numbers > 0,
        _ => lone_numbers <= boards + 1,
    }
}

fn is_lone_number(part: &[Block]) -> bool {
    part[0].form.width == 1 && height(part) == 1
}

/// A test of whether less than `gap` parts two blocks.
fn is_joined(gap: Gap) -> impl Fn(&Block, &Block) -> bool {
    move |upper, lower| {
        let is_ruled = upper.is_filler() || lower.is_filler();
        lower.gap.max(if is_ruled { Gap::Rule } else { Gap::None }) < gap
    }
}
