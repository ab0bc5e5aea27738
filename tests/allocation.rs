//! The step loop does not allocate: a run of many steps allocates as often as a short one.
#![allow(unsafe_code, reason = "only an allocator can count allocations")]

#[path = "integration/common/local_searches.rs"]
mod local_searches;

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use local_searches::LOCAL_SEARCHES;
use qsolve::local::{Permutation, Problem, Strategy, Walk};
use qsolve::queens::Queens;
use qsolve::{Budget, Instance, Search, Stop};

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

/// Even numbers belong in even places. With no target, no search ends early.
struct Parity;

impl Permutation for Parity {
    type Cost = u32;

    fn size(&self) -> usize {
        40
    }

    fn cost(&self, order: &[u32]) -> u32 {
        order.iter().zip(0..).map(|(value, place)| (value ^ place) & 1).sum()
    }
}

/// Runs `steps` steps of a strategy, and counts what this thread allocates meanwhile.
fn allocations(problem: &impl Problem, strategy: &str, steps: u64) -> u64 {
    let spec = strategy.parse().unwrap();
    let search = Search::new(problem).strategy(&spec).budget(Budget::new().max_steps(steps));
    let before = ALLOCATIONS.get();
    assert_eq!(search.run().unwrap().stop, Stop::StepLimit, "{strategy}");
    ALLOCATIONS.get() - before
}

#[test]
fn the_step_loop_does_not_allocate() {
    let queens = Queens::new(4000).unwrap();
    for name in LOCAL_SEARCHES {
        let strategy = format!("{name}:start=random,restarts=0");
        // The very first run also starts rayon's threads.
        allocations(&queens, &strategy, 1);
        // A generation makes many moves.
        let steps = if ["beam", "genetic"].contains(&name) { 40 } else { 600 };
        assert_eq!(
            allocations(&queens, &strategy, 1),
            allocations(&queens, &strategy, steps),
            "{name}"
        );
    }
}

#[test]
fn nor_does_it_on_a_model_or_in_a_jump_to_a_saved_state() {
    let model = Instance::of(Parity).unwrap();
    let walkers = ["min-conflicts", "annealing", "tabu", "adaptive", "late-acceptance", "iterated"];
    for strategy in walkers.map(|name| format!("{name}:patience=1e9")) {
        allocations(&model, &strategy, 1);
        assert_eq!(
            allocations(&model, &strategy, 100),
            allocations(&model, &strategy, 1000),
            "{strategy}"
        );
    }
    let jumping = Strategy::new("jumping", "", |_, walk: &mut Walk<Instance>| {
        let mut saved = walk.values().to_vec();
        saved.rotate_left(1);
        walk.go_to(&saved)?;
        let before = ALLOCATIONS.get();
        for _ in 0..1000 {
            saved.rotate_left(1);
            walk.go_to(&saved)?;
        }
        assert_eq!(ALLOCATIONS.get(), before);
        Err(Stop::StepLimit)
    });
    let outcome =
        Search::new(&model).enter(jumping, "").budget(Budget::new().max_steps(2000)).run();
    assert_eq!(outcome.unwrap().work.steps, 1001);
}
