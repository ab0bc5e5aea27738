//! Tables of text that fit a terminal.

use std::ops::Range;

use textwrap::core::display_width;

use super::wrapping::{terminal_width, wrap};

const GAP: &str = "  ";

/// Text wrapped narrower than this is harder to read than a table in two blocks.
const NARROWEST_TEXT: usize = 18;

/// The first `text_columns` are set to the left, and the rest, which hold numbers, to the right.
///
/// Text wraps to fit the terminal. A number is never broken: the columns that find no room go into
/// a further block, which repeats the text columns.
pub(crate) fn table(rows: &[Vec<String>], text_columns: usize) -> String {
    table_within(rows, text_columns, terminal_width())
}

fn table_within(rows: &[Vec<String>], text_columns: usize, room: usize) -> String {
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let widest = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell| display_width(cell)).max()
    };
    let mut widths: Vec<usize> = (0..columns).filter_map(widest).collect();
    let text_columns = text_columns.min(columns);
    let least: Vec<_> = (0..text_columns).map(|at| least_width(rows, at, widths[at])).collect();
    let blocks = split_numbers(&widths, &least, room);
    let numbers = blocks.iter().map(|block| span(&widths[block.clone()])).max().unwrap_or(0);
    let room = room.saturating_add(GAP.len()).saturating_sub(numbers);
    narrow(&mut widths[..text_columns], &least, room);
    narrow(&mut widths[..text_columns], &vec![NARROWEST_TEXT / 2; text_columns], room);

    let block = |numbers: Range<usize>| {
        let shown: Vec<Column> = (0..text_columns)
            .chain(numbers)
            .map(|index| Column { index, width: widths[index], is_text: index < text_columns })
            .collect();
        rows.iter().flat_map(|row| lines(row, &shown)).collect::<Vec<_>>().join("\n")
    };
    blocks.into_iter().map(block).collect::<Vec<_>>().join("\n\n")
}

struct Column {
    index: usize,
    width: usize,
    is_text: bool,
}

/// The room that columns take, with a gap after each.
fn span(widths: &[usize]) -> usize {
    widths.iter().map(|width| width + GAP.len()).sum()
}

/// How narrow a text column may get. One of a few words takes them one a line.
fn least_width(rows: &[Vec<String>], column: usize, width: usize) -> usize {
    let cells = rows.iter().filter_map(|row| row.get(column));
    let longest_word = |cell: &String| {
        let indent = cell.len() - cell.trim_start().len();
        cell.split(' ').map(|word| indent + display_width(word)).max()
    };
    if width > NARROWEST_TEXT {
        NARROWEST_TEXT
    } else {
        cells.filter_map(longest_word).max().unwrap_or(0)
    }
}

/// Cuts the number columns into blocks that each fit beside text columns of these widths.
fn split_numbers(widths: &[usize], text: &[usize], room: usize) -> Vec<Range<usize>> {
    let text_columns = text.len();
    let mut blocks = Vec::new();
    let mut first = text_columns;
    for column in text_columns + 1..widths.len() {
        if span(text) + span(&widths[first..=column]) - GAP.len() > room {
            blocks.push(first..column);
            first = column;
        }
    }
    blocks.push(first..widths.len());
    blocks
}

/// Takes from the widest columns until all fit, or none is above its `least` width.
fn narrow(widths: &mut [usize], least: &[usize], room: usize) {
    while span(widths) > room
        && let Some(widest) =
            (0..widths.len()).filter(|&at| widths[at] > least[at]).max_by_key(|&at| widths[at])
    {
        widths[widest] -= 1;
    }
}

fn lines(row: &[String], columns: &[Column]) -> Vec<String> {
    let cell = |column: &Column| wrap(row.get(column.index).map_or("", |cell| cell), column.width);
    let cells: Vec<_> = columns.iter().map(cell).collect();
    let line = |depth: usize| {
        let mut line = String::new();
        for (column, cell) in columns.iter().zip(&cells) {
            let text = cell.get(depth).map_or("", |text| text);
            let padding = " ".repeat(column.width.saturating_sub(display_width(text)));
            line.extend(if column.is_text { [text, &padding, GAP] } else { [&padding, text, GAP] });
        }
        line.trim_end().to_owned()
    };
    (0..cells.iter().map(Vec::len).max().unwrap_or(1)).map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows() -> Vec<Vec<String>> {
        let rows = [
            ["strategy", "runs", "evaluations", "time"],
            ["annealing:start=random,cooling=0.99", "1,000", "123,456,789", "1.5 ms"],
            ["探索", "20", "7", "12 µs"],
        ];
        rows.map(|row| row.map(str::to_owned).to_vec()).to_vec()
    }

    #[test]
    fn a_name_wraps_between_its_keys_and_wide_letters_line_up() {
        let expected = "\
strategy                  runs  evaluations    time
annealing:start=random,  1,000  123,456,789  1.5 ms
cooling=0.99
探索                        20            7   12 µs";
        assert_eq!(table_within(&rows(), 1, 51), expected);
    }

    #[test]
    fn at_any_width_every_line_fits_and_every_number_is_whole() {
        for room in 24..70 {
            let text = table_within(&rows(), 1, room);
            assert!(text.lines().all(|line| display_width(line) <= room), "{room}:\n{text}");
            assert!(rows().iter().flat_map(|row| &row[1..]).all(|cell| text.contains(cell)));
        }
    }
}
