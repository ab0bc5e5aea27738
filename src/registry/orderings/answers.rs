//! Reads and verifies the answers to a model.

use serde_json::json;

use super::{Orderings, StatedModel};
use crate::files::Source;
use crate::formats::{self, List, Notes};
use crate::local::Subject;
use crate::model::Reading;
use crate::notation::Amount;
use crate::registry::opener::{Verdicts, Verifier};
use crate::registry::{Statement, Verdict};
use crate::run::Number;
use crate::search::Request;
use crate::{Error, Instance, Result};

pub(super) struct Answer {
    /// The line on which it begins.
    line: u64,
    pub reading: Reading,
    /// Whether the text could as well mean the inverse.
    is_unoriented: bool,
}

impl Answer {
    fn of(List { line, values, base, is_unoriented }: List) -> Self {
        let mut reading = Reading::new(values);
        let repeated = inverse(&reading.order).err();
        reading.faults.extend(repeated.map(|value| format!("{} is there twice", value + base)));
        Self { line, reading, is_unoriented }
    }

    pub(super) fn check_orientation(&self, instance: &Instance) -> Result<()> {
        let judged = |order: &[u32]| {
            instance.recount(order).map(|cost| (cost, instance.faults(order).is_empty()))
        };
        match self.is_unoriented.then(|| inverse(&self.reading.order)) {
            Some(Ok(inverse)) if judged(&inverse)? != judged(&self.reading.order)? => {
                Err(Error::at("", self.line, formats::UNORIENTED))
            }
            _ => Ok(()),
        }
    }
}

/// The place of each value, or the first value that is there twice.
fn inverse(order: &[u32]) -> Result<Vec<u32>, u32> {
    let mut places = vec![u32::MAX; order.len()];
    for (place, &value) in (0..).zip(order) {
        if std::mem::replace(&mut places[value as usize], place) != u32::MAX {
            return Err(value);
        }
    }
    Ok(places)
}

/// The answers have the right length for the instance, if that is known.
pub(super) fn read(
    mut source: Source,
    stated: Option<&StatedModel>,
    notes: &mut Notes,
) -> Result<Vec<Answer>> {
    let (name, length) = (source.name().to_owned(), stated.map(|it| it.instance.facts().variables));
    let answers = match stated.map(|it| read_own_format(&mut source, it)).transpose()?.flatten() {
        Some(reading) => vec![Answer { line: 1, reading, is_unoriented: false }],
        None => formats::read_orderings(source, length)?.into_iter().map(Answer::of).collect(),
    };
    for Answer { line, reading, .. } in &answers {
        reading.notes.iter().for_each(|note| notes.add(note));
        if let Some(needed) = length.filter(|&needed| needed != reading.order.len()) {
            let cause =
                format!("the list should have {needed} numbers, not {}", reading.order.len());
            return Err(Error::at(&name, *line, cause));
        }
    }
    Ok(answers)
}

/// Leaves the source to be read as a list, which may be of any length.
fn read_own_format(source: &mut Source, stated: &StatedModel) -> Result<Option<Reading>> {
    if stated.notation.extension().is_none() || source.is_numpy() {
        return Ok(None);
    }
    let Some(text) = source.peek_all()? else { return Ok(None) };
    stated.notation.read(&text).map_err(|cause| Error::in_file(source.name(), cause))
}

pub(super) struct OrderingVerifier<'a> {
    pub problem: &'a Orderings,
    pub statement: &'a Statement,
    pub target: Option<f64>,
    /// `None` if each answer gives the size by its length.
    pub stated: Option<StatedModel>,
}

impl Verifier for OrderingVerifier<'_> {
    fn verify(&mut self, answers: Source, notes: &mut Notes) -> Result<Verdicts<'_>> {
        let file = answers.name().to_owned();
        let answers = read(answers, self.stated.as_ref(), notes)?;
        Ok(Box::new(
            answers
                .into_iter()
                .map(move |answer| self.verdict(answer).map_err(|it| it.within(&file))),
        ))
    }
}

impl OrderingVerifier<'_> {
    fn verdict(&self, answer: Answer) -> Result<Verdict> {
        let StatedModel { instance, .. } = match &self.stated {
            Some(stated) => stated,
            None => &self.problem.of_length(self.statement, answer.reading.order.len())?,
        };
        answer.check_orientation(instance)?;
        let Answer { line, reading: Reading { order, mut faults, .. }, .. } = answer;
        let mut request = Request::new(instance);
        request.target = self.target;
        let target = request.settled_target()?;
        // A list in which a number repeats has no cost.
        let mut cost = None;
        match instance.judge(&order, target) {
            Ok((actual, broken)) => {
                cost = Some(actual);
                faults.extend(broken);
            }
            Err(Error::Malformed(cause)) if faults.is_empty() => faults.push(cause),
            // The reader has said why, in the numbering of its format.
            Err(Error::Malformed(_)) => {}
            Err(failure) => return Err(failure),
        }
        let (problem, n, is_valid) = (instance.problem(), instance.n(), faults.is_empty());
        let word = if is_valid { "valid" } else { "not valid" };
        let at = cost.map(|cost| format!(", cost {}", Amount(cost))).unwrap_or_default();
        let headline = format!("{word}: {problem} of size {n}{at}");
        let details =
            vec![("problem", problem.into()), ("n", n.into()), ("cost", json!(cost.map(Number)))];
        Ok(Verdict { line, is_valid, headline, details, faults })
    }
}
