//! Accounts for every table of a text: it holds answers, or is their size, their count or a statistic.

use super::table::cell::{self, Cell};
use super::table::{Dialect, Form, Gap, Table, ragged};
use super::{at, is_not};
use crate::machine::memory;
use crate::{Error, Result};

/// Below this there is no solution but the lone queen, and a few numbers may be anything.
pub(super) const FEWEST_VALUES: usize = 4;

pub(super) trait Interpreter {
    type Answer;

    const NOUN: &str;
    const DIALECT: &Dialect;

    /// The answers that a table holds, all of it.
    fn read(&self, table: Table) -> Result<Vec<Self::Answer>>;

    /// The numbers that a line beside an answer may give as its size.
    fn sizes(answer: &Self::Answer) -> [usize; 2];
}

/// Whether a table may be a size, a count or a statistic.
pub(super) fn is_small(table: &Table) -> bool {
    let is_few_pairs =
        table.width == 2 && table.height() < FEWEST_VALUES && !table.label.is_empty();
    !table.is_answer && (table.cells.len() < FEWEST_VALUES || is_few_pairs)
}

/// The error of a small table that is no answer.
pub(super) fn too_small(table: &Table, noun: &str) -> Error {
    at(table.line(), format!("this is no {noun}, nor the size or the number of those beside it"))
}

/// A small table that is no answer.
struct Aside {
    table: Table,
    answers_before: usize,
    error: Error,
}

/// One answer or more.
pub(super) fn read<I: Interpreter>(tables: Vec<Table>, interpreter: &I) -> Result<Vec<I::Answer>> {
    let (mut answers, mut asides) = (Vec::new(), Vec::new());
    let (mut tables, mut break_above) = (tables.into_iter().peekable(), None);
    while let Some(table) = tables.next() {
        let break_below = tables.peek().and_then(|next| break_between(&table, next));
        let broken =
            || break_above.as_ref().or(break_below.as_ref()).map(|(line, cause)| at(*line, cause));
        for table in parted(table, interpreter)? {
            let small = is_small(&table).then(|| table.clone());
            let read = if table.form == Form::Size {
                Err(too_small(&table, I::NOUN))
            } else {
                interpreter.read(table)
            };
            match (read, small) {
                (Ok(more), _) => {
                    more.into_iter().try_for_each(|it| memory::push(&mut answers, it))?
                }
                (Err(error), _) if error.is_refusal() => return Err(error),
                (Err(error), None) => return Err(broken().unwrap_or(error)),
                (Err(error), Some(table)) => {
                    let is_lone = matches!(table.cells[..], [cell] if cell < 1000);
                    let error = broken().unwrap_or(if is_lone {
                        too_small(&table, I::NOUN)
                    } else {
                        error
                    });
                    memory::push(
                        &mut asides,
                        Aside { table, answers_before: answers.len(), error },
                    )?;
                }
            }
        }
        break_above = break_below;
    }
    let is_unexplained = |aside: &Aside| !is_explained::<I>(aside, &answers);
    match asides.into_iter().find(is_unexplained) {
        Some(aside) => Err(aside.error),
        None if answers.is_empty() => Err(Error::in_file(
            "",
            format!("it holds no {}; expected {}", I::NOUN, I::DIALECT.forms),
        )),
        None => Ok(answers),
    }
}

/// The parts of a table between blank lines or rules, if two or more could be answers by themselves.
/// The parts of one answer never could, as some value would be too high for its part.
fn parted<I: Interpreter>(table: Table, interpreter: &I) -> Result<Vec<Table>> {
    for gap in [Gap::Blank, Gap::Rule] {
        let parts = table.parts(gap)?;
        let large = || parts.iter().filter(|part| !is_small(part));
        let is_answer = |part: &Table| part.height() > 1 && interpreter.read(part.clone()).is_ok();
        if large().count() > 1 && large().all(is_answer) {
            let parts = parts.into_iter().map(|part| parted(part, interpreter));
            return Ok(parts.collect::<Result<Vec<_>>>()?.concat());
        }
    }
    Ok(vec![table])
}

/// The line that seems to cut one table in two. It explains why a half is no answer.
fn break_between(upper: &Table, lower: &Table) -> Option<(u64, String)> {
    let (line, is_bare) = (lower.line(), [upper, lower].iter().all(|it| it.label.is_empty()));
    let distance = line - upper.line_of(upper.height() - 1);
    if lower.gap() == Gap::None && is_bare && upper.form == lower.form && upper.cells.len() > 1 {
        Some((line, ragged(lower.width, upper.width)))
    } else if distance == 2
        && is_bare
        && upper.width == lower.width
        && lower.width <= 2
        && !lower.title.is_empty()
    {
        Some((line - 1, is_not(lower.title.trim(), "a value")))
    } else {
        None
    }
}

/// A statistic has a name. A bare number must be the size of the answer that follows, the number of
/// that answer, or the number of all.
fn is_explained<I: Interpreter>(aside: &Aside, answers: &[I::Answer]) -> bool {
    let Aside { table, answers_before: before, .. } = aside;
    let sizes = answers.get(*before).into_iter().flat_map(I::sizes);
    let meanings: Vec<_> = sizes.chain([answers.len(), before + 1]).collect();
    let fits = |&cell: &Cell| match cell::is_whole(cell) {
        true => meanings.contains(&(cell as usize)),
        false => table.height() == 1,
    };
    let is_named = !table.label.is_empty() || table.cells[0] == cell::of_character('#');
    is_named || !answers.is_empty() && table.cells.iter().all(fits)
}
