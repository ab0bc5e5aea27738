//! Strategies that belong to one problem, and build a whole answer by themselves.

use super::{Declaration, Finish, Meter, Settings};
use crate::Result;

#[derive(Debug)]
pub(crate) struct Method<P> {
    pub declaration: Declaration,
    /// Whether it spreads over all threads through [`Meter::spread`], in a race too.
    pub spreads: bool,
    /// The bytes that it needs on the current pool, or why it does not apply to this instance.
    pub memory: fn(&P, &Settings) -> Result<u64>,
    /// Searches with this seed. The instance is not plainly impossible, and the caller verifies
    /// the answer.
    pub search: fn(&P, &Settings, u64, &mut Meter) -> Result<Finish>,
}
