//! Counts the rows and diagonals that hold a queen, in one pass over any number of threads.
//!
//! The rows are cut into stripes, and the columns into bands of the same width. Within a band,
//! stripes two apart share no line. So all even stripes mark their queens at once, each in its own
//! slices of the bit sets, and then all odd ones.

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use crate::Result;
use crate::machine::{each_in_parallel, memory, prefetch};

/// A smaller board is checked before threads would wake up. No stripe is lower, either.
pub(super) const PARALLEL_FROM: usize = 1 << 15;
const STRIPES_A_THREAD: usize = 2;
const MOST_STRIPES: usize = 128;
const RUN: usize = 64;
/// Within so many rows, the queens of a run stand close.
const CLOSE: u32 = 1 << 14;
/// The lines of queens are fetched this many runs before they are marked.
const RUNS_AHEAD: usize = 16;

/// The lowest and the highest row in each run of columns. Neighbouring queens tend to stand close,
/// so a stripe takes most runs whole, or not at all.
pub(super) struct Runs(Vec<[u32; 2]>);

impl Runs {
    pub(super) fn of(rows: &[u32]) -> Self {
        let mut runs = vec![[0; 2]; rows.len().div_ceil(RUN)];
        let span = |(runs, rows): (&mut [[u32; 2]], &[u32])| {
            dispatch!(Level::new(), _ => for (span, run) in runs.iter_mut().zip(rows.chunks(RUN)) {
                *span = run.first_chunk::<RUN>().map_or_else(|| extremes(run), |whole| extremes(whole));
            });
        };
        if rows.len() <= PARALLEL_FROM {
            span((&mut runs, rows));
        } else {
            runs.par_chunks_mut(PARALLEL_FROM / RUN)
                .zip(rows.par_chunks(PARALLEL_FROM))
                .for_each(span);
        }
        Self(runs)
    }

    pub(super) fn highest_row(&self) -> u32 {
        self.0.iter().fold(0, |highest, &[_, high]| highest.max(high))
    }
}

#[inline(always)]
fn extremes(run: &[u32]) -> [u32; 2] {
    [run.iter().copied().fold(u32::MAX, u32::min), run.iter().copied().fold(0, u32::max)]
}

/// How many rising diagonals, falling ones and rows hold a queen. Each number is that of the queens
/// only if no two share such a line. All rows must be on the board.
pub(super) fn lines_taken(rows: &[u32], runs: &Runs, is_toroidal: bool) -> Result<[usize; 3]> {
    let (n, threads) = (rows.len(), rayon::current_num_threads());
    let wanted = if threads == 1 { 1 } else { (STRIPES_A_THREAD * threads).min(MOST_STRIPES) };
    // In words of 64 lines. The board is taken to be a whole number of stripes.
    let height = n.div_ceil(64).div_ceil(wanted.min(n.div_ceil(PARALLEL_FROM)));
    let stripes = n.div_ceil(64 * height);
    let words = stripes * height;
    let (mut rising, mut falling) =
        (memory::zeros::<u64>(2 * words)?, memory::zeros::<u64>(2 * words)?);
    let mut taken_rows = memory::zeros::<u64>(words)?;
    for (band, columns) in rows.chunks(64 * height).enumerate() {
        for parity in 0..stripes.min(2) {
            let risings = rising[(band + parity) * height..].chunks_mut(2 * height);
            let fallings = falling[(stripes - 1 - band + parity) * height..].chunks_mut(2 * height);
            let own_rows = taken_rows.chunks_mut(height).enumerate().skip(parity).step_by(2);
            let stripe = |((index, rows), (rising, falling))| Stripe {
                top: 64 * height * index,
                rows,
                rising,
                falling,
            };
            let mut marking = Vec::from_iter(own_rows.zip(risings.zip(fallings)).map(stripe));
            each_in_parallel(&mut marking, &|_, stripe| {
                dispatch!(Level::new(), _ => stripe.mark_band(columns, &runs.0[band * height..]));
            });
        }
    }
    let wrap = is_toroidal.then_some(n);
    Ok([count(&rising, wrap), count(&falling, wrap), count(&taken_rows, None)])
}

/// The lines that cross one stripe within one band.
struct Stripe<'s> {
    top: usize,
    rows: &'s mut [u64],
    rising: &'s mut [u64],
    falling: &'s mut [u64],
}

