//! Many states at once, for beam and genetic search.
//!
//! Members are copied once, at the start. From then on only the variables on which they differ are
//! read or written, and members that share an ancestor have few of those. The exception is a large
//! problem while thousands of its variables are in conflict: a generation then changes so much that
//! whole states are copied, and no account is kept of where they differ.

use std::iter::zip;
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::position::{Position, RESERVED};
use super::{Problem, Sampling, Shape, Start, Walk};
use crate::Stop;
use crate::machine::each_in_parallel;
use crate::run::Meter;

/// A generation with fewer evaluations than this is over before other threads could wake.
const PARALLEL_FROM: u64 = 1 << 14;
/// Copying all memory is this many times as quick as going through the variables.
const OVERWRITTEN_FOR_EACH_COMPARED: usize = 16;
/// How many moves of each variable a member tries in a sweep.
const TRIES_A_VARIABLE: u64 = 32;

pub(super) struct Member<'a, P: Problem, Own> {
    pub position: Position<'a, P>,
    /// Whatever else the strategy keeps for each member.
    pub own: Own,
}

/// Where members may differ.
pub(super) enum Differences {
    Anywhere,
    /// At these variables, which are in order.
    At(Vec<u32>),
}

impl Differences {
    /// Makes `heir` what `parent` is.
    pub(super) fn copy<P: Problem>(
        &self,
        parent: &Position<P>,
        heir: &mut Position<P>,
        meter: &mut Meter,
    ) {
        let compared = match self {
            Self::Anywhere => {
                heir.overwrite_with(parent);
                heir.variables() / OVERWRITTEN_FOR_EACH_COMPARED
            }
            Self::At(loci) => {
                heir.follow(parent, loci);
                loci.len()
            }
        };
        meter.settle(heir.problem.copy_effort(&heir.state, compared));
        heir.trail.clear();
    }

    /// Lists the variables on which two members do differ, in order.
    pub(super) fn between(&self, a: &[u32], b: &[u32], list: &mut Vec<u32>) {
        const BLOCK: usize = 256;
        let differs = |&at: &u32| a[at as usize] != b[at as usize];
        list.clear();
        match self {
            Self::Anywhere => {
                // Without a branch, which would often be guessed wrong.
                for (first, (a, b)) in
                    (0..).step_by(BLOCK).zip(zip(a.chunks(BLOCK), b.chunks(BLOCK)))
                {
                    let (mut found, mut count) = ([0; BLOCK], 0);
                    for (offset, (a, b)) in zip(a, b).enumerate() {
                        found[count % BLOCK] = first + offset as u32;
                        count += usize::from(a != b);
                    }
                    list.extend(&found[..count]);
                }
            }
            Self::At(loci) => list.extend(loci.iter().copied().filter(differs)),
        }
    }
}

pub(super) struct Population<'a, P: Problem, Own> {
    /// Boxed, so that they are cheap to put in order.
    pub members: Vec<Box<Member<'a, P, Own>>>,
    pub differences: Differences,
}

impl<'a, P: Problem, Own: Send + Sync> Population<'a, P, Own> {
    /// Members are copies of the walk's state, or after a random start unrelated. Those that repair
    /// in `sweeps` are always copies: unrelated states of that size have nothing to share.
    pub(super) fn new(
        walk: &mut Walk<'a, P>,
        size: usize,
        sweeps: bool,
        own: impl Fn() -> Own + Sync,
    ) -> Result<Self, Stop> {
        let variables = walk.position.variables();
        let is_unrelated = walk.origin() == Start::Random && !sweeps;
        let mut slots: Vec<_> = (0..size).map(|_| (walk.position.random.branch(), None)).collect();
        each(&mut slots, &mut walk.meter, variables as u64, &|_, (random, slot), _| {
            *slot =
                Some(Box::new(Member { position: walk.position.copy(random.clone()), own: own() }));
            Ok(())
        })?;
        let mut members: Vec<_> = slots.into_iter().filter_map(|(_, member)| member).collect();
        let mut loci = Vec::with_capacity(variables.min(RESERVED));
        if is_unrelated {
            for member in &mut members[1..] {
                walk.meter.check()?;
                member.position.start(Start::Random, &mut walk.meter)?;
            }
            loci.extend(0..variables as u32);
        }
        let differences = if sweeps { Differences::Anywhere } else { Differences::At(loci) };
        let mut population = Self { members, differences };
        if population.members.iter().any(|member| member.position.is_solved()) {
            population.end_generation(walk, 0..size)?;
        }
        Ok(population)
    }

    /// Whether members repair their conflicts many moves at a time.
    pub(super) fn is_sweeping(&self) -> bool {
        matches!(self.differences, Differences::Anywhere)
    }

    /// How many variables the members may differ on.
    pub(super) fn differing(&self) -> u64 {
        match &self.differences {
            Differences::Anywhere => self.members[0].position.variables() as u64,
            Differences::At(loci) => loci.len() as u64,
        }
    }

