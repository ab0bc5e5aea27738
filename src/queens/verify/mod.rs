//! The check that every answer passes. It shares nothing with any search but the instance.

mod lines;

use std::fmt;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use self::lines::{Runs, lines_taken};
use super::naming::Naming;
use super::{Queens, Square};
use crate::machine::memory;
use crate::{Error, Result};

/// How many faults of each kind are named.
pub(super) const FAULTS_NAMED: usize = 5;

/// One reason why a board is not a solution.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// These two queens attack each other.
    Attack(Square, Square),
    /// A queen stands on this blocked square.
    Blocked(Square),
    /// This given square has no queen.
    Missing(Square),
}

impl Fault {
    pub(crate) fn words(self, naming: Naming) -> String {
        let name = |square| naming.square(square);
        match self {
            Self::Attack(a, b) => {
                format!("the queens on {} and {} attack each other", name(a), name(b))
            }
            Self::Blocked(square) => {
                format!("a queen stands on the blocked square {}", name(square))
            }
            Self::Missing(square) => format!("the given queen on {} is missing", name(square)),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.words(Naming::default()))
    }
}

/// What the verifier found.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// Pairs of queens that attack each other. On a torus a pair may share both diagonals, and
    /// then counts twice.
    pub conflicts: u64,
    /// Queens on blocked squares, and given squares without a queen.
    pub violations: u64,
    /// The first few faults.
    pub faults: Vec<Fault>,
}

impl Verdict {
    /// Whether the board is a solution.
    pub fn is_valid(&self) -> bool {
        self.conflicts == 0 && self.violations == 0
    }
}

impl Queens {
    /// Checks a board, given as the row of each column. It is an error if the board has another
    /// size, or a row is off it.
    ///
    /// ```
    /// let queens = qsolve::queens::Queens::new(4)?;
    /// assert!(queens.verify(&[1, 3, 0, 2])?.is_valid());
    /// assert_eq!(queens.verify(&[0, 1, 2, 3])?.conflicts, 6);
    /// # Ok::<(), qsolve::Error>(())
    /// ```
    pub fn verify(&self, rows: &[u32]) -> Result<Verdict> {
        let Attacks { count, first } = self.attacks(rows, FAULTS_NAMED)?;
        let attacks = first.into_iter().take(FAULTS_NAMED).map(|(a, b)| Fault::Attack(a, b));
        let broken = self.broken_constraints(rows);
        Ok(Verdict {
            conflicts: count,
            violations: broken.clone().count() as u64,
            faults: attacks.chain(broken.take(FAULTS_NAMED)).collect(),
        })
    }

    /// The conflicts and violations of a [verdict](Self::verify), without the work of naming any.
    pub(super) fn count_faults(&self, rows: &[u32]) -> Result<u64> {
        Ok(self.attacks(rows, 0)?.count + self.broken_constraints(rows).count() as u64)
    }

    /// The attacks along both kinds of diagonal and along rows, with the first `named` of each.
    fn attacks(&self, rows: &[u32], named: usize) -> Result<Attacks> {
        let (n, runs) = (self.n(), self.runs(rows)?);
        let taken = lines_taken(rows, &runs, self.is_toroidal())?;
        if taken == [n; 3] {
            return Ok(Attacks::default());
        }
        let wrapped = move |line: usize| if line >= n { line - n } else { line };
        let check = |direction: usize| match (direction, self.is_toroidal()) {
            _ if taken[direction] == n => Ok(Attacks::default()),
            (0, false) => attacks_along(rows, 2 * n, named, |column, row| row + column),
            (1, false) => attacks_along(rows, 2 * n, named, move |column, row| row + n - column),
            (0, true) => attacks_along(rows, n, named, move |column, row| wrapped(row + column)),
            (1, true) => {
                attacks_along(rows, n, named, move |column, row| wrapped(row + n - column))
            }
            _ => attacks_along(rows, n, named, |_, row| row),
        };
        let directions: Result<Vec<_>> = if n < lines::PARALLEL_FROM {
            (0..3).map(check).collect()
        } else {
            (0..3).into_par_iter().map(check).collect()
        };
        let mut all = Attacks::default();
        for direction in directions? {
            all.count += direction.count;
            all.first.extend(direction.first);
        }
        all.first.sort_unstable_by_key(|&(earlier, later)| (later, earlier));
        all.first.dedup();
        Ok(all)
    }

