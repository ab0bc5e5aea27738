//! The command and the public API, as users meet them. One program, since each costs a link.

mod backtrack;
mod batch;
mod behaviour;
mod busy_pool;
mod common;
mod constraint_problems;
mod count;
mod defaults;
#[cfg(unix)]
mod ending;
mod experiment;
mod flow_shop;
mod formats;
mod growth;
mod identity;
mod ioh;
mod irace;
mod lab;
mod lessons;
mod library;
mod local_search;
mod manual;
mod merge;
mod puzzle;
mod qap;
mod repeatable;
mod report;
mod river;
mod rules;
#[cfg(unix)]
mod shared_files;
#[cfg(unix)]
mod slurm;
mod solutions;
mod solve;
mod stored;
mod terminal;
mod tiles_library;
mod tree;
mod variations;
