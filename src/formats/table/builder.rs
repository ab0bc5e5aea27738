//! Joins rows that are spelled alike into tables, and finds their headers and indexes.

use super::cell::{Cell, EMPTY, counts_up};
use super::{Dialect, Form, Gap, INDEX, PLACES, Table, Text, VALUES, row};
use crate::Result;
use crate::files::Line;
use crate::machine::memory;

#[derive(Default)]
pub(super) struct Builder {
    pub text: Text,
    /// What has come since the last row.
    pub gap: Gap,
    /// The prose or comment since the last row that may be a header.
    above: Option<Line>,
    /// The prose since the last row.
    pub title: String,
    fillers: Vec<Vec<Cell>>,
    /// The line of the last table, if that is one row that may be a header.
    pub doubtful_row: Option<Line>,
}

impl Builder {
    /// The table that the next row may join.
    pub(super) fn open_table(&mut self) -> Option<&mut Table> {
        self.text.tables.last_mut().filter(|_| self.gap < Gap::Prose)
    }

    pub(super) fn widen(&mut self, gap: Gap) {
        self.gap = self.gap.max(gap);
    }

    pub(super) fn comment(&mut self, line: Line) {
        self.above = Some(line);
    }

    pub(super) fn prose(&mut self, line: Line) {
        // pandas prints a Series with its type below it.
        if let Some(table) = self.open_table().filter(|table| table.width == 2)
            && line.text.contains("dtype: ")
        {
            table.header = vec![INDEX.to_owned(), String::new()];
        }
        self.text.first_prose.get_or_insert_with(|| line.clone());
        self.text.last_prose = Some(line.clone());
        (self.gap, self.title, self.above) = (Gap::Prose, line.text.clone(), Some(line));
        self.fillers.clear();
    }

    pub(super) fn filler(&mut self, cells: Vec<Cell>) -> Result<()> {
        self.widen(Gap::Rule);
        if let Some(table) = self.open_table().filter(|table| table.width == cells.len()) {
            let above = table.height();
            return memory::push(&mut table.fillers, (above, cells));
        }
        memory::push(&mut self.fillers, cells)
    }

    /// Whether a row of so many cells stands under a header that says what they are. They may then
    /// hold anything.
    pub(super) fn is_under_header(&mut self, width: usize, dialect: &Dialect) -> bool {
        let fits = |names: &[String]| {
            names.len() == width && names.iter().any(|name| is_header(name, dialect))
        };
        match self.open_table() {
            Some(table) => fits(&table.header),
            None => self.above.as_ref().is_some_and(|line| fits(&header(&line.text, width))),
        }
    }

    /// Takes the last table back, as the header of what follows.
    pub(super) fn demote_doubtful_row(&mut self) {
        if let Some(line) = self.doubtful_row.take().filter(|_| self.gap <= Gap::Rule) {
            self.text.tables.pop();
            self.prose(line);
        }
    }

    pub(super) fn add_row(
        &mut self,
        form: Form,
        label: &str,
        line: u64,
        row: Vec<Cell>,
    ) -> Result<()> {
        let (gap, width) = (self.gap, row.len());
        let joins = |table: &&mut Table| {
            let is_labelled_alike = match (form, width) {
                // A lone value with a name is a statistic.
                (_, 1) => table.label.is_empty() && label.is_empty(),
                (Form::Bare, 3..) => table.label == label || label.is_empty(),
                _ => table.label == label,
            };
            let is_ruler = row[0] == EMPTY && counts_up(row[1..].iter().copied());
            let starts_again = (form == Form::Entries || is_ruler) && table.cells[0] == row[0];
            (table.form, table.width) == (form, width) && is_labelled_alike && !starts_again
        };
        match self.open_table().filter(joins) {
            Some(table) if !matches!(form, Form::Model | Form::Size) => {
                table.push_row(&row, line, gap)?
            }
            _ => self.add_table(Table {
                label: label.to_owned(),
                ..Table::new(form, line, width, row)
            })?,
        }
        (self.gap, self.above, self.doubtful_row) = (Gap::None, None, None);
        self.fillers.clear();
        Ok(())
    }

