//! Solving and verifying from the command line, end to end.

use std::fs;

use crate::common::{fixture, qsolve, qsolve_fed, qsolve_in, shell};
use tempfile::tempdir;

/// A search that runs until something stops it.
const ENDLESS: &str = "qsolve --n 3000 -s hill-climb:textbook --json";

#[test]
fn the_main_job_is_solved_and_verified() {
    let ran = qsolve("--n 1000000 --min-conflicts")
        .exits(0)
        .prints("solved: 1,000,000 queens")
        .prints("verified");
    ran.prints("strategy min-conflicts, seed ").prints("at the start").says("-o ");
}

#[test]
fn a_small_board_is_drawn_so_that_it_can_be_read_back() {
    let ran = qsolve("--n 12").exits(0);
    assert_eq!(ran.stdout.matches('Q').count(), 12);
    qsolve_fed("verify -", ran.stdout.as_bytes()).exits(0).prints("valid: 12 queens");
    let race = qsolve("--n 8 --fix 'b4 d5' --block a1").exits(0);
    qsolve_fed("verify - --fix 'b4 d5'", race.stdout.as_bytes()).exits(0);
}

#[test]
fn json_has_the_promised_fields_and_its_seed_repeats_the_run() {
    let first = qsolve("-n 1k --json").exits(0).json();
    for field in [
        "stop_reason",
        "strategy",
        "start_conflicts",
        "steps",
        "evaluations",
        "restarts",
        "seconds",
    ] {
        assert!(!first[field].is_null(), "{field}");
    }
    assert!(first["status"] == "solved" && first["verified"] == true && first["conflicts"] == 0);
    assert!(first["seed"].as_u64().unwrap() < 1 << 48);
    let again = qsolve(&format!("-n 1,000 --json --threads 3 --seed {}", first["seed"])).json();
    assert_eq!((&again["board"], &again["steps"]), (&first["board"], &first["steps"]));
    assert_eq!(first["board"].as_array().unwrap().len(), 1000);
    assert!(qsolve("-n 10001 --json").json()["board"].is_null());
}

#[test]
fn json_names_the_problem_its_costs_and_every_key() {
    let run = qsolve("-n 300 --annealing --start random --seed 18446744073709551615 --json")
        .exits(0)
        .json();
    assert!(run["problem"] == "queens" && run["seed_text"] == "18446744073709551615");
    assert!(run["cost"] == 0 && run["start_cost"] == run["start_conflicts"]);
    assert!(run["uphill"].is_u64() && run["sideways"].as_u64() > Some(0));
    let keys = &run["keys"];
    assert!(keys["start"] == "random" && keys["cooling"] == 0.95 && keys["textbook"] == false);
}

#[test]
fn wrong_usage_exits_2_and_says_what_is_right() {
    for n in ["0", "-8", "8.5", "eight", "4000000001", "1e30"] {
        qsolve(&format!("--n {n}")).exits(2).says("from 1 to 4,000,000,000");
    }
    qsolve("solve --n 8").exits(2).says("unrecognized subcommand 'solve'");
    for (arguments, advice) in [
        ("-s anealing", "did you mean 'annealing'"),
        ("-s beam:widht=3", "did you mean 'width'"),
        ("-s hill-climb:pick=frist", "did you mean 'first'"),
        ("-s min-conflicts:noise=nan", "0 to 1"),
        ("-s beam:width=0", "1 to 1,000,000"),
        ("-s beam:width=2,width=3", "twice"),
        ("--time-limit soon", "200ms"),
        ("--threads 0", "from 1 to 1,024"),
        ("--race --walkers 100", "256 entrants"),
        ("-o board.jpg", "unknown format"),
        ("-o - --json", "standard output"),
        ("--from '1 3 0 2'", "N = 4"),
        ("--fix z9", "off a board"),
    ] {
        assert!(qsolve(&format!("--n 8 {arguments}")).exits(2).says(advice).stdout.is_empty());
    }
}

#[test]
fn impossible_boards_exit_1_with_the_reason() {
    assert_eq!(qsolve("--n 2 --json").exits(1).json()["status"], "impossible");
    qsolve("--n 3 --race").exits(1).prints("impossible");
    qsolve("--n 3e9 --toroidal").exits(1).prints("divides N");
    qsolve("--n 8 --fix 'a1 h8'").exits(1).prints("a1 and h8");
    qsolve("--from '0 1 2 3' --fix a4").exits(1);
    qsolve("--n 6 --fix a1").exits(1).prints("complete search");
}

#[test]
fn a_small_torus_is_searched_and_a_large_one_constructed() {
    assert_ne!(qsolve("--n 13 --toroidal --json").exits(0).json()["strategy"], "construct");
    assert_eq!(qsolve("--n 1001 --toroidal --json").exits(0).json()["strategy"], "construct");
}

