//! From names to a search that is ready to run.

mod aliases;
#[cfg(feature = "cli")]
mod instance;
mod launch;
mod prepared;
#[cfg(feature = "cli")]
mod registry;
mod search;
mod spec;
mod standard;

#[cfg(feature = "cli")]
pub(crate) use instance::{Input, Instance, ProblemEntry};
pub(crate) use launch::MOST_ENTRANTS;
#[cfg(feature = "cli")]
pub use registry::Registry;
#[cfg(feature = "cli")]
pub(crate) use registry::{Catalog, ProblemList, StrategyList};
pub(crate) use search::Options;
pub use search::Search;
pub use spec::Spec;
