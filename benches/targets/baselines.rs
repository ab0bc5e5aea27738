//! The plain, one-thread programs that qsolve's speed is stated against.

use std::hint::black_box;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

pub(crate) fn run(name: &str, size: usize) {
    match name {
        "solve" => drop(black_box(sosic_gu(size))),
        "floor" => drop(black_box(Vec::from_iter(0..size as u32))),
        "count" => println!("{}", mirrored_count(size as u32)),
        "tiles" => assert_eq!(manhattan_ida_star(), 57),
        _ => panic!("there is no baseline called {name}"),
    }
}

/// Byte counters of the queens on each diagonal, both directions in one array.
struct Diagonals(Vec<u8>);

impl Diagonals {
    fn through(&self, column: usize, row: u32) -> [usize; 2] {
        [row as usize + column, row as usize + self.0.len() * 3 / 4 - column]
    }

    fn queens(&self, column: usize, row: u32) -> u8 {
        self.through(column, row).iter().map(|&line| self.0[line]).sum()
    }

    fn change(&mut self, column: usize, row: u32, by: i8) {
        for line in self.through(column, row) {
            self.0[line] = self.0[line].wrapping_add_signed(by);
        }
    }

    fn exchange(&mut self, rows: &mut [u32], a: usize, b: usize) {
        for (column, other) in [(a, b), (b, a)] {
            self.change(column, rows[column], -1);
            self.change(column, rows[other], 1);
        }
        rows.swap(a, b);
    }
}

/// Sosic and Gu's method: 3.08 N random tries at a greedy placement, then repair by swaps.
fn sosic_gu(n: usize) -> Vec<u32> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut rows = Vec::from_iter(0..n as u32);
    let mut diagonals = Diagonals(vec![0; 4 * n]);
    let (mut next, mut tries) = (0, n * 308 / 100);
    while next < n && tries > 0 {
        tries -= 1;
        let donor = random.random_range(next..n);
        if diagonals.queens(next, rows[donor]) == 0 {
            rows.swap(next, donor);
            diagonals.change(next, rows[next], 1);
            next += 1;
        }
    }
    for (column, &row) in rows.iter().enumerate().skip(next) {
        diagonals.change(column, row, 1);
    }
    for column in next..n {
        while diagonals.queens(column, rows[column]) > 2 {
            let partner = random.random_range(0..n);
            diagonals.exchange(&mut rows, column, partner);
            if [column, partner].iter().any(|&at| diagonals.queens(at, rows[at]) > 2) {
                diagonals.exchange(&mut rows, column, partner);
            }
        }
    }
    rows
}

/// Bitmask backtracking, with the first queen on half of its column.
fn mirrored_count(n: u32) -> u64 {
    fn finishes(open_rows: u32, rising: u32, falling: u32) -> u64 {
        let mut total = u64::from(open_rows == 0);
        let mut safe = open_rows & !rising & !falling;
        while safe != 0 {
            let queen = safe & safe.wrapping_neg();
            safe &= safe - 1;
            total += finishes(open_rows ^ queen, (rising | queen) << 1, (falling | queen) >> 1);
        }
        total
    }
    let with_mirror_image = |row: u32| {
        let queen = 1 << row;
        finishes(((1 << n) - 1) ^ queen, queen << 1, queen >> 1)
            * if 2 * row + 1 == n { 1 } else { 2 }
    };
    (0..n.div_ceil(2)).map(with_mirror_image).sum()
}

/// IDA* with Manhattan distance on the first of Korf's hundred 15-puzzles.
fn manhattan_ida_star() -> u8 {
    struct Puzzle {
        tiles: [u8; 16],
        apart: [[u8; 16]; 16],
        beside: Vec<Vec<usize>>,
    }

    fn solves(puzzle: &mut Puzzle, blank: usize, previous: usize, distance: u8, moves: u8) -> bool {
        distance == 0
            || (0..puzzle.beside[blank].len()).any(|side| {
                let from = puzzle.beside[blank][side];
                let tile = puzzle.tiles[from];
                let home = &puzzle.apart[usize::from(tile)];
                let distance = distance + home[blank] - home[from];
                if from == previous || distance >= moves {
                    return false;
                }
                puzzle.tiles[blank] = tile;
                let solved = solves(puzzle, from, blank, distance, moves - 1);
                puzzle.tiles[from] = tile;
                solved
            })
    }

    let tiles: [u8; 16] = black_box([14, 13, 15, 7, 11, 12, 9, 5, 6, 0, 2, 1, 4, 8, 10, 3]);
    let apart: [[u8; 16]; 16] = std::array::from_fn(|a| {
        std::array::from_fn(|b| ((a % 4).abs_diff(b % 4) + (a / 4).abs_diff(b / 4)) as u8)
    });
    let beside = apart.iter().map(|to| (0..16).filter(|&cell| to[cell] == 1).collect()).collect();
    let placed = tiles.iter().enumerate().filter(|&(_, &tile)| tile != 0);
    let distance = placed.map(|(cell, &tile)| apart[cell][usize::from(tile)]).sum();
    let blank = tiles.iter().position(|&tile| tile == 0).expect("there is a blank");
    let mut puzzle = Puzzle { tiles, apart, beside };
    let mut bounds = (distance..).step_by(2);
    bounds
        .find(|&moves| solves(&mut puzzle, blank, blank, distance, moves))
        .expect("it is solvable")
}
