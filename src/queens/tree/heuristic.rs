//! What ranks one placement above another.
//!
//! Every heuristic is scaled to lie between 0 and 1, so that one `slack` suits them all.

use super::placements::{Placement, Placements};
use crate::queens::Square;
use crate::run::Settings;

#[derive(Clone, Copy, PartialEq)]
enum Heuristic {
    None,
    Distance,
    MeanDistance,
    OpenSquares,
    MeanHamming,
}

pub(super) struct Ranking {
    heuristic: Heuristic,
    prefers_high: bool,
    counts_queens_left: bool,
}

impl Ranking {
    pub(super) fn new(settings: &Settings) -> Self {
        let (heuristic, high_helps) = match settings.word("heuristic") {
            "distance" => (Heuristic::Distance, false),
            "mean-distance" => (Heuristic::MeanDistance, false),
            "open-squares" => (Heuristic::OpenSquares, true),
            "mean-hamming" => (Heuristic::MeanHamming, true),
            _ => (Heuristic::None, false),
        };
        let prefers_high = match settings.word("prefer") {
            "auto" => high_helps,
            direction => direction == "high",
        };
        Self { heuristic, prefers_high, counts_queens_left: settings.word("rank") == "depth" }
    }

    /// h: the queens still to place, if they count, and a penalty between 0 and 1.
    pub(super) fn estimate(&self, placements: &Placements, placement: &Placement) -> f64 {
        let left = placements.n() - placement.squares.len();
        let penalty = match placement.newest {
            _ if left == 0 || self.heuristic == Heuristic::None => 0.0,
            [Some(newest), Some(previous)] => {
                let value = self.value(placements, placement, newest, previous);
                if self.prefers_high { 1.0 - value } else { value }
            }
            // All first squares rank alike and last, so the seed picks one and the rest wait.
            _ => 1.0,
        };
        if self.counts_queens_left { left as f64 + penalty } else { penalty }
    }

    fn value(
        &self,
        placements: &Placements,
        placement: &Placement,
        newest: Square,
        previous: Square,
    ) -> f64 {
        let (n, placed) = (placements.n(), placement.squares.len());
        let diagonal = (n - 1) as f64 * std::f64::consts::SQRT_2;
        match self.heuristic {
            Heuristic::None => 0.0,
            Heuristic::Distance => distance(newest, previous) / diagonal,
            Heuristic::MeanDistance => {
                let total: f64 =
                    placement.squares.iter().map(|&other| distance(newest, other)).sum();
                total / (placed - 1) as f64 / diagonal
            }
            // Queens that attack each other leave more lines open than there are queens to come.
            Heuristic::OpenSquares => (f64::from(placements.open_squares(placement))
                / (n - placed).pow(2) as f64)
                .min(1.0),
            Heuristic::MeanHamming => {
                let bits = n.next_power_of_two().ilog2();
                mean_hamming(&placement.squares, bits) / f64::from(2 * bits)
            }
        }
    }
}

fn distance(a: Square, b: Square) -> f64 {
    f64::from(a.column.abs_diff(b.column).pow(2) + a.row.abs_diff(b.row).pow(2)).sqrt()
}

/// The mean over all pairs of queens, each written as its column and its row in `bits` bits.
fn mean_hamming(squares: &[Square], bits: u32) -> f64 {
    let differing_pairs = |bit| {
        let is_set = |square: &&Square| (square.column << bits | square.row) >> bit & 1 == 1;
        let ones = squares.iter().filter(is_set).count();
        ones * (squares.len() - ones)
    };
    let pairs = squares.len() * (squares.len() - 1) / 2;
    (0..2 * bits).map(differing_pairs).sum::<usize>() as f64 / pairs as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mean_hamming_distance_is_the_mean_over_all_pairs() {
        let squares = [(0, 0), (1, 2), (7, 3)].map(|(column, row)| Square { column, row });
        assert_eq!(mean_hamming(&squares, 3), f64::from(2 + 5 + 3) / 3.0);
    }
}
