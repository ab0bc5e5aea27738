//! Values that have names: tables under a header, `row 1, column 3`, `q[0] = 2`, and SAT models.

use super::HALF_A_SQUARE;
use crate::formats::queens::block::Spelling;
use crate::formats::queens::marks::Cell;
use crate::formats::tokens::{self, Kind, Token, contents, is_bar, tokens};

const ROW: [&str; 3] = ["row", "rows", "y"];
const COLUMN: [&str; 5] = ["column", "columns", "col", "cols", "x"];

/// Which fields of a line hold a queen's row and column.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Header {
    row: usize,
    column: usize,
    fields: usize,
    /// `None` where spaces part the fields.
    delimiter: Option<char>,
}

fn fields(line: &str, delimiter: Option<char>) -> Vec<Vec<Token<'_>>> {
    match delimiter {
        Some(delimiter) => tokens::fields(line, delimiter).map(tokens).collect(),
        None => contents(&tokens(line)).map(|&token| vec![token]).collect(),
    }
}

impl Header {
    /// The header on a line that names a row and a column.
    pub(super) fn of(line: &str) -> Option<Self> {
        let bar = line.chars().find(|&character| is_bar(character));
        let delimiter =
            ['\t', ';'].into_iter().chain(bar).chain([',']).find(|&it| line.contains(it));
        let fields = fields(line, delimiter);
        let find = |names: &[&str]| {
            fields.iter().position(|field| {
                field.iter().any(|word| word.is_one_of(names))
                    && field.iter().all(|word| word.number().is_none())
            })
        };
        let (row, column, fields) = (find(&ROW)?, find(&COLUMN)?, fields.len());
        let is_sentence = line.contains('(') || delimiter.is_none() && fields > 3;
        (row != column && !is_sentence).then_some(Self { row, column, fields, delimiter })
    }

    pub(super) fn spelling(&self) -> Spelling {
        Spelling::Named { is_column_first: self.column < self.row }
    }

    /// The character between the two numbers, if a line holds nothing else.
    pub(super) fn plain_separator(&self) -> Option<char> {
        (self.fields == 2).then_some(self.delimiter.unwrap_or(' '))
    }

    /// The two numbers of a line in their order, or `None` if it is no line of this table.
    pub(super) fn read(&self, line: &str) -> Option<Result<[Cell; 2], String>> {
        let fields = fields(line, self.delimiter);
        // pandas prints an index that has no name.
        let has_index = self.delimiter.is_none() && fields.len() == self.fields + 1;
        let fields = &fields[usize::from(has_index)..];
        if fields.iter().skip(self.fields).any(|surplus| !surplus.is_empty()) {
            return None;
        }
        let number = |at: usize| match fields.get(at).map_or(&[][..], Vec::as_slice) {
            [] => Err(HALF_A_SQUARE.to_owned()),
            [Token { kind: Kind::Number(number), .. }] => Ok(*number),
            field => {
                let wrong = field.iter().find(|token| token.is_word()).unwrap_or(&field[0]);
                Err(wrong.is_not("one whole number from 0 in each cell"))
            }
        };
        match [self.row.min(self.column), self.row.max(self.column)].map(number) {
            [Ok(first), Ok(second)] => Some(Ok([first, second])),
            [Ok(_), Err(cause)] | [Err(cause), Ok(_)] => Some(Err(cause)),
            [Err(_), Err(_)] => None,
        }
    }
}

/// The numbers, two for each queen, of a line that says what each of them is.
pub(super) fn pairs(tokens: &[Token]) -> Option<(Spelling, Vec<Cell>)> {
    match squares(tokens) {
        Some(cells) => Some((Spelling::Named { is_column_first: false }, cells)),
        None => Some((Spelling::Entries, entries(tokens)?)),
    }
}

/// The rows and columns, in turn, of `{"row": 1, "col": 3}` or `a queen on row 1, column 3`.
fn squares(tokens: &[Token]) -> Option<Vec<Cell>> {
    tokens.iter().find(|token| token.is_word())?;
    let named = |names: &[&str]| -> Vec<Cell> {
        let pairs = contents(tokens).zip(contents(tokens).skip(1));
        pairs.filter(|(name, _)| name.is_one_of(names)).filter_map(|(_, it)| it.number()).collect()
    };
    let (rows, columns) = (named(&ROW), named(&COLUMN));
    let numbers = tokens.iter().filter_map(Token::number).count();
    // Each queen may have a number of her own.
    let is_all = !rows.is_empty() && rows.len() == columns.len() && numbers <= 3 * rows.len();
    is_all.then(|| rows.into_iter().zip(columns).flat_map(<[Cell; 2]>::from).collect())
}

/// The indices and values, in turn, of `{0: 2, 1: 0}`, `x0 = 2`, `q[0] = 2` or `Queen 0: 2`.
fn entries(tokens: &[Token]) -> Option<Vec<Cell>> {
    let is_label = |token: &Token| token.kind == Kind::Label;
    tokens.iter().find(|token| is_label(token))?;
    let list = tokens.array_windows().position(|[a, b]| is_label(a) && b.kind == Kind::Open);
    let tokens = &tokens[list.map_or(0, |label| label + 1)..];
    let tokens: Vec<_> = tokens.iter().filter(|it| it.is_content() || is_label(it)).collect();
    let (mut cells, mut rest) = (Vec::new(), &tokens[..]);
    while let [name, next, after @ ..] = rest {
        let stem = name.text.trim_end_matches(|c: char| c.is_ascii_digit());
        rest = match name.text[stem.len()..].parse::<u32>() {
            Ok(index) if is_label(next) => {
                cells.extend([index, after.first()?.number()?]);
                &after[1..]
            }
            // The name of the whole list.
            Err(_) if is_label(next) && cells.is_empty() => after,
            _ if name.is_word() && next.is_content() => &rest[1..],
            _ => return None,
        };
    }
    (rest.is_empty() && !cells.is_empty()).then_some(cells)
}

/// The truth values of `v -1 2 -3 0`, whose first variable must be `next`.
pub(super) fn dimacs(tokens: &[Token], next: usize) -> Option<Vec<Cell>> {
    let mut literals = tokens;
    let is_marked = tokens.len() > 1 && tokens[0].text == "v";
    if is_marked {
        literals.split_off_first();
    }
    if literals.last()?.text == "0" {
        literals.split_off_last();
    }
    let truth = |(literal, variable): (&Token, usize)| {
        let literal: i64 = literal.text.parse().ok()?;
        (literal.unsigned_abs() == variable as u64).then_some(Cell::from(literal > 0))
    };
    let truths: Vec<Cell> = literals.iter().zip(next..).map(truth).collect::<Option<_>>()?;
    (is_marked || truths.len() >= 4 && truths.contains(&0)).then_some(truths)
}
