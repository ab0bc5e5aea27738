//! Splits the tree across threads so that their number changes nothing but the time.
//!
//! The tree is cut into subtrees. In a round every subtree advances by a fixed number of nodes, and
//! between rounds the largest untried branches become new subtrees. A round is defined as if the
//! subtrees took their turns in order; threads only run ahead of that order.
//!
//! A new subtree starts near the root, so it does what a restart would, and loses no proof.

use std::sync::Mutex;

use super::partial::PartialBoard;
use super::subtree::Subtree;
use crate::Stop;
use crate::run::seeds::Random;
use crate::run::{Event, Meter};

/// A subtree's turn is this many evaluations at the root's rate: some tenths of a millisecond.
const TURN: u64 = 1 << 14;
/// One more subtree is allowed after this many steps beyond a straight descent.
const STEPS_PER_SUBTREE: u64 = 2000;

pub(super) struct Rounds {
    subtrees: Vec<Subtree>,
    most_subtrees: u64,
    /// The steps of a descent that meets no dead end, at most.
    depth: u64,
    steps_per_turn: u64,
    /// The evaluations of one step, at most.
    costliest_step: u64,
}

/// The subtree that ended the search, and why.
type Ending = (usize, Stop);

impl Rounds {
    pub(super) fn new(board: PartialBoard, random: Random, most_subtrees: u64) -> Self {
        let costliest_step = board.mask_words().max(1);
        Self {
            most_subtrees,
            depth: board.open_columns().len() as u64,
            steps_per_turn: TURN.div_ceil(costliest_step.max(64)),
            costliest_step,
            subtrees: vec![Subtree::new(board, random)],
        }
    }

    /// The subtree that has filled its board, or why none did.
    pub(super) fn run(mut self, meter: &mut Meter) -> Result<Subtree, Stop> {
        meter.work.generated += 1;
        let steps_before = meter.work.steps;
        while !self.subtrees.is_empty() {
            let round = if self.can_spread(meter) { Self::spread } else { Self::in_order };
            match round(&mut self, meter) {
                Ok(()) => self.deal(meter.work.steps - steps_before),
                Err((winner, Stop::Solved)) => return Ok(self.subtrees.swap_remove(winner)),
                Err((_, stop)) => return Err(stop),
            }
        }
        Err(Stop::Impossible)
    }

    /// A round that a counted limit may cut short is played in order, so that it ends exactly
    /// there. So is one that is traced.
    fn can_spread(&self, meter: &Meter) -> bool {
        let steps = self.subtrees.len() as u64 * self.steps_per_turn;
        self.subtrees.len().min(rayon::current_num_threads()) > 1
            && !meter.traces()
            && steps <= meter.steps_left()
            && steps * self.costliest_step <= meter.evaluations_left()
    }

    fn in_order(&mut self, meter: &mut Meter) -> Result<(), Ending> {
        let count = self.subtrees.len();
        self.subtrees.iter_mut().enumerate().try_for_each(|(index, subtree)| {
            if count > 1 && meter.traces() {
                let part = index + 1;
                meter.trace(Event::Note(&format!("turn to part {part} of {count} of the tree")));
            }
            subtree.advance(self.steps_per_turn, meter).map_err(|stop| (index, stop))
        })
    }

    fn spread(&mut self, meter: &mut Meter) -> Result<(), Ending> {
        meter.poll().map_err(|stop| (0, stop))?;
        let waiting = Mutex::new(self.subtrees.iter_mut().enumerate());
        let next = || waiting.lock().ok()?.next();
        let turns = meter.spread(|meter| {
            // Progress is reported between rounds, when the totals are known.
            let mut silent = meter.fork();
            let take_turn = |(index, subtree): (usize, &mut Subtree)| {
                let (polled, mut meter) = (silent.poll(), silent.fork());
                let result = polled.and_then(|()| subtree.advance(self.steps_per_turn, &mut meter));
                (index, result, meter.work)
            };
            std::iter::from_fn(next).map(take_turn).collect::<Vec<_>>()
        });
        let mut turns = turns.concat();
        turns.sort_unstable_by_key(|&(index, ..)| index);
        turns.into_iter().try_for_each(|(index, result, work)| {
            meter.work += work;
            result.map_err(|stop| (index, stop))
        })
    }

    /// Drops the subtrees that are done, and makes new ones as the search proves hard.
    fn deal(&mut self, steps: u64) {
        self.subtrees.retain(|subtree| !subtree.is_refuted);
        let wanted =
            self.most_subtrees.min(1 + steps.saturating_sub(self.depth) / STEPS_PER_SUBTREE);
        while (self.subtrees.len() as u64) < wanted {
            let guesses = self.subtrees.iter().map(Subtree::first_guess).zip(0..);
            let highest = guesses.filter_map(|(depth, index)| Some((depth?, index))).min();
            let Some((depth, index)): Option<(_, usize)> = highest else { break };
            let subtree = self.subtrees[index].split(depth);
            self.subtrees.push(subtree);
        }
    }
}
