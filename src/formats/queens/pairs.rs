//! Squares one by one: (row, column) pairs, tables with a header, and chess squares.

use super::ReadBoard;
use super::list::{Extremes, has_label};
use super::tokens::{Place, Refusal, Syntax, Token, Visited, glance, scan};
use crate::files::Source;
use crate::machine::memory;
use crate::queens::Square;
use crate::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Form {
    /// `a8 b4`. Rank 1 is the bottom row.
    Chess,
    /// `(0, 0), (4, 1)`
    Bracketed,
    OneALine,
    /// `0,0 4,1`
    Running,
    Table(Header),
}

/// Which cells of a line hold what.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Header {
    row: usize,
    column: usize,
    /// `None` where spaces part the cells.
    delimiter: Option<u8>,
}

impl Form {
    /// The form under a line that names a row and a column.
    pub(super) fn of_header(line: &str) -> Option<Self> {
        let delimiter =
            [b'\t', b';', b'|', b','].into_iter().find(|byte| line.as_bytes().contains(byte));
        let (mut row, mut column, mut ordinal, mut is_prose) = (None, None, 0, line.contains('('));
        glance(line, Syntax { delimiter, ..Syntax::PLAIN }, |token, place| {
            let cell = if delimiter.is_some() { place.cell } else { ordinal };
            ordinal += 1;
            match token {
                Token::Word(word) => match word.to_lowercase().as_str() {
                    "row" | "rows" | "y" => row = row.or(Some(cell)),
                    "column" | "columns" | "col" | "x" => column = column.or(Some(cell)),
                    _ => is_prose |= delimiter.is_none(),
                },
                _ => is_prose |= delimiter.is_none(),
            }
        });
        (row != column && !is_prose).then_some(Self::Table(Header {
            row: row?,
            column: column?,
            delimiter,
        }))
    }
}

/// The column and the rank of `b4`, `Qb4` or `♛b4`.
pub(super) fn chess_square(word: &str) -> Option<(u32, u32)> {
    let letters = word.trim_end_matches(|c: char| c.is_ascii_digit());
    let file = match letters.to_lowercase().chars().collect::<Vec<_>>()[..] {
        [file] | ['q' | '♛' | '♕', file] if file.is_ascii_lowercase() => file,
        _ => return None,
    };
    Some((file as u32 - 'a' as u32, word[letters.len()..].parse().ok()?))
}

/// Shows `visit` each square as (row, column, line). For chess squares the row is the rank.
fn each_square(
    source: &mut Source,
    form: Form,
    mut visit: impl FnMut(u32, u32, u64) -> Visited,
) -> Result<()> {
    let delimiter = if let Form::Table(header) = form { header.delimiter } else { None };
    let mut in_label = !matches!(form, Form::Table(_))
        && has_label(source.peek()?.lines().next().unwrap_or_default());
    let mut pair = Pair::default();
    scan(source, Syntax { delimiter, ..Syntax::PLAIN }, |token, place| {
        if in_label {
            in_label = token != Token::Label;
            return Ok(());
        }
        match pair.take(form, token, place)? {
            Some((row, column)) => visit(row, column, place.line),
            None => Ok(()),
        }
    })
}

/// The square that is being read.
#[derive(Default)]
struct Pair {
    row: Option<u32>,
    column: Option<u32>,
    tokens_on_line: usize,
}

