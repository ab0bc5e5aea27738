//! Goes through a text once, and sorts each line into a block of values or into prose.

use super::block::{Aside, Block, Gap, Spelling};
use super::header::{self, Header};
use super::json;
use super::line::{self, Content, Values};
use super::marks::{self, Cell, EMPTY};
use super::rows::Rows;
use crate::files::Line;
use crate::formats::lines::{Lines, Piece, uncoloured};
use crate::formats::tokens::{Kind, Token, is_bar, is_space, tokens};
use crate::machine::memory;
use crate::{Error, Result};

pub(super) struct Scanned {
    pub blocks: Vec<Block>,
    /// The first line whose words were passed over, unless it stands above a header.
    pub first_prose: Option<Line>,
    /// Whether a list was opened, if only an empty one.
    pub has_brackets: bool,
}

#[derive(Default)]
struct Scanner {
    rows: Rows,
    header: Option<Header>,
    first_prose: Option<Line>,
    /// What the earlier pieces of a long line were.
    unfinished: Option<Unfinished>,
}

#[derive(Clone, Copy, PartialEq)]
enum Unfinished {
    Values,
    Comment,
}

pub(super) fn scan(lines: &mut Lines) -> Result<Scanned> {
    let (file, mut scanner) = (lines.name().to_owned(), Scanner::default());
    loop {
        if scanner.unfinished.is_none() && scanner.rows.depth == 0 {
            scanner.take_plain_lines(lines)?;
            if let Some(start) = json::start(lines.ahead()?) {
                let line_ends = memchr::memchr_iter(b'\n', &lines.ahead()?[..start]).count();
                lines.skip(start, line_ends as u64);
                json::blocks(lines)?.into_iter().try_for_each(|block| scanner.rows.add(block))?;
                scanner.rows.widen_gap(Gap::Prose);
                continue;
            }
        }
        let Some(piece) = lines.next_piece()? else { break };
        scanner.take(&piece, &file)?;
    }
    if scanner.rows.depth > 0 && scanner.rows.has_values {
        let cause = "the list that opens here is never closed; is the text cut short?";
        return Err(Error::at(file, scanner.rows.opened_on, cause));
    }
    scanner.rows.end_line()?;
    let Scanner { rows, first_prose, .. } = scanner;
    Ok(Scanned { blocks: rows.blocks, first_prose, has_brackets: rows.opened_on > 0 })
}

impl Scanner {
    fn take(&mut self, piece: &Piece, file: &str) -> Result<()> {
        let (number, whole) = (piece.line, uncoloured(&piece.text));
        let mut is_comment = self.unfinished == Some(Unfinished::Comment);
        if !is_comment {
            let (text, comment) = line::split_comment(&whole);
            is_comment = text.len() < whole.len();
            if !(is_comment && text.trim().is_empty()) {
                self.take_text(text, number, piece.ends_line || is_comment, file)?;
            } else if tokens(comment).iter().all(|token| !token.is_word())
                && comment.contains(char::is_numeric)
            {
                self.rows.remark(Line { number, text: whole.trim().to_owned() });
            }
        }
        let unfinished = if is_comment { Unfinished::Comment } else { Unfinished::Values };
        self.unfinished = (!piece.ends_line).then_some(unfinished);
        if piece.ends_line { self.rows.end_line() } else { Ok(()) }
    }

    fn take_text(&mut self, text: &str, number: u64, is_whole: bool, file: &str) -> Result<()> {
        let is_fresh = self.unfinished.is_none() && self.rows.depth == 0;
        if is_fresh
            && is_whole
            && (self.take_rule(text, number)? || self.take_in_table(text, number)?)
        {
            return Ok(());
        }
        let redrawn = marks::from_fen(text).or_else(|| marks::without_attacks(text));
        let all = line::plain_tokens(redrawn.as_deref().unwrap_or(text), self.rows.depth);
        let tokens = if is_fresh { self.after_index_of_r(&all) } else { &all };
        if self.take_named(tokens, number)? {
            return Ok(());
        }
        let content = match self.unfinished {
            None => line::content(tokens, self.rows.depth),
            Some(_) => match line::spelling(tokens) {
                Ok(spelling) => {
                    Content::Values(Values { spelling, tokens, aside: None, has_remark: false })
                }
                Err(cause) => Content::Doubtful(cause),
            },
        };
        let line = || Line { number, text: text.trim().to_owned() };
        match content {
            Content::Values(values) => {
                if values.has_remark {
                    self.first_prose.get_or_insert_with(line);
                }
                return self.rows.take(&values, number);
            }
            // The bracket that was left open began no list.
            Content::Doubtful(_) if self.rows.depth > 0 && !self.rows.has_values => {
                self.rows.depth = 0;
                return self.take_text(text, number, is_whole, file);
            }
            Content::Doubtful(cause) if is_fresh && is_whole => {
                return self.rows.doubt(number, cause);
            }
            Content::Doubtful(cause) => return Err(Error::at(file, number, cause)),
            Content::Prose if !is_whole => {
                return Err(Error::at(
                    file,
                    number,
                    "a line of words is longer than the limit of 64 KiB",
                ));
            }
            Content::Prose => {}
        }
        self.header = Header::of(text);
        if self.header.is_some() && self.rows.blocks.is_empty() {
            self.first_prose = None;
        } else {
            self.first_prose.get_or_insert_with(line);
        }
        if self.header.is_some() {
            self.rows.widen_gap(Gap::Prose);
        } else {
            self.rows.prose(line());
        }
        Ok(())
    }

