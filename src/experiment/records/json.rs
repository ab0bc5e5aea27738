//! Records in JSON: as qsolve writes them, and as jq, JavaScript or pandas save them again.

use std::io::BufRead;

use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

use super::{Keys, Record, Seeds, cell, check_version};
use crate::files::Source;
use crate::{Error, Result};

const CUT_SHORT: &str = "the record is cut short; if its batch was stopped, run the batch again";

/// Far longer than any record, even with its board and a line for each number.
const LONGEST_OBJECT: usize = 64 << 20;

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
        match self.with_shared_keys(json) {
            Some(record) => Ok(record),
            None => serde_json::from_str(json).or_else(|_| resaved_record(json, self.seeds)),
        }
    }

    /// The quick way, for a record that ends with its keys, as a batch writes it.
    fn with_shared_keys(&mut self, json: &str) -> Option<Record> {
        let body = json.strip_suffix('}')?;
        let (before, text) = body.split_at(body.rfind('{')?);
        let other_fields = [before.strip_suffix(r#","keys":"#)?, "}"].concat();
        let record = serde_json::from_str(&other_fields).ok()?;
        if !self.known_keys.contains_key(text) {
            self.known_keys.insert(text.to_owned(), serde_json::from_str(text).ok()?);
        }
        Some(Record { keys: self.known_keys[text].clone(), ..record })
    }
}

/// The slow way, which takes `1.0` for 1 and null for a missing field, and names a faulty field.
fn resaved_record(json: &str, seeds: Seeds) -> Result<Record, String> {
    let no_record = |cause: &str| format!("this is no record of a run: {cause}");
    let object: Map<String, Value> = serde_json::from_str(json).map_err(|error| {
        // serde_json adds a position, in which every record is line 1.
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        if error.is_eof() { CUT_SHORT.to_owned() } else { no_record(cause) }
    })?;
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
    let name = source.name().to_owned();
    let mut splitter = Splitter { line: 1, ..Splitter::default() };
    loop {
        let bytes = source.bytes().fill_buf().map_err(|cause| Error::reading(&name, cause))?;
        if bytes.is_empty() {
            return splitter.finish().map_err(|cause| Error::at(name, splitter.first_line, cause));
        }
        for &byte in bytes {
            let pushed = splitter.push(byte, &mut take);
            pushed.map_err(|cause| Error::at(&name, splitter.first_line, cause))?;
        }
        let length = bytes.len();
        source.bytes().consume(length);
    }
}

/// Finds where objects begin and end, without parsing them.
#[derive(Default)]
struct Splitter {
    object: Vec<u8>,
    line: u64,
    /// Where the latest object, or what stands in its place, begins.
    first_line: u64,
    open_braces: u64,
    in_array: bool,
    in_comment: bool,
    in_string: bool,
    after_backslash: bool,
}

impl Splitter {
    fn push(
        &mut self,
        byte: u8,
        take: &mut impl FnMut(&str, u64) -> Result<(), String>,
    ) -> Result<(), String> {
        self.line += u64::from(byte == b'\n');
        if self.open_braces == 0 {
            return self.push_between_objects(byte);
        } else if self.object.len() > LONGEST_OBJECT {
            return Err("this is no record of a run: the object does not end".to_owned());
        }
        self.object.push(byte);
        match byte {
            _ if self.after_backslash => self.after_backslash = false,
            b'\\' => self.after_backslash = true,
            b'"' => self.in_string = !self.in_string,
            b'{' if !self.in_string => self.open_braces += 1,
            b'}' if !self.in_string => self.open_braces -= 1,
            _ => {}
        }
        if self.open_braces == 0 {
            take(&String::from_utf8_lossy(&self.object), self.first_line)?;
        }
        Ok(())
    }

    fn push_between_objects(&mut self, byte: u8) -> Result<(), String> {
        self.in_comment = byte == b'#' || self.in_comment && byte != b'\n';
        if self.in_comment || byte.is_ascii_whitespace() {
            return Ok(());
        }
        self.first_line = self.line;
        match (byte, self.in_array) {
            (b'{', _) => (self.object, self.open_braces) = (vec![byte], 1),
            (b'[', false) | (b']', true) => self.in_array = !self.in_array,
            (b',', true) => {}
            _ => return Err("expected a record, as an object in JSON".to_owned()),
        }
        Ok(())
    }

    fn finish(&self) -> Result<(), &'static str> {
        match (self.open_braces, self.in_array) {
            (0, false) => Ok(()),
            (0, true) => Err("the array of records is cut short"),
            _ => Err(CUT_SHORT),
        }
    }
}
