//! A fixed number of queens, anywhere on a grid, as a problem for local search.
//!
//! The cost is the pairs that attack each other, and for domination the bare squares too.

use super::Variation;
use super::grid::Grid;
use crate::local::strategies::Annealing;
use crate::local::{
    Defaults, Driver, Facts, Identity, Landscape, LazySet, Problem, Proposals, Runner, Setup,
    Solvable, Start, Strategy, Subject, Task,
};
use crate::model::{Move, MoveKind, Random};
use crate::run::{Code, Limits, Meter};
use crate::{Result, Spec, Stop};

const NAME: &str = "placement";
/// One steady temperature does well for both variations, and needs no restarts.
const STRATEGY: &str = "annealing:moves=assign,temperature=0.22,cooling=1,scope=all,patience=1e18";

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
        let spec = &mut STRATEGY.parse().expect("annealing takes these keys");
        let setup = Setup::new(self.facts(), spec, None).expect("it takes assignments");
        let runner = self.runner(spec).expect("annealing applies");
        let mut share = meter.clone();
        share.allow_evaluations(moves);
        let ran = runner.run(Task { problem: NAME, spec, setup: Some(setup) }, seed, None, share);
        let ran = ran.map_err(|_| Stop::MemoryLimit)?;
        meter.work = ran.work;
        match (ran.finish.stop, ran.finish.best) {
            (Stop::Solved, Some(queens)) => Ok(queens.into_iter().map(|it| it as usize).collect()),
            (stop, _) => Err(stop),
        }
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
        queens.resize_with(self.queens, || random.below(self.grid.squares()) as u32);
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

    fn assign(&self, state: &mut State, squares: &[u32], at: impl Iterator<Item = usize>) {
        at.for_each(|queen| state.shift(self.grid, queen, squares[queen]));
    }

    fn take_values(&self, state: State) -> Vec<u32> {
        state.queens
    }

    fn apply(&self, state: &mut State, chosen: Move) {
        match chosen {
            Move::Assign(queen, square) => state.shift(self.grid, queen, square),
            _ => self.apply_by_assigning(state, chosen),
        }
    }
}

impl Proposals for FixedCountProblem<'_> {}

impl Subject for FixedCountProblem<'_> {
    fn facts(&self) -> Facts {
        Facts {
            variables: self.queens,
            domain: self.grid.squares(),
            moves: &[MoveKind::Assign],
            target: Some(0.0),
            has_greedy_start: false,
            shares_starts: false,
            has_claims: false,
            is_slow_to_recount: false,
        }
    }

    fn identity(&self) -> Result<Identity> {
        Ok(Identity::of_size(NAME, self.queens, Code::BuiltIn))
    }

    fn defaults(&self, _: bool) -> Defaults {
        Defaults { strategy: STRATEGY, complete: None, limits: Limits::default() }
    }

    fn recount(&self, queens: &[u32]) -> Result<f64> {
        let mut state = State::empty(self.grid);
        queens.iter().for_each(|&queen| state.add(self.grid, queen));
        Ok(state.cost(self.variation) as f64)
    }
}

impl Solvable for FixedCountProblem<'_> {
    fn runner(&self, spec: &Spec) -> Option<Box<dyn Runner + '_>> {
        Driver::built_in(self, vec![Strategy::of::<Annealing>()], spec)
    }
}
