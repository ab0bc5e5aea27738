//! The best known costs of instances, from a table with a name and a cost in each row.

use std::collections::HashMap;

use super::numbers::Reals;
use super::table::{Dialect, Table, Text};
use super::{at, naming_file};
use crate::files::Source;
use crate::notation::{Quoted, listed};
use crate::{Error, Result};

const DIALECT: Dialect = Dialect {
    costs: &COSTS,
    forms: "a name and a cost on each line, such as 'nug12 578'",
    ..Dialect::NUMBERS
};

const NAMES: [&str; 4] = ["name", "instance", "file", "problem"];
const COSTS: [&str; 11] = [
    "best",
    "best known",
    "best_known",
    "best-known",
    "bks",
    "bkv",
    "cost",
    "opt",
    "optimum",
    "target",
    "value",
];

/// Gives the costs by their names in lower case.
pub(crate) fn read_best_known(source: Source) -> Result<HashMap<String, f64>> {
    naming_file(source, |source| {
        let mut text = Text::read(source, &DIALECT)?;
        text.tables.iter_mut().for_each(Table::drop_empty_columns);
        let (reals, mut costs) = (Reals::of(&text, text.delimiter == Some(',')), HashMap::new());
        for (index, table) in text.tables.iter().enumerate() {
            // A row without its cost would pass for the title of the next.
            if index > 0 && !table.title.is_empty() && table.header != text.tables[0].header {
                return Err(at(
                    table.line() - 1,
                    format!("expected {}, not {}", DIALECT.forms, Quoted(&table.title)),
                ));
            }
            let [name, cost] = columns(table)?;
            for (index, row) in table.rows().enumerate() {
                let (line, name) = (table.line_of(index), text.words.text(row[name]));
                let (name, cost) =
                    (name.trim_end_matches([':', '=']), reals.read(row[cost], line)?);
                if let Some(earlier) =
                    costs.insert(name.to_lowercase(), cost).filter(|&it| it != cost)
                {
                    return Err(at(
                        line,
                        format!("{} already has the cost {earlier}", Quoted(name)),
                    ));
                }
            }
        }
        match text.last_prose {
            _ if costs.is_empty() => {
                Err(Error::in_file("", format!("there are no costs; give {}", DIALECT.forms)))
            }
            Some(line) => Err(at(
                line.number,
                format!("expected {}, not {}", DIALECT.forms, Quoted(&line.text)),
            )),
            None => Ok(costs),
        }
    })
}

/// The columns of the names and of the costs. Of more than two, the header must say which.
fn columns(table: &Table) -> Result<[usize; 2]> {
    let is_cost = |&column: &usize| COSTS.contains(&table.header[column].as_str());
    let costs: Vec<_> = (0..table.header.len()).filter(is_cost).collect();
    let has_index = table.width > 2 && table.column_named(&[super::table::INDEX]) == Some(0);
    let name = table
        .column_named(&NAMES)
        .unwrap_or(usize::from(has_index || table.width == 2 && costs == [0]));
    let others: Vec<_> =
        (usize::from(has_index)..table.width).filter(|&column| column != name).collect();
    let cause = match (&others[..], &costs[..]) {
        (&[cost], _) | (_, &[cost]) if cost != name => return Ok([name, cost]),
        ([], _) => format!("expected {}", DIALECT.forms),
        (_, []) => {
            "the cost could be in any of several columns; give one the header 'cost'".to_owned()
        }
        _ => format!(
            "{} could each be the cost; keep one",
            listed(costs.iter().map(|&it| Quoted(&table.header[it])))
        ),
    };
    Err(at(table.line(), cause))
}