#[test]
fn a_search_that_stops_short_says_why_and_saves_its_best_board() {
    let folder = tempdir().unwrap();
    let arguments = "--n 500 -s annealing:start=random --max-steps 5 -o best.txt --json";
    let stopped = qsolve_in(folder.path(), arguments).exits(3).json();
    assert!(
        stopped["status"] == "exhausted"
            && stopped["stop_reason"] == "step_limit"
            && stopped["verified"] == false
    );
    let verdict = qsolve_in(folder.path(), "verify best.txt --json").exits(1).json();
    assert_eq!(verdict["conflicts"], stopped["conflicts"]);
    qsolve("--n 3000 -s hill-climb:textbook --time-limit 50ms").exits(3).prints("time limit");
}

#[test]
fn a_trace_shows_each_step_from_a_given_board() {
    let ran = qsolve("--from [4,1,2,5,3,2] -s hill-climb:textbook,restarts=0 --trace --seed 1");
    let ran = ran.says("start: [4, 1, 2, 5, 3, 2], cost 4").says("step 1: column ");
    assert!(ran.stdout.contains("verified") || ran.stdout.contains("local minimum"));
    qsolve("--n 6 --from [4,1,2,5,3,2] --hill-climb").exits(0).prints("4 conflicts at the start");
    qsolve("--from [4,1,2,5,3,2] -s hill-climb:moves=swap").exits(2).says("moves=row");
}

#[test]
fn a_race_reports_every_entrant() {
    let race = qsolve("--n 2000 --race --walkers 2 --threads 1 --json").exits(0).json();
    assert_eq!(race["entrants"].as_array().unwrap().len(), 10);
    let alone =
        qsolve(&format!("--n 2000 -s {} --seed {} --json", race["strategy"], race["seed"])).json();
    assert_eq!(alone["board"], race["board"]);
    qsolve("--n 2000 --annealing --genetic")
        .exits(0)
        .prints("solved, winner")
        .prints("annealing")
        .prints("genetic");
}

#[test]
fn every_data_format_reads_back_and_matches_its_released_fixture() {
    let folder = tempdir().unwrap();
    for format in ["txt", "csv", "json", "npy"] {
        let (name, released) = (format!("board.{format}"), fixture(&format!("boards/v1.{format}")));
        qsolve_in(folder.path(), &format!("--from '{}' -o {name}", released.display())).exits(0);
        assert_eq!(fs::read(folder.path().join(&name)).unwrap(), fs::read(released).unwrap());
        for n in [1, 70_000] {
            qsolve_in(folder.path(), &format!("--n {n} -o {name}")).exits(0);
            assert_eq!(
                qsolve_in(folder.path(), &format!("verify {name} --json")).exits(0).json()["n"],
                n
            );
        }
    }
}

#[test]
fn every_saved_spelling_is_the_same_board() {
    for file in fs::read_dir(fixture("boards")).unwrap() {
        let ran = qsolve(&format!("--from '{}' -o -", file.unwrap().path().display())).exits(0);
        assert_eq!(ran.stdout, "0\n4\n7\n5\n2\n6\n1\n3\n");
    }
    qsolve("verify 2 4 1 3").exits(0).says("counting from 1");
}

#[test]
fn verify_names_the_first_faults() {
    let ran = qsolve("verify [2,3,0,2]").exits(1).prints("3 attacking pairs");
    ran.prints("(row 2, column 0) and (row 3, column 1)");
    qsolve("verify [1,3,0,2] --block a3").exits(1).prints("blocked square a3");
    qsolve("verify [1,3,0,2] --toroidal").exits(1);
    qsolve("verify missing.txt").exits(2).says("missing.txt: cannot read");
}

#[test]
fn pictures_tell_given_placed_attacked_and_blocked_apart() {
    let problem = "--from [1,3,0,0] --fix a3 --block d1 --max-steps 0";
    let svg = qsolve(&format!("{problem} --format svg")).exits(3).stdout;
    let count = |class: &str| svg.matches(&format!("class=\"{class}\"")).count();
    assert_eq!(["given", "queen", "attacked", "attack", "blocked"].map(count), [1, 1, 2, 1, 1]);
    qsolve(problem).prints("4  . . Q!Q!\n3  G . . .\n2  . . . .\n1  . Q . x\n   a b c d");

    let folder = tempdir().unwrap();
    qsolve_in(folder.path(), &format!("{problem} -o board.png")).exits(3);
    let file = std::io::Cursor::new(fs::read(folder.path().join("board.png")).unwrap());
    let mut pixels = vec![0; 512 * 512 * 3];
    png::Decoder::new(file).read_info().unwrap().next_frame(&mut pixels).unwrap();
    let middle =
        |(row, column): (usize, usize)| &pixels[3 * (128 * (512 * row + column) + 64 * 513)..][..3];
    let (given, placed, attacked, blocked, light, dark) =
        ((1, 0), (3, 1), (0, 2), (3, 3), (0, 0), (0, 1));
    let colours = [given, placed, attacked, blocked, light, dark].map(middle);
    assert_eq!(std::collections::HashSet::from(colours).len(), 6);
    // A queen leaves the corners of her square bare.
    assert_eq!(pixels[3 * 512 * 128..][..3], *middle(dark));
}

