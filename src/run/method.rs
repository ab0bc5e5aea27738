//! Strategies that belong to one problem, and build a whole answer by themselves.

use super::{Declaration, Finish, Meter, Settings};
use crate::Result;

pub(crate) struct Method<P> {
    pub declaration: Declaration,
    /// Whether it spreads over all threads through [`Meter::spread`], in a race too.
    pub spreads: bool,
    /// Whether a trace of its search is worth having, where the instance is plainly impossible.
    pub shows_failure: fn(&P) -> bool,
    /// The bytes that it needs on the current pool, or why it does not apply to this instance.
    pub memory: fn(&P, &Settings) -> Result<u64>,
    /// Searches with this seed. The instance is only plainly impossible if `shows_failure` allows
    /// that, and the caller verifies the answer.
    pub search: fn(&P, &Settings, u64, &mut Meter) -> Result<Finish>,
}

impl<P> Clone for Method<P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P> Copy for Method<P> {}
