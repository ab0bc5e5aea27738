//! Lets runs start only as memory allows.

use std::sync::{Condvar, Mutex};

const UNPOISONED: &str = "nothing panics while it holds the lock";

/// The memory that the runs of a batch share.
pub(super) struct Admission {
    capacity: u64,
    free: Mutex<u64>,
    freed: Condvar,
}

/// Memory that is set aside until this is dropped.
pub(super) struct Reservation<'a> {
    admission: &'a Admission,
    bytes: u64,
}

impl Admission {
    pub(super) fn new(capacity: u64) -> Self {
        Self { capacity, free: Mutex::new(capacity), freed: Condvar::new() }
    }

    /// Waits until these bytes are free. A run larger than the capacity waits until it is alone.
    pub(super) fn reserve(&self, bytes: u64) -> Reservation<'_> {
        let bytes = bytes.min(self.capacity);
        let free = self.free.lock().expect(UNPOISONED);
        *self.freed.wait_while(free, |free| *free < bytes).expect(UNPOISONED) -= bytes;
        Reservation { admission: self, bytes }
    }
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        *self.admission.free.lock().expect(UNPOISONED) += self.bytes;
        self.admission.freed.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
    use std::thread;

    use super::*;

    #[test]
    fn runs_together_never_hold_more_than_the_capacity() {
        let (admission, held) = (Admission::new(100), AtomicU64::new(0));
        let hold = |bytes| {
            let _reservation = admission.reserve(bytes);
            let together = held.fetch_add(bytes, SeqCst) + bytes;
            assert!(together <= 100 || together == bytes);
            thread::yield_now();
            held.fetch_sub(bytes, SeqCst);
        };
        thread::scope(|scope| {
            for bytes in [10, 40, 60, 60, 150] {
                scope.spawn(move || (0..100).for_each(|_| hold(bytes)));
            }
        });
    }
}
