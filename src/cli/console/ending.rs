//! Why a command should end, and the watchdog that ends one which is stuck in a write.

use std::ffi::c_int;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use super::signals;
use crate::Interrupt;
use crate::cli::Exit;

/// How long a write is still waited for once the command should end.
pub(super) const GRACE: Duration = Duration::from_millis(150);
/// Nobody is waiting on a time limit, so a terminal that is merely slow may take longer.
const GRACE_AFTER_TIME_LIMIT: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(25);

/// How long the command stays in a call that blocks.
#[derive(Clone, Copy)]
pub(super) enum Wait {
    UntilSignal,
    UntilSignalOrTimeLimit,
}

#[derive(Default)]
pub(super) struct Ending {
    pub interrupt: Interrupt,
    /// The number of the last signal, or 0.
    signal: Arc<AtomicUsize>,
    deadline: OnceLock<Instant>,
    listening: OnceLock<()>,
    /// The call that is being watched, and when it began.
    call: Mutex<Option<(Wait, Instant)>>,
}

impl Ending {
    /// From now on signals raise this flag, and the watchdog runs.
    pub(super) fn listen(self: &Arc<Self>) -> Interrupt {
        self.listening.get_or_init(|| {
            signals::catch(&self.signal, &self.interrupt);
            let ending = Arc::clone(self);
            // Without the thread, a command still ends wherever its output is read.
            let _ = thread::Builder::new().spawn(move || ending.exit_when_stuck());
        });
        self.interrupt.clone()
    }

    pub(super) fn limit_time(&self, limit: Option<Duration>) {
        if let Some(deadline) = limit.and_then(|limit| Instant::now().checked_add(limit)) {
            let _ = self.deadline.set(deadline);
        }
    }

    pub(super) fn signal(&self) -> Option<c_int> {
        Some(self.signal.load(SeqCst) as c_int).filter(|&signal| signal != 0)
    }

    /// Whether a signal has come, or the time is up.
    pub(super) fn is_due(&self) -> bool {
        self.signal().is_some() || self.deadline.get().is_some_and(|&it| Instant::now() >= it)
    }

    /// Makes a call that may block. There is one at a time, as standard output has one lock.
    pub(super) fn watch<T>(&self, wait: Wait, call: impl FnOnce() -> T) -> T {
        let set = |state| *self.call.lock().expect("no holder panics") = state;
        set(Some((wait, Instant::now())));
        let result = call();
        set(None);
        result
    }

    fn exit_when_stuck(&self) {
        loop {
            thread::sleep(TICK);
            let call = self.call.lock().expect("no holder panics");
            let exit = match *call {
                Some((_, began)) if self.signal().is_some() && began.elapsed() >= GRACE => {
                    Exit::Interrupted
                }
                Some((Wait::UntilSignalOrTimeLimit, began))
                    if self.is_due() && began.elapsed() >= GRACE_AFTER_TIME_LIMIT =>
                {
                    Exit::GaveUp
                }
                _ => continue,
            };
            std::process::exit(self.conclude(exit).into());
        }
    }

    /// The exit code, unless the process must die of Ctrl-C instead.
    pub(super) fn conclude(&self, exit: Exit) -> u8 {
        match self.signal() {
            Some(signal) => {
                signals::pass_on_ctrl_c(signal);
                if exit == Exit::Interrupted { 128 + signal as u8 } else { exit as u8 }
            }
            // The reader of a trace has gone, and `--trace 2>&1 | head` must not fail a script.
            None if exit == Exit::Interrupted && self.interrupt.is_raised() => 0,
            None => exit as u8,
        }
    }
}
