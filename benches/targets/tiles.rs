//! Sliding puzzles: 100 15-puzzles beside a plain IDA*, and A* beside the crate pathfinding.
//!
//! The 15-puzzles are Korf's 100 if `QSOLVE_DATA` names a folder with `tiles/korf100.txt` (a board
//! on each line, goal with the blank first), and otherwise seeded ones.

use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::measure::{baseline, faster, median_of, peak_memory, qsolve, seconds, within};

pub(crate) fn run() {
    let folder = tempfile::tempdir().expect("a temporary folder");
    fifteen_puzzles(folder.path());
    eight_puzzles(folder.path());
}

fn fifteen_puzzles(folder: &Path) {
    let korf = env::var_os("QSOLVE_DATA").map(|data| Path::new(&data).join("tiles/korf100.txt"));
    let (name, file) = match korf {
        Some(file) => ("Korf's 100", file),
        None => ("100 random 15-puzzles", write_random_boards(folder, "4x4 --goal first", 100)),
    };
    let solve = |cache: usize| {
        let mut command = qsolve("puzzle --goal first --threads 2");
        command.arg(&file).env("XDG_CACHE_HOME", folder.join(format!("cache{cache}")));
        command
    };
    let plain = seconds(3, baseline("tiles", 0));
    let mut caches = 0..;
    let cold = median_of(3, || _ = seconds(1, solve(caches.next().expect("an endless range"))));
    within(&format!("{name}, no tables yet, 2 threads"), cold, plain, 2.0);
    within(&format!("{name}, tables cached, 2 threads"), seconds(5, solve(0)), plain, 0.6);
    if let Some(bytes) = peak_memory(&solve(3)) {
        println!("{name}, no tables yet: {:.0} MB at most, target 256 MB", bytes / 1e6);
    }
}

fn eight_puzzles(folder: &Path) {
    let file = write_random_boards(folder, "3x3", 1000);
    let text = fs::read_to_string(&file).expect("the boards were written");
    let tiles = |line: &str| line.bytes().filter(u8::is_ascii_digit).map(|d| d - b'0').collect();
    let boards: Vec<Vec<u8>> = text.lines().map(tiles).collect();
    let solve = || -> Command {
        let mut command =
            qsolve("puzzle --algorithm astar --heuristic manhattan --threads 1 --json");
        command.arg(&file);
        command
    };
    let our_moves: u64 =
        results(solve()).iter().filter_map(|result| result["length"].as_u64()).sum();
    let time_peer = |peer: fn(&[u8]) -> u32| {
        let moves = || boards.iter().map(|board| u64::from(peer(board))).sum::<u64>();
        median_of(9, || assert_eq!(moves(), our_moves))
    };
    let (plain, ours, packed) =
        (time_peer(peer_on_arrays), seconds(9, solve()), time_peer(peer_on_words));
    faster("1000 8-puzzles, A*, 1 thread, against pathfinding", ours, plain, 2.0);
    println!("  with its boards packed in a word it takes {packed:.4} s: {:.2}x", packed / ours);
}

fn results(mut command: Command) -> Vec<serde_json::Value> {
    let output = command.output().expect("qsolve runs").stdout;
    serde_json::Deserializer::from_slice(&output).into_iter().map(|r| r.expect("JSON")).collect()
}

fn write_random_boards(folder: &Path, kind: &str, count: u64) -> PathBuf {
    let board = |seed| {
        let made =
            results(qsolve(&format!("puzzle --random {kind} --seed {seed} --max-steps 0 --json")));
        format!("{}\n", made[0]["board"].as_str().expect("a board"))
    };
    let file = folder.join(format!("{count}.txt"));
    fs::write(&file, (0..count).map(board).collect::<String>()).expect("the folder is writable");
    file
}

fn peer_on_arrays(tiles: &[u8]) -> u32 {
    let slide = |mut board: [u8; 9], from, to| {
        board.swap(from, to);
        board
    };
    by_pathfinding(tiles.try_into().expect("nine cells"), |board, cell| board[cell].into(), slide)
}

fn peer_on_words(tiles: &[u8]) -> u32 {
    let word = tiles.iter().rev().fold(0, |word, &tile| word << 4 | u64::from(tile));
    let at = |word: u64, cell: usize| word >> (4 * cell) & 15;
    let slide = |word, from, to| word ^ at(word, from) << (4 * from) ^ at(word, from) << (4 * to);
    by_pathfinding(word, |word, cell| at(word, cell) as usize, slide)
}

/// The length of a shortest solution, with tables for distances and neighbours, and no allocation
/// of its own in a step.
fn by_pathfinding<B: Copy + Eq + Hash>(
    start: B,
    tile: impl Fn(B, usize) -> usize,
    slide: impl Fn(B, usize, usize) -> B + Copy,
) -> u32 {
    let beside: [Vec<usize>; 9] =
        std::array::from_fn(|cell| (0..9).filter(|&other| apart(cell, other) == 1).collect());
    let distance: [[u32; 9]; 16] = std::array::from_fn(|tile| {
        std::array::from_fn(|cell| tile.checked_sub(1).map_or(0, |home| apart(home, cell)))
    });
    let successors = |&(board, blank): &(B, usize)| {
        beside[blank].iter().map(move |&from| ((slide(board, from, blank), from), 1))
    };
    let manhattan = |&(board, _): &(B, usize)| (0..9).map(|at| distance[tile(board, at)][at]).sum();
    let is_goal = |&(board, _): &(B, usize)| (0..8).all(|cell| tile(board, cell) == cell + 1);
    let blank = (0..9).find(|&cell| tile(start, cell) == 0).expect("a blank");
    let found = pathfinding::prelude::astar(&(start, blank), successors, manhattan, is_goal);
    found.expect("the board is solvable").1
}

fn apart(a: usize, b: usize) -> u32 {
    ((a / 3).abs_diff(b / 3) + (a % 3).abs_diff(b % 3)) as u32
}
