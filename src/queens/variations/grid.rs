//! A board or a cube, and how a queen moves on it.

/// A square's place along each axis. On a board the third is 0.
pub(crate) type Point = [u32; 3];

/// Squares are numbered with the first axis running fastest.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    pub n: usize,
    pub dimensions: usize,
}

impl Grid {
    pub(super) fn squares(self) -> usize {
        self.n.pow(self.dimensions as u32)
    }

    pub(super) fn point(self, square: usize) -> Point {
        [square % self.n, square / self.n % self.n, square / self.n / self.n]
            .map(|place| place as u32)
    }

    /// Calls `visit` for a square and for each that a queen on it attacks.
    #[inline]
    pub(super) fn cover(self, square: usize, mut visit: impl FnMut(usize)) {
        visit(square);
        let n = self.n as isize;
        let [x, y, z] = self.point(square).map(|place| place as isize);
        let moves = |place| [(0, n), (-1, place), (1, n - 1 - place)];
        for (dz, room_z) in moves(z).into_iter().take(if self.dimensions == 3 { 3 } else { 1 }) {
            for (dy, room_y) in moves(y) {
                for (dx, room_x) in moves(x).into_iter().filter(|&(dx, _)| [dx, dy, dz] != [0; 3]) {
                    let stride = dx + n * (dy + n * dz);
                    for steps in 1..=room_x.min(room_y).min(room_z) {
                        visit(square.wrapping_add_signed(steps * stride));
                    }
                }
            }
        }
    }

    #[inline]
    pub(super) fn are_in_line(self, a: usize, b: usize) -> bool {
        let gaps = std::iter::zip(self.point(a), self.point(b)).map(|(a, b)| a.abs_diff(b));
        let mut moved = gaps.filter(|&gap| gap > 0);
        moved.next().is_none_or(|first| moved.all(|gap| gap == first))
    }

    /// The same for two squares exactly if a rotation or reflection takes one to the other.
    pub(super) fn orbit(self, square: usize) -> Point {
        let mut from_edge = self.point(square).map(|place| place.min(self.n as u32 - 1 - place));
        from_edge.sort_unstable();
        from_edge
    }

    /// Adds a queen to each square, in turn, that is still not covered.
    pub(super) fn fill(self, mut queens: Vec<usize>) -> Vec<usize> {
        let mut covered = vec![false; self.squares()];
        queens.iter().for_each(|&queen| self.cover(queen, |square| covered[square] = true));
        for queen in 0..self.squares() {
            if !covered[queen] {
                self.cover(queen, |square| covered[square] = true);
                queens.push(queen);
            }
        }
        queens
    }
}
