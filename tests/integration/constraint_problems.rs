//! Costas arrays, all-interval series and magic squares, through the command line.

use crate::common::{qsolve, qsolve_fed, qsolve_in};

const PROBLEMS: [&str; 3] = ["costas --n 9", "all-interval --n 12", "magic-square --n 4"];

#[test]
fn a_saved_solution_verifies_and_needs_no_step_as_a_start() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: String| qsolve_in(folder.path(), &arguments).exits(0);
    let files =
        PROBLEMS.iter().flat_map(|it| ["a.txt", "a.csv", "a.json", "a.npy"].map(|file| (it, file)));
    for (problem, file) in files.chain([(&PROBLEMS[2], "a.grid")]) {
        let solved = run(format!("--problem {problem} --seed 1 --json -o {file}")).json();
        assert!(solved["verified"] == true && solved["cost"] == 0, "{solved}");
        assert_eq!(run(format!("verify --problem {problem} {file} --json")).json()["cost"], 0);
        let again = run(format!("--problem {problem} --from {file} --json")).json();
        assert!(again["steps"] == 0 && again["solution"] == solved["solution"], "{again}");
    }
}

#[test]
fn solutions_are_shown_as_people_write_them() {
    qsolve("--problem costas --n 3 --from '1 2 0'").exits(0).prints(". . X\nX . .\n. X .\n\n1 2 0");
    let series = "series    [ 0 3 1 2 ]\n# intervals  3 2 1";
    qsolve("--problem all-interval --n 4 --from '0 3 1 2'").exits(0).prints(series);
    let square = "2 7 6\n9 5 1\n4 3 8";
    qsolve("--problem magic-square --n 3 --from '1 6 5 8 4 0 3 2 7'").exits(0).prints(square);
}

#[test]
fn a_printed_series_reads_back() {
    for n in [4, 8, 16, 17, 18, 32] {
        let printed = qsolve(&format!("--problem all-interval --n {n} --seed 1")).exits(0).stdout;
        let ran = qsolve_fed("verify --problem all-interval - --json", printed.as_bytes()).exits(0);
        assert!(ran.json()["n"] == n && ran.stderr.is_empty(), "{printed}{ran:?}");
    }
}

#[test]
fn verify_names_the_rule_that_is_broken() {
    qsolve("verify --problem costas --n 4 '0 1 3 2'").exits(0);
    let fault = "columns 0 and 1 are (1, 1) apart, as are those in 2 and 3";
    qsolve("verify --problem costas --n 4 '2 3 0 1'").exits(1).prints(fault);
    let fault = "the interval 2 occurs from 0 to 2, and again from 1 to 3";
    qsolve("verify --problem all-interval --n 4 '0 2 1 3'").exits(1).prints(fault);
}

#[test]
fn a_list_gives_its_own_size_where_the_size_is_its_length() {
    qsolve("verify --problem costas 0 1 3 2").exits(0).prints("valid: costas of size 4");
    let series =
        qsolve_fed("verify --problem all-interval - --json", b"[0, 2, 1]\n[0, 1, 2, 3, 4]");
    let verdicts = series.exits(1).json_lines();
    assert!(verdicts[0]["n"] == 3 && verdicts[0]["valid"] == true && verdicts[1]["n"] == 5);
    assert_eq!(qsolve("--problem costas --from '0 1 2 3 4' --json").exits(0).json()["n"], 5);

    qsolve("verify --problem costas --n 5 0 1 3 2").exits(2).says("should have 5 numbers, not 4");
    qsolve("verify --problem costas --n 4 1 3 0").exits(2).says("should have 4 numbers, not 3");
    qsolve("verify --problem magic-square 1 6 5 8 4 0 3 2 7").exits(2).says("--n N");
    qsolve("verify --problem qap 0 1 2").exits(2).says("--instance FILE");
}

#[test]
fn a_magic_square_is_read_as_people_write_it() {
    let verify = |text: &str| qsolve_fed("verify --problem magic-square --n 3 -", text.as_bytes());
    verify("2 7 6\n9 5 1\n4 3 8\n").exits(0);
    verify("Lo Shu\r\n| 2 | 7 | 6 |\r\n|---|---|---|\r\n| 9 | 5 | 1 |\r\n| 4 | 3 | 8 |").exits(0);
    verify("[[1, 6, 5],\n [8, 4, 0],\n [3, 2, 7]]").exits(0);
    verify("\"2\",\"7\",\"6\"\n9.0,5.0,1.0\n4e0,3e0,8e0").exits(0);
    verify("3\n2 7 6\n9 5 1\n4 3 8").exits(0);
    verify("3 3\n2 7 6 # top\n9 5 1\n4 3 8").exits(0);
    verify("[1, 6, 5,\n 8, 4, 0,\n 3, 2,\n 7]").exits(0);
    verify("[[2, 7, 6], [9, 5, 1], [4, 3, 8]]").exits(0);
    verify(&qsolve("--problem magic-square --n 3").exits(0).stdout).exits(0);

    verify("7 2 6\n9 5 1\n4 3 8").exits(1).prints("column 1 adds up to 20, not 15");
    verify("9 5 1\n2 7 6\n4 3 8").exits(1).prints("from the top left adds up to 24");
    verify("5 5 5\n5 5 5\n5 5 5").exits(1).prints("5 is there twice");
    verify("2 7 6\n9 5 1\n4 3 18").exits(2).says("line 3: 18 is too high");
    verify("2 7 6\n9 5 1").exits(2).says("needs 3 rows, not 2");
    verify("2 7 6\n9 NA 1\n4 3 8").exits(2).says("line 2");
    verify("2 7 6\n9 5 1\n4 3").exits(2).says("line 3: this row has 2 cells");
    verify(&"2 7 6\n9 5 1\n4 3 8\n\n".repeat(2)).exits(0).prints("line 5: valid");
}

