//! What the machine offers: memory, huge pages, prefetch and threads.

#[cfg(target_os = "linux")]
mod cgroup;
mod hints;
pub(crate) mod memory;

use std::io;

use rayon::{ThreadPool, ThreadPoolBuilder};

pub(crate) use hints::{Ahead, prefetch};

use crate::{Error, Result};

/// A pool of its own, so that work inside it can never pick up another run's tasks.
pub(crate) fn pool(threads: usize) -> Result<ThreadPool> {
    ThreadPoolBuilder::new().num_threads(threads).build().map_err(threads_refused)
}

pub(crate) fn threads_refused(cause: rayon::ThreadPoolBuildError) -> Error {
    Error::system("start enough threads (try fewer threads or entrants)", io::Error::other(cause))
}

/// Calls `work` with each item and its index, on the threads of the current pool. Rayon's iterators
/// do the same, but would be compiled again for every strategy on every problem.
pub(crate) fn each_in_parallel<T: Send>(items: &mut [T], work: &(dyn Fn(usize, &mut T) + Sync)) {
    fn join(left: &mut (dyn FnMut() + Send), right: &mut (dyn FnMut() + Send)) {
        rayon::join(left, right);
    }
    fn from<T: Send>(first: usize, items: &mut [T], work: &(dyn Fn(usize, &mut T) + Sync)) {
        match items {
            [] => {}
            [item] => work(first, item),
            _ => {
                let (left, right) = items.split_at_mut(items.len() / 2);
                let middle = first + left.len();
                join(&mut || from(first, left, work), &mut || from(middle, right, work));
            }
        }
    }
    from(0, items, work);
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
