//! Queens as a problem for local search.

use super::counters::Density;
use super::layout::Layout;
use super::placement::Placement;
use super::{Board, lanes};
use crate::local::{Landscape, LazySet, Move, Moves, Problem, Setup, Start};
use crate::queens::{Queens, Square};
use crate::run::Meter;
use crate::run::seeds::Random;
use crate::{Error, Result, Stop};

impl Problem for Queens {
    type Cost = u64;
}

impl Queens {
    /// Bits suffice where a greedy start leaves few clashes, and the lanes need them.
    fn density(&self, setup: &Setup) -> Density {
        let is_greedy = setup.first_start == Start::Greedy;
        if is_greedy
            && self.n() >= lanes::SMALLEST_BOARD
            && !self.is_toroidal()
            && self.excluded().is_empty()
        {
            Density::Sparse
        } else {
            Density::Dense
        }
    }

    /// Refuses a board that cannot be a start, and tells whether a row repeats in it.
    fn repeats_a_row(&self, rows: &[u32]) -> Result<bool> {
        self.check_shape(rows)?;
        if let Some(square) = self.given().iter().find(|it| rows[it.column as usize] != it.row) {
            return Err(Error::invalid(format!("the start lacks the given queen on {square}")));
        }
        let mut seen = vec![0_u8; rows.len().div_ceil(8)];
        rows.iter().for_each(|&row| seen[row as usize / 8] |= 1 << (row % 8));
        Ok(seen.iter().map(|byte| byte.count_ones() as usize).sum::<usize>() < rows.len())
    }
}

impl Landscape for Queens {
    type State = Board;
    type Measure = u64;

    fn variables(&self) -> usize {
        self.n().saturating_sub(self.given().len())
    }

    fn domain(&self) -> usize {
        self.n()
    }

    fn goal(&self) -> Option<f64> {
        Some(0.0)
    }

    fn moves(&self, wanted: Moves, start: Option<&[u32]>) -> Result<Moves> {
        // No swap could part two queens in one row.
        let repeats = start.map_or(Ok(false), |rows| self.repeats_a_row(rows))?;
        Ok(if repeats { Moves::Assign } else { wanted })
    }

    fn bytes(&self, setup: &Setup) -> u64 {
        let (n, density) = (self.n() as u64, self.density(setup));
        let counters = 2 * density.bytes(Layout::diagonal_count(self.n())) as u64;
        // Many clashes make a long list of suspects; otherwise there are only some bit sets.
        let suspects =
            if density == Density::Dense { 4 * n + n / 8 } else { n / 4 + 4 * n.min(1 << 16) };
        let row_use = if setup.moves == Moves::Assign { 7 * n } else { 0 };
        let answer = if self.given().is_empty() { 0 } else { 8 * n };
        4 * n + counters + suspects + row_use + answer + 20 * self.blocked().len() as u64
    }

    fn allocate(&self, setup: &Setup) -> Result<Board> {
        Board::new(Layout::new(self), setup.moves, self.density(setup))
    }

    fn start(
        &self,
        board: &mut Board,
        start: Start,
        suspects: &mut LazySet,
        random: &mut Random,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        Placement { queens: self, board, suspects, random, meter }.fill(start)
    }

    #[inline(always)]
    fn values<'s>(&self, board: &'s Board) -> &'s [u32] {
        &board.rows
    }

    #[inline(always)]
    fn cost(&self, board: &mut Board) -> f64 {
        board.cost as i64 as f64
    }

    #[inline(always)]
    fn delta(&self, board: &mut Board, candidate: Move) -> f64 {
        board.delta(candidate) as f64
    }

    #[inline]
    fn apply(&self, board: &mut Board, chosen: Move) {
        board.apply(chosen);
    }

    fn set(&self, board: &mut Board, variable: usize, row: u32) {
        board.set(variable, row);
    }

    #[inline(always)]
    fn is_conflicted(&self, board: &Board, variable: usize) -> bool {
        board.is_attacked(variable)
    }

    fn take_values(&self, board: Board) -> Vec<u32> {
        board.rows
    }

    #[inline(always)]
    fn likely_partner(&self, board: &Board, variable: usize, first: usize) -> Option<usize> {
        board.safe_partner(variable, first)
    }

    fn unused_value(&self, board: &mut Board, random: &mut Random) -> Option<usize> {
        let used = board.row_use.as_mut()?;
        used.empty.draw(random, |row| !used.queens.is_taken(row))
    }

    #[inline]
    fn rival(&self, board: &Board, variable: usize) -> Option<usize> {
        let (used, row) = (board.row_use.as_ref()?, board.rows[variable] as usize);
        let other = (used.occupants[row] ^ variable as u32) as usize;
        (used.queens.count(row) == 2 && other < board.rows.len()).then_some(other)
    }

    const HAS_CLAIMS: bool = true;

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

    fn recount(&self, rows: &[u32]) -> Result<u64> {
        self.verify(rows).map(|verdict| verdict.conflicts + verdict.violations)
    }
}
