//! The library wants names and keys that live for ever. Each distinct one is leaked once.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::sync::Mutex;

use qsolve::local::Key;
use qsolve::model::MoveKind;

use crate::call::locked;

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
        let value = value.into();
        locked(&self.0).entry(format!("{value:?}")).or_insert_with(|| Box::leak(value))
    }
}
