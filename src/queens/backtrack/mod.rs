//! `backtrack`: complete search on bitmasks, for plain, toroidal and constrained boards.

mod branch;
mod narration;
mod partial;
mod rounds;
mod subtree;
#[cfg(test)]
mod tests;

use self::partial::PartialBoard;
use self::rounds::Rounds;
use self::subtree::Subtree;
use super::Queens;
use crate::notation::Grouped;
use crate::run::{Declaration, Finish, Meter, Method, Settings, seeds};
use crate::{Error, Result};

pub(crate) const METHODS: &[Method<Queens>] = &[Method {
    declaration: Declaration {
        name: "backtrack",
        summary: "Complete search: branches on the row or column with the fewest free squares",
        shared_keys: &[],
        own_keys: &[],
    },
    spreads: true,
    shows_failure: Queens::suits_a_failing_search,
    memory,
    search,
}];

/// One step looks at every square of the open columns. Past this many, Ctrl-C would have to wait.
const MOST_SQUARES: u64 = 1_000_000_000;
const MOST_SUBTREES: u64 = 32;
/// A large board gets fewer subtrees rather than more memory than this.
const SUBTREES_MEMORY: u64 = 128 << 20;

fn memory(queens: &Queens, _: &Settings) -> Result<u64> {
    let squares = open_columns(queens) * mask_rows(queens);
    if squares > MOST_SQUARES {
        return Err(Error::setting(format!(
            "backtrack takes up to {} squares in columns without a given queen, not {}",
            Grouped(MOST_SQUARES),
            Grouped(squares)
        )));
    }
    Ok(most_subtrees(queens) * subtree_bytes(queens) + 4 * queens.n() as u64)
}

fn open_columns(queens: &Queens) -> u64 {
    queens.n().saturating_sub(queens.given().len()) as u64
}

/// The most rows that the mask of a column can span: each open row may have a word to itself.
fn mask_rows(queens: &Queens) -> u64 {
    (queens.n() as u64).min(64 * open_columns(queens))
}

/// Two masks for each open column, and the chooser's tallies and candidates.
fn subtree_bytes(queens: &Queens) -> u64 {
    let rows = mask_rows(queens);
    open_columns(queens) * (16 * rows.div_ceil(64) + 640) + 32 * rows + 17 * queens.n() as u64
}

fn most_subtrees(queens: &Queens) -> u64 {
    (SUBTREES_MEMORY / subtree_bytes(queens)).clamp(1, MOST_SUBTREES)
}

fn search(queens: &Queens, _: &Settings, seed: u64, meter: &mut Meter) -> Result<Finish> {
    let rounds =
        Rounds::new(PartialBoard::new(queens), seeds::generator(seed), most_subtrees(queens));
    Ok(match rounds.run(meter) {
        Ok(winner) => Finish::solved(rows_of(queens, &winner)),
        Err(stop) => Finish::stopped(stop),
    })
}

fn rows_of(queens: &Queens, winner: &Subtree) -> Vec<u32> {
    let mut rows = vec![0; queens.n()];
    queens.given().iter().for_each(|given| rows[given.column as usize] = given.row);
    winner.queens().for_each(|queen| rows[queen.column.x as usize] = queen.row.y);
    rows
}
