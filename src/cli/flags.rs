//! Flags that are spelled alike in every command.

use std::num::NonZero;
use std::ops::RangeInclusive;
use std::time::Duration;

use crate::notation::{self, parse_duration};
use crate::run::Limits;
use crate::{Budget, Result, machine};

const MOST_THREADS: u64 = 1024;

/// A parser of whole numbers in any of their spellings. With `allow_hyphen_values`, a negative
/// number too is answered with the range.
pub(super) fn whole(
    range: RangeInclusive<u64>,
) -> impl Fn(&str) -> Result<u64, String> + Clone + Send + Sync {
    move |text| notation::parse_whole_in(text, range.clone())
}

#[derive(clap::Args, Debug, Clone, Copy, Default)]
pub(super) struct Style {
    /// Print one JSON object a line, and nothing else on standard output
    #[arg(long)]
    pub json: bool,
    /// Show no progress, notes or hints
    #[arg(short, long)]
    pub quiet: bool,
}

#[derive(clap::Args, Debug, Clone, Copy)]
pub(super) struct Threads {
    /// Threads to use [default: every core that the process may use]
    #[arg(long, value_name = "COUNT", value_parser = whole(1..=MOST_THREADS), allow_hyphen_values = true)]
    threads: Option<u64>,
}

impl Threads {
    pub(super) fn count(self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
        self.threads.map_or_else(cores, |threads| threads as usize)
    }

    /// Sizes rayon's global pool, with this thread as one of its workers. Call it once, before
    /// any parallel work.
    pub(super) fn start(self) -> Result<()> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.count()).use_current_thread();
        pool.build_global().map_err(machine::threads_refused)
    }
}

#[derive(clap::Args, Debug, Clone, Copy)]
pub(super) struct TimeLimit {
    /// Give up after this long: 30, 1.5s, 200ms, 5m
    #[arg(long, value_name = "TIME", value_parser = parse_duration, allow_hyphen_values = true)]
    time_limit: Option<Duration>,
}

impl TimeLimit {
    pub(super) fn stated(self) -> Budget {
        Limits { time_limit: self.time_limit, ..Limits::default() }.into()
    }
}

#[derive(clap::Args, Debug, Clone, Copy)]
pub(super) struct LimitFlags {
    #[command(flatten)]
    time: TimeLimit,
    /// Give up after this many steps
    #[arg(long, value_name = "COUNT", value_parser = whole(0..=u64::MAX), allow_hyphen_values = true)]
    max_steps: Option<u64>,
    /// Give up after this many evaluations
    #[arg(long, value_name = "COUNT", value_parser = whole(0..=u64::MAX), allow_hyphen_values = true)]
    max_evaluations: Option<u64>,
    /// Stop a search whose memory grows at this size: 500M, 2GiB [default: what is free]
    #[arg(long, value_name = "SIZE", value_parser = notation::parse_bytes, allow_hyphen_values = true)]
    memory_limit: Option<u64>,
}

impl LimitFlags {
    /// The limits as they were given, and no more.
    pub(super) fn stated(self) -> Budget {
        let Self { time: TimeLimit { time_limit }, max_steps, max_evaluations, memory_limit } =
            self;
        Limits { time_limit, max_idle: None, max_steps, max_evaluations, memory_limit }.into()
    }
}

// The limits of the commands that run local searches.
#[derive(clap::Args, Debug, Clone, Copy)]
pub(super) struct SearchLimits {
    #[command(flatten)]
    usual: LimitFlags,

    /// Stop a local search after this long with no better cost
    #[arg(long, value_name = "TIME", value_parser = parse_duration, allow_hyphen_values = true)]
    max_idle: Option<Duration>,
}

impl SearchLimits {
    pub(super) fn stated(self) -> Limits {
        Limits { max_idle: self.max_idle, ..self.usual.stated().limits }
    }
}

// How a search runs, whatever it looks for. clap would take a doc comment for the command's own.
#[derive(clap::Args, Debug, Clone, Copy)]
pub(super) struct RunFlags {
    #[command(flatten)]
    pub style: Style,
    #[command(flatten, next_help_heading = "Limits")]
    pub threads: Threads,
    #[command(flatten)]
    pub limits: LimitFlags,
}
