//! What a strategy from outside the crate can do.

use qsolve::local::{Key, LocalSearch, Move, Problem, Settings, Walk};
use qsolve::queens::Queens;
use qsolve::{Budget, Outcome, Search, Stop};

/// Compiles built-in strategies here, where only the public API is in reach.
macro_rules! copied_out {
    ($($module:ident: $path:literal, $strategy:ident;)*) => {
        $(#[path = $path] mod $module;)*

        #[test]
        fn a_built_in_strategy_that_is_copied_out_does_just_the_same() {
            $(does_as_built_in::<$module::$strategy>();)*
        }
    };
}

// What tabu and iterated keep in files of their own.
#[path = "../../../src/local/strategies/bans.rs"]
mod bans;
#[path = "../../../src/local/strategies/elite.rs"]
mod elite;

copied_out! {
    adaptive: "../../../src/local/strategies/adaptive.rs", Adaptive;
    annealing: "../../../src/local/strategies/annealing.rs", Annealing;
    gradient: "../../../src/local/strategies/gradient.rs", Gradient;
    hill_climb: "../../../src/local/strategies/hill_climb.rs", HillClimb;
    iterated: "../../../src/local/strategies/iterated.rs", Iterated;
    late_acceptance: "../../../src/local/strategies/late_acceptance.rs", LateAcceptance;
    min_conflicts: "../../../src/local/strategies/min_conflicts.rs", MinConflicts;
    repair: "../../../src/local/strategies/repair.rs", Repair;
    tabu: "../../../src/local/strategies/tabu.rs", Tabu;
}

fn own<S: LocalSearch>(n: usize, keys: &str) -> qsolve::Result<Outcome<u64>> {
    let budget = Budget::new().max_evaluations(50_000_000);
    Search::new(&Queens::new(n)?).local_search::<S>(keys).seed(3).budget(budget).run()
}

fn does_as_built_in<S: LocalSearch>() {
    let outside = own::<S>(300, "start=random").unwrap();
    let (queens, spec) = (Queens::new(300).unwrap(), outside.strategy.parse().unwrap());
    let inside = Search::new(&queens).strategy(&spec).seed(3).run().unwrap();
    assert_eq!(outside.stop, Stop::Solved, "{spec}");
    assert!((outside.best, outside.work) == (inside.best, inside.work), "{spec}");
}

/// Kicks with moves of its own making, descends, and goes back if that was no gain.
struct Kicking;

impl LocalSearch for Kicking {
    const NAME: &str = "kicking";
    const SUMMARY: &str = "A small iterated search";
    const KEYS: &[Key] = &[Key::whole("reach", 1..=9, "3", "how far a kick goes")];

    fn search<P: Problem>(settings: &Settings, walk: &mut Walk<P>) -> Result<(), Stop> {
        let (reach, size) = (settings.whole("reach") as usize, walk.values().len());
        loop {
            let (saved, cost) = (walk.values().to_vec(), walk.cost());
            let from = walk.conflicted_variable();
            for kick in [Move::Reverse(from, (from + reach) % size), Move::Insert(from, 0)] {
                let expected = walk.cost() + walk.delta(kick)?;
                walk.apply(kick)?;
                assert_eq!(walk.cost(), expected);
            }
            for _ in 0..4 * size {
                let variable = walk.conflicted_variable();
                if let Some((chosen, ..=0.0)) = walk.best_move_of(variable)? {
                    walk.apply(chosen)?;
                }
            }
            if walk.cost() > cost {
                walk.go_to(&saved)?;
                assert!(walk.values() == saved && walk.cost() == cost);
            }
        }
    }
}

#[test]
fn it_can_make_any_kind_of_move_and_go_back_to_a_saved_state() {
    for n in [6, 10, 40, 200] {
        let outcome = own::<Kicking>(n, "start=random,reach=2").unwrap();
        assert_eq!((outcome.stop, outcome.keys.get("reach")), (Stop::Solved, Some("2".into())));
    }
}

#[test]
fn its_keys_are_checked_as_the_built_in_ones_are() {
    for (keys, cause) in [("reach=10", "1 to 9"), ("raech=2", "did you mean 'reach'")] {
        assert!(own::<Kicking>(8, keys).unwrap_err().to_string().contains(cause));
    }
}

struct Cheating;

impl LocalSearch for Cheating {
    const NAME: &str = "cheating";
    const SUMMARY: &str = "Makes a value repeat in a permutation";
    const KEYS: &[Key] = &[Key::flag("jump", "by a jump, rather than by a move")];

    fn search<P: Problem>(settings: &Settings, walk: &mut Walk<P>) -> Result<(), Stop> {
        let values = vec![walk.values()[1]; walk.values().len()];
        if settings.flag("jump") {
            walk.go_to(&values)
        } else {
            walk.apply(Move::Assign(0, values[0]))
        }
    }
}

#[test]
fn breaking_the_permutation_is_an_error() {
    for (keys, cause) in [("start=random", "moves=assign"), ("start=random,jump", "own values")] {
        assert!(own::<Cheating>(50, keys).unwrap_err().to_string().contains(cause));
    }
}

/// Never evaluates a move.
struct Blind;

impl LocalSearch for Blind {
    const NAME: &str = "blind";
    const SUMMARY: &str = "Swaps the first two for ever";

    fn search<P: Problem>(_: &Settings, walk: &mut Walk<P>) -> Result<(), Stop> {
        loop {
            walk.apply(Move::Swap(0, 1))?;
        }
    }
}

#[test]
fn one_that_never_evaluates_is_still_stopped() {
    let (queens, limit) = (Queens::new(50).unwrap(), std::time::Duration::from_millis(20));
    let search = Search::new(&queens).local_search::<Blind>("start=random");
    assert_eq!(search.budget(Budget::new().time_limit(limit)).run().unwrap().stop, Stop::TimeLimit);
}
