//! The library wants names and keys that live for ever. Each distinct one is leaked once.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::sync::{Mutex, PoisonError};

use qsolve::local::Key;
use qsolve::model::MoveKind;

pub struct Interned<T: ?Sized + 'static>(Mutex<BTreeMap<String, &'static T>>);

pub static TEXTS: Interned<str> = Interned::new();
pub static WORDS: Interned<[&'static str]> = Interned::new();
pub static KEYS: Interned<[Key]> = Interned::new();
pub static MOVES: Interned<[MoveKind]> = Interned::new();

impl<T: ?Sized + Debug> Interned<T> {
    const fn new() -> Self {
        Self(Mutex::new(BTreeMap::new()))
    }

    pub fn of(&self, value: impl Into<Box<T>>) -> &'static T {
        let (value, mut known) =
            (value.into(), self.0.lock().unwrap_or_else(PoisonError::into_inner));
        known.entry(format!("{value:?}")).or_insert_with(|| Box::leak(value))
    }
}
