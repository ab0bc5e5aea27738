//! A sliding puzzle as a [`Space`], so that every order of search applies to it.

use std::hash::{Hash, Hasher};
use std::marker::PhantomData;

use super::algorithm::Estimate;
use super::board::{BLANK, Board, Direction, Shape};
use super::heuristic::{Heuristic, ONE_MOVE, Scorer};
use super::patterns::Patterns;
use crate::space::{Space, Traceable};

/// The tiles of a board, in as little memory as its size allows.
pub(super) trait Packed: Copy + Eq + Hash + Send + 'static {
    fn pack(tiles: &[u8]) -> Self;

    fn at(&self, cell: usize) -> u8;

    /// These tiles after the one on `from` has slid to the blank on `to`.
    fn slid(&self, from: usize, to: usize) -> Self;
}

/// Up to 16 cells, four bits each.
impl Packed for u64 {
    fn pack(tiles: &[u8]) -> Self {
        tiles.iter().rev().fold(0, |packed, &tile| packed << 4 | u64::from(tile))
    }

    fn at(&self, cell: usize) -> u8 {
        (self >> (4 * cell) & 15) as u8
    }

    fn slid(&self, from: usize, to: usize) -> Self {
        let tile = u64::from(self.at(from));
        self ^ tile << (4 * from) ^ tile << (4 * to)
    }
}

impl<const CELLS: usize> Packed for [u8; CELLS] {
    fn pack(tiles: &[u8]) -> Self {
        std::array::from_fn(|cell| tiles.get(cell).copied().unwrap_or(BLANK))
    }

    fn at(&self, cell: usize) -> u8 {
        self[cell]
    }

    fn slid(&self, from: usize, to: usize) -> Self {
        let mut tiles = *self;
        tiles.swap(from, to);
        tiles
    }
}

/// The blank and the score follow from the tiles; they are kept so that a move takes O(1).
#[derive(Clone, Copy)]
pub(super) struct State<P> {
    tiles: P,
    score: u32,
    pub blank: u8,
    /// The moves to try from here: a bit for each of [`Direction::ALL`].
    directions: u8,
}

impl<P: Packed> PartialEq for State<P> {
    fn eq(&self, other: &Self) -> bool {
        self.tiles == other.tiles
    }
}

impl<P: Packed> Eq for State<P> {}

impl<P: Packed> Hash for State<P> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.tiles.hash(hasher);
    }
}

pub(super) struct Puzzle<'a, P> {
    shape: Shape,
    /// By the blank's cell and direction: where it goes, and the moves to try from there.
    moves: Vec<[(u8, u8); 4]>,
    scorer: Scorer,
    patterns: Option<&'a Patterns>,
    pub own_estimate: Option<&'a Estimate>,
    packing: PhantomData<P>,
}

impl<'a, P: Packed> Puzzle<'a, P> {
    /// `patterns`, if given, supply the estimates. Any duplicate check would refuse a move that
    /// undoes the last, so unless `may_undo` none is made.
    pub(super) fn new(
        goal: &Board,
        heuristic: Heuristic,
        patterns: Option<&'a Patterns>,
        may_undo: bool,
    ) -> Self {
        let (shape, scorer) = (goal.shape(), Scorer::new(heuristic, goal));
        let one_move = |cell, direction| {
            let next = shape.step(cell, direction)?;
            Some((next as u8, directions(shape, next, (!may_undo).then_some(cell))))
        };
        let moves = (0..shape.cells()).map(|cell| {
            Direction::ALL.map(|direction| one_move(cell, direction).unwrap_or_default())
        });
        Self {
            shape,
            moves: moves.collect(),
            scorer,
            patterns,
            own_estimate: None,
            packing: PhantomData,
        }
    }

    pub(super) fn state(&self, board: &Board) -> State<P> {
        let (tiles, blank) = (P::pack(board.tiles()), board.blank());
        let score = self.scorer.score(|cell| tiles.at(cell));
        State { tiles, score, blank: blank as u8, directions: directions(self.shape, blank, None) }
    }

    pub(super) fn board(&self, state: &State<P>) -> Board {
        Board::new(self.shape, (0..self.shape.cells()).map(|c| state.tiles.at(c)).collect())
    }
}

fn directions(shape: Shape, cell: usize, barred: Option<usize>) -> u8 {
    let is_open = |&direction: &Direction| {
        shape.step(cell, direction).is_some_and(|next| Some(next) != barred)
    };
    Direction::ALL.into_iter().filter(is_open).map(|direction| 1 << direction as u8).sum()
}

impl<P: Packed> Space for Puzzle<'_, P> {
    type State = State<P>;

    fn successors(&self, state: &State<P>) -> impl Iterator<Item = State<P>> {
        let (before, to) = (&state.tiles, usize::from(state.blank));
        let (moves, mut untried) = (&self.moves[to], state.directions);
        std::iter::from_fn(move || {
            let (blank, directions) = *moves.get(untried.trailing_zeros() as usize)?;
            untried &= untried - 1;
            let from = usize::from(blank);
            let tiles = before.slid(from, to);
            let score =
                self.scorer.rescore(state.score, (from, to), |c| before.at(c), |c| tiles.at(c));
            Some(State { tiles, score, blank, directions })
        })
    }

    fn is_goal(&self, state: &State<P>) -> bool {
        state.score == 0
    }

    #[inline]
    fn estimate(&self, state: &State<P>) -> f64 {
        match (self.own_estimate, self.patterns) {
            (Some(estimate), _) => estimate(self.board(state).tiles()),
            (None, Some(patterns)) => patterns.estimate(|cell| state.tiles.at(cell)).into(),
            (None, None) => f64::from(state.score) / f64::from(ONE_MOVE),
        }
    }
}

impl<P: Packed> Traceable for Puzzle<'_, P> {
    fn name(&self, state: &State<P>) -> String {
        self.board(state).to_string()
    }
}