impl Pair {
    #[inline(always)]
    fn take(
        &mut self,
        form: Form,
        token: Token,
        place: Place,
    ) -> Result<Option<(u32, u32)>, Refusal> {
        match (form, token) {
            (Form::Bracketed, Token::Close)
            | (Form::OneALine | Form::Running | Form::Table(_), Token::LineEnd) => {
                return self.finish();
            }
            (Form::Table(header), _) => {
                let cell =
                    if header.delimiter.is_some() { place.cell } else { self.tokens_on_line };
                self.tokens_on_line += 1;
                let slot = match cell {
                    _ if cell == header.row => &mut self.row,
                    _ if cell == header.column => &mut self.column,
                    _ if header.delimiter.is_some() => return Ok(None),
                    _ => return Err(token.is_not("no more values than the header names")),
                };
                match token {
                    Token::Number(number) if slot.is_none() => *slot = Some(number),
                    _ => return Err(token.is_not("one whole number from 0 in each cell")),
                }
            }
            (_, Token::Open | Token::Close | Token::LineEnd) => {}
            (Form::Bracketed, Token::Constructor(name)) if chess_square(name).is_none() => {}
            (Form::Chess, _) => {
                let square = if let Token::Word(word) | Token::Constructor(word) = token {
                    chess_square(word)
                } else {
                    None
                };
                let (column, rank) = square.ok_or_else(|| token.is_not("a square such as b4"))?;
                return Ok(Some((rank, column)));
            }
            (Form::Bracketed, _) if place.depth == 0 => {
                return Err(token.is_not("a pair in brackets, like the first"));
            }
            (_, Token::Number(number)) if self.row.is_none() => self.row = Some(number),
            (_, Token::Number(number)) if self.column.is_none() => {
                self.column = Some(number);
                if form == Form::Running {
                    return self.finish();
                }
            }
            _ => return Err(token.is_not("a (row, column) pair of whole numbers from 0")),
        }
        Ok(None)
    }

    #[inline(always)]
    fn finish(&mut self) -> Result<Option<(u32, u32)>, Refusal> {
        match std::mem::take(self) {
            Self { row: None, column: None, .. } => Ok(None),
            Self { row: Some(row), column: Some(column), .. } => Ok(Some((row, column))),
            _ => Err("a square needs both a row and a column".to_owned().into()),
        }
    }
}

pub(super) fn squares(mut source: Source, form: Form, n: usize) -> Result<Vec<Square>> {
    let mut squares = Vec::new();
    each_square(&mut source, form, |row, column, _| {
        let square = if form == Form::Chess {
            on_chessboard(row, column, n)?
        } else {
            Square { column, row }
        };
        if square.row.max(square.column) as usize >= n {
            return Err(format!("{square} is off the board: both count from 0 to {}", n - 1).into());
        }
        Ok(memory::push(&mut squares, square)?)
    })?;
    Ok(squares)
}

fn on_chessboard(rank: u32, column: u32, n: usize) -> Result<Square, String> {
    if !(1..=n).contains(&(rank as usize)) || column as usize >= n {
        let file = char::from(b'a' + column as u8);
        return Err(format!("{file}{rank} is off a board of {n} by {n}, whose corner is a1"));
    }
    Ok(Square { column, row: n as u32 - rank })
}

pub(super) fn board(mut source: Source, form: Form) -> Result<ReadBoard> {
    let (mut rows, mut extremes) = (Vec::new(), Extremes::default());
    // While columns come in order, as in a large file they do, they need not be kept.
    let mut first = None;
    let mut out_of_order: Vec<(u32, u32, u64)> = Vec::new();
    each_square(&mut source, form, |row, column, line| {
        let first_column = *first.get_or_insert(column);
        extremes.note(row, line);
        extremes.note(column, line);
        let is_next = first_column <= 1 && column as usize == first_column as usize + rows.len();
        if form != Form::Chess && out_of_order.is_empty() && is_next {
            Ok(memory::push(&mut rows, row)?)
        } else {
            Ok(memory::push(&mut out_of_order, (row, column, line))?)
        }
    })?;

    let (file, n) = (source.name(), rows.len() + out_of_order.len());
    let base = if form == Form::Chess && n > 0 { 0 } else { extremes.base(n, file)? };
    const EMPTY: u32 = u32::MAX;
    let (in_order, skipped) = (rows.len(), first.map_or(0, |column| column.saturating_sub(base)));
    rows.iter_mut().for_each(|row| *row -= base);
    rows.resize(n, EMPTY);
    if in_order > 0 {
        rows.rotate_right(skipped as usize);
    }
    for (row, column, line) in out_of_order {
        let square = match form {
            Form::Chess => {
                on_chessboard(row, column, n).map_err(|cause| Error::at(file, line, cause))?
            }
            _ => Square { column: column - base, row: row - base },
        };
        if std::mem::replace(&mut rows[square.column as usize], square.row) != EMPTY {
            let cause =
                format!("{square} is a second queen in its column; a board has one in each");
            return Err(Error::at(file, line, cause));
        }
    }
    Ok(ReadBoard { counted_from_one: base == 1, ..ReadBoard::from_zero(rows) })
}
