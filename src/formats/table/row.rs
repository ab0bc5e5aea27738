//! A bare row: cells between spaces or delimiters, perhaps after a label.

use super::Dialect;
use super::tokens::{Kind, Token, is_bar, is_delimiter, is_lost, is_number, is_space};

/// Ends a row within a line.
pub(super) const BREAK: Token = Token { kind: Kind::Delimiter, text: "/", is_call: false };
const EMPTY: Token = Token { kind: Kind::Delimiter, text: "", is_call: false };

/// A label such as `Solution 1:`, `q =` or `1)`, and the rest of the line. R's `[1,]` is left out.
pub(super) fn split_label(line: &str) -> (&str, &str) {
    let indexed = line.trim_start().strip_prefix('[').and_then(|rest| rest.split_once(",] "));
    if let Some((_, row)) = indexed.filter(|(index, _)| is_number(index)) {
        return ("", row);
    }
    let after_number = line.trim_start().trim_start_matches(|it: char| it.is_ascii_digit());
    let is_numbered = after_number.len() < line.trim_start().len()
        && (after_number.starts_with(") ")
            || after_number.strip_prefix(". ").is_some_and(|rest| !rest.contains('.')));
    match line.rfind([':', '=']) {
        Some(sign) => line.split_at(sign + 1),
        None if is_numbered => line.split_at(line.len() - after_number.len() + 1),
        None => ("", line),
    }
}

/// The delimiter of a line: that between its cells, or else that which ends it.
pub(super) fn delimiter(line: &str) -> Option<char> {
    let strongest = |text: &str| {
        let unquoted = text.split('"').step_by(2).flat_map(str::chars);
        unquoted.filter(|&it| is_delimiter(it)).max_by_key(|&it| ",;\t".find(it).unwrap_or(2))
    };
    strongest(line.trim_matches(|it: char| is_delimiter(it) || it == ' '))
        .or_else(|| strongest(line))
}

/// The fields between a line's delimiters, or else between its spaces. Quotes hold a field together.
pub(super) fn fields(line: &str) -> Vec<&str> {
    let delimiter = delimiter(line);
    let line = match delimiter {
        Some(bar) if is_bar(bar) => {
            let line = line.trim_matches(' ');
            let line = line.strip_prefix(is_bar).unwrap_or(line);
            line.strip_suffix(is_bar).unwrap_or(line)
        }
        _ => line,
    };
    let mut is_quoted = false;
    let is_end = |character: char| {
        is_quoted ^= character == '"';
        !is_quoted
            && match delimiter {
                Some(bar) if is_bar(bar) => is_bar(character),
                Some(delimiter) => character == delimiter,
                None => character.is_whitespace(),
            }
    };
    let fields = line.split(is_end).filter(|field| delimiter.is_some() || !field.is_empty());
    fields.map(|field| field.trim_matches(is_space)).collect()
}

/// A token for each cell of a line, and a [`BREAK`] between its rows.
pub(super) fn cells<'a>(line: &'a str, dialect: &Dialect) -> Vec<Token<'a>> {
    let fields: Vec<_> = fields(line).into_iter().map(|field| values(field, dialect)).collect();
    let crowded = fields.iter().filter(|values| values.len() > 1).count();
    let holds_rows = crowded > 1 && delimiter(line) == Some(';');
    let mut cells = if holds_rows { fields.join(&BREAK) } else { fields.concat() };
    // Where spaces part the cells, a delimiter at either end is only a border.
    if crowded > 0 && !cells.contains(&BREAK) {
        cells.pop_if(|last| *last == EMPTY);
        cells.drain(..cells.iter().take_while(|&&cell| cell == EMPTY).count());
    }
    cells
}

/// The values of a field, or the field as one word if it holds anything else.
fn values<'a>(field: &'a str, dialect: &Dialect) -> Vec<Token<'a>> {
    let whole = if field.is_empty() { EMPTY } else { Token::word(field, dialect) };
    if whole == EMPTY || whole.kind == Kind::Value {
        return vec![whole];
    }
    let mut values = Vec::new();
    for word in field.split(|it| is_space(it) || is_delimiter(it)).filter(|it| !it.is_empty()) {
        match Token::word(word, dialect) {
            token if token.kind == Kind::Value => values.push(token),
            _ => {
                let parts = word.split('/').flat_map(|part| [BREAK, Token::word(part, dialect)]);
                values.extend(parts.skip(1).filter(|token| !token.text.is_empty()));
            }
        }
    }
    let is_values = values.iter().all(|&token| token.kind == Kind::Value || token == BREAK);
    if is_values && !dialect.has_names() { values } else { vec![whole] }
}

/// A row has no words. A letter may stand among its values, as a label or a slip.
pub(super) fn is_row(cells: &[Token]) -> bool {
    let count = |kind| cells.iter().filter(|cell| cell.kind == kind).count();
    count(Kind::Word) == 0 && count(Kind::Value) >= count(Kind::Sign).max(1)
}

pub(super) fn has_number(cells: &[Token]) -> bool {
    cells.iter().any(|cell| is_number(cell.text))
}

/// Whether a row such as `x,y` or `V1 V2 V3` would be a header, if numbers followed it.
pub(super) fn may_be_header(cells: &[Token]) -> bool {
    let names = || cells.iter().map(|cell| cell.text).filter(|name| !name.is_empty());
    let stem = |name: &str| name.trim_end_matches(|it: char| it.is_ascii_digit()).to_owned();
    names().all(|name| name.starts_with(|it: char| it.is_ascii_alphabetic()) && !is_lost(name))
        && (names().all(|name| name.len() == 1)
            || names().zip(names().skip(1)).all(|(a, b)| stem(a) == stem(b) && a != b))
        && names().all(|name| stem(name).len() == 1)
}

/// The sides that `3x4` gives, or `8 x 8`.
pub(super) fn size(line: &str) -> Option<[u32; 2]> {
    let (first, second) = line.trim().split_once(['x', 'X', '×'])?;
    let sides: [u32; 2] = [first.trim().parse().ok()?, second.trim().parse().ok()?];
    // `3 x 1` and `3x1` are rows of a puzzle.
    let is_size = sides[0] == sides[1] || !first.ends_with(' ') && sides[0].min(sides[1]) > 1;
    (is_size && sides[0] > 1).then_some(sides)
}
