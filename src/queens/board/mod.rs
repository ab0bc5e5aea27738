//! The board that local search works on: O(1) conflict counters, and the ways to fill it.

mod counters;
mod landscape;
mod lanes;
mod layout;
mod placement;
mod plain;
mod probe;
mod stripe;
mod stripes;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use self::counters::{Counters, Density, WINDOW};
use self::layout::Layout;
use self::plain::Plain;
use crate::Result;
use crate::local::LazySet;
use crate::machine::memory;

/// The queens that may move are the variables; given queens appear in the counters alone.
pub(crate) struct Board {
    layout: Arc<Layout>,
    /// The row of each variable.
    rows: Vec<u32>,
    rising: Counters,
    falling: Counters,
    /// Only where rows may repeat. In a permutation only diagonals conflict.
    row_use: Option<RowUse>,
    /// Attacking pairs, plus queens on blocked squares.
    cost: u64,
    /// The layout's last row, where the board is a [`Plain`] permutation for as long as no counter
    /// overflows.
    plain_last_row: Option<usize>,
}

#[derive(Clone)]
struct RowUse {
    queens: Counters,
    /// The XOR of the variables in each row, which names the other one where there are two.
    occupants: Vec<u32>,
    empty: LazySet,
    /// Whether the diagonals are [`Plain`] for as long as no counter overflows.
    has_plain_diagonals: bool,
}

/// Stands for a given queen among a row's occupants.
const GIVEN: usize = u32::MAX as usize;

impl Board {
    fn new(layout: Layout, rows_may_repeat: bool, density: Density) -> Result<Self> {
        let n = layout.n;
        let has_rules = !layout.has_neighbouring_diagonals() || layout.has_blocks();
        let has_plain_diagonals = !has_rules && density == Density::Dense;
        let row_use = match rows_may_repeat {
            false => None,
            true => Some(RowUse {
                queens: Counters::new(n, Density::Dense)?,
                occupants: memory::zeros(n)?,
                empty: LazySet::new(n)?,
                has_plain_diagonals,
            }),
        };
        let is_plain = has_plain_diagonals && !rows_may_repeat;
        // The stripes need room for every column.
        let mut rows = memory::zeros(n)?;
        rows.truncate(layout.variables());
        Ok(Self {
            rows,
            rising: Counters::new(Layout::diagonal_count(n), density)?,
            falling: Counters::new(Layout::diagonal_count(n), density)?,
            row_use,
            cost: 0,
            plain_last_row: is_plain.then_some(layout.last_row),
            layout: Arc::new(layout),
        })
    }

    /// The quick twin of the methods below, where it applies.
    #[inline(always)]
    fn plain(&self) -> Option<Plain<&[u8]>> {
        self.diagonal_bytes(self.plain_last_row?)
    }

    /// The same where rows may repeat, with the queens in each row.
    #[inline(always)]
    fn plain_with_rows(&self) -> Option<(Plain<&[u8]>, &[u8])> {
        let used = self.row_use.as_ref()?;
        let is_plain = used.has_plain_diagonals && used.queens.has_no_overflow();
        let diagonals = self.diagonal_bytes(self.layout.last_row).filter(|_| is_plain)?;
        Some((diagonals, used.queens.as_bytes()))
    }

    #[inline(always)]
    fn diagonal_bytes(&self, last_row: usize) -> Option<Plain<&[u8]>> {
        let fits = self.rising.has_no_overflow() && self.falling.has_no_overflow();
        fits.then(|| Plain {
            rising: self.rising.as_bytes(),
            falling: self.falling.as_bytes(),
            last_row,
        })
    }

    /// How many queens stand on the two diagonals through a square.
    #[inline(always)]
    fn diagonal_queens(&self, column: usize, row: u32) -> u64 {
        let (rising, falling) = self.layout.diagonals(column, row);
        self.rising.count(rising) + self.falling.count(falling)
    }

