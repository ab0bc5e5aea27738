//! The quadratic assignment problem: given matrices A and B, find the ordering p with the lowest
//! sum of `A[i][j] * B[p[i]][p[j]]`.

mod costs;
mod qaplib;
mod swap_table;
mod tables;
#[cfg(test)]
mod tests;
mod vectors;
mod weights;

use std::error::Error;
use std::sync::OnceLock;

use fearless_simd::Level;
use qsolve::model::{Effort, Kind, Meter, Model, Move, MoveKind};
use qsolve::{Failure, Stop};

use self::tables::Tables;
use self::weights::Weights;

/// A state is built in N^3 steps, which up to here takes about a second at most.
const LARGEST_N: usize = 1000;
/// Costs are compared as `f64`, which holds every whole number up to here.
const LARGEST_COST: u128 = 1 << 53;

pub(crate) struct Qap {
    a: Matrix,
    b: Matrix,
    level: Level,
    /// Whether every delta fits in 32 bits.
    is_narrow: bool,
    /// Made for the first search, as verifying an answer needs none.
    weights: OnceLock<ByWidth<Weights<i32>, Weights<i64>>>,
}

/// Vectors hold twice as many numbers of 32 bits, so those are used where every delta fits them.
#[derive(Clone)]
pub(crate) enum ByWidth<Narrow, Wide> {
    Narrow(Narrow),
    Wide(Wide),
}

type Poll<'a> = dyn FnMut() -> Result<(), Stop> + 'a;

/// A square matrix, as its rows.
type Matrix = Vec<Vec<i64>>;

impl Qap {
    pub(crate) const KIND: Kind<Self> = Kind::of_file(
        "qap",
        "Assigns N facilities to N sites at the least flow times distance; reads QAPLIB's files",
        qaplib::read_instance,
    )
    .shown(qaplib::show)
    .saved_as("sln", qaplib::write_solution, qaplib::read_solution);

    fn new(a: Matrix, b: Matrix, level: Level) -> Result<Self, Box<dyn Error>> {
        let bound = |x, y| magnitudes(x).sum::<u128>().saturating_mul(largest(y));
        // With both signs, two costs can lie twice as far apart as either lies from 0.
        let signs = if a.iter().chain(&b).flatten().any(|&entry| entry < 0) { 2 } else { 1 };
        if bound(&a, &b).min(bound(&b, &a)) > LARGEST_COST / signs {
            let power = (LARGEST_COST / signs).ilog2();
            let advice = "scale the matrices down";
            return Err(format!("a cost could pass the limit of 2^{power}; {advice}").into());
        }
        let is_narrow = weights::largest_delta(&a, &b) < i32::MAX as u128;
        Ok(Self { a, b, level, is_narrow, weights: OnceLock::new() })
    }

    #[inline]
    fn weights(&self) -> &ByWidth<Weights<i32>, Weights<i64>> {
        self.weights.get_or_init(|| match self.is_narrow {
            true => ByWidth::Narrow(Weights::new(&self.a, &self.b, self.level)),
            false => ByWidth::Wide(Weights::new(&self.a, &self.b, self.level)),
        })
    }

    /// `poll` is called now and then, and may stop the work.
    fn tables(&self, order: &[u32], poll: &mut Poll) -> Result<<Self as Model>::State, Stop> {
        Ok(match self.weights() {
            ByWidth::Narrow(weights) => ByWidth::Narrow(Tables::new(weights, order, poll)?),
            ByWidth::Wide(weights) => ByWidth::Wide(Tables::new(weights, order, poll)?),
        })
    }
}

fn magnitudes(matrix: &Matrix) -> impl Iterator<Item = u128> {
    matrix.iter().flatten().map(|entry| entry.unsigned_abs().into())
}

fn largest(matrix: &Matrix) -> u128 {
    magnitudes(matrix).max().unwrap_or(0)
}

/// Runs `$body` with the weights and the tables, whichever width they have.
macro_rules! in_either_width {
    ($both:expr, |$weights:ident, $tables:ident| $body:expr) => {
        match $both {
            (ByWidth::Narrow($weights), ByWidth::Narrow($tables)) => $body,
            (ByWidth::Wide($weights), ByWidth::Wide($tables)) => $body,
            _ => unreachable!("tables have the width of the weights that they were built from"),
        }
    };
}

impl Model for Qap {
    type Cost = i64;
    type State = ByWidth<Tables<i32>, Tables<i64>>;

    const STRATEGY: &str = "iterated:population=12,directed=0.9,accept=1,sample=all";

    fn size(&self) -> usize {
        self.a.len()
    }

    /// The definition, on the matrices as they were read.
    fn cost(&self, order: &[u32]) -> i64 {
        let mut sum = 0;
        for (a_row, &value) in self.a.iter().zip(order) {
            let b_row = &self.b[value as usize];
            sum +=
                a_row.iter().zip(order).map(|(a, &other)| a * b_row[other as usize]).sum::<i64>();
        }
        sum
    }

    fn build(&self, order: &[u32]) -> Self::State {
        self.tables(order, &mut || Ok(())).expect("nothing stops it")
    }

    fn try_build(&self, order: &[u32], meter: &mut Meter) -> Result<Self::State, Failure> {
        Ok(self.tables(order, &mut || meter.spend(0))?)
    }

    #[inline]
    fn delta(&self, state: &Self::State, _: &[u32], swap: Move) -> Option<f64> {
        let (r, s) = swap.ends();
        in_either_width!((self.weights(), state), |weights, tables| {
            Some(tables.delta(weights, r, s) as f64)
        })
    }

    #[inline]
    fn scan(
        &self,
        state: &mut Self::State,
        _: &[u32],
        _: MoveKind,
        place: Option<usize>,
        mut offer: impl FnMut(Move, f64) -> f64,
    ) -> bool {
        // The swaps of one place are not worth a table of all.
        if place.is_none() {
            self.scan_all(state, &mut offer);
        }
        place.is_none()
    }

    fn update(&self, state: &mut Self::State, _: &[u32], swap: Move) {
        let (r, s) = swap.ends();
        in_either_width!((self.weights(), state), |weights, tables| { tables.swap(weights, r, s) });
    }

    #[inline]
    fn effort(&self) -> Effort {
        let n = self.size() as u64;
        Effort {
            cost: Some(2 + n * n / 25),
            build: 8 + n * n * n / 400,
            update: 8 + n * n / 200,
            scanned_moves: 64,
            ..Effort::default()
        }
    }

    fn state_bytes(&self) -> u64 {
        let width = if self.is_narrow { 4 } else { 8 };
        2 * width * (self.size() as u64 + 16).pow(2)
    }
}

impl Qap {
    /// Not generic, so that the vector code is compiled once, and not for each strategy.
    fn scan_all(
        &self,
        state: &mut <Self as Model>::State,
        offer: &mut dyn FnMut(Move, f64) -> f64,
    ) {
        in_either_width!((self.weights(), state), |weights, tables| {
            tables.scan(weights, offer)
        });
    }
}
