//! The replays: their frames, and their pages in real Chromium.

use std::fs;

use serde_json::{Value, json};
use tempfile::tempdir;

use crate::common::{page_in_browser, qsolve, qsolve_in};

const PUZZLE: &str = "puzzle '0 1 3/4 2 5/7 8 6'";
const STOPPED: &str = "--n 30 -s hill-climb:textbook --max-steps 50 --seed 1";
const FOUR_QUEENS: &str = "--n 4 -s dfs:children=plain";
const DESKTOP: [u32; 2] = [1280, 720];

struct Replay {
    page: String,
    result: Value,
}

impl Replay {
    fn of(arguments: &str) -> Self {
        let folder = tempdir().unwrap();
        let result = qsolve_in(folder.path(), &format!("{arguments} -o run.html --json")).json();
        Self { page: fs::read_to_string(folder.path().join("run.html")).unwrap(), result }
    }

    fn data(&self) -> Value {
        let rest = self.page.split_once("application/json\">").unwrap().1;
        serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
    }

    fn scores(&self) -> Vec<f64> {
        let data = self.data();
        data["frames"].as_array().unwrap().iter().map(|it| it["score"].as_f64().unwrap()).collect()
    }

    fn labels(&self) -> Vec<String> {
        serde_json::from_value(field(self.data()["frames"].as_array().unwrap(), "label")).unwrap()
    }

    /// What probe.js sees after each action, in a window of this size.
    fn after(&self, actions: &[&str], [width, height]: [u32; 2]) -> Vec<Value> {
        let quoted = |text: &str| text.replace('&', "&amp;").replace('"', "&quot;");
        let (page, actions) = (quoted(&self.page), quoted(&json!(actions).to_string()));
        let host = format!(
            "<meta charset=utf-8><script>{}</script><iframe width={width} height={height} \
             data-actions=\"{actions}\" srcdoc=\"{page}\"></iframe>",
            include_str!("probe.js")
        );
        let shown = page_in_browser(tempdir().unwrap().path(), &host);
        let seen = shown.split_once("<body>seen:").expect("the probe ends").1;
        serde_json::from_str(seen.split_once(":seen").unwrap().0).unwrap()
    }
}

fn field(seen: &[Value], name: &str) -> Value {
    seen.iter().map(|look| look[name].clone()).collect()
}

#[test]
fn a_tree_search_has_a_frame_for_each_node_taken() {
    assert_eq!(Replay::of(FOUR_QUEENS).scores(), [0, 1, 2, 2, 3, 1, 2, 3, 4].map(f64::from));
}

#[test]
fn a_search_that_proves_a_board_impossible_replays_and_has_no_best() {
    for arguments in ["--n 3 -s bfs", "--n 6 --fix a1 --backtrack"] {
        let replay = Replay::of(arguments);
        assert!(replay.scores().len() > 3 && replay.data()["best"].is_null(), "{arguments}");
    }
}

#[test]
fn a_stopped_tree_search_ends_on_its_fullest_board() {
    let replay = Replay::of("--n 4 -s dfs:children=plain --max-steps 6");
    assert_eq!(replay.scores(), [0, 1, 2, 2, 3, 1, 3].map(f64::from));
    assert_eq!(replay.data()["best"], 4);
}

#[test]
fn a_replay_of_backtracking_has_the_lines_of_its_trace_and_the_steps_of_its_result() {
    let arguments = "--n 6 --backtrack --seed 2";
    let (replay, trace) = (Replay::of(arguments), qsolve(&format!("{arguments} --trace")).stderr);
    let labels = replay.labels();
    assert_eq!(labels.len() - 1, trace.lines().count());
    for (label, line) in labels[1..].iter().zip(trace.lines().map(str::trim)) {
        assert!(label.ends_with(line) || line.starts_with("forced"), "{label} for {line}");
    }
    assert!(labels.last().unwrap().starts_with(&format!("Step {},", replay.result["steps"])));
    let frames = &replay.data()["frames"];
    assert_eq!(frames[5]["deadEnd"], json!({"column": 5}));
    assert_eq!(frames[6]["ruledOut"], json!([[2, 5]]));
}

#[test]
fn a_replay_of_depth_first_search_names_its_dead_ends_and_counts_its_steps() {
    let replay = Replay::of(FOUR_QUEENS);
    assert_eq!(replay.labels()[2], "Step 3, take [0,2]; dead end: column 2 has no free square");
    assert_eq!(replay.labels()[8], "After step 8, take [1,3,0,2]: it is a goal");
    assert_eq!(replay.result["steps"], 8);
}

#[test]
fn the_best_of_a_stopped_tree_search_has_no_attack() {
    let replay = Replay::of("--n 4 -s dfs:successors=any,children=plain --max-steps 9");
    assert_eq!((replay.scores()[4], replay.scores().pop()), (4.0, Some(1.0)));
}

