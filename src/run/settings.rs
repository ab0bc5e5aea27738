//! From the keys that a user gave to a value for every key.

use super::Key;
use super::keys::Value;
use crate::notation;

/// The key that switches every other key to its classical value.
pub(crate) const TEXTBOOK: &str = "textbook";

/// A strategy's name and keys.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Declaration {
    pub name: &'static str,
    pub summary: &'static str,
    /// The keys of all strategies of its kind.
    pub shared_keys: &'static [Key],
    /// One of these takes the place of a shared key of the same name.
    pub own_keys: &'static [Key],
}

impl Declaration {
    pub(crate) fn keys(&self) -> impl Iterator<Item = &'static Key> + use<> {
        let Self { shared_keys, own_keys, .. } = *self;
        let named = |keys: &'static [Key], name| keys.iter().find(|key| key.name == name);
        let shared = shared_keys.iter().map(move |key| named(own_keys, key.name).unwrap_or(key));
        shared.chain(own_keys.iter().filter(move |key| named(shared_keys, key.name).is_none()))
    }

    /// Checks the (key, value) pairs that a user gave, and fills in the rest.
    pub(crate) fn resolve(&self, given: &[(&str, Option<&str>)]) -> Result<Settings, String> {
        let mut chosen: Vec<(&str, Value)> = Vec::new();
        for &(name, text) in given {
            let key = self.keys().find(|key| key.name == name).ok_or_else(|| {
                let names: Vec<_> = self.keys().map(|key| key.name).collect();
                notation::unknown("key", name, &names)
            })?;
            if chosen.iter().any(|(earlier, _)| *earlier == name) {
                return Err(format!("{name} is given twice"));
            }
            chosen.push((key.name, key.parse(text)?));
        }
        let textbook = chosen.contains(&(TEXTBOOK, Value::Flag(true)));
        let values = self.keys().map(|key| {
            let fallback = key.textbook.filter(|_| textbook).unwrap_or(key.default);
            match chosen.iter().find(|(name, _)| *name == key.name) {
                Some(&(_, value)) => Ok((key.name, value)),
                None => key.parse(Some(fallback)).map(|value| (key.name, value)),
            }
        });
        values.collect::<Result<_, _>>().map(Settings)
    }
}

/// A value for every [`Key`] of one strategy.
///
/// # Panics
///
/// Each method panics if the strategy declares no such key, or declares it as another kind.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Settings(pub(super) Vec<(&'static str, Value)>);

impl Settings {
    /// Whether a [flag](Key::flag) is on.
    #[track_caller]
    pub fn flag(&self, key: &str) -> bool {
        let Some(Value::Flag(is_on)) = self.value(key) else { misread(key, "a flag") };
        is_on
    }

    /// The word that was [chosen](Key::choice).
    #[track_caller]
    pub fn word(&self, key: &str) -> &'static str {
        let Some(Value::Word(word)) = self.value(key) else { misread(key, "a choice") };
        word
    }

    /// The value of a [whole](Key::whole) key.
    #[track_caller]
    pub fn whole(&self, key: &str) -> u64 {
        let Some(Value::Whole(number)) = self.value(key) else { misread(key, "a whole number") };
        number
    }

    /// The value of a [real](Key::real) key.
    #[track_caller]
    pub fn real(&self, key: &str) -> f64 {
        let Some(Value::Real(number)) = self.value(key) else { misread(key, "a real number") };
        number
    }

    /// As [`whole`](Self::whole), or `None` if the key's [word](Key::or) stands in its place.
    #[track_caller]
    pub fn optional_whole(&self, key: &str) -> Option<u64> {
        if self.is_word(key) { None } else { Some(self.whole(key)) }
    }

    /// As [`real`](Self::real), or `None` if the key's [word](Key::or) stands in its place.
    #[track_caller]
    pub fn optional_real(&self, key: &str) -> Option<f64> {
        if self.is_word(key) { None } else { Some(self.real(key)) }
    }

    /// Puts the word that really applies in the place of a choice.
    pub(crate) fn choose(&mut self, key: &str, word: &'static str) {
        if let Some((_, value)) = self.0.iter_mut().find(|(name, _)| *name == key) {
            *value = Value::Word(word);
        }
    }

    fn is_word(&self, key: &str) -> bool {
        matches!(self.value(key), Some(Value::Word(_)))
    }

    fn value(&self, key: &str) -> Option<Value> {
        self.0.iter().find(|(name, _)| *name == key).map(|&(_, value)| value)
    }
}

#[track_caller]
fn misread(key: &str, kind: &str) -> ! {
    panic!("the strategy reads the key '{key}' as {kind}, but does not declare it as one")
}
