//! A fixed number of queens, anywhere on a grid, as a problem for local search.
//!
//! The cost is the pairs that attack each other, and for domination the bare squares too.

use super::Variation;
use super::grid::Grid;
use crate::local::strategies::Annealing;
use crate::local::{
    Answers, Claims, Compiled, Landscape, LazySet, Problem, Proposals, Setup, Solvable, Start,
    Walk, drive,
};
use crate::model::{Move, MoveKind, Random};
use crate::run::Meter;
use crate::{Result, Stop};

/// One steady temperature does well for both variations, and needs no restarts.
const SETTINGS: [(&str, Option<&str>); 5] = [
    ("moves", Some("assign")),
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
    /// The XOR of their squares, which names the queen where there is only one.
    covered_from: Vec<u32>,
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
        let annealing = Compiled::of::<Annealing>();
        let settings = annealing.declaration.resolve(&SETTINGS).expect("it takes these keys");
        let setup = Setup::new(self, &settings, true).expect("it takes assignments");
        let mut share = meter.clone();
        share.allow_evaluations(moves);
        let mut walk = Walk::new(self, setup, seed, share).map_err(|_| Stop::MemoryLimit)?;
        let stop = drive(&mut walk, &|walk| (annealing.search)(&settings, walk));
        let queens = walk.values().iter().map(|&square| square as usize).collect();
        let (_, share) = walk.finish(stop).expect("this problem reports no defects");
        meter.work = share.work;
        if stop == Stop::Solved { Ok(queens) } else { Err(stop) }
    }
}

impl State {
    pub(super) fn empty(grid: Grid) -> Self {
        let (coverers, bare) = (vec![0; grid.squares()], grid.squares() as u64);
        Self { queens: Vec::new(), covered_from: coverers.clone(), coverers, attacks: 0, bare }
    }

    fn clear(&mut self) {
        self.coverers.fill(0);
        self.covered_from.fill(0);
        (self.attacks, self.bare) = (0, self.coverers.len() as u64);
    }

    fn add(&mut self, grid: Grid, queen: u32) {
        self.attacks += u64::from(self.coverers[queen as usize]);
        grid.cover(queen as usize, |square| {
            self.bare -= u64::from(self.coverers[square] == 0);
            self.coverers[square] += 1;
            self.covered_from[square] ^= queen;
        });
    }

    fn remove(&mut self, grid: Grid, queen: u32) {
        grid.cover(queen as usize, |square| {
            self.coverers[square] -= 1;
            self.covered_from[square] ^= queen;
            self.bare += u64::from(self.coverers[square] == 0);
        });
        self.attacks -= u64::from(self.coverers[queen as usize]);
    }

    fn shift(&mut self, grid: Grid, queen: usize, square: u32) {
        let from = std::mem::replace(&mut self.queens[queen], square);
        self.remove(grid, from);
        self.add(grid, square);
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

    fn variables(&self) -> usize {
        self.queens
    }

    fn domain(&self) -> usize {
        self.grid.squares()
    }

    fn move_kinds(&self) -> &'static [MoveKind] {
        &[MoveKind::Assign]
    }

    fn bytes(&self, _: &Setup) -> u64 {
        4 * (self.queens + 2 * self.grid.squares()) as u64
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
        random.shuffle(&mut queens);
        queens.resize_with(self.queens, || random.below(self.domain()) as u32);
        state.clear();
        queens.iter().for_each(|&queen| state.add(self.grid, queen));
        state.queens = queens;
        suspects.fill();
        Ok(())
    }

    fn values<'s>(&self, state: &'s State) -> &'s [u32] {
        &state.queens
    }

    fn cost(&self, state: &State) -> f64 {
        state.cost(self.variation) as f64
    }

    /// Any queen may be the one to cover a bare square, or to make room.
    fn error(&self, state: &State, _: usize) -> f64 {
        self.cost(state)
    }

    fn quick_delta(&self, state: &State, candidate: Move) -> Option<f64> {
        let Move::Assign(queen, to) = candidate else { return None };
        let (from, to) = (state.queens[queen] as usize, to as usize);
        // The queen covers her own square, and perhaps the one she moves to.
        let met = state.coverers[to] - u32::from(self.grid.are_in_line(from, to));
        let mut delta = i64::from(met) - i64::from(state.coverers[from] - 1);
        if self.variation == Variation::Dominate {
            let is_bare_without_her = |square: usize| {
                state.coverers[square] <= u32::from(state.covered_from[square] as usize == from)
            };
            self.grid.cover(from, |square| delta += i64::from(state.coverers[square] == 1));
            self.grid.cover(to, |square| delta -= i64::from(is_bare_without_her(square)));
        }
        Some(delta as f64)
    }

    fn assign(&self, state: &mut State, squares: &[u32], at: impl Iterator<Item = usize>) -> u64 {
        at.for_each(|queen| state.shift(self.grid, queen, squares[queen]));
        0
    }

    fn apply(&self, state: &mut State, chosen: Move) {
        match chosen {
            Move::Assign(queen, square) => state.shift(self.grid, queen, square),
            _ => self.apply_by_assigning(state, chosen),
        }
    }
}

impl Proposals for FixedCountProblem<'_> {}

impl Claims for FixedCountProblem<'_> {}

impl Solvable for FixedCountProblem<'_> {}

impl Answers for FixedCountProblem<'_> {
    type Measure = u64;

    fn target(&self) -> Option<f64> {
        Some(0.0)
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
