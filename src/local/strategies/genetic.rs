//! Genetic search; memetic by default.

use super::crossover::{Crossover, Scratch};
use super::narration::{Listed, list};
use crate::Stop;
use crate::local::population::{self, Differences, Member, Population};
use crate::local::position::Position;
use crate::local::{Key, LocalSearch, Problem, Scope, Settings, Shape, Stall, Walk};
use crate::run::Event;
use crate::run::{Meter, TraceLine};

const CLIMB_TRIES: u64 = 32;
/// With thousands of conflicts, a climb takes one suspect in this many. Siblings then mend
/// different conflicts, and crossover brings their gains together.
const SUSPECTS_FOR_EACH_CLIMBED: usize = 4;
/// Nor does it take more than one variable in this many, or the differences between two parents
/// would join up into one long cycle, of which nothing could be taken by itself.
const VARIABLES_FOR_EACH_CLIMBED: usize = 200;

pub(crate) struct Genetic {
    size: usize,
    breeders: usize,
    elite: usize,
    crossover: Crossover,
    climbs: bool,
    mutation_rate: f64,
}

/// What a member has beside its state.
struct Own {
    tie_break: u64,
    scratch: Scratch,
    /// Kept only for a trace.
    birth: Option<Birth>,
}

/// Where a child came from.
struct Birth {
    /// The ranks of its parents.
    parents: [usize; 2],
    before_mutation: Listed,
    has_mutated: bool,
}

impl LocalSearch for Genetic {
    const NAME: &str = "genetic";
    const SUMMARY: &str =
        "Drops the worst states, and refills the population by crossover and mutation";
    const KEYS: &[Key] = &[
        Key::whole("population", 2..=1_000_000, "8", "states kept").or("2n").textbook("2n"),
        Key::real("cull", 0.0..=1.0, "0.5", "the worst share, which neither breeds nor survives"),
        Key::whole("elite", 0..=1_000_000, "all", "how many of those that breed also survive; children replace the rest")
            .or("all"),
        Crossover::KEY,
        Key::choice(
            "mutation",
            &["climb", "random"],
            "try 32 moves of conflicted variables and take those that are no worse, or make one random move",
        )
        .textbook("random"),
        Key::real("mutation-rate", 0.0..=1.0, "1", "the share of children that mutate").textbook("0.8"),
        Stall::key("generations without a new lowest cost before a restart; auto is N + 20, or 500N + 20 under textbook"),
    ];

    fn requires(settings: &Settings, shape: Shape) -> Result<u64, String> {
        let states = Self::new(settings, shape.domain as usize).states();
        Ok(population::bytes(states as u64, shape, Scratch::bytes(shape)))
    }

    fn search<P: Problem>(settings: &Settings, walk: &mut Walk<P>) -> Result<(), Stop> {
        let (variables, domain) = (walk.values().len(), walk.domain());
        let genetic = Self::new(settings, domain);
        let sweeps = genetic.climbs && population::starts_with_sweeps(walk);
        let own = || Own { tie_break: 0, scratch: Scratch::new(variables, domain), birth: None };
        let mut population = Population::new(walk, genetic.states(), sweeps, own)?;
        let patience = variables as u64 * if settings.flag("textbook") { 500 } else { 1 } + 20;
        let mut stall = Stall::new(settings, patience);
        loop {
            genetic.next_generation(&mut population, walk)?;
            if stall.is_stuck_at(walk.cost()) {
                return Ok(());
            }
        }
    }
}

impl Genetic {
    fn new(settings: &Settings, domain: usize) -> Self {
        let size =
            settings.optional_whole("population").map_or(2 * domain.max(1), |size| size as usize);
        let culled = (size as f64 * settings.real("cull")) as usize;
        let breeders = (size - culled).max(1);
        let elite =
            settings.optional_whole("elite").map_or(breeders, |it| breeders.min(it as usize));
        Self {
            size,
            breeders,
            // A generation with no room for a child would change nothing.
            elite: elite.min(size - 1),
            crossover: Crossover::of(settings),
            climbs: settings.word("mutation") == "climb",
            mutation_rate: settings.real("mutation-rate"),
        }
    }

    /// Parents and children must exist side by side.
    fn states(&self) -> usize {
        self.breeders + self.size - self.elite
    }

