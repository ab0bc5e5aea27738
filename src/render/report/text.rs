//! The tables and findings, fitted to a terminal.

use std::fmt;

use super::findings;
use super::names::{Names, printable};
use super::tables::{self, Detail, Table};
use crate::experiment::report::Report;
use crate::render::table::table;
use crate::render::wrapping::paragraph;

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&text(self, Detail::Terminal))
    }
}

/// For the end of a batch.
pub(crate) fn brief_text(report: &Report) -> String {
    text(report, Detail::Brief)
}

fn text(report: &Report, detail: Detail) -> String {
    let names = Names::short(report);
    let caveat = printable(&report.caveat().unwrap_or_default());
    let mut blocks = vec![paragraph(&caveat), paragraph(&names.shared)];
    blocks.extend(tables::all(report, &names, detail).into_iter().map(block));
    blocks.extend(findings::all(report, &names, detail).iter().map(|finding| paragraph(finding)));
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n")
}

fn block(mut shown: Table) -> String {
    let notes = shown.notes("A star");
    shown.best.iter().for_each(|&(row, column)| shown.rows[row][column].insert(0, '*'));
    let rows = [vec![shown.header], shown.rows].concat();
    let mut parts = vec![paragraph(&shown.title), table(&rows, shown.text_columns)];
    parts.extend(notes.iter().map(|note| paragraph(note)));
    parts.join("\n")
}
