//! Which square to try next.
//!
//! The search branches on a row or column with the fewest free squares. On a tight board many
//! lines tie, and the choice among them decides the size of the tree, so there each square is
//! weighed by the harm that its queen would do to other short lines.

use super::partial::{Column, PartialBoard, Row, Square};
use crate::queens::bits;
use crate::run::seeds::Random;

/// A board with more free squares than this for each open column is too roomy to be worth weighing.
const ROOMY: usize = 12;

/// The harm in taking one square from a line of so many, in 256ths of a halving of the search
/// below it: 165 * (2 / squares)^2.5, fitted on boards with blocked squares.
const HARM: [u32; 12] = [0, 0, 165, 60, 29, 17, 11, 7, 5, 4, 3, 2];

/// Up to this many diagonals are cleared faster all together than square by square.
const CLEARED_AT_ONCE: usize = 1024;

/// A row or a column.
#[derive(Clone, Copy, Default)]
struct Line {
    squares: u32,
    /// What a queen on this line does to the lines that cross it.
    harm: u32,
    /// The estimated size of the tree if the search branches here.
    tree: f32,
}

#[derive(Clone, Copy)]
struct Candidate {
    square: Square,
    harm: u32,
}

/// Scratch space, kept so that a choice does not allocate.
#[derive(Clone)]
pub(super) struct Chooser {
    candidates: Vec<Candidate>,
    /// By slot.
    columns: Vec<Line>,
    rows: Vec<Line>,
    /// The harm in losing the free squares of each diagonal.
    diagonals: Vec<u32>,
}

/// Numbers the two diagonals through a square, below 4N. On a torus those N apart are one.
#[inline(always)]
fn diagonals_through(square: Square, board: &PartialBoard) -> [usize; 2] {
    let (n, x, y) = (board.n(), square.column.x as usize, square.row.y as usize);
    let wrapped = |line: usize| if board.is_toroidal() && line >= n { line - n } else { line };
    [wrapped(n - x + y), 2 * n + wrapped(x + y)]
}

impl Chooser {
    pub(super) fn new(board: &PartialBoard) -> Self {
        Self {
            candidates: Vec::new(),
            columns: vec![Line::default(); board.open_columns().len()],
            rows: vec![Line::default(); board.row_slots()],
            diagonals: vec![0; 4 * board.n()],
        }
    }

    /// The board has been propagated and has an open column.
    pub(super) fn choose(&mut self, board: &PartialBoard, random: &mut Random) -> Square {
        if !self.gather(board) {
            return random_square_of_shortest_line(board, random);
        }
        let longest = self.fewest_squares() + 1;
        self.add_up_harm(board, longest);
        self.weigh_candidates(board);
        self.best_candidate(longest)
    }

    /// Lists the free squares and counts those of each line. Gives up on a roomy board.
    fn gather(&mut self, board: &PartialBoard) -> bool {
        let open = board.open_columns();
        // Half the squares of a small board count as roomy, so that its seeds differ too.
        let limit = open.len() * ROOMY.min(open.len() / 2);
        self.candidates.clear();
        self.columns.fill(Line::default());
        self.rows.fill(Line::default());
        for &column in open {
            let before = self.candidates.len();
            for (word, &mask) in board.free(column).iter().enumerate() {
                for row in board.rows_of(word, mask) {
                    self.rows[row.slot as usize].squares += 1;
                    self.candidates.push(Candidate { square: Square { column, row }, harm: 0 });
                }
            }
            self.columns[column.slot as usize].squares = (self.candidates.len() - before) as u32;
            if self.candidates.len() > limit {
                return false;
            }
        }
        true
    }

    fn fewest_squares(&self) -> u32 {
        // A filled line has no squares, and wraps round to the largest number.
        let fewest = |lines: &[Line]| {
            lines.iter().fold(u32::MAX, |least, line| least.min(line.squares.wrapping_sub(1)))
        };
        fewest(&self.columns).min(fewest(&self.rows)) + 1
    }

