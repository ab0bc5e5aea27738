//! The space of partly filled boards.

use std::hash::{Hash, Hasher};

use super::heuristic::Ranking;
use crate::queens::bits;
use crate::queens::instance::empty_columns;
use crate::queens::lines::Lines;
use crate::queens::{Queens, Square};
use crate::run::{DeadEnd, seeds};
use crate::space::{Space, Traceable};

/// Some queens on a board. The order in which they came makes no difference to equality.
#[derive(Clone)]
pub(super) struct Placement {
    /// Sorted.
    pub squares: Box<[Square]>,
    /// The queen placed last, and the one before.
    pub newest: [Option<Square>; 2],
}

impl Placement {
    fn with(&self, square: Square) -> Self {
        let (before, after) = self.squares.split_at(self.squares.partition_point(|&s| s < square));
        let squares = [before, &[square], after].concat().into();
        Self { squares, newest: [Some(square), self.newest[0]] }
    }

    /// The board of a goal.
    pub(super) fn rows(&self) -> Vec<u32> {
        self.squares.iter().map(|square| square.row).collect()
    }
}

impl PartialEq for Placement {
    fn eq(&self, other: &Self) -> bool {
        self.squares == other.squares
    }
}

impl Eq for Placement {}

impl Hash for Placement {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.squares.hash(hasher);
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Successors {
    /// Any empty square; attacks are only looked for on a full board.
    Any,
    Safe,
    /// The safe squares of the first empty column.
    NextLine,
}

pub(super) struct Placements<'a> {
    queens: &'a Queens,
    /// For each column, a mask of the rows that are not blocked.
    unblocked: Vec<Vec<u64>>,
    successors: Successors,
    ranking: Ranking,
    /// What shuffles the children. Without it they come by column, and then by row.
    seed: Option<u64>,
}

impl<'a> Placements<'a> {
    pub(super) fn new(
        queens: &'a Queens,
        successors: Successors,
        ranking: Ranking,
        seed: Option<u64>,
    ) -> Self {
        let mut unblocked = vec![bits::all(queens.n()); queens.n()];
        for blocked in queens.blocked() {
            bits::clear(&mut unblocked[blocked.column as usize], blocked.row as usize);
        }
        Self { queens, unblocked, successors, ranking, seed }
    }

    pub(super) fn n(&self) -> usize {
        self.queens.n()
    }

    pub(super) fn root(&self) -> Placement {
        Placement { squares: self.queens.given().into(), newest: [None; 2] }
    }

    /// How many squares are neither attacked nor blocked.
    pub(super) fn open_squares(&self, placement: &Placement) -> u32 {
        let lines = Lines::new(self.queens, &placement.squares);
        let masks =
            self.empty_columns(placement).flat_map(|column| self.safe_masks(&lines, column));
        masks.map(u64::count_ones).sum()
    }

    /// Whether each column has a queen that those to her left do not attack.
    fn has_no_attack(&self, full: &Placement) -> bool {
        let is_safe = |(column, queen): (usize, &Square)| {
            let lines = Lines::new(self.queens, &full.squares[..column]);
            lines.safe(column, queen.row as usize / 64) >> (queen.row % 64) & 1 == 1
        };
        self.empty_columns(full).next().is_none() && full.squares.iter().enumerate().all(is_safe)
    }

    fn empty_columns(&self, placement: &Placement) -> impl Iterator<Item = usize> {
        empty_columns(self.n(), &placement.squares).map(|column| column as usize)
    }

    fn safe_masks(&self, lines: &Lines, column: usize) -> impl Iterator<Item = u64> {
        let unblocked = self.unblocked[column].iter().enumerate();
        unblocked.map(move |(word, mask)| mask & lines.safe(column, word))
    }

    fn safe_squares(&self, placement: &Placement, columns: usize) -> Vec<Square> {
        let lines = Lines::new(self.queens, &placement.squares);
        let squares_of = |column| {
            let masks = self.safe_masks(&lines, column).enumerate();
            let rows = masks.flat_map(|(word, mask)| bits::ones_of_word(word, mask));
            rows.map(move |row| square(column, row))
        };
        self.empty_columns(placement).take(columns).flat_map(squares_of).collect()
    }

    fn empty_squares(&self, placement: &Placement) -> Vec<Square> {
        let columns = self.unblocked.iter().enumerate();
        let squares =
            columns.flat_map(|(column, rows)| bits::ones(rows).map(move |row| square(column, row)));
        squares.filter(|square| placement.squares.binary_search(square).is_err()).collect()
    }
}

fn square(column: usize, row: usize) -> Square {
    Square { column: column as u32, row: row as u32 }
}

impl Space for Placements<'_> {
    type State = Placement;

    fn successors(&self, placement: &Placement) -> impl Iterator<Item = Placement> {
        let mut squares = match self.successors {
            _ if placement.squares.len() == self.n() => Vec::new(),
            Successors::Any => self.empty_squares(placement),
            Successors::Safe => self.safe_squares(placement, self.n()),
            Successors::NextLine => self.safe_squares(placement, 1),
        };
        if let Some(seed) = self.seed {
            // The shuffle depends on the placement alone, so all orders and passes see one tree.
            let numbers =
                placement.squares.iter().map(|s| u64::from(s.column) << 32 | u64::from(s.row));
            let seed = seeds::derive(seed, &numbers.collect::<Vec<_>>());
            seeds::generator(seed).shuffle(&mut squares);
        }
        squares.into_iter().map(|square| placement.with(square))
    }

    fn is_goal(&self, placement: &Placement) -> bool {
        placement.squares.len() == self.n()
            && (self.successors != Successors::Any || self.has_no_attack(placement))
    }

    fn estimate(&self, placement: &Placement) -> f64 {
        self.ranking.estimate(self, placement)
    }

    fn heap_bytes(placement: &Placement) -> usize {
        const ALLOCATOR_HEADER: usize = 16;
        size_of_val(&*placement.squares) + ALLOCATOR_HEADER
    }
}

impl Traceable for Placements<'_> {
    /// The row of each column up to the last queen, as in a board's list: `[1,3,_,2]`. Where a
    /// column may hold several queens, (row,column) pairs.
    fn name(&self, placement: &Placement) -> String {
        let mut parts = Vec::new();
        for Square { column, row } in &placement.squares {
            if self.successors == Successors::Any {
                parts.push(format!("({row},{column})"));
            } else {
                parts.resize(*column as usize, "_".to_owned());
                parts.push(row.to_string());
            }
        }
        format!("[{}]", parts.join(","))
    }

    fn assignments(&self, placement: &Placement) -> Option<Vec<(u32, u32)>> {
        Some(placement.squares.iter().map(|square| (square.column, square.row)).collect())
    }

    fn dead_end(&self, placement: &Placement) -> Option<DeadEnd> {
        let column = self.empty_columns(placement).next()?;
        self.successors(placement).next().is_none().then_some(DeadEnd::Column(column as u32))
    }
}
