//! Magic squares (CSPLib 019): the numbers from 1 to N^2, with one sum in every row, every column
//! and both diagonals.
//!
//! An ordering lists the cells row by row, and counts from 0. The cost is how far all those lines
//! are from the sum. A swap changes at most eight of them, so its delta takes constant time.

mod grid;

use std::error::Error;

use qsolve::Failure;
use qsolve::model::{Effort, Kind, Meter, Model, Move, Random};

/// No cost exceeds the side to the fourth power, which up to here an `f64` holds exactly.
const LONGEST_SIDE: usize = 5000;
const CELLS_BETWEEN_POLLS: usize = 1 << 18;
const MOST_FAULTS: usize = 10;

pub(crate) struct MagicSquare {
    side: usize,
}

#[derive(Clone)]
pub(crate) struct Sums {
    /// How far each line is above the magic sum: the rows, the columns, then the two diagonals.
    excess: Vec<i64>,
    /// Where each number stands.
    cell_of: Vec<u32>,
}

impl MagicSquare {
    pub(crate) const KIND: Kind<Self> = Kind::of_size(
        "magic-square",
        "Fills a square of side N with 1 to N^2 so that rows, columns and diagonals have one sum",
        Self::new,
    )
    .shown(grid::show)
    // A square of numbers needs no reader of its own.
    .saved_as("grid", grid::write, |_, _| Ok(None));

    pub(super) fn new(side: usize) -> Result<Self, Box<dyn Error>> {
        if !(1..=LONGEST_SIDE).contains(&side) {
            return Err(format!("the side must be from 1 to {LONGEST_SIDE}, not {side}").into());
        }
        Ok(Self { side })
    }

    /// A cell's row, its column, and each diagonal that it is on.
    #[inline(always)]
    fn lines_through(&self, cell: usize) -> [Option<usize>; 4] {
        let side = self.side;
        let (row, column) = (cell / side, cell % side);
        let falling = (row == column).then_some(2 * side);
        let rising = (row + column == side - 1).then_some(2 * side + 1);
        [Some(row), Some(side + column), falling, rising]
    }

    #[inline(always)]
    fn nth_cell_of(&self, line: usize, nth: usize) -> usize {
        let side = self.side;
        let (row, column) = match line {
            _ if line < side => (line, nth),
            _ if line < 2 * side => (nth, line - side),
            _ if line == 2 * side => (nth, nth),
            _ => (nth, side - 1 - nth),
        };
        row * side + column
    }

    /// [`Sums::excess`].
    fn excess(&self, square: &[u32]) -> Vec<i64> {
        let side = self.side;
        let magic_sum = side as i64 * (square.len() as i64 - 1) / 2;
        let mut excess = vec![-magic_sum; 2 * side + 2];
        for (row, numbers) in square.chunks(side).enumerate() {
            excess[row] += numbers.iter().map(|&number| i64::from(number)).sum::<i64>();
            for (of_column, &number) in excess[side..].iter_mut().zip(numbers) {
                *of_column += i64::from(number);
            }
            excess[2 * side] += i64::from(numbers[row]);
            excess[2 * side + 1] += i64::from(numbers[side - 1 - row]);
        }
        excess
    }

    fn add(&self, sums: &mut Sums, cell: usize, amount: i64) {
        for line in self.lines_through(cell).into_iter().flatten() {
            sums.excess[line] += amount;
        }
    }
}

impl Sums {
    /// Notes where the numbers from the cell `first` on stand.
    fn locate(&mut self, first: usize, numbers: &[u32]) {
        for (cell, &number) in (first..).zip(numbers) {
            self.cell_of[number as usize] = cell as u32;
        }
    }
}

impl Model for MagicSquare {
    type Cost = i64;
    type State = Sums;

    const STRATEGY: &str = "min-conflicts:sample=8";

    fn size(&self) -> usize {
        self.side * self.side
    }

    fn cost(&self, square: &[u32]) -> i64 {
        self.excess(square).iter().map(|excess| excess.abs()).sum()
    }

    fn target(&self) -> Option<i64> {
        Some(0)
    }

    fn is_known_solvable(&self) -> bool {
        true
    }

    fn build(&self, square: &[u32]) -> Sums {
        let mut sums = Sums { excess: self.excess(square), cell_of: vec![0; square.len()] };
        sums.locate(0, square);
        sums
    }