#[cfg(target_os = "linux")]
mod machine {
    use super::*;

    #[test]
    fn what_does_not_fit_in_memory_is_refused_first() {
        let folder = tempdir().unwrap();
        for arguments in ["--n 1e9", "--n 3e7 --race", "--n 1e5 -s genetic:textbook"] {
            let ran =
                shell(folder.path(), &format!("ulimit -v 1000000; qsolve {arguments} --threads 2"));
            ran.exits(4).says("needs").says("are available");
        }
    }

    #[test]
    fn many_walkers_that_run_out_of_time_stay_within_their_estimate() {
        let race = "qsolve --n 1e6 --walkers 32 --time-limit 1ms --threads 2 --json";
        let ran = shell(&std::env::temp_dir(), &format!("ulimit -v 600000; {race}"));
        assert_eq!(ran.exits(3).json()["stop_reason"], "time_limit");
        shell(&std::env::temp_dir(), &format!("ulimit -v 300000; {race}")).exits(4).says("needs");
    }

    #[test]
    fn a_write_that_fails_leaves_the_earlier_file() {
        let folder = tempdir().unwrap();
        let ran = shell(folder.path(), "echo earlier >b.txt; ulimit -f 8; qsolve --n 1e5 -o b.txt");
        ran.exits(4).says("cannot write b.txt").prints("seed");
        assert_eq!(fs::read_to_string(folder.path().join("b.txt")).unwrap(), "earlier\n");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        shell(folder.path(), &format!("{ENDLESS} -o no/such/b.txt")).exits(4).says("no/such/b.txt");
    }

    #[test]
    fn a_signal_saves_the_best_board() {
        for (signal, code) in [("INT", 130), ("TERM", 143)] {
            let folder = tempdir().unwrap();
            let line = format!("timeout --preserve-status -s {signal} 1 {ENDLESS} -o best.txt");
            assert_eq!(shell(folder.path(), &line).exits(code).json()["status"], "interrupted");
            qsolve_in(folder.path(), "verify best.txt").exits(1).prints("3,000 queens");
        }
    }

    #[test]
    fn a_closed_pipe_ends_the_program_quietly() {
        let ran =
            shell(&std::env::temp_dir(), "set -o pipefail; qsolve --n 1e6 -o - | head -1").exits(0);
        assert_eq!(ran.stderr, "");
        shell(&std::env::temp_dir(), "set -o pipefail; (sleep 0.2; qsolve verify 0,1,2) | true")
            .exits(1);
        let endless = "qsolve --n 200 -s annealing:textbook,cooling=1 --trace --time-limit 60";
        shell(&std::env::temp_dir(), &format!("set -o pipefail; {endless} 2>&1 | head -1"))
            .exits(0);
    }

    #[test]
    fn a_closed_trace_costs_no_file() {
        let folder = tempdir().unwrap();
        let unread = |arguments: &str| {
            // The loop ends once the reader has gone.
            let wait = "trap '' PIPE; while echo 2>/dev/null; do :; done";
            let line = format!("({wait}; qsolve {arguments} --trace 2>&1) | true");
            shell(folder.path(), &format!("set -o pipefail; {line}"))
        };
        unread("--n 200 -s annealing:textbook,cooling=1 -o best.txt").exits(0);
        qsolve_in(folder.path(), "verify best.txt").exits(1).prints("200 queens");
        unread("--from 1,3,0,2 -o solved.txt");
        qsolve_in(folder.path(), "verify solved.txt").exits(0);
    }

    #[test]
    fn a_stream_is_written_in_place_and_does_not_hold_off_a_signal() {
        let folder = tempdir().unwrap();
        let appended = "echo earlier >log; qsolve --from 1,3,0,2 -o /dev/stdout >>log; cat log";
        assert_eq!(shell(folder.path(), appended).stdout, "earlier\n1\n3\n0\n2\n");
        shell(
            folder.path(),
            "mkfifo unread; timeout --preserve-status -k 20 1 qsolve --n 8 -o unread",
        )
        .exits(143);
    }
}

#[test]
fn a_replay_may_be_named_htm() {
    let folder = tempdir().unwrap();
    qsolve_in(folder.path(), "--n 8 -o replay.HTM").exits(0);
    assert!(fs::read_to_string(folder.path().join("replay.HTM")).unwrap().contains("<html"));
}
