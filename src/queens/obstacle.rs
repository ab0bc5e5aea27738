//! Reasons, found without any search, why a problem has no solution.

use super::lines::Lines;
use super::naming::Naming;
use super::{Queens, Square, bits};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Obstacle {
    TooSmall,
    /// Pólya's theorem of 1918.
    TorusSize,
    GivenAttack(Square, Square),
    GivenBlocked(Square),
    /// Every square of this column is blocked, or attacked by a given queen.
    ClosedColumn(u32),
    ClosedRow(u32),
}

impl Queens {
    pub(crate) fn obstacle(&self) -> Option<Obstacle> {
        let n = self.n();
        if let Some((a, b)) = self.given_attack() {
            Some(Obstacle::GivenAttack(a, b))
        } else if let Some(&square) = self.given().iter().find(|&&square| self.is_blocked(square)) {
            Some(Obstacle::GivenBlocked(square))
        } else if self.is_toroidal() && (n.is_multiple_of(2) || n.is_multiple_of(3)) {
            Some(Obstacle::TorusSize)
        } else if n == 2 || n == 3 {
            Some(Obstacle::TooSmall)
        } else {
            self.closed_line()
        }
    }

    /// Whether the board is small enough to search to the end, and its given queens make a sound
    /// start, which a search takes for granted.
    pub(super) fn suits_a_failing_search(&self) -> bool {
        const LARGEST: usize = 12;
        self.n() <= LARGEST
            && !matches!(
                self.obstacle(),
                Some(Obstacle::GivenAttack(..) | Obstacle::GivenBlocked(_))
            )
    }

    /// Takes memory and time in step with the constraints, however large the board.
    fn closed_line(&self) -> Option<Obstacle> {
        let most_closed_in_a_line =
            self.blocked().len() + self.excluded().len() + 3 * self.given().len();
        if most_closed_in_a_line < self.n() {
            return None;
        }
        // The given queens are left out of the transposed problem, which would have to sort them.
        let transposed = self.transposed_without_given();
        let given: Vec<_> = self.given().iter().map(|square| square.transposed()).collect();
        let (lines, across) = (Lines::new(self, self.given()), Lines::new(&transposed, &given));
        let column = self.closed_column(&lines, &across.rows).map(Obstacle::ClosedColumn);
        column.or_else(|| transposed.closed_column(&across, &lines.rows).map(Obstacle::ClosedRow))
    }

    /// The first of a set of columns in which no square is both safe and unblocked.
    fn closed_column(&self, lines: &Lines, columns: &[u64]) -> Option<u32> {
        let words = lines.open_words();
        // The next column will most likely have a free square where the last one did.
        let mut first = 0;
        bits::ones(columns).map(|column| column as u32).find(|&column| {
            let has_free_square = |&index: &usize| {
                let mut rows =
                    bits::ones_of_word(words[index], lines.safe(column as usize, words[index]));
                rows.any(|row| !self.is_blocked(Square { column, row: row as u32 }))
            };
            let found = (first..words.len()).chain(0..first).find(has_free_square);
            first = found.unwrap_or(0);
            found.is_none()
        })
    }

    /// Where so many queens are given that a bit for each line is quicker than sorting them.
    fn many_given_share_no_line(&self) -> bool {
        if self.given().len() < self.n() / 64 {
            return false;
        }
        let mut taken = vec![0_u64; (5 * self.n()).div_ceil(64)];
        let mut lines = self.given().iter().flat_map(|&square| self.lines_through(square));
        lines.all(|line| bits::insert(&mut taken, line as usize))
    }

    fn given_attack(&self) -> Option<(Square, Square)> {
        let given = self.given();
        let in_one_column = given.windows(2).find(|pair| pair[0].column == pair[1].column);
        in_one_column.map(|pair| (pair[0], pair[1])).or_else(|| {
            if self.many_given_share_no_line() {
                return None;
            }
            (0..3).find_map(|direction| {
                let mut lines: Vec<_> =
                    given.iter().map(|&it| (self.lines_through(it)[direction], it)).collect();
                lines.sort_unstable_by_key(|&(line, _)| line);
                let pair = lines.windows(2).find(|pair| pair[0].0 == pair[1].0)?;
                Some((pair[0].1.min(pair[1].1), pair[0].1.max(pair[1].1)))
            })
        })
    }
}