    fn try_build(&self, square: &[u32], meter: &mut Meter) -> Result<Sums, Failure> {
        let mut sums = Sums { excess: self.excess(square), cell_of: vec![0; square.len()] };
        for (index, numbers) in square.chunks(CELLS_BETWEEN_POLLS).enumerate() {
            if index > 0 {
                meter.spend(0)?;
            }
            sums.locate(index * CELLS_BETWEEN_POLLS, numbers);
        }
        Ok(sums)
    }

    #[inline]
    fn delta(&self, sums: &Sums, square: &[u32], change: Move) -> Option<f64> {
        let (a, b) = change.ends();
        let gain = i64::from(square[b]) - i64::from(square[a]);
        let rise = |line: Option<usize>, gain: i64| {
            line.map_or(0, |line| (sums.excess[line] + gain).abs() - sums.excess[line].abs())
        };
        let mut delta = 0;
        for (of_a, of_b) in self.lines_through(a).into_iter().zip(self.lines_through(b)) {
            // A line through both cells keeps its sum.
            if of_a != of_b {
                delta += rise(of_a, gain) + rise(of_b, -gain);
            }
        }
        Some(delta as f64)
    }

    fn update(&self, sums: &mut Sums, square: &[u32], change: Move) {
        let (a, b) = change.ends();
        for (cell, other) in [(a, b), (b, a)] {
            sums.cell_of[square[cell] as usize] = cell as u32;
            self.add(sums, cell, i64::from(square[cell]) - i64::from(square[other]));
        }
    }

    #[inline]
    fn error(&self, sums: &Sums, _: &[u32], cell: usize) -> f64 {
        let lines = self.lines_through(cell).into_iter().flatten();
        lines.map(|line| sums.excess[line].abs()).sum::<i64>() as f64
    }

    /// Takes any cell of the worst line through the drawn one, and swaps in a number that brings
    /// that line closer. Near the end a random partner would hardly ever do so.
    #[inline(always)]
    fn propose(&self, sums: &Sums, square: &[u32], drawn: Move, random: &mut Random) -> Move {
        let lines = self.lines_through(drawn.ends().0).into_iter().flatten();
        let Some(line) = lines.max_by_key(|&line| sums.excess[line].abs()) else { return drawn };
        let cell = self.nth_cell_of(line, random.below(self.side));
        let number = i64::from(square[cell]);
        let ideal = (number - sums.excess[line]).clamp(0, square.len() as i64 - 1);
        if ideal == number {
            return drawn;
        }
        let gap = (ideal - number).abs();
        let step = if random.chance(0.5) { gap } else { 1 + random.below(gap as usize) as i64 };
        let closer = if ideal > number { number + step } else { number - step };
        Move::Swap(cell, sums.cell_of[closer as usize] as usize)
    }

    fn faults(&self, square: &[u32]) -> Vec<String> {
        let n = self.side;
        let wanted = (1..=square.len() as u64).sum::<u64>() / n as u64;
        let rows = (0..n).map(|row| (format!("row {}", row + 1), row * n, 1));
        let columns = (0..n).map(|column| (format!("column {}", column + 1), column, n));
        let diagonals = [
            ("the diagonal from the top left".to_owned(), 0, n + 1),
            ("the diagonal from the top right".to_owned(), n - 1, n - 1),
        ];
        let faults = rows.chain(columns).chain(diagonals).filter_map(|(name, first, stride)| {
            let sum: u64 = (0..n).map(|nth| u64::from(square[first + nth * stride]) + 1).sum();
            (sum != wanted).then(|| format!("{name} adds up to {sum}, not {wanted}"))
        });
        faults.take(MOST_FAULTS).collect()
    }

    fn obstacle(&self) -> Option<String> {
        let reason = "a row and a column share a cell, so their other cells would need one number";
        (self.side == 2).then(|| reason.to_owned())
    }

    #[inline]
    fn effort(&self) -> Effort {
        let cells = self.size() as u64;
        Effort { cost: Some(2 + cells / 40), build: cells / 8, update: 2, ..Effort::default() }
    }

    fn state_bytes(&self) -> u64 {
        4 * self.size() as u64
    }
}
