//! A strategy that is written for one problem, through the program in examples/flow_shop.rs.

use std::path::Path;
use std::process::Command;

use crate::common::folder::Folder;
use crate::common::{Ran, example};

const SHOP: &str = "--problem flow-shop --instance ta001.txt";

fn with_instance() -> Folder {
    let folder = Folder::new();
    folder.write("ta001.txt", include_str!("../../examples/ta001.txt"));
    folder
}

fn run_program(program: &Path, folder: &Folder, arguments: &str) -> Ran {
    let mut command = Command::new(program);
    command.args(shlex::split(arguments).unwrap()).current_dir(folder.path());
    command.output().unwrap().into()
}

fn flow_shop(folder: &Folder, arguments: &str) -> Ran {
    run_program(&example("flow_shop"), folder, arguments)
}

#[test]
fn iterated_greedy_goes_from_the_neh_start_to_the_optimum_of_taillard_s_first_instance() {
    let batch = format!("batch {SHOP} --target 1278 --max-evaluations 1e7 --runs 5 --json");
    for run in flow_shop(&with_instance(), &batch).exits(0).json_lines() {
        assert_eq!([&run["strategy"], &run["keys"]["start"]], ["iterated-greedy", "greedy"]);
        assert_eq!([&run["start_cost"], &run["cost"]], [1286, 1278]);
    }
}

#[test]
fn it_has_keys_a_counted_limit_and_irace_and_runs_on_no_other_problem() {
    let folder = with_instance();
    let solve =
        format!("{SHOP} -s iterated-greedy:destroy=2 --seed 42 --max-evaluations 900 --json");
    let run = flow_shop(&folder, &solve).exits(0).json();
    assert!((895..=900).contains(&run["evaluations"].as_u64().unwrap()), "{run}");
    let irace = "irace --problem flow-shop --max-evaluations 900 1 1 42 ta001.txt --destroy 2";
    flow_shop(&folder, irace).exits(0).prints(&format!("{} ", run["cost"]));
    flow_shop(&folder, "--n 8 -s iterated-greedy")
        .exits(2)
        .says("not written for the problem queens");
}

#[test]
fn after_an_edit_a_batch_refuses_its_old_file_and_a_report_shows_both() {
    let folder = with_instance();
    let batch = format!("batch {SHOP} --max-evaluations 500 --runs 3");
    flow_shop(&folder, &format!("{batch} -o old.jsonl")).exits(0);
    flow_shop(&folder, &format!("{batch} -o old.jsonl")).exits(0).says("done before: 3");

    // A program still runs with a byte added, and is another program.
    let edited = folder.path().join("edited");
    let copy = format!("cp '{}' edited && echo >> edited", example("flow_shop").display());
    folder.shell(&copy).exits(0);
    let refused = run_program(&edited, &folder, &format!("{batch} -o old.jsonl")).exits(2);
    refused.says("code of the strategy").says("choose another file");
    run_program(&edited, &folder, &format!("{batch} -o new.jsonl")).exits(0);
    let rows = folder.json_lines("report old.jsonl new.jsonl --json");
    assert!(rows.len() == 2 && rows.iter().all(|row| row["runs"] == 3));
    assert!(rows[0]["strategy"].as_str().unwrap().starts_with("iterated-greedy:code=c"));
}
