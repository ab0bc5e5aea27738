//! From names to a search that is ready to run.

#[cfg(feature = "experiment")]
mod entry;
#[cfg(feature = "experiment")]
mod instance;
mod launch;
mod lineup;
mod prepared;
#[cfg(feature = "experiment")]
mod registry;
mod search;
mod spec;
mod standard;

#[cfg(feature = "experiment")]
pub(crate) use entry::{Input, ProblemEntry};
#[cfg(feature = "experiment")]
pub(crate) use instance::Instance;
#[cfg(feature = "cli")]
pub(crate) use lineup::MOST_ENTRANTS;
#[cfg(feature = "experiment")]
pub use registry::Registry;
#[cfg(feature = "experiment")]
pub(crate) use registry::{Catalog, ProblemList, StrategyList};
#[cfg(feature = "experiment")]
pub(crate) use search::Options;
pub use search::Search;
pub use spec::Spec;
#[cfg(feature = "experiment")]
pub(crate) use spec::SpecParts;
