//! A published algorithm on a problem of its own: the permutation flow shop, with the start of
//! Nawaz, Enscore and Ham (NEH) and the iterated greedy of Ruiz and Stützle (2007).
//!
//! ```sh
//! cargo run --release --example flow_shop -- --problem flow-shop --instance examples/ta001.txt --target 1278
//! cargo run --release --example flow_shop -- batch --problem flow-shop --instance examples/ta001.txt -s iterated-greedy --annealing --max-evaluations 1e5
//! ```

use std::cmp::Reverse;
use std::error::Error;
use std::process::ExitCode;

use qsolve::local::{Key, Settings, Strategy, Walk};
use qsolve::model::{GreedyStart, Kind, Meter, Model, MoveKind, Random};
use qsolve::{Failure, Registry, Stop};

fn main() -> ExitCode {
    let flow_shop =
        Kind::of_file("flow-shop", "Orders jobs for the least makespan", FlowShop::read);
    Registry::standard().problem(flow_shop).with(iterated_greedy()).main()
}

/// Every job goes through all machines in turn, and all machines take the jobs in one order.
pub(crate) struct FlowShop {
    machines: usize,
    /// Job by job, its time on each machine.
    times: Vec<u32>,
}

impl FlowShop {
    /// The numbers of jobs and of machines, and then a row of times for each machine, as in
    /// Taillard's instances. A `#` begins a comment.
    pub(crate) fn read(text: &str) -> Result<Self, Box<dyn Error>> {
        let whole = |&time: &f64| Some(time as u32).filter(|&whole| f64::from(whole) == time);
        let numbers: Option<Vec<u32>> =
            qsolve::read_numbers(text)?.concat().iter().map(whole).collect();
        let [jobs @ (1..), machines @ (1..), ref rows @ ..] =
            numbers.ok_or("a time must be whole")?[..]
        else {
            return Err("expected the numbers of jobs and of machines".into());
        };
        let (jobs, machines) = (jobs as usize, machines as usize);
        if rows.len() != jobs * machines {
            return Err(format!("expected {} times, not {}", jobs * machines, rows.len()).into());
        }
        if rows.iter().try_fold(0, |sum: u32, &time| sum.checked_add(time)).is_none() {
            return Err("the times must add up to less than 2^32".into());
        }
        let times = (0..rows.len()).map(|at| rows[at % machines * jobs + at / machines]).collect();
        Ok(Self { machines, times })
    }

    fn times_of(&self, job: u32) -> &[u32] {
        &self.times[job as usize * self.machines..][..self.machines]
    }

    pub(crate) fn mean_time(&self) -> f64 {
        f64::from(self.times.iter().sum::<u32>()) / self.times.len() as f64
    }

    /// Takes the jobs longest first, and puts each where it delays the others least.
    fn neh(&self, order: &mut [u32], _: &mut Random, meter: &mut Meter) -> Result<(), Failure> {
        order.sort_by_key(|&job| (Reverse(self.times_of(job).iter().sum::<u32>()), job));
        let mut schedule = Schedule::new(self, &[]);
        for &job in &*order {
            meter.spend(INSERTION_EFFORT)?;
            schedule.insert(job);
        }
        order.copy_from_slice(&schedule.order);
        Ok(())
    }
}

impl Model for FlowShop {
    type Cost = u32;
    type State = ();

    const MOVES: &[MoveKind] = &[MoveKind::Insert];
    const STRATEGY: &str = "iterated-greedy";

    fn size(&self) -> usize {
        self.times.len() / self.machines
    }

    /// The makespan: when the last job leaves the last machine.
    fn cost(&self, order: &[u32]) -> u32 {
        let mut free_at = vec![0; self.machines];
        for &job in order {
            let mut done = 0;
            for (free_at, time) in free_at.iter_mut().zip(self.times_of(job)) {
                done = done.max(*free_at) + time;
                *free_at = done;
            }
        }
        free_at[self.machines - 1]
    }

    fn build(&self, _: &[u32]) {}

    fn greedy_start(&self) -> Option<GreedyStart<Self>> {
        Some(Self::neh)
    }
}

/// Trying a job in every place takes as long as three makespans, and a makespan counts 1.
pub(crate) const INSERTION_EFFORT: u64 = 3;

/// Some of the jobs in an order, with room for Taillard's way to try a job in every place at once.
pub(crate) struct Schedule<'a> {
    shop: &'a FlowShop,
    pub(crate) order: Vec<u32>,
    /// For each place and machine: when all earlier jobs are done, and how long the rest then take.
    heads: Vec<u32>,
    tails: Vec<u32>,
}