    /// Counts one step, in which the walk moves to the best of the `living` members.
    pub(super) fn end_generation(
        &mut self,
        walk: &mut Walk<'a, P>,
        living: Range<usize>,
    ) -> Result<(), Stop> {
        let cost = |index: &usize| self.members[*index].position.cost();
        let leader = living.min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or_default();
        let Differences::At(loci) = &mut self.differences else {
            self.members.iter_mut().for_each(|member| member.position.trail.clear());
            walk.jump_to(&self.members[leader].position)?;
            if !walk.position.can_sweep() {
                self.differences = Differences::At(self.differing_from(walk.values()));
            }
            return Ok(());
        };
        for member in &mut self.members {
            loci.extend(member.position.trail.drain(..).map(|(variable, _)| variable));
            member.position.settle_upkeep(&mut walk.meter);
        }
        loci.sort_unstable();
        loci.dedup();
        let leader = &self.members[leader].position;
        walk.step(|position, meter| {
            position.follow(leader, loci);
            meter.settle(position.problem.copy_effort(&position.state, loci.len()));
            Ok(())
        })?;
        let best = leader.values();
        loci.retain(|&at| {
            self.members
                .iter()
                .any(|member| member.position.values()[at as usize] != best[at as usize])
        });
        Ok(())
    }

    fn differing_from(&self, values: &[u32]) -> Vec<u32> {
        let mut lists = vec![Vec::new(); self.members.len()];
        each_in_parallel(&mut lists, &|index, list| {
            Differences::Anywhere.between(self.members[index].position.values(), values, list);
        });
        let mut loci = lists.concat();
        loci.sort();
        loci.dedup();
        loci
    }
}

/// Whether the walk starts with so many conflicts that members could repair them in sweeps.
pub(super) fn starts_with_sweeps<P: Problem>(walk: &Walk<P>) -> bool {
    walk.origin() != Start::Greedy && walk.position.can_sweep()
}

/// What is done to a member, given its index and a meter of its own.
type Job<'a, T> = dyn Fn(usize, &mut T, &mut Meter) -> Result<(), Stop> + Sync + 'a;

/// Runs `work` on each of some members, in parallel if `evaluations` for each make that worthwhile.
/// Each has its own random numbers and an equal share of the budget, so threads change nothing.
pub(super) fn each<T: Send>(
    members: &mut [T],
    meter: &mut Meter,
    evaluations: u64,
    work: &Job<T>,
) -> Result<(), Stop> {
    let size = members.len() as u64;
    let is_large = size.saturating_mul(evaluations) >= PARALLEL_FROM;
    let (share, parent) = (meter.share(size), &*meter);
    let (spent, stop) = (AtomicU64::new(0), OnceLock::new());
    let run = |index, member: &mut T| {
        let mut meter = parent.fork();
        meter.allow_evaluations(share);
        // A fork may never count enough to look at the clock by itself.
        let polled = if is_large { meter.poll() } else { Ok(()) };
        if let Err(cause) = polled.and_then(|()| work(index, member, &mut meter)) {
            let _ = stop.set(cause);
        }
        spent.fetch_add(meter.work.evaluations, Relaxed);
    };
    if is_large {
        each_in_parallel(members, &run);
    } else {
        members.iter_mut().enumerate().for_each(|(index, member)| run(index, member));
    }
    meter.charge(spent.into_inner());
    stop.into_inner().map_or_else(|| meter.evaluate(0), Err)
}

/// Takes `count` of many suspects, from a random one on, and makes a move of each that lowers
/// the cost, if it finds one.
pub(super) fn sweep<P: Problem>(
    position: &mut Position<P>,
    count: usize,
    meter: &mut Meter,
) -> Result<(), Stop> {
    let from = position.random.below(position.variables());
    position.suspects.seek(from);
    for _ in 0..count.div_ceil(position.sweep_length()) {
        let sampling = Sampling::new(1, TRIES_A_VARIABLE);
        if position.choose_ahead(sampling, &|delta, _| delta < 0.0, meter)? == 0 {
            return if position.can_sweep() { Err(Stop::EvaluationLimit) } else { Ok(()) };
        }
        for index in 0..position.chosen_ahead() {
            if let Some(chosen) = position.confirm(index, meter)? {
                position.apply(chosen);
            }
        }
        position.trail.clear();
    }
    position.suspects.list_if_few();
    Ok(())
}

/// The memory of `size` members beside the walk's own state, each with `own` bytes of its own.
pub(super) fn bytes(size: u64, shape: Shape, own: u64) -> u64 {
    // A trail may hold every variable, and so may the list of differences.
    let member = shape.state_bytes.saturating_add(own).saturating_add(8 * shape.variables + 1024);
    size.saturating_mul(member).saturating_add(8 * shape.variables)
}
