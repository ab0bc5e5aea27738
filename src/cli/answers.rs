//! Answers to problems other than queens, for `qsolve verify` and `--from`.

use std::io::Cursor;

use serde::Serialize;

use super::flags::Style;
use super::input::Place;
use super::{Exit, print};
use crate::catalog::Instance;
use crate::experiment::records::Number;
use crate::files::Source;
use crate::formats::{self, Notes, Placement, ReadBoard};
use crate::model::Reading;
use crate::notation::Amount;
use crate::{Error, Result};

/// An answer, and the line on which it begins.
struct Found {
    line: u64,
    reading: Reading,
}

#[derive(Serialize)]
struct Verdict<'a> {
    valid: bool,
    problem: &'a str,
    n: usize,
    /// A list in which a number repeats has no cost.
    cost: Option<Number>,
    faults: Vec<String>,
    /// Where the answer stands, if there are several.
    #[serde(flatten)]
    place: Option<Place<'a>>,
}

/// Reads the one answer that a search starts from.
pub(super) fn read_start(argument: &str, instance: &Instance, style: Style) -> Result<Vec<u32>> {
    let [Found { reading, .. }] = <[Found; 1]>::try_from(read(argument, instance, style)?)
        .map_err(|all| Error::invalid(format!("a start is one ordering, not {}", all.len())))?;
    reading.faults.iter().for_each(|fault| style.note(format_args!("note: {fault}")));
    Ok(reading.order)
}

/// Exits as the worst of the answers and files would.
pub(super) fn verify(
    inputs: &[String],
    instance: &Instance,
    target: Option<f64>,
    style: Style,
) -> Exit {
    let verify_input = |input: &String| {
        let answers = read(input, instance, style)?;
        let file = if Source::is_file(input) { input } else { "-" };
        let are_several = inputs.len() > 1 || answers.len() > 1;
        let mut exit = Exit::Done;
        for Found { line, reading } in answers {
            let place = are_several.then_some(Place { file, line });
            let verdict = Verdict { place, ..judge(instance, reading, target) };
            if style.json { print::json(&verdict) } else { print::line(verdict.words()) }?;
            exit = exit.max(if verdict.valid { Exit::Done } else { Exit::No });
        }
        Ok(exit)
    };
    let exits = inputs.iter().map(|input| verify_input(input).unwrap_or_else(Exit::report));
    exits.fold(Exit::Done, Exit::max)
}

fn judge(instance: &Instance, reading: Reading, target: Option<f64>) -> Verdict<'static> {
    let Reading { order, mut faults, .. } = reading;
    let mut cost = None;
    match instance.judge(&order) {
        Ok(judgement) => {
            cost = Some(Number(judgement.cost));
            let missed = target.or(instance.target()).filter(|&target| judgement.cost > target);
            if let Some(target) = missed.filter(|_| judgement.faults.is_empty()) {
                faults.push(format!("the cost is above the target of {}", Amount(target)));
            }
            faults.extend(judgement.faults);
        }
        Err(no_ordering) if faults.is_empty() => faults.push(no_ordering.to_string()),
        // The reader has said why, in the numbering of its format.
        Err(_) => {}
    }
    let (problem, n) = (instance.problem, instance.n);
    Verdict { valid: faults.is_empty(), problem, n, cost, faults, place: None }
}

/// The answers that an argument names or spells out, each of the right length. Prints any notes.
fn read(argument: &str, instance: &Instance, style: Style) -> Result<Vec<Found>> {
    let (source, mut notes) = (Source::argument(argument)?, Notes::default());
    let name = source.name().to_owned();
    let answers = read_any_format(source, instance, &mut notes)?;
    let file = if Source::is_file(argument) { format!("{name}: ") } else { String::new() };
    let own_notes = answers.iter().flat_map(|found| found.reading.notes.iter().cloned());
    for note in notes.into_sentences().into_iter().chain(own_notes) {
        style.note(format_args!("note: {file}{note}"));
    }
    let needed = instance.answer_length();
    match answers.iter().find(|found| found.reading.order.len() != needed) {
        None => Ok(answers),
        Some(Found { line, reading }) => {
            let cause = format!("an answer has {needed} numbers, not {}", reading.order.len());
            Err(Error::at(&name, *line, cause))
        }
    }
}

/// Tries the problem's own format, and then every way to write a list.
fn read_any_format(
    mut source: Source,
    instance: &Instance,
    notes: &mut Notes,
) -> Result<Vec<Found>> {
    let name = source.name().to_owned();
    if instance.extension().is_some() && !source.is_numpy() {
        let text = source.read_all()?;
        let own = instance.read(&text).map_err(|cause| Error::invalid(format!("{name}: {cause}")));
        if let Some(reading) = own? {
            return Ok(vec![Found { line: 1, reading }]);
        }
        source = Source::new(&name, Cursor::new(text))?;
    }
    let as_list = |ReadBoard { line, placement, .. }| match placement {
        Placement::Rows(order) => Ok(Found { line, reading: Reading::new(order) }),
        Placement::Squares { .. } => Err(Error::at(&name, line, "this is no list of numbers")),
    };
    formats::read_boards(source, notes)?.into_iter().map(as_list).collect()
}

impl Verdict<'_> {
    fn words(&self) -> String {
        let place = self.place.as_ref().map(Place::prefix).unwrap_or_default();
        let word = if self.valid { "valid" } else { "not valid" };
        let cost = self.cost.as_ref().map(|cost| format!(", cost {}", Amount(cost.0)));
        let mut text = format!("{place}{word}: {} of size {}", self.problem, self.n);
        text.extend(cost);
        text.extend(self.faults.iter().map(|fault| format!("\n  {fault}")));
        text
    }
}
