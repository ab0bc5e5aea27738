//! Local search on any problem. A strategy of your own implements [`LocalSearch`], and chooses its
//! moves through a [`Walk`]; a problem of your own is a [`Permutation`] or a
//! [`Model`](crate::model::Model).

mod adapter;
mod best;
mod curve;
mod driver;
mod lazy_set;
mod look_ahead;
mod neighbourhood;
mod population;
mod position;
mod problem;
mod scan;
mod setup;
pub(crate) mod shuffle;
mod stall;
pub(crate) mod strategies;
mod strategy;
mod subject;
mod walk;

pub(crate) use driver::{Driver, Runner, Task};
pub(crate) use lazy_set::LazySet;
pub use look_ahead::{Sampling, Sweep};
pub use problem::Problem;
pub(crate) use problem::{Landscape, Proposals, SharedState};
pub use scan::Scope;
pub(crate) use setup::{Given, START, Setup, Start};
pub use stall::Stall;
pub(crate) use strategy::Body;
pub use strategy::{LocalSearch, Shape, Strategy};
pub(crate) use subject::{Defaults, Facts, Identity, Solvable, Subject};
pub(crate) use walk::SharedStart;
pub use walk::Walk;

pub use crate::model::Move;
pub use crate::model::permutation::Permutation;
pub use crate::run::{Key, Remaining, Settings};