    /// The queens on all lines through a square, and one more if it is blocked.
    #[inline(always)]
    fn threats(&self, column: usize, row: u32) -> u64 {
        let in_row = self.row_use.as_ref().map_or(0, |used| used.queens.count(row as usize));
        self.diagonal_queens(column, row) + in_row + u64::from(self.layout.is_blocked(column, row))
    }

    /// How often a queen counts itself among the threats to its own square.
    fn own_lines(&self) -> u64 {
        if self.row_use.is_some() { 3 } else { 2 }
    }

    /// How many queens attack this one, and one more if her square is blocked.
    #[inline(always)]
    fn attackers(&self, variable: usize) -> u64 {
        match self.plain() {
            Some(plain) => plain.queens_through((variable, self.rows[variable])) as u64 - 2,
            None => self.attackers_under_rules(variable),
        }
    }

    #[inline(never)]
    fn attackers_under_rules(&self, variable: usize) -> u64 {
        self.threats(self.layout.column(variable), self.rows[variable]) - self.own_lines()
    }

    /// For two different variables.
    #[inline(always)]
    fn swap_delta(&self, a: usize, b: usize) -> i64 {
        match self.plain() {
            Some(plain) => plain.swap_delta((a, self.rows[a]), (b, self.rows[b])),
            None => self.swap_delta_under_rules(a, b),
        }
    }

    #[inline(never)]
    fn swap_delta_under_rules(&self, a: usize, b: usize) -> i64 {
        let layout = &*self.layout;
        let (column_a, column_b, row_a, row_b) =
            (layout.column(a), layout.column(b), self.rows[a], self.rows[b]);
        let (old_a, old_b) = (layout.diagonals(column_a, row_a), layout.diagonals(column_b, row_b));
        let (new_a, new_b) = (layout.diagonals(column_a, row_b), layout.diagonals(column_b, row_a));
        let rising = self.rising.difference([new_a.0, new_b.0], [old_a.0, old_b.0]);
        let falling = self.falling.difference([new_a.1, new_b.1], [old_a.1, old_b.1]);
        // As on a plain board, but on a torus two queens may share both diagonals.
        let shared = i64::from(old_a.0 == old_b.0) + i64::from(old_a.1 == old_b.1);
        rising
            + falling
            + 4
            + 2 * shared
            + layout.blocked_by_swap([column_a, column_b], [row_a, row_b])
    }

    /// The first of [`WINDOW`] variables from `first` on in whose column this variable's row is
    /// safe; the last of them if there is none.
    #[inline(always)]
    fn safe_partner(&self, variable: usize, first: usize) -> Option<usize> {
        if first + WINDOW > self.rows.len() {
            return None;
        }
        let square = (first, self.rows[variable]);
        let steps = match self.plain() {
            Some(plain) => plain.steps_to_safety(square),
            None => self.steps_to_safety_under_rules(square),
        };
        Some(first + steps?.min(WINDOW - 1))
    }

    #[inline(never)]
    fn steps_to_safety_under_rules(&self, (column, row): (usize, u32)) -> Option<usize> {
        let (rising, falling) =
            self.layout.has_neighbouring_diagonals().then(|| self.layout.diagonals(column, row))?;
        Some((self.rising.taken_from(rising) | self.falling.taken_from(falling)).trailing_ones()
            as usize)
    }

    /// Starts to fetch the counters of the diagonals through these (variable, row) pairs.
    #[inline(always)]
    fn prefetch<const COUNT: usize>(&self, squares: [(usize, u32); COUNT]) {
        match self.plain() {
            Some(plain) => squares.into_iter().for_each(|square| plain.prefetch(square)),
            None => squares.into_iter().for_each(|square| self.prefetch_under_rules(square)),
        }
    }

    #[inline(never)]
    fn prefetch_under_rules(&self, (variable, row): (usize, u32)) {
        let (rising, falling) = self.layout.diagonals(self.layout.column(variable), row);
        self.rising.prefetch(rising);
        self.falling.prefetch(falling);
    }

