//! Memory is estimated before it is taken, and taken in a way that can fail without an abort.

use bytemuck::Zeroable;
use rayon::prelude::*;
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use super::hints::{Backing, advise};
use crate::{Error, Result};

const SMALL_PAGE: usize = 4 << 10;
const HUGE_PAGE: usize = 2 << 20;

/// Kept free for stacks, buffers and other small things that no estimate lists.
const HEADROOM: u64 = 8 << 20;

/// Asking the system takes longer than a search this small, and only `ulimit -v` is ever so tight.
const TOO_SMALL_TO_ASK: u64 = 12 << 20;

/// Not even that is so tight, for a process that could start at all.
const TOO_SMALL_FOR_ANY_LIMIT: u64 = 1 << 20;

/// The bytes that this process may still take, given the machine, its cgroups and `ulimit -v`.
pub(crate) fn available() -> u64 {
    let Ok(mut system) = System::new() else { return address_space_limit().unwrap_or(u64::MAX) };
    system.refresh_memory();
    let mut bytes = if system.total_memory() == 0 { u64::MAX } else { system.available_memory() };
    #[cfg(target_os = "linux")]
    if let Some(room) = super::cgroup::room() {
        bytes = bytes.min(room);
    }
    if let Some(limit) = address_space_limit()
        && let Ok(pid) = sysinfo::get_current_pid()
    {
        let memory_only = ProcessRefreshKind::nothing().without_tasks().with_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, memory_only);
        let taken = system.process(pid).map_or(0, |process| process.virtual_memory());
        bytes = bytes.min(limit.saturating_sub(taken));
    }
    bytes.saturating_sub(HEADROOM)
}

fn address_space_limit() -> Option<u64> {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, getrlimit};
        [Resource::As, Resource::Data].into_iter().filter_map(|kind| getrlimit(kind).current).min()
    }
    #[cfg(not(unix))]
    None
}

/// Under `ulimit -v`, keeps threads from using up addresses that an estimate has counted on. Call
/// it before any thread starts.
#[cfg(feature = "cli")]
pub(crate) fn spare_address_space() {
    if address_space_limit().is_some() {
        super::hints::share_one_heap();
    }
}

/// Refuses work that needs more memory than there is.
pub(crate) fn check(needed: u64) -> Result<()> {
    if needed < TOO_SMALL_FOR_ANY_LIMIT
        || needed < TOO_SMALL_TO_ASK && address_space_limit().is_none()
    {
        return Ok(());
    }
    available_for(needed).map(drop)
}

/// The bytes that are available, or a refusal if they are fewer than `needed`. It always asks.
pub(crate) fn available_for(needed: u64) -> Result<u64> {
    match available() {
        available if available < needed => Err(Error::Memory { needed, available }),
        available => Ok(available),
    }
}

/// The error for an allocation of `needed` bytes that failed.
pub(crate) fn refused(needed: u64) -> Error {
    Error::Memory { needed, available: available() }
}

/// `len` zeros, on huge pages where they are offered and worth it.
pub(crate) fn zeros<T: Zeroable>(len: usize) -> Result<Vec<T>> {
    let bytes = len.saturating_mul(size_of::<T>());
    let allocate = |len| bytemuck::try_zeroed_vec(len).map_err(|()| refused(bytes as u64));
    if !(HUGE_PAGE / 4..usize::MAX / 2).contains(&bytes) {
        let mut items = allocate(len)?;
        if bytes >= 16 * SMALL_PAGE {
            advise(&mut items, Backing::Now);
        }
        return Ok(items);
    }
    // Linux aligns a mapping to huge pages if it is a whole number of them, allocator's header
    // included.
    const HEADER: usize = 64;
    let mut items =
        allocate(((bytes + HEADER).next_multiple_of(HUGE_PAGE) - HEADER) / size_of::<T>())?;
    advise(&mut items, Backing::HugePages);
    items.truncate(len);
    Ok(items)
}

/// A copy that is backed as [`zeros`] are.
pub(crate) fn copy<T: Zeroable + Copy>(items: &[T]) -> Vec<T> {
    let Ok(mut copy) = zeros(items.len()) else { return items.to_vec() };
    copy.copy_from_slice(items);
    copy
}

/// Makes the system back fresh [`zeros`] with memory now, on all threads. A page that was read
/// first would be mapped twice, and the second time stall every thread.
pub(crate) fn touch<T: Send>(items: &mut [T]) {
    items
        .par_chunks_mut(HUGE_PAGE / 2 / size_of::<T>())
        .for_each(|chunk| advise(chunk, Backing::Now));
}

/// Appends to a list of unknown length, which grows in small steps and only while there is room.
#[inline]
pub(crate) fn push<T>(items: &mut Vec<T>, item: T) -> Result<()> {
    if items.len() == items.capacity() {
        grow(items, 1)?;
    }
    items.push(item);
    Ok(())
}

/// As [`push`], for many items.
pub(crate) fn extend<T: Copy>(items: &mut Vec<T>, more: &[T]) -> Result<()> {
    if items.capacity() - items.len() < more.len() {
        grow(items, more.len())?;
    }
    items.extend_from_slice(more);
    Ok(())
}

#[cold]
fn grow<T>(items: &mut Vec<T>, needed: usize) -> Result<()> {
    let more = needed.max(items.len() / 8 + items.len().clamp(4, 1024));
    let bytes = (more * size_of::<T>()) as u64;
    check(bytes)?;
    items.try_reserve_exact(more).map_err(|_| refused(bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_exabyte_is_refused_without_an_abort() {
        assert!(matches!(check(1 << 60), Err(Error::Memory { needed, .. }) if needed == 1 << 60));
        assert!(matches!(zeros::<u8>(1 << 60), Err(Error::Memory { .. })));
    }

    #[test]
    fn zeros_has_the_length_asked_for_around_a_huge_page() {
        for len in [0, 1, HUGE_PAGE / 4 - 17, HUGE_PAGE / 4 - 16, HUGE_PAGE / 4, HUGE_PAGE] {
            assert_eq!(zeros::<u32>(len).unwrap(), vec![0; len]);
        }
    }
}
