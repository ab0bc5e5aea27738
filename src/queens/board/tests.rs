use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::counters::{Counters, Density};
use super::*;
use crate::local::{Landscape, Setup, Start, Subject};
use crate::model::{MoveKind, Random};
use crate::queens::{Queens, Square};
use crate::run::{Meter, seeds};
use crate::{Budget, machine};

fn started(
    queens: &Queens,
    moves: MoveKind,
    start: Start,
    seed: u64,
    budget: &Budget,
) -> (Board, LazySet) {
    let setup = Setup {
        facts: queens.facts(),
        moves: if moves == MoveKind::Swap { &[MoveKind::Swap] } else { &[MoveKind::Assign] },
        first_start: start,
        later_starts: start,
        restarts: None,
        target: None,
        checks_deltas: false,
    };
    let mut board = queens.allocate(&setup).unwrap();
    let mut suspects = LazySet::new(queens.facts().variables).unwrap();
    let (random, meter) = (&mut seeds::generator(seed), &mut Meter::new(budget));
    queens.start(&mut board, start, &mut suspects, random, meter).unwrap();
    (board, suspects)
}

fn recount(queens: &Queens, board: &Board) -> u64 {
    queens.recount(&queens.answer(board.rows.clone())).unwrap() as u64
}

fn random_squares(n: usize, count: usize, random: &mut Random) -> Vec<Square> {
    (0..count)
        .map(|_| Square { column: random.below(n) as u32, row: random.below(n) as u32 })
        .collect()
}

/// Adds queens that do not attack each other, and blocked squares.
fn constrained(mut queens: Queens, count: usize, random: &mut Random) -> Queens {
    for square in random_squares(queens.n(), count, random) {
        let more = queens.clone().fix([square]).unwrap();
        if more.obstacle().is_none() {
            queens = more;
        }
    }
    let mut blocked = random_squares(queens.n(), 4 * count, random);
    blocked.retain(|&square| !queens.is_given(square));
    queens.block(blocked).unwrap()
}

