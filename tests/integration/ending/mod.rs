//! Signals and the time limit end a command in every phase, and it says what it did not write.

#[cfg(target_os = "linux")]
mod terminal;

use std::fs;
use std::os::fd::AsFd;
use std::path::Path;
use std::process::{Child, ExitStatus};
use std::thread::sleep;
use std::time::Duration;

use crate::common::{Ran, command, qsolve_in, shell};
use rustix::process::{Pid, Signal, kill_process};
use tempfile::tempdir;

const ENDLESS_TRACE: &str = "-n 2000 -s annealing:start=random,temperature=9,cooling=1 --trace";

/// Far longer than anything here takes: it only keeps a failing test from hanging.
fn until<T>(mut attempt: impl FnMut() -> Option<T>) -> Option<T> {
    (0..3000).find_map(|_| {
        sleep(Duration::from_millis(20));
        attempt()
    })
}

/// Waits until a pipe that nobody reads has stopped filling.
fn wait_until_full(pipe: &impl AsFd) {
    let mut before = 0;
    let is_full = || {
        let held = rustix::io::ioctl_fionread(pipe).unwrap();
        (held > 8000 && held == std::mem::replace(&mut before, held)).then_some(())
    };
    until(is_full).expect("the command writes");
}

fn send(child: &Child, signal: Signal) {
    kill_process(Pid::from_child(child), signal).unwrap();
}

/// Waits for the end without reading anything.
fn ending(child: &mut Child) -> ExitStatus {
    until(|| child.try_wait().unwrap()).unwrap_or_else(|| {
        child.kill().unwrap();
        panic!("the command did not end")
    })
}

fn start(folder: &Path, arguments: &str) -> Child {
    command(arguments).current_dir(folder).env("XDG_CACHE_HOME", folder).spawn().unwrap()
}

#[test]
fn a_signal_ends_a_command_whose_output_nobody_reads() {
    for arguments in [
        "count -n 16 --list",
        "batch -n 8 --runs 1e6 --json",
        "batch -n 8 --runs 1e6 --json -o runs.jsonl",
        "-n 1e5 -o -",
        "puzzle --random 9x9 --in-stages --show",
    ] {
        let folder = tempdir().unwrap();
        let mut child = start(folder.path(), arguments);
        wait_until_full(child.stdout.as_ref().unwrap());
        send(&child, Signal::TERM);
        assert_eq!(ending(&mut child).code(), Some(143), "{arguments}");
    }
}

#[test]
fn a_trace_that_nobody_reads_does_not_cost_the_board() {
    let folder = tempdir().unwrap();
    let mut child = start(folder.path(), &format!("{ENDLESS_TRACE} -o best.txt"));
    wait_until_full(child.stderr.as_ref().unwrap());
    send(&child, Signal::INT);
    assert_eq!(ending(&mut child).code(), Some(130));
    assert_eq!(fs::read_to_string(folder.path().join("best.txt")).unwrap().lines().count(), 2000);
}

#[test]
fn the_time_limit_ends_a_trace_that_nobody_reads() {
    for arguments in [ENDLESS_TRACE, "puzzle --random 5x5 --seed 1 --trace"] {
        let folder = tempdir().unwrap();
        let mut child = start(folder.path(), &format!("{arguments} --time-limit 0.5"));
        assert_eq!(ending(&mut child).code(), Some(3), "{arguments}");
    }
}

#[test]
fn a_result_waits_for_a_late_reader_past_the_time_limit() {
    let line =
        "set -o pipefail; qsolve -n 5e4 -s construct --time-limit 0.3 -o - | (sleep 1; wc -l)";
    assert_eq!(shell(Path::new("."), line).exits(0).stdout.trim(), "50000");
}

#[test]
fn a_trace_that_nobody_reads_does_not_cut_off_a_slow_result() {
    let folder = tempdir().unwrap();
    let endless = ENDLESS_TRACE.replace("2000", "50000");
    let mut child = start(folder.path(), &format!("{endless} --time-limit 0.5 -o -"));
    wait_until_full(child.stdout.as_ref().unwrap());
    sleep(Duration::from_millis(1300));
    let board = std::io::read_to_string(child.stdout.take().unwrap()).unwrap();
    assert_eq!(board.lines().count(), 50_000);
    assert_eq!(ending(&mut child).code(), Some(3));
}

#[test]
fn a_list_that_runs_out_of_time_gives_a_late_reader_every_board_that_it_counts() {
    let line = "qsolve count -n 20 --list --time-limit 0.3 | (sleep 1; wc -l)";
    let ran = shell(Path::new("."), line);
    assert!(ran.stderr.replace(',', "").contains(&format!("after {} board", ran.stdout.trim())));
}

#[test]
fn a_signal_ends_the_wait_for_a_named_pipe_s_reader() {
    let folder = tempdir().unwrap();
    shell(folder.path(), "mkfifo pipe").exits(0);
    let mut child = start(folder.path(), "count -n 8 --checkpoint saved -o pipe");
    let is_counted = |text: String| (!text.contains("\"done\":0")).then_some(());
    until(|| is_counted(fs::read_to_string(folder.path().join("saved")).ok()?)).unwrap();
    send(&child, Signal::TERM);
    assert_eq!(ending(&mut child).code(), Some(143));
}

#[test]
fn the_time_limit_ends_the_wait_for_pattern_tables() {
    for rest in ["", "--compare --algorithm idastar"] {
        let folder = tempdir().unwrap();
        let arguments =
            format!("puzzle --random 4x4 --heuristic pattern-db --time-limit 1ms {rest}");
        let child = start(folder.path(), &arguments);
        Ran::from(child.wait_with_output().unwrap()).exits(3).says("pattern tables");
        assert!(!folder.path().join("qsolve").exists(), "the tables were finished");
    }
}

#[test]
fn a_signal_that_the_caller_ignores_stays_ignored() {
    let line = "trap '' INT; qsolve count -n 32 --checkpoint saved --time-limit 1 &
                until [ -e saved ]; do sleep 0.01; done; kill -INT $!; wait $!";
    shell(tempdir().unwrap().path(), line).exits(3).says("time limit");
}

#[test]
fn a_file_that_was_not_written_is_named_and_left_as_it_is() {
    for (arguments, code) in [
        ("puzzle 213456780", 1),
        ("puzzle 867254301 --max-steps 1", 3),
        ("count -n 30 --time-limit 1ms", 3),
        ("count -n 30 --time-limit 1ms --shard 0/2", 3),
        ("count -n 30 --time-limit 1ms --list", 3),
        ("-n 3", 1),
    ] {
        let folder = tempdir().unwrap();
        let name = if arguments.starts_with("puzzle") { "old.html" } else { "old.txt" };
        fs::write(folder.path().join(name), "earlier").unwrap();
        let ran = qsolve_in(folder.path(), &format!("{arguments} -o {name}"));
        ran.exits(code).says(&format!("{name} was not written"));
        assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), "earlier");
    }
}
