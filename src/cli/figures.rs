//! `qsolve report --figures`: a folder with one report's figures, and none of an earlier one's.

use std::fs;
use std::path::Path;

use super::Console;
use crate::experiment::report::Report;
use crate::files::{extension, write_whole};
use crate::notation::Counted;
use crate::render::report::{MOST_DRAWN, all_figures};
use crate::{Error, Result};

pub(super) fn save(report: &Report, folder: &Path, console: &Console) -> Result<()> {
    let failed = |cause| Error::writing(folder.display(), cause);
    fs::create_dir_all(folder).map_err(failed)?;
    let mut saved = Vec::new();
    for figure in all_figures(report) {
        let path = folder.join(format!("{}.svg", figure.name));
        write_whole(&path, |out| write!(out, "{}{}", figure.svg, signature(&path)))?;
        saved.push(path);
    }
    for entry in fs::read_dir(folder).map_err(failed)? {
        let path = entry.map_err(failed)?.path();
        if !saved.contains(&path) && is_signed(&path) {
            fs::remove_file(path).map_err(failed)?;
        }
    }
    let figures = Counted(saved.len() as u64, "figure");
    console.note(format_args!("Saved {figures} to {}.", folder.display()));
    if report.sections.len() > MOST_DRAWN {
        console.note(format_args!(
            "note: only the first {MOST_DRAWN} instances have figures of their own"
        ));
    }
    Ok(())
}

/// The last line of a figure. It depends on the name, so that a copy which someone keeps under
/// another name is theirs.
fn signature(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    format!("<!-- qsolve figure {:08x} -->\n", crc32fast::hash(name))
}

fn is_signed(path: &Path) -> bool {
    extension(path) == "svg"
        && path.is_file()
        && fs::read_to_string(path).is_ok_and(|text| text.ends_with(&signature(path)))
}
