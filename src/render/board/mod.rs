//! A queens board as a drawing, a picture or a replay.

pub(crate) mod png;
pub(crate) mod replay;
pub(crate) mod svg;
pub(crate) mod text;

use std::collections::HashMap;

use crate::queens::{Queens, Square};

/// A board, with the problem that it belongs to.
#[derive(Clone, Copy)]
pub(crate) struct ShownBoard<'a> {
    pub queens: &'a Queens,
    pub rows: &'a [u32],
}

impl ShownBoard<'_> {
    /// Each queen, with the one before it on each of its lines.
    fn attacks(self) -> Vec<(Square, Square)> {
        let mut latest = HashMap::new();
        let mut attacks = Vec::new();
        for square in self.squares() {
            for line in self.queens.lines_through(square) {
                attacks.extend(latest.insert(line, square).map(|earlier| (earlier, square)));
            }
        }
        attacks
    }

    /// For each column, whether its queen is attacked or stands on a blocked square.
    fn faulty_queens(self) -> Vec<bool> {
        let mut is_faulty: Vec<_> = self.squares().map(|it| self.queens.is_blocked(it)).collect();
        for (a, b) in self.attacks() {
            (is_faulty[a.column as usize], is_faulty[b.column as usize]) = (true, true);
        }
        is_faulty
    }

    fn squares(self) -> impl Iterator<Item = Square> {
        (0..).zip(self.rows).map(|(column, &row)| Square { column, row })
    }
}
