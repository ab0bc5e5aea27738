//! A board drawn square by square.

use crate::files::{Source, uncommented};
use crate::machine::memory;
use crate::notation::Quoted;
use crate::queens::{Queens, Square};
use crate::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq)]
enum Mark {
    Queen,
    Blocked,
    Free,
    /// Free on a board, but in an instance it might as well mean blocked.
    Shaded,
    /// A spreadsheet's empty cell: a free square, unless the row marks those itself.
    Blank,
}

fn mark(character: char) -> Option<Mark> {
    match character.to_ascii_uppercase() {
        'Q' | 'G' | '1' | '♛' | '♕' => Some(Mark::Queen),
        'X' => Some(Mark::Blocked),
        '.' | '-' | '_' | '0' | '·' | '□' => Some(Mark::Free),
        '*' | '■' => Some(Mark::Shaded),
        _ => None,
    }
}

/// The rows that one line draws: usually one, but `[[1,0],[0,1]]`, `Q./.Q` and `["Q.",".Q"]` hold
/// several. The error is the text that is no square.
fn rows_of(line: &str) -> Result<Vec<Vec<Mark>>, String> {
    let is_wrapping = |c: char| c.is_whitespace() || "[](){}\"'".contains(c);
    let marks = |text: &str| -> Result<Vec<Mark>, String> {
        text.chars()
            .filter(|&c| !is_wrapping(c))
            .map(|c| mark(c).ok_or_else(|| c.to_string()))
            .collect()
    };
    let is_rule = line.contains('+') && line.chars().all(|c| "+-= ".contains(c));
    let line = with_plain_digits(line.trim_matches(' ').trim_start_matches("array("));
    let mut rows = Vec::new();
    for piece in line.split([']', '}', '/']).filter(|_| !is_rule) {
        let piece = piece.rsplit(['[', '{']).next().unwrap_or_default().trim_matches('|');
        let cells = piece.split([',', ';', '\t', '|']).map(marks).collect::<Result<Vec<_>, _>>()?;
        if cells.iter().any(|cell| cell.len() > 1) {
            rows.extend(cells.into_iter().filter(|cell| !cell.is_empty()));
        } else {
            let mut row: Vec<_> =
                cells.iter().map(|cell| cell.first().copied().unwrap_or(Mark::Blank)).collect();
            if row.contains(&Mark::Free) || row.contains(&Mark::Shaded) {
                row.retain(|&mark| mark != Mark::Blank);
            }
            let is_punctuation = row.len() == 1 || line.contains([']', '}']);
            if !(is_punctuation && row.iter().all(|&mark| mark == Mark::Blank)) {
                rows.push(row);
            }
        }
    }
    Ok(rows)
}

/// Rewrites `1.`, `0.0` and `1.0e+00`, as NumPy prints a matrix, as `1` and `0`.
fn with_plain_digits(line: &str) -> String {
    let is_separator = |c: char| c.is_whitespace() || ",;]".contains(c);
    let plain = |piece: &str| {
        let number = piece.trim_start_matches('[').trim_end_matches(is_separator);
        match number.parse::<f64>() {
            Ok(digit @ (0.0 | 1.0)) if number.contains(['.', 'e', 'E']) => {
                piece.replacen(number, &digit.to_string(), 1)
            }
            _ => piece.to_owned(),
        }
    };
    if line.contains(['0', '1']) {
        line.split_inclusive(is_separator).map(plain).collect()
    } else {
        line.to_owned()
    }
}

/// Whether a grid begins on the first of these (index, text) lines.
pub(super) fn begins(lines: &[(usize, &str)]) -> bool {
    let Ok(first) = rows_of(lines[0].1) else {
        // A row with a typo is a row all the same, and no title.
        let squares: Vec<_> = lines[0].1.chars().filter(|c| !" ,;\t".contains(*c)).collect();
        return squares.contains(&'.')
            && 2 * squares.iter().filter(|c| ".QqXx".contains(**c)).count() > squares.len();
    };
    let is_drawn = |row: &Vec<Mark>| row.iter().any(|&mark| mark != Mark::Blank);
    if !first.iter().any(is_drawn) {
        return false;
    }
    if !lines[0].1.contains(['0', '1']) {
        // Dashes may only underline a title. They are a row if one as wide follows.
        let is_underline = lines[0].1.trim().chars().all(|c| "-_*".contains(c));
        return !is_underline
            || lines.get(1).is_some_and(|next| {
                rows_of(next.1).is_ok_and(|rows| rows.first().map(Vec::len) == Some(first[0].len()))
            });
    }
    // Zeros and ones are rows of a list, unless they keep coming, three or more abreast.
    let rows: Vec<_> =
        lines.iter().take(3).map_while(|line| rows_of(line.1).ok()).flatten().collect();
    let is_wide = |row: &Vec<Mark>| row.iter().filter(|&&mark| mark != Mark::Blank).count() >= 3;
    rows.len() >= 2 && rows.iter().take(2).all(is_wide)
}

