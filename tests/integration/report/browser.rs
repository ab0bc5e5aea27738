//! The page in real Chromium.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use tempfile::tempdir;

use super::made_up::{knapsacks, report, solved};
use crate::common::{page_in_browser, qsolve_in, shell};

const PROBE: &str = include_str!("probe.js");

/// The page of a batch, whose records stay in `folder`.
fn page_of(folder: &Path, batch: &str) -> String {
    qsolve_in(folder, &format!("batch {batch} -o runs.jsonl")).exits(0);
    qsolve_in(folder, "report runs.jsonl --format html").exits(0).stdout
}

/// A sweep of so many variants, on a budget that misses the larger sizes.
fn sweep(variants: u32) -> String {
    let values: Vec<String> = (1..=variants).map(|value| value.to_string()).collect();
    let strategies = format!("'min-conflicts:start=random,sample={}'", values.join("|"));
    format!("--n 100,1e3,1e4 -s {strategies} --runs 10 --max-evaluations 7400")
}

/// Asserts all that probe.js tries, in a window of this width.
fn assert_usable(folder: &Path, page: &str, width: u32, lines: u32) {
    let quoted = page.replace('&', "&amp;").replace('"', "&quot;");
    let frame = format!("<iframe width={width} height=560 srcdoc=\"{quoted}\"></iframe>");
    let shown = page_in_browser(
        folder,
        &format!("<meta charset=utf-8><body>{frame}<script>{PROBE}</script>"),
    );
    let seen =
        shown.split("data-seen=\"").nth(1).expect("the probe ends").split('"').next().unwrap();
    let seen: Value = serde_json::from_str(&seen.replace("&quot;", "\"")).unwrap();
    let expected = json!({
        "cutOff": [], "figuresWithoutLegend": 0, "strayElements": 0, "pointedAt": seen["secondName"],
        "lines": lines, "linesAlone": 1, "linesAfterClick": lines - 1, "savedLines": lines - 1,
        "holeInLegend": false,
    });
    for (name, value) in expected.as_object().unwrap() {
        assert_eq!(&seen[name], value, "{name} at {width} px");
    }
    assert!(seen["fileName"].as_str().unwrap().ends_with("-solved-evaluations.svg"));
    assert!(seen["smallestFigure"].as_u64() > Some(200));
}

#[test]
#[ignore = "needs Chromium"]
fn lines_can_be_named_hidden_and_saved_and_nothing_is_cut_off_at_any_width() {
    for (variants, widths) in [(3, &[390, 1280][..]), (15, &[390, 940]), (40, &[390, 1280])] {
        let folder = tempdir().unwrap();
        let page = page_of(folder.path(), &sweep(variants));
        widths.iter().for_each(|&width| assert_usable(folder.path(), &page, width, variants));
    }
}

#[test]
#[ignore = "needs Chromium"]
fn long_and_hostile_names_stay_text_and_stay_inside() {
    let names = [
        "</script><img src=x>\u{fffe}&\"".to_owned(),
        "<marquee>:k=".to_owned() + &"long".repeat(40),
    ];
    let mut runs = String::new();
    for (name, least) in names.iter().zip([1, 50]) {
        runs += &solved(8, name, least);
        runs += &knapsacks("<marquee>/<img>.dat", name, 637_117_113..637_117_120);
    }
    let page = report(&runs, "--format html").exits(0).stdout;
    for width in [390, 940] {
        assert_usable(tempdir().unwrap().path(), &page, width, 2);
    }
}

#[test]
#[ignore = "needs Chromium and pdftotext"]
fn the_printed_page_has_every_cell_of_its_tables() {
    let folder = tempdir().unwrap();
    let page = page_of(folder.path(), &sweep(15));
    fs::write(folder.path().join("page.html"), &page).unwrap();
    let print = format!(
        "{} --print-to-pdf=page.pdf page.html && pdftotext -raw page.pdf -",
        crate::common::CHROMIUM
    );
    let printed: String = shell(folder.path(), &print).exits(0).stdout.split_whitespace().collect();
    let rows: Vec<&str> = page.lines().filter(|line| line.starts_with("<tr>")).collect();
    assert!(rows.len() > 100);
    for row in rows {
        let cells: String = row.split('<').filter_map(|tag| Some(tag.split_once('>')?.1)).collect();
        let cells: String = cells.replace("&lt;", "<").split_whitespace().collect();
        assert!(printed.contains(&cells), "{cells} is not in print");
    }
    assert!(!printed.contains("SaveSVG"));
}
