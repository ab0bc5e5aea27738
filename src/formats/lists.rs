//! Tables as lists of numbers, for queens and for every other problem of orderings.

use fearless_simd::{Level, dispatch};

use super::answers::{FEWEST_VALUES, is_small, too_small};
use super::table::cell::{self, Cell, Words, counts_up};
use super::table::{Form, INDEX, PLACES, Table, VALUES};
use super::{ambiguous, at};
use crate::machine::memory;
use crate::notation::Counted;
use crate::{Error, Result};

/// The cause of an error, where an answer and its inverse get different verdicts.
pub(crate) const UNORIENTED: &str = "this could give a value for each place, or a place for each \
    value, and the results differ; give one list, or put the header 'column,row' or 'row,column' \
    above pairs, with the column as the place";

/// What is known of the lists before they are read.
pub(super) struct Lists<'a> {
    pub words: &'a Words,
    /// What a message calls one list, and one of its values.
    pub nouns: [&'static str; 2],
    pub length: Option<usize>,
    pub is_csv: bool,
    /// Whether the text is one table and nothing else.
    pub is_alone: bool,
    /// Whether an ordering, counted from 0, could be the answer that was meant.
    pub is_sound: fn(&[u32]) -> bool,
}

pub(crate) struct List {
    pub line: u64,
    /// Counted from 0. Each is below their number, but may be there twice.
    pub values: Vec<u32>,
    /// What the text counts from.
    pub base: u32,
    /// Whether the text could as well mean the inverse.
    pub is_unoriented: bool,
}

/// How it is known which column of pairs holds the places.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Order {
    /// The header names them, and they have been put first.
    Named,
    /// They are as in the text, with or without a header of other names.
    Unnamed { has_header: bool },
}

pub(super) enum Numbers {
    Lists(Vec<List>),
    Pairs(Table, Order),
}

