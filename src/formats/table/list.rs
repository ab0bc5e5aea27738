//! A list in brackets, as any language prints it. It may be nested, and span lines.

use super::cell::{self, Cell, EMPTY, Words};
use super::tokens::{Kind, Token, is_bar};
use super::{Dialect, Form, Gap, Table};
use crate::Result;
use crate::formats::{at, is_not};
use crate::machine::memory;
use crate::notation::{Counted, Quoted};

pub(in crate::formats) const NEVER_CLOSED: &str =
    "the list that opens here is never closed; is the text cut short?";
pub(super) const SHORTENED: &str = "the list was shortened with '...' when it was printed";

#[derive(Default)]
pub(super) struct List {
    pub opened_on: u64,
    /// The words beside its first bracket.
    pub label: Option<String>,
    depth: usize,
    /// How many brackets are around each value.
    value_depth: Option<usize>,
    /// How many are around each table: two fewer, unless its rows have no brackets of their own.
    table_depth: usize,
    follows_comma: bool,
    pub row: Vec<Cell>,
    row_line: u64,
    table: Option<Table>,
    pub tables: Vec<Table>,
}

impl List {
    pub(super) fn new(opened_on: u64) -> Self {
        Self { opened_on, ..Self::default() }
    }

    pub(super) fn is_open(&self) -> bool {
        self.depth > 0
    }

    pub(super) fn has_values(&self) -> bool {
        self.value_depth.is_some()
    }

    /// Whether it holds only rows that are each by themselves, which other rows may join.
    pub(super) fn is_flat(&self) -> bool {
        self.tables.iter().all(|table| table.height() == 1)
    }

    /// Takes tokens up to the bracket that closes it, and says how many those were.
    pub(super) fn take(
        &mut self,
        tokens: &[Token],
        line: u64,
        dialect: &Dialect,
        words: &mut Words,
    ) -> Result<usize> {
        let mut taken = 0;
        while taken < tokens.len() && (taken == 0 || self.is_open()) {
            let (token, length) = unwrapped(&tokens[taken..]);
            taken += length;
            let Some(token) = token else { continue };
            match token.kind {
                Kind::Open => self.depth += 1,
                Kind::Close => self.close()?,
                Kind::Delimiter if token.text == ";" || token.text.starts_with(is_bar) => {
                    self.end_bare_row()?;
                }
                Kind::Delimiter if self.follows_comma && token.text == "," => {
                    memory::push(&mut self.row, EMPTY)?;
                }
                Kind::Delimiter => {}
                _ => self.take_value(token, line, dialect, words)?,
            }
            self.follows_comma = token.text == "," && !self.row.is_empty();
        }
        Ok(taken)
    }

    fn take_value(
        &mut self,
        token: Token,
        line: u64,
        dialect: &Dialect,
        words: &mut Words,
    ) -> Result<()> {
        let before = self.row.len();
        let follows_number = self.row.last().is_some_and(|&last| cell::is_whole(last));
        let is_nested_alike = self.value_depth.is_none_or(|depth| depth == self.depth);
        if matches!(token.text, "..." | "…") && (follows_number || !is_nested_alike) {
            return Err(at(line, SHORTENED));
        } else if token.kind != Kind::Value {
            return Err(at(line, is_not(token.text, "a value")));
        } else if !is_nested_alike {
            let cause = format!("{} is not nested like the values before it", Quoted(token.text));
            return Err(at(line, cause));
        }
        if self.value_depth.replace(self.depth).is_none() {
            self.table_depth = self.depth.saturating_sub(2);
        }
        if before == 0 {
            self.row_line = line;
        }
        token.push_to(&mut self.row, dialect, words)?;
        // A string such as ".Q.." is a row by itself.
        if self.row.len() > before + 1 { self.end_bare_row() } else { Ok(()) }
    }

    fn end_bare_row(&mut self) -> Result<()> {
        self.table_depth = self.depth.saturating_sub(1);
        self.end_row()
    }

    fn end_row(&mut self) -> Result<()> {
        let (line, width) = (self.row_line, self.row.len());
        match &mut self.table {
            _ if width == 0 => {}
            None => {
                self.table =
                    Some(Table::new(Form::Enclosed, line, width, std::mem::take(&mut self.row)));
            }
            Some(table) if table.width == width => table.push_row(&self.row, line, Gap::None)?,
            Some(table) => return Err(at(line, ragged(width, table.width))),
        }
        self.row.clear();
        Ok(())
    }

    fn close(&mut self) -> Result<()> {
        self.end_row()?;
        self.depth -= 1;
        match self.table.take_if(|_| self.depth <= self.table_depth) {
            Some(table) => memory::push(&mut self.tables, table),
            None => Ok(()),
        }
    }
}

pub(in crate::formats) fn ragged(width: usize, above: usize) -> String {
    format!("this row has {}, but the one before it has {above}", Counted(width as u64, "cell"))
}

/// The token, if any, that the first few stand for, and how many those are.
fn unwrapped<'a>(tokens: &[Token<'a>]) -> (Option<Token<'a>>, usize) {
    match *tokens {
        // np.int64(3)
        [call, _, value, close, ..]
            if call.is_call && call.text.starts_with("np.") && close.kind == Kind::Close =>
        {
            (Some(value), 4)
        }
        [call, ..] if call.is_call => (None, 1),
        [name, sign, _, ..] if name.text == "dtype" && sign.kind == Kind::Label => (None, 3),
        // The index set of MiniZinc's array1d(1..8, [...])
        [range, ..]
            if range.kind == Kind::Sign
                && range.text.starts_with(['0', '1'])
                && range.text[1..].starts_with("..") =>
        {
            (None, 1)
        }
        _ => (tokens.first().copied(), 1),
    }
}
