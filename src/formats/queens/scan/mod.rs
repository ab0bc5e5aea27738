//! Goes through a text once, and sorts each line into a block of values or into prose.
//!
//! A line is [cleaned](clean) of its comment and of what programs wrap around values. It may then
//! hold [named] values. Otherwise [`mod@line`] finds its values, and [`rows`] builds blocks of
//! them. Two readers bypass all that: [`json`] for an object, and [`plain`] for the bulk of a large
//! file.

mod clean;
mod json;
mod line;
mod named;
mod plain;
mod rows;

use self::line::{Content, Values};
use self::named::Header;
use self::rows::Rows;
use super::block::{Block, Name, Spelling};
use super::marks::{self, Cell, EMPTY};
use crate::Result;
use crate::files::Line;
use crate::formats::error::{NEVER_CLOSED, ParseError, ReadError};
use crate::formats::lines::{Gap, Lines, Piece, uncoloured};
use crate::formats::tokens::{Token, is_bar, is_delimiter, is_space, tokens};

pub(super) const HALF_A_SQUARE: &str = "a square needs both a row and a column";

/// The first headings of the table that a race prints. Its counts could pass for a small board.
const RACE_TABLE: [&str; 2] = ["entrant", "ending"];

#[derive(Default)]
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
    /// Of the table of squares that is being read.
    header: Option<Header>,
    is_in_race_table: bool,
    /// What the earlier pieces of a long line were.
    unfinished: Option<Unfinished>,
}

#[derive(Clone, Copy, PartialEq)]
enum Unfinished {
    Values,
    Comment,
}

pub(super) fn scan(mut lines: Lines) -> Result<Scanned, ReadError> {
    let mut scanner = Scanner::default();
    loop {
        if scanner.is_fresh() {
            if let Some(block) = scanner.rows.unbroken_block() {
                plain::extend_block(block, scanner.header, &mut lines)?;
            }
            if let Some(blocks) = json::blocks(&mut lines)? {
                blocks.into_iter().try_for_each(|block| scanner.rows.add(block))?;
                scanner.rows.widen_gap(Gap::Prose);
                continue;
            }
        } else if scanner.unfinished == Some(Unfinished::Values) && scanner.rows.is_in_numbers() {
            plain::extend_row(&mut scanner.rows, &mut lines)?;
        }
        let Some(piece) = lines.next_piece()? else { break };
        scanner.take_piece(&piece)?;
    }
    let mut rows = scanner.rows;
    if rows.brackets.depth > 0 && rows.brackets.hold_values {
        return Err(ParseError::at(rows.brackets.opened_on, NEVER_CLOSED).into());
    }
    rows.end_line()?;
    Ok(rows.scanned)
}

impl Scanner {
    /// Whether what comes next continues neither a line nor a list.
    fn is_fresh(&self) -> bool {
        self.unfinished.is_none() && self.rows.brackets.depth == 0
    }

    fn take_piece(&mut self, piece: &Piece) -> Result<(), ReadError> {
        let mut is_comment = self.unfinished == Some(Unfinished::Comment);
        if !is_comment {
            let whole = uncoloured(&piece.text);
            let (text, comment) = clean::split_comment(&whole);
            is_comment = text.len() < whole.len();
            if !is_comment || !text.trim().is_empty() {
                self.take_text(text, piece.line, piece.ends_line || is_comment)?;
            } else if comment.contains(char::is_numeric)
                && !tokens(comment).iter().any(Token::is_word)
            {
                self.rows.remark(Line { number: piece.line, text: whole.trim().to_owned() });
            }
        }
        if piece.ends_line {
            self.unfinished = None;
            self.rows.end_line()?;
        } else {
            self.unfinished =
                Some(if is_comment { Unfinished::Comment } else { Unfinished::Values });
        }
        Ok(())
    }

