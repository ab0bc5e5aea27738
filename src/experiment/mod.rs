//! Experiments: a [`Plan`] is run as a batch, each run leaves a [`Record`], and records make a
//! report.

mod admission;
pub(crate) mod batch;
pub(crate) mod collector;
pub(crate) mod grid;
mod journal;
pub(crate) mod measure;
pub(crate) mod merge;
pub(crate) mod plan;
pub(crate) mod records;
pub(crate) mod report;
mod schedule;
pub(crate) mod statistics;

pub use self::plan::Plan;
pub use self::records::Record;
