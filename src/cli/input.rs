//! Arguments that are files, or the text itself.

use std::path::Path;

use super::Console;
use crate::Result;
use crate::files::Source;
use crate::formats::Notes;

/// The files that arguments name, or else the one text that they spell out together.
pub(super) fn inputs(arguments: &[String]) -> Vec<String> {
    let (whole, is_file) = (arguments.join(" "), |name: &String| Path::new(name).is_file());
    let are_files = arguments.iter().all(|it| Source::looks_like_path(it))
        || arguments.iter().any(|it| is_file(it) && it.contains('.'));
    if are_files && !is_file(&whole) { arguments.to_vec() } else { vec![whole] }
}

/// Reads what an argument names or spells out, and prints the reader's notes.
pub(super) fn read<T>(
    argument: &str,
    console: &Console,
    reader: impl FnOnce(Source, &mut Notes) -> Result<T>,
) -> Result<T> {
    let (source, mut notes) = (Source::argument(argument)?, Notes::default());
    let is_file = Source::looks_like_path(argument);
    let file = if is_file { format!("{}: ", source.name()) } else { String::new() };
    let read = reader(source, &mut notes)?;
    for note in notes.into_sentences() {
        console.note(format_args!("note: {file}{note}"));
    }
    Ok(read)
}
