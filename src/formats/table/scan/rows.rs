//! Lines that are bare rows.

use super::{Scanner, Unfinished};
use crate::Result;
use crate::files::Line;
use crate::formats::at;
use crate::formats::table::builder::is_header;
use crate::formats::table::list::SHORTENED;
use crate::formats::table::prose::is_prose;
use crate::formats::table::tokens::{Token, is_number, tokens};
use crate::formats::table::{Form, Gap, cell, row};

impl Scanner<'_> {
    pub(super) fn take_row(&mut self, text: &str, line: u64) -> Result<bool> {
        if let Some(sides) = row::size(text) {
            return self.add_row(Form::Size, "", line, sides.to_vec()).map(|()| true);
        } else if text.trim_start().starts_with("[,1]") {
            // R's heading of a matrix.
            self.builder.widen(Gap::Prose);
            return Ok(true);
        }
        let Some((label, body, cells)) = self.as_row(text) else { return Ok(false) };
        if self.is_shortened(&cells) {
            return Err(at(line, SHORTENED));
        }
        let label = label.replace(|it: char| it.is_numeric() || it.is_whitespace(), "");
        if !self.ends_line && !self.is_in_comment {
            let cells = self.piece_of_row(body)?.unwrap_or_default();
            self.unfinished = Some(Unfinished { form: Form::Bare, label, line, cells });
            return Ok(true);
        }
        if row::has_number(&cells) {
            self.builder.demote_doubtful_row();
        }
        self.builder.text.delimiter = row::delimiter(body).or(self.builder.text.delimiter);
        let tables = self.builder.text.tables.len();
        for tokens in cells.split(|&token| token == row::BREAK).filter(|row| !row.is_empty()) {
            let cells = self.cells(tokens)?;
            self.add_row(Form::Bare, &label, line, cells)?;
        }
        let begins_table = self.builder.text.tables.len() > tables;
        if begins_table && label.is_empty() && row::may_be_header(&cells) {
            self.builder.doubtful_row = Some(Line { number: line, text: text.to_owned() });
        }
        Ok(true)
    }

    /// The label of a line that is a row, the rest of it, and the cells of that.
    fn as_row<'a>(&mut self, text: &'a str) -> Option<(&'a str, &'a str, Vec<Token<'a>>)> {
        let mut cells = row::cells(text, self.dialect);
        let is_under_header = row::delimiter(text).is_some()
            && self.builder.is_under_header(cells.len(), self.dialect);
        let is_named_row = match row::has_number(&cells) {
            true => is_under_header || self.dialect.has_names(),
            false => {
                is_under_header
                    && self.builder.open_table().is_none()
                    && !cells.iter().any(|it| is_header(it.text, self.dialect))
            }
        };
        // pandas writes a missing value that stands alone as two quotes.
        if is_named_row || text.trim() == "\"\"" {
            return Some(("", text, cells));
        }
        let (label, body) = row::split_label(text);
        if body.len() < text.len() {
            cells = match body.trim() {
                number if is_number(number) => vec![Token::word(number, self.dialect)],
                _ => row::cells(body, self.dialect),
            };
        }
        let is_row = row::is_row(&cells) && !body.contains(['[', '(', '{', '}', ')', ']']);
        (is_row && is_prose(&tokens(label, self.dialect))).then_some((label, body, cells))
    }

    /// pandas leaves out the middle of a wide row or of a long table, and prints dots there.
    fn is_shortened(&mut self, row: &[Token]) -> bool {
        let is_dots = |token: &Token| matches!(token.text, ".." | "..." | "…");
        let is_within = |[before, dots, after]: &[Token; 3]| {
            is_dots(dots) && is_number(before.text) && is_number(after.text)
        };
        let table = self.builder.text.tables.last().filter(|_| self.builder.gap == Gap::None);
        let last_cells = table.and_then(|table| table.cells.last_chunk::<4>());
        let follows_numbers =
            last_cells.is_some_and(|cells| cells.iter().all(|&it| cell::is_whole(it)));
        row.len() > 3 && row.array_windows().any(is_within)
            || follows_numbers && row.iter().all(is_dots)
    }
}
