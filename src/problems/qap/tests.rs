use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use qsolve::{Budget, Search};

use super::qaplib::{read_instance, read_solution, write_solution};
use super::*;

const THREE: &str = "3\n\n0 1 2\n3 0 4\n5 6 0\n\n0 7 1\n2 0 9\n4 3 0\n";

/// Of any size around a few vectors, symmetric or not, dense or sparse, narrow, wide or real. Quarters
/// are reals that never round.
fn matrix(n: usize) -> impl Strategy<Value = Matrix> {
    let shape = (any::<bool>(), prop::sample::select(vec![1i64, 99, 4_000, 2_000_000]), 0..4);
    shape.prop_flat_map(move |(is_symmetric, largest, kind)| {
        let entries = prop::collection::vec(-largest..=largest, n * n);
        entries.prop_map(move |entries| {
            let entry =
                |i: usize, j: usize| match if is_symmetric && j < i { (j, i) } else { (i, j) } {
                    (i, j) if kind == 0 && i.max(j) >= n / 2 => 0.0,
                    (i, j) if kind == 1 => entries[i * n + j].abs() as f64,
                    (i, j) if kind == 2 && largest < 100 => entries[i * n + j] as f64 / 4.0,
                    (i, j) => entries[i * n + j] as f64,
                };
            (0..n).map(|i| (0..n).map(|j| entry(i, j)).collect()).collect()
        })
    })
}

fn plain_delta(qap: &Qap, order: &[u32], swap: Move) -> f64 {
    let mut swapped = order.to_vec();
    swap.apply_to(&mut swapped);
    qap.cost(&swapped) - qap.cost(order)
}

/// Holds every delta, and scans with and without a bound, against the definition.
fn check_state(qap: &Qap, state: &mut <Qap as Model>::State, order: &[u32]) {
    let mut offered = Vec::new();
    qap.scan_all(state, &mut |swap, delta| {
        offered.push((swap, delta));
        f64::INFINITY
    });
    let mut lowest = f64::INFINITY;
    qap.scan_all(state, &mut |_, delta| {
        lowest = lowest.min(delta);
        lowest
    });
    assert_eq!(lowest, offered.iter().map(|it| it.1).fold(f64::INFINITY, f64::min));
    for swap in (0..order.len()).flat_map(|j| (0..j).map(move |i| Move::Swap(i, j))) {
        let delta = plain_delta(qap, order, swap);
        assert_eq!(qap.delta(state, order, swap), Some(delta), "{swap:?}");
        match offered.iter().position(|it| it.0 == swap) {
            Some(at) => assert_eq!(offered.swap_remove(at).1, delta, "{swap:?}"),
            None => assert_eq!(delta, 0.0, "{swap:?} was left out"),
        }
    }
    assert_eq!(offered, []);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn the_tables_agree_with_the_definition_on_any_processor(
        (a, b) in (2..=19usize).prop_flat_map(|n| (matrix(n), matrix(n))),
        swaps in prop::collection::vec((0..1000usize, 0..1000usize), 18),
        level in prop::sample::select(vec![Level::baseline(), Level::new()]),
    ) {
        let (n, qap) = (a.len(), Qap { level, ..Qap::new(a, b, Vec::new()).unwrap() });
        let mut order: Vec<u32> = (0..n as u32).rev().collect();
        let mut state = qap.build(&order);
        for (index, (place, distance)) in swaps.into_iter().enumerate() {
            // The long gap lets the table of swaps go out of date.
            if [0, 1, 4, 16, 17].contains(&index) {
                check_state(&qap, &mut state, &order);
            }
            let swap = Move::Swap(place % n, (place + 1 + distance % (n - 1)) % n);
            swap.apply_to(&mut order);
            qap.update(&mut state, &order, swap);
        }
    }
}

#[test]
fn the_width_follows_the_largest_delta() {
    for (x, is_narrow) in [(11_000, true), (16_384, false), (40_000_000, false)] {
        let qap = read_instance(&format!("2\n0 {x} -{x} 0\n0 {x} -{x} 0")).unwrap();
        assert_eq!(matches!(qap.weights(), ByLane::Narrow(_)), is_narrow);
        check_state(&qap, &mut qap.build(&[0, 1]), &[0, 1]);
        check_state(&qap, &mut qap.build(&[1, 0]), &[1, 0]);
    }
}

#[test]
fn a_scan_leaves_out_swaps_of_facilities_that_are_alike() {
    let qap = read_instance("3\n0 0 0 0 0 0 1 1 0\n0 7 1 2 0 9 4 3 0").unwrap();
    let mut offered = Vec::new();
    qap.scan_all(&mut qap.build(&[0, 1, 2]), &mut |swap, _| {
        offered.push(swap);
        f64::INFINITY
    });
    assert_eq!(offered, [Move::Swap(0, 2), Move::Swap(1, 2)]);
}

#[test]
fn a_flat_or_tiny_instance_ends_at_its_limit() {
    for (text, cost) in [("1\n3\n4", 12), ("2\n0 0 0 0\n1 2 3 4", 0), ("2\n0 1 0 0\n0 2 3 0", 2)] {
        let qap = read_instance(text).unwrap();
        let outcome = Search::new(&qap).budget(Budget::new().max_steps(500)).run().unwrap();
        assert_eq!(outcome.cost, Some(f64::from(cost)));
    }
}

