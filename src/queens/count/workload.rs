//! A count as a numbered list of units of work, whose results add up in any order.

use std::ops::Range;

use fearless_simd::Level;
use num_integer::gcd;

use super::Halt;
use super::halves::Halves;
use super::job::Job;
use super::squares::{OpenSquares, low_bits};
use super::tree::{Rotation, Tree};
use crate::Result;
use crate::queens::Queens;
use crate::run::Shard;

/// Units differ in size, so a shard needs many of them to come out even.
const UNITS_A_SHARD: u64 = 200;

pub(crate) struct Workload {
    pub(super) job: Job,
    /// Each search, with the times that its solutions count.
    parts: Vec<(Part, u64)>,
    units: u64,
    /// Coprime to `units`, so that its multiples reach each unit once.
    stride: u64,
    pub(super) shard: Shard,
}

enum Part {
    Halves(Halves),
    Tree(Box<Tree>),
}

impl Workload {
    pub(crate) fn new(queens: &Queens, fundamental: bool, shard: Shard) -> Result<Self> {
        Self::with_kernel(queens, fundamental, shard, Level::new())
    }

    pub(super) fn with_kernel(
        queens: &Queens,
        fundamental: bool,
        shard: Shard,
        level: Level,
    ) -> Result<Self> {
        let (job, board) = Job::new(queens, fundamental)?;
        let least_units = UNITS_A_SHARD * (shard.count - 1);
        let mut parts = vec![all_solutions(board, job.toroidal, least_units, level)];
        if fundamental {
            // The terms of Burnside's lemma; a quarter turn is made either way.
            for (rotation, times) in [(Rotation::Half, 1), (Rotation::Quarter, 2)] {
                parts.push((Part::tree(Tree::new(board, job.toroidal, rotation)), times));
            }
        }
        let units = parts.iter().map(|(part, _)| part.units()).sum();
        Ok(Self { job, parts, units, stride: stride(units), shard })
    }

    /// The positions that make up the shard.
    pub(super) fn positions(&self) -> Range<u64> {
        let Shard { index, count } = self.shard;
        let boundary =
            |index| (u128::from(self.units) * u128::from(index) / u128::from(count)) as u64;
        boundary(index)..boundary(index + 1)
    }

    /// The bytes that one thread may hold.
    pub(super) fn memory(&self) -> u64 {
        match &self.parts[0].0 {
            Part::Halves(halves) => halves.memory(),
            Part::Tree(_) => 0,
        }
    }

    /// What the unit at `position` adds to the sum. The number means nothing once `halt` is true.
    ///
    /// Neighbouring positions are far apart in the search, so that any run of them is a fair
    /// sample: shards are even, and the time left is known early.
    pub(super) fn count(&self, position: u64, halt: Halt) -> u128 {
        let mut unit =
            (u128::from(position) * u128::from(self.stride) % u128::from(self.units)) as u64;
        for (part, times) in &self.parts {
            if unit < part.units() {
                return u128::from(part.count(unit, halt)) * u128::from(*times);
            }
            unit -= part.units();
        }
        unreachable!("the parts hold all the units")
    }
}

impl Part {
    fn tree(tree: Tree) -> Self {
        Self::Tree(Box::new(tree))
    }

    fn units(&self) -> u64 {
        match self {
            Self::Halves(halves) => halves.units(),
            Self::Tree(tree) => tree.units,
        }
    }

    fn count(&self, unit: u64, halt: Halt) -> u64 {
        match self {
            Self::Halves(halves) => halves.count(unit, halt),
            Self::Tree(tree) => tree.count(unit, halt),
        }
    }
}

fn all_solutions(
    mut board: OpenSquares,
    toroidal: bool,
    least_units: u64,
    level: Level,
) -> (Part, u64) {
    let n = board.n;
    let is_constrained = board != OpenSquares::new(n);
    // A large board has so many units that even empty ones would never end.
    if is_constrained && n > 16 {
        let mut tree = Tree::new(board, toroidal, Rotation::Full);
        if tree.is_tiny() {
            tree.units = 1;
            return (Part::tree(tree), 1);
        }
    }
    // Halves try every set of columns, which is wasted where few squares are open.
    if !toroidal && n >= 4 && 3 * board.count() >= 2 * n * n {
        return (Part::Halves(Halves::new(board, level).divided(least_units)), 1);
    }
    let mut times = 1;
    if toroidal && n > 1 && !is_constrained {
        // A solution on a torus can be rolled until its first queen is in row 0, and then turned
        // upside down about that row.
        board.open[0] = 1;
        board.open[1] = low_bits(n / 2 + 1);
        times = 2 * n as u64;
    }
    let mut tree = Tree::new(board, toroidal, Rotation::Full);
    tree.units = tree.units.max(least_units);
    (Part::tree(tree), times)
}

/// Near the golden section of `units`, whose multiples spread most evenly.
fn stride(units: u64) -> u64 {
    let golden = ((u128::from(units) * 0x9e37_79b9_7f4a_7c15) >> 64) as u64;
    (golden..).find(|&stride| gcd(stride, units) == 1).expect("units + 1 is coprime to units")
}
