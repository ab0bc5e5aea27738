//! Backtracking with forward checking: for lists, the torus, heavily constrained boards and
//! solutions that a rotation leaves as they are. It is also the plain twin of the count by halves.

use std::ops::ControlFlow;

use super::squares::{OpenSquares, low_bits, ones};
use super::{Halt, LARGEST_N};

/// Nodes between two chances for the visitor to stop a descent that finds nothing.
const POLL: u32 = 1 << 10;
/// A few milliseconds of search.
const TINY_POLLS: u32 = 64;
/// A list is made in parallel from subtrees with this many columns to fill, each a moment's work.
const SUBTREE_COLUMNS: u32 = 9;

/// The rotation that must leave a solution as it is, by how many of them make a full circle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Rotation {
    Full = 1,
    Half = 2,
    Quarter = 4,
}

/// Which column is filled next, when no move is forced.
#[derive(Clone, Copy, PartialEq)]
enum ColumnOrder {
    /// Solutions then come in lexicographic order.
    LeftToRight,
    FewestSquares,
}

pub(super) struct Tree {
    root: Node,
    n: usize,
    /// Any number will do; this starts as one that keeps each unit brief.
    pub units: u64,
    /// For each square, what is left of an empty board with a queen there and on its images.
    moves: Vec<Node>,
}

/// The row of each column's queen.
pub(super) type Rows = [u8; LARGEST_N];

/// A board with some of its queens placed.
#[derive(Clone, Copy)]
pub(super) struct Node {
    open: [u32; LARGEST_N],
    empty_columns: u32,
}

/// Unit `index` out of `count` that share a subtree.
#[derive(Clone, Copy)]
struct Share {
    index: u64,
    count: u64,
}

impl Tree {
    pub(super) fn new(mut board: OpenSquares, toroidal: bool, rotation: Rotation) -> Self {
        let n = board.n;
        let mut moves = Vec::with_capacity(n * n);
        for (column, row) in (0..n).flat_map(|column| (0..n).map(move |row| (column, row))) {
            let (mut after, mut empty_columns) = (OpenSquares::new(n), low_bits(n));
            let (mut x, mut y) = (column, row);
            for _ in 0..rotation as usize {
                if !after.is_open(x, y) {
                    board.block(column, row);
                }
                after.place_wrapping_if(toroidal, x, y);
                empty_columns &= !(1 << x);
                for _ in 0..4 / rotation as usize {
                    (x, y) = (y, n - 1 - x);
                }
            }
            moves.push(Node { open: after.open, empty_columns });
        }
        Self {
            root: Node { open: board.open, empty_columns: low_bits(n) },
            n,
            units: units(&board.open[..n / rotation as usize]),
            moves,
        }
    }

