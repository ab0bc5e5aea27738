//! What the machine offers: memory, huge pages, prefetch, threads, signals and pipes.

#[cfg(target_os = "linux")]
mod cgroup;
mod hints;
pub(crate) mod memory;
#[cfg(feature = "cli")]
pub(crate) mod signals;
#[cfg(feature = "cli")]
pub(crate) mod stream;

use std::io;

use rayon::{ThreadPool, ThreadPoolBuilder};

pub(crate) use hints::prefetch;

use crate::{Error, Result};

/// A pool of its own, so that work inside it can never pick up another run's tasks.
pub(crate) fn pool(threads: usize) -> Result<ThreadPool> {
    ThreadPoolBuilder::new().num_threads(threads).build().map_err(threads_refused)
}

/// Whether a signal or its time limit is ending the `qsolve` command. Never so in another program.
pub(crate) fn is_command_ending() -> bool {
    #[cfg(feature = "cli")]
    return signals::received().is_some() || stream::is_past_time_limit();
    #[cfg(not(feature = "cli"))]
    false
}

pub(crate) fn threads_refused(cause: rayon::ThreadPoolBuildError) -> Error {
    Error::system("start enough threads (try fewer --threads or entrants)", io::Error::other(cause))
}

/// Runs `job` once in each pool, with that pool's index, and `meanwhile` on this thread. It returns
/// when all of them have.
pub(crate) fn in_each_pool<T>(
    pools: &[ThreadPool],
    job: impl Fn(usize) + Sync,
    meanwhile: impl FnOnce() -> T,
) -> T {
    // The scopes nest because each belongs to one pool.
    fn from<T>(
        first: usize,
        pools: &[ThreadPool],
        job: &(impl Fn(usize) + Sync),
        meanwhile: impl FnOnce() -> T,
    ) -> T {
        let Some(pool) = pools.get(first) else { return meanwhile() };
        pool.in_place_scope(|scope| {
            scope.spawn(move |_| job(first));
            from(first + 1, pools, job, meanwhile)
        })
    }
    from(0, pools, &job, meanwhile)
}
