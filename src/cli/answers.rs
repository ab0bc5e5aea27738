//! Reads answers to problems other than queens, for `qsolve verify` and `--from`.

use super::Console;
use super::input::print_notes;
use crate::catalog::Instance;
use crate::files::Source;
use crate::formats::{self, Notes};
use crate::model::Reading;
use crate::{Error, Result};

/// An answer, and the line on which it begins.
pub(super) struct ReadAnswer {
    pub line: u64,
    pub reading: Reading,
}

/// The answers that an argument names or spells out, each of the right length for the instance,
/// if that is known. Prints any notes.
pub(super) fn read(
    argument: &str,
    instance: Option<&Instance>,
    console: &Console,
) -> Result<Vec<ReadAnswer>> {
    let (source, mut notes) = (Source::argument(argument)?, Notes::default());
    let name = source.name().to_owned();
    let answers = read_any_format(source, instance, &mut notes)?;
    let own_notes = answers.iter().flat_map(|answer| answer.reading.notes.iter().cloned());
    print_notes(argument, &name, notes.into_sentences().into_iter().chain(own_notes), console);
    if let Some(needed) = instance.map(|instance| instance.answer_length())
        && let Some(ReadAnswer { line, reading }) =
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
) -> Result<Vec<ReadAnswer>> {
    if let Some(instance) = instance
        && let Some(reading) = read_own_format(&mut source, instance)?
    {
        return Ok(vec![ReadAnswer { line: 1, reading }]);
    }
    let lists = formats::read_lists(source, instance.map(|it| it.answer_length()), notes)?;
    let answer = |(line, order)| ReadAnswer { line, reading: Reading::new(order) };
    Ok(lists.into_iter().map(answer).collect())
}

/// Leaves the source to be read as a list, which may be of any length.
fn read_own_format(source: &mut Source, instance: &Instance) -> Result<Option<Reading>> {
    let Some(extension) = instance.extension().filter(|_| !source.is_numpy()) else {
        return Ok(None);
    };
    let name = source.name().to_owned();
    let has_extension = name.to_lowercase().ends_with(&format!(".{extension}"));
    // Any other text that is long is taken for a list, which is streamed.
    let text = if has_extension { Some(source.peek_large()?) } else { source.peek_all()? };
    let Some(text) = text else { return Ok(None) };
    instance.read(&text).map_err(|cause| Error::setting(format!("{name}: {cause}")))
}
