//! A fixed number of queens, anywhere on a grid, as a problem for local search.
//!
//! The cost is the pairs that attack each other, and for domination the bare squares too.

use super::Variation;
use super::grid::Grid;
use crate::local::{Landscape, LazySet, Move, Moves, Problem, Setup, Start, Walk, strategies};
use crate::run::Meter;
use crate::run::seeds::{self, Random, below};
use crate::{Result, Stop};

/// One steady temperature does well for both variations, and needs no restarts.
const SETTINGS: [(&str, Option<&str>); 4] = [
    ("temperature", Some("0.22")),
    ("cooling", Some("1")),
    ("scope", Some("all")),
    ("patience", Some("1e18")),
];

pub(super) struct FixedCountProblem<'a> {
    pub variation: Variation,
    pub grid: Grid,
    pub queens: usize,
    /// A placement with a queen more or fewer, to start from.
    pub near: &'a [usize],
}

#[derive(Clone)]
pub(super) struct State {
    queens: Vec<u32>,
    /// For each square, the queens that attack it or stand on it.
    coverers: Vec<u32>,
    attacks: u64,
    bare: u64,
}

impl FixedCountProblem<'_> {
    /// A placement of cost 0, if annealing finds one within so many moves.
    pub(super) fn anneal(
        &self,
        moves: u64,
        seed: u64,
        meter: &mut Meter,
    ) -> Result<Vec<usize>, Stop> {
        let mut all = strategies::all().into_iter();
        let annealing = all.find(|it| it.declaration.name == "annealing").expect("it is built in");
        let settings = annealing.declaration.settle(&SETTINGS).expect("it takes these keys");
        let setup = Setup {
            moves: Moves::Assign,
            first_start: Start::Greedy,
            later_starts: Start::Greedy,
            restarts: None,
            checked: false,
        };
        let mut share = meter.clone();
        share.allow(u64::MAX, moves);
        let mut walk = Walk::new(self, setup, seed, share).map_err(|_| Stop::MemoryLimit)?;
        let stop = (annealing.run)(&settings, &mut walk);
        let queens = walk.values().iter().map(|&square| square as usize).collect();
        let (_, share) = walk.finish(stop).expect("this problem reports no defects");
        meter.work = share.work;
        if stop == Stop::Solved { Ok(queens) } else { Err(stop) }
    }
}

impl State {
    pub(super) fn empty(grid: Grid) -> Self {
        let (coverers, bare) = (vec![0; grid.squares()], grid.squares() as u64);
        Self { queens: Vec::new(), coverers, attacks: 0, bare }
    }

    fn add(&mut self, grid: Grid, queen: u32) {
        self.attacks += u64::from(self.coverers[queen as usize]);
        grid.cover(queen as usize, |square| {
            self.bare -= u64::from(self.coverers[square] == 0);
            self.coverers[square] += 1;
        });
    }

    fn remove(&mut self, grid: Grid, queen: u32) {
        grid.cover(queen as usize, |square| {
            self.coverers[square] -= 1;
            self.bare += u64::from(self.coverers[square] == 0);
        });
        self.attacks -= u64::from(self.coverers[queen as usize]);
    }

    fn cost(&self, variation: Variation) -> u64 {
        self.attacks + if variation == Variation::Dominate { self.bare } else { 0 }
    }
}

impl Problem for FixedCountProblem<'_> {
    type Cost = u64;
}

impl Landscape for FixedCountProblem<'_> {
    type State = State;
    type Measure = u64;

    fn variables(&self) -> usize {
        self.queens
    }

    fn domain(&self) -> usize {
        self.grid.squares()
    }

    fn goal(&self) -> Option<f64> {
        Some(0.0)
    }

    fn moves(&self, _: Moves, _: Option<&[u32]>) -> Result<Moves> {
        Ok(Moves::Assign)
    }

    fn bytes(&self, _: &Setup) -> u64 {
        4 * (self.queens + self.grid.squares()) as u64
    }

    fn allocate(&self, _: &Setup) -> Result<State> {
        Ok(State::empty(self.grid))
    }

    /// Drops a random queen of the nearby placement, or adds one.
    fn start(
        &self,
        state: &mut State,
        _: Start,
        suspects: &mut LazySet,
        random: &mut Random,
        _: &mut Meter,
    ) -> Result<(), Stop> {
        let mut queens = Vec::from_iter(self.near.iter().map(|&square| square as u32));
        seeds::shuffle(random, &mut queens);
        queens.resize_with(self.queens, || below(random, self.domain()) as u32);
        *state = State::empty(self.grid);
        queens.iter().for_each(|&queen| state.add(self.grid, queen));
        state.queens = queens;
        (0..self.queens).for_each(|queen| suspects.insert(queen));
        Ok(())
    }

    fn values<'s>(&self, state: &'s State) -> &'s [u32] {
        &state.queens
    }

    fn cost(&self, state: &mut State) -> f64 {
        state.cost(self.variation) as f64
    }

    fn delta(&self, state: &mut State, candidate: Move) -> f64 {
        let (from, to) = (state.queens[candidate.variable as usize], candidate.choice as usize);
        // The queen covers her own square, and perhaps the one she moves to.
        let left = state.coverers[from as usize] - 1;
        let met = state.coverers[to] - u32::from(self.grid.are_in_line(from as usize, to));
        let mut delta = f64::from(met) - f64::from(left);
        if self.variation == Variation::Dominate {
            let (bare, mut gained) = (state.bare, 0);
            state.remove(self.grid, from);
            self.grid.cover(to, |square| gained += u64::from(state.coverers[square] == 0));
            delta += (state.bare - gained) as f64 - bare as f64;
            state.add(self.grid, from);
        }
        delta
    }

    fn apply(&self, state: &mut State, chosen: Move) {
        self.set(state, chosen.variable as usize, chosen.choice);
    }

    fn set(&self, state: &mut State, queen: usize, square: u32) {
        let from = std::mem::replace(&mut state.queens[queen], square);
        state.remove(self.grid, from);
        state.add(self.grid, square);
    }

    /// Any queen may be the one to cover a bare square, or to make room.
    fn is_conflicted(&self, state: &State, _: usize) -> bool {
        state.cost(self.variation) > 0
    }

    fn take_values(&self, state: State) -> Vec<u32> {
        state.queens
    }

    fn recount(&self, queens: &[u32]) -> Result<u64> {
        let mut state = State::empty(self.grid);
        queens.iter().for_each(|&queen| state.add(self.grid, queen));
        Ok(state.cost(self.variation))
    }
}
