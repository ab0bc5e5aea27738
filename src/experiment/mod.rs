//! Experiments: a [`Plan`] is run as a batch, each run leaves a [`Record`], and records make a
//! [`Report`]. This is `qsolve batch` and `qsolve report` without the command line.
//!
//! ```
//! use qsolve::experiment::{Plan, Report};
//! use qsolve::{Budget, Registry};
//!
//! let plan = Plan::new().sizes([30]).strategy("min-conflicts").strategy("genetic:textbook");
//! let plan = plan.runs(10).budget(Budget::new().max_evaluations(20_000));
//! let records = plan.run(&Registry::standard())?;
//! assert_eq!(records.len(), 20);
//!
//! let report = Report::new(&records)?;
//! let best = &report.summaries()[0];
//! assert_eq!((&*best.strategy, best.rank, best.successes), ("min-conflicts:start=random", 1, 10));
//! println!("{report}");
//! # Ok::<(), qsolve::Error>(())
//! ```

pub(crate) mod batch;
pub(crate) mod grid;
pub(crate) mod measure;
pub(crate) mod merge;
pub(crate) mod plan;
pub(crate) mod records;
pub(crate) mod report;
pub(crate) mod statistics;

pub use self::plan::Plan;
pub use self::records::Record;
pub use self::report::{BestKnown, Report, Summary};
