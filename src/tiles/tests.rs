use std::collections::HashMap;
use std::io::Cursor;

use super::heuristic::{ONE_MOVE, Scorer};
use super::puzzle::Puzzle;
use super::*;
use crate::Budget;
use crate::files::Source;
use crate::formats::read_puzzles;
use crate::run::{Meter, seeds};
use crate::space::{Duplicates, Order, Search, Space};

fn board(text: &str) -> Board {
    read_puzzles(Source::new("test", Cursor::new(text.to_owned())).unwrap())
        .unwrap()
        .boards
        .remove(0)
}

fn cache() -> PatternCache {
    PatternCache::in_memory(2)
}

fn score(heuristic: Heuristic, text: &str, goal: Goal) -> u32 {
    let board = board(text);
    Scorer::new(heuristic, &goal.board(board.shape())).score(|cell| board.tiles()[cell]) / ONE_MOVE
}

/// The distance of every board that can reach `goal`, by a plain breadth-first search.
fn distances(goal: &Board) -> HashMap<Board, usize> {
    let mut distances = HashMap::from([(goal.clone(), 0)]);
    let mut queue = std::collections::VecDeque::from([(goal.clone(), 0)]);
    while let Some((board, distance)) = queue.pop_front() {
        for next in
            Direction::ALL.into_iter().filter_map(|direction| board.clone().slide(direction))
        {
            distances.entry(next.clone()).or_insert_with(|| {
                queue.push_back((next, distance + 1));
                distance + 1
            });
        }
    }
    distances
}

fn assert_no_heuristic_overestimates(goal: &Board, distances: &HashMap<Board, usize>) {
    let patterns = cache().patterns(goal, &mut Meter::new(&Budget::new())).unwrap().unwrap();
    let puzzles = Heuristic::ALL.iter().map(|&heuristic| {
        Puzzle::<u64>::new(
            goal,
            heuristic,
            (heuristic == Heuristic::PatternDb).then_some(&patterns),
            true,
        )
    });
    let puzzles: Vec<_> = puzzles.collect();
    for (board, &distance) in distances {
        let [hamming, euclidean, manhattan, conflicts, tables] =
            std::array::from_fn(|index| puzzles[index].estimate(&puzzles[index].state(board)));
        assert!([hamming, euclidean, manhattan, conflicts, distance as f64].is_sorted(), "{board}");
        assert!([manhattan, tables, distance as f64].is_sorted(), "{board}");
        assert_eq!(hamming == 0.0, distance == 0);
    }
}

/// The goal after a seeded walk of the blank.
fn scrambled(goal: &Board, moves: usize, seed: u64) -> Board {
    let mut random = seeds::generator(seed);
    (0..moves).fold(goal.clone(), |board, _| {
        board.clone().slide(Direction::ALL[random.below(4)]).unwrap_or(board)
    })
}

fn solve(board: &Board, goal: &Board, search: Search, cache: &PatternCache) -> Answer {
    let algorithm = &Algorithm::new(search).heuristic(Some(Heuristic::PatternDb));
    Solver { board, goal, algorithm, cache, may_use_all_threads: false }
        .solve(&mut Meter::new(&Budget::new()))
        .unwrap()
}

#[test]
fn over_all_8_puzzles_the_histogram_is_right_and_no_heuristic_overestimates() {
    // OEIS A089473.
    let published = [
        1, 2, 4, 8, 16, 20, 39, 62, 116, 152, 286, 396, 748, 1024, 1893, 2512, 4485, 5638, 9529,
        10878, 16993, 17110, 23952, 20224, 24047, 15578, 14560, 6274, 3910, 760, 221, 2,
    ];
    let goal = Goal::Last.board(Shape { width: 3, height: 3 });
    let distances = distances(&goal);
    let mut histogram = [0; 32];
    distances.values().for_each(|&distance| histogram[distance] += 1);
    assert_eq!(histogram, published);
    assert_no_heuristic_overestimates(&goal, &distances);
}