    /// For a row other than the variable's own.
    #[inline]
    fn row_delta(&self, variable: usize, row: u32) -> i64 {
        let Some((diagonals, in_row)) = self.plain_with_rows() else {
            return self.row_delta_under_rules(variable, row);
        };
        let threats =
            |row: u32| diagonals.queens_through((variable, row)) + i64::from(in_row[row as usize]);
        // She is one of the queens on each of the three lines through her own square.
        threats(row) - (threats(self.rows[variable]) - 3)
    }

    #[inline(never)]
    fn row_delta_under_rules(&self, variable: usize, row: u32) -> i64 {
        let column = self.layout.column(variable);
        (self.threats(column, row) + self.own_lines()) as i64
            - self.threats(column, self.rows[variable]) as i64
    }

    #[inline(always)]
    fn swap(&mut self, a: usize, b: usize) {
        let (row_a, row_b) = (self.rows[a], self.rows[b]);
        if let Some(last_row) = self.plain().map(|plain| plain.last_row)
            && let (rising, falling) = (self.rising.as_bytes_mut(), self.falling.as_bytes_mut())
            && let Some(delta) = (Plain { rising, falling, last_row }).swap((a, row_a), (b, row_b))
        {
            self.cost = self.cost.wrapping_add_signed(delta);
            (self.rows[a], self.rows[b]) = (row_b, row_a);
        } else {
            self.set(a, row_b);
            self.set(b, row_a);
        }
    }

    #[inline(never)]
    fn set(&mut self, variable: usize, row: u32) {
        let column = self.layout.column(variable);
        self.lift(variable, column, self.rows[variable]);
        self.put(variable, column, row);
        self.rows[variable] = row;
    }

    /// Counts a queen in, and tells whether that raised the cost.
    #[inline(always)]
    fn put(&mut self, variable: usize, column: usize, row: u32) -> bool {
        let (rising, falling) = self.layout.diagonals(column, row);
        let mut conflicts = self.rising.add(rising) + self.falling.add(falling);
        if let Some(used) = &mut self.row_use {
            conflicts += used.queens.add(row as usize);
            used.occupants[row as usize] ^= variable as u32;
        }
        conflicts += u64::from(self.layout.is_blocked(column, row));
        self.cost += conflicts;
        conflicts > 0
    }

    #[inline(always)]
    fn lift(&mut self, variable: usize, column: usize, row: u32) {
        let (rising, falling) = self.layout.diagonals(column, row);
        self.cost -= self.rising.remove(rising) + self.falling.remove(falling);
        if let Some(used) = &mut self.row_use {
            let left = used.queens.remove(row as usize);
            used.occupants[row as usize] ^= variable as u32;
            if left == 0 {
                used.empty.insert(row as usize);
            }
            self.cost -= left;
        }
        self.cost -= u64::from(self.layout.is_blocked(column, row));
    }

    /// Leaves only the given queens in the counters.
    fn reset(&mut self, given: &[super::Square]) {
        self.rising.clear();
        self.falling.clear();
        if let Some(used) = &mut self.row_use {
            used.queens.clear();
            used.occupants.fill(0);
            used.empty.clear();
        }
        self.cost = 0;
        for square in given {
            self.put(GIVEN, square.column as usize, square.row);
        }
    }
}

/// Large copies go to huge pages, or into memory that is there already.
impl Clone for Board {
    fn clone(&self) -> Self {
        Self {
            layout: Arc::clone(&self.layout),
            rows: memory::copy(&self.rows),
            rising: self.rising.clone(),
            falling: self.falling.clone(),
            row_use: self.row_use.clone(),
            ..*self
        }
    }

    fn clone_from(&mut self, other: &Self) {
        self.rows.clone_from(&other.rows);
        self.rising.clone_from(&other.rising);
        self.falling.clone_from(&other.falling);
        self.row_use.clone_from(&other.row_use);
        self.cost = other.cost;
    }
}