    /// `is_whole` says that no more values follow on this line.
    fn take_text(&mut self, text: &str, number: u64, is_whole: bool) -> Result<(), ReadError> {
        let stands_alone = self.is_fresh() && is_whole;
        if stands_alone && (self.take_rule(text, number)? || self.take_in_table(text, number)?) {
            return Ok(());
        }
        let redrawn = clean::redrawn(text);
        let all = clean::unwrapped(redrawn.as_deref().unwrap_or(text), self.rows.brackets.depth);
        let tokens = if self.is_fresh() { self.after_index_of_r(&all) } else { &all };
        if self.take_dimacs(tokens, number)? || self.take_named(tokens, number)? {
            return Ok(());
        }
        let content = match self.unfinished {
            None => line::content(tokens, self.rows.brackets.depth),
            Some(_) => line::continued(tokens),
        };
        let line = || Line { number, text: text.trim().to_owned() };
        match content {
            Content::Values(values @ Values { has_remark, .. }) => {
                if has_remark {
                    self.rows.scanned.first_prose.get_or_insert_with(line);
                }
                self.rows.take(&values, number)?;
            }
            // The bracket that was left open began no list.
            Content::Doubtful(_) if self.rows.brackets.are_empty() => {
                self.rows.brackets.depth = 0;
                self.take_text(text, number, is_whole)?;
            }
            Content::Doubtful(cause) if !stands_alone => {
                return Err(ParseError::at(number, cause).into());
            }
            Content::Doubtful(cause) if !self.is_in_race_table => {
                let cause = self.word_among_squares(tokens).unwrap_or(cause);
                self.rows.doubt(number, cause)?;
            }
            _ if is_whole => self.take_words(line(), Header::of(text), tokens)?,
            _ => {
                let cause = "a line of words is longer than the limit of 64 KiB";
                return Err(ParseError::at(number, cause).into());
            }
        }
        Ok(())
    }

    /// Takes a header, a drawn row that words have spoilt, or prose.
    fn take_words(&mut self, line: Line, header: Option<Header>, tokens: &[Token]) -> Result<()> {
        self.header = header;
        self.is_in_race_table |= tokens.iter().take(2).map(|token| token.text).eq(RACE_TABLE);
        if header.is_some() {
            self.rows.header(line);
        } else if let Some(cause) = self.word_among_squares(tokens) {
            self.rows.doubt(line.number, cause)?;
        } else {
            self.rows.prose(line);
        }
        Ok(())
    }

    fn word_among_squares(&mut self, tokens: &[Token]) -> Option<String> {
        let above = self.rows.unbroken_block().filter(|block| block.is_drawn());
        let width_above = above.map(|block| block.form.full_width());
        line::word_among_squares(tokens, width_above).map(marks::no_square)
    }

    /// Takes a line that is blank, or has nothing but strokes and delimiters.
    fn take_rule(&mut self, text: &str, number: u64) -> Result<bool> {
        let is_mark = |c: char| "-_*#+".contains(c);
        let is_border = |c: char| "=~:–—".contains(c) || ('\u{2500}'..='\u{257f}').contains(&c);
        let strokes = || text.chars().filter(|&c| !is_space(c) && !is_delimiter(c));
        if !strokes().all(|c| is_mark(c) || is_border(c)) {
            return Ok(false);
        }
        self.is_in_race_table = false;
        let delimiters = text.chars().filter(|&c| is_delimiter(c)).count();
        let is_blank = strokes().next().is_none();
        let cells: Vec<Cell> = if is_blank && text.contains(is_bar) {
            vec![EMPTY; delimiters - 1]
        } else if is_blank && delimiters > 0 {
            vec![EMPTY; delimiters + 1]
        } else if strokes().all(is_mark) {
            strokes().map(marks::cell).collect()
        } else {
            Vec::new()
        };
        if cells.is_empty() {
            self.rows.widen_gap(if is_blank { Gap::Blank } else { Gap::Rule });
        } else {
            self.rows.add(Block::row(number, Spelling::Filler, cells))?;
        }
        Ok(true)
    }

    fn take_in_table(&mut self, text: &str, number: u64) -> Result<bool> {
        let Some(header) = self.header else { return Ok(false) };
        match header.read(text) {
            Some(Ok(pair)) => self.rows.add_pairs(number, header.spelling(), &pair, None)?,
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

    /// A SAT model is one row, however many lines it takes.
    fn take_dimacs(&mut self, tokens: &[Token], number: u64) -> Result<bool> {
        if let Some(model) = self.rows.unbroken_block()
            && model.form.spelling == Spelling::Dimacs
            && let Some(truths) = named::dimacs(tokens, model.cells.len() + 1)
        {
            model.form.width += truths.len();
            model.extend(&truths)?;
        } else if let Some(truths) = named::dimacs(tokens, 1).filter(|truths| !truths.is_empty()) {
            self.rows.widen_gap(Gap::Blank);
            self.rows.add(Block::row(number, Spelling::Dimacs, truths))?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn take_named(&mut self, tokens: &[Token], number: u64) -> Result<bool> {
        let Some((spelling, cells)) = named::pairs(tokens) else { return Ok(false) };
        let was_in_list = self.rows.brackets.depth > 0;
        self.rows.brackets.pass(tokens, number);
        let is_in_list = was_in_list || self.rows.brackets.depth > 0;
        let name = Name::of(if is_in_list { &[] } else { &tokens[..1] });
        self.rows.add_pairs(number, spelling, &cells, Some(name))?;
        Ok(true)
    }
}