    /// The solutions in a unit. The number means nothing once `halt` is true.
    pub(super) fn count(&self, unit: u64, halt: Halt) -> u64 {
        let mut count = 0;
        let visit = |found: Option<(&Node, &Rows)>| {
            count += u64::from(found.is_some());
            if found.is_none() && halt() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let share = Share { index: unit, count: self.units };
        let _ = Descent::new(self, ColumnOrder::FewestSquares, visit).descend(&self.root, share);
        count
    }

    /// Whether the whole search takes but a moment, as when a few constraints contradict each
    /// other on a board that is otherwise open.
    pub(super) fn is_tiny(&self) -> bool {
        let mut polls = 0;
        let visit = |found: Option<(&Node, &Rows)>| {
            polls += u32::from(found.is_none());
            if polls < TINY_POLLS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        Descent::new(self, ColumnOrder::FewestSquares, visit)
            .descend(&self.root, Share::WHOLE)
            .is_continue()
    }

    /// Visits small subtrees in the lexicographic order of their solutions, and `None` every so
    /// many nodes. The tree is one of [`Rotation::Full`], as a queen's images are not recorded.
    pub(super) fn subtrees<B>(
        &self,
        visit: impl FnMut(Option<(&Node, &Rows)>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let mut descent = Descent {
            unfilled: SUBTREE_COLUMNS,
            ..Descent::new(self, ColumnOrder::LeftToRight, visit)
        };
        descent.descend(&self.root, Share::WHOLE)
    }

    /// The solutions of a subtree, in lexicographic order.
    pub(super) fn solutions(&self, subtree: &Node, rows: Rows) -> Vec<Rows> {
        let mut solutions = Vec::new();
        let visit = |found: Option<(&Node, &Rows)>| {
            solutions.extend(found.map(|(_, rows)| rows));
            ControlFlow::<()>::Continue(())
        };
        let _ = Descent { rows, ..Descent::new(self, ColumnOrder::LeftToRight, visit) }
            .descend(subtree, Share::WHOLE);
        solutions
    }
}

/// Enough units that each is brief. A queen has about a fifth of her column to choose from by
/// the time that her turn comes, so the product of those fifths gauges the tree.
fn units(columns: &[u32]) -> u64 {
    let size: f64 =
        columns.iter().map(|rows| (f64::from(rows.count_ones()) / 5.0).max(1.0)).product();
    ((size / 1e5) as u64).clamp(64, 1 << 40)
}

struct Descent<'a, V> {
    tree: &'a Tree,
    order: ColumnOrder,
    /// A node with no more empty columns than this is visited, and not entered.
    unfilled: u32,
    rows: Rows,
    nodes: u32,
    visit: V,
}

impl<'a, B, V: FnMut(Option<(&Node, &Rows)>) -> ControlFlow<B>> Descent<'a, V> {
    fn new(tree: &'a Tree, order: ColumnOrder, visit: V) -> Self {
        Self { tree, order, unfilled: 0, rows: [0; LARGEST_N], nodes: 0, visit }
    }

    fn descend(&mut self, node: &Node, share: Share) -> ControlFlow<B> {
        if node.empty_columns.count_ones() <= self.unfilled {
            if share.index == 0 {
                (self.visit)(Some((node, &self.rows)))?;
            }
            return ControlFlow::Continue(());
        }
        self.nodes = (self.nodes + 1) % POLL;
        if self.nodes == 0 {
            (self.visit)(None)?;
        }
        let (column, rows) = node.branch(self.order).unwrap_or_default();
        for (child, row) in ones(rows).enumerate() {
            if let Some(share) = share.of_child(child as u64, rows) {
                self.rows[column] = row as u8;
                self.descend(&node.after(&self.tree.moves[column * self.tree.n + row]), share)?;
            }
        }
        ControlFlow::Continue(())
    }
}

impl Node {
    #[inline(always)]
    fn after(&self, queen: &Self) -> Self {
        let open = std::array::from_fn(|column| self.open[column] & queen.open[column]);
        Self { open, empty_columns: self.empty_columns & queen.empty_columns }
    }

    /// The column to fill next and the rows to try, or `None` at a dead end.
    fn branch(&self, order: ColumnOrder) -> Option<(usize, u32)> {
        let (mut once, mut twice, mut best) = (0, 0, usize::MAX);
        for column in ones(self.empty_columns) {
            let rows = self.open[column];
            if rows & rows.wrapping_sub(1) == 0 {
                return (rows != 0).then_some((column, rows));
            }
            twice |= once & rows;
            once |= rows;
            let squares = if order == ColumnOrder::FewestSquares { rows.count_ones() } else { 0 };
            best = best.min(squares as usize * LARGEST_N + column);
        }
        if once.count_ones() < self.empty_columns.count_ones() {
            return None;
        }
        // Every row that is still open needs a queen, so a row's last square is forced.
        let Some(row) = ones(once & !twice).next() else {
            return Some((best % LARGEST_N, self.open[best % LARGEST_N]));
        };
        ones(self.empty_columns)
            .find(|&column| self.open[column] >> row & 1 == 1)
            .map(|column| (column, 1 << row))
    }
}

impl Share {
    const WHOLE: Self = Self { index: 0, count: 1 };

    /// Deals the units out to the children, one for each of `rows`, or the children to the units
    /// if those are fewer. So a unit finds its work without a list of all the others.
    fn of_child(self, child: u64, rows: u32) -> Option<Self> {
        if self.count == 1 {
            return Some(self);
        }
        let children = u64::from(rows.count_ones());
        if self.count < children {
            return (child % self.count == self.index).then_some(Self::WHOLE);
        }
        let share =
            Self { index: self.index / children, count: (self.count - child).div_ceil(children) };
        (self.index % children == child).then_some(share)
    }
}
