//! Hints to the processor, the kernel and the allocator. They never change a result.
#![allow(unsafe_code)]

use std::ops::Range;

/// Starts to fetch `items[index]` into the cache. An index out of range is harmless.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], index: usize) {
    fetch(items.as_ptr().wrapping_add(index).cast());
}

#[inline(always)]
fn fetch(address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads nothing and cannot fault at any address, and every x86-64 has SSE.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// Memory that is fetched a little at a time. A burst of fetches would stall the work beside it.
pub(crate) struct Ahead(Range<*const u8>);

impl Ahead {
    #[inline(always)]
    pub(crate) fn new<T>(items: &[T]) -> Self {
        let Range { start, end } = items.as_ptr_range();
        Self(start.cast()..end.cast())
    }

    /// Starts to fetch its next two lines of cache.
    #[inline(always)]
    pub(crate) fn advance(&mut self) {
        if self.0.start <= self.0.end {
            fetch(self.0.start);
            fetch(self.0.start.wrapping_add(64));
            self.0.start = self.0.start.wrapping_add(128);
        }
    }
}

/// How fresh memory should be backed. Either way spares most page faults.
#[derive(Clone, Copy)]
pub(super) enum Backing {
    HugePages,
    /// All at once.
    Now,
}

#[cfg(target_os = "linux")]
pub(super) fn advise<T>(items: &mut [T], backing: Backing) {
    use rustix::mm::{Advice, madvise};

    let advice = match backing {
        Backing::HugePages => Advice::LinuxHugepage,
        Backing::Now => Advice::LinuxPopulateWrite,
    };
    let start = items.as_mut_ptr().cast::<std::ffi::c_void>();
    let lead = start.addr() % rustix::param::page_size();
    // SAFETY: every page of the range holds part of `items`, so it is mapped, and neither advice
    // changes contents or protection. A kernel that lacks one just refuses it.
    let _ = unsafe { madvise(start.wrapping_byte_sub(lead), lead + size_of_val(items), advice) };
}

#[cfg(not(target_os = "linux"))]
pub(super) fn advise<T>(_: &mut [T], _: Backing) {}

/// Makes all threads share one heap. glibc would set 64 MB of addresses aside for each.
#[cfg(feature = "cli")]
pub(super) fn share_one_heap() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: the function takes any two numbers, and only changes how later memory is found.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
    }
}
