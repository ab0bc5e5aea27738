//! The one grammar of strategies: `NAME[:key=value,...]`.

use std::fmt;
use std::str::FromStr;

use super::standard;
use crate::run::{Declaration, Settings};
use crate::{Error, Result, aliases, notation};

/// A strategy and its settings, checked. It prints as text that parses to the same strategy.
///
/// ```
/// let spec: qsolve::Spec = "Annealing: cooling=0.99".parse()?;
/// assert_eq!(spec.to_string(), "annealing:cooling=0.99");
/// assert!("annealing:cooling=2".parse::<qsolve::Spec>().is_err());
/// # Ok::<(), qsolve::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Spec {
    text: String,
    pub(crate) declaration: Declaration,
    pub(crate) settings: Settings,
}

impl Spec {
    /// Reads one of the `known` strategies.
    pub(crate) fn parse(text: &str, known: &[Declaration]) -> Result<Self> {
        let text = text.to_lowercase();
        let parts = SpecParts::of(&text);
        let declaration = declared(parts.name, known)?;
        let given: Vec<_> = parts.pairs.into_iter().map(SpecParts::key_and_value).collect();
        let meant: Vec<_> = given
            .iter()
            .map(|&(key, value)| (key, value.map(|it| aliases::value(key, it))))
            .collect();
        let name = declaration.name;
        let settings = declaration.resolve(&meant);
        let settings = settings.map_err(|cause| Error::setting(format!("{name}: {cause}")))?;
        let mut text = name.to_owned();
        for (index, (key, value)) in given.into_iter().enumerate() {
            text.extend([if index == 0 { ":" } else { "," }, key]);
            text.extend(value.into_iter().flat_map(|value| ["=", value]));
        }
        Ok(Self { text, declaration, settings })
    }

    pub(crate) fn name(&self) -> &'static str {
        self.declaration.name
    }

    /// The same strategy with this start, if it is a local search that names none.
    pub(crate) fn or_start(&self, start: &str) -> Result<Self> {
        if !self.declaration.is_local() || self.gives("start") {
            return Ok(self.clone());
        }
        let (mut parts, pair) = (SpecParts::of(&self.text), format!("start={start}"));
        parts.pairs.push(&pair);
        Self::parse(&parts.to_string(), &[self.declaration])
    }

    /// Whether the user wrote this key, rather than leaving it to its default.
    pub(super) fn gives(&self, key: &str) -> bool {
        SpecParts::of(&self.text).gives(key)
    }
}

/// The text of a spec, taken apart but not checked. It prints as that text.
pub(crate) struct SpecParts<'a> {
    pub name: &'a str,
    /// Each is `key=value`, or a key alone.
    pub pairs: Vec<&'a str>,
}

impl<'a> SpecParts<'a> {
    pub(crate) fn of(text: &'a str) -> Self {
        let (name, pairs) = text.split_once(':').unwrap_or((text, ""));
        let pairs = pairs.split(',').map(str::trim).filter(|pair| !pair.is_empty());
        Self { name, pairs: pairs.collect() }
    }

    pub(crate) fn key_and_value(pair: &str) -> (&str, Option<&str>) {
        pair.split_once('=').map_or((pair, None), |(key, value)| (key.trim(), Some(value.trim())))
    }

    pub(crate) fn key(pair: &str) -> &str {
        Self::key_and_value(pair).0
    }

    pub(crate) fn gives(&self, key: &str) -> bool {
        self.pairs.iter().any(|pair| Self::key(pair) == key)
    }
}

impl fmt::Display for SpecParts<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let colon = if self.pairs.is_empty() { "" } else { ":" };
        write!(f, "{}{colon}{}", self.name, self.pairs.join(","))
    }
}

/// The one of the `known` strategies that goes by this name.
pub(super) fn declared(name: &str, known: &[Declaration]) -> Result<Declaration> {
    notation::by_name("strategy", name, known, |it| it.name).copied()
}

/// A problem's default strategy. It loses its keys if a user's strategy, which does not know them,
/// has taken its name.
pub(super) fn fit_default<'t>(text: &'t str, known: &[Declaration]) -> &'t str {
    if Spec::parse(text, known).is_ok() {
        return text;
    }
    text.parse::<Spec>().map_or(text, |built_in| built_in.name())
}

/// Reads a built-in strategy.
impl FromStr for Spec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text, &standard::strategies())
    }
}

impl fmt::Display for Spec {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.text)
    }
}
