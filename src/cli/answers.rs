//! Reads answers to problems other than queens, for `qsolve verify` and `--from`.

use std::io::Cursor;

use super::flags::Style;
use super::input::print_notes;
use crate::catalog::Instance;
use crate::files::Source;
use crate::formats::{self, Notes};
use crate::model::Reading;
use crate::{Error, Result};

/// An answer, and the line on which it begins.
pub(super) struct Found {
    pub line: u64,
    pub reading: Reading,
}

/// The answers that an argument names or spells out, each of the right length for the instance,
/// if that is known. Prints any notes.
pub(super) fn read(
    argument: &str,
    instance: Option<&Instance>,
    style: Style,
) -> Result<Vec<Found>> {
    let (source, mut notes) = (Source::argument(argument)?, Notes::default());
    let name = source.name().to_owned();
    let answers = read_any_format(source, instance, &mut notes)?;
    let own_notes = answers.iter().flat_map(|found| found.reading.notes.iter().cloned());
    print_notes(argument, &name, notes.into_sentences().into_iter().chain(own_notes), style);
    if let Some(needed) = instance.map(|instance| instance.answer_length())
        && let Some(Found { line, reading }) =
            answers.iter().find(|it| it.reading.order.len() != needed)
    {
        let cause = format!("an answer has {needed} numbers, not {}", reading.order.len());
        return Err(Error::at(&name, *line, cause));
    }
    Ok(answers)
}

/// Tries the problem's own format, and then every way to write a list.
fn read_any_format(
    mut source: Source,
    instance: Option<&Instance>,
    notes: &mut Notes,
) -> Result<Vec<Found>> {
    let name = source.name().to_owned();
    if let Some(instance) = instance
        && instance.extension().is_some()
        && !source.is_numpy()
    {
        let text = source.read_all()?;
        let own = instance.read(&text).map_err(|cause| Error::invalid(format!("{name}: {cause}")));
        if let Some(reading) = own? {
            return Ok(vec![Found { line: 1, reading }]);
        }
        source = Source::new(&name, Cursor::new(text))?;
    }
    let found = |(line, order)| Found { line, reading: Reading::new(order) };
    Ok(formats::read_lists(source, notes)?.into_iter().map(found).collect())
}
