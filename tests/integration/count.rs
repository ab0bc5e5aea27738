//! `qsolve count`, end to end.

use std::fs;
use std::path::Path;
use std::time::Duration;

use crate::common::{command, data, fixture, qsolve, qsolve_in, shell};
use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

fn tally(path: &Path) -> Option<Value> {
    let stored: Value = serde_json::from_slice(&fs::read(path).ok()?).expect("it is never torn");
    Some(stored["tally"].clone())
}

/// A folder with the shards `0` to `2` of N = 11.
fn three_shards() -> TempDir {
    let folder = tempdir().unwrap();
    for index in 0..3 {
        let ran = qsolve_in(folder.path(), &format!("count -n 11 --shard {index}/3 -o {index}"));
        assert_eq!(ran.exits(0).stdout, "");
    }
    folder
}

#[test]
fn standard_output_is_the_number_alone() {
    for (arguments, count) in [
        ("-n 1", "1"),
        ("-n 3", "0"),
        ("-n 16", "14772512"),
        ("-n 12 --threads 5", "14200"),
        ("-n 8 --fundamental", "12"),
        ("-n 13 --toroidal", "4524"),
        ("-n 8 --fix 'b4 d5'", "2"),
        ("-n 8 --block a1", "88"),
    ] {
        assert_eq!(qsolve(&format!("count {arguments}")).exits(0).stdout, format!("{count}\n"));
    }
}

#[test]
fn json_and_saved_answers_hold_the_count() {
    let folder = tempdir().unwrap();
    let expected = json!({
        "status": "solved", "stop_reason": "solved", "n": 8, "count": 92, "count_text": "92",
        "toroidal": false, "fundamental": false, "seconds": null,
    });
    let printed = qsolve_in(folder.path(), "count -n 8 --json -o 8.txt").says("Saved to 8.txt.");
    assert_eq!(fs::read_to_string(folder.path().join("8.txt")).unwrap(), "92\n");
    let saved = shell(folder.path(), "qsolve count -n 8 -o 8.json >&2; cat 8.json");
    for mut answer in [printed.exits(0).json(), saved.json()] {
        assert!(answer["seconds"].take().is_f64());
        assert_eq!(answer, expected);
    }
}

#[test]
fn an_impossible_board_counts_zero_at_once_and_says_why() {
    assert_eq!(qsolve("count -n 32 --toroidal").exits(0).says("2 or 3 divides N").stdout, "0\n");
    assert_eq!(qsolve("count -n 32 --fix 'a1 c3'").exits(0).says("attack").stdout, "0\n");
    assert_eq!(qsolve("count -n 27 --toroidal --list").exits(0).says("impossible").stdout, "");
}

#[test]
fn a_list_has_one_board_a_line_in_order() {
    assert_eq!(qsolve("count -n 4 --list").exits(0).stdout, "1 3 0 2\n2 0 3 1\n");
    assert_eq!(qsolve("count -n 6 --list --fundamental").exits(0).stdout, "1 3 5 0 2 4\n");
    let boards = qsolve("count -n 11 --list --json").exits(0).json_lines();
    assert_eq!(boards.len(), 2680);
    assert_eq!(boards[0], json!({"n": 11, "board": [0, 2, 4, 6, 8, 10, 1, 3, 5, 7, 9]}));
    let folder = tempdir().unwrap();
    let saved = shell(folder.path(), "qsolve count -n 4 --list -o 4.csv && cat 4.csv");
    assert_eq!(saved.stdout, "1,3,0,2\n2,0,3,1\n");
}

#[test]
fn a_list_streams_and_ends_quietly_with_its_reader() {
    let ran = shell(Path::new("."), "set -o pipefail; qsolve count -n 22 --list | head -n 1");
    assert_eq!((ran.code, ran.stdout.split(' ').count(), &ran.stderr[..]), (0, 22, ""));
}

#[test]
fn a_stopped_count_prints_and_saves_no_number() {
    let folder = tempdir().unwrap();
    for rest in ["", "--toroidal", "--fundamental", "--block a1", "--list", "--shard 1/2"] {
        let ran = qsolve_in(folder.path(), &format!("count -n 31 {rest} --time-limit 50ms -o out"));
        assert_eq!(ran.exits(3).says("time limit").stdout, "");
        assert!(!folder.path().join("out").exists());
    }
    let answer = qsolve("count -n 32 --time-limit 50ms --json").exits(3).json();
    assert_eq!((&answer["count"], &answer["stop_reason"]), (&Value::Null, &json!("time_limit")));
    assert_eq!(answer["status"], "exhausted");
}

