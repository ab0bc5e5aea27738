//! A partly filled board as bitmasks, and the queens that it forces.

use crate::queens::Queens;
use crate::queens::bits::{self, ones_of_word};
use crate::queens::instance::empty_columns;
use crate::queens::lines::Lines;
use crate::run;

/// A column without a given queen. Only those have masks, so `slot` numbers them without gaps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Column {
    pub x: u32,
    pub slot: u32,
}

/// A row, and its bit in the masks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Row {
    pub y: u32,
    pub slot: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Square {
    pub column: Column,
    pub row: Row,
}

/// Some row or column has no free square left.
pub(super) struct DeadEnd;

#[derive(Clone)]
pub(super) struct PartialBoard {
    lines: Lines,
    /// Of all words of 64 rows, those that make up the mask of a column. The words that given
    /// queens fill are left out, so that a step costs little on a large board that is nearly full.
    words: Vec<usize>,
    open: Vec<Column>,
    /// A mask for each slot: the squares that are neither blocked nor ruled out by the search.
    allowed: Vec<u64>,
    /// A mask for each slot: the allowed squares that were safe at the last scan.
    free: Vec<u64>,
    /// The rows in which the last scan met one free square or more, and two or more.
    met: Vec<[u64; 2]>,
}

impl PartialBoard {
    /// The given queens must not attack each other.
    pub(super) fn new(queens: &Queens) -> Self {
        let lines = Lines::new(queens, queens.given());
        let words = lines.open_words();
        let open: Vec<Column> = empty_columns(queens.n(), queens.given())
            .zip(0..)
            .map(|(x, slot)| Column { x, slot })
            .collect();
        let mut allowed = vec![u64::MAX; open.len() * words.len()];
        for blocked in queens.blocked() {
            if let Ok(slot) = open.binary_search_by_key(&blocked.column, |column| column.x)
                && let Ok(word) = words.binary_search(&(blocked.row as usize / 64))
            {
                allowed[slot * words.len() + word] &= !(1 << (blocked.row % 64));
            }
        }
        let (free, met) = (vec![0; allowed.len()], vec![[0; 2]; words.len() + bits::PADDING]);
        Self { lines, words, open, allowed, free, met }
    }

    pub(super) fn n(&self) -> usize {
        self.lines.n
    }

    pub(super) fn is_toroidal(&self) -> bool {
        self.lines.toroidal
    }

    pub(super) fn open_columns(&self) -> &[Column] {
        &self.open
    }

    /// The words in the masks of all open columns.
    pub(super) fn mask_words(&self) -> u64 {
        (self.open.len() * self.words.len()) as u64
    }

    /// One more than the highest slot that a row can have.
    pub(super) fn row_slots(&self) -> usize {
        self.n().min(64 * self.words.len())
    }

    pub(super) fn open_rows(&self) -> impl Iterator<Item = Row> {
        (0..self.words.len()).flat_map(|word| self.rows_of(word, self.lines.rows[self.words[word]]))
    }

    /// The rows that one word of a mask holds.
    #[inline(always)]
    pub(super) fn rows_of(&self, word: usize, mask: u64) -> impl Iterator<Item = Row> + use<> {
        let (first_y, first_slot) = (64 * self.words[word] as u32, 64 * word as u32);
        ones_of_word(0, mask)
            .map(move |bit| Row { y: first_y + bit as u32, slot: first_slot + bit as u32 })
    }

    pub(super) fn free_rows(&self, column: Column) -> impl Iterator<Item = Row> {
        self.free(column).iter().enumerate().flat_map(|(word, &mask)| self.rows_of(word, mask))
    }

    /// The free squares of an open column, as `propagate` left them.
    #[inline]
    pub(super) fn free(&self, column: Column) -> &[u64] {
        &self.free[column.slot as usize * self.words.len()..][..self.words.len()]
    }

    #[inline]
    pub(super) fn place(&mut self, square: Square) {
        let position = self.open.iter().position(|&column| column == square.column);
        self.place_in(position.expect("the column is open"), square.row);
    }

    #[inline(always)]
    fn place_in(&mut self, position: usize, row: Row) -> Square {
        let column = self.open.swap_remove(position);
        self.lines.toggle(column.x as usize, row.y as usize);
        Square { column, row }
    }

