//! Queens as a problem for local search.

use super::counters::{Density, WINDOW};
use super::layout::Layout;
use super::placement::{COMPLETED_UP_TO, Placer};
use super::{Board, stripes};
use crate::local::{Landscape, LazySet, Problem, Proposals, Setup, SharedState, Start};
use crate::machine::prefetch;
use crate::model::{Move, Random};
use crate::queens::{Queens, Square};
use crate::run::Meter;
use crate::{Result, Stop};

/// On a board up to this size every partner is soon tried, and none is favoured.
const PARTNERS_DRAWN_EVENLY_UP_TO: usize = 128;

impl Problem for Queens {
    type Cost = u64;
}

impl Queens {
    /// Bits suffice where a greedy start leaves few conflicts, and the stripes need them.
    fn density(&self, setup: &Setup) -> Density {
        let is_greedy = setup.first_start == Start::Greedy;
        if is_greedy
            && self.n() >= stripes::SMALLEST_BOARD
            && !self.is_toroidal()
            && self.excluded().is_empty()
        {
            Density::Sparse
        } else {
            Density::Dense
        }
    }
}

impl Landscape for Queens {
    type State = Board;

    fn bytes(&self, setup: &Setup) -> u64 {
        let (n, lines) = (self.n() as u64, Layout::diagonal_count(self.n()));
        let counters = 2 * self.density(setup).bytes(lines) as u64;
        // A start has two bit sets of its own, and takes dense counters if it is cut short.
        let completion = if self.n() <= COMPLETED_UP_TO { 4 * n } else { 0 };
        let placement = n / 4 + if self.density(setup) == Density::Sparse { completion } else { 0 };
        let row_use = if setup.assigns() { 6 * n } else { 0 };
        let answer = if self.given().is_empty() { 0 } else { 8 * n };
        4 * n + counters + placement + row_use + answer + 20 * self.blocked().len() as u64
    }

    fn allocate(&self, setup: &Setup) -> Result<Board> {
        Board::new(Layout::new(self), setup.assigns(), self.density(setup))
    }

    fn start(
        &self,
        board: &mut Board,
        start: Start,
        suspects: &mut LazySet,
        random: &mut Random,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        Placer { queens: self, board, suspects, random, meter }.fill(start)
    }

    #[inline(always)]
    fn values<'s>(&self, board: &'s Board) -> &'s [u32] {
        &board.rows
    }

    #[inline(always)]
    fn cost(&self, board: &Board) -> f64 {
        board.cost as i64 as f64
    }

    #[inline(always)]
    fn error(&self, board: &Board, variable: usize) -> f64 {
        board.attackers(variable) as i64 as f64
    }

    #[inline(always)]
    fn quick_delta(&self, board: &Board, candidate: Move) -> Option<f64> {
        match candidate {
            Move::Swap(a, b) if board.row_use.is_none() => Some(board.swap_delta(a, b) as f64),
            Move::Assign(variable, row) => Some(board.row_delta(variable, row) as f64),
            _ => None,
        }
    }

    #[inline]
    fn apply(&self, board: &mut Board, chosen: Move) {
        match chosen {
            Move::Swap(a, b) => board.swap(a, b),
            Move::Assign(variable, row) => board.set(variable, row),
            _ => self.apply_by_assigning(board, chosen),
        }
    }

    #[inline]
    fn assign(&self, board: &mut Board, rows: &[u32], at: impl Iterator<Item = usize>) {
        at.for_each(|variable| board.set(variable, rows[variable]));
    }

    #[inline]
    fn claims(&self, board: &Board, variable: usize, row: u32) -> Option<[u64; 3]> {
        let square = Square { column: board.layout.column(variable) as u32, row };
        let given = board
            .layout
            .given_lines
            .get_or_init(|| self.given().iter().flat_map(|&it| self.lines_through(it)).collect());
        let is_allowed = |lines: &[u64; 3]| {
            !self.is_blocked(square) && !lines.iter().any(|line| given.contains(line))
        };
        Some(self.lines_through(square)).filter(is_allowed)
    }

    fn place_of(&self, board: &Board, variable: usize) -> usize {
        board.layout.column(variable)
    }

    fn answer(&self, values: Vec<u32>) -> Vec<u32> {
        if self.given().is_empty() {
            return values;
        }
        let (mut given, mut placed) = (self.given().iter().peekable(), values.into_iter());
        let row_of = |column| {
            given.next_if(|it| it.column == column).map(|it| it.row).or_else(|| placed.next())
        };
        (0..self.n() as u32).filter_map(row_of).collect()
    }

    fn take_values(&self, board: Board) -> Vec<u32> {
        board.rows
    }

    fn share(&self, board: Board) -> Option<Box<SharedState>> {
        Some(Box::new(board))
    }

    fn copy_shared(&self, board: &SharedState) -> Option<Board> {
        board.downcast_ref().cloned()
    }
}

impl Proposals for Queens {
    #[inline(always)]
    fn has_independent_moves(&self, _: &Board) -> bool {
        true
    }

    /// Looks, from the partner that was drawn on, for one in whose column the queen would be safe.
    #[inline(always)]
    fn propose(&self, board: &Board, drawn: Move, _: &mut Random) -> (Move, u64) {
        match drawn {
            Move::Swap(a, b) if board.rows.len() > PARTNERS_DRAWN_EVENLY_UP_TO => {
                board.safe_partner(a, b).map_or((drawn, 0), |partner| (Move::Swap(a, partner), 1))
            }
            _ => (drawn, 0),
        }
    }

    #[inline(always)]
    fn prefetch_error(&self, board: &Board, variable: usize) {
        board.prefetch([(variable, board.rows[variable])]);
    }

    #[inline(always)]
    fn prefetch_proposal(&self, board: &Board, drawn: Move) {
        let (a, first) = drawn.ends();
        let partners = [first, (first + WINDOW).min(board.rows.len() - 1)];
        board.prefetch(partners.map(|partner| (partner, board.rows[a])));
        partners.into_iter().for_each(|partner| prefetch(&board.rows, partner));
    }

    #[inline(always)]
    fn prefetch_delta(&self, board: &Board, candidate: Move) {
        if let Move::Swap(a, b) = candidate {
            let (row_a, row_b) = (board.rows[a], board.rows[b]);
            board.prefetch([(a, row_b), (b, row_b), (b, row_a)]);
        }
    }

    fn unused_value(&self, board: &mut Board, random: &mut Random) -> Option<u32> {
        let used = board.row_use.as_mut()?;
        used.empty.draw(random, |row| !used.queens.is_taken(row)).map(|row| row as u32)
    }

    #[inline]
    fn other_holder(&self, board: &Board, variable: usize) -> Option<usize> {
        let (used, row) = (board.row_use.as_ref()?, board.rows[variable] as usize);
        let other = (used.occupants[row] ^ variable as u32) as usize;
        (used.queens.count(row) == 2 && other < board.rows.len()).then_some(other)
    }
}