#[test]
fn on_any_shape_and_goal_parity_is_exact_and_no_heuristic_overestimates() {
    for (width, height) in [(2, 2), (2, 3), (3, 2), (4, 2), (2, 4)] {
        let shape = Shape { width, height };
        for goal in [Goal::Snail.board(shape), Board::random(&Goal::First.board(shape), 3)] {
            let distances = distances(&goal);
            assert_no_heuristic_overestimates(&goal, &distances);
            for board in distances.keys() {
                let mut tiles = board.tiles().to_vec();
                tiles.swap(board.cells_by_tile()[1], board.cells_by_tile()[2]);
                assert!(board.can_reach(&goal) && !Board::new(shape, tiles).can_reach(&goal));
            }
        }
    }
}

#[test]
fn the_snail_winds_inwards() {
    assert_eq!(Goal::Snail.board(Shape { width: 3, height: 3 }), board("1 2 3/8 0 4/7 6 5"));
    assert_eq!(Goal::Snail.board(Shape { width: 4, height: 2 }), board("1 2 3 4/0 7 6 5"));
}

#[test]
fn hamming_leaves_out_the_blank() {
    assert_eq!(score(Heuristic::Hamming, "1 0 2/3 4 5/6 7 8", Goal::First), 1);
}

#[test]
fn linear_conflict_adds_two_for_each_tile_that_must_make_way() {
    for (text, added) in [("3 1 2/4 5 6/7 8 0", 2), ("2 1 4 3/5 6 7 0", 4), ("3 2 1/4 5 0", 4)] {
        let manhattan = score(Heuristic::Manhattan, text, Goal::Last);
        assert_eq!(score(Heuristic::LinearConflict, text, Goal::Last), manhattan + added);
    }
}

#[test]
fn a_score_kept_move_by_move_matches_a_fresh_one() {
    let mut random = seeds::generator(1);
    for (width, height) in [(2, 5), (4, 4), (7, 3), (16, 16)] {
        let goal = Goal::Snail.board(Shape { width, height });
        for &heuristic in Heuristic::ALL {
            let puzzle = Puzzle::<[u8; 256]>::new(&goal, heuristic, None, true);
            let mut state = puzzle.state(&goal);
            for _ in 0..1000 {
                let next: Vec<_> = puzzle.successors(&state).collect();
                state = next[random.below(next.len())];
                let fresh = puzzle.state(&puzzle.board(&state));
                assert_eq!(puzzle.estimate(&state), puzzle.estimate(&fresh));
            }
        }
    }
}

#[test]
fn the_fast_path_finds_the_moves_that_the_general_engine_finds() {
    let cache = cache();
    for (width, height) in [(2, 2), (3, 3), (2, 5), (4, 3), (7, 6)] {
        let goal = Goal::Snail.board(Shape { width, height });
        for board in (0..10).map(|seed| scrambled(&goal, 1500 / (width * height), seed)) {
            let fast = solve(&board, &goal, Search::new(Order::IdaStar), &cache);
            let plain = Search::new(Order::IdaStar).duplicates(Duplicates::None);
            let plain = solve(&board, &goal, plain.depth_bound(200), &cache);
            assert_eq!((fast.largest_frontier, fast.optimal), (None, true));
            assert_eq!(fast.moves, plain.moves, "{board}");
        }
    }
}

#[test]
fn stages_leave_a_solved_board_alone() {
    let goal = board("0 1 2/3 4 5/6 7 8");
    assert_eq!(stages::solve(&goal, &goal, &mut Meter::new(&Budget::new())), Ok(Vec::new()));
}

#[test]
fn stages_solve_any_shape_for_any_goal() {
    let sides = [2, 3, 4, 7, 16];
    for (width, height) in sides.into_iter().flat_map(|width| sides.map(|height| (width, height))) {
        for seed in 0..(200 / (width * height)).max(1) as u64 {
            let goal = Board::random(&Goal::First.board(Shape { width, height }), seed);
            let board = Board::random(&goal, seed + 1000);
            let moves = stages::solve(&board, &goal, &mut Meter::new(&Budget::new())).unwrap();
            assert_eq!(board.after(&moves), Some(goal));
        }
    }
}
