//! What a student sees: traces, replays, the graph example and the page of exercises.

#[cfg(unix)]
mod pages;
mod replays;
mod traces;
