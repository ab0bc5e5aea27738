//! The keys of a strategy as a run records them, for any program to read back.

use std::collections::BTreeMap;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Settings;
use super::keys::Value;

/// The value that each of a strategy's keys had in a run, defaults too. It serialises as an object.
#[derive(Debug, Clone, Default)]
pub struct Keys {
    values: Arc<BTreeMap<String, KeyValue>>,
    /// What keys are compared by. Here 1 and 1.0 are the same.
    text: Arc<str>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum KeyValue {
    Flag(bool),
    Whole(u64),
    Real(f64),
    Word(String),
}

impl Keys {
    /// A key's value, as it would be typed.
    pub fn get(&self, key: &str) -> Option<String> {
        self.values.get(key).map(KeyValue::to_string)
    }

    /// The names of the keys, in alphabetical order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.values.keys().map(String::as_str)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub(crate) fn with(&self, key: &str, word: &str) -> Self {
        let pair = (key.to_owned(), KeyValue::Word(word.to_owned()));
        BTreeMap::clone(&self.values).into_iter().chain([pair]).collect()
    }
}

impl FromIterator<(String, KeyValue)> for Keys {
    fn from_iter<I: IntoIterator<Item = (String, KeyValue)>>(pairs: I) -> Self {
        let mut values = BTreeMap::new();
        values.extend(pairs);
        let pairs = Vec::from_iter(values.iter().map(|(key, value)| format!("{key}={value}")));
        Self { values: Arc::new(values), text: pairs.join(",").into() }
    }
}

impl From<&Settings> for Keys {
    fn from(settings: &Settings) -> Self {
        let owned = |value| match value {
            Value::Flag(is_on) => KeyValue::Flag(is_on),
            Value::Whole(number) => KeyValue::Whole(number),
            Value::Real(number) => KeyValue::Real(number),
            Value::Word(word) => KeyValue::Word(word.to_owned()),
        };
        settings.0.iter().map(|&(key, value)| (key.to_owned(), owned(value))).collect()
    }
}

impl fmt::Display for KeyValue {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Flag(is_on) => is_on.fmt(f),
            Self::Whole(number) => number.fmt(f),
            // Adding zero turns -0 into 0.
            Self::Real(number) => (number + 0.0).fmt(f),
            Self::Word(word) => word.fmt(f),
        }
    }
}

/// Every `key=value`, with commas between them.
impl fmt::Display for Keys {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.text)
    }
}

impl PartialEq for Keys {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for Keys {}

impl Hash for Keys {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.text.hash(hasher);
    }
}

impl Serialize for Keys {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.values.serialize(out)
    }
}

impl<'de> Deserialize<'de> for Keys {
    fn deserialize<D: Deserializer<'de>>(text: D) -> Result<Self, D::Error> {
        // A data frame gives every run each strategy's keys, with null for those that it lacks.
        let values = BTreeMap::<String, Option<KeyValue>>::deserialize(text)?;
        Ok(values.into_iter().filter_map(|(key, value)| Some((key, value?))).collect())
    }
}
