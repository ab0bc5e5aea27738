//! The answer in a JSON object: qsolve's own file, a line of `--json`, or another program's result.
//!
//! The field that holds it is found here, and then read as any text would be.

use std::borrow::Cow;

use serde_json::{Map, Value};

use super::cell::{self, Cell};
use super::lines::{Lines, Piece};
use super::plain::Layout;
use super::scan::Scanner;
use super::{Form, Gap, PLACES, Table, VALUES};
use crate::Result;
use crate::formats::{at, write::BOARD_VERSION};
use crate::machine::memory;
use crate::run::fields::RECORD_VERSION;

/// The lists in the result of a run that are not its answer.
const OTHER_LISTS: [&str; 2] = ["curve", "entrants"];
/// A value in memory takes up to this many times the bytes of its text.
const BYTES_FOR_EACH: u64 = 32;

/// Whether an object begins here, or a list of them. `{"0": 1}` and `{"row": 1}` are named values.
pub(super) fn comes_next(text: &[u8]) -> bool {
    let line = &text[text.iter().take_while(|byte| b" \t".contains(byte)).count()..];
    let object = line.strip_prefix(b"[").map_or(line, <[u8]>::trim_ascii_start);
    let first_field = || {
        let quoted = object.strip_prefix(b"{")?.trim_ascii_start().strip_prefix(b"\"")?;
        let (name, rest) = quoted.split_at(memchr::memchr(b'"', quoted)?);
        let value = rest[1..].trim_ascii_start().strip_prefix(b":")?.trim_ascii_start();
        Some((str::from_utf8(name).ok()?, value.first()?.is_ascii_digit()))
    };
    first_field().is_some_and(|(name, holds_number)| {
        let names_value =
            name.parse::<u32>().is_ok() || PLACES.contains(&name) || VALUES.contains(&name);
        line.starts_with(b"[") || !(holds_number && names_value)
    })
}

pub(super) fn read(lines: &mut Lines, scanner: &mut Scanner) -> Result<()> {
    let line = lines.number;
    if lines.next_byte()? == Some(b'{') {
        let (object, long_lists) = object(lines)?;
        return take_object(object, long_lists, line, scanner);
    }
    let Value::Array(items) = value(lines)? else { unreachable!("a list came next") };
    let is_record =
        |item: &Value| item.as_object().is_some_and(|it| it.values().all(Value::is_number));
    if items.iter().all(is_record) {
        return take_value("", &Value::Array(items), line, scanner);
    }
    items.into_iter().try_for_each(|item| match item {
        Value::Object(object) => take_object(object, Vec::new(), line, scanner),
        other => Err(at(line, format!("expected an object in this list, but found {other}"))),
    })
}

type LongLists = Vec<(String, Vec<Cell>)>;

/// A long list of numbers may hold billions, so it is streamed. In the object it stands empty.
fn object(lines: &mut Lines) -> Result<(Map<String, Value>, LongLists)> {
    let (mut object, mut long_lists) = (Map::new(), Vec::new());
    let mut separator = lines.expect(b"{")?;
    while separator != b'}' {
        let Value::String(name) = value(lines)? else {
            return Err(at(lines.number, "expected the name of a field"));
        };
        lines.expect(b":")?;
        let is_list = lines.next_byte()? == Some(b'[');
        let head = lines.ahead()?;
        let is_long =
            head.len() > 1 << 12 && !head[1..1 << 12].iter().any(|it| b"[]{\"".contains(it));
        if is_list && is_long {
            long_lists.push((name.clone(), numbers(lines)?));
            object.insert(name, Value::Array(Vec::new()));
        } else {
            object.insert(name, value(lines)?);
        }
        separator = lines.expect(b",}")?;
    }
    Ok((object, long_lists))
}

fn numbers(lines: &mut Lines) -> Result<Vec<Cell>> {
    let mut cells = Vec::new();
    while lines.expect(b"[,]")? != b']' {
        Layout::Run { crosses_lines: true }.take_all(lines, &mut cells)?;
        let item = value(lines)?;
        let cause =
            || at(lines.number, format!("expected a whole number from 0, but found {item}"));
        memory::push(&mut cells, item.as_f64().and_then(cell::of_real).ok_or_else(cause)?)?;
    }
    Ok(cells)
}

fn value(lines: &mut Lines) -> Result<Value> {
    loop {
        let (line, text) = (lines.number, lines.ahead()?);
        let mut values = serde_json::Deserializer::from_slice(text).into_iter::<Value>();
        let (value, length, held) = (values.next(), values.byte_offset(), text.len());
        match value {
            Some(Ok(value)) => {
                lines.skip(length);
                return Ok(value);
            }
            Some(Err(cause)) if !cause.is_eof() => {
                let words = cause.to_string();
                let words = words.split(" at line ").next().unwrap_or_default();
                return Err(at(line + cause.line() as u64 - 1, format!("in JSON, {words}")));
            }
            _ => memory::check(2 * BYTES_FOR_EACH * held as u64)?,
        }
        if !lines.read_more(held)? {
            return Err(at(line, "the JSON is cut short"));
        }
    }
}

