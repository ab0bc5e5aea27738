//! A record from named cells of text, as spreadsheets and data frames save them. The type of each
//! of the record's [`Fields`] says how its cell is read.

use serde::de::value::{Error, MapDeserializer};
use serde::de::{Error as _, IntoDeserializer, Visitor};
use serde::{Deserialize, Deserializer, forward_to_deserialize_any};
use serde_json::{Value, json};

use super::Seeds;
use super::formula::unguarded;
use super::spreadsheet::KEY_PREFIX;
use crate::formats::digits::{self, DecimalMark};
use crate::notation::Quoted;
use crate::run::fields::Fields;
use crate::run::{KeyValue, Number};

/// Reads pairs of a name and a text, none of which is empty.
pub(super) fn record(cells: &[(&str, &str)], seeds: Seeds) -> Result<Fields<'static>, String> {
    let text_of = |field| cells.iter().find(|(name, _)| *name == field).map(|&(_, text)| text);
    let rounded = text_of("seed").filter(|seed| seed.contains(['e', 'E']));
    if let Some(seed) = rounded.filter(|_| seeds == Seeds::Exact) {
        return Err(format!("a spreadsheet has rounded the seed to {}", Quoted(seed)));
    }
    let mark = text_of("seconds").and_then(DecimalMark::of);
    let cells = cells.iter().map(|&(name, text)| Cell { name, text, mark });
    let fields = MapDeserializer::new(cells.clone().map(|cell| (cell.name, cell)));
    let mut fields = Fields::deserialize(fields).map_err(|cause| cause.to_string())?;
    if fields.keys.is_empty() {
        let key =
            |cell: Cell| Some((cell.name.strip_prefix(KEY_PREFIX)?.to_owned(), cell.key_value()));
        fields.keys = cells.filter_map(key).collect();
    }
    Ok(fields)
}

#[derive(Clone, Copy)]
struct Cell<'a> {
    name: &'a str,
    text: &'a str,
    mark: Option<DecimalMark>,
}

impl Cell<'_> {
    fn is_not(self, expected: &str) -> Error {
        Error::custom(format!("{} is {}, not {expected}", self.name, Quoted(self.text)))
    }

    fn key_value(self) -> KeyValue {
        let flag = self.text.to_lowercase().parse().map(KeyValue::Flag);
        let whole = |_| self.text.parse().map(KeyValue::Whole);
        let real = |_| digits::real(self.text, self.mark).map(KeyValue::Real);
        flag.or_else(whole).or_else(real).unwrap_or_else(|_| KeyValue::Word(unguarded(self.text)))
    }

    fn json(self, expected: &str) -> Result<Value, Error> {
        serde_json::from_str(self.text).map_err(|_| self.is_not(expected))
    }
}

impl<'de> Deserializer<'de> for Cell<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.name {
            "plan_seed" => self.deserialize_u64(visitor),
            _ => visitor.visit_string(unguarded(self.text)),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_some(self)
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
        let expected = "a whole list of numbers";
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
        bool i8 i16 i32 i64 u8 u16 f32 char str string bytes byte_buf unit unit_struct newtype_struct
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
