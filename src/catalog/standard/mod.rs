//! The strategies and problems that are built in.

#[cfg(feature = "experiment")]
mod problems;

#[cfg(feature = "experiment")]
pub(super) use self::problems::problems;
use crate::local::{Solvable, strategies};
use crate::queens::Queens;
use crate::run::Declaration;

pub(super) fn strategies() -> Vec<Declaration> {
    let local = strategies::all::<Queens>().into_iter().map(|local| local.declaration);
    local.chain(Queens::methods().into_iter().map(|method| method.declaration)).collect()
}
