//! Complete search for a placement of so many queens, as a depth-first search of a [`Space`].
//!
//! Both variations branch alike: they name some squares of which one must hold a queen, and each
//! branch does without the squares of the branches before it.

use std::cmp::Reverse;
use std::ops::{BitAnd, Sub};

use super::grid::Grid;
use super::{Variation, first_in_order};
use crate::Stop;
use crate::queens::bits;
use crate::run::Meter;
use crate::space::{Duplicates, Order, Search, Space};

const WORDS: usize = 4;

/// No proof is tried on a grid with more squares: it would not end.
pub(super) const MOST_SQUARES: usize = 64 * WORDS;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Squares([u64; WORDS]);

impl Squares {
    fn of(squares: impl IntoIterator<Item = usize>) -> Self {
        let mut set = Self::default();
        squares.into_iter().for_each(|square| bits::flip(&mut set.0, square));
        set
    }

    fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    fn is_empty(self) -> bool {
        self == Self::default()
    }

    fn iter(&self) -> impl Iterator<Item = usize> {
        bits::ones(&self.0)
    }
}

impl BitAnd for Squares {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl Sub for Squares {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & !other.0[word]))
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Node {
    uncovered: Squares,
    /// The uncovered squares on which this branch may still put a queen.
    available: Squares,
    queens_left: usize,
    /// `None` at the root.
    newest: Option<usize>,
}

struct Proof {
    variation: Variation,
    grid: Grid,
    /// What a queen on each square covers.
    covers: Vec<Squares>,
}

/// A placement of `queens` queens, or for domination of at most so many.
pub(super) fn place(
    variation: Variation,
    grid: Grid,
    queens: usize,
    meter: &mut Meter,
) -> Result<Vec<usize>, Stop> {
    let cover = |queen| {
        let mut covered = Squares::default();
        grid.cover(queen, |square| bits::flip(&mut covered.0, square));
        covered
    };
    let proof = Proof { variation, grid, covers: (0..grid.squares()).map(cover).collect() };
    let all = Squares::of(0..grid.squares());
    let root = Node { uncovered: all, available: all, queens_left: queens, newest: None };
    let search = Search::new(Order::DepthFirst).duplicates(Duplicates::None);
    let branches: Vec<Node> = proof.successors(&root).collect();
    let ending = first_in_order(branches.len(), meter, |index, meter| {
        let outcome = search.run_passes(&proof, &branches[index..=index], meter, None);
        (outcome.stop != Stop::Impossible).then(|| outcome.path.ok_or(outcome.stop))
    });
    Ok(ending.ok_or(Stop::Impossible)??.iter().filter_map(|node| node.newest).collect())
}

impl Proof {
    /// The squares that cover the square hardest to cover, those that cover most first.
    fn covering_squares(&self, node: &Node) -> Vec<usize> {
        if node.queens_left == 1 {
            return self.last_queen(node.uncovered, node.available).into_iter().collect();
        }
        let gain = |queen: usize| (self.covers[queen] & node.uncovered).len();
        let greatest_gain = node.available.iter().map(gain).max().unwrap_or(0);
        let by_the_rest = greatest_gain * (node.queens_left as u32 - 1);
        let needed = node.uncovered.len().saturating_sub(by_the_rest);
        if needed > greatest_gain {
            return Vec::new();
        }
        let useful = node.available
            - Squares::of(node.available.iter().filter(|&queen| gain(queen) < needed));
        let coverers = node.uncovered.iter().map(|square| self.covers[square] & useful);
        let fewest = coverers.min_by_key(|coverers| coverers.len()).unwrap_or_default();
        let mut squares: Vec<_> = fewest.iter().collect();
        squares.sort_by_cached_key(|&queen| Reverse(gain(queen)));
        squares
    }

    fn last_queen(&self, uncovered: Squares, available: Squares) -> Option<usize> {
        let narrow = |left: Squares, square: usize| {
            Some(left & self.covers[square]).filter(|left| !left.is_empty())
        };
        uncovered.iter().try_fold(available, narrow)?.iter().next()
    }

    /// A group of squares that all attack each other holds one queen at most. So after taking away
    /// one such group fewer than there are queens left, some queen must stand on what remains.
    fn squares_beyond_cliques(&self, node: &Node) -> Vec<usize> {
        let mut rest = node.available;
        for _ in 1..node.queens_left {
            let mut joiners = rest;
            while let Some(square) = { joiners.iter().next() } {
                bits::clear(&mut rest.0, square);
                joiners = joiners & rest & self.covers[square];
            }
        }
        let mut squares: Vec<_> = rest.iter().collect();
        squares.reverse();
        squares
    }
}

impl Space for Proof {
    type State = Node;

    fn successors(&self, node: &Node) -> impl Iterator<Item = Node> {
        let squares = match self.variation {
            _ if node.queens_left == 0 => Vec::new(),
            Variation::Dominate => self.covering_squares(node),
            Variation::Cube => self.squares_beyond_cliques(node),
        };
        let mut untried = node.available;
        squares.into_iter().filter_map(move |queen| {
            let child = bits::contains(&untried.0, queen).then(|| Node {
                uncovered: node.uncovered - self.covers[queen],
                available: untried - self.covers[queen],
                queens_left: node.queens_left - 1,
                newest: Some(queen),
            });
            bits::clear(&mut untried.0, queen);
            // On the empty grid, trying a square is as good as trying all its mirror images.
            if node.newest.is_none() {
                let is_image = |&square: &usize| self.grid.orbit(square) == self.grid.orbit(queen);
                untried = untried - Squares::of(untried.iter().filter(is_image));
            }
            child
        })
    }

    fn is_goal(&self, node: &Node) -> bool {
        match self.variation {
            Variation::Dominate => node.uncovered.is_empty(),
            Variation::Cube => node.queens_left == 0,
        }
    }
}
