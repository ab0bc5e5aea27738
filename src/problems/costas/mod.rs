//! Costas arrays (CSPLib 076): one mark in each row and column, and no two pairs of marks the same
//! vector apart. An ordering gives the row of each column's mark.
//!
//! Two equal vectors are opposite sides of a parallelogram, whose diagonals have one midpoint. So
//! the cost counts the midpoints that repeat, which meets each parallelogram once and not twice.
//! A mark counts as a pair with itself, since three marks evenly spaced on a line are a fault too.
//!
//! ```text
//!   . B . .
//!   . . . D      B - A = D - C, and so A + D = B + C
//!   A . . .
//!   . . C .
//! ```

mod swaps;

use std::collections::HashMap;
use std::error::Error;

use qsolve::model::{Effort, Kind, Model, Move, MoveKind};
use swaps::{CostsAfter, Swaps};

/// The sum of two rows then picks one of 128 bits. Nobody knows an array of order 32 or 33.
const LARGEST_N: usize = 64;
const MOST_FAULTS: usize = 10;

pub(crate) struct Costas {
    n: usize,
    swaps: Swaps,
}

impl Costas {
    pub(crate) const KIND: Kind<Self> = Kind::of_size(
        "costas",
        "Puts a mark in each of N rows and columns so that all vectors between marks differ",
        Self::new,
    )
    .shown(show);

    pub(super) fn new(n: usize) -> Result<Self, Box<dyn Error>> {
        if !(1..=LARGEST_N).contains(&n) {
            return Err(format!("the order must be from 1 to {LARGEST_N}, not {n}").into());
        }
        Ok(Self { n, swaps: Swaps::new(n) })
    }
}

impl Model for Costas {
    type Cost = u32;
    type State = CostsAfter;

    const STRATEGY: &str = "tabu:tenure=4,scope=all,sample=all";

    fn size(&self) -> usize {
        self.n
    }

    fn cost(&self, rows: &[u32]) -> u32 {
        let mut repeats = 0;
        for span in spans(rows) {
            let mut seen = 0_u128;
            for sum in sums_from_the_ends(span) {
                repeats += (seen >> sum & 1) as u32;
                seen |= 1 << sum;
            }
        }
        repeats
    }

    fn target(&self) -> Option<u32> {
        Some(0)
    }

    fn is_known_solvable(&self) -> bool {
        self.n < 32
    }

    fn build(&self, rows: &[u32]) -> CostsAfter {
        let mut costs = self.swaps.room_for_costs();
        self.swaps.evaluate(rows, &mut costs);
        costs
    }

    #[inline]
    fn delta(&self, costs: &CostsAfter, _: &[u32], change: Move) -> Option<f64> {
        let (a, b) = change.ends();
        Some(f64::from(costs.swapping(a, b)) - f64::from(costs.staying()))
    }

    #[inline]
    fn scan(
        &self,
        costs: &mut CostsAfter,
        _: &[u32],
        _: MoveKind,
        column: Option<usize>,
        mut offer: impl FnMut(Move, f64) -> f64,
    ) -> bool {
        if column.is_some() {
            return false;
        }
        let now = f64::from(costs.staying());
        self.swaps.offer_lowest(costs, |a, b, cost| {
            (now + offer(Move::Swap(a, b), f64::from(cost) - now)) as u16
        });
        true
    }

    fn update(&self, costs: &mut CostsAfter, rows: &[u32], _: Move) {
        self.swaps.evaluate(rows, costs);
    }

    /// How many of the pairs that this mark is in share their midpoint with another.
    fn error(&self, _: &CostsAfter, rows: &[u32], column: usize) -> f64 {
        let shares_midpoint = |&other: &usize| {
            let sum = rows[column] + rows[other];
            sums_from_the_ends(span(rows, column + other)).filter(|&it| it == sum).count() > 1
        };
        (0..self.n).filter(shares_midpoint).count() as f64
    }

    #[inline]
    fn effort(&self) -> Effort {
        let area = (self.n * self.n) as u64;
        let all_swaps = 3 + area * area / 1500;
        Effort {
            cost: Some(1 + area / 50),
            build: all_swaps,
            update: all_swaps,
            error: 1 + area / 100,
            propose: 0,
            scanned_moves: 16,
        }
    }

    fn faults(&self, rows: &[u32]) -> Vec<String> {
        let (mut faults, mut first_with) = (Vec::new(), HashMap::new());
        for right in 0..rows.len() {
            for left in 0..right {
                let vector = (right - left, i64::from(rows[right]) - i64::from(rows[left]));
                let (a, b) = *first_with.entry(vector).or_insert((left, right));
                if (a, b) != (left, right) && faults.len() < MOST_FAULTS {
                    faults.push(format!(
                        "the marks in columns {a} and {b} are {vector:?} apart, \
                         as are those in {left} and {right}"
                    ));
                }
            }
        }
        faults
    }
}

/// The widest run of columns whose first and last add up to `total`. The pairs that have their
/// midpoint in the middle of it are its ends, their inner neighbours, and so on.
#[inline(always)]
fn span<T>(rows: &[T], total: usize) -> &[T] {
    let last = total.min(rows.len() - 1);
    &rows[total - last..=last]
}

/// Every span that holds two pairs or more.
#[inline(always)]
fn spans<T>(rows: &[T]) -> impl Iterator<Item = &[T]> {
    (2..(2 * rows.len()).saturating_sub(3)).map(|total| span(rows, total))
}

#[inline]
fn sums_from_the_ends(span: &[u32]) -> impl Iterator<Item = u32> {
    (0..span.len().div_ceil(2)).map(|nth| span[nth] + span[span.len() - 1 - nth])
}

/// The array, with row 0 at the top, and below it each column's row.
fn show(_: &Costas, rows: &[u32]) -> String {
    let line = |row: u32| {
        rows.iter()
            .map(|&marked| if marked == row { "X" } else { "." })
            .collect::<Vec<_>>()
            .join(" ")
    };
    let grid: Vec<_> = (0..rows.len() as u32).map(line).collect();
    let list: Vec<_> = rows.iter().map(u32::to_string).collect();
    format!("{}\n\n{}", grid.join("\n"), list.join(" "))
}
