//! A user's strategy: a function of a walk, with keys.

use std::sync::Arc;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use qsolve::local::{Key, Settings, Strategy, Walk};
use qsolve::{Instance, Registry};

use crate::call::Call;
use crate::interned::{KEYS, TEXTS, WORDS};
use crate::walk;

/// Some strategies by name, and those among them that are the user's.
#[derive(FromPyObject)]
pub struct Lineup {
    specs: Vec<String>,
    own: Vec<OwnStrategy>,
}

#[derive(FromPyObject)]
struct OwnStrategy {
    name: String,
    revision: String,
    keys: Vec<OwnKey>,
    /// Takes a walk, and the value of each key.
    attempt: Py<PyAny>,
}

#[derive(FromPyObject)]
struct OwnKey {
    name: String,
    /// `flag`, `whole`, `real` or `choice`.
    kind: String,
    default: String,
    words: Vec<String>,
}

#[pyfunction]
pub fn is_built_in(name: &str) -> bool {
    Registry::standard().spec(name).is_ok()
}

impl Lineup {
    /// A registry that knows the strategies, and their specs.
    pub fn registered(self, call: &Arc<Call>) -> qsolve::Result<(Registry, Vec<String>)> {
        let mut registry = Registry::standard();
        self.own.into_iter().for_each(|own| registry.add_strategy(own.strategy(Arc::clone(call))));
        registry.check().map(|()| (registry, self.specs))
    }
}

impl OwnStrategy {
    fn strategy(self, call: Arc<Call>) -> Strategy<'static, Instance> {
        let (name, revision) = (TEXTS.of(&*self.name), TEXTS.of(&*self.revision));
        let keys = KEYS.of(Vec::from_iter(self.keys.iter().map(OwnKey::declared)));
        let attempt = move |settings: &Settings, walk: &mut Walk<Instance>| {
            call.in_python(|py| {
                walk::lend(py, walk, |lent| {
                    let values = self.keys.iter().map(|key| key.value(py, settings));
                    self.attempt.call1(py, (lent, values.collect::<PyResult<Vec<_>>>()?)).map(drop)
                })
            })
        };
        Strategy::new(name, "", attempt).keys(keys).revision(revision)
    }
}

impl OwnKey {
    fn declared(&self) -> Key {
        let (name, default) = (TEXTS.of(&*self.name), TEXTS.of(&*self.default));
        let words = WORDS.of(Vec::from_iter(self.words.iter().map(|word| TEXTS.of(&**word))));
        let key = match &*self.kind {
            "flag" => Key::flag(name, "").by_default(default),
            "whole" => Key::whole(name, 0..=u64::MAX, default, ""),
            "real" => Key::real(name, -1e300..=1e300, default, ""),
            _ => return Key::choice(name, words, "").by_default(default),
        };
        words.iter().fold(key, |key, word| key.or(word))
    }

    /// A number's word is `None`.
    fn value(&self, py: Python, settings: &Settings) -> PyResult<Py<PyAny>> {
        match &*self.kind {
            "flag" => settings.flag(&self.name).into_py_any(py),
            "whole" => settings.optional_whole(&self.name).into_py_any(py),
            "real" => settings.optional_real(&self.name).into_py_any(py),
            _ => settings.word(&self.name).into_py_any(py),
        }
    }
}
