//! `construct`: a solution by formula. No other strategy may use one.

use rayon::prelude::*;

use super::Queens;
use crate::machine::memory;
use crate::run::{Declaration, Finish, Meter, Method, Settings};
use crate::{Error, Result};

pub(crate) const METHODS: &[Method<Queens>] = &[Method {
    declaration: Declaration {
        name: "construct",
        summary: "No search: writes one fixed solution by a closed formula",
        shared_keys: &[],
        own_keys: &[],
    },
    spreads: false,
    shows_failure: |_| false,
    memory,
    search,
}];

/// Columns written between two looks at the clock.
const BLOCK: usize = 1 << 23;
/// The fewest columns that are worth a thread.
const SHARE: usize = 1 << 16;

/// Whether the formula meets this problem's constraints. A solution on a torus stays one when it
/// is shifted, so there it can meet one given queen.
pub(crate) fn applies(queens: &Queens) -> bool {
    let is_unblocked = queens.blocked().is_empty() && queens.excluded().is_empty();
    is_unblocked && queens.given().len() <= usize::from(queens.is_toroidal())
}

fn memory(queens: &Queens, _: &Settings) -> Result<u64> {
    if !applies(queens) {
        return Err(Error::setting(
            "construct's formula knows no blocked squares, and no given queens but one on a torus: \
             use backtrack",
        ));
    }
    Ok(4 * queens.n() as u64)
}

fn search(queens: &Queens, _: &Settings, _seed: u64, meter: &mut Meter) -> Result<Finish> {
    let n = queens.n();
    let side = n as u64;
    let shift = queens.given().first().map_or(0, |given| {
        wrapped(u64::from(given.row) + side - toroidal_row(side, given.column.into()), side)
    });
    let is_toroidal = queens.is_toroidal();
    let formula = |column| match is_toroidal {
        true => wrapped(toroidal_row(side, column) + shift, side),
        false => plain_row(side, column),
    };
    let mut rows = memory::zeros::<u32>(n)?;
    for (block, first) in rows.chunks_mut(BLOCK).zip((0..n).step_by(BLOCK)) {
        if let Err(stop) = meter.poll() {
            return Ok(Finish::stopped(stop));
        }
        let columns = block.par_iter_mut().enumerate().with_min_len(SHARE);
        columns.for_each(|(offset, row)| *row = formula((first + offset) as u64) as u32);
    }
    Ok(Finish::solved(rows))
}

/// One line of knight's moves, which wraps around the torus.
fn toroidal_row(n: u64, column: u64) -> u64 {
    wrapped(2 * column, n)
}

/// Two lines of knight's moves on an even board, which leave the main diagonal free. An odd board
/// adds a queen in its corner.
fn plain_row(n: u64, column: u64) -> u64 {
    let even = n & !1;
    let half = even / 2;
    let shifted = |column| wrapped(2 * column + half - 1, even);
    match (even % 6 == 2, column < half) {
        _ if column == even => even,
        (false, true) => 2 * column + 1,
        (false, false) => 2 * (column - half),
        (true, true) => shifted(column),
        (true, false) => even - 1 - shifted(even - 1 - column),
    }
}

/// `row % n` for a row below `2 * n`, without the division.
fn wrapped(row: u64, n: u64) -> u64 {
    if row < n { row } else { row - n }
}

#[cfg(test)]
mod tests {
    use crate::queens::{Queens, Square};
    use crate::{Result, Search, Stop};

    /// A solved outcome has passed the verifier.
    fn construct(queens: &Queens) -> Result<Stop> {
        Ok(Search::queens(queens).strategy(&"construct".parse()?).run()?.stop)
    }

    #[test]
    fn the_formula_solves_every_size_that_has_a_solution() {
        let verdict = |solvable| if solvable { Stop::Solved } else { Stop::Impossible };
        for n in (1..500).chain([super::BLOCK + 3]) {
            let queens = Queens::new(n).unwrap();
            assert_eq!(construct(&queens).unwrap(), verdict(n != 2 && n != 3), "N = {n}");
            assert_eq!(construct(&queens.toroidal()).unwrap(), verdict(n % 2 != 0 && n % 3 != 0));
        }
    }

    #[test]
    fn one_given_queen_on_a_torus_is_met_on_every_square() {
        let torus = Queens::new(13).unwrap().toroidal();
        for square in (0..13 * 13).map(|at| Square { column: at / 13, row: at % 13 }) {
            assert_eq!(construct(&torus.clone().fix([square]).unwrap()).unwrap(), Stop::Solved);
        }
        let two = [Square { column: 0, row: 0 }, Square { column: 1, row: 5 }];
        assert!(construct(&torus.fix(two).unwrap()).is_err());
    }

    #[test]
    fn given_queens_and_blocked_squares_are_refused() {
        let (queens, corner) = (Queens::new(8).unwrap(), [Square { column: 0, row: 0 }]);
        for constrained in [queens.clone().fix(corner), queens.block(corner)] {
            let error = construct(&constrained.unwrap()).unwrap_err();
            assert!(error.to_string().contains("use backtrack"));
        }
    }
}
