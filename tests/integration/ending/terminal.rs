//! A terminal that is closed, or that has stopped reading, costs no file.

use std::fs::File;
use std::io::Read;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command};

use rustix::process::Signal;
use rustix::pty::{OpenptFlags, ioctl_tiocgptpeer, openpt, unlockpt};
use rustix::termios::{Action, tcflow};

use super::{ENDLESS_TRACE, ending, send, until};
use crate::common::folder::Folder;
use crate::common::{BINARY, Ran, command};

const QAP: &str = "--problem qap --instance offices.dat -o best.sln";

struct Terminal {
    /// The side that a window would read.
    screen: File,
    device: File,
}

impl Terminal {
    fn new() -> Self {
        let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
        let screen = openpt(flags).unwrap();
        unlockpt(&screen).unwrap();
        let device = ioctl_tiocgptpeer(&screen, flags).unwrap();
        Self { screen: screen.into(), device: device.into() }
    }

    fn start(&self, mut command: Command, folder: &Folder) -> Child {
        let device = || self.device.try_clone().unwrap();
        command.current_dir(folder.path()).env("TERM", "xterm");
        command.stdout(device()).stderr(device()).spawn().unwrap()
    }

    /// Waits for progress or a trace, which shows that the search has begun.
    fn wait_for_output(&mut self) {
        until(|| (rustix::io::ioctl_fionread(&self.screen).unwrap() > 0).then_some(())).unwrap();
        self.screen.read_exact(&mut [0]).unwrap();
    }

    /// As Ctrl-S does.
    fn stop(&self) {
        tcflow(&self.device, Action::OOff).unwrap();
    }
}

fn folder_with_offices() -> Folder {
    let folder = Folder::new();
    folder.write("offices.dat", include_str!("../../../examples/offices.dat"));
    folder
}

#[track_caller]
fn assert_saved(folder: &Folder) {
    folder.qsolve("verify --problem qap --instance offices.dat best.sln").exits(0);
}

#[test]
fn a_closed_terminal_saves_the_best_answer() {
    let (folder, mut terminal) = (folder_with_offices(), Terminal::new());
    let mut child = terminal.start(command(&format!("{QAP} --time-limit 1h")), &folder);
    terminal.wait_for_output();
    drop(terminal);
    send(&child, Signal::HUP);
    assert_eq!(ending(&mut child).code(), Some(129));
    assert_saved(&folder);
}

#[test]
fn under_nohup_a_closed_terminal_is_no_error() {
    let (folder, mut terminal) = (folder_with_offices(), Terminal::new());
    let mut bash = Command::new("bash");
    bash.args(["-c", &format!("trap '' HUP; exec '{BINARY}' {QAP} --time-limit 2")]);
    let mut child = terminal.start(bash, &folder);
    terminal.wait_for_output();
    drop(terminal);
    send(&child, Signal::HUP);
    assert_eq!(ending(&mut child).code(), Some(0));
    assert_saved(&folder);
}

#[test]
fn a_signal_saves_and_ends_on_a_stopped_terminal() {
    for flags in ["", "--trace"] {
        let (folder, mut terminal) = (folder_with_offices(), Terminal::new());
        let mut child = terminal.start(command(&format!("{QAP} --time-limit 1h {flags}")), &folder);
        terminal.wait_for_output();
        terminal.stop();
        // Time for the next frame of progress to get stuck.
        std::thread::sleep(std::time::Duration::from_millis(300));
        send(&child, Signal::TERM);
        assert_eq!(ending(&mut child).code(), Some(143), "{flags}");
        assert_saved(&folder);
    }
}

#[test]
fn the_time_limit_saves_and_ends_on_a_stopped_terminal() {
    let started = [QAP, ENDLESS_TRACE, "cube -n 9"].map(|arguments| {
        let (folder, terminal) = (folder_with_offices(), Terminal::new());
        terminal.stop();
        let arguments = arguments.trim_end_matches("-o best.sln");
        let child =
            terminal.start(command(&format!("{arguments} -o best --time-limit 1")), &folder);
        (child, folder, terminal)
    });
    for (mut child, folder, _terminal) in started {
        assert_eq!(ending(&mut child).code(), Some(3));
        assert!(folder.read("best").ends_with('\n'));
    }
}

#[test]
fn ctrl_c_saves_and_then_kills() {
    let (folder, terminal) = (Folder::new(), Terminal::new());
    let mut count = command("count -n 32 -q --checkpoint saved --json");
    count.current_dir(folder.path()).stderr(terminal.device.try_clone().unwrap());
    let mut child = count.spawn().unwrap();
    until(|| folder.has("saved").then_some(())).unwrap();
    send(&child, Signal::INT);
    assert_eq!(ending(&mut child).signal(), Some(Signal::INT.as_raw()));
    assert_eq!(Ran::from(child.wait_with_output().unwrap()).json()["status"], "interrupted");
}