impl Stripe<'_> {
    #[inline(always)]
    fn mark_band(&mut self, columns: &[u32], spans: &[[u32; 2]]) {
        let own = self.top as u64..(self.top + 64 * self.rows.len()) as u64;
        // The runs whose lines have been asked for, each with its queens that are in this stripe.
        let mut fetched = [(0, 0); RUNS_AHEAD];
        let mut turn = 0;
        for (index, (run, &[low, high])) in columns.chunks(RUN).zip(spans).enumerate() {
            if u64::from(high) >= own.start && u64::from(low) < own.end {
                let is_whole = own.contains(&low.into()) && own.contains(&high.into());
                let queens =
                    if is_whole { u64::MAX >> (RUN - run.len()) } else { within(run, &own) };
                self.fetch(columns, RUN * index, queens, high - low);
                let (first, queens) = std::mem::replace(&mut fetched[turn], (RUN * index, queens));
                self.mark(columns, first, queens);
                turn = (turn + 1) % RUNS_AHEAD;
            }
        }
        for (first, queens) in fetched {
            self.mark(columns, first, queens);
        }
    }

    /// Queens that stand close share their cache lines, so a few of them will do.
    #[inline(always)]
    fn fetch(&self, columns: &[u32], first: usize, queens: u64, spread: u32) {
        (0..RUN).step_by(16).for_each(|at| prefetch(columns, first + 4 * RUN + at));
        let fetch_one = |column: usize| {
            let row = columns[column] as usize - self.top;
            prefetch(self.rows, row / 64);
            prefetch(self.rising, (row + column) / 64);
            prefetch(self.falling, (row + 64 * self.rows.len() - column) / 64);
        };
        if queens == u64::MAX && spread < CLOSE {
            (0..RUN).step_by(16).for_each(|at| fetch_one(first + at));
        } else {
            each_one(queens, |at| fetch_one(first + at));
        }
    }

    #[inline(always)]
    fn mark(&mut self, columns: &[u32], first: usize, queens: u64) {
        let (top, words) = (self.top, self.rows.len());
        let rising = &mut self.rising[first / 64..][..=words];
        let falling = &mut self.falling[words - 1 - first / 64..][..=words];
        let rows = &mut *self.rows;
        let mut mark_one = |column: usize, row: u32| {
            let row = row as usize - top;
            set(rows, row);
            set(rising, row + column);
            set(falling, row + 63 - column);
        };
        match columns[first..].first_chunk::<RUN>() {
            Some(run) if queens == u64::MAX => {
                for (eighth, rows) in run.as_chunks::<8>().0.iter().enumerate() {
                    (0..8).for_each(|at| mark_one(8 * eighth + at, rows[at]));
                }
            }
            _ => each_one(queens, |at| mark_one(at, columns[first + at])),
        }
    }
}

#[inline(always)]
fn each_one(mut bits: u64, mut visit: impl FnMut(usize)) {
    while bits != 0 {
        visit(bits.trailing_zeros() as usize);
        bits &= bits - 1;
    }
}

#[inline(always)]
fn set(lines: &mut [u64], line: usize) {
    lines[line / 64] |= 1 << (line % 64);
}

/// A bit for each row of a run that is in the range.
#[inline(always)]
fn within(run: &[u32], rows: &Range<u64>) -> u64 {
    run.iter()
        .enumerate()
        .fold(0, |queens, (at, &row)| queens | u64::from(rows.contains(&row.into())) << at)
}

/// The lines that are marked. On a torus, two that lie `wrap` apart are one.
fn count(lines: &[u64], wrap: Option<usize>) -> usize {
    let ones = |words: &[u64]| dispatch!(Level::new(), _ => words.iter().map(|word| word.count_ones() as usize).sum::<usize>());
    let marked: usize = match lines.len() < PARALLEL_FROM {
        true => ones(lines),
        false => lines.par_chunks(PARALLEL_FROM).map(ones).sum(),
    };
    let Some(n) = wrap else { return marked };
    let word = |index: usize| u128::from(lines.get(index).copied().unwrap_or(0));
    let later =
        |index: usize| ((word(index + n / 64 + 1) << 64 | word(index + n / 64)) >> (n % 64)) as u64;
    marked
        - (0..lines.len())
            .map(|index| (lines[index] & later(index)).count_ones() as usize)
            .sum::<usize>()
}
