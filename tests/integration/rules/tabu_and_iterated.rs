//! `tabu` and `iterated` do what their names say, by the states that they go through.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};

use qsolve::model::{Model, Move};
use qsolve::queens::Queens;
use qsolve::{Budget, Search, Status};

use crate::common::on_threads;

type Order = Vec<u32>;

/// Each value has an arbitrary price at each place. The model writes down every state.
struct Prices {
    n: usize,
    visited: Arc<Mutex<Vec<Order>>>,
}

fn price(place: usize, value: u32) -> i64 {
    let mixed = (place as u64 * 1009 + u64::from(value) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 34) as i64
}

fn cost(order: &[u32]) -> i64 {
    order.iter().enumerate().map(|(place, &value)| price(place, value)).sum()
}

fn delta(order: &[u32], (a, b): (usize, usize)) -> i64 {
    price(a, order[b]) + price(b, order[a]) - price(a, order[a]) - price(b, order[b])
}

impl Model for Prices {
    type Cost = i64;
    type State = ();

    fn size(&self) -> usize {
        self.n
    }

    fn cost(&self, order: &[u32]) -> i64 {
        cost(order)
    }

    fn build(&self, order: &[u32]) {
        self.visited.lock().unwrap().push(order.to_vec());
    }

    fn delta(&self, (): &(), order: &[u32], swap: Move) -> Option<f64> {
        Some(delta(order, swap.ends()) as f64)
    }
}

/// The start, and the state after each step.
fn states(n: usize, strategy: &str, steps: u64, seed: u64) -> Vec<Order> {
    let visited = every_state(n, strategy, steps, seed);
    visited[visited.len() - 1 - steps as usize..].to_vec()
}

/// On one thread, which visits them in order.
fn every_state(n: usize, strategy: &str, steps: u64, seed: u64) -> Vec<Order> {
    let prices = Prices { n, visited: Arc::default() };
    let (visited, prices) = (Arc::clone(&prices.visited), crate::common::erased(prices));
    let search = || Search::new(&prices).strategy(&strategy.parse().unwrap()).seed(seed);
    let outcome = on_threads(1, || search().budget(Budget::new().max_steps(steps)).run().unwrap());
    assert_eq!((outcome.work.steps, outcome.work.restarts), (steps, 0));
    visited.lock().unwrap().clone()
}

fn swaps(n: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..n).flat_map(|b| (0..b).map(move |a| (a, b)))
}

fn steepest(order: &[u32]) -> i64 {
    swaps(order.len()).map(|swap| delta(order, swap)).min().unwrap()
}

fn changed(from: &[u32], to: &[u32]) -> Vec<usize> {
    (0..from.len()).filter(|&place| from[place] != to[place]).collect()
}

/// Replays a run, in which each step must be the best that the rule allows. Tells how often the
/// best move was banned, and how often a banned one was made for a record.
fn replay_tabu(states: &[Order], tenure: usize, ends_that_ban: usize) -> (usize, usize) {
    let (mut left_at, mut record) = (HashMap::new(), i64::MAX);
    let (mut diverted, mut aspired) = (0, 0);
    for (step, [from, to]) in states.array_windows().enumerate() {
        record = record.min(cost(from));
        let is_recent = |pair| left_at.get(&pair).is_some_and(|&then| step - then <= tenure);
        let is_banned = |(a, b): (usize, usize)| {
            let returns = [(a, from[b]), (b, from[a])].into_iter().filter(|&it| is_recent(it));
            returns.count() >= ends_that_ban
        };
        let record_below = record - cost(from);
        let is_allowed = |swap| delta(from, swap) < record_below || !is_banned(swap);
        let [a, b] = changed(from, to)[..] else { panic!("step {step} is no swap") };
        let (best, made) = ((a, b), delta(from, (a, b)));
        let better: Vec<_> = swaps(from.len()).filter(|&swap| delta(from, swap) < made).collect();
        assert!(is_allowed(best) && !better.iter().copied().any(is_allowed), "step {step}");
        diverted += usize::from(!better.is_empty());
        aspired += usize::from(is_banned(best));
        left_at.extend([best.0, best.1].map(|place| ((place, from[place]), step)));
    }
    (diverted, aspired)
}

#[test]
fn tabu_makes_the_best_move_that_is_not_banned_or_sets_a_record() {
    for (ban, ends) in [("either", 1), ("both", 2)] {
        let strategy = format!("tabu:sample=all,tenure=n,ban={ban}");
        let runs = (0..20).map(|seed| replay_tabu(&states(20, &strategy, 200, seed), 20, ends));
        let (diverted, aspired): (Vec<_>, Vec<_>) = runs.unzip();
        assert!(diverted.iter().all(|&count| count > 50), "{diverted:?}");
        assert!(aspired.iter().any(|&count| count > 0), "{ban}");
    }
}

#[test]
fn tabu_keeps_its_bans_on_a_problem_too_large_for_a_table() {
    let (diverted, _) = replay_tabu(&states(257, "tabu:sample=all,tenure=4", 320, 1), 4, 1);
    assert!(diverted > 20, "{diverted}");
}

#[test]
fn a_spread_draws_each_ban_from_around_the_tenure() {
    let soonest_return = |strategy| {
        let (mut left_at, mut record, mut soonest) = (HashMap::new(), i64::MAX, usize::MAX);
        for (step, [from, to]) in states(14, strategy, 600, 1).array_windows().enumerate() {
            record = record.min(cost(from));
            for place in changed(from, to) {
                if let Some(then) = left_at.get(&(place, to[place])).filter(|_| cost(to) >= record)
                {
                    soonest = soonest.min(step - then);
                }
                left_at.insert((place, from[place]), step);
            }
        }
        soonest
    };
    assert_eq!(soonest_return("tabu:sample=all,tenure=8"), 9);
    assert_eq!(soonest_return("tabu:sample=all,tenure=8,spread=0.5"), 5);
}

