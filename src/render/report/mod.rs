//! A report as text, Markdown, fields for programs, plots or a page.

mod fields;
mod findings;
mod names;
mod numbers;
mod page;
mod plots;
mod svg;
mod tables;

pub(crate) use self::fields::{write_csv, write_json};
use self::names::Names;
pub(crate) use self::names::shortened;
pub(crate) use self::page::page;
pub(crate) use self::plots::{MOST_PLOTTED, figures, plot};
use self::tables::{Detail, Table};
use super::table::{paragraph, table};
use crate::experiment::report::Report;

/// With more subjects than this, text leaves each one's finding to the tables.
const MOST_FINDINGS: usize = 12;

/// The tables and findings, fitted to a terminal.
pub(crate) fn text(report: &Report) -> String {
    for_terminal(report, Detail::Terminal)
}

/// As [`text`], but shorter: for the end of a batch.
pub(crate) fn summary(report: &Report) -> String {
    for_terminal(report, Detail::Summary)
}

fn for_terminal(report: &Report, detail: Detail) -> String {
    let names = Names::short(report);
    let block = |Table { title, header, rows, text_columns, notes }| {
        let lines = [paragraph(&title), table(&[vec![header], rows].concat(), text_columns)];
        lines
            .into_iter()
            .chain(notes.iter().map(|note| paragraph(note)))
            .collect::<Vec<_>>()
            .join("\n")
    };
    let mut blocks = vec![paragraph(&names.shared)];
    blocks.extend(tables::all(report, &names, detail).into_iter().map(block));
    blocks.extend(sentences(report, &names, detail).iter().map(|sentence| paragraph(sentence)));
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n")
}

pub(crate) fn markdown(report: &Report) -> String {
    let line = |cells: &[String]| {
        let cells: Vec<String> = cells.iter().map(|cell| escape_markdown(cell)).collect();
        format!("| {} |\n", cells.join(" | "))
    };
    let block = |Table { title, header, rows, text_columns, notes }| {
        let rule = "|---".repeat(text_columns) + &"|--:".repeat(header.len() - text_columns);
        let body: String = rows.iter().map(|row| line(row)).collect();
        let notes = escape_markdown(&notes.join(" "));
        format!("## {title}\n\n{}{rule}|\n{body}\n{notes}", line(&header)).trim_end().to_owned()
    };
    let names = Names::full(report);
    let mut blocks: Vec<_> =
        tables::all(report, &names, Detail::Full).into_iter().map(block).collect();
    let sentences = sentences(report, &names, Detail::Full);
    if !sentences.is_empty() {
        let items = sentences.iter().map(|sentence| format!("\n- {}", escape_markdown(sentence)));
        blocks.push(format!("## Findings\n{}", items.collect::<String>()));
    }
    blocks.join("\n\n")
}

/// The findings, and then the warnings.
fn sentences(report: &Report, names: &Names, detail: Detail) -> Vec<String> {
    let most = if detail == Detail::Summary { 1 } else { MOST_FINDINGS };
    let mut sentences = Vec::new();
    if report.sections.len() <= most {
        for section in report.sections.iter().filter(|section| section.rows.len() > 1) {
            let finding = findings::of_section(section, names, names).plain();
            sentences.push(format!("On {}: {finding}", names.subject(&section.subject)));
        }
    }
    sentences.extend(findings::of_report(report, names).map(|finding| finding.plain()));
    sentences.extend(findings::warnings(report, names).iter().map(|it| format!("Warning: {it}")));
    sentences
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