#[test]
fn a_replay_says_whether_its_board_is_one_of_several() {
    for (strategy, is_population) in [("beam", true), ("genetic", true), ("annealing", false)] {
        let replay = Replay::of(&format!("--n 12 -s {strategy} --start random --seed 1"));
        assert_eq!(replay.data()["isPopulation"], is_population, "{strategy}");
    }
}

#[test]
fn a_long_search_is_cut_and_still_ends_on_its_result() {
    let replay = Replay::of("--n 18 -s dfs:children=plain");
    assert_eq!((replay.scores().len(), replay.scores().pop()), (20_001, Some(18.0)));
    assert_eq!(replay.data()["isCut"], true);
}

#[test]
fn a_replay_needs_no_other_file() {
    for arguments in [PUZZLE, STOPPED] {
        let page = Replay::of(arguments).page.replace("http://www.w3.org/2000/svg", "");
        assert!(!page.contains("http") && !page.contains("src="));
    }
}

#[test]
#[ignore = "needs Chromium"]
fn the_puzzle_steps_and_plays() {
    let seen = Replay::of(PUZZLE).after(&["#step", "#step", "#back", "#play", "wait"], DESKTOP);
    assert_eq!(
        field(&seen, "tiles"),
        json!(["13425786", "12345786", "13425786", "12345786", "12345678"])
    );
    assert_eq!(seen[0]["status"], "Move 1 of 4: the blank goes right, and tile 1 slides.");
    assert_eq!(seen[4]["status"], "Move 4 of 4: the blank goes down, and tile 6 slides. Solved.");
}

#[test]
#[ignore = "needs Chromium"]
fn in_both_replays_keys_work_at_once_and_space_plays_after_a_click() {
    for arguments in [PUZZLE, FOUR_QUEENS] {
        let keys = ["ArrowRight", "End", "Home", "#step", "#last", "#first", " ", " ", "+", "-"];
        let seen = Replay::of(arguments).after(&keys, DESKTOP);
        let statuses = field(&seen, "status");
        let statuses = statuses.as_array().unwrap();
        assert_eq!(statuses[..3], statuses[3..6]);
        assert!(statuses[0] != statuses[1] && statuses[0] != statuses[2]);
        assert_eq!(field(&seen[5..8], "button"), json!(["Play", "Pause", "Play"]));
        assert_eq!(field(&seen[7..], "speed"), json!([3, 10, 3]));
    }
}

#[test]
#[ignore = "needs Chromium"]
fn the_board_is_large_and_the_buttons_are_on_a_phones_screen() {
    for replay in [PUZZLE, STOPPED].map(Replay::of) {
        for (window, least) in [(DESKTOP, 650), ([390, 664], 330), ([844, 390], 330)] {
            let seen = &replay.after(&["End"], window)[0];
            assert!(seen["fits"] == true && seen["boardWidth"].as_u64() > Some(least), "{seen}");
        }
    }
}

#[test]
#[ignore = "needs Chromium"]
fn every_kind_of_search_ends_on_its_board_and_a_stopped_one_marks_it() {
    let solved =
        ["--n 8 -s hill-climb:textbook", "--n 8 --fix b4 --backtrack", "--n 8 -s construct"];
    for arguments in solved.into_iter().chain([FOUR_QUEENS, STOPPED]) {
        let replay = Replay::of(arguments);
        let seen = replay.after(&["End", "Home", "End"], DESKTOP);
        assert_eq!(seen[0], seen[2]);
        assert_eq!(seen[0]["queens"], replay.result["board"], "{arguments}");
        assert_eq!(seen[0]["marksBest"], arguments == STOPPED);
        if arguments == STOPPED {
            let conflicts = format!(": {} conflict", replay.result["conflicts"]);
            assert!(seen[0]["status"].as_str().unwrap().contains(&conflicts));
        }
    }
}

#[test]
#[ignore = "needs Chromium"]
fn on_a_torus_an_attack_follows_its_diagonal_round_the_edge() {
    let replay = Replay::of("--from [1,3,0,4,2] --toroidal --hill-climb --max-steps 0");
    let seen = &replay.after(&["Home"], DESKTOP)[0];
    let lines: Vec<[f64; 4]> = serde_json::from_value(seen["attacks"].clone()).unwrap();
    assert!(lines.iter().all(|[x1, y1, x2, y2]| (x2 - x1).abs() == (y2 - y1).abs()), "{lines:?}");
    let wrapped = lines.iter().filter(|line| [line[1], line[3]].iter().any(|y| y % 5.0 == 0.0));
    assert!(wrapped.count() >= 2, "{lines:?}");
}
