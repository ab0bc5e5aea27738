//! A record from named cells of text, as spreadsheets and data frames save them. The type of each
//! of [`Record`]'s fields says how its cell is read.

use std::sync::{Arc, LazyLock};

use serde::de::value::{Error, MapDeserializer};
use serde::de::{Error as _, IntoDeserializer, Visitor};
use serde::{Deserialize, Deserializer, forward_to_deserialize_any};
use serde_json::{Value, json};

use super::digits::{self, DecimalMark};
use super::spreadsheet::KEY_PREFIX;
use super::{Number, Record, Seeds};
use crate::notation::Quoted;

/// A spreadsheet runs a cell that starts with one of these, unless an apostrophe comes first.
pub(super) const FORMULA_STARTS: [char; 7] = ['=', '+', '-', '@', '\t', '\r', '\''];

/// Reads pairs of a name and a text, none of which is empty.
pub(super) fn record(cells: &[(&str, &str)], seeds: Seeds) -> Result<Record, String> {
    let text_of = |field| cells.iter().find(|(name, _)| *name == field).map(|&(_, text)| text);
    let rounded = text_of("seed").filter(|seed| seed.contains(['e', 'E']));
    if let Some(seed) = rounded.filter(|_| seeds == Seeds::Exact) {
        return Err(format!("a spreadsheet has rounded the seed to {}", Quoted(seed)));
    }
    let mark = text_of("seconds").and_then(DecimalMark::of);
    let cells = cells.iter().map(|&(name, text)| Cell { name, text, mark });
    let fields = MapDeserializer::new(cells.clone().map(|cell| (cell.name, cell)));
    let mut record = Record::deserialize(fields).map_err(|cause| cause.to_string())?;
    for cell in cells {
        if let Some(key) = cell.name.strip_prefix(KEY_PREFIX) {
            Arc::make_mut(&mut record.keys).insert(key.to_owned(), cell.key_value());
        }
    }
    record.plan.iter_mut().for_each(|id| id.make_ascii_lowercase());
    Ok(record)
}

#[derive(Clone, Copy)]
struct Cell<'a> {
    name: &'a str,
    text: &'a str,
    mark: Option<DecimalMark>,
}

impl<'a> Cell<'a> {
    fn is_not(self, expected: &str) -> Error {
        Error::custom(format!("{} is {}, not {expected}", self.name, Quoted(self.text)))
    }

    fn label(self) -> &'a str {
        let guarded = self.text.strip_prefix('\'').filter(|rest| rest.starts_with(FORMULA_STARTS));
        guarded.unwrap_or(self.text)
    }

    /// Spreadsheets translate true and false.
    fn truth(self) -> Option<bool> {
        match self.text.to_lowercase().as_str() {
            "true" | "wahr" | "vrai" | "verdadero" | "verdadeiro" | "vero" | "waar" => Some(true),
            "false" | "falsch" | "faux" | "falso" | "onwaar" => Some(false),
            _ => None,
        }
    }

    fn key_value(self) -> Value {
        let whole = || self.text.parse::<u64>().ok().map(Value::from);
        let real = || digits::real(self.text, self.mark).ok().map(Value::from);
        let typed = self.truth().map(Value::from).or_else(whole).or_else(real);
        typed.unwrap_or_else(|| self.label().into())
    }

    fn json(self, expected: &str) -> Result<Value, Error> {
        serde_json::from_str(self.text).map_err(|_| self.is_not(expected))
    }
}

impl<'de> Deserializer<'de> for Cell<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_str(self.label())
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_some(self)
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_bool(match self.text.to_lowercase().as_str() {
            "1" | "yes" | "y" => true,
            "0" | "no" | "n" => false,
            _ => self.truth().ok_or_else(|| self.is_not("true or false"))?,
        })
    }

    fn deserialize_u32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_u64(visitor)
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_u64(digits::whole(self.text, self.mark).map_err(|kind| self.is_not(kind))?)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_f64(digits::real(self.text, self.mark).map_err(|kind| self.is_not(kind))?)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let expected = "a whole list of pairs";
        with_plain_numbers(self.json(expected)?)
            .deserialize_seq(visitor)
            .map_err(|_| self.is_not(expected))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let expected = "an object in JSON";
        self.json(expected)?.deserialize_map(visitor).map_err(|_| self.is_not(expected))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        words: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let word = words.iter().find(|word| word.eq_ignore_ascii_case(self.text));
        let word = word.ok_or_else(|| self.is_not(&format!("one of {}", words.join(", "))))?;
        visitor.visit_enum(word.into_deserializer())
    }

    forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 f32 char str string bytes byte_buf unit unit_struct newtype_struct
        tuple tuple_struct struct identifier ignored_any
    }
}

/// Turns `8.0` and `"8"` into 8, in lists of any depth.
fn with_plain_numbers(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(with_plain_numbers).collect(),
        Value::String(text) => text.parse().map_or(Value::Null, |real| json!(Number(real))),
        Value::Number(number) if number.is_f64() => json!(number.as_f64().map(Number)),
        other => other,
    }
}

impl IntoDeserializer<'_> for Cell<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// The names of a record's fields, in order.
pub(super) fn field_names() -> &'static [&'static str] {
    static NAMES: LazyLock<&[&str]> = LazyLock::new(|| {
        let mut names = &[][..];
        drop(Record::deserialize(FieldNames(&mut names)));
        names
    });
    &NAMES
}

/// Reads nothing, but notes the fields that a struct asks for.
struct FieldNames<'a>(&'a mut &'static [&'static str]);

impl<'de> Deserializer<'de> for FieldNames<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        Err(Error::custom("there is nothing to read"))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        *self.0 = fields;
        self.deserialize_any(visitor)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}