fn assert_deltas_match_recounts(
    queens: &Queens,
    board: &mut Board,
    moves: MoveKind,
    random: &mut Random,
) {
    let choices = if moves == MoveKind::Swap { queens.facts().variables } else { queens.n() };
    assert_eq!(board.cost, recount(queens, board));
    for _ in 0..40 {
        let (variable, choice) = (random.below(queens.facts().variables), random.below(choices));
        if choice != if moves == MoveKind::Swap { variable } else { board.rows[variable] as usize }
        {
            let candidate = moves.of(variable, choice);
            let expected = board.cost as i64 + queens.quick_delta(board, candidate).unwrap() as i64;
            queens.apply(board, candidate);
            assert_eq!((board.cost as i64, board.cost), (expected, recount(queens, board)));
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn deltas_and_counters_match_a_full_recount(n in 5_usize..140, seed: u64, kind: [bool; 4]) {
        let [swaps, greedy, toroidal, has_rules] = kind;
        let random = &mut seeds::generator(seed);
        let mut queens = Queens::new(n).unwrap();
        queens = if toroidal { queens.toroidal() } else { queens };
        queens = if has_rules { constrained(queens, n / 3, random) } else { queens };
        let moves = if swaps { MoveKind::Swap } else { MoveKind::Assign };
        let start = if greedy { Start::Greedy } else { Start::Random };
        let (mut board, _) = started(&queens, moves, start, seed, &Budget::new());
        assert_deltas_match_recounts(&queens, &mut board, moves, random);
    }

    #[test]
    fn both_kinds_of_counters_match_plain_numbers(changes in prop::collection::vec((62_usize..66, 0..4), 0..3000)) {
        let mut plain = [0_u64; 128];
        let mut kinds = [Density::Sparse, Density::Dense].map(|density| Counters::new(128, density).unwrap());
        for (line, die) in changes {
            let removes = die == 0 && plain[line] > 0;
            plain[line] = if removes { plain[line] - 1 } else { plain[line] + 1 };
            for counters in &mut kinds {
                let others = if removes { counters.remove(line) } else { counters.add(line) };
                prop_assert_eq!(others, plain[line] - u64::from(!removes));
                let difference = (plain[62] + plain[63]) as i64 - (plain[64] + plain[65]) as i64;
                prop_assert_eq!(counters.difference([62, 63], [64, 65]), difference);
            }
        }
    }
}

/// Sizes around the smallest striped board, whole words, whole stripes and the first groups.
fn boundary_sizes() -> impl Iterator<Item = usize> {
    let boundaries = [stripes::SMALLEST_BOARD, 16_448, 8 * 64 * 33, stripes::GROUPED_FROM];
    boundaries.into_iter().flat_map(|n| [n - 1, n, n + 1])
}

/// The plain twin of every start: the same rows, counted in one by one on dense counters.
fn assert_equals_its_plain_twin(
    queens: &Queens,
    moves: MoveKind,
    board: &Board,
    suspects: &LazySet,
) {
    let rows = queens.answer(board.rows.clone());
    assert!(!queens.check_start(&rows).unwrap(), "a row repeats");
    let (mut twin, _) = started(queens, moves, Start::Given(&rows), 0, &Budget::new());
    assert_eq!(board.cost, twin.cost);
    for line in 0..Layout::diagonal_count(queens.n()) {
        assert_eq!(board.rising.count(line), twin.rising.count(line));
        assert_eq!(board.falling.count(line), twin.falling.count(line));
    }
    for variable in suspects.iter() {
        twin.lift(variable, twin.layout.column(variable), twin.rows[variable]);
    }
    assert_eq!(twin.cost, 0, "a conflict has no suspect");
}

#[test]
fn the_stripes_leave_the_counters_that_plain_counting_gives() {
    for (n, seed) in boundary_sizes().zip(0..) {
        let random = &mut seeds::generator(seed);
        let plain = Queens::new(n).unwrap();
        for (queens, moves) in
            [(constrained(plain.clone(), 100, random), MoveKind::Assign), (plain, MoveKind::Swap)]
        {
            let (mut board, suspects) =
                started(&queens, moves, Start::Greedy, seed, &Budget::new());
            assert!(board.cost < 600, "{} conflicts are left at N = {n}", board.cost);
            assert_equals_its_plain_twin(&queens, moves, &board, &suspects);
            assert_deltas_match_recounts(&queens, &mut board, moves, random);
        }
    }
}

#[test]
fn a_queen_that_the_stripes_put_on_a_blocked_square_is_a_suspect() {
    let plain = Queens::new(20_000).unwrap();
    let (free, _) = started(&plain, MoveKind::Swap, Start::Greedy, 1, &Budget::new());
    let queens = plain
        .block((0..8).map(|column| Square { column, row: free.rows[column as usize] }))
        .unwrap();
    let (board, suspects) = started(&queens, MoveKind::Swap, Start::Greedy, 1, &Budget::new());
    assert_eq!(board.cost, free.cost + 8);
    assert_equals_its_plain_twin(&queens, MoveKind::Swap, &board, &suspects);
}

#[test]
fn a_start_that_is_cut_short_still_gives_a_whole_board() {
    for (n, limit) in [(500, 100), (50_000, 0), (50_000, 30_000), (50_000, 70_000)] {
        let queens = Queens::new(n).unwrap();
        let (board, suspects) = started(
            &queens,
            MoveKind::Swap,
            Start::Greedy,
            1,
            &Budget::new().max_evaluations(limit),
        );
        assert_equals_its_plain_twin(&queens, MoveKind::Swap, &board, &suspects);
    }
}

#[test]
fn a_large_random_start_is_counted_as_the_verifier_counts_it() {
    let (plain, random) = (Queens::new(70_001).unwrap(), &mut seeds::generator(1));
    let given = plain.clone().fix([Square { column: 7, row: 3 }]).unwrap();
    for queens in [plain.clone().toroidal(), given, plain] {
        let (mut board, _) = started(&queens, MoveKind::Swap, Start::Random, 1, &Budget::new());
        assert_deltas_match_recounts(&queens, &mut board, MoveKind::Swap, random);
    }
}

#[test]
fn the_quick_swaps_of_a_plain_board_hold_where_a_counter_outgrows_its_byte() {
    let (queens, random) = (Queens::new(290).unwrap(), &mut seeds::generator(1));
    let diagonal = Vec::from_iter(0..290);
    let (mut board, _) =
        started(&queens, MoveKind::Swap, Start::Given(&diagonal), 0, &Budget::new());
    let swaps: Vec<_> = (0..60).map(|_| (random.below(145), 145 + random.below(145))).collect();
    let mut was_plain = Vec::new();
    for &(a, b) in swaps.iter().chain(swaps.iter().rev()) {
        assert_eq!(board.swap_delta(a, b), board.swap_delta_under_rules(a, b));
        board.swap(a, b);
        assert_eq!(board.cost, recount(&queens, &board));
        was_plain.push(board.plain().is_some());
    }
    was_plain.dedup();
    assert_eq!(was_plain, [false, true, false]);
}

#[test]
fn threads_do_not_change_the_placement() {
    let queens = Queens::new(300_001).unwrap();
    let on = |threads| {
        let start = || started(&queens, MoveKind::Swap, Start::Greedy, 5, &Budget::new()).0.rows;
        machine::pool(threads).unwrap().install(start)
    };
    assert!(on(1) == on(2) && on(1) == on(7));
}

#[test]
fn the_likely_partner_is_the_first_in_whose_column_the_row_is_safe() {
    for (n, start) in [(400, Start::Random), (stripes::SMALLEST_BOARD, Start::Greedy)] {
        let (board, _) =
            started(&Queens::new(n).unwrap(), MoveKind::Swap, start, 3, &Budget::new());
        for (variable, first) in
            (0..200).flat_map(|variable| (0..200).map(move |first| (variable, first)))
        {
            let is_safe =
                |&column: &usize| board.diagonal_queens(column, board.rows[variable]) == 0;
            let expected = (first..first + WINDOW).find(is_safe).unwrap_or(first + WINDOW - 1);
            assert_eq!(board.safe_partner(variable, first), Some(expected));
        }
    }
}
