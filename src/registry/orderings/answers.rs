//! Reads and verifies the answers to a model.

use serde_json::json;

use super::{Orderings, StatedModel};
use crate::files::Source;
use crate::formats::{self, Notes};
use crate::local::Subject;
use crate::model::Reading;
use crate::notation::Amount;
use crate::registry::opener::{Verdicts, Verifier};
use crate::registry::{Statement, Verdict};
use crate::run::Number;
use crate::search::Request;
use crate::{Error, Result};

/// Each answer with the line on which it begins. They have the right length for the instance, if
/// that is known.
pub(super) fn read(
    mut source: Source,
    stated: Option<&StatedModel>,
    notes: &mut Notes,
) -> Result<Vec<(u64, Reading)>> {
    let (name, length) = (source.name().to_owned(), stated.map(|it| it.instance.facts().variables));
    let answers = match stated.map(|it| read_own_format(&mut source, it)).transpose()?.flatten() {
        Some(reading) => vec![(1, reading)],
        None => {
            let lists = formats::read_lists(source, length, notes)?;
            lists.into_iter().map(|(line, order)| (line, Reading::new(order))).collect()
        }
    };
    for (line, Reading { order, notes: own_notes, .. }) in &answers {
        own_notes.iter().for_each(|note| notes.add(note));
        if let Some(needed) = length.filter(|&needed| needed != order.len()) {
            let cause = format!("an answer has {needed} numbers, not {}", order.len());
            return Err(Error::at(&name, *line, cause));
        }
    }
    Ok(answers)
}

/// Leaves the source to be read as a list, which may be of any length.
fn read_own_format(source: &mut Source, stated: &StatedModel) -> Result<Option<Reading>> {
    let Some(extension) = stated.notation.extension().filter(|_| !source.is_numpy()) else {
        return Ok(None);
    };
    let name = source.name().to_owned();
    let has_extension = name.to_lowercase().ends_with(&format!(".{extension}"));
    // Any other text that is long is taken for a list, which is streamed.
    let text = if has_extension { Some(source.peek_large()?) } else { source.peek_all()? };
    let Some(text) = text else { return Ok(None) };
    stated.notation.read(&text).map_err(|cause| Error::in_file(name, cause))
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
        let answers = read(answers, self.stated.as_ref(), notes)?;
        Ok(Box::new(answers.into_iter().map(|(line, reading)| self.verdict(line, reading))))
    }
}

impl OrderingVerifier<'_> {
    fn verdict(&self, line: u64, Reading { order, mut faults, .. }: Reading) -> Result<Verdict> {
        let StatedModel { instance, .. } = match &self.stated {
            Some(stated) => stated,
            None => &self.problem.of_length(self.statement, order.len())?,
        };
        let mut request = Request::new(instance);
        request.target = self.target;
        let target = request.settled_target()?;
        // A list in which a number repeats has no cost.
        let mut cost = None;
        match instance.recount(&order) {
            Ok(actual) => {
                cost = Some(actual);
                let broken = instance.faults(&order);
                if let Some(target) = target.filter(|&target| actual > target && broken.is_empty())
                {
                    faults.push(format!("the cost is above the target of {}", Amount(target)));
                }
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
