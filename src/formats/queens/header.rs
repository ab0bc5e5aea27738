//! Values that have names: tables under a header, `row 1, column 3`, `q[0] = 2`, and SAT models.

use super::marks::Cell;
use crate::formats::tokens::{Kind, Token, is_bar, tokens};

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
    let Some(delimiter) = delimiter else {
        return tokens(line).into_iter().filter(Token::is_content).map(|it| vec![it]).collect();
    };
    let mut is_quoted = false;
    let ends_field = |character| {
        is_quoted ^= character == '"';
        character == delimiter && !is_quoted
    };
    line.split(ends_field).map(tokens).collect()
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
        let (row, column) = (find(&ROW)?, find(&COLUMN)?);
        let is_sentence = line.contains('(') || delimiter.is_none() && fields.len() > 3;
        (row != column && !is_sentence).then_some(Self {
            row,
            column,
            fields: fields.len(),
            delimiter,
        })
    }

    pub(super) fn is_column_first(&self) -> bool {
        self.column < self.row
    }

    /// The character between the two numbers, if a line holds nothing else.
    pub(super) fn plain_separator(&self) -> Option<char> {
        (self.fields == 2).then_some(self.delimiter.unwrap_or(' '))
    }

    /// The two numbers of a line in their order, or `None` if it is no line of this table.
    pub(super) fn read(&self, line: &str) -> Option<Result<[Cell; 2], String>> {
        let fields = fields(line, self.delimiter);
        // pandas prints an index that has no name.
        let index = usize::from(self.delimiter.is_none() && fields.len() == self.fields + 1);
        let field = |at: usize| fields.get(index + at).map_or(&[][..], Vec::as_slice);
        let slots = [field(self.row.min(self.column)), field(self.row.max(self.column))];
        let is_number = |slot: &&[Token]| matches!(slot, [only] if only.number().is_some());
        let has_more = fields.iter().skip(index + self.fields).any(|field| !field.is_empty());
        if has_more || !slots.iter().any(is_number) {
            return None;
        }
        let number = |slot: &[Token]| match slot {
            [Token { kind: Kind::Number(number), .. }] => Ok(*number),
            [] => Err("a square needs both a row and a column".to_owned()),
            [first, ..] => Err(slot
                .iter()
                .find(|it| it.is_word())
                .unwrap_or(first)
                .is_not("one whole number from 0 in each cell")),
        };
        Some(number(slots[0]).and_then(|first| Ok([first, number(slots[1])?])))
    }
}

/// The rows and columns, in turn, of `{"row": 1, "col": 3}` or `a queen on row 1, column 3`.
pub(super) fn named_squares(tokens: &[Token]) -> Option<Vec<Cell>> {
    tokens.iter().find(|token| token.is_word())?;
    let content: Vec<_> = tokens.iter().filter(|token| token.is_content()).collect();
    let named = |names: &[&str]| -> Vec<Cell> {
        let pairs = content.windows(2).filter(|pair| pair[0].is_one_of(names));
        pairs.filter_map(|pair| pair[1].number()).collect()
    };
    let (rows, columns) = (named(&ROW), named(&COLUMN));
    let numbers = tokens.iter().filter_map(Token::number).count();
    // Each queen may have a number of her own.
    let is_all = !rows.is_empty() && rows.len() == columns.len() && numbers <= 3 * rows.len();
    is_all.then(|| rows.into_iter().zip(columns).flat_map(<[Cell; 2]>::from).collect())
}

/// The indices and values, in turn, of `{0: 2, 1: 0}`, `x0 = 2`, `q[0] = 2` or `Queen 0: 2`.
pub(super) fn entries(tokens: &[Token]) -> Option<Vec<Cell>> {
    tokens.iter().find(|token| token.kind == Kind::Label)?;
    let list =
        tokens.windows(2).position(|it| (it[0].kind, it[1].kind) == (Kind::Label, Kind::Open));
    let tokens = &tokens[list.map_or(0, |label| label + 1)..];
    let content: Vec<_> =
        tokens.iter().filter(|it| it.is_content() || it.kind == Kind::Label).collect();
    let index_in = |name: &str| {
        name[name.trim_end_matches(|c: char| c.is_ascii_digit()).len()..].parse::<u32>().ok()
    };
    let (mut cells, mut rest) = (Vec::new(), &content[..]);
    while let [first, others @ ..] = rest {
        rest = match others {
            [label, value, others @ ..]
                if label.kind == Kind::Label
                    && value.number().is_some()
                    && index_in(first.text).is_some() =>
            {
                cells.extend([index_in(first.text)?, value.number()?]);
                others
            }
            // The name of the whole list.
            [label, others @ ..]
                if label.kind == Kind::Label
                    && cells.is_empty()
                    && index_in(first.text).is_none() =>
            {
                others
            }
            [next, ..] if first.is_word() && next.is_content() => others,
            _ => return None,
        };
    }
    (!cells.is_empty()).then_some(cells)
}

/// The truth values of `v -1 2 -3 0`, whose first variable must be `next`.
pub(super) fn dimacs(tokens: &[Token], next: usize) -> Option<Vec<Cell>> {
    let (is_marked, literals) = match tokens {
        [first, rest @ ..] if first.text == "v" => (true, rest),
        _ => (false, tokens),
    };
    let literals = match literals {
        [rest @ .., last] if last.text == "0" => rest,
        _ => literals,
    };
    let truth = |(literal, variable): (&Token, usize)| {
        let literal: i64 = literal.text.parse().ok()?;
        (literal.unsigned_abs() == variable as u64).then_some(Cell::from(literal > 0))
    };
    let truths: Vec<Cell> = literals.iter().zip(next..).map(truth).collect::<Option<_>>()?;
    let is_model = is_marked && tokens.len() > 1 || truths.len() >= 4 && truths.contains(&0);
    is_model.then_some(truths)
}
