//! The answers to any problem but queens: lists, (place, value) pairs, and squares of numbers.

use super::answers::{self, Interpreter};
use super::lists::{List, Lists, Numbers, Order, is_ordering};
use super::table::cell::{Cell, counts_up};
use super::table::{Dialect, Table, Text};
use super::{at, naming_file};
use crate::Result;
use crate::files::Source;

/// Reads one ordering or more. Their `length` tells a square from a stack of lists.
pub(crate) fn read_orderings(source: Source, length: Option<usize>) -> Result<Vec<List>> {
    let is_csv = source.is_csv();
    naming_file(source, |source| {
        let text = Text::read(source, Orderings::DIALECT)?;
        let (words, is_alone) = (&text.words, text.is_one_table());
        let lists = Lists {
            words,
            nouns: ["list", "number"],
            length,
            is_csv,
            is_alone,
            is_sound: is_ordering,
        };
        answers::read(text.tables, &Orderings(lists))
    })
}

struct Orderings<'a>(Lists<'a>);

impl Interpreter for Orderings<'_> {
    type Answer = List;

    const NOUN: &'static str = "list";
    const DIALECT: &'static Dialect = &Dialect {
        fields: &["solution", "solutions", "board", "order", "permutation", "col_ind", "x"],
        may_be_huge: true,
        forms: "a list such as 2 0 3 1, one number a line, or a place and its value on each line",
        ..Dialect::NUMBERS
    };

    fn read(&self, mut table: Table) -> Result<Vec<List>> {
        // The field `n` need not be the length of an answer.
        table.stated_size = table.stated_size.filter(|&n| n == table.cells.len());
        table.drop_empty_columns();
        if table.width > 2 && !table.names_pairs() {
            table.drop_index();
            if let Some(answers) = self.squares(&mut table)? {
                return Ok(answers);
            }
        }
        match self.0.read(table)? {
            Numbers::Lists(lists) => Ok(lists),
            Numbers::Pairs(pairs, order) => Ok(vec![self.of_pairs(pairs, order)?]),
        }
    }

    fn sizes(answer: &List) -> [usize; 2] {
        [answer.values.len(), answer.values.len().isqrt()]
    }
}

impl Orderings<'_> {
    /// Answers that fill squares row by row, or one matrix with a 1 in each row.
    fn squares(&self, table: &mut Table) -> Result<Option<Vec<List>>> {
        let side = table.width;
        let is_bits = |cells: &[Cell]| {
            cells.iter().all(|&cell| self.0.words.whole(cell).is_some_and(|it| it <= 1))
        };
        let is_square = self.0.length == Some(side * side);
        if table.height() == 1 || !is_square && !is_bits(&table.cells[side..]) {
            return Ok(None);
        }
        self.0.make_whole(table)?;
        if table.height() % side == 1 && counts_up(table.cells[..side].iter().copied()) {
            table.drop_first_row();
        }
        if !table.height().is_multiple_of(side) {
            return Err(at(
                table.line(),
                format!("a square of side {side} needs {side} rows, not {}", table.height()),
            ));
        }
        let one_in_row = |(index, row): (usize, &[Cell])| match row.iter().sum() {
            1_u32 => Ok(row.iter().take_while(|&&cell| cell == 0).count() as u32),
            ones => Err(at(table.line_of(index), format!("a row needs one 1, not {ones}"))),
        };
        let answer = |(index, cells): (usize, &[Cell])| {
            let first_row = index * side;
            if is_square {
                return self.0.list(cells.to_vec(), table, first_row, 1);
            }
            let values =
                (first_row..).zip(cells.chunks(side)).map(one_in_row).collect::<Result<_>>()?;
            Ok(List { line: table.line_of(first_row), values, base: 0, is_unoriented: true })
        };
        table.cells.chunks(side * side).enumerate().map(answer).collect::<Result<_>>().map(Some)
    }

    /// An index comes first. Without a header, nothing shows that it is no value.
    fn of_pairs(&self, mut pairs: Table, order: Order) -> Result<List> {
        let is_indexed = counts_up(pairs.column(0));
        let is_oriented =
            order == Order::Named || is_indexed && order == Order::Unnamed { has_header: true };
        if order != Order::Named && !is_indexed && counts_up(pairs.column(1)) {
            pairs.keep_columns(&[1, 0]);
        }
        let list = self
            .0
            .of_pairs(pairs)?
            .map_err(|pairs| at(pairs.line(), "these pairs do not give each place once"))?;
        Ok(List { is_unoriented: !is_oriented, ..list })
    }
}
