//! What every search shares: budgets, counted work, seeds, declared keys, identity, outcomes and the race.
//! Nothing here knows any problem.

mod alternation;
mod budget;
mod cost;
pub(crate) mod fields;
mod finish;
mod identity;
mod key_values;
mod keys;
mod ledger;
mod meter;
mod method;
mod number;
mod observer;
mod outcome;
pub(crate) mod race;
pub(crate) mod seeds;
mod settings;
mod shard;
mod spec;
mod stop;
mod trace;
mod turns;
mod work;

pub(crate) use alternation::{Allowance, alternate};
pub use budget::{Budget, Interrupt, Remaining};
pub(crate) use budget::{Limits, seconds};
pub use cost::Cost;
pub(crate) use finish::{Finish, Ran};
pub(crate) use identity::{Code, InstanceId, REVISION_PREFIX, StrategyId, hash_text};
pub(crate) use key_values::KeyValue;
pub use key_values::Keys;
pub use keys::Key;
pub(crate) use ledger::Ledger;
pub use meter::Meter;
pub(crate) use meter::Spent;
pub(crate) use method::Method;
pub(crate) use number::Number;
pub use observer::Snapshot;
pub(crate) use observer::{DeadEnd, Event, Observer, Partial};
pub(crate) use outcome::Origin;
pub use outcome::Outcome;
pub use settings::Settings;
pub(crate) use settings::{Declaration, TEXTBOOK};
pub(crate) use shard::Shard;
pub use spec::Spec;
pub(crate) use spec::{Listing, SpecParts};
pub use stop::{Status, Stop};
pub(crate) use trace::{LONGEST_LIST, TraceLine};
pub use work::Work;

/// Raised whenever a seed comes to mean another run than it did. Records carry it.
pub(crate) const ENGINE_VERSION: u32 = 3;