impl Lists<'_> {
    pub(super) fn read(&self, mut table: Table) -> Result<Numbers> {
        table.drop_empty_columns();
        let order = choose_columns(&mut table);
        self.make_whole(&mut table)?;
        let is_pairs = table.width == 2
            && (order == Order::Named || table.height() > 1 || table.form == Form::Named);
        let count = if is_pairs { table.height() } else { table.cells.len() };
        let is_expected = table.stated_size.or(self.length) == Some(count)
            || self.is_alone
                && (table.label.is_empty() && table.title.is_empty() || count > 1 || is_pairs);
        let is_triple = table.width == 3 && table.label.is_empty();
        if is_small(&table) && !is_expected && !is_triple {
            return Err(too_small(&table, self.nouns[0]));
        }
        if self.begins_with_heading(&table)? {
            table.drop_first_row();
        }
        if is_pairs {
            Ok(Numbers::Pairs(table, order))
        } else if table.width == 1 || table.height() == 1 {
            Ok(Numbers::Lists(vec![self.list(std::mem::take(&mut table.cells), &table, 0, 0)?]))
        } else {
            self.each_row(&table).map(Numbers::Lists)
        }
    }

    pub(super) fn make_whole(&self, table: &mut Table) -> Result<()> {
        if cell::is_whole(extremes(&table.cells)[1]) {
            return Ok(());
        }
        for index in 0..table.cells.len() {
            let cell = table.cells[index];
            let fault = || {
                at(
                    table.line_of(index / table.width),
                    self.words.is_not(cell, "a whole number from 0"),
                )
            };
            table.cells[index] = self.words.whole(cell).ok_or_else(fault)?;
        }
        Ok(())
    }

    /// Whether the first row is pandas' header, or a size above one value a line.
    fn begins_with_heading(&self, table: &Table) -> Result<bool> {
        let (first, rest) = table.cells.split_at(table.width);
        let is_ruler = first[0] == 0 && counts_up(first.iter().copied());
        let n = if table.width > 2 { table.width } else { table.height() - 1 };
        let is_size = table.width == 1 && first[0] as usize == n;
        if table.form != Form::Bare
            || !table.header.is_empty() && table.width > 1
            || !(is_ruler || is_size)
            || rest.len() < FEWEST_VALUES
            || base(rest, n).is_err()
        {
            return Ok(false);
        }
        let is_sound = |list: &[Cell]| {
            let from_zero = |base| list.iter().map(|value| value - base).collect::<Vec<_>>();
            base(list, list.len()).is_ok_and(|base| (self.is_sound)(&from_zero(base)))
        };
        let is_header = is_ruler && self.is_csv;
        let is_heading = match table.width {
            3.. => Some(is_header),
            _ if let Some(length) = self.length.filter(|it| (n..=n + 1).contains(it)) => {
                Some(length == n)
            }
            2 => is_header.then_some(true),
            _ if is_header => (rest.contains(&0) && is_ordering(rest)).then_some(true),
            // This is how qsolve saves any board, so a heading must explain more than a row does.
            _ if is_ruler && !rest.contains(&0) || is_sound(&table.cells) || !is_sound(rest) => {
                Some(false)
            }
            _ => None,
        };
        is_heading.ok_or_else(|| {
            let ([_, item], heading) =
                (self.nouns, if is_size { "the size" } else { "pandas' header" });
            let remedy = format!("delete the line if it is no {item}, or else give --n {}", n + 1);
            let (all, rest) = (Counted(n as u64 + 1, item), Counted(n as u64, item));
            ambiguous(
                table.line(),
                format!("the first of {all}"),
                format!("{heading} above {rest}"),
                remedy,
            )
        })
    }

    /// `values` were moved out of `table`, or copied from `row` on. Where they fit either way, they count from
    /// `likely_base`.
    pub(super) fn list(
        &self,
        mut values: Vec<Cell>,
        table: &Table,
        row: usize,
        likely_base: u32,
    ) -> Result<List> {
        let base = match base(&values, values.len()) {
            Ok(0) if likely_base == 1 && !values.contains(&0) => 1,
            Ok(base) => base,
            Err(index) => {
                let line = match table.cells.is_empty() {
                    true => table.line_of(index / table.width),
                    false => table.line_with(values[index]),
                };
                return Err(at(line, self.too_high(values[index], values.len(), table)));
            }
        };
        if base == 1 {
            values.iter_mut().for_each(|value| *value -= 1);
        }
        let is_unoriented = table.header.len() == 1 && table.column_named(&PLACES).is_some();
        Ok(List { line: table.line_of(row), values, base, is_unoriented })
    }

    pub(super) fn too_high(&self, value: Cell, n: usize, table: &Table) -> String {
        let [whole, item] = self.nouns;
        match table.stated_size.or(self.length).filter(|&length| length != n) {
            Some(length) => {
                format!("the {whole} should have {}, not {n}", Counted(length as u64, item))
            }
            None => format!(
                "{value} is too high for a {whole} of {}, which counts 0 to {}, or 1 to {n}",
                Counted(n as u64, item),
                n - 1
            ),
        }
    }

    /// A list in each row, which may begin with its number.
    fn each_row(&self, table: &Table) -> Result<Vec<List>> {
        let ([whole, _], width, line) = (self.nouns, table.width, table.line());
        if table.height() == 2
            && table.rows().any(<[Cell]>::is_sorted)
            && table.rows().all(|row| base(row, width).is_ok())
        {
            return Err(two_lists(line, whole));
        }
        let may_be_numbered =
            width > FEWEST_VALUES && table.form == Form::Bare && counts_up(table.column(0));
        let is_numbered = match self.length {
            _ if !may_be_numbered => false,
            Some(length) => length < width,
            None if table.rows().all(is_ordering) => false,
            None if table.rows().all(|row| is_ordering(&row[1..])) => true,
            None => {
                let (plain, numbered) =
                    (format!("{whole}s of {width}"), format!("numbered ones of {}", width - 1));
                return Err(ambiguous(line, plain, numbered, "give --n"));
            }
        };
        memory::check((4 * table.cells.len() + 4 * size_of::<List>() * table.height()) as u64)?;
        let list = |(index, row): (_, &[Cell])| {
            self.list(row[usize::from(is_numbered)..].to_vec(), table, index, 0)
        };
        table.rows().enumerate().map(list).collect()
    }

    /// The list that (place, value) pairs make, or the pairs back if some place is not there once.
    pub(super) fn of_pairs(&self, mut pairs: Table) -> Result<Result<List, Table>> {
        let (n, first) = (pairs.height(), pairs.column(0).min().unwrap_or(0).min(1));
        if counts_up(pairs.column(0)) {
            pairs.keep_columns(&[1]);
            pairs.header.clear();
            return self.list(std::mem::take(&mut pairs.cells), &pairs, 0, first).map(Ok);
        }
        // Values are kept one too high at first, so that 0 stands for none.
        let mut values = memory::zeros::<u32>(n)?;
        let is_placed = |pair: &[Cell]| {
            let slot = values.get_mut((pair[0] - first) as usize);
            slot.is_some_and(|slot| std::mem::replace(slot, pair[1] + 1) == 0)
        };
        if !pairs.rows().all(is_placed) {
            return Ok(Err(pairs));
        }
        values.iter_mut().for_each(|value| *value -= 1);
        self.list(values, &pairs, 0, first).map(Ok)
    }
}