    /// Takes a line that is blank, or has nothing but strokes and delimiters.
    fn take_rule(&mut self, text: &str, number: u64) -> Result<bool> {
        let is_delimiter = |c: char| ",;\t".contains(c) || is_bar(c);
        let is_stroke = |c: char| "-_*#+".contains(c);
        let is_border = |c: char| "=~:–—".contains(c) || ('\u{2500}'..='\u{257f}').contains(&c);
        let strokes = || text.chars().filter(|&c| !is_space(c) && !is_delimiter(c));
        if !strokes().all(|c| is_stroke(c) || is_border(c)) {
            return Ok(false);
        }
        let delimiters = text.chars().filter(|&c| is_delimiter(c)).count();
        let cells: Vec<Cell> = match strokes().next() {
            None if text.contains(is_bar) => vec![EMPTY; delimiters - 1],
            None if delimiters > 0 => vec![EMPTY; delimiters + 1],
            _ if strokes().all(is_stroke) => strokes().map(marks::cell).collect(),
            _ => Vec::new(),
        };
        if cells.is_empty() {
            self.rows.widen_gap(if strokes().next().is_some() { Gap::Rule } else { Gap::Blank });
        } else {
            self.rows.add(Block::row(number, Spelling::Filler, cells))?;
        }
        Ok(true)
    }

    fn take_in_table(&mut self, text: &str, number: u64) -> Result<bool> {
        let Some(header) = self.header else { return Ok(false) };
        let spelling = Spelling::Named { is_column_first: header.is_column_first() };
        match header.read(text) {
            Some(Ok(pair)) => self.rows.add_pairs(number, spelling, &pair, None)?,
            Some(Err(cause)) => self.rows.doubt(number, cause)?,
            None => self.header = None,
        }
        Ok(self.header.is_some())
    }

    /// R begins each line with the index of its first value, in brackets.
    fn after_index_of_r<'t, 'a>(&mut self, tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
        if let [open, index, close, values @ ..] = tokens
            && let ("[", Some(index @ 1..), "]") = (open.text, index.number(), close.text)
            && values.first().is_some_and(|value| value.number().is_some())
        {
            self.rows.resume_row(index as usize - 1);
            return values;
        }
        tokens
    }

    fn take_named(&mut self, tokens: &[Token], number: u64) -> Result<bool> {
        let model =
            self.rows.unbroken_block().filter(|last| last.form.spelling == Spelling::Dimacs);
        if let Some(model) = model
            && let Some(truths) = header::dimacs(tokens, model.cells.len() + 1)
        {
            model.form.width += truths.len();
            return truths
                .into_iter()
                .try_for_each(|truth| memory::push(&mut model.cells, truth))
                .map(|()| true);
        }
        if let Some(truths) = header::dimacs(tokens, 1).filter(|truths| !truths.is_empty()) {
            return self
                .rows
                .add(Block { gap: Gap::Blank, ..Block::row(number, Spelling::Dimacs, truths) })
                .map(|()| true);
        }
        let named = header::named_squares(tokens)
            .map(|it| (Spelling::Named { is_column_first: false }, it));
        let Some((spelling, cells)) =
            named.or_else(|| Some((Spelling::Entries, header::entries(tokens)?)))
        else {
            return Ok(false);
        };
        let count = |kind| tokens.iter().filter(|token| token.kind == kind).count();
        let is_list = self.rows.depth > 0 || count(Kind::Open) > count(Kind::Close);
        let name = if is_list { &[] } else { &tokens[..1] };
        self.rows.add_pairs(number, spelling, &cells, Some(Aside::named(name)))?;
        if self.rows.depth == 0 {
            self.rows.opened_on = number;
        }
        self.rows.depth = (self.rows.depth + count(Kind::Open)).saturating_sub(count(Kind::Close));
        self.rows.has_values = true;
        Ok(true)
    }

    /// The bulk of a large file at speed: lines of plain digits that continue a block.
    fn take_plain_lines(&mut self, lines: &mut Lines) -> Result<()> {
        let Some(block) = self.rows.unbroken_block() else { return Ok(()) };
        let form = block.form;
        let separator = match (form.spelling, self.header) {
            (Spelling::Named { .. }, Some(header)) => header.plain_separator(),
            (Spelling::Numbers, None) if form.width <= 2 => Some(' '),
            _ => None,
        };
        let is_plain =
            [form.indent, form.padding, form.depth, form.digits] == [0; 4] && form.aside.is_none();
        let is_next =
            block.lines_a_row == 1 && block.line_of_cell(block.cells.len()) == lines.number;
        let Some(separator) = separator.filter(|_| is_plain && is_next) else { return Ok(()) };
        loop {
            let (ahead, mut bytes, mut count) = (lines.ahead()?, 0, 0);
            while let Some((numbers, length)) = plain_line(&ahead[bytes..], form.width, separator) {
                numbers[..form.width]
                    .iter()
                    .try_for_each(|&it| memory::push(&mut block.cells, it))?;
                (bytes, count) = (bytes + length, count + 1);
            }
            lines.skip(bytes, count);
            if count == 0 {
                return Ok(());
            }
        }
    }
}

/// The one or two numbers of a line that holds nothing else, and its length.
#[inline(always)]
fn plain_line(text: &[u8], width: usize, separator: char) -> Option<([Cell; 2], usize)> {
    let (mut numbers, mut at) = ([0; 2], 0);
    for (index, number) in numbers[..width].iter_mut().enumerate() {
        let start = at;
        while let digit @ b'0'..=b'9' = *text.get(at)?
            && at - start < 9
        {
            *number = 10 * *number + u32::from(digit - b'0');
            at += 1;
        }
        let end = if index + 1 == width { '\n' } else { separator };
        if at == start || char::from(text[at]) != end || text[start] == b'0' && at > start + 1 {
            return None;
        }
        at += 1;
    }
    Some((numbers, at))
}
