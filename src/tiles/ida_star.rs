//! The fast path: IDA* with pattern databases on one board that changes in place.
//!
//! It finds the same moves as the general engine's IDA*, which is its plain twin. Its counts and
//! its moves are the same on any number of threads.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::board::{Board, Direction, Shape};
use super::patterns::Patterns;
use crate::run::Meter;
use crate::{Stop, Work};

/// A pass is shared out among threads once the search has expanded this many nodes.
const WORTH_SHARING: u64 = 100_000;

/// The depth of the subtrees that threads take. There are a few thousand.
const SPLIT_DEPTH: usize = 10;

/// The split level of a pass that is not shared.
const NO_SPLIT: usize = usize::MAX;

/// A cell beside the blank, and how far a tile that slides from it moves in each view.
#[derive(Clone, Copy)]
struct Slide {
    from: u8,
    shifts: [i32; 2],
}

/// What never changes in a search.
pub(super) struct IdaStar<'a> {
    patterns: &'a Patterns,
    distances: &'a [u8],
    /// By the blank's cell.
    slides: Vec<Vec<Slide>>,
    /// By tile and view: the slot of its group in [`WorkingBoard::entries`], and its stride.
    digits: [[(u8, i32); 2]; 256],
}

/// The board as it stands. Arrays of 256 need no bounds checks.
#[derive(Clone)]
struct WorkingBoard {
    tiles: [u8; 256],
    /// The table entry of each group in each view.
    entries: [u32; 256],
    /// The blank's cell, by the moves that were left when it stood there.
    path: Vec<u8>,
}

#[derive(Clone, Copy)]
struct Node {
    blank: u8,
    came_from: u8,
    estimates: [u16; 2],
}

/// A subtree that is put off, and the work that came before it.
struct Subtree {
    working: WorkingBoard,
    node: Node,
    work_before: Work,
}

/// One thread's depth-first search of a tree.
struct Traversal<'a, 'm> {
    ida_star: &'a IdaStar<'a>,
    working: WorkingBoard,
    meter: &'a mut Meter<'m>,
    /// Nodes with this many moves left are put off as subtrees.
    split_level: usize,
    subtrees: Vec<Subtree>,
}

impl<'a> IdaStar<'a> {
    pub(super) fn new(patterns: &'a Patterns, shape: Shape) -> Self {
        let views = patterns.views.each_ref();
        let slide = |from: u8, to: usize| {
            let shift = |image: &[u8]| i32::from(image[to]) - i32::from(image[usize::from(from)]);
            Slide { from, shifts: views.map(|view| shift(&view.image)) }
        };
        let slides = (shape.neighbours().iter().enumerate())
            .map(|(to, beside)| beside.iter().map(|&from| slide(from, to)).collect())
            .collect();
        let digits = std::array::from_fn(|tile| {
            [0, 1].map(|view| {
                let digit = views[view].digits.get(tile).copied().unwrap_or_default();
                (2 * digit.group + view as u8, digit.stride as i32)
            })
        });
        Self { patterns, distances: patterns.distances(), slides, digits }
    }

    /// A shortest solution of at most `longest` moves. With `may_share`, long passes use every
    /// thread of the current pool.
    pub(super) fn solve(
        &self,
        board: &Board,
        longest: usize,
        may_share: bool,
        meter: &mut Meter,
    ) -> Result<Vec<Direction>, Stop> {
        let (mut working, root) = self.start(board);
        let least = root.estimates[0].max(root.estimates[1]);
        // A solution's length has the parity of the estimate.
        for length in (least.into()..=longest).step_by(2) {
            working.path.resize(length + 1, 0);
            let shares = may_share && length > SPLIT_DEPTH && meter.work.steps > WORTH_SHARING;
            let pass = if shares { Self::shared_pass } else { Self::pass };
            meter.best_cost = Some(length as f64);
            meter.evaluate(1)?;
            if let Some(path) = pass(self, &working, root, length, meter)? {
                return Ok(Direction::along(path.into_iter().rev()));
            }
        }
        Err(Stop::Pruned)
    }

    fn start(&self, board: &Board) -> (WorkingBoard, Node) {
        let tile_at = |cell| board.tiles().get(cell).copied().unwrap_or_default();
        let views = self.patterns.views.each_ref().map(|view| self.patterns.look_up(view, tile_at));
        let entries = std::array::from_fn(|slot| views[slot % 2].0[slot / 2]);
        let blank = board.blank() as u8;
        let root = Node { blank, came_from: blank, estimates: views.map(|(_, sum)| sum as u16) };
        (WorkingBoard { tiles: std::array::from_fn(tile_at), entries, path: Vec::new() }, root)
    }

