//! Choosing many moves at once, while thousands of variables are in conflict.
//!
//! On a large problem one move at a time spends its life waiting for memory. Here several variables
//! are under way at once, and each starts to fetch what it will read when its turn comes again.
//! A sweep does that on all threads, on a state that stands still, and then makes the chosen
//! moves in a fixed order, each only if it is still as good as it looked.

mod task;

use self::task::Task;
use super::Problem;
use super::position::Position;
use crate::Stop;
use crate::machine::{each_in_parallel, prefetch};
use crate::model::{Move, Random};
use crate::run::{Meter, seeds};

/// Variables that are under way at once: about as many as a core can wait for.
const GROUP: usize = 16;
/// Variables that are worth handing to another thread.
const TASK: usize = 256;
/// A sweep takes one variable in this many, so that few of its moves spoil each other.
const VARIABLES_FOR_EACH_SWEPT: usize = 128;
/// Work for 64 threads. What a longer sweep reads would leave the cache before its moves are made.
const LONGEST_SWEEP: usize = 64 * TASK;
/// The tries of one variable in one sweep, during which the clock is not read.
const MOST_TRIES: u64 = 256;
/// How many moves ahead the memory of a chosen move is fetched.
pub(super) const FETCH_DISTANCE: usize = 8;

/// How a [sweep](super::Walk::sweep) tries the moves of one variable.
#[derive(Debug, Clone, Copy)]
pub struct Sampling {
    compared: u32,
    most: u32,
}

impl Sampling {
    /// Compares `compared` moves at a time, and gives up on the variable after `most` in all.
    /// Both are cut to 256; a variable that needs more tries gets them in a later sweep.
    pub fn new(compared: u64, most: u64) -> Self {
        let compared = compared.clamp(1, MOST_TRIES);
        Self { compared: compared as u32, most: most.clamp(compared, MOST_TRIES) as u32 }
    }

    /// A try may take a look to find the move, and another for its delta. Making it takes one more.
    fn most_evaluations(self) -> u64 {
        2 * u64::from(self.most + self.compared) + 1
    }
}

/// What a [sweep](super::Walk::sweep) did.
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct Sweep {
    /// How many moves were tried.
    pub tried: u64,
    /// How many of them were made.
    pub made: u64,
}

/// Whether a strategy takes a move with this delta.
pub(super) type Accepts<'a> = dyn Fn(f64, &mut Random) -> bool + Sync + 'a;

/// The lists that looking ahead uses again and again.
#[derive(Default)]
pub(super) struct LookAhead {
    /// Random moves that have been drawn and fetched, but not yet handed out.
    drawn: Vec<Move>,
    tasks: Vec<Task>,
    /// What the latest sweep chose, with the delta of each.
    chosen: Vec<(Move, f64)>,
}

impl LookAhead {
    pub(super) fn bytes(variables: u64) -> u64 {
        let each = 2 * size_of::<(Move, f64)>() + size_of::<Move>() + size_of::<u32>();
        // The lists of a task are as long for a small sweep.
        (sweep_length(variables as usize).next_multiple_of(TASK) * each) as u64
    }

    pub(super) fn forget(&mut self) {
        self.drawn.clear();
    }
}

fn sweep_length(variables: usize) -> usize {
    (variables / VARIABLES_FOR_EACH_SWEPT).min(LONGEST_SWEEP).next_multiple_of(GROUP)
}

