//! A depth-first search of one part of the tree, which can pause and give work away.

use super::branch::Chooser;
use super::narration;
use super::partial::{PartialBoard, Square};
use crate::Stop;
use crate::run::Meter;
use crate::run::seeds::Random;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Decision {
    /// A queen; the boards without it are still to be searched by this subtree.
    Guess,
    /// A queen that this subtree need not reconsider.
    Forced,
    /// No queen here: the other branch of a guess.
    Ban,
}

/// A part of the tree, and its search so far. Those on two threads must share no cache line.
#[derive(Clone)]
#[repr(align(128))]
pub(super) struct Subtree {
    board: PartialBoard,
    /// The path from the root. It lives on the heap, so depth costs no stack.
    trail: Vec<(Square, Decision)>,
    chooser: Chooser,
    random: Random,
    /// Whether this part of the tree is known to hold no solution.
    pub is_refuted: bool,
}

impl Subtree {
    pub(super) fn new(board: PartialBoard, random: Random) -> Self {
        let chooser = Chooser::new(&board);
        Self { board, trail: Vec::new(), chooser, random, is_refuted: false }
    }

    /// Visits up to `nodes` nodes. A full board ends it with [`Stop::Solved`].
    pub(super) fn advance(&mut self, nodes: u64, meter: &mut Meter) -> Result<(), Stop> {
        let traces = meter.traces();
        for _ in 0..nodes {
            if self.is_refuted {
                break;
            }
            if traces { self.visit::<true>(meter)? } else { self.visit::<false>(meter)? }
        }
        Ok(())
    }

    /// Places the queens that are forced, then guesses one more or backs up.
    fn visit<const TRACES: bool>(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        meter.evaluate(self.board.mask_words())?;
        meter.step()?;
        meter.work.expanded += 1;
        let depth = self.trail.len();
        let forcing = self.board.propagate(|square| self.trail.push((square, Decision::Forced)));
        if TRACES {
            narration::tell_forced(self.trail.len() - depth, self, meter);
        }
        if forcing.is_err() {
            if TRACES { self.back_up_traced(meter) } else { self.back_up() }
        } else if self.board.open_columns().is_empty() {
            return Err(Stop::Solved);
        } else {
            meter.work.generated += 2;
            let square = self.chooser.choose(&self.board, &mut self.random);
            self.board.place(square);
            self.trail.push((square, Decision::Guess));
            if TRACES {
                narration::tell_guess(square, self, meter);
            }
        }
        Ok(())
    }

    /// The queens that the search has placed.
    pub(super) fn queens(&self) -> impl Iterator<Item = Square> {
        let queens = self.trail.iter().filter(|(_, decision)| *decision != Decision::Ban);
        queens.map(|&(square, _)| square)
    }

    pub(super) fn bans(&self) -> impl Iterator<Item = Square> {
        let bans = self.trail.iter().filter(|(_, decision)| *decision == Decision::Ban);
        bans.map(|&(square, _)| square)
    }

    /// Undoes everything since the last guess, and takes its other branch.
    fn back_up(&mut self) {
        while let Some((square, decision)) = self.trail.pop() {
            match decision {
                Decision::Ban => self.board.toggle_ban(square),
                Decision::Forced => self.board.lift(square),
                Decision::Guess => {
                    self.board.lift(square);
                    self.board.toggle_ban(square);
                    return self.trail.push((square, Decision::Ban));
                }
            }
        }
        self.is_refuted = true;
    }

    fn back_up_traced(&mut self, meter: &Meter) {
        narration::tell_dead_end(self.board.closed_line(), self, meter);
        let placed = self.queens().count();
        self.back_up();
        let banned = self.trail.last().map(|&(square, _)| square);
        narration::tell_backtrack(banned, placed - self.queens().count(), self, meter);
    }

    /// How far down the trail the first untried branch lies. The higher up, the more work it holds.
    pub(super) fn first_guess(&self) -> Option<usize> {
        self.trail.iter().position(|&(_, decision)| decision == Decision::Guess)
    }

    /// Hands the other branch of the guess at `depth`, the first on the trail, to a new subtree.
    pub(super) fn split(&mut self, depth: usize) -> Self {
        let mut other = self.clone();
        other.random = self.random.branch();
        self.trail[depth].1 = Decision::Forced;
        while other.trail.len() > depth + 1 || other.trail[depth].1 == Decision::Guess {
            other.back_up();
        }
        other
    }
}
