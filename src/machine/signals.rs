//! Ctrl-C and `kill` ask a search to stop, so that it can save what it has.

use std::ffi::c_int;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::{Error, Interrupt, Result};

/// How long anything is still waited for once the command should end.
pub(crate) const GRACE: Duration = Duration::from_millis(75);
/// How often a wait looks for a signal.
pub(crate) const TICK: Duration = Duration::from_millis(10);

/// The number of the last signal, or 0.
static RECEIVED: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// The flag that signals raise. Until the first call they end the process at once, so call this
/// after reading the input.
pub(crate) fn interrupt() -> Interrupt {
    static INTERRUPT: LazyLock<Interrupt> = LazyLock::new(|| {
        let interrupt = Interrupt::new();
        // A shell starts a background job with Ctrl-C ignored, to keep it running.
        for signal in [SIGINT, SIGTERM].into_iter().filter(|&signal| !is_ignored(signal)) {
            // If a handler cannot be set, the signal keeps its usual meaning.
            let _ = flag::register_usize(signal, Arc::clone(&RECEIVED), signal as usize);
            let _ = flag::register(signal, Arc::clone(&interrupt.0));
        }
        interrupt
    });
    INTERRUPT.clone()
}

/// The signal that raised the flag, if one did.
pub(crate) fn received() -> Option<c_int> {
    Some(RECEIVED.load(Ordering::SeqCst) as c_int).filter(|&signal| signal != 0)
}

/// Runs work that cannot look at the flag and leaves nothing to clean up. After a signal, earlier
/// or later, it has a moment to end; then the answer is `None`, and it dies with the process.
pub(crate) fn unless_interrupted<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<Option<T>> {
    let (sender, result) = mpsc::channel();
    let worker = thread::Builder::new().spawn(move || drop(sender.send(work())));
    let worker = worker.map_err(|cause| Error::system("start a thread", cause))?;
    let started = Instant::now();
    while received().is_none() || started.elapsed() < GRACE {
        match result.recv_timeout(TICK) {
            Ok(result) => return Ok(Some(result)),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                std::panic::resume_unwind(worker.join().expect_err("only a panic sends nothing"))
            }
        }
    }
    Ok(None)
}

/// Makes a write past `ulimit -f` an error like a full disk, rather than a kill.
pub(crate) fn survive_file_size_limit() {
    #[cfg(unix)]
    let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
}

#[cfg(unix)]
#[allow(unsafe_code)]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
fn is_ignored(_: c_int) -> bool {
    false
}

/// After Ctrl-C on a terminal, dies of it: a shell leaves its loop only for a command that did.
/// A program that reads qsolve's output gets an exit code instead.
pub(crate) fn pass_on_ctrl_c() {
    #[cfg(unix)]
    // The first process of a container cannot die of a signal.
    if received() == Some(SIGINT) && is_interactive() && std::process::id() != 1 {
        let _ = signal_hook::low_level::emulate_default_handler(SIGINT);
    }
}

#[cfg(unix)]
fn is_interactive() -> bool {
    use std::io::{IsTerminal, stderr, stdin, stdout};

    stderr().is_terminal()
        || stdout().is_terminal()
        || (stdin().is_terminal() && !super::stream::Sink::has_reader(&stdout()))
}
