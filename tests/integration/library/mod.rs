//! Problems and strategies of a user's own, through the public API alone.

mod failures;
mod models;
mod permutations;
mod registry;
mod strategies;
mod threads;

/// The local searches that apply to any problem. `repair` needs conflicts between pairs.
fn applicable() -> impl Iterator<Item = &'static str> {
    crate::common::local_searches::LOCAL_SEARCHES.into_iter().filter(|&name| name != "repair")
}