    #[inline]
    pub(super) fn lift(&mut self, square: Square) {
        self.lines.toggle(square.column.x as usize, square.row.y as usize);
        self.open.push(square.column);
    }

    /// Rules out an allowed square, or allows it again.
    #[inline]
    pub(super) fn toggle_ban(&mut self, square: Square) {
        let mask = &mut self.allowed[square.column.slot as usize * self.words.len()..];
        bits::flip(mask, square.row.slot as usize);
    }

    /// Names a column or a row that has no free square, as after a [`DeadEnd`].
    pub(super) fn closed_line(&self) -> Option<run::DeadEnd> {
        let words = self.words.len();
        let free = |column: &Column, word: usize| {
            let safe = self.lines.safe(column.x as usize, self.words[word]);
            self.allowed[column.slot as usize * words + word] & safe
        };
        let is_closed = |column: &&Column| (0..words).all(|word| free(column, word) == 0);
        if let Some(x) = self.open.iter().filter(is_closed).map(|column| column.x).min() {
            return Some(run::DeadEnd::Column(x));
        }
        let closed_row = (0..words).find_map(|word| {
            let met = self.open.iter().fold(0, |met, column| met | free(column, word));
            self.rows_of(word, self.lines.rows[self.words[word]] & !met).next()
        });
        closed_row.map(|row| run::DeadEnd::Row(row.y))
    }

    /// Places a queen on the last free square of any row or column, until none has just one.
    pub(super) fn propagate(&mut self, mut placed: impl FnMut(Square)) -> Result<(), DeadEnd> {
        loop {
            let open = self.open.len();
            // The constant lets the compiler drop every loop over words up to N = 64.
            match self.words.len() {
                1 => self.scan_columns(1, &mut placed)?,
                words => self.scan_columns(words, &mut placed)?,
            }
            self.fill_forced_rows(&mut placed)?;
            if self.open.len() == open {
                return Ok(());
            }
        }
    }

    /// Works out the free squares of each open column, and fills a column that has only one.
    #[inline(always)]
    fn scan_columns(
        &mut self,
        words: usize,
        placed: &mut impl FnMut(Square),
    ) -> Result<(), DeadEnd> {
        self.met[..words].fill([0; 2]);
        let mut position = 0;
        while let Some(&column) = self.open.get(position) {
            let start = column.slot as usize * words;
            let allowed = &self.allowed[start..start + words];
            let free = &mut self.free[start..start + words];
            let (mut any, mut several) = (0, 0);
            for (word, [once, twice]) in self.met[..words].iter_mut().enumerate() {
                let mask = allowed[word] & self.lines.safe(column.x as usize, self.words[word]);
                free[word] = mask;
                *twice |= *once & mask;
                *once |= mask;
                // The first bit of the column is left out, so any that remains is a second.
                several |= mask & mask.wrapping_sub(u64::from(any == 0));
                any |= mask;
            }
            if several != 0 {
                position += 1;
            } else {
                let row = self.free_rows(column).next().ok_or(DeadEnd)?;
                placed(self.place_in(position, row));
            }
        }
        Ok(())
    }

    /// Fills each open row in which the scan met a single free square.
    fn fill_forced_rows(&mut self, placed: &mut impl FnMut(Square)) -> Result<(), DeadEnd> {
        let mut words = self.words.iter().zip(&self.met);
        if words.any(|(&word, [once, _])| self.lines.rows[word] & !once != 0) {
            return Err(DeadEnd);
        }
        for index in 0..self.words.len() {
            let word = self.words[index];
            for row in self.rows_of(index, self.lines.rows[word] & !self.met[index][1]) {
                let holds_row =
                    |&column: &Column| bits::contains(self.free(column), row.slot as usize);
                // A queen placed since the scan may have taken the column, or attack the square.
                let position = self.open.iter().position(holds_row).ok_or(DeadEnd)?;
                if self.lines.safe(self.open[position].x as usize, word) >> (row.y % 64) & 1 == 0 {
                    return Err(DeadEnd);
                }
                placed(self.place_in(position, row));
            }
        }
        Ok(())
    }
}
