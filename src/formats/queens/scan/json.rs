//! A list in a JSON object: qsolve's own file, a line of `--json`, or another program's result.

use std::fmt;
use std::io::{self, BufReader, Cursor, Read};

use serde::Deserialize;
use serde::de::{self, SeqAccess, Visitor};
use serde_json::{Map, Number, Value};

use super::scan;
use crate::files::Source;
use crate::formats::error::{ParseError, ReadError};
use crate::formats::lines::{Gap, Lines};
use crate::formats::queens::BOARD_VERSION;
use crate::formats::queens::block::Block;
use crate::formats::tokens::{as_whole, first_json_field};
use crate::machine::memory;
use crate::run::fields::RECORD_VERSION;
use crate::{Error, Result};

/// Where other programs put a board, if their object holds several lists.
const LIKELY_FIELDS: [&str; 6] = ["solution", "solutions", "queens", "boards", "rows", "q"];
/// The lists in the result of a run that are not its answer.
const OTHER_LISTS: [&str; 2] = ["curve", "entrants"];

#[derive(Deserialize)]
struct Object {
    version: Option<Value>,
    n: Option<Value>,
    board: Option<List>,
    #[serde(flatten)]
    others: Map<String, Value>,
}

enum List {
    /// These may be billions, so a lack of memory is an error, and no abort.
    Numbers(Result<Vec<u32>>),
    /// Pairs, drawn rows or whatever else, which are read as any text would be.
    Other(Value),
}

impl<'de> Deserialize<'de> for List {
    fn deserialize<D: de::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(ListVisitor)
    }
}

struct ListVisitor;

impl<'de> Visitor<'de> for ListVisitor {
    type Value = List;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<List, A::Error> {
        let mut next = match items.next_element()? {
            None => None,
            Some(Value::Number(number)) => Some(number),
            Some(first) => {
                let mut all = Vec::deserialize(de::value::SeqAccessDeserializer::new(items))?;
                all.insert(0, first);
                return Ok(List::Other(Value::Array(all)));
            }
        };
        let mut numbers: Result<_, Error> = Ok(Vec::new());
        while let Some(item) = next {
            let number = whole(&item).ok_or_else(|| {
                de::Error::custom(format!("expected a whole number from 0, but found {item}"))
            })?;
            if let Ok(kept) = &mut numbers
                && let Err(refusal) = memory::push(kept, number)
            {
                numbers = Err(refusal);
            }
            next = items.next_element()?;
        }
        Ok(List::Numbers(numbers))
    }
}

#[inline]
fn whole(number: &Number) -> Option<u32> {
    number.as_u64().map_or_else(|| as_whole(number.as_f64()?), |whole| whole.try_into().ok())
}

/// Ends each read at a `}`, so that a buffer takes nothing of the text that follows an object.
struct UpToBraces<'a>(&'a mut Lines);

impl Read for UpToBraces<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let ahead = self.0.ahead().map_err(io::Error::other)?;
        let most = ahead.len().min(buffer.len());
        let length = memchr::memchr(b'}', &ahead[..most]).map_or(most, |brace| brace + 1);
        buffer[..length].copy_from_slice(&ahead[..length]);
        self.0.skip(length);
        Ok(length)
    }
}

/// Reads the object that comes next, if one does.
pub(super) fn blocks(lines: &mut Lines) -> Result<Option<Vec<Block>>, ReadError> {
    let Some(start) = start_of_object(lines.ahead()?) else { return Ok(None) };
    lines.skip(start);
    let line = lines.number;
    let in_object = |cause: &dyn fmt::Display| {
        ParseError::at(line, format!("in the JSON object that begins here, {cause}"))
    };
    let reader = BufReader::new(UpToBraces(lines));
    let object = Object::deserialize(&mut serde_json::Deserializer::from_reader(reader));
    let object = object.map_err(|cause| in_object(&cause))?;
    let stated_n = object.stated_n();
    let mut blocks = match object.into_list() {
        Err(cause) => return Err(ParseError::at(line, cause).into()),
        Ok(List::Numbers(numbers)) => vec![Block::list(line, numbers?)],
        Ok(List::Other(list)) => {
            match scan(Lines::new(Source::new("JSON", Cursor::new(list.to_string()))?)?) {
                Err(ReadError::Parse(error)) => return Err(in_object(&error.cause).into()),
                scanned => scanned?.blocks,
            }
        }
    };
    blocks.iter_mut().for_each(|block| (block.line, block.stated_n) = (line, stated_n));
    blocks.first_mut().ok_or_else(|| in_object(&"the list holds no numbers"))?.gap = Gap::Prose;
    Ok(Some(blocks))
}

/// Where `{"name":` stands, if a text begins with it, be it as an item of a list. The name must be
/// no index, and no part of a square.
fn start_of_object(text: &[u8]) -> Option<usize> {
    let line = &text[text.iter().take_while(|byte| b" \t".contains(byte)).count()..];
    let object = match line {
        [b'[' | b',', item @ ..] => item.trim_ascii_start(),
        _ => line,
    };
    let name = first_json_field(object)?;
    let is_index = name.iter().all(u8::is_ascii_digit);
    let is_one_square = matches!(name, b"row" | b"col" | b"column" | b"x" | b"y")
        && object.iter().find(|byte| b"[}".contains(byte)) != Some(&b'[');
    (!is_index && !is_one_square).then_some(text.len() - object.len())
}

impl Object {
    fn stated_n(&self) -> Option<u32> {
        let n = self.n.as_ref()?;
        as_whole(n.as_f64().or_else(|| n.as_str()?.parse().ok())?)
    }

    fn into_list(self) -> Result<List, String> {
        let n = self.stated_n();
        let format = self.others.get("format").and_then(Value::as_str);
        let is_run = self.others.contains_key("stop_reason");
        if let Some(version) = self.version.and_then(|version| version.as_u64())
            && version > if is_run { RECORD_VERSION } else { BOARD_VERSION }.into()
            && format.is_none_or(|format| format.starts_with("qsolve-"))
        {
            return Err(format!("format version {version} needs a newer qsolve"));
        }
        match (self.board, n) {
            // A list that lacks a row may be no board at all, which would hide this cause.
            (Some(List::Numbers(Ok(rows))), Some(n)) if n as usize != rows.len() => {
                Err(format!("n is {n}, but the list has {} numbers", rows.len()))
            }
            (Some(list), _) => Ok(list),
            (None, _) => only_list(self.others).map(List::Other),
        }
    }
}

fn only_list(mut fields: Map<String, Value>) -> Result<Value, String> {
    let is_likely = |name: &String| LIKELY_FIELDS.contains(&name.as_str());
    fields.retain(|name, value| value.is_array() && !OTHER_LISTS.contains(&name.as_str()));
    if fields.keys().any(is_likely) {
        fields.retain(|name, _| is_likely(name));
    }
    let mut lists = fields.into_iter();
    match (lists.next(), lists.next()) {
        (Some((_, list)), None) => Ok(list),
        (Some((one, _)), Some((other, _))) => {
            Err(format!("the answer could be {one:?} or {other:?}; keep only one of them"))
        }
        _ => Err("this object holds no list; --json prints one only up to N = 10,000, and -o \
                  saves any"
            .to_owned()),
    }
}
