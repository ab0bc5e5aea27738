//! scripts/slurm-array.sh gives each task its shard, under the variables that Slurm would set.

use crate::common::Ran;
use crate::common::folder::Folder;

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/slurm-array.sh");

/// Runs one task of an array of these tasks.
fn run(folder: &Folder, variables: &str, array: &[u32], task: u32) -> Ran {
    let (count, lowest, highest) = (array.len(), array[0], array[array.len() - 1]);
    folder.shell(&format!(
        "{variables} SLURM_ARRAY_TASK_ID={task} SLURM_ARRAY_TASK_COUNT={count} \
         SLURM_ARRAY_TASK_MIN={lowest} SLURM_ARRAY_TASK_MAX={highest} \
         bash '{SCRIPT}' out count -n 8"
    ))
}

#[test]
fn a_task_that_is_submitted_again_alone_keeps_its_shard() {
    for array in [[0, 2, 4, 6], [1, 2, 3, 4], [10, 13, 16, 19]] {
        let folder = Folder::new();
        for task in array {
            let first = run(&folder, "", &array, task).exits(0).stderr;
            let shard = first.lines().find(|line| line.contains("That is shard")).unwrap();
            for variables in ["", "SHARDS=4"] {
                run(&folder, variables, &[task], task).exits(0).says(shard);
            }
        }
        assert_eq!(folder.shell("qsolve merge out/shard-*").exits(0).stdout, "92\n");
    }
}

#[test]
fn shards_is_needed_only_the_first_time() {
    let folder = Folder::new();
    run(&folder, "SHARDS=4", &[0, 1], 1).exits(0).says("shard 1/4");
    run(&folder, "", &[2, 3], 2).exits(0).says("shard 2/4");
}

#[test]
fn a_folder_of_another_count_is_refused() {
    let folder = Folder::new();
    run(&folder, "", &[0, 1], 0).exits(0);
    run(&folder, "", &[0, 1, 2], 0).exits(2).says("2 shards of another array");
    run(&folder, "SHARDS=3", &[1], 1).exits(2).says("2 shards of another array");
    // An earlier version of the script left no note of its array.
    std::fs::remove_file(folder.path().join("out/array")).unwrap();
    run(&folder, "", &[1], 1).exits(2).says("set SHARDS");
    run(&folder, "SHARDS=2", &[1], 1).exits(0).says("shard 1/2");
}
