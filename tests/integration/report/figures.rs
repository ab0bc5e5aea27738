//! What the page states, and what its figures show.

use std::collections::{BTreeMap, HashSet};
use std::fs;

use serde_json::json;
use tempfile::tempdir;

use super::made_up::{knapsacks, records, report, solved, with};

/// The files that `--figures` writes, by name.
fn figures(records: &str) -> BTreeMap<String, String> {
    let parent = tempdir().unwrap();
    let folder = parent.path().join("new/figures");
    report(records, &format!("--figures '{}'", folder.display())).exits(0).says("Saved");
    let file = |entry: std::io::Result<fs::DirEntry>| {
        let entry = entry.unwrap();
        (entry.file_name().into_string().unwrap(), fs::read_to_string(entry.path()).unwrap())
    };
    fs::read_dir(folder).unwrap().map(file).collect()
}

/// What stands between each `start` and the next `end`.
fn between<'a>(text: &'a str, start: &str, end: &str) -> Vec<&'a str> {
    text.split(start).skip(1).map(|rest| rest.split(end).next().unwrap()).collect()
}

/// Both strategies solve N = 100, one solves N = 1,000 once, and neither solves N = 10,000.
fn mostly_missed() -> String {
    let cell = |n, name, successes: u32| {
        let run = |run: u32| {
            if run < successes { ("solved", 900 + run) } else { ("evaluation_limit", 7400) }
        };
        records(n, name, &(0..20).map(run).collect::<Vec<_>>())
    };
    let cells = [
        (100, "a", 20),
        (100, "b", 20),
        (1000, "a", 1),
        (1000, "b", 0),
        (10_000, "a", 0),
        (10_000, "b", 0),
    ];
    let all = cells.map(|(n, name, successes)| cell(n, name, successes)).concat();
    with(&all, |_| json!({"max_evaluations": 7400}))
}

#[test]
fn the_page_answers_first_and_says_what_was_run() {
    let runs = knapsacks("a.dat", "good", 1000..1011) + &knapsacks("a.dat", "poor", 1100..1111);
    let page = report(&runs, "--format html").exits(0).stdout;
    let in_order = [
        "<b>good</b> is best in mean cost",
        "p &lt; 0.001",
        "mean cost of 1,005",
        "2 strategies on 1 instance of knapsack",
        "1,000 evaluations",
        "<dt>Target</dt><dd>none",
        "<dt>Start</dt>",
        "<dd>4711",
        "qsolve 9.8.7, engine 1",
        "<table>",
        "<svg",
    ];
    assert!(in_order.map(|text| page.find(text).expect(text)).is_sorted());
    assert!(["src=", "<link", "url(", "NaN"].iter().all(|stray| !page.contains(stray)));
}

#[test]
fn the_folder_gets_every_figure_of_the_page_under_a_name_of_its_own() {
    let runs =
        ["../x/a.dat", "y/a.dat"].map(|instance| knapsacks(instance, "s", 1000..1011)).concat();
    let (files, page) = (figures(&runs), report(&runs, "--format html").stdout);
    assert_eq!(files.len(), page.matches("<svg").count());
    assert!(files.values().all(|svg| page.contains(svg.rsplit_once("<!--").unwrap().0)));
    for figure in ["anytime-evaluations", "targets-evaluations", "costs", "costs-2"] {
        assert!(files.contains_key(&format!("knapsack-a-dat-{figure}.svg")), "{:?}", files.keys());
    }
    assert!(files["knapsack-a-dat-anytime-evaluations.svg"].contains("class=\"band\""));
}

#[test]
fn forty_lines_are_all_named_and_differ_without_colour() {
    let name = |index| format!("a-long-name:with=many,shared=keys,and=then,swept={index}");
    let runs: String = (0..40).map(|index| solved(8, &name(index), 10 * index + 1)).collect();
    let svg = &figures(&runs)["queens-8-solved-evaluations.svg"];
    let keys = between(svg, "<g class=\"key\"", "</g>");
    let look = |key: &&str| {
        let shape = between(key, "<path d=\"M", "\"")[0].split_once('m').unwrap().1.to_owned();
        (shape, between(key, "dasharray=\"", "\"")[0].to_owned())
    };
    assert_eq!(keys.iter().map(look).collect::<HashSet<_>>().len(), 40);
    for (key, index) in keys.iter().zip(0..) {
        assert!(key.contains(&format!(">swept={index}<")), "{key}");
        assert!(svg.contains(&format!("<title>{}</title>", name(index))));
    }
}

#[test]
fn a_size_that_was_never_solved_stays_in_the_plot_and_gets_no_empty_grid() {
    let files = figures(&mostly_missed());
    let scaling = &files["queens-scaling-evaluations.svg"];
    assert_eq!(
        scaling.matches("0 of 20 runs solved").count() - scaling.matches("20 of 20").count(),
        3
    );
    assert!(
        ["none solved", ">10k<", "7,400 evaluations"].iter().all(|text| scaling.contains(text))
    );
    assert!(files["queens-1000-solved-evaluations.svg"].contains("b (0/20)"));
    assert!(!files.contains_key("queens-10000-solved-evaluations.svg"));
    assert!(files.contains_key("queens-10000-costs.svg"));
}

#[test]
fn a_plot_shows_the_intervals_of_the_table_and_cuts_none_off_unmarked() {
    let (runs, is_arrow) = (mostly_missed(), |mark: &str| mark.contains("l-3"));
    let (scaling, text) =
        (&figures(&runs)["queens-scaling-evaluations.svg"], report(&runs, "").stdout);
    let marks = between(scaling, ": ERT ", "</g>");
    assert_eq!(marks.len(), 3);
    for mark in marks {
        assert!(text.contains(between(mark, "(", ")")[0]), "{mark} is not in {text}");
        // One success bounds the ERT so loosely that its bar leaves the plot.
        assert_eq!(is_arrow(mark), mark.contains("1 of 20"), "{mark}");
    }
}

