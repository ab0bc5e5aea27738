//! The report's tables, which text, Markdown, LaTeX and HTML share.

mod gaps;
mod overall;
mod sections;

use std::collections::BTreeSet;

pub(super) use self::gaps::gaps;
pub(super) use self::overall::{growth, overall, winners};
pub(super) use self::sections::Sections;
use super::names::Names;
use crate::experiment::report::Report;

/// How much a table says.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Detail {
    /// What a batch prints when it ends.
    Brief,
    /// Every table, with the columns that fit a terminal.
    Terminal,
    Full,
}

pub(super) struct Table {
    pub title: String,
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// The columns that hold words. The last of them names the strategy, and numbers follow.
    pub text_columns: usize,
    /// How to read the table, where that is not plain.
    pub notes: Vec<String>,
    /// The row and the column of each cell that stands out as the best.
    pub best: BTreeSet<(usize, usize)>,
}

/// Marks what cannot be told apart from the best.
const NEAR_BEST: &str = "≈";

/// The tables in which each row says what it was run on.
pub(super) fn all(report: &Report, names: &Names, detail: Detail) -> Vec<Table> {
    let sections = Sections { report, names, detail, all: report.sections.iter().collect() };
    let mut tables = Vec::from_iter(gaps(report, names));
    tables.extend(sections.with_instances());
    tables.extend(overall(report, names));
    tables.extend(growth(report, names));
    tables
}

impl Table {
    fn new(title: impl Into<String>, text_columns: usize) -> Self {
        let (header, rows, notes, best) = Default::default();
        Self { title: title.into(), header, rows, text_columns, notes, best }
    }

    /// Adds `N` columns: their titles, and the cells that each of `items` has in them.
    fn add<T, const N: usize>(
        &mut self,
        titles: [&str; N],
        items: &[T],
        cells: impl Fn(&T) -> [String; N],
    ) {
        self.header.extend(titles.map(str::to_owned));
        self.rows.resize(items.len(), Vec::new());
        for (row, item) in self.rows.iter_mut().zip(items) {
            row.extend(cells(item));
        }
    }

    pub(super) fn is_best(&self, row: usize, column: usize) -> bool {
        self.best.contains(&(row, column))
    }

    /// With one that explains the `emphasis` of the best cells.
    pub(super) fn notes(&self, emphasis: &str) -> Vec<String> {
        let explained = (!self.best.is_empty()).then(|| format!("{emphasis} marks the best."));
        self.notes.iter().cloned().chain(explained).collect()
    }

    fn note(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }
}
