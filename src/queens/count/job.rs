//! What is being counted, as checkpoints and shards record it.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::LARGEST_N;
use super::squares::OpenSquares;
use crate::queens::Queens;
use crate::{Error, Result};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Job {
    pub n: usize,
    pub toroidal: bool,
    /// Whether solutions that are images of each other count as one.
    pub fundamental: bool,
    /// On a constrained board, the open rows of each column as the bits of a number.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    open: Option<Vec<u32>>,
}

impl Job {
    /// The job, and the squares that its constraints leave open.
    pub(super) fn new(queens: &Queens, fundamental: bool) -> Result<(Self, OpenSquares)> {
        let (n, toroidal) = (queens.n(), queens.is_toroidal());
        if n > LARGEST_N {
            return Err(Error::Limit(format!("counting takes N from 1 to {LARGEST_N}, not {n}")));
        }
        if fundamental && queens.is_constrained() {
            return Err(Error::setting(
                "fundamental solutions need a board without given queens or blocked squares, \
                 since turning the board would move them",
            ));
        }
        let mut board = OpenSquares::new(n);
        for square in queens.given() {
            board.place_wrapping_if(toroidal, square.column as usize, square.row as usize);
        }
        for square in queens.every_blocked_square() {
            board.block(square.column as usize, square.row as usize);
        }
        let open = queens.is_constrained().then(|| board.open[..n].to_vec());
        if queens.obstacle().is_some() {
            board.open.fill(0);
        }
        Ok((Self { n, toroidal, fundamental, open }, board))
    }

    /// The answer, from the sum of all the units.
    pub(super) fn total(&self, sum: u128) -> u128 {
        // By Burnside's lemma, the classes are the mean of the solutions that each of the eight
        // symmetries keeps. A reflection keeps none but the lone queen of N = 1.
        if self.fundamental { (sum + if self.n == 1 { 4 } else { 0 }) / 8 } else { sum }
    }
}

impl fmt::Display for Job {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "N = {}", self.n)?;
        let traits = [
            (self.toroidal, "toroidal"),
            (self.fundamental, "fundamental"),
            (self.open.is_some(), "constrained"),
        ];
        traits.iter().filter(|(holds, _)| *holds).try_for_each(|(_, word)| write!(f, " {word}"))
    }
}