    /// Each queen on a blocked square, once, and each given queen that is missing.
    fn broken_constraints(&self, rows: &[u32]) -> impl Iterator<Item = Fault> + Clone {
        let has_queen = |square: &Square| rows[square.column as usize] == square.row;
        let is_excluded = |square: &Square| self.is_on_excluded_diagonal(*square);
        let listed = self.blocked().iter().copied().filter(has_queen);
        let at_risk = if self.excluded().is_empty() { &[] } else { rows };
        let queens = (0..).zip(at_risk).map(|(column, &row)| Square { column, row });
        let blocked = listed.filter(move |it| !is_excluded(it)).chain(queens.filter(is_excluded));
        let missing = self.given().iter().copied().filter(move |square| !has_queen(square));
        blocked.map(Fault::Blocked).chain(missing.map(Fault::Missing))
    }

    /// Refuses a board of another size, or with a row that is off it.
    pub(crate) fn check_shape(&self, rows: &[u32]) -> Result<()> {
        self.runs(rows).map(drop)
    }

    fn runs(&self, rows: &[u32]) -> Result<Runs> {
        let n = self.n();
        if rows.len() != n {
            return Err(Error::Malformed(format!("the board has {} columns, not {n}", rows.len())));
        }
        let runs = Runs::of(rows);
        let row = runs.highest_row();
        if row as usize >= n {
            return Err(Error::Malformed(format!(
                "row {row} is off the board: rows run from 0 to {}",
                n - 1
            )));
        }
        Ok(runs)
    }
}

/// Pairs of queens that attack each other.
#[derive(Default)]
struct Attacks {
    count: u64,
    /// The first few, each with its left queen first.
    first: Vec<(Square, Square)>,
}

/// The pairs of queens that share one of `lines` parallel lines.
fn attacks_along(
    rows: &[u32],
    lines: usize,
    named: usize,
    line_of: impl Fn(usize, usize) -> usize + Copy + Sync,
) -> Result<Attacks> {
    let line_at = |column: usize| line_of(column, rows[column] as usize);
    let first = if named > 0 { first_pairs(rows, lines, named, line_at)? } else { Vec::new() };
    Ok(Attacks { count: count_pairs(rows.len(), lines, line_at)?, first })
}

/// The first `count` queens that find an earlier one on their line, each with that one.
fn first_pairs(
    rows: &[u32],
    lines: usize,
    count: usize,
    line_at: impl Fn(usize) -> usize,
) -> Result<Vec<(Square, Square)>> {
    let square = |column: usize| Square { column: column as u32, row: rows[column] };
    let mut taken = memory::zeros::<u64>(lines.div_ceil(64))?;
    let is_latecomer = |&column: &usize| {
        let (word, bit) = (&mut taken[line_at(column) / 64], 1 << (line_at(column) % 64));
        std::mem::replace(word, *word | bit) & bit != 0
    };
    let with_earlier = |later| {
        let earlier = (0..later).find(|&column| line_at(column) == line_at(later))?;
        Some((square(earlier), square(later)))
    };
    Ok((0..rows.len()).filter(is_latecomer).take(count).filter_map(with_earlier).collect())
}

