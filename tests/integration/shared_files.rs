//! No command replaces a file that another is writing, or one that holds its problem.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Child;
use std::time::Duration;

use crate::common::folder::Folder;
use crate::common::{Ran, command, qsolve_in, shell};
use tempfile::tempdir;

/// A command in the background, which is killed when this is dropped.
struct Running(Child);

impl Running {
    /// Starts it, and waits until it has written to `file`.
    fn writing(folder: &Path, arguments: &str, file: &str) -> Self {
        let mut child = command(arguments).current_dir(folder).spawn().unwrap();
        while !fs::metadata(folder.join(file)).is_ok_and(|found| found.len() > 0) {
            assert!(child.try_wait().unwrap().is_none(), "{arguments} has ended");
            std::thread::sleep(Duration::from_millis(5));
        }
        Self(child)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
fn a_running_batch_s_records_are_not_replaced() {
    let folder = tempdir().unwrap();
    let run = |arguments: &str| qsolve_in(folder.path(), arguments);
    run("batch -n 8 -o other.jsonl").exits(0);
    let batch = "batch -n 1e4 --runs 1e6 --threads 1 -o runs.csv";
    let running = Running::writing(folder.path(), batch, "runs.csv");
    shell(folder.path(), "ln -s runs.csv link.csv").exits(0);
    let before = fs::read(folder.path().join("runs.csv")).unwrap();
    for writer in
        ["merge other.jsonl", "report other.jsonl", "-n 8", "count -n 8", "count -n 8 --list"]
    {
        for name in ["runs.csv", "link.csv"] {
            run(&format!("{writer} -o {name}")).exits(2).says("another process is writing");
        }
    }
    assert!(fs::read(folder.path().join("runs.csv")).unwrap().starts_with(&before));
    drop(running);
    run("merge other.jsonl -o runs.csv").exits(0);
}

#[test]
fn a_batch_that_starts_during_a_merge_keeps_its_records() {
    let folder = tempdir().unwrap();
    let records = qsolve_in(folder.path(), "batch -n 8 --json").exits(0).stdout;
    shell(folder.path(), "mkfifo input").exits(0);
    let merge = command("merge input -o runs.jsonl").current_dir(&folder).spawn().unwrap();
    // This waits until the merge reads, and so until it has looked at its output.
    let mut input = fs::File::options().write(true).open(folder.path().join("input")).unwrap();
    let batch = "batch -n 1e4 --runs 1e6 --threads 1 -o runs.jsonl";
    let _running = Running::writing(folder.path(), batch, "runs.jsonl");
    input.write_all(records.as_bytes()).unwrap();
    drop(input);
    Ran::from(merge.wait_with_output().unwrap()).exits(2).says("saved as runs.1.jsonl");
    let text = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    assert!(text("runs.jsonl").contains("\"n\":10000"));
    assert_eq!(text("runs.1.jsonl").lines().count(), 20);
}

#[test]
fn a_running_count_keeps_its_checkpoint_and_its_output() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("total.jsonl"), "").unwrap();
    let count = "count -n 21 --threads 1 --checkpoint saved.jsonl -o total.jsonl";
    let _running = Running::writing(folder.path(), count, "saved.jsonl");
    qsolve_in(folder.path(), "count -n 21 --checkpoint saved.jsonl").exits(2).says("is writing");
    for writer in ["count -n 8", "dominate -n 4", "batch -n 8"] {
        for name in ["saved.jsonl", "total.jsonl"] {
            qsolve_in(folder.path(), &format!("{writer} -o {name}")).exits(2).says("is writing");
        }
    }
}

#[test]
fn a_board_may_be_improved_in_place() {
    let line = "qsolve -n 8 -o b.txt && qsolve --from b.txt -o b.txt && qsolve verify b.txt";
    shell(tempdir().unwrap().path(), line).exits(0).prints("valid");
}

#[test]
fn no_command_replaces_its_problem() {
    let folder = Folder::new();
    let files =
        [("b.txt", ".Q..\n....\n....\n....\n"), ("f.txt", "b4\n"), ("p.html", "123405786\n")];
    files.iter().for_each(|(name, text)| folder.write(name, text));
    for command in ["qsolve", "qsolve count", "qsolve count --list"] {
        for flags in [
            "--instance b.txt -o ./b.txt",
            "--instance - -o b.txt <b.txt",
            "--n 8 --fix f.txt -o f.txt",
            "--n 8 --block a1 f.txt -o f.txt",
        ] {
            folder.shell(&format!("{command} {flags}")).exits(2).says("holds the problem");
        }
    }
    for boards in ["p.html", "123450786 --goal p.html"] {
        folder.qsolve(&format!("puzzle {boards} -o p.html")).exits(2).says("holds the puzzle");
    }
    files.iter().for_each(|(name, text)| assert_eq!(folder.read(name), *text));
    folder.qsolve("--n 8 --fix b4 -o b4").exits(0);
}
