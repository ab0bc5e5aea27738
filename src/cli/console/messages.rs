//! Standard error is written on a thread of its own, so that it cannot keep a search from stopping
//! and saving.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, OnceLock};
use std::thread;

use super::ending::{Ending, GRACE};

/// So many messages may be unwritten before live output is held up or skipped.
const BACKLOG: usize = 256;

type Message = Box<dyn FnOnce() + Send>;

#[derive(Default)]
pub(in crate::cli) struct Messages {
    /// Started by the first message. If the system refuses the thread, senders write for it.
    writer: OnceLock<Option<Sender<Message>>>,
    unwritten: Arc<AtomicUsize>,
    /// The reader has had its grace, and is not waited for again.
    pub(super) has_stalled: AtomicBool,
}

impl Messages {
    /// Has `write` called in its turn, and never waits.
    pub(in crate::cli) fn send(&self, write: impl FnOnce() + Send + 'static) {
        let Some(writer) = self.writer.get_or_init(|| self.start_writer()) else { return write() };
        self.unwritten.fetch_add(1, SeqCst);
        writer.send(Box::new(write)).expect("the writer outlives its sender");
    }

    pub(in crate::cli) fn is_behind(&self) -> bool {
        self.unwritten.load(SeqCst) >= BACKLOG
    }

    /// Waits until all is written, or the command should end and nothing is being read.
    pub(super) fn flush(&self, ending: &Ending) {
        let mut unwritten = self.unwritten.load(SeqCst);
        if unwritten == 0 || self.has_stalled.load(SeqCst) {
            return;
        }
        let (marker, passed) = mpsc::channel::<()>();
        self.send(move || drop(marker));
        while passed.recv_timeout(GRACE) == Err(RecvTimeoutError::Timeout) {
            let before = std::mem::replace(&mut unwritten, self.unwritten.load(SeqCst));
            if unwritten >= before && ending.is_due() {
                return self.has_stalled.store(true, SeqCst);
            }
        }
    }

    fn start_writer(&self) -> Option<Sender<Message>> {
        let (sender, messages) = mpsc::channel::<Message>();
        let unwritten = Arc::clone(&self.unwritten);
        let write_all = move || {
            for write in messages {
                write();
                unwritten.fetch_sub(1, SeqCst);
            }
        };
        thread::Builder::new().spawn(write_all).ok().map(|_| sender)
    }
}
