//! What the commands that save a result with `-o` share.

use std::path::{Path, PathBuf};

use super::Console;
use super::destination::{Destination, is_stdout};
use crate::files::extension;
use crate::{Error, Result};

/// Extensions that promise something other than lines of text.
const NOT_TEXT: [&str; 8] = ["htm", "html", "jpg", "npy", "pdf", "png", "svg", "xlsx"];

/// Refuses an `output` that would take the place of one of `inputs`, which hold `contents`.
pub(super) fn refuse_to_replace(
    output: &Path,
    inputs: &[impl AsRef<Path>],
    contents: &str,
) -> Result<()> {
    // Writing to a terminal or another device replaces nothing.
    let is_stream = is_stdout(output) || (output.exists() && !output.is_file());
    let target = resolved(output).filter(|_| !is_stream);
    let is_target = |input: &Path| {
        resolved(if input == "-" { Path::new("/dev/stdin") } else { input }) == target
    };
    if target.is_some() && inputs.iter().map(AsRef::as_ref).any(is_target) {
        let name = output.display();
        return Err(Error::Occupied(format!("{name} holds {contents}; give -o another file")));
    }
    Ok(())
}

/// Refuses a file as the value of a `flag` that takes a folder.
pub(super) fn check_folder(path: &Path, flag: &str) -> Result<()> {
    if path.exists() && !path.is_dir() {
        return Err(Error::setting(format!("{} is a file; {flag} takes a folder", path.display())));
    }
    Ok(())
}

/// The one name of a file, which need not exist yet.
fn resolved(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    let in_its_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_its_folder)
}

/// Checks the name of a file for text. `rule` says how it may be named, and rules out the
/// extensions in `unfit` too.
pub(super) fn check_text_name(path: &Path, unfit: &[&str], rule: &str) -> Result<()> {
    let extension = extension(path);
    if NOT_TEXT.iter().chain(unfit).any(|&each| each == extension) {
        return Err(Error::setting(format!("{rule}, not .{extension}")));
    }
    Ok(())
}

/// A file goes by its extension, and standard output by `--json`.
pub(super) fn wants_json(output: &Destination, console: &Console) -> bool {
    if output.is_stdout() {
        console.style.json
    } else {
        matches!(extension(output.path()).as_str(), "json" | "jsonl")
    }
}

/// An earlier file of that name is still there, and could be taken for this run's.
pub(super) fn note_not_saved(output: &Destination, missing: &str, console: &Console) {
    if !output.is_stream() {
        let path = output.path().display();
        console.note(format_args!("There is no {missing}, so {path} was not written."));
    }
}

pub(super) fn note_saved(path: &Path, console: &Console) {
    if !is_stdout(path) {
        console.note(format_args!("Saved to {}.", path.display()));
    }
}
