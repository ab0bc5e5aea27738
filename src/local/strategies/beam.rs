//! Local beam search.

use std::cmp::Ordering;

use super::narration::{Listed, list};
use crate::Stop;
use crate::local::population::{self, Member, Population};
use crate::local::{Key, LocalSearch, Move, Problem, Scope, Settings, Shape, Stall, Walk};
use crate::model::Random;
use crate::run::Event;
use crate::run::TraceLine;

/// Under `pick=weighted`, a successor is e times likelier than one that costs this much more.
/// Worse successors far outnumber better ones, so a milder bias would drift uphill.
const WEIGHT_SCALE: f64 = 0.25;

#[derive(Clone, Copy)]
pub(crate) struct Beam {
    width: usize,
    is_weighted: bool,
    /// Whether each state keeps its own best successor, rather than competing with the others.
    is_separate: bool,
    scope: Scope,
    sample: Option<u64>,
}

/// Each state, with the shortlist of its successors.
type States<'a, P> = Population<'a, P, Vec<Successor>>;

impl LocalSearch for Beam {
    const NAME: &str = "beam";
    const SUMMARY: &str = "Keeps the best successors of all its states, so that weak ones die out";
    const KEYS: &[Key] = &[
        Key::whole("width", 1..=1_000_000, "4", "states kept"),
        Key::choice(
            "pick",
            &["best", "weighted"],
            "the best successors, or random ones with weight exp(-4 cost)",
        ),
        Key::choice(
            "pool",
            &["shared", "separate"],
            "whether states compete, or each keeps its own best successor",
        ),
        Scope::KEY,
        Key::whole("sample", 1..=1_000_000_000, "64", "successors made of each state")
            .or("all")
            .textbook("all"),
        Stall::key("generations without a new lowest cost before a restart; auto is N + 20"),
    ];

    fn requires(settings: &Settings, shape: Shape) -> Result<u64, String> {
        let beam = Self::new(settings);
        // Each state's shortlist, with as much again to spare, and its copy in the pool.
        let shortlist = beam.shortlist_length(shape.variables.saturating_mul(shape.domain));
        let states =
            if beam.may_sweep() && !shape.starts_greedily { 2 * beam.width } else { beam.width };
        Ok(population::bytes(states as u64, shape, 3 * (shortlist * size_of::<Successor>()) as u64))
    }

    fn search<P: Problem>(settings: &Settings, walk: &mut Walk<P>) -> Result<(), Stop> {
        let beam = Self::new(settings);
        let shortlist = beam.shortlist_length(walk.neighbours());
        let sweeps = beam.may_sweep() && population::starts_with_sweeps(walk);
        let states = if sweeps { 2 * beam.width } else { beam.width };
        let mut states =
            Population::new(walk, states, sweeps, || Vec::with_capacity(2 * shortlist))?;
        trace_states(&states.members[..beam.width], "states at the start", walk);
        let mut stall = Stall::new(settings, walk.values().len() as u64 + 20);
        while states.is_sweeping() {
            beam.sweep(&mut states, walk)?;
            if stall.is_stuck_at(walk.cost()) {
                return Ok(());
            }
        }
        states.members.truncate(beam.width);
        let mut pool = Vec::with_capacity(beam.width * shortlist);
        loop {
            beam.expand(&mut states, shortlist, walk)?;
            pool.clear();
            pool.extend(states.members.iter().flat_map(|state| &state.own));
            if pool.is_empty() {
                return Ok(());
            }
            keep_best(&mut pool, beam.width);
            advance(&mut states, &pool, walk)?;
            if stall.is_stuck_at(walk.cost()) {
                return Ok(());
            }
        }
    }
}

impl Beam {
    fn new(settings: &Settings) -> Self {
        Self {
            width: settings.whole("width") as usize,
            is_weighted: settings.word("pick") == "weighted",
            is_separate: settings.word("pool") == "separate",
            scope: Scope::of(settings),
            sample: settings.optional_whole("sample"),
        }
    }

    fn may_sweep(&self) -> bool {
        self.scope == Scope::Conflicted && self.sample.is_some()
    }

    /// How many successors of one state can make it into the next generation.
    fn shortlist_length(&self, neighbours: u64) -> usize {
        let made = self.sample.unwrap_or(u64::MAX).min(neighbours);
        if self.is_separate { 1 } else { made.min(self.width as u64) as usize }
    }

    /// The lowest scores under Gumbel noise are a weighted draw without replacement.
    #[inline]
    fn score(&self, cost: f64, random: &mut Random) -> f64 {
        if self.is_weighted { cost + WEIGHT_SCALE * (-random.fraction().ln()).ln() } else { cost }
    }

