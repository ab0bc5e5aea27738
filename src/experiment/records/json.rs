//! Records in JSON: as qsolve writes them, and as jq, JavaScript or pandas save them again.

use std::io::{BufRead, Read};

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::{Record, Seeds, cell};
use crate::files::Source;
use crate::run::Keys;
use crate::run::fields::{Fields, check_version};
use crate::{Error, Result};

const CUT_SHORT: &str = "the record is cut short; if its batch was stopped, run the batch again";

/// Far longer than any record, even with its board and a line for each number.
const LONGEST_OBJECT: u64 = 64 << 20;

/// Reads objects as records.
pub(super) struct Parser {
    seeds: Seeds,
    /// By their text. All runs of a strategy have the same, which would be a third of the work.
    known_keys: FxHashMap<String, Keys>,
}

impl Parser {
    pub(super) fn new(seeds: Seeds) -> Self {
        Self { seeds, known_keys: FxHashMap::default() }
    }

    pub(super) fn record(&mut self, json: &str) -> Result<Record, String> {
        let plain = self.with_shared_keys(json).or_else(|| serde_json::from_str(json).ok());
        plain.map_or_else(|| resaved_record(json, self.seeds), Ok)?.outcome()
    }

    /// The quick way, for a record that ends with its keys, as a batch writes it.
    fn with_shared_keys(&mut self, json: &str) -> Option<Fields<'static>> {
        let body = json.strip_suffix('}')?;
        let (before, text) = body.split_at(body.rfind('{')?);
        let other_fields = [before.strip_suffix(r#","keys":"#)?, "}"].concat();
        let mut fields: Fields = serde_json::from_str(&other_fields).ok()?;
        if !self.known_keys.contains_key(text) {
            self.known_keys.insert(text.to_owned(), serde_json::from_str(text).ok()?);
        }
        fields.keys = self.known_keys[text].clone();
        Some(fields)
    }
}

/// The slow way, which takes `1.0` for 1 and null for a missing field, and names a faulty field.
fn resaved_record(json: &str, seeds: Seeds) -> Result<Fields<'static>, String> {
    let object: Map<String, Value> = serde_json::from_str(json).map_err(explained)?;
    check_version(object.get("version").and_then(Value::as_u64).unwrap_or(0))?;
    let as_text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let present = object.iter().filter(|(_, value)| !value.is_null() && *value != "");
    let texts: Vec<_> = present.map(|(name, value)| (name.as_str(), as_text(value))).collect();
    let cells: Vec<_> = texts.iter().map(|(name, text)| (*name, text.trim())).collect();
    cell::record(&cells, seeds).map_err(|cause| no_record(&cause))
}

/// Hands `take` the text and the first line of each object, however the objects are spread over
/// lines and whether or not they stand in an array.
pub(super) fn each_object(
    mut source: Source,
    mut take: impl FnMut(&str, u64) -> Result<(), String>,
) -> Result<()> {
    let (name, text) = (source.name().to_owned(), source.bytes());
    let unreadable = |cause| Error::reading(&name, cause);
    let (mut line, mut is_in_array) = (1, false);
    while let Some(&byte) = text.fill_buf().map_err(unreadable)?.first() {
        match (byte, is_in_array) {
            (b'{', _) => {
                let mut parser = serde_json::Deserializer::from_reader(text.take(LONGEST_OBJECT));
                let object = Box::<RawValue>::deserialize(&mut parser).map_err(explained);
                let taken = object.and_then(|object| take(object.get(), line).map(|()| object));
                let object = taken.map_err(|cause| Error::at(&name, line, cause))?;
                line += object.get().matches('\n').count() as u64;
                continue;
            }
            (b'#', _) => {
                line += 1;
                text.skip_until(b'\n').map_err(unreadable)?;
                continue;
            }
            (b'[', false) | (b']', true) => is_in_array = !is_in_array,
            (b',', true) => {}
            _ if byte.is_ascii_whitespace() => line += u64::from(byte == b'\n'),
            _ => return Err(Error::at(name, line, "expected a record, as an object in JSON")),
        }
        text.consume(1);
    }
    if is_in_array {
        Err(Error::at(name, line, "the array of records is cut short"))
    } else {
        Ok(())
    }
}

fn explained(error: serde_json::Error) -> String {
    // serde_json adds a position, in which every record begins at line 1.
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    if error.is_eof() { CUT_SHORT.to_owned() } else { no_record(cause) }
}

fn no_record(cause: &str) -> String {
    format!("this is no record of a run: {cause}")
}
