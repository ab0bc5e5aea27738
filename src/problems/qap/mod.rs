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
const LARGEST_COST: f64 = (1_u64 << 53) as f64;

pub(crate) struct Qap {
    a: Matrix,
    b: Matrix,
    /// What each value costs at each place by itself. Usually there is no such term, and no row.
    linear: Matrix,
    level: Level,
    lanes: ByLane<(), (), ()>,
    /// Made for the first search, as verifying an answer needs none.
    weights: OnceLock<AnyWeights>,
}

/// Vectors hold twice as many numbers of 32 bits, so those are used where every delta fits them.
#[derive(Clone)]
pub(crate) enum ByLane<Narrow, Wide, Real> {
    Narrow(Narrow),
    Wide(Wide),
    Real(Real),
}

type AnyWeights = ByLane<Weights<i32>, Weights<i64>, Weights<f64>>;

type Poll<'a> = dyn FnMut() -> Result<(), Stop> + 'a;

/// A square matrix, as its rows.
type Matrix = Vec<Vec<f64>>;

impl Qap {
    pub(crate) const KIND: Kind<Self> = Kind::of_file(
        "qap",
        "Assigns N facilities to N sites at the least flow times distance; reads QAPLIB's files",
        qaplib::read_instance,
    )
    .shown(qaplib::show)
    .saved_as("sln", qaplib::write_solution, qaplib::read_solution);

    pub(crate) fn new(a: Matrix, b: Matrix, linear: Matrix) -> Result<Self, Box<dyn Error>> {
        if !(1..=LARGEST_N).contains(&a.len()) {
            return Err(format!("N is {}, and must be 1 to {LARGEST_N}", a.len()).into());
        }
        let bound = |x, y| magnitudes(x).sum::<f64>() * largest(y);
        let entries = || a.iter().chain(&b).chain(&linear).flatten();
        // With both signs, two costs can lie twice as far apart as either lies from 0.
        let limit = LARGEST_COST / if entries().any(|&entry| entry < 0.0) { 2.0 } else { 1.0 };
        if bound(&a, &b).min(bound(&b, &a)) + a.len() as f64 * largest(&linear) > limit {
            let (power, advice) = (limit.log2(), "scale the matrices down");
            return Err(format!("a cost could pass the limit of 2^{power}; {advice}").into());
        }
        let lanes = match weights::largest_delta(&a, &b, &linear) {
            _ if entries().any(|entry| entry.fract() != 0.0) => ByLane::Real(()),
            delta if delta < i32::MAX.into() => ByLane::Narrow(()),
            _ => ByLane::Wide(()),
        };
        Ok(Self { a, b, linear, level: Level::new(), lanes, weights: OnceLock::new() })
    }

    #[inline]
    fn weights(&self) -> &AnyWeights {
        self.weights.get_or_init(|| match self.lanes {
            ByLane::Narrow(()) => ByLane::Narrow(Weights::new(self)),
            ByLane::Wide(()) => ByLane::Wide(Weights::new(self)),
            ByLane::Real(()) => ByLane::Real(Weights::new(self)),
        })
    }

    /// `poll` is called now and then, and may stop the work.
    fn tables(&self, order: &[u32], poll: &mut Poll) -> Result<<Self as Model>::State, Stop> {
        Ok(match self.weights() {
            ByLane::Narrow(weights) => ByLane::Narrow(Tables::new(weights, order, poll)?),
            ByLane::Wide(weights) => ByLane::Wide(Tables::new(weights, order, poll)?),
            ByLane::Real(weights) => ByLane::Real(Tables::new(weights, order, poll)?),
        })
    }
}

fn magnitudes(matrix: &Matrix) -> impl Iterator<Item = f64> {
    matrix.iter().flatten().map(|entry| entry.abs())
}

fn largest(matrix: &Matrix) -> f64 {
    magnitudes(matrix).fold(0.0, f64::max)
}

/// Runs `$body` with the weights and the tables, whichever numbers they hold.
macro_rules! in_any_lanes {
    ($both:expr, |$weights:ident, $tables:ident| $body:expr) => {
        match $both {
            (ByLane::Narrow($weights), ByLane::Narrow($tables)) => $body,
            (ByLane::Wide($weights), ByLane::Wide($tables)) => $body,
            (ByLane::Real($weights), ByLane::Real($tables)) => $body,
            _ => unreachable!("tables have the numbers of the weights that they were built from"),
        }
    };
}

impl Model for Qap {
    type Cost = f64;
    type State = ByLane<Tables<i32>, Tables<i64>, Tables<f64>>;

    const STRATEGY: &str = "iterated:population=12,directed=0.9,accept=1,sample=all";

    fn size(&self) -> usize {
        self.a.len()
    }

    /// The definition, on the matrices as they were read.
    fn cost(&self, order: &[u32]) -> f64 {
        let row_cost = |(a_row, &value): (&Vec<f64>, &u32)| {
            let b_row = &self.b[value as usize];
            a_row.iter().zip(order).map(|(a, &other)| a * b_row[other as usize]).sum::<f64>()
        };
        let linear = self.linear.iter().zip(order).map(|(row, &value)| row[value as usize]);
        let terms = self.a.iter().zip(order).map(row_cost).chain(linear);
        let sum = terms.fold(0.0, |sum, cost| sum + cost);
        match self.lanes {
            // Without its last digits, a cost does not depend on the order of its terms.
            ByLane::Real(()) => format!("{sum:.12e}").parse().unwrap_or(sum),
            _ => sum,
        }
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
        in_any_lanes!((self.weights(), state), |weights, tables| {
            Some(tables.delta(weights, r, s))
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
        in_any_lanes!((self.weights(), state), |weights, tables| { tables.swap(weights, r, s) });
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
        let width = if matches!(self.lanes, ByLane::Narrow(())) { 4 } else { 8 };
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
        in_any_lanes!((self.weights(), state), |weights, tables| { tables.scan(weights, offer) });
    }
}