    /// A generation with thousands of conflicts, where one move each would get nowhere. Every state
    /// has two successors, each of which has moved half of the suspects.
    fn sweep<'a, P: Problem>(
        &self,
        states: &mut States<'a, P>,
        walk: &mut Walk<'a, P>,
    ) -> Result<(), Stop> {
        let (differing, meter) = (states.differing(), &mut walk.meter);
        let (parents, twins) = states.members.split_at_mut(self.width);
        population::each(twins, meter, differing, &|index, twin, meter| {
            states.differences.copy(&parents[index].position, &mut twin.position, meter);
            Ok(())
        })?;
        population::each(&mut states.members, meter, differing, &|_, state, meter| {
            let count = state.position.suspects.len() / 2;
            population::sweep(&mut state.position, count, meter)
        })?;
        if self.is_separate {
            let (parents, twins) = states.members.split_at_mut(self.width);
            for (parent, twin) in parents.iter_mut().zip(twins) {
                if twin.position.cost() < parent.position.cost() {
                    std::mem::swap(parent, twin);
                }
            }
        } else {
            let random = walk.generator();
            let mut scored: Vec<_> = states
                .members
                .drain(..)
                .map(|it| (self.score(it.position.cost(), random), it))
                .collect();
            scored.sort_by(|a, b| a.0.total_cmp(&b.0));
            states.members.extend(scored.into_iter().map(|(_, state)| state));
        }
        trace_states(&states.members[..self.width], "states kept", walk);
        states.end_generation(walk, 0..self.width)
    }

    /// Lists each state's best successors.
    fn expand<P: Problem>(
        &self,
        states: &mut States<P>,
        length: usize,
        walk: &mut Walk<P>,
    ) -> Result<(), Stop> {
        let evaluations = self.sample.unwrap_or(walk.neighbours());
        population::each(
            &mut states.members,
            &mut walk.meter,
            evaluations,
            &|parent, state, meter| {
                let Member { position, own: shortlist } = &mut **state;
                let (cost, mut cutoff) = (position.cost(), f64::INFINITY);
                shortlist.clear();
                position.survey(self.scope, self.sample, meter, |position, step, delta| {
                    let score = self.score(cost + delta, &mut position.random);
                    if score <= cutoff {
                        let tie_break = position.random.next_u64() as u32;
                        shortlist.push(Successor { score, tie_break, parent: parent as u32, step });
                        if shortlist.len() == 2 * length {
                            cutoff = keep_best(shortlist, length);
                        }
                    }
                })?;
                keep_best(shortlist, length);
                Ok(())
            },
        )
    }
}

/// Makes the states the kept successors. A parent becomes the first of its own, and the others take
/// the places of states that have none.
fn advance<'a, P: Problem>(
    states: &mut States<'a, P>,
    kept: &[Successor],
    walk: &mut Walk<'a, P>,
) -> Result<(), Stop> {
    let width = states.members.len();
    states.members.iter_mut().for_each(|state| state.own.clear());
    let successors = || kept.iter().cycle().take(width);
    successors()
        .for_each(|successor| states.members[successor.parent as usize].own.push(*successor));
    let mut vacant = 0;
    for parent in 0..width {
        while states.members[parent].own.len() > 1 {
            vacant +=
                states.members[vacant..].iter().take_while(|state| !state.own.is_empty()).count();
            let [parent, heir] =
                states.members.get_disjoint_mut([parent, vacant]).expect("a state is vacant");
            heir.own.extend(parent.own.pop());
            states.differences.copy(&parent.position, &mut heir.position, &mut walk.meter);
            if states.differing() >= 1 << 10 {
                walk.meter.poll()?;
            }
        }
    }
    for state in &mut states.members {
        state.position.apply(state.own[0].step);
    }
    trace_states(&states.members, "states kept", walk);
    states.end_generation(walk, 0..width)
}

#[inline]
fn trace_states<P: Problem>(
    states: &[Box<Member<P, Vec<Successor>>>],
    heading: &str,
    walk: &Walk<P>,
) {
    if walk.meter.traces() {
        walk.meter.trace(Event::Population);
        list(walk, heading, states, |number, state| {
            let origin = state.own.first().map(|kept| format!(", from #{}", kept.parent + 1));
            let opening = format!("  #{number}{}:", origin.unwrap_or_default());
            Listed::of(&state.position).after(TraceLine::new(opening))
        });
    }
}

/// A state of the next generation, which is only built if it is kept.
#[derive(Clone, Copy)]
struct Successor {
    score: f64,
    tie_break: u32,
    parent: u32,
    step: Move,
}

impl Successor {
    fn rank(&self, other: &Self) -> Ordering {
        self.score.total_cmp(&other.score).then(self.tie_break.cmp(&other.tie_break))
    }
}

/// Cuts the list to its `count` best, and gives the worst score among those.
fn keep_best(successors: &mut Vec<Successor>, count: usize) -> f64 {
    if successors.len() < count {
        return f64::INFINITY;
    }
    let worst = successors.select_nth_unstable_by(count - 1, Successor::rank).1.score;
    successors.truncate(count);
    worst
}