impl<'a> Schedule<'a> {
    pub(crate) fn new(shop: &'a FlowShop, order: &[u32]) -> Self {
        let room = vec![0; shop.times.len() + shop.machines];
        Self { shop, order: order.to_vec(), heads: room.clone(), tails: room }
    }

    /// Puts a job in the first of its best places, and gives the makespan.
    fn insert(&mut self, job: u32) -> u32 {
        let Self { shop, order, heads, tails } = self;
        let machines = shop.machines;
        for (place, &earlier) in order.iter().enumerate() {
            let (before, after) = heads[place * machines..].split_at_mut(machines);
            follow(shop.times_of(earlier).iter().zip(&*before).zip(after));
        }
        tails[order.len() * machines..][..machines].fill(0);
        for (place, &later) in order.iter().enumerate().rev() {
            let (before, after) = tails[place * machines..].split_at_mut(machines);
            follow(shop.times_of(later).iter().zip(&after[..machines]).zip(before).rev());
        }
        let makespan = |(heads, tails): (&[u32], &[u32])| {
            let (mut done, mut longest) = (0, 0);
            for ((time, &head), tail) in shop.times_of(job).iter().zip(heads).zip(tails) {
                done = head.max(done) + time;
                longest = longest.max(done + tail);
            }
            longest
        };
        let places = heads.chunks(machines).zip(tails.chunks(machines)).take(order.len() + 1);
        let (lowest, place) = places.map(makespan).zip(0..).min().expect("there is a place");
        order.insert(place, job);
        lowest
    }

    /// Takes `count` random jobs out, and puts each back in its best place.
    pub(crate) fn rebuild(&mut self, count: usize, random: &mut Random) -> u32 {
        let take = |_| self.order.remove(random.below(self.order.len()));
        let taken = Vec::from_iter((0..count).map(take));
        taken.into_iter().fold(0, |_, job| self.insert(job))
    }

    /// Moves a job to its best place.
    pub(crate) fn reinsert(&mut self, job: u32) -> u32 {
        self.order.retain(|&other| other != job);
        self.insert(job)
    }
}

/// One job's way through the machines: its time on each, when that is free, and when the job is done.
fn follow<'a>(machines: impl Iterator<Item = ((&'a u32, &'a u32), &'a mut u32)>) {
    let mut done = 0;
    for ((time, &free_at), done_at) in machines {
        done = free_at.max(done) + time;
        *done_at = done;
    }
}

pub(crate) fn iterated_greedy() -> Strategy<'static, FlowShop> {
    const KEYS: &[Key] = &[
        Key::whole("destroy", 1..=1000, "4", "jobs that are taken out and put back"),
        Key::real("temperature", 0.0..=1e6, "0.4", "in tenths of the mean time on a machine"),
    ];
    let summary = "Takes some jobs out, puts each back in its best place, and descends";
    Strategy::new("iterated-greedy", summary, search).keys(KEYS)
}

fn search(settings: &Settings, walk: &mut Walk<FlowShop>) -> Result<(), Stop> {
    let shop = walk.problem();
    let destroyed = shop.size().min(settings.whole("destroy") as usize);
    let temperature = settings.real("temperature") * shop.mean_time() / 10.0;
    let mut schedule = Schedule::new(shop, walk.values());
    descend(&mut schedule, walk.cost() as u32, walk)?;
    walk.go_to(&schedule.order)?;
    loop {
        walk.charge(destroyed as u64 * INSERTION_EFFORT)?;
        let rebuilt = schedule.rebuild(destroyed, walk.generator());
        let rise = f64::from(descend(&mut schedule, rebuilt, walk)?) - walk.cost();
        if rise <= 0.0 || walk.random() < (-rise / temperature).exp() {
            walk.go_to(&schedule.order)?;
        } else {
            schedule.order.copy_from_slice(walk.values());
        }
    }
}

/// Moves each job to its best place, in random order, until a whole round gains nothing.
fn descend(
    schedule: &mut Schedule,
    mut makespan: u32,
    walk: &mut Walk<FlowShop>,
) -> Result<u32, Stop> {
    let mut jobs = schedule.order.clone();
    loop {
        let before = makespan;
        walk.generator().shuffle(&mut jobs);
        for &job in &jobs {
            walk.charge(INSERTION_EFFORT)?;
            makespan = schedule.reinsert(job);
        }
        if makespan == before {
            return Ok(makespan);
        }
    }
}
