//! Lines that hold lists in brackets, and whatever stands beside them.

use super::Scanner;
use crate::formats::at;
use crate::formats::table::Form;
use crate::formats::table::list::List;
use crate::formats::table::prose::is_prose;
use crate::formats::table::tokens::{Kind, Token};
use crate::{Error, Result};

#[derive(Default)]
struct Sorted<'a> {
    lists: Vec<List>,
    /// All else, with the brackets that hold no list.
    outside: Vec<Token<'a>>,
    /// Why some brackets hold no list, and whether they could be prose.
    failure: Option<(Error, bool)>,
}

impl Scanner<'_> {
    /// Takes the lists of a line, if it has any. All else on it must be prose.
    pub(super) fn take_lists(&mut self, tokens: &[Token], line: u64) -> Result<bool> {
        let Sorted { mut lists, outside, failure } = self.sort(tokens, line)?;
        // Among several lists, one that fails is no remark.
        if let Some((error, _)) = failure.filter(|&(_, is_prose)| !is_prose || lists.len() > 1) {
            return Err(error);
        } else if lists.is_empty() && self.list.is_none() {
            return Ok(false);
        }
        let is_text = |token: &Token| matches!(token.kind, Kind::Word | Kind::Label | Kind::Close);
        let is_value = |token: &Token| token.kind == Kind::Value && !token.text.ends_with('.');
        if !is_prose(&outside) || outside.iter().any(is_value) && !outside.iter().any(is_text) {
            return Err(at(line, "a value stands outside the list"));
        }
        let words = outside.iter().filter(|token| token.kind != Kind::Delimiter);
        let mut words: Vec<_> = words.map(|it| it.text.replace(char::is_numeric, "")).collect();
        words.dedup();
        // A line that is cut into pieces has its label in the first.
        let label = match self.builder.open_table() {
            Some(table) if self.rows_on_line > 0 => table.label.clone(),
            _ => words.concat(),
        };
        for list in lists.iter_mut().chain(&mut self.list) {
            list.label.get_or_insert_with(|| label.clone());
        }
        lists.into_iter().try_for_each(|list| self.add_list(list)).map(|()| true)
    }

    fn sort<'a>(&mut self, mut tokens: &[Token<'a>], line: u64) -> Result<Sorted<'a>> {
        let mut sorted = Sorted::default();
        while let Some(first) = tokens.first() {
            let opened = || (first.kind == Kind::Open).then(|| List::new(line));
            let Some(mut list) = self.list.take().or_else(opened) else {
                sorted.outside.extend(tokens.split_off_first());
                continue;
            };
            let was_begun = list.has_values();
            let taken = list.take(tokens, line, self.dialect, &mut self.builder.text.words);
            let (group, rest) = tokens.split_at(*taken.as_ref().unwrap_or(&group_length(tokens)));
            match taken {
                Err(error) if was_begun || error.is_refusal() => return Err(error),
                Ok(_) if list.is_open() => self.list = Some(list),
                Ok(_) if list.has_values() && !is_subscript(&list, rest) => sorted.lists.push(list),
                taken => {
                    let error = taken.err().filter(|_| group.iter().any(|it| it.whole().is_some()));
                    sorted.failure = sorted.failure.or(error.map(|it| (it, is_prose(group))));
                    sorted.outside.extend(group);
                }
            }
            tokens = rest;
        }
        Ok(sorted)
    }

    fn add_list(&mut self, list: List) -> Result<()> {
        let (is_flat, label) = (list.is_flat(), list.label.unwrap_or_default());
        for mut table in list.tables {
            if is_flat {
                self.add_row(Form::Enclosed, &label, table.line(), table.cells)?;
            } else {
                table.label.clone_from(&label);
                self.builder.add_table(table)?;
            }
        }
        Ok(())
    }
}

/// Whether a list is the `[4]` of `q[4] = ...`, or the `[4,1]` of `x[4,1].val = 1`.
fn is_subscript(list: &List, after: &[Token]) -> bool {
    let sign = after.iter().find(|token| !token.text.starts_with('.'));
    list.is_flat() && list.tables[0].width <= 2 && sign.is_some_and(|sign| sign.kind == Kind::Label)
}

/// The number of tokens up to the bracket that closes the first.
fn group_length(tokens: &[Token]) -> usize {
    let mut depth = 0;
    let closes = |token: &Token| {
        depth += i64::from(token.kind == Kind::Open) - i64::from(token.kind == Kind::Close);
        depth <= 0 && token.kind == Kind::Close
    };
    tokens.iter().position(closes).map_or(tokens.len(), |close| close + 1)
}
