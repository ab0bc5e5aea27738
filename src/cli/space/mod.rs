//! What `qsolve puzzle` and `qsolve river` share: both search a state space.

mod flags;
mod summary;
mod watch;

pub(super) use self::flags::OrderFlags;
pub(super) use self::summary::{effort, failure, success};
pub(super) use self::watch::watched;
