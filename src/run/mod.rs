//! What every search shares: budgets, counted work, seeds, declared keys, outcomes and the race.
//! Nothing here knows any problem.

mod alternation;
mod budget;
mod keys;
mod meter;
mod method;
mod observer;
mod outcome;
pub(crate) mod race;
pub(crate) mod seeds;
mod settings;
mod shard;
mod stop;
mod trace;
mod turns;

pub(crate) use alternation::{Allowance, alternate};
pub use budget::{Budget, Interrupt};
pub use keys::Key;
pub(crate) use meter::Meter;
pub(crate) use method::Method;
pub use observer::Snapshot;
pub(crate) use observer::{Event, Observer};
pub(crate) use outcome::Finish;
pub use outcome::{Cost, Outcome, Work};
pub use settings::Settings;
pub(crate) use settings::{Declaration, TEXTBOOK};
pub(crate) use shard::Shard;
pub use stop::{Status, Stop};
pub(crate) use trace::{LONGEST_LIST, TraceLine};

/// Raised whenever a seed comes to mean another run than it did. Records carry it.
pub(crate) const ENGINE_VERSION: u32 = 2;
