use std::path::Path;
use std::time::Duration;

use fearless_simd::Level;

use super::*;
use crate::Stop;
use crate::queens::Square;
use crate::run::seeds::{self, Random};

/// OEIS A000170, A002562 and A051906, from N = 1.
const ALL: [u128; 15] = [1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712, 365596, 2279184];
const FUNDAMENTAL: [u128; 14] = [1, 0, 0, 1, 2, 1, 6, 12, 46, 92, 341, 1787, 9233, 45752];
const TOROIDAL: [u128; 17] = [1, 0, 0, 0, 10, 0, 28, 0, 0, 0, 88, 0, 4524, 0, 0, 0, 140692];

fn board(n: usize) -> Queens {
    Queens::new(n).unwrap()
}

fn finished(workload: Result<Workload>) -> Tally {
    let workload = workload.unwrap();
    let mut tally = Tally::new(&workload);
    assert_eq!(workload.run(&mut tally, &Budget::new(), |_| Ok(())).unwrap(), None);
    tally
}

fn count(queens: &Queens, fundamental: bool) -> u128 {
    finished(Workload::new(queens, fundamental, Shard::WHOLE)).total().unwrap()
}

fn list(queens: &Queens, fundamental: bool) -> Vec<Vec<u32>> {
    let mut boards = Vec::new();
    let keep = |batch: &[&[u8]]| {
        boards.extend(batch.iter().map(|rows| rows.iter().copied().map(u32::from).collect()));
        Ok::<_, ()>(())
    };
    assert_eq!(Listing::new(queens, fundamental).unwrap().run(&Budget::new(), keep), Ok(None));
    boards
}

/// Every solution in lexicographic order, straight from the rules.
fn brute_force(queens: &Queens, rows: &mut Vec<u32>, found: &mut Vec<Vec<u32>>) {
    let (n, column) = (queens.n() as u32, rows.len() as u32);
    if column == n {
        if queens.given().iter().all(|given| rows[given.column as usize] == given.row) {
            found.push(rows.clone());
        }
        return;
    }
    for row in (0..n).filter(|&row| !queens.is_blocked(Square { column, row })) {
        let attacks = |(other, &its_row): (u32, &u32)| {
            let (across, down) = (column - other, row.abs_diff(its_row));
            down == 0 || down == across || queens.is_toroidal() && down + across == n
        };
        if !(0..).zip(rows.iter()).any(attacks) {
            rows.push(row);
            brute_force(queens, rows, found);
            rows.pop();
        }
    }
}

fn random_instance(random: &mut Random) -> Queens {
    let n = 1 + random.below(9);
    let counts = [random.below(5) / 2, random.below(n * n / 2 + 1)];
    let mut square = |_| Square { column: random.below(n) as u32, row: random.below(n) as u32 };
    let [given, blocked] = counts.map(|count| (0..count).map(&mut square).collect::<Vec<_>>());
    let queens = board(n).fix(given).unwrap().block(blocked).unwrap();
    if random.chance(0.2) { queens.toroidal() } else { queens }
}

#[test]
fn counts_match_the_published_sequences() {
    for (n, expected) in (1..).zip(ALL) {
        assert_eq!(count(&board(n), false), expected, "N = {n}");
    }
    for (n, expected) in (1..).zip(FUNDAMENTAL) {
        assert_eq!(count(&board(n), true), expected, "fundamental, N = {n}");
    }
    for (n, expected) in (1..).zip(TOROIDAL) {
        assert_eq!(count(&board(n).toroidal(), false), expected, "torus, N = {n}");
    }
}

#[test]
fn the_portable_kernel_agrees_with_the_vector_one() {
    for n in 4..=14 {
        let [portable, vector] = [Level::baseline(), Level::new()]
            .map(|level| finished(Workload::with_kernel(&board(n), false, Shard::WHOLE, level)));
        assert_eq!(portable, vector);
    }
}