    fn traversal<'m>(
        &'a self,
        working: &WorkingBoard,
        meter: &'a mut Meter<'m>,
    ) -> Traversal<'a, 'm> {
        Traversal {
            ida_star: self,
            working: working.clone(),
            meter,
            split_level: NO_SPLIT,
            subtrees: Vec::new(),
        }
    }

    /// The path of the first solution that takes `left` more moves.
    fn pass(
        &self,
        working: &WorkingBoard,
        node: Node,
        left: usize,
        meter: &mut Meter,
    ) -> Result<Option<Vec<u8>>, Stop> {
        let mut traversal = self.traversal(working, meter);
        Ok(traversal.descend(node, left)?.then_some(traversal.working.path))
    }

    /// As [`pass`](Self::pass). Threads take subtrees in order; the first that holds a solution
    /// wins, and work beyond it is not counted.
    fn shared_pass(
        &self,
        working: &WorkingBoard,
        root: Node,
        length: usize,
        meter: &mut Meter,
    ) -> Result<Option<Vec<u8>>, Stop> {
        let left = length - SPLIT_DEPTH;
        let mut traversal = Traversal { split_level: left, ..self.traversal(working, meter) };
        traversal.descend(root, length)?;
        let subtrees = traversal.subtrees;
        let next = AtomicUsize::new(0);
        let take_subtrees = |mut meter: Meter| {
            let mut ends = Vec::new();
            while let index = next.fetch_add(1, Relaxed)
                && let Some(subtree) = subtrees.get(index)
            {
                let before = meter.work;
                let end = self.pass(&subtree.working, subtree.node, left, &mut meter);
                if end != Ok(None) {
                    next.store(subtrees.len(), Relaxed);
                }
                let (steps, evaluations) =
                    (meter.work.steps - before.steps, meter.work.evaluations - before.evaluations);
                ends.push((index, end, Work { steps, evaluations, ..Work::default() }));
            }
            ends
        };
        let mut ends: Vec<_> = meter.spread(take_subtrees).into_iter().flatten().collect();
        ends.sort_unstable_by_key(|&(index, ..)| index);
        let mut below = Work::default();
        for (index, end, work) in ends {
            below += work;
            if end != Ok(None) {
                meter.work = subtrees[index].work_before;
                meter.work += below;
                return end;
            }
        }
        meter.work += below;
        Ok(None)
    }
}

impl Traversal<'_, '_> {
    /// Whether the goal is `left` moves from `node`, whose estimates are at most that. If so, the
    /// path leads there.
    fn descend(&mut self, node: Node, left: usize) -> Result<bool, Stop> {
        self.working.path[left] = node.blank;
        if left == 0 {
            return Ok(true);
        }
        if left == self.split_level {
            self.put_off(node);
            return Ok(false);
        }
        let IdaStar { distances, slides, digits, .. } = self.ida_star;
        let slides = &slides[usize::from(node.blank)];
        self.meter.step()?;
        self.meter.evaluate(slides.len() as u64 - u64::from(node.came_from != node.blank))?;
        'slides: for slide in slides.iter().filter(|slide| slide.from != node.came_from) {
            let tile = self.working.tiles[usize::from(slide.from)];
            let digits = digits[usize::from(tile)];
            let (mut old, mut new, mut estimates) = ([0; 2], [0; 2], node.estimates);
            for (view, (slot, stride)) in digits.into_iter().enumerate() {
                old[view] = self.working.entries[usize::from(slot)];
                new[view] = old[view].wrapping_add_signed(stride * slide.shifts[view]);
                estimates[view] += u16::from(distances[new[view] as usize]);
                estimates[view] -= u16::from(distances[old[view] as usize]);
                if usize::from(estimates[view]) >= left {
                    continue 'slides;
                }
            }
            let slots = [digits[0].0, digits[1].0];
            self.working.place(tile, node.blank, slots, new);
            if self
                .descend(Node { blank: slide.from, came_from: node.blank, estimates }, left - 1)?
            {
                return Ok(true);
            }
            self.working.place(tile, slide.from, slots, old);
        }
        Ok(false)
    }

    #[cold]
    fn put_off(&mut self, node: Node) {
        self.subtrees.push(Subtree {
            working: self.working.clone(),
            node,
            work_before: self.meter.work,
        });
    }
}

impl WorkingBoard {
    /// The cell that the tile leaves is not cleared, since the blank's cell is never read.
    #[inline(always)]
    fn place(&mut self, tile: u8, cell: u8, slots: [u8; 2], entries: [u32; 2]) {
        self.tiles[usize::from(cell)] = tile;
        self.entries[usize::from(slots[0])] = entries[0];
        self.entries[usize::from(slots[1])] = entries[1];
    }
}
