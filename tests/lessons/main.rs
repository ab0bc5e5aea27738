//! What a student sees: traces, replays, the graph example and the page of exercises.
#![cfg(feature = "cli")]

#[path = "../common/mod.rs"]
mod common;
#[cfg(unix)]
mod pages;
mod replays;
mod traces;
