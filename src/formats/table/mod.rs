//! The neutral reader. It turns text, JSON and NPY into tables, and knows no problem.
//!
//! [`scan`] offers each line to a closed list of spellings: a bare [`row`], a [`list`] in brackets,
//! and [`named`] values. A line that none takes is [`prose`], or else ends the reading. The
//! [`builder`] joins rows that are spelled alike into tables, and finds their headers.

mod builder;
pub(super) mod cell;
mod json;
pub(super) mod lines;
mod list;
mod named;
mod numpy;
mod plain;
mod prose;
mod row;
mod scan;
pub(super) mod tokens;

use std::borrow::Cow;

use self::cell::{Cell, EMPTY, Words};
pub(super) use self::list::{NEVER_CLOSED, ragged};
use crate::Result;
use crate::files::{Line, Source};
use crate::machine::memory;

/// What a header calls the column that numbers the rows, if it gives it no name.
pub(super) const INDEX: &str = "index";
/// The headers of a place in a list, and of the value there.
pub(super) const PLACES: [&str; 6] = ["column", "col", "facility", "place", "position", "variable"];
pub(super) const VALUES: [&str; 4] = ["row", "site", "value", "location"];

/// What a problem's tables may hold beside numbers.
pub(super) struct Dialect {
    /// The cells that a word draws, one character each.
    pub marks: fn(&str) -> Option<Cow<'_, str>>,
    /// Whether a word is one cell.
    pub is_value: fn(&str) -> bool,
    /// Whether a `#` in this line is a mark, and begins no comment.
    pub draws_hash: fn(&str) -> bool,
    /// The headers of its costs, if its rows are a name and a cost. Any words may then stand in them.
    pub costs: &'static [&'static str],
    /// The fields of JSON that may hold the answer, the likeliest first.
    pub fields: &'static [&'static str],
    /// A field that is read beside the answer.
    pub side_field: Option<&'static str>,
    /// Whether its files may be so large that they are read on all threads.
    pub may_be_huge: bool,
    /// The accepted forms, for messages.
    pub forms: &'static str,
}

impl Dialect {
    fn has_names(&self) -> bool {
        !self.costs.is_empty()
    }

    pub(super) const NUMBERS: Self = Self {
        marks: |_| None,
        is_value: |_| false,
        draws_hash: |_| false,
        costs: &[],
        fields: &[],
        side_field: None,
        may_be_huge: false,
        forms: "rows of numbers",
    };
}

#[derive(Default)]
pub(super) struct Text {
    pub tables: Vec<Table>,
    pub words: Words,
    /// The first line that is neither a row, a header nor a comment.
    pub first_prose: Option<Line>,
    /// The last such line, if it stands below all tables.
    pub last_prose: Option<Line>,
    /// What separates the cells of its bare rows, if not spaces.
    pub delimiter: Option<char>,
}

impl Text {
    pub(super) fn read(source: Source, dialect: &Dialect) -> Result<Self> {
        if source.is_numpy() {
            return Ok(Self { tables: vec![numpy::table(source)?], ..Self::default() });
        }
        scan::scan(lines::Lines::new(source)?, dialect)
    }

