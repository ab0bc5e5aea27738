//! The tables and findings in Markdown.

use super::findings;
use super::names::{Names, printable};
use super::tables::{self, Detail, Table};
use crate::experiment::report::Report;

pub(crate) fn markdown(report: &Report) -> String {
    let names = Names::full(report);
    let mut blocks = Vec::from_iter(report.caveat().map(|caveat| escape(&printable(&caveat))));
    blocks.extend(tables::all(report, &names, Detail::Full).iter().map(block));
    let findings = findings::all(report, &names, Detail::Full);
    if !findings.is_empty() {
        let items = findings.iter().map(|finding| format!("\n- {}", escape(finding)));
        blocks.push(format!("## Findings\n{}", items.collect::<String>()));
    }
    blocks.join("\n\n")
}

fn block(table: &Table) -> String {
    let Table { title, header, rows, text_columns, .. } = table;
    let line = |cells: &[String], row: Option<usize>| {
        let cell = |(column, cell): (usize, &String)| match row {
            Some(row) if table.is_best(row, column) => format!("**{}**", escape(cell)),
            _ => escape(cell),
        };
        format!("| {} |\n", Vec::from_iter(cells.iter().enumerate().map(cell)).join(" | "))
    };
    let rule = "|---".repeat(*text_columns) + &"|--:".repeat(header.len() - text_columns);
    let body: String = rows.iter().enumerate().map(|(row, cells)| line(cells, Some(row))).collect();
    let notes = escape(&table.notes("Bold").join(" "));
    format!("## {title}\n\n{}{rule}|\n{body}\n{notes}", line(header, None)).trim_end().to_owned()
}

fn escape(text: &str) -> String {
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
