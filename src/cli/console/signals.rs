//! Ctrl-C, `kill` and a closed terminal ask a search to stop, so that it can save what it has.

use std::ffi::c_int;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::Interrupt;

const CAUGHT: &[c_int] = &[
    SIGINT,
    SIGTERM,
    #[cfg(unix)]
    signal_hook::consts::SIGHUP,
];

/// From now on a signal stores its number, and raises the interrupt.
pub(super) fn catch(number: &Arc<AtomicUsize>, interrupt: &Interrupt) {
    // A shell's background job ignores Ctrl-C, and `nohup` a closed terminal, to keep running.
    for &signal in CAUGHT.iter().filter(|&&signal| !is_ignored(signal)) {
        // If a handler cannot be set, the signal keeps its usual meaning.
        let _ = flag::register_usize(signal, Arc::clone(number), signal as usize);
        let _ = flag::register(signal, Arc::clone(&interrupt.0));
    }
}

pub(super) fn is_deliberate(signal: c_int) -> bool {
    [SIGINT, SIGTERM].contains(&signal)
}

/// Makes a write past `ulimit -f` an error like a full disk, rather than a kill.
pub(super) fn survive_file_size_limit() {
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
pub(super) fn pass_on_ctrl_c(signal: c_int) {
    // The first process of a container cannot die of a signal.
    if signal == SIGINT && is_interactive() && std::process::id() != 1 {
        let _ = signal_hook::low_level::emulate_default_handler(SIGINT);
    }
}

#[cfg(unix)]
fn is_interactive() -> bool {
    use std::io::{IsTerminal, stderr, stdin, stdout};

    use rustix::fs::{FileType, fstat};

    let kind = fstat(stdout()).map(|status| FileType::from_raw_mode(status.st_mode));
    let is_piped = matches!(kind, Ok(FileType::Fifo | FileType::Socket));
    stderr().is_terminal() || stdout().is_terminal() || (stdin().is_terminal() && !is_piped)
}

#[cfg(not(unix))]
fn is_interactive() -> bool {
    false
}
