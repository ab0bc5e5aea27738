//! Targets of `batch` and `report`.

use std::fs;
use std::path::Path;

use crate::measure::{baseline, faster, median_of, peak_memory, qsolve, seconds, within};

const SHORT_RUNS: &str = "batch --n 8 -s hill-climb:textbook,restarts=0";
const LONG_RUNS: &str = "batch --n 20000 -s min-conflicts:start=random --runs 200";
const BOARDS: &str = "batch --n 1e5 --runs 500";

pub(crate) fn run() {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let records = folder.path().join("runs.jsonl");
    let recorded = |runs| format!("{SHORT_RUNS} --runs {runs} -o '{}'", records.display());

    let afresh = || {
        forget(&records);
        seconds(1, qsolve(&recorded(100_000)));
    };
    let tiles = seconds(3, baseline("tiles", 0));
    within("100,000 climbs at N = 8, recorded", median_of(3, afresh), tiles, 1.0);

    let on = |threads| seconds(3, qsolve(&format!("{LONG_RUNS} --threads {threads}")));
    faster("200 runs at N = 20,000, 2 threads against 1", on(2), on(1), 1.7);

    let boards = folder.path().join("boards");
    let saving = format!("{BOARDS} --solutions '{}' --solution-format npy", boards.display());
    let [saved, unsaved] = [&saving, BOARDS].map(|batch| seconds(1, qsolve(batch)));
    within("500 boards of N = 100,000, saved against not", saved, unsaved, 2.0);

    for runs in [100_000, 1_000_000] {
        forget(&records);
        let bytes = peak_memory(&qsolve(&recorded(runs))).expect("GNU time is installed");
        println!("peak memory of a batch of {runs} runs: {:.1} MB", bytes / 1e6);
    }

    let page = folder.path().join("report.html");
    let report = format!("report '{}' -o '{}'", records.display(), page.display());
    let (report, parse) = (seconds(1, qsolve(&report)), median_of(1, || parse_plainly(&records)));
    within("report on 1,000,000 records, against parsing them", report, parse, 2.0);
}

/// Or the batch would resume.
fn forget(records: &Path) {
    fs::write(records, "").expect("the records can be emptied");
}

fn parse_plainly(records: &Path) {
    for line in fs::read_to_string(records).expect("the batch left records").lines() {
        serde_json::from_str::<serde_json::Value>(line).expect("each line is JSON");
    }
}
