//! How a child that is a copy of its mother takes genes from its father.
//!
//! In a permutation a gene is taken by swapping it into place, so every kind of crossover keeps a
//! permutation a permutation.

use std::ops::Range;

use crate::Stop;
use crate::local::look_ahead::FETCH_DISTANCE;
use crate::local::population::Differences;
use crate::local::position::{Position, RESERVED};
use crate::local::{Key, Move, Problem, Settings, Shape};
use crate::machine::prefetch;
use crate::run::Meter;

/// Stands for a value's holder once its cycle has been looked at.
const VISITED: u32 = u32::MAX;
/// Among millions of variables a longer cycle is costly to try, and joins many unrelated moves.
const LONGEST_CYCLE_IN_SWEEPS: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Crossover {
    GreedyCycle,
    Cycle,
    Pmx,
    OnePoint,
    None,
}

/// The lists that one child's crossover works in. Only the pages that are used take memory.
pub(super) struct Scratch {
    /// The variables on which the parents differ, in order.
    loci: Vec<u32>,
    /// For each of the child's values at those, the variable that has it.
    holders: Vec<u32>,
    /// What takes back the moves of the cycle under way.
    undo: Vec<Move>,
    /// For a trace, the variables before which the last two cuts fell.
    cuts: [usize; 2],
}

impl Scratch {
    pub(super) fn new(variables: usize, domain: usize) -> Self {
        Self {
            loci: Vec::with_capacity(variables.min(RESERVED)),
            holders: vec![0; domain],
            undo: Vec::with_capacity(variables.min(1 << 12)),
            cuts: [0; 2],
        }
    }

    pub(super) fn bytes(shape: Shape) -> u64 {
        8 * shape.variables
            + 4 * shape.domain
            + shape.variables.min(RESERVED as u64) * size_of::<Move>() as u64
    }
}

impl Crossover {
    pub(super) const KEY: Key = Key::choice(
        "crossover",
        &["greedy-cycle", "cycle", "pmx", "one-point", "none"],
        "take from the second parent each cycle of differences that lowers the cost, each cycle at random, a segment, all after a cut, or nothing",
    )
    .textbook("one-point");

    pub(super) fn of(settings: &Settings) -> Self {
        match settings.word("crossover") {
            "greedy-cycle" => Self::GreedyCycle,
            "cycle" => Self::Cycle,
            "pmx" => Self::Pmx,
            "one-point" => Self::OnePoint,
            _ => Self::None,
        }
    }

    /// For a trace: what the child that was last crossed in `scratch` took from its father.
    pub(super) fn inheritance<P: Problem>(self, child: &Position<P>, scratch: &Scratch) -> String {
        let place =
            |cut: usize| child.problem.place_of(&child.state, cut.min(child.variables() - 1));
        let [earlier, last] = scratch.cuts.map(place);
        match self {
            Self::OnePoint => format!("cut at {last}"),
            Self::Pmx => format!("cut at {} and {}", earlier.min(last), earlier.max(last)),
            Self::Cycle | Self::GreedyCycle => "by cycles".to_owned(),
            Self::None => "not crossed".to_owned(),
        }
    }

    pub(super) fn cross<P: Problem>(
        self,
        child: &mut Position<P>,
        father: &[u32],
        differences: &Differences,
        scratch: &mut Scratch,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        if self == Self::None {
            return Ok(());
        }
        differences.between(child.values(), father, &mut scratch.loci);
        if !child.neighbourhood.assigns() {
            for &locus in &scratch.loci {
                scratch.holders[child.values()[locus as usize] as usize] = locus;
            }
        }
        let is_sweeping = matches!(differences, Differences::Anywhere);
        let mut mating = Mating { child, father, scratch, is_sweeping, meter };
        match self {
            Self::OnePoint => {
                let cut = mating.random_cut();
                mating.take_segment(cut..mating.scratch.loci.len())
            }
            Self::Pmx => {
                let (a, b) = (mating.random_cut(), mating.random_cut());
                mating.take_segment(a.min(b)..a.max(b))
            }
            _ => mating.take_cycles(self == Self::GreedyCycle),
        }
    }
}

struct Mating<'m, 'a, 'b, P: Problem> {
    child: &'m mut Position<'a, P>,
    father: &'m [u32],
    scratch: &'m mut Scratch,
    is_sweeping: bool,
    meter: &'m mut Meter<'b>,
}