    /// Whether it holds one table and nothing else.
    pub(super) fn is_one_table(&self) -> bool {
        self.tables.len() == 1 && self.first_prose.is_none()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(super) enum Form {
    #[default]
    Bare,
    /// In brackets.
    Enclosed,
    /// Each row is an index and its value, as in `q[1] = 2`.
    Entries,
    /// Each row is `row 1, column 2`.
    Named,
    /// The truth values of a SAT model.
    Model,
    /// Two sides, as in `3x4`.
    Size,
}

/// What stands between a row and the one before it, from the least to the most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub(super) enum Gap {
    #[default]
    None,
    Rule,
    Blank,
    Prose,
}

/// Rows of one width that are spelled alike, with no prose between them.
#[derive(Debug, Clone, Default)]
pub(super) struct Table {
    pub form: Form,
    /// The words beside its rows, without their digits.
    pub label: String,
    /// The line of prose above it.
    pub title: String,
    /// A name in lower case for each column, or none.
    pub header: Vec<String>,
    pub width: usize,
    /// Row by row.
    pub cells: Vec<Cell>,
    /// Lines of dashes or of empty cells that are as wide as its rows, each with the number of rows
    /// above it. They are rules, unless a drawing needs them as rows.
    pub fillers: Vec<(usize, Vec<Cell>)>,
    /// The field `n` of its JSON object.
    pub stated_size: Option<usize>,
    /// Whether it is a field of JSON that is known to hold an answer.
    pub is_answer: bool,
    runs: Vec<Run>,
}

/// Rows on consecutive lines, or all on one line.
#[derive(Debug, Clone, Copy)]
struct Run {
    first_row: usize,
    line: u64,
    lines_a_row: u64,
    gap: Gap,
}

impl Table {
    /// A table that stands on one line.
    fn new(form: Form, line: u64, width: usize, cells: Vec<Cell>) -> Self {
        let runs = vec![Run { first_row: 0, line, lines_a_row: 0, gap: Gap::Prose }];
        Self { form, width, cells, runs, ..Self::default() }
    }

    pub(super) fn height(&self) -> usize {
        self.cells.len() / self.width
    }

    pub(super) fn rows(&self) -> std::slice::Chunks<'_, Cell> {
        self.cells.chunks(self.width)
    }

    pub(super) fn column(&self, index: usize) -> impl Iterator<Item = Cell> + Clone {
        self.cells.iter().skip(index).step_by(self.width).copied()
    }

    pub(super) fn line(&self) -> u64 {
        self.line_of(0)
    }

    pub(super) fn line_of(&self, row: usize) -> u64 {
        let run = self.runs[self.runs.partition_point(|run| run.first_row <= row) - 1];
        run.line + (row - run.first_row) as u64 * run.lines_a_row
    }

    /// The line of the first cell that is `wanted`.
    pub(super) fn line_with(&self, wanted: Cell) -> u64 {
        self.line_of(self.cells.iter().position(|&cell| cell == wanted).unwrap_or(0) / self.width)
    }

    /// What stands above it.
    pub(super) fn gap(&self) -> Gap {
        self.runs[0].gap
    }

    /// The column that has one of these names, or its plural.
    pub(super) fn column_named(&self, names: &[&str]) -> Option<usize> {
        let is_named = |name: &String| names.contains(&name.strip_suffix('s').unwrap_or(name));
        self.header.iter().position(|name| names.contains(&name.as_str()) || is_named(name))
    }

    /// Whether its header names a place or a value.
    pub(super) fn names_pairs(&self) -> bool {
        self.column_named(&PLACES).or(self.column_named(&VALUES)).is_some()
    }

    fn push_row(&mut self, row: &[Cell], line: u64, gap: Gap) -> Result<()> {
        let (first_row, is_in_step) = (self.height(), self.line_of(self.height()) == line);
        match self.runs.last_mut() {
            Some(run) if gap == Gap::None && first_row == run.first_row + 1 => {
                run.lines_a_row = line - run.line;
            }
            Some(_) if gap == Gap::None && is_in_step => {}
            _ => memory::push(&mut self.runs, Run { first_row, line, lines_a_row: 0, gap })?,
        }
        memory::extend(&mut self.cells, row)
    }

    pub(super) fn drop_first_row(&mut self) {
        self.cells.drain(..self.width);
        self.fillers.iter_mut().for_each(|(above, _)| *above = above.saturating_sub(1));
        self.runs[0].line += self.runs[0].lines_a_row;
        self.runs[1..].iter_mut().for_each(|run| run.first_row -= 1);
    }