fn take_object(
    object: Map<String, Value>,
    mut long_lists: LongLists,
    line: u64,
    scanner: &mut Scanner,
) -> Result<()> {
    check_version(&object).map_err(|cause| at(line, cause))?;
    let n = object.get("n").and_then(|n| n.as_f64().or_else(|| n.as_str()?.parse().ok()));
    let (object, first) = (Value::Object(object), scanner.builder.text.tables.len());
    let (name, answer) = answer(&object, scanner).map_err(|cause| at(line, cause))?;
    match long_lists.iter().position(|(long, _)| long == name) {
        Some(index) => {
            let (_, cells) = long_lists.swap_remove(index);
            let table = Table::new(Form::Enclosed, line, cells.len(), cells);
            scanner.builder.add_table(Table { label: name.to_owned(), ..table })?;
        }
        None => take_value(name, answer, line, scanner)?,
    }
    for table in &mut scanner.builder.text.tables[first..] {
        table.stated_size = n.map(|n| n as usize);
    }
    match scanner.dialect.side_field.map(|name| (name, &object[name])) {
        Some((name, value)) if !value.is_null() => take_value(name, value, line, scanner),
        _ => Ok(()),
    }
}

fn check_version(object: &Map<String, Value>) -> Result<(), String> {
    let is_own =
        object.get("format").and_then(Value::as_str).is_none_or(|it| it.starts_with("qsolve-"));
    let newest = if object.contains_key("stop_reason") { RECORD_VERSION } else { BOARD_VERSION };
    match object.get("version").and_then(Value::as_u64) {
        Some(version) if is_own && version > newest.into() => {
            Err(format!("format version {version} needs a newer qsolve"))
        }
        _ => Ok(()),
    }
}

/// The field that has one of the dialect's names, or else the only list, at any depth.
fn answer<'a>(object: &'a Value, scanner: &Scanner) -> Result<(&'a str, &'a Value), String> {
    if columns(object).is_some() {
        return Ok(("", object));
    }
    let mut fields = Vec::new();
    gather(object, &mut fields);
    fields.retain(|(name, _)| Some(*name) != scanner.dialect.side_field);
    let is_text =
        |value: &Value| value.as_str().is_some_and(|it| !it.chars().all(char::is_alphabetic));
    let holds = |wanted: &&str| {
        fields.iter().any(|(name, it)| name == wanted && (!it.is_string() || is_text(it)))
    };
    match scanner.dialect.fields.iter().copied().find(holds) {
        Some(likeliest) => fields.retain(|(name, _)| *name == likeliest),
        None => fields.retain(|(_, value)| !value.is_string()),
    }
    match fields[..] {
        [only] => Ok(only),
        [(one, _), (other, _), ..] => {
            Err(format!("the answer could be {one:?} or {other:?}; keep only one of them"))
        }
        [] => Err("this object holds no list; --json prints one only up to N = 10,000, and -o \
                   saves any"
            .to_owned()),
    }
}

/// The lists and strings in an object, and in the objects within it.
fn gather<'a>(object: &'a Value, fields: &mut Vec<(&'a str, &'a Value)>) {
    for (name, value) in object.as_object().into_iter().flatten() {
        match value {
            _ if OTHER_LISTS.contains(&name.as_str()) => {}
            Value::Object(_) if by_index(value).is_none() => gather(value, fields),
            Value::Object(_) | Value::Array(_) | Value::String(_) => fields.push((name, value)),
            _ => {}
        }
    }
}

/// The values of an object whose names are numbers, in the order of those.
fn by_index(value: &Value) -> Option<Vec<(u32, &Value)>> {
    let entries = value.as_object()?.iter().map(|(name, value)| Some((name.parse().ok()?, value)));
    let mut entries: Vec<_> = entries.collect::<Option<_>>()?;
    entries.sort_unstable_by_key(|&(index, _)| index);
    Some(entries).filter(|entries| !entries.is_empty())
}

/// The named columns of a data frame, which pandas saves as objects, and R as a list of records.
fn columns(value: &Value) -> Option<Vec<(&str, Vec<&Value>)>> {
    let first = value.as_array().map_or(Some(value), |records| records.first())?;
    let mut names: Vec<_> = first.as_object()?.keys().map(String::as_str).collect();
    names.sort_by_key(|name| name.len());
    let column = |name| match value {
        Value::Array(records) => records.iter().map(|record| record.get(name)).collect(),
        _ => Some(by_index(&value[name])?.into_iter().map(|(_, cell)| cell).collect()),
    };
    let columns: Vec<(_, Vec<_>)> =
        names.into_iter().map(|name| Some((name, column(name)?))).collect::<Option<_>>()?;
    let is_frame = columns.iter().all(|(_, cells)| cells.len() == columns[0].1.len());
    Some(columns).filter(|columns| is_frame && !columns.is_empty())
}

fn take_value(name: &str, value: &Value, line: u64, scanner: &mut Scanner) -> Result<()> {
    let mut text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    if let Some(columns) = columns(value) {
        let names = columns.iter().map(|(name, _)| format!("\"{name} \""));
        let is_numbered = columns[0].0.parse::<u32>().is_ok();
        text = if is_numbered { String::new() } else { names.collect::<Vec<_>>().join(",") };
        for row in 0..columns[0].1.len() {
            let cells: Vec<_> = columns.iter().map(|(_, cells)| cells[row].to_string()).collect();
            text += &format!("\n{}", cells.join(","));
        }
    }
    let first = scanner.builder.text.tables.len();
    scanner.builder.widen(Gap::Prose);
    for text in text.lines().map(Cow::Borrowed) {
        scanner.take_piece(&Piece { line, text, ends_line: true })?;
    }
    scanner.builder.widen(Gap::Prose);
    let tables = &mut scanner.builder.text.tables[first..];
    let is_known =
        scanner.dialect.fields.contains(&name) || scanner.dialect.side_field == Some(name);
    tables
        .iter_mut()
        .for_each(|table| (table.label, table.is_answer) = (name.to_owned(), is_known));
    match tables {
        [] => Err(at(
            line,
            format!("the field {name:?} holds no answer; expected {}", scanner.dialect.forms),
        )),
        _ => Ok(()),
    }
}