    /// The first `size` members are the population, before and after.
    fn next_generation<'a, P: Problem>(
        &self,
        population: &mut Population<'a, P, Own>,
        walk: &mut Walk<'a, P>,
    ) -> Result<(), Stop> {
        let evaluations = population.differing() + CLIMB_TRIES;
        let Population { members, differences } = population;
        // Selection goes by rank alone, so no weight can turn negative.
        members.iter_mut().for_each(|it| it.own.tie_break = it.position.random.next_u64());
        members[..self.size].sort_unstable_by(|a, b| {
            a.position
                .cost()
                .total_cmp(&b.position.cost())
                .then(a.own.tie_break.cmp(&b.own.tie_break))
        });
        let traces = walk.meter.traces();
        if traces {
            walk.meter.trace(Event::Population);
            self.trace_population(&members[..self.size], walk);
        }
        let (parents, children) = members.split_at_mut(self.breeders);
        population::each(children, &mut walk.meter, evaluations, &|_, child, meter| {
            let random = &mut child.position.random;
            let first = random.below(self.breeders);
            let second = (first + 1 + random.below(self.breeders - 1)) % self.breeders;
            let couple = [first, second].map(|rank| &parents[rank].position);
            self.cross(child, couple, differences, meter)?;
            let mutates = child.position.random.chance(self.mutation_rate);
            if traces {
                let before_mutation = Listed::of(&child.position);
                child.own.birth =
                    Some(Birth { parents: [first, second], before_mutation, has_mutated: mutates });
            }
            if mutates { self.mutate(&mut child.position, differences, meter) } else { Ok(()) }
        })?;
        if traces {
            list(walk, "children", children, |_, child| self.origin(child));
        }
        members[self.elite..].rotate_left(self.breeders - self.elite);
        population.end_generation(walk, 0..self.size)
    }

    fn cross<P: Problem>(
        &self,
        child: &mut Member<P, Own>,
        [mother, father]: [&Position<P>; 2],
        differences: &Differences,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let position = &mut child.position;
        meter.evaluate(1)?;
        differences.copy(mother, position, meter);
        self.crossover.cross(position, father.values(), differences, &mut child.own.scratch, meter)
    }

    fn mutate<P: Problem>(
        &self,
        position: &mut Position<P>,
        differences: &Differences,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        if !self.climbs {
            let mutation = position.random_move(Scope::All, meter);
            position.apply(mutation);
            Ok(())
        } else if matches!(differences, Differences::Anywhere) {
            let count = (position.suspects.len() / SUSPECTS_FOR_EACH_CLIMBED)
                .min(position.variables() / VARIABLES_FOR_EACH_CLIMBED);
            population::sweep(position, count, meter)
        } else {
            climb(position, meter)
        }
    }

    fn trace_population<P: Problem>(&self, ranked: &[Box<Member<P, Own>>], walk: &Walk<P>) {
        list(walk, "population, best first", ranked, |number, member| {
            let fate = if number > self.breeders { ", dropped" } else { "" };
            Listed::of(&member.position).after(TraceLine::new(format_args!("  #{number}{fate}:")))
        });
    }

    /// For a trace: a child's parents, its crossover and its mutation.
    fn origin<P: Problem>(&self, child: &Member<P, Own>) -> String {
        let Some(birth) = &child.own.birth else { return String::new() };
        let [mother, father] = birth.parents.map(|rank| rank + 1);
        let how = self.crossover.inheritance(&child.position, &child.own.scratch);
        let opening = TraceLine::new(format_args!("  #{mother} x #{father}, {how}:"));
        let mut lines = vec![birth.before_mutation.after(opening)];
        if birth.has_mutated {
            lines.push(Listed::of(&child.position).after(TraceLine::new("    mutated:")));
        }
        lines.join("\n")
    }
}

fn climb<P: Problem>(position: &mut Position<P>, meter: &mut Meter) -> Result<(), Stop> {
    for _ in 0..CLIMB_TRIES {
        if position.is_solved() {
            break;
        }
        let candidate = position.random_move(Scope::Conflicted, meter);
        if position.delta(candidate, meter)? <= 0.0 {
            position.apply(candidate);
        }
    }
    Ok(())
}
