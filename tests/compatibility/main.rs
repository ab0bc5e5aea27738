//! What was written against release 0.1.0, or stored by it, keeps working.
//!
//! Nothing in `examples/` here or in `fixtures/release-0.1.0` may ever change.
#![cfg(feature = "cli")]

#[path = "../common/mod.rs"]
mod common;
mod programs;
mod stored;