/// Counts the queens on a share of the lines at a time, which bounds the memory.
fn count_pairs(n: usize, lines: usize, line_at: impl Fn(usize) -> usize) -> Result<u64> {
    let share = lines.min((n / 4).max(1 << 22));
    // The extra slot takes the queens of all other lines, which spares a branch.
    let mut queens = memory::zeros::<u8>(share + 1)?;
    let mut pairs = 0;
    for first in (0..lines).step_by(share) {
        let mut overflow = FxHashMap::<usize, u64>::default();
        for column in 0..n {
            let slot = line_at(column).wrapping_sub(first).min(share);
            let before = queens[slot];
            queens[slot] = before.saturating_add(u8::from(slot < share));
            pairs += u64::from(before);
            if before == u8::MAX {
                let beyond = overflow.entry(slot).or_default();
                pairs += *beyond;
                *beyond += 1;
            }
        }
        queens.fill(0);
    }
    Ok(pairs)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::queens::Diagonal;
    use crate::run::seeds;

    fn conflicts(rows: &[u32]) -> u64 {
        Queens::new(rows.len()).unwrap().verify(rows).unwrap().conflicts
    }

    #[test]
    fn known_boards_have_their_known_costs() {
        assert_eq!(conflicts(&[0]), 0);
        assert_eq!(conflicts(&[4, 1, 2, 5, 3, 2]), 4);
        assert_eq!(conflicts(&[2, 3, 0, 2]), 3);
        assert_eq!(conflicts(&[3, 2, 1, 0]), 6);
        assert_eq!(conflicts(&[0; 5]), 10);
        assert_eq!(conflicts(&(0..100_000).collect::<Vec<_>>()), 4_999_950_000);
    }

    #[test]
    fn pairs_are_counted_across_shares_of_the_lines() {
        let n = 3_000_001;
        let two_diagonals: Vec<u32> = (0..n).map(|column| (column + n / 3) % n).collect();
        let pairs = |queens: u64| queens * (queens - 1) / 2;
        let mirrored: Vec<u32> = two_diagonals.iter().map(|row| n - 1 - row).collect();
        assert_eq!(conflicts(&two_diagonals), pairs(2_000_001) + pairs(1_000_000));
        assert_eq!(conflicts(&mirrored), conflicts(&two_diagonals));
    }

    #[test]
    fn a_clash_between_the_two_halves_of_a_large_board_is_found() {
        let n = (1 << 19) + 5;
        let torus = Queens::new(n).unwrap().toroidal();
        let mut rows: Vec<u32> = (0..n).map(|column| (2 * column % n) as u32).collect();
        assert!(torus.verify(&rows).unwrap().is_valid());
        rows[n - 1] = rows[0];
        assert_eq!(torus.verify(&rows).unwrap().conflicts, 3);
    }

    #[test]
    fn any_number_of_threads_counts_the_lines_that_a_set_holds() {
        let mut random = seeds::generator(2);
        for (n, threads, spread) in
            [(70_001, 1, 70_001), (300_000, 2, 300_000), (262_145, 7, 900), (999, 3, 50)]
        {
            let near = |column: usize| column / 200 * 7919 % n;
            let rows = Vec::from_iter(
                (0..n).map(|column| ((near(column) + random.below(spread)) % n) as u32),
            );
            let distinct = |line: &dyn Fn(usize, usize) -> usize| {
                rows.iter()
                    .enumerate()
                    .map(|(column, &row)| line(column, row as usize))
                    .collect::<HashSet<_>>()
                    .len()
            };
            for modulus in [n, 2 * n] {
                let count = || lines_taken(&rows, &Runs::of(&rows), modulus == n).unwrap();
                let lines = [
                    distinct(&|c, r| (c + r) % modulus),
                    distinct(&|c, r| (n + r - c) % modulus),
                    distinct(&|_, r| r),
                ];
                assert_eq!(crate::machine::pool(threads).unwrap().install(count), lines);
            }
        }
    }

    #[test]
    fn the_count_matches_a_look_at_every_pair() {
        let mut random = seeds::generator(1);
        for n in 1..140 {
            let rows: Vec<u32> = (0..n).map(|_| random.below(n) as u32).collect();
            let pairs = (0..n).flat_map(|b| (0..b).map(move |a| (a, b)));
            let attacking =
                pairs.filter(|&(a, b)| [0, b - a].contains(&(rows[a].abs_diff(rows[b]) as usize)));
            assert_eq!(conflicts(&rows), attacking.count() as u64, "{rows:?}");
        }
    }

    #[test]
    fn a_queen_on_excluded_diagonals_breaks_one_constraint() {
        let square = Square { column: 1, row: 3 };
        let queens = Queens::new(4).unwrap().block([square]).unwrap();
        let queens = queens.exclude([Diagonal::Sum(4), Diagonal::Difference(5), Diagonal::Sum(0)]);
        let verdict = queens.verify(&[1, 3, 0, 2]).unwrap();
        assert_eq!((verdict.violations, verdict.faults), (1, vec![Fault::Blocked(square)]));
    }

    #[test]
    fn each_kind_of_wrong_board_is_rejected_by_name() {
        let at = |column, row| Square { column, row };
        let (queens, solution) = (Queens::new(4).unwrap(), [1, 3, 0, 2]);
        let faults = |queens: Queens, rows: &[u32]| queens.verify(rows).unwrap().faults;
        assert_eq!(faults(queens.clone(), &[1, 3, 0, 0])[0], Fault::Attack(at(2, 0), at(3, 0)));
        assert_eq!(
            faults(queens.clone().block([at(1, 3)]).unwrap(), &solution),
            [Fault::Blocked(at(1, 3))]
        );
        assert_eq!(
            faults(queens.clone().fix([at(1, 0)]).unwrap(), &solution),
            [Fault::Missing(at(1, 0))]
        );
        assert!(!faults(queens.clone().toroidal(), &solution).is_empty());
        assert!(faults(Queens::new(5).unwrap().toroidal(), &[0, 2, 4, 1, 3]).is_empty());
        assert!(queens.verify(&[1, 3, 0]).is_err());
        assert!(queens.verify(&[1, 3, 0, 4]).is_err());
    }
}
