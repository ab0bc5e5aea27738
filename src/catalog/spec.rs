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
        let (name, keys) = text.split_once(':').unwrap_or((&text, ""));
        let declaration = declared(name, known)?;
        let pairs = keys.split(',').map(str::trim).filter(|pair| !pair.is_empty());
        let given: Vec<_> = pairs
            .map(|pair| {
                pair.split_once('=').map_or((pair, None), |(k, v)| (k.trim(), Some(v.trim())))
            })
            .collect();
        let meant: Vec<_> = given
            .iter()
            .map(|&(key, value)| (key, value.map(|it| aliases::value(key, it))))
            .collect();
        let name = declaration.name;
        let settings = declaration.resolve(&meant);
        let settings = settings.map_err(|cause| Error::invalid(format!("{name}: {cause}")))?;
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
        let separator = if self.text.contains(':') { ',' } else { ':' };
        Self::parse(&format!("{self}{separator}start={start}"), &[self.declaration])
    }

    /// Whether the user wrote this key, rather than leaving it to its default.
    pub(super) fn gives(&self, key: &str) -> bool {
        self.text.split([':', ',']).skip(1).any(|pair| pair.split('=').next() == Some(key))
    }
}

/// The one of the `known` strategies that goes by this name.
pub(super) fn declared(name: &str, known: &[Declaration]) -> Result<Declaration> {
    notation::by_name("strategy", name, known, |it| it.name).copied()
}

/// A problem's default strategy. It loses its keys if a user's strategy, which does not know them, has
/// taken its name.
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
