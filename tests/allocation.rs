//! The step loop does not allocate: a run of many steps allocates as often as a run of one.
#![allow(unsafe_code, reason = "only an allocator can count allocations")]

#[path = "integration/common/local_searches.rs"]
mod local_searches;

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use local_searches::LOCAL_SEARCHES;
use qsolve::queens::Queens;
use qsolve::{Budget, Search, Stop};

thread_local!(static ALLOCATIONS: Cell<u64> = const { Cell::new(0) });

struct Counting;

// SAFETY: every call is passed on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the same contract.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn the_step_loop_does_not_allocate() {
    let queens = Queens::new(4000).unwrap();
    for name in LOCAL_SEARCHES {
        let spec = format!("{name}:start=random,restarts=0").parse().unwrap();
        let allocations = |steps| {
            let search =
                Search::queens(&queens).strategy(&spec).budget(Budget::new().max_steps(steps));
            let before = ALLOCATIONS.get();
            assert_eq!(search.run().unwrap().stop, Stop::StepLimit, "{name}");
            ALLOCATIONS.get() - before
        };
        // The very first run also starts rayon's threads.
        allocations(1);
        assert_eq!(allocations(1), allocations(40), "{name}");
    }
}
