//! The constraints of a board: a whole instance, or squares one by one.

use super::boards::{chess_squares, drop_rulers};
use super::marks::{self, DIALECT, KEY, Mark, mark};
use super::{csplib, grid};
use crate::files::Source;
use crate::formats::answers::is_small;
use crate::formats::lists::{Order, choose_columns};
use crate::formats::table::cell::Words;
use crate::formats::table::{Dialect, Form, Gap, Table, Text};
use crate::formats::{at, is_not, naming_file};
use crate::notation::Quoted;
use crate::queens::{Queens, Square};
use crate::{Error, Result};

const INSTANCE: Dialect = Dialect {
    forms: "CSPLib's 'letting n = ...', or a grid of Q, x and .",
    may_be_huge: false,
    ..DIALECT
};
const SQUARES: Dialect = Dialect {
    forms: "squares such as b4, or (row, column) pairs from 0",
    may_be_huge: false,
    ..DIALECT
};

/// Reads a CSPLib file, or a drawn grid of given queens, blocked squares and free ones.
pub(crate) fn read_instance(source: Source) -> Result<Queens> {
    naming_file(source, |mut source| {
        if csplib::recognises(&source.peek()?) {
            return csplib::read(source);
        }
        let Text { mut tables, words, .. } = Text::read(source, &INSTANCE)?;
        drop_rulers(&mut tables);
        tables.iter_mut().for_each(|table| grid::spell_bits(table, &words));
        if tables.len() > 1 {
            tables.retain(|table| !is_small(table) || table.height() > 1 && grid::is_drawn(table));
        }
        let second_grid = |line| {
            at(
                line,
                "a second grid begins here, or this row is unlike the one above; an instance is one grid",
            )
        };
        let table = match &tables[..] {
            [] => {
                return Err(Error::in_file(
                    "",
                    format!("it holds no instance; expected {}", INSTANCE.forms),
                ));
            }
            [table] => table,
            [_, second, ..] => return Err(second_grid(second.line())),
        };
        let grids = grid::grids(table, None);
        let grid = match (&grids, &table.parts(Gap::Blank)?[..]) {
            (Ok(grids), _) if grids.len() > 1 => return Err(second_grid(grids[1].line())),
            (Err(_), [_, second, ..]) => return Err(second_grid(second.line())),
            _ => grids?.remove(0),
        };
        grid.check_marks(&words)?;
        if let Some((line, cell)) = grid.find(|cell| mark(cell) == Some(Mark::Shaded)) {
            return Err(at(
                line,
                format!("{} could mean blocked or free; {KEY}", Quoted(&words.text(cell))),
            ));
        }
        let marked = |wanted| grid.squares(|cell| mark(cell) == Some(wanted));
        Queens::new(grid.n())?.fix(marked(Mark::Queen)?)?.block(marked(Mark::Blocked)?)
    })
}

#[derive(Debug, Default)]
pub(crate) struct ReadSquares {
    pub squares: Vec<Square>,
    pub has_chess_names: bool,
}

/// Reads chess squares, or (row, column) pairs from 0, on a board of size `n`. They need not make a
/// board, so nothing would show that one was lost, and no line may be prose.
pub(crate) fn read_squares(source: Source, n: usize) -> Result<ReadSquares> {
    naming_file(source, |source| {
        let Text { tables, words, first_prose, .. } = Text::read(source, &SQUARES)?;
        match first_prose {
            Some(line) if line.text.trim() == "[]" => {}
            Some(line) => {
                return Err(at(line.number, is_not(&line.text, SQUARES.forms)));
            }
            None if tables.is_empty() => return Err(Error::in_file("", "it holds no squares")),
            None => {}
        }
        let mut read = ReadSquares::default();
        for mut table in tables {
            let name = table.label.strip_suffix([':', '=']).unwrap_or_default();
            if !table.label.is_empty() && table.form != Form::Named && name.len() < 2 {
                return Err(at(
                    table.line(),
                    format!("expected {}, and nothing else", SQUARES.forms),
                ));
            }
            table.drop_empty_columns();
            let is_chess = marks::chess_square(&words.text(table.cells[0])).is_some();
            read.has_chess_names |= is_chess;
            read.squares.extend(if is_chess {
                chess_squares(&table, &words, n)?
            } else {
                pairs(table, &words, n)?
            });
        }
        Ok(read)
    })
}

fn pairs(mut table: Table, words: &Words, n: usize) -> Result<Vec<Square>> {
    let order = choose_columns(&mut table);
    let is_pairs = match table.form {
        Form::Bare => table.width.is_multiple_of(2),
        Form::Enclosed | Form::Named => table.width == 2,
        _ => false,
    };
    if order == (Order::Unnamed { has_header: true })
        && table.header.iter().any(|name| !name.is_empty())
    {
        let header = table.header.join(",");
        return Err(at(
            table.line(),
            format!("the header {} must name the row and the column", Quoted(&header)),
        ));
    } else if !is_pairs {
        return Err(at(
            table.line(),
            format!("a square needs both a row and a column; expected {}", SQUARES.forms),
        ));
    }
    let number = |cell| {
        words
            .whole(cell)
            .ok_or_else(|| at(table.line_with(cell), words.is_not(cell, "a whole number from 0")))
    };
    let square = |(index, &[first, second]): (usize, &[u32; 2])| {
        let square = Square { row: number(first)?, column: number(second)? };
        let square = if order == Order::Named { square.transposed() } else { square };
        if square.row.max(square.column) as usize >= n {
            let cause = format!("{square} is off the board: both count from 0 to {}", n - 1);
            return Err(at(table.line_of(2 * index / table.width), cause));
        }
        Ok(square)
    };
    table.cells.as_chunks().0.iter().enumerate().map(square).collect()
}
