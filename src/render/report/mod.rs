//! A report as text, Markdown, fields for programs, a plot or a page.

mod chart;
mod fields;
mod figures;
mod page;
mod plots;
mod tables;

pub(crate) use self::fields::{write_csv, write_json};
pub(crate) use self::page::page;
use self::tables::Table;
use super::table::{paragraph, table};
use crate::experiment::report::Report;

/// The tables, lined up for a terminal.
pub(crate) fn text(report: &Report) -> String {
    let block = |Table { title, header, rows, text_columns, note, .. }| {
        let lines = table(&[vec![header], rows].concat(), text_columns);
        format!("{title}\n{lines}\n{}", paragraph(&note)).trim_end().to_owned()
    };
    tables::all(report).into_iter().map(block).collect::<Vec<_>>().join("\n\n")
}

pub(crate) fn markdown(report: &Report) -> String {
    let line = |cells: &[String]| {
        let cells: Vec<String> = cells.iter().map(|cell| escape_markdown(cell)).collect();
        format!("| {} |\n", cells.join(" | "))
    };
    let block = |Table { title, header, rows, text_columns, note, .. }| {
        let rule = "|---".repeat(text_columns) + &"|--:".repeat(header.len() - text_columns);
        let body: String = rows.iter().map(|row| line(row)).collect();
        format!("## {title}\n\n{}{rule}|\n{body}\n{note}", line(&header)).trim_end().to_owned()
    };
    tables::all(report).into_iter().map(block).collect::<Vec<_>>().join("\n\n")
}

/// The one plot that sums the report up, with its legend, as an SVG file.
pub(crate) fn plot(report: &Report) -> String {
    plots::overview(report, report.measure).svg_with_legend()
}

fn escape_markdown(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        match character {
            '<' => escaped.push_str("&lt;"),
            '&' => escaped.push_str("&amp;"),
            '\\' | '`' | '*' | '_' | '[' | '|' | '~' | '$' => escaped.extend(['\\', character]),
            _ => escaped.push(character),
        }
    }
    escaped
}