    /// Keeps these columns, in this order, without a copy of the table.
    pub(super) fn keep_columns(&mut self, columns: &[usize]) {
        let (height, width, mut kept) = (self.height(), self.width, vec![0; columns.len()]);
        for row in 0..height {
            if let [only] = columns {
                self.cells[row] = self.cells[row * width + only];
                continue;
            }
            for (cell, column) in kept.iter_mut().zip(columns) {
                *cell = self.cells[row * self.width + column];
            }
            for (index, &cell) in kept.iter().enumerate() {
                self.cells[row * columns.len() + index] = cell;
            }
        }
        self.width = columns.len();
        self.cells.truncate(height * self.width);
        self.cells.shrink_to_fit();
        self.header = columns.iter().filter_map(|&it| self.header.get(it).cloned()).collect();
        for (_, filler) in &mut self.fillers {
            *filler = columns.iter().map(|&column| filler[column]).collect();
        }
    }

    /// Makes a cell of each character of one column's words, which must be of one length.
    pub(super) fn split_words(&mut self, words: &Words) {
        let text: String = self.cells.iter().map(|&cell| words.text(cell)).collect();
        self.width = text.chars().count() / self.cells.len();
        self.cells = text.chars().map(cell::of_character).collect();
        self.header.clear();
        self.fillers.clear();
    }

    /// Leaves out the column that numbers the rows, unless the header names a place or a value.
    pub(super) fn drop_index(&mut self) {
        let has_index =
            self.column_named(&[INDEX]) == Some(0) && self.column(0).all(cell::is_whole);
        if has_index && self.width > 1 && !self.names_pairs() {
            self.keep_columns(&Vec::from_iter(1..self.width));
        }
    }

    /// A spreadsheet's margins, and a delimiter that ends each line, leave such columns. Within a
    /// single row, an empty cell is a value that is missing.
    pub(super) fn drop_empty_columns(&mut self) {
        if !self.cells[..self.width].contains(&EMPTY) {
            return;
        }
        let named = [self.column_named(&PLACES), self.column_named(&VALUES)];
        let is_filled = |&column: &usize| {
            named.contains(&Some(column)) || self.column(column).any(|cell| cell != EMPTY)
        };
        match &Vec::from_iter((0..self.width).filter(is_filled))[..] {
            [] => {}
            &[first, .., last] if self.height() == 1 => {
                self.keep_columns(&Vec::from_iter(first..=last))
            }
            filled => self.keep_columns(filled),
        }
    }

    /// Copies of its parts between gaps of at least this much, or none if there is no such gap.
    pub(super) fn parts(&self, gap: Gap) -> Result<Vec<Self>> {
        let groups: Vec<_> = self.runs.chunk_by(|_, next| next.gap < gap).collect();
        if groups.len() == 1 {
            return Ok(Vec::new());
        }
        memory::check((4 * self.cells.len() + 4 * size_of::<Self>() * groups.len()) as u64)?;
        let ends = groups[1..].iter().map(|runs| runs[0].first_row).chain([self.height()]);
        let part = |(runs, end): (&&[Run], usize)| {
            let start = runs[0].first_row;
            let first_filler = self.fillers.partition_point(|(above, _)| *above < start);
            let fillers =
                self.fillers[first_filler..].iter().take_while(|(above, _)| *above <= end);
            Self {
                form: self.form,
                label: self.label.clone(),
                title: if start == 0 { self.title.clone() } else { String::new() },
                header: self.header.clone(),
                width: self.width,
                cells: self.cells[start * self.width..end * self.width].to_vec(),
                fillers: fillers.map(|(above, cells)| (above - start, cells.clone())).collect(),
                stated_size: self.stated_size,
                is_answer: self.is_answer,
                runs: runs
                    .iter()
                    .map(|run| Run { first_row: run.first_row - start, ..*run })
                    .collect(),
            }
        };
        Ok(groups.iter().zip(ends).map(part).collect())
    }
}
