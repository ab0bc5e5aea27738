//! The one grammar of strategies: `NAME[:key=value,...]`.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use super::{Code, Declaration, Settings};
use crate::{Error, Result, aliases, notation};

/// A strategy that can be named.
#[derive(Debug, Clone)]
pub(crate) struct Listing {
    pub declaration: Declaration,
    pub code: Code,
    /// A user's search, once for each type of problem that it is compiled for. The built-in ones
    /// are found by name.
    pub compiled: Vec<Arc<dyn Any + Send + Sync>>,
    /// The `LocalSearch` that it was made of, if that can still be compiled for further problems.
    pub type_name: Option<&'static str>,
}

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
    pub(crate) listing: Arc<Listing>,
    /// The keys as they were written. They only label the strategy: its settings say what it is.
    given: Vec<(String, Option<String>)>,
    pub(crate) settings: Settings,
}

impl Spec {
    /// Reads one of the `known` strategies.
    pub(crate) fn parse(text: &str, known: &[Arc<Listing>]) -> Result<Self> {
        let SpecParts { name, pairs } = SpecParts::of(text);
        let listing = notation::by_name("strategy", name, known, |it| it.declaration.name)?;
        Self::new(Arc::clone(listing), pairs)
    }

    /// Each of the `pairs` is `key=value`, or a key alone.
    pub(crate) fn new<'p>(
        listing: Arc<Listing>,
        pairs: impl IntoIterator<Item = &'p str>,
    ) -> Result<Self> {
        Self::resolved(listing, pairs.into_iter().map(lowered).collect())
    }

    fn resolved(listing: Arc<Listing>, given: Vec<(String, Option<String>)>) -> Result<Self> {
        let meant = given
            .iter()
            .map(|(key, value)| (&**key, value.as_deref().map(|word| aliases::value(key, word))));
        let Declaration { name, .. } = listing.declaration;
        let settings = listing.declaration.resolve(&Vec::from_iter(meant));
        let settings = settings.map_err(|cause| Error::Setting(format!("{name}: {cause}")))?;
        Ok(Self { listing, given, settings })
    }

    /// The strategy's name, without its keys.
    pub fn name(&self) -> &'static str {
        self.listing.declaration.name
    }

    pub(crate) fn is_local(&self) -> bool {
        self.listing.declaration.is_local()
    }

    /// Whether the user wrote this key, rather than leaving it to its default.
    pub(crate) fn gives(&self, key: &str) -> bool {
        self.given.iter().any(|(given, _)| given == key)
    }

    /// The same strategy with a further `key=value`, which replaces an earlier value of that key.
    pub(crate) fn with(&self, pair: &str) -> Result<Self> {
        let (pair, mut given) = (lowered(pair), self.given.clone());
        given.retain(|(key, _)| *key != pair.0);
        given.push(pair);
        Self::resolved(Arc::clone(&self.listing), given)
    }

    /// The same strategy with this start, if it is a local search that names none.
    pub(crate) fn or_start(&self, start: Option<&str>) -> Result<Self> {
        match start.filter(|_| self.is_local() && !self.gives("start")) {
            Some(start) => self.with(&format!("start={start}")),
            None => Ok(self.clone()),
        }
    }
}

fn lowered(pair: &str) -> (String, Option<String>) {
    let (key, value) = SpecParts::key_and_value(pair);
    (key.to_lowercase(), value.map(str::to_lowercase))
}

impl fmt::Display for Spec {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut text = self.name().to_owned();
        for (index, (key, value)) in self.given.iter().enumerate() {
            text.extend([if index == 0 { ":" } else { "," }, key]);
            text.extend(value.iter().flat_map(|value| ["=", value]));
        }
        f.pad(&text)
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
        Self { name, pairs: Self::pairs_in(pairs) }
    }

    pub(crate) fn name_in(text: &str) -> &str {
        text.split_once(':').map_or(text, |(name, _)| name)
    }

    pub(crate) fn pairs_in(text: &str) -> Vec<&str> {
        text.split(',').map(str::trim).filter(|pair| !pair.is_empty()).collect()
    }

    pub(crate) fn key_and_value(pair: &str) -> (&str, Option<&str>) {
        pair.split_once('=').map_or((pair, None), |(key, value)| (key.trim(), Some(value.trim())))
    }

    pub(crate) fn key(pair: &str) -> &str {
        Self::key_and_value(pair).0
    }
}

impl fmt::Display for SpecParts<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let colon = if self.pairs.is_empty() { "" } else { ":" };
        write!(f, "{}{colon}{}", self.name, self.pairs.join(","))
    }
}
