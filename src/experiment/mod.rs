//! Experiments: a plan is run as a batch, each run leaves a record, and records make a report.

mod admission;
pub(crate) mod batch;
pub(crate) mod collector;
mod grid;
mod journal;
pub(crate) mod measure;
pub(crate) mod merge;
pub(crate) mod plan;
pub(crate) mod records;
pub(crate) mod report;
mod schedule;
pub(crate) mod statistics;