impl<P: Problem> Position<'_, P> {
    /// Whether so many variables are suspects that their moves can be chosen together.
    #[inline(always)]
    pub(super) fn can_sweep(&self) -> bool {
        self.suspects.is_dense()
            && !self.neighbourhood.assigns()
            && self.problem.has_independent_moves(&self.state)
    }

    /// How many suspects one sweep takes.
    pub(super) fn sweep_length(&self) -> usize {
        sweep_length(self.variables())
    }

    /// A promising move of a conflicted variable, whose memory is on its way. `None` if conflicts
    /// are few.
    #[inline(always)]
    pub(super) fn move_drawn_ahead(&mut self, meter: &mut Meter) -> Option<Move> {
        if self.ahead.drawn.is_empty() && self.can_sweep() {
            self.draw_ahead(meter);
        }
        self.ahead.drawn.pop()
    }

    #[inline(never)]
    fn draw_ahead(&mut self, meter: &mut Meter) {
        if meter.evaluations_left() < 2 * GROUP as u64 {
            return;
        }
        let Self { problem, state, neighbourhood, random, suspects, ahead, .. } = self;
        let variables: [usize; GROUP] = std::array::from_fn(|_| suspects.next_in_order());
        variables.iter().for_each(|&variable| problem.prefetch_error(state, variable));
        ahead.drawn.reserve(GROUP);
        for variable in variables {
            if problem.error(state, variable) > 0.0 {
                let drawn = neighbourhood.draw(variable, problem.values(state), random);
                problem.prefetch_proposal(state, drawn);
                ahead.drawn.push(drawn);
            } else {
                suspects.remove_dense(variable);
            }
        }
        for candidate in &mut ahead.drawn {
            let (proposed, evaluations) = problem.propose(state, *candidate, random);
            meter.charge(evaluations);
            if !proposed.changes_nothing(problem.values(state)) {
                *candidate = proposed;
            }
            problem.prefetch_delta(state, *candidate);
        }
        ahead.drawn.reverse();
        suspects.list_if_few();
    }

    /// Chooses a move for each of the next suspects, and tells how many moves were tried: none if
    /// conflicts are few. Each of them must then go through [`confirm`](Self::confirm), in order.
    pub(super) fn choose_ahead(
        &mut self,
        sampling: Sampling,
        accepts: &Accepts,
        meter: &mut Meter,
    ) -> Result<u64, Stop> {
        self.ahead.chosen.clear();
        let mut tried = 0;
        while tried == 0 {
            self.suspects.list_if_few();
            let affordable = meter.evaluations_left() / sampling.most_evaluations();
            if !self.can_sweep() || affordable == 0 {
                break;
            }
            meter.poll()?;
            let length = self.sweep_length().min(self.suspects.len());
            let mut tasks = self.deal_tasks(affordable.min(length as u64) as usize);
            let seed = self.random.next_u64();
            each_in_parallel(&mut tasks, &|index, task| {
                let random = &mut seeds::generator(seed.wrapping_add(index as u64));
                self.draw_for(task, random);
                self.try_moves(task, sampling, accepts, random);
            });
            for task in &tasks {
                tried += task.tried;
                meter.charge(task.evaluations);
                task.variables.iter().for_each(|&variable| self.suspects.insert(variable as usize));
                self.ahead.chosen.extend(&task.chosen);
            }
            self.ahead.tasks = tasks;
        }
        Ok(tried)
    }

    /// Takes the next `count` suspects out of the set, and shares them among tasks.
    fn deal_tasks(&mut self, count: usize) -> Vec<Task> {
        let mut tasks = std::mem::take(&mut self.ahead.tasks);
        let longest = self.sweep_length();
        self.ahead.chosen.reserve(longest);
        tasks.resize_with(longest.div_ceil(TASK), Task::new);
        for (index, task) in tasks.iter_mut().enumerate() {
            task.variables.clear();
            for _ in 0..count.saturating_sub(index * TASK).min(TASK) {
                let variable = self.suspects.next_in_order();
                self.suspects.remove_dense(variable);
                task.variables.push(variable as u32);
            }
        }
        tasks
    }

    /// How many moves the latest [`choose_ahead`](Self::choose_ahead) chose.
    pub(super) fn chosen_ahead(&self) -> usize {
        self.ahead.chosen.len()
    }

    /// Starts to fetch the memory of moves that will be judged soon. `upcoming` gives the move that
    /// is so many turns away.
    #[inline(always)]
    pub(super) fn prefetch_upcoming(&self, upcoming: impl Fn(usize) -> Option<Move>) {
        // Which counters a move reads depends on its values, so those come first.
        if let Some((a, b)) = upcoming(2 * FETCH_DISTANCE).map(Move::ends) {
            prefetch(self.values(), a);
            prefetch(self.values(), b);
        }
        if let Some(near) = upcoming(FETCH_DISTANCE) {
            self.problem.prefetch_error(&self.state, near.ends().0);
            self.problem.prefetch_delta(&self.state, near);
        }
    }

    /// A chosen move, unless those made since have made it worse than it looked.
    #[inline(always)]
    pub(super) fn confirm(
        &mut self,
        index: usize,
        meter: &mut Meter,
    ) -> Result<Option<Move>, Stop> {
        self.prefetch_upcoming(|turns| self.ahead.chosen.get(index + turns).map(|&(it, _)| it));
        let (chosen, looked) = self.ahead.chosen[index];
        let is_confirmed = self.delta(chosen, meter)? <= looked;
        if !is_confirmed {
            self.suspects.insert(chosen.ends().0);
        }
        Ok(is_confirmed.then_some(chosen))
    }
}
