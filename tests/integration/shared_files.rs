//! No command replaces a file that another is writing, or one that holds its problem or earlier work.

use std::collections::BTreeSet;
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
    run("count -n 8 -o runs.csv").exits(2).says("holds records");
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
    let said = Ran::from(merge.wait_with_output().unwrap()).exits(2).stderr;
    let (_, kept) = said.trim_end().split_once("saved as ").unwrap();
    let text = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    assert!(text("runs.jsonl").contains("\"n\":10000"));
    assert_eq!(text(kept).lines().count(), 20);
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

#[test]
fn no_command_replaces_records_a_shard_a_checkpoint_or_a_plan() {
    let folder = Folder::new();
    for maker in [
        "batch -n 8 -o runs.jsonl",
        "batch -n 8 -o runs.csv",
        "count -n 8 --shard 0/1 -o shard.json",
        "count -n 9 --checkpoint checkpoint",
    ] {
        folder.qsolve(maker).exits(0);
    }
    let lines = folder.read("runs.jsonl");
    let array = format!("[\n{}\n]", Vec::from_iter(lines.lines()).join(",\n"));
    for (contents, kind) in [
        (lines, "records"),
        (array, "records"),
        (folder.read("runs.csv"), "records"),
        (folder.read("shard.json"), "a count's shard or checkpoint"),
        (folder.read("checkpoint"), "a count's shard or checkpoint"),
        ("runs = 5\n[[group]]\nn = [8]\n".to_owned(), "a plan"),
    ] {
        for writer in [
            "-n 8 -o old.txt",
            "report runs.jsonl -o old.txt",
            "count -n 8 -o old.txt",
            "count -n 8 --list -o old.txt",
            "count -n 8 --shard 1/2 -o old.txt",
            "merge shard.json -o old.txt",
            "dominate -n 4 -o old.txt",
            "cube -n 2 -o old.txt",
            "puzzle 123405786 -o old.html",
        ] {
            let name = writer.rsplit(' ').next().unwrap();
            folder.write(name, &contents);
            folder.qsolve(writer).exits(2).says(&format!("{name} holds {kind}"));
            assert_eq!(folder.read(name), contents, "{writer}");
        }
        if kind != "records" {
            folder.write("old.jsonl", &contents);
            folder.qsolve("merge runs.jsonl -o old.jsonl").exits(2).says(kind);
        }
    }
}

#[test]
fn a_command_may_replace_what_it_saved_before() {
    let folder = Folder::new();
    folder.qsolve("batch -n 8 -o runs.jsonl").exits(0);
    for writer in [
        "-n 8 -o board.json",
        "-n 8 -o board.csv",
        "-n 8 -o board.npy",
        "--problem costas -n 6 -o costas.json",
        "report runs.jsonl -o report.csv",
        "report runs.jsonl -o report.json",
        "count -n 8 -o count.json",
        "count -n 8 --list -o list.jsonl",
        "count -n 8 --shard 0/2 -o shard.json",
        "dominate -n 4 -o placement.json",
    ] {
        folder.qsolve(writer).exits(0);
        folder.qsolve(writer).exits(0);
    }
}

#[test]
fn a_folder_of_figures_keeps_only_this_report_s_and_other_people_s_files() {
    let folder = Folder::new();
    let names = |name: &str| {
        let entries = fs::read_dir(folder.path().join(name)).unwrap();
        BTreeSet::from_iter(entries.map(|it| it.unwrap().file_name().into_string().unwrap()))
    };
    for (n, figures) in [(8, "used"), (9, "fresh")] {
        folder.qsolve(&format!("batch -n {n} -o {n}.jsonl")).exits(0);
        folder.qsolve(&format!("report {n}.jsonl --figures {figures}")).exits(0);
    }
    let figure = folder.read(&format!("used/{}", names("used").first().unwrap()));
    let mut expected = names("fresh");
    for (name, text) in [("kept.svg", &*figure), ("logo.svg", "<svg/>"), ("notes.txt", "")] {
        folder.write(&format!("used/{name}"), text);
        expected.insert(name.to_owned());
    }
    folder.qsolve("report 9.jsonl --figures used").exits(0);
    assert_eq!(names("used"), expected);
}