impl<P: Problem> Mating<'_, '_, '_, P> {
    /// How many loci lie before a random cut between two variables.
    fn random_cut(&mut self) -> usize {
        let gaps = self.child.variables() - 1;
        let cut = 1 + self.child.random.below(gaps);
        self.scratch.cuts = [self.scratch.cuts[1], cut];
        self.scratch.loci.partition_point(|&variable| (variable as usize) < cut)
    }

    /// The move that gives a variable its father's value.
    fn taking(&self, variable: usize) -> Move {
        let wanted = self.father[variable];
        if self.child.neighbourhood.assigns() {
            Move::Assign(variable, wanted)
        } else {
            Move::Swap(variable, self.scratch.holders[wanted as usize] as usize)
        }
    }

    fn take_segment(&mut self, segment: Range<usize>) -> Result<(), Stop> {
        for index in segment {
            let variable = self.scratch.loci[index] as usize;
            let given_up = self.child.values()[variable];
            if given_up != self.father[variable] {
                let taking = self.taking(variable);
                self.child.delta(taking, self.meter)?;
                self.child.apply(taking);
                self.scratch.holders[given_up as usize] = taking.ends().1 as u32;
            }
        }
        Ok(())
    }

    /// As [`taking`](Self::taking), unless the variable's cycle has been looked at.
    fn taking_anew(&self, variable: usize) -> Option<Move> {
        let is_visited = self.scratch.holders[self.father[variable] as usize] == VISITED;
        (self.child.neighbourhood.assigns() || !is_visited).then(|| self.taking(variable))
    }

    /// A cycle can only be a gain if it moves a conflicted variable.
    fn keep_conflicted_loci(&mut self) {
        let (child, loci, mut kept) = (&*self.child, &mut self.scratch.loci, 0);
        for index in 0..loci.len() {
            if let Some(&later) = loci.get(index + 2 * FETCH_DISTANCE) {
                child.problem.prefetch_error(&child.state, later as usize);
            }
            loci[kept] = loci[index];
            kept += usize::from(child.is_conflicted(loci[index] as usize));
        }
        loci.truncate(kept);
    }

    fn take_cycles(&mut self, only_gains: bool) -> Result<(), Stop> {
        if only_gains {
            self.keep_conflicted_loci();
        }
        for index in 0..self.scratch.loci.len() {
            let locus = |turns: usize| self.scratch.loci.get(index + turns).map(|&it| it as usize);
            if self.is_sweeping {
                if let Some(far) = locus(3 * FETCH_DISTANCE) {
                    prefetch(&self.scratch.holders, self.father[far] as usize);
                }
                self.child.prefetch_upcoming(|turns| self.taking_anew(locus(turns)?));
                self.child.trail.clear();
            }
            self.take_cycle(self.scratch.loci[index] as usize, only_gains)?;
        }
        Ok(())
    }

    /// Takes a gene, then the father's gene where the child had that value, and so on round. The
    /// last move is only made if the cycle is kept, so most cycles cost one delta and no more.
    fn take_cycle(&mut self, first: usize, only_gains: bool) -> Result<(), Stop> {
        let (before, unchanged) = (self.child.cost(), self.child.trail.len());
        let (given_up, mut variable) = (self.child.values()[first], first);
        let longest = if self.is_sweeping { LONGEST_CYCLE_IN_SWEEPS } else { RESERVED };
        self.scratch.undo.clear();
        while self.scratch.undo.len() < longest
            && let Some(taking) = self.taking_anew(variable)
        {
            self.scratch.holders[self.father[variable] as usize] = VISITED;
            let after = self.child.cost() + self.child.delta(taking, self.meter)?;
            variable = taking.ends().1;
            if variable == first || self.father[variable] == given_up {
                self.scratch.holders[given_up as usize] = VISITED;
                let is_kept =
                    if only_gains { after < before } else { self.child.random.chance(0.5) };
                if !is_kept {
                    break;
                }
                self.child.apply(taking);
                return Ok(());
            }
            self.scratch.undo.push(taking);
            self.child.apply(taking);
        }
        self.scratch.undo.iter().rev().for_each(|&swap| self.child.apply(swap));
        self.child.trail.truncate(unchanged);
        Ok(())
    }
}