/// Whether a line is a spreadsheet's row of empty cells.
pub(super) fn is_empty_row(line: &str) -> bool {
    line.chars().all(|c| ",;\t\" ".contains(c))
}

#[derive(Default)]
pub(super) struct Grid {
    file: String,
    rows: Vec<Row>,
    queens: Vec<Square>,
    blocked: Vec<Square>,
    shaded_on: Option<u64>,
}

#[derive(Clone, Copy)]
struct Row {
    line: u64,
    cells: usize,
    /// The cells up to the last that is not empty.
    marked: usize,
}

pub(super) fn read(mut source: Source) -> Result<Grid> {
    let mut grid = Grid { file: source.name().to_owned(), ..Grid::default() };
    while let Some(line) = source.next_line()? {
        let rows = rows_of(uncommented(&line.text)).map_err(|found| {
            let advice = "use Q for a queen, x for blocked and . for free";
            source.fault(line.number, format!("{} is no square; {advice}", Quoted(&found)))
        })?;
        for marks in rows {
            let row = grid.rows.len() as u32;
            for (column, &mark) in (0..).zip(&marks) {
                match mark {
                    Mark::Queen => memory::push(&mut grid.queens, Square { column, row })?,
                    Mark::Blocked => memory::push(&mut grid.blocked, Square { column, row })?,
                    Mark::Shaded => grid.shaded_on = grid.shaded_on.or(Some(line.number)),
                    Mark::Free | Mark::Blank => {}
                }
            }
            let marked =
                marks.iter().rposition(|&mark| mark != Mark::Blank).map_or(0, |last| last + 1);
            memory::push(&mut grid.rows, Row { line: line.number, cells: marks.len(), marked })?;
        }
    }
    Ok(grid)
}

impl Grid {
    /// The size, if each row `fits` it.
    fn side(&self, fits: impl Fn(Row, usize) -> bool) -> Result<usize> {
        let n = self.rows.len();
        let Some(odd) = self.rows.iter().find(|&&row| !fits(row, n)) else { return Ok(n) };
        let cause = format!("this row has {} squares, but the grid has {n} rows", odd.cells);
        Err(Error::at(&self.file, odd.line, cause))
    }

    pub(super) fn into_instance(mut self) -> Result<Queens> {
        if let Some(line) = self.shaded_on {
            return Err(Error::at(
                &self.file,
                line,
                "* and ■ could mean either; use x for blocked and . for free",
            ));
        }
        // An empty row is as good a row as any, so spare ones are dropped only where it is sure
        // that the grid begins at the top.
        let begins_at_top = self.rows.first().is_some_and(|row| row.marked > 0);
        let is_spare = |row: &Row, n: usize| begins_at_top && row.marked == 0 && n > row.cells;
        while self.rows.last().is_some_and(|row| is_spare(row, self.rows.len())) {
            self.rows.pop();
        }
        Queens::new(self.side(|row, n| row.cells == n)?)?.fix(self.queens)?.block(self.blocked)
    }

    pub(super) fn into_board(mut self) -> Result<Vec<u32>> {
        while self.rows.pop_if(|row| row.marked == 0).is_some() {}
        let mut rows = vec![None; self.side(|row, n| (row.marked..=row.cells).contains(&n))?];
        for Square { column, row } in self.queens {
            if rows[column as usize].replace(row).is_some() {
                let cause = format!("column {column} has a second queen; a board has one in each");
                return Err(Error::at(&self.file, self.rows[row as usize].line, cause));
            }
        }
        let first_line = self.rows.first().map_or(1, |row| row.line);
        let lacking = |column| {
            Error::at(&self.file, first_line, format!("column {column} of the grid has no queen"))
        };
        rows.iter().enumerate().map(|(column, row)| row.ok_or_else(|| lacking(column))).collect()
    }
}
