//! Which queens problem is meant: its size and its rules.

use std::fmt;

use super::naming::Naming;
use crate::notation::Grouped;
use crate::{Error, Result};

/// The largest board. Rows fit in 32 bits, with values to spare for marking empty columns.
pub(crate) const LARGEST_N: u64 = 4_000_000_000;

/// A square of the board. Both numbers count from 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square {
    /// The index into a board's list.
    pub column: u32,
    /// The value in a board's list.
    pub row: u32,
}

impl Square {
    pub(crate) fn transposed(self) -> Self {
        Self { column: self.row, row: self.column }
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&Naming::default().square(*self))
    }
}

/// A diagonal of the board. Those of each kind are numbered from 0 to 2N - 2.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Diagonal {
    /// The squares with this `row + column`.
    Sum(u64),
    /// The squares with this `row - column + N - 1`.
    Difference(u64),
}

/// An N-Queens problem: plain, on a torus, with queens given, or with squares blocked.
///
/// ```
/// use qsolve::queens::{Queens, Square};
///
/// let corner = Square { column: 0, row: 0 };
/// let queens = Queens::new(8)?.block([corner])?;
/// assert_eq!(queens.n(), 8);
/// # Ok::<(), qsolve::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Queens {
    n: usize,
    toroidal: bool,
    given: Vec<Square>,
    blocked: Vec<Square>,
    excluded: Vec<Diagonal>,
}

impl Queens {
    /// The plain problem of `n` queens, for `n` from 1 to 4,000,000,000.
    pub fn new(n: usize) -> Result<Self> {
        if !(1..=LARGEST_N).contains(&(n as u64)) {
            return Err(Error::Limit(format!("N is 1 to {}, not {n}", Grouped(LARGEST_N))));
        }
        Ok(Self {
            n,
            toroidal: false,
            given: Vec::new(),
            blocked: Vec::new(),
            excluded: Vec::new(),
        })
    }

    /// Makes the diagonals wrap around the edges.
    #[must_use]
    pub fn toroidal(self) -> Self {
        Self { toroidal: true, ..self }
    }

    /// Requires a queen on each of these squares. It is an error if one is off the board.
    pub fn fix(mut self, squares: impl IntoIterator<Item = Square>) -> Result<Self> {
        add_squares(&mut self.given, squares, self.n).map(|()| self)
    }

    /// Forbids a queen on each of these squares. It is an error if one is off the board.
    pub fn block(mut self, squares: impl IntoIterator<Item = Square>) -> Result<Self> {
        add_squares(&mut self.blocked, squares, self.n).map(|()| self)
    }

    /// Blocks every square of these diagonals, which must be on the board. On a torus they wrap.
    pub(crate) fn exclude(mut self, diagonals: impl IntoIterator<Item = Diagonal>) -> Self {
        self.excluded.extend(diagonals);
        self.excluded.sort_unstable();
        self.excluded.dedup();
        self
    }

    /// The number of queens, columns and rows.
    pub fn n(&self) -> usize {
        self.n
    }

    pub(crate) fn is_toroidal(&self) -> bool {
        self.toroidal
    }

    /// Sorted by column, without repeats. They may attack each other.
    pub(crate) fn given(&self) -> &[Square] {
        &self.given
    }

    /// The squares that are blocked one by one, sorted by column and without repeats. Those of
    /// [excluded](Self::excluded) diagonals are not listed, since there may be N² of them.
    pub(crate) fn blocked(&self) -> &[Square] {
        &self.blocked
    }

    /// Sorted, without repeats.
    pub(crate) fn excluded(&self) -> &[Diagonal] {
        &self.excluded
    }

    /// The squares that are blocked in either way. It may look at all N², so it suits small boards.
    pub(crate) fn every_blocked_square(&self) -> Vec<Square> {
        if self.excluded.is_empty() {
            return self.blocked.clone();
        }
        let side = 0..self.n as u32;
        let squares =
            side.clone().flat_map(|column| side.clone().map(move |row| Square { column, row }));
        squares.filter(|&square| self.is_blocked(square)).collect()
    }

    pub(crate) fn is_given(&self, square: Square) -> bool {
        self.given.binary_search(&square).is_ok()
    }

    /// Whether a square is blocked by itself or by its diagonal.
    #[inline]
    pub(crate) fn is_blocked(&self, square: Square) -> bool {
        self.blocked.binary_search(&square).is_ok()
            || !self.excluded.is_empty() && self.is_on_excluded_diagonal(square)
    }

    pub(crate) fn is_on_excluded_diagonal(&self, square: Square) -> bool {
        let (n, column, row) = (self.n as u64, u64::from(square.column), u64::from(square.row));
        let excludes = |kind: fn(u64) -> Diagonal, number: u64| {
            let is_listed = |number| self.excluded.binary_search(&kind(number)).is_ok();
            is_listed(number) || self.toroidal && is_listed((number + n) % (2 * n))
        };
        excludes(Diagonal::Sum, row + column)
            || excludes(Diagonal::Difference, row + n - 1 - column)
    }

    /// The same board and blocks with rows and columns exchanged, and no queen given.
    pub(super) fn transposed_without_given(&self) -> Self {
        let mut blocked: Vec<_> = self.blocked.iter().map(|square| square.transposed()).collect();
        blocked.sort_unstable();
        let last = 2 * self.n as u64 - 2;
        let excluded = self.excluded.iter().map(|&diagonal| match diagonal {
            Diagonal::Sum(_) => diagonal,
            Diagonal::Difference(number) => Diagonal::Difference(last - number),
        });
        Self { given: Vec::new(), blocked, excluded: Vec::new(), ..*self }.exclude(excluded)
    }

    /// The row and the two diagonals through a square. Every line of the board has its own number.
    pub(crate) fn lines_through(&self, square: Square) -> [u64; 3] {
        let (n, column, row) = (self.n as u64, u64::from(square.column), u64::from(square.row));
        let wrapped = |diagonal: u64| if self.toroidal { diagonal % n } else { diagonal };
        [row, n + wrapped(row + column), 3 * n + wrapped(row + n - column)]
    }

    /// Whether any queen is given or any square blocked.
    pub(crate) fn is_constrained(&self) -> bool {
        !self.given.is_empty() || !self.blocked.is_empty() || !self.excluded.is_empty()
    }
}

/// The columns, rising, that hold none of these squares, which are sorted by column.
pub(super) fn empty_columns(n: usize, squares: &[Square]) -> impl Iterator<Item = u32> {
    let mut taken = squares.chunk_by(|a, b| a.column == b.column).peekable();
    (0..n as u32).filter(move |&column| taken.next_if(|same| same[0].column == column).is_none())
}

fn add_squares(
    list: &mut Vec<Square>,
    squares: impl IntoIterator<Item = Square>,
    n: usize,
) -> Result<()> {
    list.extend(squares);
    if let Some(square) = list.iter().find(|square| square.row.max(square.column) as usize >= n) {
        let last = n - 1;
        return Err(Error::Malformed(format!(
            "{square} is off the board: both run from 0 to {last}"
        )));
    }
    list.sort_unstable();
    list.dedup();
    Ok(())
}
