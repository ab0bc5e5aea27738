//! A depth-first search of one part of the tree, which can pause and give work away.

use super::board::{Board, Square};
use super::branch::Chooser;
use crate::Stop;
use crate::run::Meter;
use crate::run::seeds::Random;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Decision {
    /// A queen; the boards without it are still to be searched by this lane.
    Guess,
    /// A queen that this lane need not reconsider.
    Forced,
    /// No queen here: the other branch of a guess.
    Ban,
}

/// Aligned so that lanes on two threads share no cache line.
#[derive(Clone)]
#[repr(align(128))]
pub(super) struct Lane {
    board: Board,
    /// The path from the root. It lives on the heap, so depth costs no stack.
    trail: Vec<(Square, Decision)>,
    chooser: Chooser,
    random: Random,
    /// Whether this part of the tree is known to hold no solution.
    pub is_refuted: bool,
}

impl Lane {
    pub(super) fn new(board: Board, random: Random) -> Self {
        let chooser = Chooser::new(&board);
        Self { board, trail: Vec::new(), chooser, random, is_refuted: false }
    }

    /// Visits up to `nodes` nodes. A full board ends it with [`Stop::Solved`].
    pub(super) fn advance(&mut self, nodes: u64, meter: &mut Meter) -> Result<(), Stop> {
        for _ in 0..nodes {
            if self.is_refuted {
                break;
            }
            self.visit(meter)?;
        }
        Ok(())
    }

    /// Places the queens that are forced, then guesses one more or backs up.
    fn visit(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        meter.evaluate(self.board.open_words())?;
        meter.step()?;
        meter.work.expanded += 1;
        if self.board.propagate(|square| self.trail.push((square, Decision::Forced))).is_err() {
            self.back_up();
        } else if self.board.open_columns().is_empty() {
            return Err(Stop::Solved);
        } else {
            meter.work.generated += 2;
            let square = self.chooser.choose(&self.board, &mut self.random);
            self.board.place(square);
            self.trail.push((square, Decision::Guess));
        }
        Ok(())
    }

    /// The queens that the search has placed.
    pub(super) fn queens(&self) -> impl Iterator<Item = Square> {
        let queens = self.trail.iter().filter(|(_, decision)| *decision != Decision::Ban);
        queens.map(|&(square, _)| square)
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

    /// How far down the trail the first untried branch lies. The higher up, the more work it holds.
    pub(super) fn first_guess(&self) -> Option<usize> {
        self.trail.iter().position(|&(_, decision)| decision == Decision::Guess)
    }

    /// Hands the other branch of the guess at `depth`, the first on the trail, to a new lane.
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