impl Obstacle {
    pub(crate) fn words(self, naming: Naming) -> String {
        let name = |square| naming.square(square);
        let closed =
            |line| format!("every square of {line} is blocked, or attacked by a given queen");
        match self {
            Self::TooSmall => "boards of 2 and 3 queens have no solution".to_owned(),
            Self::TorusSize => "a torus has no solution when 2 or 3 divides N".to_owned(),
            Self::GivenAttack(a, b) => {
                // Those of one file are named from rank 1 up, as they are likely to be typed.
                let is_reversed = a.column == b.column && matches!(naming, Naming::Chess { .. });
                let [a, b] = if is_reversed { [b, a] } else { [a, b] }.map(name);
                format!("the given queens on {a} and {b} attack each other")
            }
            Self::GivenBlocked(square) => {
                format!("the given queen on {} is on a blocked square", name(square))
            }
            Self::ClosedColumn(column) => closed(naming.column(column)),
            Self::ClosedRow(row) => closed(naming.row(row)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::queens::Diagonal;
    use crate::run::seeds;
    use crate::{Search, Stop};

    const N: u32 = 50_000;

    fn board() -> Queens {
        Queens::new(N as usize).unwrap()
    }

    #[test]
    fn a_closed_line_makes_a_large_board_impossible_without_a_search() {
        let row = |from| (from..N).map(|column| Square { column, row: 7 });
        let column = (0..N).map(|row| Square { column: 9, row });
        // This queen closes column 1 of row 7 by her column, and columns 0 and 2 by her diagonals.
        let attacked = board().fix([Square { column: 1, row: 8 }]).unwrap().block(row(3));
        let excluded = board().exclude((7..u64::from(N) + 7).map(Diagonal::Sum));
        for (queens, obstacle) in [
            (board().block(row(0)).unwrap(), Obstacle::ClosedRow(7)),
            (board().block(column).unwrap(), Obstacle::ClosedColumn(9)),
            (attacked.unwrap(), Obstacle::ClosedRow(7)),
            (excluded, Obstacle::ClosedColumn(7)),
        ] {
            assert_eq!(queens.obstacle(), Some(obstacle));
            let outcome = Search::queens(&queens).run().unwrap();
            assert_eq!((outcome.stop, outcome.work.steps), (Stop::Impossible, 0));
        }
        assert_eq!(board().block(row(1)).unwrap().obstacle(), None);
    }

    #[test]
    fn closed_lines_are_those_that_a_look_at_every_square_finds() {
        let (mut random, mut closed) = (seeds::generator(2), 0);
        for round in 0..3000 {
            let n = 4 + random.below(4) as u32;
            let mut draw = |limit: u32| random.below(limit as usize) as u32;
            let given = Square { column: draw(n), row: draw(n) };
            let blocked: Vec<_> =
                (0..n).map(|_| Square { column: draw(n), row: draw(n) }).collect();
            let excluded =
                [Diagonal::Sum, Diagonal::Difference].map(|kind| kind(draw(2 * n - 1).into()));
            let queens = Queens::new(n as usize).unwrap().fix([given]).unwrap();
            let queens = queens.block(blocked).unwrap().exclude(excluded);
            let queens = if round % 3 == 0 { queens.toroidal() } else { queens };
            let is_free = |column, row| {
                let square = Square { column, row };
                let is_attacked = column == given.column
                    || (0..3).any(|way| {
                        queens.lines_through(square)[way] == queens.lines_through(given)[way]
                    });
                square == given || !is_attacked && !queens.is_blocked(square)
            };
            let column = (0..n).find(|&column| !(0..n).any(|row| is_free(column, row)));
            let row = (0..n).find(|&row| !(0..n).any(|column| is_free(column, row)));
            let expected = column.map(Obstacle::ClosedColumn).or(row.map(Obstacle::ClosedRow));
            assert_eq!(queens.closed_line(), expected, "{queens:?}");
            closed += u32::from(expected.is_some());
        }
        assert!((500..2500).contains(&closed), "{closed} of 3000 is a lopsided sample");
    }
}