    /// Sums along every line the harm in losing its squares, and keeps as candidates only the
    /// squares of lines that have at most `longest`.
    fn add_up_harm(&mut self, board: &PartialBoard, longest: u32) {
        let harm = |line: &Line| HARM[(line.squares as usize).min(HARM.len() - 1)];
        self.clear_diagonals(board);
        let mut kept = 0;
        for index in 0..self.candidates.len() {
            let square = self.candidates[index].square;
            let column = &mut self.columns[square.column.slot as usize];
            let row = &mut self.rows[square.row.slot as usize];
            let (to_column, to_row) = (harm(column), harm(row));
            column.harm += to_row;
            row.harm += to_column;
            for diagonal in diagonals_through(square, board) {
                self.diagonals[diagonal] += to_column + to_row;
            }
            self.candidates[kept] = Candidate { square, harm: to_column + to_row };
            kept += usize::from(column.squares.min(row.squares) <= longest);
        }
        self.candidates.truncate(kept);
    }

    /// On a large board that is nearly full, only the few diagonals that will be used are cleared.
    fn clear_diagonals(&mut self, board: &PartialBoard) {
        if self.diagonals.len() <= CLEARED_AT_ONCE {
            return self.diagonals.fill(0);
        }
        for candidate in &self.candidates {
            for diagonal in diagonals_through(candidate.square, board) {
                self.diagonals[diagonal] = 0;
            }
        }
    }

    /// Turns each candidate's harm from that in losing its square into that done by its queen.
    fn weigh_candidates(&mut self, board: &PartialBoard) {
        for candidate in &mut self.candidates {
            let column = &mut self.columns[candidate.square.column.slot as usize];
            let row = &mut self.rows[candidate.square.row.slot as usize];
            let [falling, rising] = diagonals_through(candidate.square, board);
            let on_lines =
                column.harm + row.harm + self.diagonals[rising] + self.diagonals[falling];
            // The four sums count the queen's own square three times.
            candidate.harm = on_lines - 3 * candidate.harm;
            column.tree += tree_after(candidate.harm);
            row.tree += tree_after(candidate.harm);
        }
    }

    /// The least harmful square of the line that promises the smallest tree.
    fn best_candidate(&self, longest: u32) -> Square {
        // Positive floats sort as their bits do.
        let tree =
            |line: &Line| if line.squares <= longest { line.tree.to_bits() } else { u32::MAX };
        let best = self.candidates.iter().min_by_key(|Candidate { square, harm }| {
            let column = tree(&self.columns[square.column.slot as usize]);
            u64::from(column.min(tree(&self.rows[square.row.slot as usize]))) << 32
                | u64::from(*harm)
        });
        best.expect("the shortest line has a square").square
    }
}

/// Roughly 2^(-harm / 256), written straight into a float's bits: the same on every platform.
fn tree_after(harm: u32) -> f32 {
    f32::from_bits(1f32.to_bits() - (harm.min(100 * 256) << 15))
}

fn random_square_of_shortest_line(board: &PartialBoard, random: &mut Random) -> Square {
    let open = board.open_columns();
    let count = |column: Column| -> usize {
        board.free(column).iter().map(|mask| mask.count_ones() as usize).sum()
    };
    let counted = open.iter().map(|&column| (count(column), column));
    let (squares, column) = counted.min_by_key(|&(squares, _)| squares).expect("a column is open");

    // Rows lie across the masks and are costly to count, so only a really short one is looked for.
    let short = squares.min(ROOMY);
    let columns_of = |row: Row| {
        open.iter().filter(move |&&column| bits::contains(board.free(column), row.slot as usize))
    };
    let counted = board.open_rows().map(|row| (columns_of(row).take(short).count(), row));
    let chosen =
        match counted.min_by_key(|&(squares, _)| squares).filter(|&(squares, _)| squares < short) {
            Some((squares, row)) => {
                columns_of(row).nth(random.below(squares)).map(|&column| (column, row))
            }
            None => board.free_rows(column).nth(random.below(squares)).map(|row| (column, row)),
        };
    let (column, row) = chosen.expect("the line has that many squares");
    Square { column, row }
}