#[test]
fn a_start_that_is_no_ordering_is_refused_in_its_own_numbers() {
    for (last, cause) in [(0, "0 to 8, or 1 to 9"), (99, "99 is too high"), (2, "2 is there twice")]
    {
        let square = format!("2 7 6\n9 5 1\n4 3 {last}");
        let ran = qsolve_fed("--problem magic-square --n 3 --from -", square.as_bytes());
        assert_eq!(ran.exits(2).says(cause).stderr.lines().count(), 1);
    }
}

#[test]
fn a_square_of_more_than_16_mib_is_read_as_a_list_and_as_a_grid() {
    let folder = tempfile::tempdir().unwrap();
    let cells = || 0..1600 * 1600;
    let list: String = cells().map(|cell| format!("{cell}\n")).collect();
    let end = |cell: u32| if cell % 1600 == 1599 { '\n' } else { ' ' };
    let grid: String = cells().map(|cell| format!("{}{}", cell + 1, end(cell))).collect();
    for (file, text) in [("a.txt", list), ("a.grid", grid)] {
        assert!(text.len() > 16 << 20);
        std::fs::write(folder.path().join(file), text).unwrap();
        qsolve_in(folder.path(), &format!("verify --problem magic-square --n 1600 {file}"))
            .exits(1)
            .prints("row 1 adds up to 1280800");
    }
}

#[test]
fn a_magic_square_of_side_2_is_impossible() {
    qsolve("--problem magic-square --n 2").exits(1).prints("share a cell");
}

#[test]
fn a_size_past_the_limit_is_refused_and_the_limit_named() {
    for (problem, limit) in [("costas", 64), ("all-interval", 100_000), ("magic-square", 5000)] {
        for n in [limit + 1, 1_000_000_000] {
            qsolve(&format!("--problem {problem} --n {n}")).exits(2).says(&format!("1 to {limit}"));
        }
        qsolve(&format!("--problem {problem} --n 0")).exits(2);
    }
}

#[test]
fn every_local_search_runs_or_says_why_not() {
    let strategies = qsolve("strategies --json").exits(0).json_lines();
    let local = strategies.iter().filter(|it| it["keys"][0]["name"] == "textbook");
    for name in local.map(|strategy| strategy["name"].as_str().unwrap()) {
        for problem in PROBLEMS {
            let ran = qsolve(&format!(
                "--problem {problem} -s {name} --seed 1 --max-evaluations 2e4 --json"
            ));
            if name == "repair" {
                ran.exits(2).says("repair");
            } else {
                let run = ran.json();
                assert!(run["cost"].as_u64() < run["start_cost"].as_u64(), "{run}");
            }
        }
    }
}

#[test]
fn they_take_part_in_races_batches_reports_and_tuning() {
    for problem in PROBLEMS {
        let folder = tempfile::tempdir().unwrap();
        let run = |arguments: &str| qsolve_in(folder.path(), arguments).exits(0);
        let raced = run(&format!("--problem {problem} --walkers 2 --json")).json();
        assert_eq!(raced["verified"], true);
        run(&format!("batch --problem {problem} --runs 3 -o runs.jsonl"));
        let (name, n) = problem.split_once(" --n ").unwrap();
        run("report runs.jsonl --json").prints(name);
        let tuned = run(&format!(
            "irace --problem {name} -s adaptive --max-evaluations 1e4 1 1 7 {n} --freeze 3"
        ));
        let cost = tuned.stdout.split_whitespace().next().unwrap();
        assert!(cost.parse::<f64>().unwrap() > 0.0, "{tuned:?}");
    }
}

#[test]
fn no_command_takes_another_target_than_the_problem_s_own() {
    for line in ["--n 4", "verify '0 1 3 2'", "batch --n 4", "irace 1 1 1 4"] {
        let ran = qsolve(&format!("{line} --problem costas --target -1"));
        ran.exits(2).says("takes no other target");
    }
}

#[test]
fn a_race_enters_the_default_of_its_problem() {
    let names = |flags: &str| {
        let race = qsolve(&format!("{flags} --race --json")).exits(0).json();
        Vec::from_iter(race["entrants"].as_array().unwrap().iter().map(|it| it["strategy"].clone()))
    };
    let costas = names("--problem costas --n 8");
    assert_eq!((costas.len(), &costas[0]), (6, &"tabu:tenure=4,scope=all,sample=all".into()));
    assert_eq!((names("--problem all-interval --n 8").len(), names("--n 8").len()), (5, 5));
}