#[test]
fn a_sweep_of_one_key_is_drawn_as_the_response_to_it() {
    let runs = [("0.5", 300), ("10", 100), ("2", 200)]
        .map(|(value, least)| solved(8, &format!("s:t={value},x=1"), least));
    let svg = &figures(&runs.concat())["queens-8-sweep-s-t.svg"];
    assert_eq!(between(svg, "s:x=1: t=", ","), ["0.5", "2", "10"]);
    assert!(svg.contains("Expected evaluations by t") && svg.contains("t=10, ERT 110"));
}

#[test]
fn a_sweep_of_two_keys_is_drawn_as_a_heat_map() {
    let mut runs = records(8, "s:a=3,b=y", &[("step_limit", 5); 20]);
    for (name, least) in
        [("a=1,b=x", 100), ("a=2,b=x", 200), ("a=3,b=x", 300), ("a=1,b=y", 400), ("a=2,b=y", 500)]
    {
        runs += &solved(8, &format!("s:{name}"), least);
    }
    let svg = &figures(&runs)["queens-8-sweep-s-a-b.svg"];
    let cells = between(svg, "<g class=\"cell\">", "</g>");
    assert_eq!(cells.len(), 6);
    assert!(cells[0].contains("s:a=1,b=x") && cells[0].contains(">110<"));
    assert!(cells[5].contains("0 of 20 runs solved") && cells[5].contains(">×<"));
}

/// Runs that cost about `cost` of each value of the keys `t` and `u`.
fn swept(t: &[&str], u: &[&str], cost: impl Fn(usize, usize) -> i32) -> String {
    let mut runs = String::new();
    for (across, t) in t.iter().enumerate() {
        for (up, u) in u.iter().enumerate() {
            let least = cost(across, up);
            runs += &knapsacks("data/tai30b.dat", &format!("s:t={t},u={u}"), least..least + 5);
        }
    }
    runs
}

#[test]
fn a_sweep_keeps_its_points_apart_and_names_the_best_at_any_spacing() {
    let temperatures = ["0", "1", "2", "5", "10", "20", "50", "100", "1000"];
    let rates = ["0.5", "0.8", "0.9", "0.95", "0.99", "0.995", "0.999", "0.9995", "0.9999"];
    let squares = Vec::from_iter((0..20).map(|root| (root * root).to_string()));
    for values in [&temperatures[..], &rates, &Vec::from_iter(squares.iter().map(String::as_str))] {
        let runs = swept(values, &["x"], |at, _| 637_117_113 + 1000 * (at as i32 - 3).pow(2));
        let svg = report(&runs, "--format svg").exits(0).stdout;
        let marks = between(&svg, "mean gap ", "</g>");
        let across = |mark: &&str| between(mark, "<path d=\"M", " ")[0].parse::<f64>().unwrap();
        let places = Vec::from_iter(marks[..values.len()].iter().map(across));
        assert!(places.windows(2).all(|pair| pair[1] - pair[0] > 15.0), "{places:?}");
        assert!(marks[3].contains(">best<") && svg.matches(">best<").count() == 1);
        assert!(
            svg.contains(&format!("Best: t={},", values[3])) && svg.contains("knapsack, tai30b;")
        );
    }
}

#[test]
fn the_page_of_a_sweep_opens_with_its_figure() {
    let page = report(&swept(&["1", "2"], &["x"], |at, _| 100 + at as i32), "--format html").stdout;
    let in_order = ["<b>s:t=1,u=x</b>", "Mean gap by t", "What was run", "<table>"];
    assert!(in_order.map(|text| page.find(text).expect(text)).is_sorted());
}

#[test]
fn a_heat_map_of_large_costs_has_a_gap_in_every_cell_and_one_best() {
    for columns in [8, 25] {
        let values = Vec::from_iter((0..columns).map(|value| value.to_string()));
        let values = Vec::from_iter(values.iter().map(String::as_str));
        let runs = swept(&values, &values[..5], |t, u| 637_117_113 + 77_777 * (t + 9 * u) as i32);
        let svg = report(&runs, "--format svg").exits(0).stdout;
        let cells = between(&svg, "<g class=\"cell\">", "</g>");
        assert_eq!(cells.iter().filter(|cell| cell.ends_with("%</text>")).count(), 5 * columns);
        assert_eq!(cells.iter().filter(|cell| !cell.contains("stroke=\"none\"")).count(), 1);
    }
}

#[test]
fn odd_records_give_sound_figures() {
    let odd = [
        json!({"evaluations": 0, "seconds": 0.0, "curve": [[0, 0]], "cost": 0}),
        json!({"cost": null, "curve": []}),
        json!({"cost": 1e300, "conflicts": null, "problem": "p", "curve": [[9, -1e300], [3, 5]], "seconds": 1e-300}),
        json!({"evaluations": u64::MAX, "n": 0, "strategy": ":,=", "problem": " "}),
    ];
    for fields in odd {
        for runs in [knapsacks("é/", "s:k=1", 0..7), solved(8, "s:k=1", 1) + &solved(9, "s:k=1", 1)]
        {
            let runs = with(&runs, |_| fields.clone()) + &knapsacks("é/", "s:k=2", 0..3);
            for format in ["html", "svg", "txt", "csv"] {
                let shown = report(&runs, &format!("--format {format}")).exits(0).stdout;
                assert!(!shown.contains("NaN") && !shown.contains(">inf"), "{fields} as {format}");
            }
        }
    }
}
