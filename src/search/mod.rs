//! From a problem and its strategies to a verified [`Outcome`](crate::Outcome).
//!
//! A [`Search`] is the typed way to write a [`Request`]. The request gives a [`Lineup`], in which
//! every default is settled, and `launch` runs that. Only the first of these is generic.

mod builder;
mod instance;
mod launch;
mod lineup;
mod request;

use std::str::FromStr;
use std::sync::{Arc, LazyLock};

pub use self::builder::Search;
pub use self::instance::Instance;
pub(crate) use self::lineup::Lineup;
pub(crate) use self::request::{MOST_ENTRANTS, Request};
use crate::queens::Queens;
use crate::run::Listing;
use crate::{Error, Result, Spec};

pub(crate) fn built_in_strategies() -> &'static [Arc<Listing>] {
    static LISTINGS: LazyLock<Vec<Arc<Listing>>> =
        LazyLock::new(|| Queens::strategies().iter().map(|it| Arc::new(it.listing())).collect());
    &LISTINGS
}

/// A problem's default strategy. It loses its keys if a user's strategy, which does not know them,
/// has taken its name.
pub(crate) fn fit_default(text: &'static str, known: &[Arc<Listing>]) -> &'static str {
    if Spec::parse(text, known).is_ok() {
        return text;
    }
    text.parse::<Spec>().map_or(text, |built_in| built_in.name())
}

/// Reads a built-in strategy.
impl FromStr for Spec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text, built_in_strategies())
    }
}
