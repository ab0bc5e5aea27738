//! Writes to pipes and terminals, in a way that a reader who does not read cannot keep a command
//! from ending.
//!
//! Nothing is written until there is room for it, so no write blocks. A wait for room that is given
//! up fails as a closed pipe does, and the command goes on to save what it has.

use std::io::{self, Stderr, Stdout, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use super::signals::{self, GRACE, TICK};

/// A pipe with any room takes this much at once.
const CHUNK: usize = if cfg!(target_os = "linux") { 4096 } else { 512 };

static DEADLINE: OnceLock<Instant> = OnceLock::new();
static HAS_GIVEN_UP: AtomicBool = AtomicBool::new(false);
static HAS_LOST_A_RESULT: AtomicBool = AtomicBool::new(false);

/// What is being written, which decides how long its reader is waited for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Output {
    /// A trace or a list. It is part of the work, so it ends with a signal or the time limit.
    Running,
    /// It is finished even after a signal, for as long as the reader keeps reading.
    Result,
    /// As a result, but its loss is no failure.
    Note,
}

/// Starts the time limit of [running](Output::Running) output.
pub(crate) fn limit_time(limit: Option<Duration>) {
    if let Some(deadline) = limit.and_then(|limit| Instant::now().checked_add(limit)) {
        let _ = DEADLINE.set(deadline);
    }
}

pub(super) fn is_past_time_limit() -> bool {
    DEADLINE.get().is_some_and(|&deadline| Instant::now() >= deadline)
}

/// The error for output that its reader did not take in time.
pub(crate) fn give_up(output: Output) -> io::Error {
    HAS_GIVEN_UP.store(true, Relaxed);
    HAS_LOST_A_RESULT.fetch_or(output == Output::Result, Relaxed);
    io::ErrorKind::BrokenPipe.into()
}

/// Whether a signal or the time limit has ended a wait for a reader.
pub(crate) fn has_given_up() -> bool {
    HAS_GIVEN_UP.load(Relaxed)
}

/// Whether that has cut a [result](Output::Result) short.
pub(crate) fn has_lost_a_result() -> bool {
    HAS_LOST_A_RESULT.load(Relaxed)
}

pub(crate) fn stdout(output: Output) -> MutexGuard<'static, Stream<Stdout>> {
    static STDOUT: LazyLock<Mutex<Stream<Stdout>>> =
        LazyLock::new(|| Stream::new(io::stdout(), Output::Result).into());
    lock(&STDOUT, output)
}

pub(crate) fn stderr(output: Output) -> MutexGuard<'static, Stream<Stderr>> {
    static STDERR: LazyLock<Mutex<Stream<Stderr>>> =
        LazyLock::new(|| Stream::new(io::stderr(), Output::Note).into());
    lock(&STDERR, output)
}

fn lock<S>(shared: &Mutex<Stream<S>>, output: Output) -> MutexGuard<'_, Stream<S>> {
    let mut stream = shared.lock().unwrap_or_else(PoisonError::into_inner);
    stream.output = output;
    stream
}

pub(crate) struct Stream<S> {
    sink: S,
    output: Output,
    has_reader: bool,
    /// The reader has had its grace, and gets nothing more: that would leave a gap.
    is_abandoned: bool,
}

impl<S: Sink> Stream<S> {
    pub(crate) fn new(sink: S, output: Output) -> Self {
        Self { has_reader: sink.has_reader(), sink, output, is_abandoned: false }
    }

    /// Whether room came before there was a reason to give up.
    fn wait_for_room(&mut self) -> bool {
        let (started, mut timeout) = (Instant::now(), Duration::ZERO);
        while !self.is_abandoned {
            if self.sink.has_room_within(timeout) {
                return true;
            }
            let is_ending = signals::received().is_some() || has_given_up();
            if self.output == Output::Running && (is_ending || is_past_time_limit()) {
                break;
            }
            self.is_abandoned = is_ending && started.elapsed() >= GRACE;
            timeout = TICK;
        }
        false
    }
}

impl<S: Sink> Write for Stream<S> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !self.has_reader {
            return self.sink.write(bytes);
        }
        if !self.wait_for_room() {
            return Err(give_up(self.output));
        }
        // Where possible a chunk is whole lines, so that giving up leaves no half of one.
        let most = &bytes[..bytes.len().min(CHUNK)];
        let lines = memchr::memrchr(b'\n', most).map_or(most, |ending| &most[..=ending]);
        self.sink.write_all(lines).and_then(|()| self.sink.flush()).map(|()| lines.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sink.flush()
    }
}

/// What a stream asks the system. Outside Unix it cannot, and a write blocks as usual.
pub(crate) trait Sink: Write {
    /// Whether another program must take what is written, as from a pipe, a socket or a terminal.
    fn has_reader(&self) -> bool {
        false
    }

    fn has_room_within(&self, _: Duration) -> bool {
        true
    }
}

#[cfg(not(unix))]
impl<S: Write> Sink for S {}

#[cfg(unix)]
impl<S: Write + std::os::fd::AsFd> Sink for S {
    fn has_reader(&self) -> bool {
        use std::io::IsTerminal;

        use rustix::fs::{FileType, fstat};

        let kind = fstat(self).map(|status| FileType::from_raw_mode(status.st_mode));
        matches!(kind, Ok(FileType::Fifo | FileType::Socket)) || self.as_fd().is_terminal()
    }

    fn has_room_within(&self, timeout: Duration) -> bool {
        use rustix::event::{PollFd, PollFlags, poll};

        let mut watched = [PollFd::new(self, PollFlags::OUT)];
        // Any other failure, like a closed pipe, is for the write to report.
        let ready = poll(&mut watched, timeout.try_into().ok().as_ref());
        !matches!(ready, Ok(0) | Err(rustix::io::Errno::INTR))
    }
}