#[test]
fn counts_and_lists_of_random_instances_equal_brute_force() {
    let mut random = seeds::generator(1);
    let mut solvable = 0;
    for _ in 0..1500 {
        let queens = random_instance(&mut random);
        let mut expected = Vec::new();
        brute_force(&queens, &mut Vec::new(), &mut expected);
        assert_eq!(count(&queens, false), expected.len() as u128, "{queens:?}");
        assert_eq!(list(&queens, false), expected, "{queens:?}");
        solvable += usize::from(!expected.is_empty());
    }
    assert!(solvable > 300, "only {solvable} instances had a solution");
}

#[test]
fn a_contradiction_on_a_large_open_board_is_found_without_trying_every_unit() {
    let below_the_top = |column| (1..32).map(move |row| Square { column, row });
    let queens = board(32).block([3, 20].into_iter().flat_map(below_the_top)).unwrap();
    assert_eq!(count(&queens, false), 0);
}

#[test]
fn a_list_of_many_batches_keeps_its_order() {
    let boards = list(&board(13), false);
    assert_eq!(boards.len() as u128, ALL[12]);
    assert!(boards.is_sorted_by(|earlier, later| earlier < later));
}

#[test]
fn a_fundamental_list_has_one_board_for_each_class() {
    for n in 1..=11 {
        for queens in [board(n), board(n).toroidal()] {
            assert_eq!(list(&queens, true).len() as u128, count(&queens, true), "{queens:?}");
        }
    }
}

#[test]
fn shards_sum_to_the_whole() {
    for (queens, fundamental) in
        [(board(12), false), (board(11), true), (board(13).toroidal(), false)]
    {
        for shards in [1, 2, 3, 7, 40] {
            let workload =
                |index| Workload::new(&queens, fundamental, Shard { index, count: shards });
            let shard = |index| (Path::new("shard"), finished(workload(index)));
            let tallies: Vec<_> = (0..shards).map(shard).collect();
            assert_eq!(Tally::merge(&tallies).unwrap().1, count(&queens, fundamental));
        }
    }
}

#[test]
fn a_count_that_is_stopped_again_and_again_loses_and_doubles_nothing() {
    let workload = Workload::new(&board(15), false, Shard::WHOLE).unwrap();
    let mut tally = Tally::new(&workload);
    let mut limit = Duration::ZERO;
    while let Some(stop) =
        workload.run(&mut tally, &Budget::new().time_limit(limit), |_| Ok(())).unwrap()
    {
        assert_eq!((stop, tally.total()), (Stop::TimeLimit, None));
        limit = limit * 3 / 2 + Duration::from_micros(50);
    }
    assert!(!limit.is_zero());
    assert_eq!(tally.total(), Some(ALL[14]));
}

#[cfg(feature = "cli")]
#[test]
fn a_mangled_tally_is_refused_or_unchanged() {
    let queens = board(8).block([Square { column: 0, row: 0 }]).unwrap();
    let tally = finished(Workload::new(&queens, false, Shard { index: 1, count: 2 }));
    let mut saved = Vec::new();
    tally.write(&mut saved).unwrap();
    let parse = |bytes: &[u8]| Tally::parse(&String::from_utf8_lossy(bytes));
    assert_eq!(parse(&saved).as_ref(), Ok(&tally));
    let mut random = seeds::generator(2);
    for _ in 0..5000 {
        let mut bytes = saved.clone();
        let at = random.below(bytes.len());
        let digit = b'0' + random.below(10) as u8;
        match random.below(5) {
            0 => bytes.truncate(at),
            1 => drop(bytes.remove(at)),
            2 => bytes.insert(at, digit),
            3 => bytes[at] = digit,
            _ => bytes[at] ^= 1 << random.below(8),
        }
        assert!(parse(&bytes).ok().is_none_or(|read| read == tally), "{}", bytes.escape_ascii());
    }
}
