//! Boards, moves, and the parity rule that says which boards can reach which.

use std::fmt;

use crate::{Error, Result};

pub(crate) const BLANK: u8 = 0;

/// A rectangle of cells, numbered row by row from the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Shape {
    pub width: usize,
    pub height: usize,
}

impl Shape {
    pub(crate) fn new(width: usize, height: usize) -> Result<Self, String> {
        if [width, height].iter().all(|side| (2..=16).contains(side)) {
            Ok(Self { width, height })
        } else {
            Err(format!("puzzles are 2x2 to 16x16, and this one is {width}x{height}"))
        }
    }

    pub(crate) fn cells(self) -> usize {
        self.width * self.height
    }

    pub(crate) fn row(self, cell: usize) -> usize {
        cell / self.width
    }

    pub(crate) fn column(self, cell: usize) -> usize {
        cell % self.width
    }

    /// The steps from one cell to another.
    pub(super) fn distance(self, a: usize, b: usize) -> usize {
        self.row(a).abs_diff(self.row(b)) + self.column(a).abs_diff(self.column(b))
    }

    pub(crate) fn step(self, cell: usize, direction: Direction) -> Option<usize> {
        match direction {
            Direction::Up => cell.checked_sub(self.width),
            Direction::Down => (self.row(cell) + 1 < self.height).then_some(cell + self.width),
            Direction::Left => (self.column(cell) > 0).then(|| cell - 1),
            Direction::Right => (self.column(cell) + 1 < self.width).then_some(cell + 1),
        }
    }

    /// The cells beside one, in the order of [`Direction::ALL`].
    pub(super) fn beside(self, cell: usize) -> impl Iterator<Item = usize> {
        Direction::ALL.into_iter().filter_map(move |direction| self.step(cell, direction))
    }

    /// What is [beside](Self::beside) each cell.
    pub(super) fn neighbours(self) -> Vec<Vec<u8>> {
        (0..self.cells()).map(|cell| self.beside(cell).map(|next| next as u8).collect()).collect()
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// Where the blank goes. The tile that slides goes the opposite way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// Towards the first row.
    Up,
    /// Towards the last row.
    Down,
    /// Towards the first column.
    Left,
    /// Towards the last column.
    Right,
}

impl Direction {
    pub(crate) const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    /// The moves that take the blank through these cells.
    pub(super) fn along(cells: impl Iterator<Item = u8> + Clone) -> Vec<Self> {
        let between = |(from, to): (u8, u8)| match i16::from(to) - i16::from(from) {
            -1 => Self::Left,
            1 => Self::Right,
            ..-1 => Self::Up,
            _ => Self::Down,
        };
        cells.clone().zip(cells.skip(1)).map(between).collect()
    }

    /// U, D, L or R.
    pub fn letter(self) -> char {
        ['U', 'D', 'L', 'R'][self as usize]
    }
}

/// A position of a sliding puzzle: each tile once, and the blank.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    shape: Shape,
    tiles: Vec<u8>,
}

impl Board {
    /// A board from its rows, the top one first. Tiles count from 1, and 0 is the blank.
    ///
    /// # Errors
    /// If the rows are no rectangle from 2x2 to 16x16, or do not hold each tile once.
    pub fn from_rows(rows: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Result<Self> {
        let rows: Vec<Vec<u8>> = rows.into_iter().map(|row| row.as_ref().to_vec()).collect();
        let width = rows.first().map_or(0, Vec::len);
        if let Some(index) = rows.iter().position(|row| row.len() != width) {
            let number = index + 1;
            return Err(Error::Malformed(format!("row {number} is not as long as row 1")));
        }
        let shape = Shape::new(width, rows.len()).map_err(Error::Malformed)?;
        let (tiles, last) = (rows.concat(), shape.cells() - 1);
        match (0..=last).find(|&tile| !tiles.contains(&(tile as u8))) {
            None => Ok(Self { shape, tiles }),
            Some(missing) => Err(Error::Malformed(format!(
                "a {shape} board holds each of 0 to {last} once, and this one lacks {missing}"
            ))),
        }
    }

    /// The tiles in order, and then the blank.
    pub(super) fn in_order(shape: Shape) -> Self {
        let cells = shape.cells();
        Self { shape, tiles: (1..=cells).map(|tile| (tile % cells) as u8).collect() }
    }

    /// The caller vouches that `tiles` is a permutation that fills the shape.
    pub(crate) fn new(shape: Shape, tiles: Vec<u8>) -> Self {
        assert_eq!(tiles.len(), shape.cells());
        Self { shape, tiles }
    }

    pub(crate) fn shape(&self) -> Shape {
        self.shape
    }

    /// The tiles row by row, with 0 for the blank.
    pub fn tiles(&self) -> &[u8] {
        &self.tiles
    }

    pub(crate) fn blank(&self) -> usize {
        self.tiles.iter().position(|&tile| tile == BLANK).expect("every board has a blank")
    }

    pub(super) fn cells_by_tile(&self) -> Vec<usize> {
        let mut cells = vec![0; self.tiles.len()];
        for (cell, &tile) in self.tiles.iter().enumerate() {
            cells[usize::from(tile)] = cell;
        }
        cells
    }

    /// A move swaps two cells and takes the blank one step, so the parity of the permutation
    /// between two boards must be that of the distance between their blanks. That is also enough.
    pub(crate) fn can_reach(&self, goal: &Board) -> bool {
        let homes = goal.cells_by_tile();
        let mut bound_for: Vec<_> = self.tiles.iter().map(|&t| homes[usize::from(t)]).collect();
        let mut swaps = 0;
        for cell in 0..bound_for.len() {
            while bound_for[cell] != cell {
                let home = bound_for[cell];
                bound_for.swap(cell, home);
                swaps += 1;
            }
        }
        swaps % 2 == self.shape.distance(self.blank(), goal.blank()) % 2
    }

    /// The board after a move, unless the blank would leave it.
    pub(crate) fn slide(mut self, direction: Direction) -> Option<Self> {
        let blank = self.blank();
        self.tiles.swap(blank, self.shape.step(blank, direction)?);
        Some(self)
    }

    /// The board after these moves, or `None` if the blank would leave it.
    pub fn after(&self, moves: &[Direction]) -> Option<Self> {
        moves.iter().try_fold(self.clone(), |board, &direction| board.slide(direction))
    }
}

/// On one line, as it can be typed back in: `8 6 7/2 5 4/3 0 1`.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (cell, tile) in self.tiles.iter().enumerate() {
            match (cell, self.shape.column(cell)) {
                (0, _) => write!(f, "{tile}")?,
                (_, 0) => write!(f, "/{tile}")?,
                _ => write!(f, " {tile}")?,
            }
        }
        Ok(())
    }
}
