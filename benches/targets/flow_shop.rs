//! What the framework costs a published algorithm: iterated greedy with it, and without.

use qsolve::model::{Model, Random};
use qsolve::{Budget, Search};

use crate::measure::{median_of, within};

#[expect(dead_code, reason = "the example's own main is not called")]
#[path = "../../examples/flow_shop.rs"]
mod example;

use example::{FlowShop, INSERTION_EFFORT, Schedule, iterated_greedy};

const JOBS: usize = 500;
const MACHINES: usize = 20;
const INSERTIONS: u64 = 100_000;

pub(crate) fn run() {
    let shop = random_shop();
    let framed = || {
        let budget = Budget::new().max_evaluations(INSERTIONS * INSERTION_EFFORT);
        let search = Search::new(&shop).enter(iterated_greedy(), "start=random");
        search.seed(1).budget(budget).run().expect("the search runs");
    };
    let plain = || {
        std::hint::black_box(plain_iterated_greedy(&shop));
    };
    let job = "iterated greedy on 500 jobs, against no framework";
    within(job, median_of(3, framed), median_of(3, plain), 1.1);
}

/// Times from 1 to 99, as in Taillard's instances.
fn random_shop() -> FlowShop {
    let mut random = Random::new(1);
    let times = (0..JOBS * MACHINES).map(|_| format!("{} ", 1 + random.below(99)));
    let text = format!("{JOBS} {MACHINES} {}", String::from_iter(times));
    FlowShop::read(&text).expect("the instance is whole")
}

/// The least makespan within the same number of insertions.
fn plain_iterated_greedy(shop: &FlowShop) -> u32 {
    let (mut random, temperature) = (Random::new(1), 0.04 * shop.mean_time());
    let mut jobs = Vec::from_iter(0..JOBS as u32);
    let mut schedule = Schedule::new(shop, &jobs);
    let (mut current, mut current_cost) = (jobs.clone(), shop.cost(&jobs));
    let (mut best, mut left) = (current_cost, INSERTIONS);
    loop {
        let mut makespan = schedule.rebuild(4, &mut random);
        left = left.saturating_sub(4);
        let mut before = u32::MAX;
        while makespan < before {
            before = makespan;
            random.shuffle(&mut jobs);
            for &job in &jobs {
                let Some(rest) = left.checked_sub(1) else { return best };
                (left, makespan) = (rest, schedule.reinsert(job));
            }
        }
        let rise = f64::from(makespan) - f64::from(current_cost);
        if rise <= 0.0 || random.fraction() < (-rise / temperature).exp() {
            current.copy_from_slice(&schedule.order);
            (current_cost, best) = (makespan, best.min(makespan));
        } else {
            schedule.order.copy_from_slice(&current);
        }
    }
}
