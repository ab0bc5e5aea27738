//! The tables in LaTeX, which needs no package for them.

use super::names::{Names, printable};
use super::tables::{self, Detail, Table};
use crate::experiment::report::Report;

/// About as many letters as the text of a page is wide. Further columns go into a further block.
const WIDTH: usize = 74;
/// A float cannot be broken, so a longer table is several.
const MOST_ROWS: usize = 40;

pub(super) fn latex(report: &Report) -> String {
    let names = Names::short(report);
    let preface = [names.shared.clone(), printable(&report.caveat().unwrap_or_default())];
    let mut floats = Vec::new();
    for table in tables::all(report, &names, Detail::Terminal) {
        let sentences = [table.title.clone() + "."].into_iter().chain(table.notes("Bold"));
        let caption = Vec::from_iter(sentences.chain(preface.clone())).join(" ");
        for columns in blocks(&table) {
            for first in (0..table.rows.len()).step_by(MOST_ROWS) {
                floats.push(float(&table, &columns, first, caption.trim()));
            }
        }
    }
    floats.join("\n")
}

/// The columns of each block. All begin with those of text.
fn blocks(table: &Table) -> Vec<Vec<usize>> {
    let width = |&column: &usize| {
        let cells = table.rows.iter().chain([&table.header]).map(|row| &row[column]);
        2 + cells.map(|cell| cell.chars().count()).max().unwrap_or(0)
    };
    let mut blocks: Vec<Vec<usize>> = Vec::new();
    for column in table.text_columns..table.header.len() {
        match blocks.last_mut() {
            Some(block) if block.iter().chain([&column]).map(width).sum::<usize>() <= WIDTH => {
                block.push(column);
            }
            _ => blocks.push((0..table.text_columns).chain([column]).collect()),
        }
    }
    blocks
}

fn float(table: &Table, columns: &[usize], first_row: usize, caption: &str) -> String {
    let line = |cells: &[String], row: Option<usize>| {
        let cell = |&column: &usize| match row.is_some_and(|row| table.is_best(row, column)) {
            true => format!("\\textbf{{{}}}", escape(&cells[column])),
            false => escape(&cells[column]),
        };
        Vec::from_iter(columns.iter().map(cell)).join(" & ") + " \\\\\n"
    };
    let side = |&column: &usize| if column < table.text_columns { 'l' } else { 'r' };
    let sides = String::from_iter(columns.iter().map(side));
    let rows = table.rows.iter().enumerate().skip(first_row).take(MOST_ROWS);
    let body: String = rows.map(|(row, cells)| line(cells, Some(row))).collect();
    format!(
        "\\begin{{table}}[htbp]\n\\centering\\small\n\\caption{{{}}}\n\\medskip\n\
         \\begin{{tabular}}{{{sides}}}\n\\hline\n{}\\hline\n{body}\\hline\n\\end{{tabular}}\n\
         \\end{{table}}\n",
        escape(caption),
        line(&table.header, None),
    )
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        match character {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => escaped.extend(['\\', character]),
            // These would be read as part of the `\\` before them.
            '[' | '*' => escaped.extend(['{', character, '}']),
            // These would join the character before them in a ligature.
            '-' | '`' if escaped.ends_with(['-', '!', '?', '`']) => {
                escaped.extend(['{', '}', character]);
            }
            '\\' => escaped += r"\textbackslash{}",
            '^' => escaped += r"\textasciicircum{}",
            '~' => escaped += r"\textasciitilde{}",
            '<' => escaped += r"\textless{}",
            '>' => escaped += r"\textgreater{}",
            '|' => escaped += r"\textbar{}",
            '–' => escaped += "--",
            'µ' => escaped += r"$\mu$",
            '∞' => escaped += r"$\infty$",
            '≈' => escaped += r"$\approx$",
            '\u{fffd}' => escaped.push('?'),
            _ => escaped.push(character),
        }
    }
    escaped
}
