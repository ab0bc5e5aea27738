//! A fast, verified N-Queens solver, and a place to compare search strategies.
//!
//! ```
//! use qsolve::queens::Queens;
//! use qsolve::{Search, Status};
//!
//! let queens = Queens::new(100_000)?;
//! let outcome = Search::queens(&queens).seed(1).run()?;
//! assert_eq!(outcome.status(), Status::Solved);
//! assert!(queens.verify(&outcome.best.unwrap())?.is_valid());
//! # Ok::<(), qsolve::Error>(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | Run or race strategies, with seeds and budgets | [`Search`], [`Spec`], [`Budget`], [`Outcome`] |
//! | State, verify or count a queens problem | [`queens`] |
//! | Write a strategy of your own | [`local`] |
//! | State a problem of your own | [`model`] |
//! | Give both the whole command line | `Registry` |
//! | Solve a sliding puzzle | [`tiles`] |
//! | Run a plan, and get its records and a report | `experiment` |
//! | Search a puzzle of your own by A*, IDA* and more | [`space`] |
//!
//! The feature `experiment` adds plans, records, reports and the `Registry`. The default feature
//! `cli` adds the `qsolve` command to those. A library user can leave out either.

// Much of the library serves the commands too, and only a build that has them can tell what is unused.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// The built-in strategies import the library as a user's program would.
extern crate self as qsolve;

mod aliases;
#[cfg(feature = "cli")]
mod cli;
mod error;
#[cfg(feature = "experiment")]
pub mod experiment;
#[cfg(feature = "experiment")]
mod files;
#[cfg(feature = "experiment")]
mod formats;
pub mod local;
mod machine;
pub mod model;
mod notation;
#[cfg(feature = "experiment")]
mod problems;
pub mod queens;
#[cfg(feature = "experiment")]
mod registry;
#[cfg(feature = "experiment")]
mod render;
mod river;
mod run;
mod search;
pub mod space;
pub mod tiles;

pub use error::{Error, Failure, Result};
#[cfg(feature = "experiment")]
pub use formats::read_numbers;
#[cfg(feature = "experiment")]
pub use registry::{
    Builder, Opened, ProblemInfo, QuadraticAssignment, Registry, Statement, StrategyInfo,
};
pub use run::{Budget, Cost, Interrupt, Keys, Outcome, Snapshot, Spec, Status, Stop, Work};
pub use search::{Instance, Search};

#[cfg(all(doctest, feature = "cli"))]
#[doc = include_str!("../docs/library.md")]
struct LibraryPage;

#[cfg(doctest)]
#[doc = include_str!("../docs/puzzles.md")]
struct PuzzlesPage;

#[cfg(all(doctest, feature = "experiment"))]
#[doc = include_str!("../docs/experiments.md")]
struct ExperimentsPage;
