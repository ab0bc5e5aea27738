//! Goes through a text once, and offers each line to each spelling in turn.

mod continued;
mod lists;
mod rows;

use self::continued::Unfinished;
use super::builder::Builder;
use super::cell::{Cell, EMPTY};
use super::lines::{Lines, Piece, uncoloured};
use super::list::{List, NEVER_CLOSED};
use super::plain::Layout;
use super::prose::{is_prose, is_tabulated};
use super::tokens::{Token, is_delimiter, is_space, tokens};
use super::{Dialect, Form, Gap, Text, json, named, row};
use crate::files::{Line, uncommented};
use crate::formats::at;
use crate::notation::Quoted;
use crate::{Error, Result};

pub(super) struct Scanner<'a> {
    pub dialect: &'a Dialect,
    pub builder: Builder,
    /// A list whose bracket is still open.
    list: Option<List>,
    /// A row that the next piece or line may continue.
    unfinished: Option<Unfinished>,
    /// Whether the piece at hand begins its line, and whether it ends it.
    begins_line: bool,
    ends_line: bool,
    is_in_comment: bool,
    rows_on_line: usize,
}

pub(super) fn scan(mut lines: Lines, dialect: &Dialect) -> Result<Text> {
    if dialect.may_be_huge {
        lines.threads = rayon::current_num_threads();
    }
    let mut scanner = Scanner {
        dialect,
        builder: Builder::default(),
        list: None,
        unfinished: None,
        begins_line: true,
        ends_line: true,
        is_in_comment: false,
        rows_on_line: 0,
    };
    loop {
        scanner.take_plain_numbers(&mut lines)?;
        if scanner.ends_line && scanner.list.is_none() && json::comes_next(lines.ahead()?) {
            scanner.finish_row()?;
            json::read(&mut lines, &mut scanner)?;
            continue;
        }
        let Some(piece) = lines.next_piece()? else { break };
        scanner.take_piece(&piece)?;
    }
    scanner.finish_row()?;
    match scanner.list.filter(List::has_values) {
        Some(list) => Err(at(list.opened_on, NEVER_CLOSED)),
        None => scanner.builder.finish(),
    }
}

impl Scanner<'_> {
    fn take_plain_numbers(&mut self, lines: &mut Lines) -> Result<()> {
        let separator = self.builder.text.delimiter.map_or(b' ', |delimiter| delimiter as u8);
        let (is_unbroken, line) = (self.builder.gap == Gap::None, lines.number);
        let table = self.builder.text.tables.last_mut();
        match (&mut self.list, &mut self.unfinished, table) {
            _ if self.is_in_comment => Ok(()),
            (Some(list), ..) if !list.row.is_empty() => {
                Layout::Run { crosses_lines: true }.take_all(lines, &mut list.row)
            }
            (None, Some(row), _) if !self.ends_line && row.form == Form::Bare => {
                Layout::Run { crosses_lines: false }.take_all(lines, &mut row.cells)
            }
            (None, None, Some(table))
                if is_unbroken
                    && self.ends_line
                    && table.form == Form::Bare
                    && table.label.is_empty()
                    && table.line_of(table.height()) == line =>
            {
                Layout::Rows { width: table.width, separator }.take_all(lines, &mut table.cells)
            }
            _ => Ok(()),
        }
    }

    pub(super) fn take_piece(&mut self, piece: &Piece) -> Result<()> {
        (self.begins_line, self.ends_line) = (self.ends_line, piece.ends_line);
        if !self.is_in_comment {
            let whole = uncoloured(&piece.text);
            let text = match uncommented(&whole) {
                text if text.len() < whole.len() && (self.dialect.draws_hash)(&whole) => &whole,
                text => text,
            };
            self.is_in_comment = text.len() < whole.len();
            if self.is_in_comment && self.begins_line && text.trim().is_empty() {
                let text = whole[text.len() + 1..].trim().to_owned();
                self.builder.comment(Line { number: piece.line, text });
            } else {
                self.take_text(text, piece.line)?;
            }
        }
        if self.ends_line {
            self.is_in_comment = false;
            // Several rows on one line are a table by themselves.
            if std::mem::take(&mut self.rows_on_line) > 1 {
                self.builder.widen(Gap::Prose);
            }
        }
        Ok(())
    }

    fn take_text(&mut self, text: &str, line: u64) -> Result<()> {
        let is_in_list = self.list.as_ref().is_some_and(List::has_values);
        if !is_in_list && self.take_continued_row(text, line)?
            || self.list.is_none() && self.begins_line && self.take_rule(text)?
        {
            return Ok(());
        }
        let tokens = tokens(text, self.dialect);
        if !is_in_list && self.take_named(&tokens, line)?
            || self.list.is_none() && self.take_row(text, line)?
            || self.take_lists(&tokens, line)?
        {
            Ok(())
        } else if (is_prose(&tokens) || is_tabulated(&tokens, &self.builder.title))
            && (self.ends_line || self.is_in_comment)
        {
            self.builder.prose(Line { number: line, text: text.to_owned() });
            Ok(())
        } else {
            Err(self.unrecognised(text, line))
        }
    }

    fn unrecognised(&self, text: &str, line: u64) -> Error {
        let (text, forms) = (Quoted(text.trim()), self.dialect.forms);
        at(line, format!("{text} is in no spelling that qsolve reads; expected {forms}"))
    }

    /// Takes a line that is blank, or has nothing but strokes and delimiters.
    fn take_rule(&mut self, text: &str) -> Result<bool> {
        let is_stroke = |it: char| "-_*#+=~:–—".contains(it) || ('─'..='╿').contains(&it);
        let drawn = || text.chars().filter(|&it| !is_space(it) && !is_delimiter(it));
        let is_lone_cell = text.trim().chars().count() == 1 && drawn().count() == 1;
        if !drawn().all(is_stroke) || is_lone_cell {
            return Ok(false);
        }
        if text.chars().all(|it| is_space(it) && it != '\t' && it != '"') {
            self.builder.widen(if text.contains('`') { Gap::Prose } else { Gap::Blank });
        } else {
            let cells = self.cells(&row::cells(text, self.dialect))?;
            if cells == [EMPTY] {
                return Ok(false);
            }
            self.builder.filler(cells)?;
        }
        Ok(true)
    }

    fn cells(&mut self, tokens: &[Token]) -> Result<Vec<Cell>> {
        let (mut cells, words) = (Vec::with_capacity(tokens.len()), &mut self.builder.text.words);
        tokens.iter().try_for_each(|token| token.push_to(&mut cells, self.dialect, words))?;
        Ok(cells)
    }

    fn add_row(&mut self, form: Form, label: &str, line: u64, cells: Vec<Cell>) -> Result<()> {
        self.rows_on_line += usize::from(form != Form::Entries);
        self.builder.add_row(form, label, line, cells)
    }

    fn take_named(&mut self, tokens: &[Token], line: u64) -> Result<bool> {
        let entries = named::entries(tokens).map(|(name, rows)| (Form::Entries, name, rows));
        let named = entries.or_else(|| Some((Form::Named, "", named::squares(tokens)?)));
        let Some((form, name, rows)) = named.filter(|_| !self.dialect.has_names()) else {
            return Ok(false);
        };
        // A bracket that was open held these, and no list.
        self.list = None;
        let label = format!("{name}=");
        for row in rows {
            let cells = row.iter().map(|token| self.builder.text.words.cell(token.text));
            let cells = cells.collect::<Result<_>>()?;
            self.add_row(form, &label, line, cells)?;
        }
        Ok(true)
    }
}