    pub(super) fn add_table(&mut self, mut table: Table) -> Result<()> {
        table.runs[0].gap = std::mem::replace(&mut self.gap, Gap::Prose);
        table.title = std::mem::take(&mut self.title);
        let fillers = self.fillers.drain(..).filter(|cells| cells.len() == table.width);
        table.fillers = fillers.map(|cells| (0, cells)).collect();
        let above = self.above.take();
        table.header = match table.form {
            Form::Entries => vec![INDEX.to_owned(), VALUES[2].to_owned()],
            Form::Named => vec![VALUES[0].to_owned(), PLACES[0].to_owned()],
            Form::Bare => {
                above.as_ref().map(|it| header(&it.text, table.width)).unwrap_or_default()
            }
            _ => Vec::new(),
        };
        if !table.header.is_empty() && self.text.first_prose == above {
            self.text.first_prose = None;
        }
        (self.doubtful_row, self.text.last_prose) = (None, None);
        memory::push(&mut self.text.tables, table)
    }

    pub(super) fn finish(mut self) -> Result<Text> {
        // A grid in which all is free may be nothing but dashes or empty cells.
        if self.text.tables.is_empty()
            && let Some(last) = self.fillers.pop_if(|last| last.len() > 1)
            && !self.fillers.is_empty()
        {
            self.add_table(Table::new(Form::Bare, 1, last.len(), last))?;
        }
        let mut tables: Vec<Table> = Vec::new();
        for mut table in self.text.tables {
            take_ruler(&mut table, &mut tables);
            memory::push(&mut tables, table)?;
        }
        Ok(Text { tables, ..self.text })
    }
}

pub(super) fn is_header(name: &str, dialect: &Dialect) -> bool {
    PLACES.iter().chain(&VALUES).chain(dialect.costs).any(|known| known.eq_ignore_ascii_case(name))
}

/// The names that a line gives to so many columns, if it fits them.
fn header(line: &str, width: usize) -> Vec<String> {
    let mut names: Vec<_> = row::fields(line).into_iter().map(str::to_lowercase).collect();
    // pandas and R give the index no name. One prints the other names indented, and one quoted.
    if names.len() + 1 == width && line.starts_with([' ', '"']) {
        names.insert(0, String::new());
    }
    if let Some(first) = names.first_mut().filter(|name| ["", "unnamed: 0"].contains(&&***name)) {
        INDEX.clone_into(first);
    }
    if names.len() == width { names } else { Vec::new() }
}

/// pandas numbers the columns of a table that has an index. That ruler is the table's first row, or
/// a row that is one cell shorter, above it.
fn take_ruler(table: &mut Table, earlier: &mut Vec<Table>) {
    if table.form != Form::Bare || table.width < 2 || table.names_pairs() {
        return;
    }
    let is_ruler = |cells: &[Cell]| counts_up(cells.iter().copied()) && cells != [1];
    let is_above = |above: &mut Table| {
        (above.form, above.cells.len() + 1) == (Form::Bare, table.width)
            && above.height() == 1
            && table.gap() <= Gap::Rule
            && is_ruler(&above.cells)
            && counts_up(table.column(0))
    };
    if let Some(above) = earlier.pop_if(is_above) {
        table.title = above.title;
    } else if let [EMPTY, ruler @ ..] = &table.cells[..table.width]
        && is_ruler(ruler)
        && (counts_up(table.column(0).skip(1)) || ruler == [0] && table.height() > 1)
    {
        table.drop_first_row();
    } else {
        return;
    }
    table.header = vec![String::new(); table.width];
    INDEX.clone_into(&mut table.header[0]);
}