#[test]
fn a_signal_stops_the_largest_count_and_saves_its_checkpoint() {
    for (signal, code) in [("INT", 130), ("TERM", 143)] {
        let folder = tempdir().unwrap();
        let script = format!(
            "set -m; qsolve count -n 32 --checkpoint saved &
             until [ -e saved ]; do sleep 0.01; done; kill -{signal} $!; wait $!"
        );
        assert_eq!(shell(folder.path(), &script).exits(code).says("resumes").stdout, "");
        assert_eq!(tally(&folder.path().join("saved")).unwrap()["job"]["n"], 32);
    }
}

#[test]
fn a_checkpoint_survives_a_kill_and_resumes() {
    let folder = tempdir().unwrap();
    let arguments = "count -n 17 --checkpoint saved";
    let mut child =
        command(&format!("{arguments} --threads 1")).current_dir(&folder).spawn().unwrap();
    while tally(&folder.path().join("saved")).is_none_or(|tally| tally["done"] == 0) {
        std::thread::sleep(Duration::from_millis(5));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    for _ in ["resumed", "finished already"] {
        assert_eq!(
            qsolve_in(folder.path(), arguments).exits(0).says("resuming").stdout,
            "95815104\n"
        );
    }
}

#[test]
fn a_damaged_or_foreign_checkpoint_is_named_and_left_as_it_is() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("saved");
    qsolve_in(folder.path(), "count -n 8 --block a1 --checkpoint saved").exits(0);
    let sound = fs::read_to_string(&path).unwrap();
    for (text, arguments, cause) in [
        (sound.clone(), "-n 9 --block a1", "it counts N = 8 constrained, not N = 9"),
        (sound.clone(), "-n 8 --block a2", "blocked squares differ"),
        (sound.clone(), "-n 8 --block a1 --toroidal", "toroidal"),
        (sound.clone(), "-n 8 --block a1 --shard 1/2 -o out", "shards"),
        (sound.replace("\"sum\":88", "\"sum\":89"), "-n 8 --block a1", "checksum"),
        (sound.replace("\"version\":1", "\"version\":2"), "-n 8 --block a1", "version 2"),
        (sound[..sound.len() / 2].to_owned(), "-n 8 --block a1", "damaged"),
        (String::new(), "-n 8", "damaged"),
    ] {
        fs::write(&path, &text).unwrap();
        let ran = qsolve_in(folder.path(), &format!("count {arguments} --checkpoint saved"));
        assert_eq!(ran.exits(2).says("error: saved").says(cause).stdout, "");
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
}

#[test]
fn shards_merge_in_any_order_and_with_repeats() {
    let folder = three_shards();
    assert_eq!(qsolve_in(folder.path(), "merge 2 0 1 0").exits(0).stdout, "2680\n");
    let answer = qsolve_in(folder.path(), "merge 0 1 2 --json").exits(0).json();
    assert_eq!((&answer["count"], answer.get("seconds")), (&json!(2680), Some(&Value::Null)));
    qsolve_in(folder.path(), "merge 0 1 2 -o 1").exits(2).says("1 holds a shard");
}

#[test]
fn a_missing_foreign_unfinished_or_conflicting_shard_gives_no_total() {
    let folder = three_shards();
    let run = |arguments: &str| qsolve_in(folder.path(), arguments);
    run("count -n 10 --shard 2/3 -o smaller").exits(0);
    run("count -n 11 --shard 2/4 -o quarter").exits(0);
    run("count -n 11 --shard 2/3 -o none --checkpoint begun --time-limit 0.000001ms").exits(3);
    let forge = |name: &str, field: &str, by: &str| {
        let text = fs::read_to_string(folder.path().join("2")).unwrap().replace(field, by);
        let (start, end) = (text.find("{\"engine").unwrap(), text.find(",\"checksum").unwrap());
        let checksum = crc32fast::hash(&text.as_bytes()[start..end]);
        fs::write(folder.path().join(name), format!("{},\"checksum\":{checksum}}}", &text[..end]))
            .unwrap();
    };
    forge("newer", "\"engine\":", "\"engine\":9");
    forge("wrong", "\"sum\":", "\"sum\":9");
    for (shards, cause) in [
        ("0 2", "shard 1/3 is missing"),
        ("1", "0/3, 2/3"),
        ("0 1 smaller", "smaller does not belong"),
        ("0 1 quarter", "one of 4 shards"),
        ("0 1 newer", "engine version"),
        ("0 1 begun", "begun is an unfinished"),
        ("0 1 2 wrong", "wrong conflicts with 2"),
    ] {
        assert_eq!(run(&format!("merge {shards} -o total")).exits(2).says(cause).stdout, "");
        assert!(!folder.path().join("total").exists());
    }
}

#[test]
fn files_of_format_version_1_still_open() {
    let folder = tempdir().unwrap();
    fs::copy(fixture("count/checkpoint.json"), folder.path().join("saved")).unwrap();
    let resumed = qsolve_in(folder.path(), "count -n 15 --checkpoint saved");
    assert_eq!(resumed.exits(0).says("resuming").stdout, "2279184\n");
    assert_eq!(qsolve_in(&fixture("count"), "merge shard-0.json shard-1.json").stdout, "14200\n");
}

#[test]
fn bad_requests_are_refused_before_any_work() {
    for (arguments, code, cause) in [
        ("-n 33", 2, "32"),
        ("-n 0", 2, "32"),
        ("-n -8", 2, "32"),
        ("", 2, "--n"),
        ("-n 8 --fundamental --fix a1", 2, "fundamental"),
        ("-n 8 --shard 0/2", 2, "--output"),
        ("-n 8 --shard 2/2 -o out", 2, "I/K"),
        ("-n 8 --list --checkpoint saved", 2, "--list"),
        ("-n 8 --list -o boards.png", 2, ".png"),
        ("-n 8 --list -o boards.json", 2, ".jsonl"),
        ("-n 8 -o count.PNG", 2, "not .png"),
        ("-n 8 --checkpoint same.json -o ./same.json", 2, "holds the checkpoint"),
        ("-n 8 --checkpoint .", 2, "must be a file"),
        ("-n 30 --checkpoint missing/saved", 4, "missing/saved"),
        ("-n 30 -o missing/out", 4, "missing/out"),
    ] {
        let ran = qsolve_in(tempdir().unwrap().path(), &format!("count {arguments}"));
        assert_eq!(ran.exits(code).says(cause).stdout, "");
    }
    shell(Path::new("."), "ulimit -v 200000; qsolve count -n 24 --threads 2")
        .exits(4)
        .says("memory");
}

#[test]
#[ignore = "needs QSOLVE_DATA"]
fn published_blocked_boards_have_solutions_exactly_when_they_are_solvable() {
    let answers = fs::read_to_string(data("blocked/answers.tsv")).unwrap();
    let verdicts: Vec<_> = answers.lines().filter_map(|line| line.split_once("\t28\t")).collect();
    assert_eq!(verdicts.len(), 50);
    for (file, verdict) in verdicts {
        let run = |rest| qsolve_in(&data("blocked"), &format!("count --instance {file} {rest}"));
        let count = run("--json").exits(0).json()["count"].as_u64().unwrap();
        assert_eq!(count > 0, verdict == "sat", "{file}");
        assert_eq!(run("--list").exits(0).stdout.lines().count() as u64, count, "{file}");
    }
}

#[test]
fn a_count_past_what_a_double_holds_is_exact_as_text() {
    // No test can count that far, so this is a made-up shard with a sum of 2^53 + 1.
    let tally = r#"{"engine":1,"job":{"n":26,"toroidal":false,"fundamental":false},"shard":0,"shards":1,"units":1,"done":1,"sum":9007199254740993}"#;
    let checksum = crc32fast::hash(tally.as_bytes());
    let shard =
        format!(r#"{{"format":"qsolve-count","version":1,"tally":{tally},"checksum":{checksum}}}"#);
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("shard"), shard).unwrap();
    let answer = qsolve_in(folder.path(), "merge shard --json").exits(0).json();
    assert_eq!(answer["count_text"], "9007199254740993");
}
