//! A board in a JSON object: qsolve's own file, a line of `--json`, or another program's result.

use std::fmt;
use std::io::Cursor;

use serde::Deserialize;
use serde::de::{self, SeqAccess, Visitor};
use serde_json::{Map, Value};

use super::block::{Block, Gap, Spelling};
use super::scan::scan;
use crate::files::Source;
use crate::formats::lines::Lines;
use crate::formats::tokens::as_whole;
use crate::machine::memory;
use crate::{Error, Result};

pub(super) const BOARD_FORMAT: &str = "qsolve-board";
pub(super) const BOARD_VERSION: u32 = 1;

/// Where other programs put a board, if their object holds several lists.
const LIKELY_FIELDS: [&str; 6] = ["solution", "solutions", "queens", "boards", "rows", "q"];

#[derive(Deserialize)]
struct Object {
    version: Option<Value>,
    n: Option<Value>,
    board: Option<Items>,
    #[serde(flatten)]
    others: Map<String, Value>,
}

/// A list, whose whole numbers are gathered without an abort when memory runs out.
#[derive(Default)]
struct Items {
    rows: Vec<u32>,
    others: Vec<Value>,
    refusal: Option<Error>,
}

impl<'de> Deserialize<'de> for Items {
    fn deserialize<D: de::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de> Visitor<'de> for Items {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of rows")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while let Some(item) = items.next_element::<Value>()? {
            match item.as_f64().and_then(as_whole) {
                _ if self.refusal.is_some() => {}
                Some(row) if self.others.is_empty() => {
                    self.refusal = memory::push(&mut self.rows, row).err()
                }
                None if self.rows.is_empty() && !item.is_number() => self.others.push(item),
                _ => return Err(de::Error::custom(format!("expected a row, but found {item}"))),
            }
        }
        Ok(self)
    }
}

/// Where `{"name":` stands, if a text begins with it, be it as an item of a list. The name must be
/// no index, and no part of a square.
pub(super) fn start(text: &[u8]) -> Option<usize> {
    let line = &text[text.iter().take_while(|byte| b" \t".contains(byte)).count()..];
    let item =
        line.strip_prefix(b"[").or(line.strip_prefix(b",")).map_or(line, <[u8]>::trim_ascii_start);
    let fields = item.strip_prefix(b"{")?.trim_ascii_start().strip_prefix(b"\"")?;
    let (name, rest) = fields.split_at(memchr::memchr(b'"', fields)?);
    let is_name =
        rest[1..].trim_ascii_start().starts_with(b":") && !name.iter().all(u8::is_ascii_digit);
    let is_one_square = [&b"row"[..], b"col", b"column", b"x", b"y"].contains(&name)
        && !rest.iter().take_while(|&&byte| byte != b'}').any(|&byte| byte == b'[');
    (is_name && !is_one_square).then_some(text.len() - item.len())
}

/// Reads the object that comes next.
pub(super) fn blocks(lines: &mut Lines) -> Result<Vec<Block>> {
    let (file, line) = (lines.name().to_owned(), lines.number);
    let wrong = |cause: String| Error::at(&file, line, cause);
    let mut object = Object::deserialize(&mut serde_json::Deserializer::from_reader(lines))
        .map_err(|cause| wrong(format!("in the JSON object that begins here, {cause}")))?;
    let format = object.others.get("format").and_then(Value::as_str);
    let is_foreign = format.is_some_and(|format| !format.starts_with("qsolve-"));
    if let Some(version) = object.version.take().and_then(|version| version.as_u64())
        && version > BOARD_VERSION.into()
        && !is_foreign
    {
        return Err(wrong(format!("format version {version} needs a newer qsolve")));
    }
    let list = match object.board {
        Some(Items { refusal: Some(refusal), .. }) => return Err(refusal),
        Some(Items { rows, others, .. }) if others.is_empty() => {
            if let Some(n) = object
                .n
                .and_then(|n| n.as_f64().or_else(|| n.as_str()?.parse().ok()))
                .filter(|&n| n != rows.len() as f64)
            {
                return Err(wrong(format!("n is {n}, but the board has {} rows", rows.len())));
            }
            let mut block = Block { gap: Gap::Prose, ..Block::row(line, Spelling::Numbers, rows) };
            block.form.depth = 1;
            return Ok(vec![block]);
        }
        Some(Items { others, .. }) => Value::Array(others),
        None => other_list(object.others).map_err(wrong)?,
    };
    let source = Source::new(format!("{file}, in the object"), Cursor::new(list.to_string()))?;
    let mut blocks = scan(&mut Lines::new(source)?)?.blocks;
    blocks.iter_mut().for_each(|block| block.line = line);
    blocks.first_mut().ok_or_else(|| wrong("the list holds no queens".to_owned()))?.gap =
        Gap::Prose;
    Ok(blocks)
}

fn other_list(mut fields: Map<String, Value>) -> Result<Value, String> {
    fields.retain(|name, value| value.is_array() && name != "entrants");
    if fields.len() > 1 && fields.keys().any(|name| LIKELY_FIELDS.contains(&name.as_str())) {
        fields.retain(|name, _| LIKELY_FIELDS.contains(&name.as_str()));
    }
    let mut lists = fields.into_iter();
    match (lists.next(), lists.next()) {
        (Some((_, list)), None) => Ok(list),
        (Some((one, _)), Some((other, _))) => {
            Err(format!("the board could be {one:?} or {other:?}; name its field \"board\""))
        }
        _ => {
            Err("there is no board in it; --json holds one only up to N = 10,000, and -o saves any"
                .to_owned())
        }
    }
}
