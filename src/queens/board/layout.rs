//! What stays fixed while queens move: the columns that are open, and the shape of the board.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use crate::queens::instance::empty_columns;
use crate::queens::{Queens, Square};

pub(super) struct Layout {
    pub n: usize,
    /// The last row if N were rounded up to whole words, which aligns tiles with their diagonals.
    pub last_row: usize,
    is_toroidal: bool,
    /// The column of each variable, where some columns are given.
    open_columns: Option<Vec<u32>>,
    blocked: FxHashSet<Square>,
    /// The problem, where it excludes diagonals.
    excluding: Option<Queens>,
    has_blocks: bool,
    /// Every line through a given queen. Few strategies ask for it.
    pub given_lines: OnceLock<FxHashSet<u64>>,
}

impl Layout {
    pub(super) fn new(queens: &Queens) -> Self {
        let n = queens.n();
        let open_columns = || empty_columns(n, queens.given()).collect();
        Self {
            n,
            last_row: (n - 1) | 63,
            is_toroidal: queens.is_toroidal(),
            open_columns: (!queens.given().is_empty()).then(open_columns),
            blocked: queens.blocked().iter().copied().collect(),
            excluding: (!queens.excluded().is_empty()).then(|| queens.clone()),
            has_blocks: !queens.blocked().is_empty() || !queens.excluded().is_empty(),
            given_lines: OnceLock::new(),
        }
    }

    pub(super) fn variables(&self) -> usize {
        self.open_columns.as_ref().map_or(self.n, Vec::len)
    }

    /// Whether neighbouring variables meet a row on neighbouring diagonals.
    #[inline(always)]
    pub(super) fn has_neighbouring_diagonals(&self) -> bool {
        self.open_columns.is_none() && !self.is_toroidal
    }

    /// How many diagonals of each kind [`diagonals`](Self::diagonals) numbers.
    pub(super) fn diagonal_count(n: usize) -> usize {
        2 * n.next_multiple_of(64)
    }

    #[inline(always)]
    pub(super) fn column(&self, variable: usize) -> usize {
        self.open_columns.as_ref().map_or(variable, |columns| columns[variable] as usize)
    }

    /// The first variable whose column is not before this one.
    pub(super) fn variable_from(&self, column: usize) -> usize {
        let among = |columns: &Vec<u32>| columns.partition_point(|&open| (open as usize) < column);
        self.open_columns.as_ref().map_or(column.min(self.n), among)
    }

    /// The rising and the falling diagonal through a square. Both numbers grow with the column.
    #[inline(always)]
    pub(super) fn diagonals(&self, column: usize, row: u32) -> (usize, usize) {
        let (rising, falling) = (row as usize + column, column + (self.last_row - row as usize));
        if self.is_toroidal { (rising % self.n, falling % self.n) } else { (rising, falling) }
    }

    pub(super) fn has_blocks(&self) -> bool {
        self.has_blocks
    }

    #[inline(always)]
    pub(super) fn is_blocked(&self, column: usize, row: u32) -> bool {
        self.has_blocks && self.look_up_block(column, row)
    }

    /// How many more queens stand on blocked squares once two have exchanged their rows.
    #[inline(always)]
    pub(super) fn blocked_by_swap(&self, [a, b]: [usize; 2], [row_a, row_b]: [u32; 2]) -> i64 {
        if !self.has_blocks {
            return 0;
        }
        let blocked = |column, row| i64::from(self.look_up_block(column, row));
        blocked(a, row_b) + blocked(b, row_a) - blocked(a, row_a) - blocked(b, row_b)
    }

    #[inline(never)]
    fn look_up_block(&self, column: usize, row: u32) -> bool {
        let square = Square { column: column as u32, row };
        self.blocked.contains(&square)
            || self.excluding.as_ref().is_some_and(|queens| queens.is_on_excluded_diagonal(square))
    }
}
