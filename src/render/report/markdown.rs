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

fn block(Table { title, header, rows, text_columns, notes }: &Table) -> String {
    let rule = "|---".repeat(*text_columns) + &"|--:".repeat(header.len() - text_columns);
    let body: String = rows.iter().map(|row| line(row)).collect();
    let notes = escape(&notes.join(" "));
    format!("## {title}\n\n{}{rule}|\n{body}\n{notes}", line(header)).trim_end().to_owned()
}

fn line(cells: &[String]) -> String {
    let cells: Vec<String> = cells.iter().map(|cell| escape(cell)).collect();
    format!("| {} |\n", cells.join(" | "))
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
