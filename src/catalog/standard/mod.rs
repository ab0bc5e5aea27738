//! The strategies and problems that are built in.

#[cfg(feature = "experiment")]
mod problems;

#[cfg(feature = "experiment")]
pub(super) use self::problems::problems;
use crate::local::{Compiled, Problem, strategies};
use crate::queens::Queens;
use crate::run::Declaration;

pub(super) fn strategies() -> Vec<Declaration> {
    declarations(&strategies::all::<Queens>())
}

/// These local searches, and then the problem's own methods.
pub(super) fn declarations<P: Problem>(local: &[Compiled<P>]) -> Vec<Declaration> {
    let methods = P::methods().into_iter().map(|method| method.declaration);
    local.iter().map(|local| local.declaration).chain(methods).collect()
}