#[test]
fn real_entries_give_true_deltas_and_a_descent_that_ends_among_ties() {
    let (n, root) = (12_usize, |x: usize| (x as f64).sqrt());
    let matrix = |entry: &dyn Fn(usize, usize) -> f64| -> Matrix {
        (0..n).map(|i| (0..n).map(|j| entry(i, j)).collect()).collect()
    };
    let flows = matrix(&|i, j| 0.1 * (i * j % 3) as f64);
    let distances =
        matrix(&|i, j| root((i / 4).abs_diff(j / 4).pow(2) + (i % 4).abs_diff(j % 4).pow(2)));
    let qap = Qap::new(flows, distances, Vec::new()).unwrap();
    let search = |spec: &str| {
        Search::new(&qap)
            .strategy(&spec.parse().unwrap())
            .check_deltas()
            .budget(Budget::new().max_steps(3000))
    };
    assert!(search(Qap::STRATEGY).run().unwrap().cost.is_some());
    for seed in 0..20 {
        let outcome = search("hill-climb:textbook,restarts=0").seed(seed).run().unwrap();
        assert_eq!(outcome.stop, Stop::LocalMinimum);
    }
}

#[test]
fn every_layout_of_an_instance_reads_alike() {
    let clean = read_instance(THREE).unwrap();
    assert_eq!(clean.cost(&[0, 1, 2]), f64::from(7 + 2 + 6 + 36 + 20 + 18));
    for text in [
        THREE.replacen('3', "3 89", 1),
        THREE.replacen('3', "# three\n 3 80 89", 1),
        THREE.replace('\n', " "),
        THREE.replace(' ', "\n"),
        THREE.replace(' ', ","),
        THREE.replace('7', "7.000e+00"),
        THREE.replace(' ', ";").replace('7', "7,0"),
        format!("{THREE}\n89"),
        THREE[1..].to_owned(),
        "A =\n[[0 1 2]\n [3 0 4]\n [5 6 0]]\n,0,1,2\n0,0,7,1\n1,2,0,9\n2,4,3,0".to_owned(),
    ] {
        let qap = read_instance(&text).unwrap();
        assert_eq!((&qap.a, &qap.b), (&clean.a, &clean.b), "{text}");
    }
}

#[test]
fn a_damaged_instance_is_refused_with_its_cause() {
    for (text, cause) in [
        (String::new(), "no numbers"),
        ("0".to_owned(), "must be 1 to 1000"),
        ("1001 1 2".to_owned(), "must be 1 to 1000"),
        (THREE.replace(" 9", ""), "18 entries, but there are 17"),
        (THREE.replace(" 9", "").replacen('3', "3 89", 1), "there are 17"),
        (format!("{} 1", THREE.trim()), "there are 19"),
        (format!("{THREE}1").replace(' ', "\n"), "there are 19"),
        (THREE.replace(' ', ";").replace('9', "9.125"), "line 8: this could be 9.125, or 9125"),
        (THREE.replace('9', "nan"), "line 8: expected a number, but found 'nan'"),
        (THREE.replace('9', "99999999999999999999"), "within 2^53"),
        (THREE.replace(['6', '9'], "100000000"), "could pass the limit of 2^53"),
        (THREE.replace(['6', '9'], "-100000000"), "could pass the limit of 2^52"),
        ("3 89\n1 2 3".to_owned(), "is this a solution"),
    ] {
        let error = read_instance(&text).err().expect(&text).to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_solution_is_read_with_each_quirk() {
    let qap = read_instance(THREE).unwrap();
    let (cost, inverse_cost) = (qap.cost(&[1, 2, 0]), qap.cost(&[2, 0, 1]));
    assert_ne!(cost, inverse_cost);
    for (text, notes, faults) in [
        (write_solution(&qap, &[1, 2, 0]), 0, 0),
        (format!("3 {cost}\n2,3,\n1"), 0, 0),
        (format!("3\n{cost}\n2 3 1"), 0, 0),
        (format!("{cost}\n2 3 1"), 0, 0),
        (format!("3 {cost}\n1 2 0"), 1, 0),
        (format!("3 {cost}\n3 1 2"), 1, 0),
        ("3 1\n2 3 1".to_owned(), 0, 1),
    ] {
        let reading = read_solution(&qap, &text).unwrap().unwrap();
        assert_eq!(reading.order, [1, 2, 0], "{text}");
        assert_eq!((reading.notes.len(), reading.faults.len()), (notes, faults), "{text}");
    }
}

#[test]
fn a_plain_list_is_no_solution_file_and_a_damaged_one_is_refused() {
    let qap = read_instance(THREE).unwrap();
    for list in ["3 1 2", "3 1\n2", "3\n3 1 2", "[0, 1, 2]", "0 1\n1 2\n2 0"] {
        assert!(read_solution(&qap, list).unwrap().is_none(), "{list}");
    }
    for (text, cause) in [
        ("3 89\n1 2", "2 numbers follow"),
        ("3 89\n1 2 4", "4 is not one of 1 to 3"),
        ("4 89\n1 2 3 4", "for N = 4"),
    ] {
        let error = read_solution(&qap, text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
