//! `--from`: the answer that a search starts from, which may also give the size of its instance.

use super::Args;
use crate::catalog::{Instance, ProblemEntry};
use crate::cli::Console;
use crate::cli::answers::{self, ReadAnswer};
use crate::cli::input;
use crate::formats::{self, Placement, ReadBoard};
use crate::queens::Queens;
use crate::{Error, Result};

pub(super) fn instance_and_start(
    args: &Args,
    entry: &ProblemEntry,
    console: &Console,
) -> Result<(Instance, Option<Vec<u32>>)> {
    let problem = &args.problem;
    let Some(from) = &args.from else { return Ok((problem.instance(entry, None)?, None)) };
    if entry.name == Queens::NAME {
        let boards = input::read(from, console, formats::read_boards)?;
        let ReadBoard { placement: Placement::Rows(rows), .. } = only(boards, "board")? else {
            return Err(Error::setting("a start needs exactly one queen in each column"));
        };
        return Ok((problem.instance(entry, Some(rows.len()))?, Some(rows)));
    }
    let stated = problem.stated_instance(entry)?;
    let ReadAnswer { reading, .. } =
        only(answers::read(from, stated.as_ref(), console)?, "ordering")?;
    let instance = match stated {
        Some(instance) => instance,
        None => problem.instance_of_length(entry, reading.order.len())?,
    };
    // The reader says why this is no ordering in the numbering of its format.
    if let Some(fault) = reading.faults.first()
        && instance.judge(&reading.order).is_err()
    {
        return Err(Error::setting(format!("the start is no ordering: {fault}")));
    }
    reading.faults.iter().for_each(|fault| console.note(format_args!("note: {fault}")));
    Ok((instance, Some(reading.order)))
}

fn only<T>(answers: Vec<T>, noun: &str) -> Result<T> {
    match <[T; 1]>::try_from(answers) {
        Ok([answer]) => Ok(answer),
        Err(all) => Err(Error::setting(format!("a start is one {noun}, not {}", all.len()))),
    }
}
