use std::ops::ControlFlow;

use super::sieve::Sieve;
use super::*;
use crate::queens::count::tree::{Rotation, Rows, Tree};
use crate::run::seeds;

fn by_backtracking(board: OpenSquares) -> u64 {
    let tree = Tree::new(board, false, Rotation::Full);
    (0..tree.units).map(|unit| tree.count(unit, &|| false)).sum()
}

fn first_solution(board: OpenSquares) -> Rows {
    let tree = Tree::new(board, false, Rotation::Full);
    let search = tree.subtrees(|subtree| {
        let solution =
            subtree.and_then(|(subtree, &rows)| tree.solutions(subtree, rows).first().copied());
        solution.map_or(ControlFlow::Continue(()), ControlFlow::Break)
    });
    search.break_value().unwrap()
}

#[test]
fn the_sieve_finds_what_trying_every_pair_finds() {
    let mut random = seeds::generator(1);
    let lengths = [(0, 5), (1, 1), (15, 17), (255, 256), (257, 300), (513, 1025), (3000, 700)];
    for width in [1, 30, 31, 35, 36, 42, 43, 49, 50, 62] {
        for (first, second) in lengths {
            let mut sparse_key = |_| random.next_u64() & random.next_u64() & !(u64::MAX >> width);
            let [first, second] =
                [first, second].map(|len| (0..len).map(&mut sparse_key).collect::<Vec<_>>());
            let meets = |key: &u64| second.iter().filter(|&other| key & other == 0).count() as u64;
            let expected: u64 = first.iter().map(meets).sum();
            for level in [Level::baseline(), Level::new()] {
                let found = Sieve::new(level, width, &|| false)
                    .disjoint_pairs(&mut first.clone(), &mut second.clone());
                assert_eq!(found, expected, "width {width}, {level:?}");
            }
        }
    }
}

#[test]
fn neither_pins_nor_the_size_of_tiles_change_a_count() {
    for board in [10, 11].map(OpenSquares::new) {
        for (tile_side, pins) in [(1, 0), (4, 0), (1, 1), (1, 2)] {
            let halves = Halves { tile_side, pins, ..Halves::new(board, Level::new()) };
            let count: u64 = (0..halves.units()).map(|unit| halves.count(unit, &|| false)).sum();
            assert_eq!(count, by_backtracking(board));
        }
    }
}

/// Whole counts of these sizes are out of reach, so this takes the columns that one solution has
/// in its top half, and that solution with some other squares.
#[test]
fn one_pair_of_patterns_matches_backtracking_on_the_largest_boards() {
    let mut random = seeds::generator(2);
    for n in 20..=32 {
        let half = n / 2;
        let mut sparse = OpenSquares::new(n);
        sparse.open.iter_mut().for_each(|rows| *rows &= random.next_u64() as u32);
        let rows = first_solution(sparse);
        let mut board = sparse;
        for (column, &row) in rows[..n].iter().enumerate() {
            board.open[column] &=
                if (row as usize) < half { low_bits(half) } else { !low_bits(half) };
            if column % 8 == 0 {
                board.place(column, row as usize);
            }
        }
        let middle_queen = rows.iter().position(|&row| n % 2 == 1 && row as usize == half);
        let layout = &Layout::new(board, middle_queen);
        let [left, right] = layout.columns.each_ref().map(|columns| {
            columns
                .iter()
                .rev()
                .fold(0, |pattern, &column| 2 * pattern + u32::from((rows[column] as usize) < half))
        });
        let patterns = Halves::new(board, Level::new()).patterns;
        let row_sets = [left, right].map(|pattern| &patterns[pattern.count_ones() as usize][..]);
        let (board, images) = (layout.board, Images::Exactly(1));
        let tile = Tile { layout, board, images, row_sets, level: Level::new(), halt: &|| false };
        assert_eq!(tile.count(&[left], &[right]), by_backtracking(board), "N = {n}");
    }
}