#[test]
fn overdue_moves_bring_every_value_to_every_place() {
    let pairs_seen = |strategy| {
        let states = states(10, strategy, 301, 1);
        states.iter().flat_map(|order| order.iter().enumerate()).collect::<HashSet<_>>().len()
    };
    assert_eq!(pairs_seen("tabu:sample=all,tenure=2,overdue=2"), 100);
    assert!(pairs_seen("tabu:sample=all,tenure=2") < 50);
}

#[test]
fn both_solve_a_board_that_no_table_of_pairs_would_fit() {
    let queens = Queens::new(200_000).unwrap();
    for strategy in ["tabu:tenure=n,spread=0.1,ban=both", "iterated", "iterated:directed=0.5"] {
        let search = Search::new(&queens).strategy(&strategy.parse().unwrap()).seed(1);
        assert_eq!(search.run().unwrap().status(), Status::Solved, "{strategy}");
    }
}

/// One round of `iterated`.
struct Round {
    kick: usize,
    from: i64,
    reached: i64,
    went_back: bool,
}

/// Replays a run, whose rounds are a kick, a steepest descent to a true local minimum, and
/// perhaps the same way back. `length` is told the rounds so far.
fn replay_iterated(states: &[Order], length: impl Fn(&[Round]) -> usize) -> Vec<Round> {
    let descend = |mut at: usize| {
        while steepest(states.get(at)?) < 0 {
            assert_eq!(cost(states.get(at + 1)?) - cost(&states[at]), steepest(&states[at]));
            at += 1;
        }
        Some(at)
    };
    let (mut rounds, mut home) = (Vec::new(), descend(0).unwrap());
    loop {
        let kick = length(&rounds);
        let Some(end) = descend(home + kick) else { return rounds };
        let Some(way_back) = states.get(end..=2 * end - home) else { return rounds };
        let (from, reached) = (cost(&states[home]), cost(&states[end]));
        let went_back = reached > from && way_back.iter().rev().eq(&states[home..=end]);
        rounds.push(Round { kick, from, reached, went_back });
        home = if went_back { 2 * end - home } else { end };
    }
}

#[test]
fn iterated_goes_back_from_a_worse_minimum_unless_it_accepts_it() {
    for (accept, shares) in [(0.0, 1.0..=1.0), (0.5, 0.35..=0.65), (1.0, 0.0..=0.0)] {
        let strategy = format!("iterated:sample=all,kick=6,growth=0,accept={accept}");
        let rounds = replay_iterated(&states(20, &strategy, 4000, 1), |_| 6);
        let worse: Vec<_> = rounds.iter().filter(|round| round.reached > round.from).collect();
        let share =
            worse.iter().filter(|round| round.went_back).count() as f64 / worse.len() as f64;
        assert!(worse.len() > 50 && shares.contains(&share), "{share} of {}", worse.len());
    }
}

#[test]
fn the_kick_grows_while_the_search_stays_in_one_minimum() {
    let length = |rounds: &[Round]| match rounds.last() {
        Some(last) if (last.went_back || last.reached == last.from) && last.kick + 3 <= 20 => {
            last.kick + 3
        }
        _ => 2,
    };
    let rounds =
        replay_iterated(&states(20, "iterated:sample=all,kick=2,growth=3", 3000, 1), length);
    assert!(rounds.iter().any(|round| round.kick == 20));
    assert!(rounds.iter().all(|round| round.reached <= round.from || round.went_back));
}

#[test]
fn a_directed_kick_climbs_far_less_than_a_random_one() {
    let height = |directed: u8| {
        let strategy = format!("iterated:sample=all,kick=5,growth=0,accept=1,directed={directed}");
        let costs: Vec<_> =
            states(20, &strategy, 1000, 1)[100..].iter().map(|it| cost(it)).collect();
        costs.iter().sum::<i64>() / costs.len() as i64 - costs.iter().min().unwrap()
    };
    assert!(0 < height(1) && 2 * height(1) < height(0), "{} {}", height(1), height(0));
}

#[test]
fn a_population_starts_at_random_and_then_from_crosses_of_its_minima() {
    let states =
        every_state(60, "iterated:sample=all,population=4,kick=6,patience=1,accept=1", 500, 1);
    let jumps = (1..states.len()).filter(|&at| changed(&states[at - 1], &states[at]).len() > 2);
    // After each brood the walk goes back to where it stood.
    let jumps = jumps.filter(|&at| !states[..at].contains(&states[at]));
    let inherited = |at: usize| {
        let minima: Vec<_> = states[..at].iter().filter(|order| steepest(order) >= 0).collect();
        (0..60).filter(|&place| minima.iter().any(|it| it[place] == states[at][place])).count()
    };
    let shares: Vec<_> = jumps.map(inherited).collect();
    assert!(shares.len() > 5 && shares[..3].iter().all(|&count| count < 15), "{shares:?}");
    assert!(shares[3..].iter().all(|&count| count > 45), "{shares:?}");
}

#[test]
fn every_form_of_iterated_solves_small_boards() {
    for keys in ["growth=1", "textbook", "population=4,directed=0.5", "population=4,moves=assign"] {
        for n in 4..=30 {
            let (queens, spec) =
                (Queens::new(n).unwrap(), format!("iterated:{keys}").parse().unwrap());
            let budget = Budget::new().max_evaluations(100_000_000);
            let outcome =
                Search::new(&queens).strategy(&spec).seed(1).budget(budget).run().unwrap();
            assert_eq!(outcome.status(), Status::Solved, "{keys} at N = {n}");
        }
    }
}
