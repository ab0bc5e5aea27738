//! What one thread does in a sweep: it finds a move for each of its variables, and makes none.

use super::{Accepts, GROUP, Sampling, TASK};
use crate::local::Problem;
use crate::local::position::Position;
use crate::machine::prefetch;
use crate::model::{Move, Random};

/// One thread's share of a sweep. The alignment keeps threads off each other's cache lines.
#[repr(align(128))]
pub(super) struct Task {
    /// The suspects to look at; afterwards, those that must stay suspects.
    pub variables: Vec<u32>,
    /// A uniformly random move of each that is conflicted.
    drawn: Vec<Move>,
    pub chosen: Vec<(Move, f64)>,
    pub tried: u64,
    pub evaluations: u64,
}

impl Task {
    pub(super) fn new() -> Self {
        Self {
            variables: Vec::with_capacity(TASK),
            drawn: Vec::with_capacity(TASK),
            chosen: Vec::with_capacity(TASK),
            tried: 0,
            evaluations: 0,
        }
    }
}

/// A variable that is still looking for its move.
#[derive(Clone, Copy)]
struct Trial {
    variable: usize,
    candidate: Move,
    /// Whether the problem has had its say on the candidate, and its memory is on its way.
    is_proposed: bool,
    /// The lowest of the moves that are being compared, with its delta.
    best: (Move, f64),
    tried: u32,
    /// How many of those are being compared.
    compared: u32,
}

impl Trial {
    #[inline(always)]
    fn new(drawn: Move) -> Self {
        let (variable, best) = (drawn.ends().0, (drawn, f64::INFINITY));
        Self { variable, candidate: drawn, is_proposed: false, best, tried: 0, compared: 0 }
    }
}

impl<P: Problem> Position<'_, P> {
    /// Lists a random move of each conflicted variable of the task, and drops the others.
    pub(super) fn draw_for(&self, task: &mut Task, random: &mut Random) {
        let Self { problem, state, neighbourhood, .. } = self;
        task.drawn.clear();
        for (index, &variable) in task.variables.iter().enumerate() {
            if let Some(&much_later) = task.variables.get(index + 2 * GROUP) {
                prefetch(self.values(), much_later as usize);
            }
            if let Some(&later) = task.variables.get(index + GROUP) {
                problem.prefetch_error(state, later as usize);
            }
            if self.is_conflicted(variable as usize) {
                let drawn = neighbourhood.draw(variable as usize, self.values(), random);
                problem.prefetch_proposal(state, drawn);
                task.drawn.push(drawn);
            }
        }
        task.variables.clear();
    }

    /// Goes round a group of trials, with one move of each at a turn. One that ends makes room for
    /// the next.
    pub(super) fn try_moves(
        &self,
        task: &mut Task,
        sampling: Sampling,
        accepts: &Accepts,
        random: &mut Random,
    ) {
        let (mut trials, mut open) = ([Trial::new(Move::Swap(0, 0)); GROUP], 0);
        let mut waiting = task.drawn.iter().copied();
        for drawn in waiting.by_ref().take(GROUP) {
            trials[open] = Trial::new(drawn);
            open += 1;
        }
        task.chosen.clear();
        let (mut tried, mut looks, mut turn) = (0, 0, 0);
        while open > 0 {
            turn = if turn + 1 < open { turn + 1 } else { 0 };
            let trial = &mut trials[turn];
            tried += u64::from(trial.is_proposed);
            if trial.is_proposed
                && let Some(is_accepted) = self.judge(trial, sampling, accepts, random)
            {
                if is_accepted {
                    task.chosen.push(trial.best);
                }
                // A move that falls through only puts its first end back among the suspects.
                if !is_accepted || trial.best.0.ends().0 != trial.variable {
                    task.variables.push(trial.variable as u32);
                }
                let Some(drawn) = waiting.next() else {
                    open -= 1;
                    trials.swap(turn, open);
                    continue;
                };
                *trial = Trial::new(drawn);
            }
            let (proposed, evaluations) =
                self.problem.propose(&self.state, trial.candidate, random);
            self.problem.prefetch_delta(&self.state, proposed);
            // If it is turned down, the search goes on from there.
            self.problem.prefetch_proposal(&self.state, proposed);
            (trial.candidate, trial.is_proposed) = (proposed, true);
            looks += evaluations;
        }
        (task.tried, task.evaluations) = (tried, tried + looks);
    }

    /// Evaluates a trial's move. If that ends the trial, it tells whether the best move is
    /// accepted; if not, the trial goes on from the next partner.
    #[inline(always)]
    fn judge(
        &self,
        trial: &mut Trial,
        sampling: Sampling,
        accepts: &Accepts,
        random: &mut Random,
    ) -> Option<bool> {
        if !trial.candidate.changes_nothing(self.values())
            && let Some(delta) = self.problem.quick_delta(&self.state, trial.candidate)
            && delta < trial.best.1
        {
            trial.best = (trial.candidate, delta);
        }
        (trial.tried, trial.compared) = (trial.tried + 1, trial.compared + 1);
        if trial.compared == sampling.compared {
            let is_accepted = accepts(trial.best.1, random);
            if is_accepted || trial.tried >= sampling.most {
                return Some(is_accepted);
            }
            (trial.best.1, trial.compared) = (f64::INFINITY, 0);
        }
        trial.candidate = self.neighbourhood.after(trial.variable, trial.candidate);
        None
    }
}