/// The fault of two lists that may be coordinates, as NumPy's `where` gives them.
pub(super) fn two_lists(line: u64, noun: &str) -> Error {
    let remedy = format!("give (row, column) pairs, or each {noun} in a file of its own");
    ambiguous(line, format!("two {noun}s"), "the rows and the columns of one", remedy)
}

/// Keeps the columns that the header calls the places and the values, or else all but an index and
/// a few that stand out from a series such as `q0,q1,q2,cost`.
pub(super) fn choose_columns(table: &mut Table) -> Order {
    let (place, value) = (table.column_named(&PLACES), table.column_named(&VALUES));
    let other =
        |named| table.column_named(&[INDEX]).or_else(|| (table.width == 2).then(|| 1 - named));
    let named = match (place, value) {
        (Some(place), None) => other(place).map(|value| [place, value]),
        (None, Some(value)) => other(value).map(|place| [place, value]),
        (None, None) => {
            (table.width == 2 && table.column_named(&[INDEX]) == Some(0)).then_some([0, 1])
        }
        (Some(place), Some(value)) => Some([place, value]),
    };
    if let Some(columns) = named {
        if columns != [0, 1] || table.width > 2 {
            table.keep_columns(&columns);
        }
        return Order::Named;
    }
    table.drop_index();
    let is_in_series =
        |&column: &usize| table.header[column].ends_with(|it: char| it.is_ascii_digit());
    let series: Vec<_> = (0..table.header.len()).filter(is_in_series).collect();
    if series.len() >= FEWEST_VALUES && series.len() < table.width {
        table.keep_columns(&series);
    }
    Order::Unnamed { has_header: !table.header.is_empty() }
}

/// 1 for `numbers` that hold `n` and no 0, and otherwise 0. The error is the index of the highest.
pub(super) fn base(numbers: &[Cell], n: usize) -> Result<u32, usize> {
    let [lowest, highest] = extremes(numbers);
    match highest as usize {
        highest if highest < n => Ok(0),
        highest if highest == n && lowest > 0 => Ok(1),
        _ => Err(numbers.iter().position(|&number| number == highest).unwrap_or(0)),
    }
}

fn extremes(numbers: &[Cell]) -> [Cell; 2] {
    let of_piece = |piece: &[Cell]| dispatch!(Level::new(), _ => [piece.iter().copied().fold(Cell::MAX, Cell::min), piece.iter().copied().fold(0, Cell::max)]);
    let joined = |[low, high]: [Cell; 2], [other_low, other_high]: [Cell; 2]| {
        [low.min(other_low), high.max(other_high)]
    };
    numbers.chunks(1 << 12).map(of_piece).fold([Cell::MAX, 0], joined)
}

/// Whether numbers are those from 0 or from 1 on, each once.
pub(super) fn is_ordering(numbers: &[Cell]) -> bool {
    let mut sorted = numbers.to_vec();
    sorted.sort_unstable();
    counts_up(sorted)
}
