//! Fills a pattern database by a breadth-first search that moves hundreds of states at a time.
//!
//! A state of a pattern is three things: which cells its tiles cover (the *footprint*), which
//! connected region of the other cells holds the blank, and the permutation of the tiles when read
//! row by row. What can move depends on the first two alone, and they form a small graph: 16,412
//! nodes for six tiles on a 4x4 board. Each node carries a bit for each of the 720 permutations. A
//! sideways move keeps the permutation, so it is an OR of a few words; only a move up or down past
//! other tiles of the pattern has to look at single bits.

use rustc_hash::FxHashMap;

use super::MOST_TILES;
use crate::tiles::board::Shape;

/// Covered cells in ascending order, or a permutation of tiles. Unused entries hold 0.
type Tuple = [u8; MOST_TILES];

/// One bit for each permutation of [`MOST_TILES`] tiles.
type PermutationSet = [u64; 720usize.div_ceil(64)];

const COVERED: u8 = u8::MAX;

struct Footprint {
    cells: Tuple,
    /// The region that each cell of the board lies in, or [`COVERED`].
    regions: Vec<u8>,
    /// Region `r` is node `first_node + r` of the graph.
    first_node: usize,
}

struct Node {
    footprint: usize,
    slides: Vec<Slide>,
}

/// A move of the tile at one rank in reading order, which leaves it at another.
struct Slide {
    to_node: u32,
    from_rank: u8,
    to_rank: u8,
}

/// All that patterns of one size share on one shape of board.
pub(super) struct Graph {
    size: usize,
    footprints: Vec<Footprint>,
    footprint_index: FxHashMap<Tuple, usize>,
    nodes: Vec<Node>,
    /// Every permutation of the tiles, the sorted one first.
    permutations: Vec<Tuple>,
    /// What each permutation becomes in a slide, by `from_rank * size + to_rank`.
    permuted: Vec<Vec<u16>>,
}

impl Graph {
    pub(super) fn new(shape: Shape, size: usize) -> Self {
        let neighbours = shape.neighbours();
        let (mut footprints, mut nodes) = (Vec::new(), Vec::new());
        for cells in tuples(shape.cells(), size, |chosen, next| chosen.last() < Some(&next)) {
            let (regions, count) = label_regions(&cells[..size], &neighbours);
            let (footprint, first_node) = (footprints.len(), nodes.len());
            nodes.extend((0..count).map(|_| Node { footprint, slides: Vec::new() }));
            footprints.push(Footprint { cells, regions, first_node });
        }
        let footprint_index = footprints.iter().map(|footprint| footprint.cells).zip(0..).collect();
        let permutations = tuples(size, size, |chosen, next| !chosen.contains(&next));
        let permuted =
            (0..size * size).map(|i| permute(&permutations, i / size, i % size)).collect();
        let mut graph = Self { size, footprints, footprint_index, nodes, permutations, permuted };
        graph.connect(&neighbours);
        graph
    }

    /// Lets every tile slide to every free cell beside it, which must then have held the blank.
    fn connect(&mut self, neighbours: &[Vec<u8>]) {
        for footprint in &self.footprints {
            for (from_rank, &from) in footprint.cells[..self.size].iter().enumerate() {
                for &to in &neighbours[usize::from(from)] {
                    let Some(node) = footprint.node_with_blank_at(to) else { continue };
                    let mut cells = footprint.cells;
                    cells[from_rank] = to;
                    cells[..self.size].sort_unstable();
                    let slide = Slide {
                        to_node: self.node(cells, from) as u32,
                        from_rank: from_rank as u8,
                        to_rank: cells[..self.size].partition_point(|&cell| cell < to) as u8,
                    };
                    self.nodes[node].slides.push(slide);
                }
            }
        }
    }

    fn node(&self, cells: Tuple, blank: u8) -> usize {
        let footprint = &self.footprints[self.footprint_index[&cells]];
        footprint.node_with_blank_at(blank).expect("the blank is on a free cell")
    }

    /// Writes, for each placing of a pattern's tiles, the fewest moves of theirs that bring them
    /// to `homes` (ascending). Tile `i` on cell `c` adds `c * radix^i` to the index.
    pub(super) fn fill(&self, homes: &[u8], blank_home: u8, radix: usize, table: &mut [u8]) {
        let mut cells = Tuple::default();
        cells[..self.size].copy_from_slice(homes);
        let distances = self.distances(self.node(cells, blank_home));
        let strides: Vec<_> = self
            .permutations
            .iter()
            .map(|permutation| permutation.map(|tile| radix.pow(tile.into())))
            .collect();
        for (footprint, row) in
            self.footprints.iter().zip(distances.chunks(self.permutations.len()))
        {
            for (strides, &distance) in strides.iter().zip(row) {
                let terms = footprint.cells.iter().zip(strides);
                let index: usize = terms.map(|(&cell, stride)| usize::from(cell) * stride).sum();
                table[index] = distance;
            }
        }
    }

    /// The distance from the goal of each footprint in each permutation, wherever the blank is.
    fn distances(&self, goal: usize) -> Vec<u8> {
        let permutations = self.permutations.len();
        let mut distances = vec![u8::MAX; self.footprints.len() * permutations];
        let mut seen = vec![PermutationSet::default(); self.nodes.len()];
        let (mut layer, mut next) = (Layer::new(self.nodes.len()), Layer::new(self.nodes.len()));
        let mut listed = Vec::with_capacity(permutations);
        layer.reach(goal)[0] = 1;
        for distance in 0..u8::MAX {
            layer.nodes.sort_unstable();
            for node in layer.nodes.drain(..) {
                let reached = layer.permutations[node].take().unwrap_or_default();
                let unseen = mark_seen(reached, &mut seen[node], &mut listed);
                let row =
                    &mut distances[self.nodes[node].footprint * permutations..][..permutations];
                for &permutation in &listed {
                    row[permutation] = row[permutation].min(distance);
                }
                if !listed.is_empty() {
                    self.spread(node, &unseen, &listed, &mut next);
                }
            }
            std::mem::swap(&mut layer, &mut next);
        }
        distances
    }

    /// Makes every slide from a node, in the permutations given both as bits and as a list.
    fn spread(&self, node: usize, bits: &PermutationSet, listed: &[usize], next: &mut Layer) {
        for slide in &self.nodes[node].slides {
            let reached = next.reach(slide.to_node as usize);
            if slide.from_rank == slide.to_rank {
                reached.iter_mut().zip(bits).for_each(|(word, more)| *word |= more);
                continue;
            }
            let (from, to) = (usize::from(slide.from_rank), usize::from(slide.to_rank));
            let permuted = &self.permuted[from * self.size + to];
            for permutation in listed.iter().map(|&permutation| usize::from(permuted[permutation]))
            {
                reached[permutation / 64] |= 1 << (permutation % 64);
            }
        }
    }
}

impl Footprint {
    fn node_with_blank_at(&self, cell: u8) -> Option<usize> {
        let region = self.regions[usize::from(cell)];
        (region != COVERED).then(|| self.first_node + usize::from(region))
    }
}

/// The states at one distance from the goal, and some that are nearer.
struct Layer {
    permutations: Vec<Option<PermutationSet>>,
    nodes: Vec<usize>,
}

impl Layer {
    fn new(nodes: usize) -> Self {
        Self { permutations: vec![None; nodes], nodes: Vec::new() }
    }

    fn reach(&mut self, node: usize) -> &mut PermutationSet {
        self.permutations[node].get_or_insert_with(|| {
            self.nodes.push(node);
            PermutationSet::default()
        })
    }
}

/// Marks the reached permutations as seen, and gives those that were not: as bits, and in `listed`.
fn mark_seen(
    mut reached: PermutationSet,
    seen: &mut PermutationSet,
    listed: &mut Vec<usize>,
) -> PermutationSet {
    listed.clear();
    for (index, (word, seen)) in reached.iter_mut().zip(seen).enumerate() {
        *word &= !*seen;
        *seen |= *word;
        let mut rest = *word;
        while rest != 0 {
            listed.push(index * 64 + rest.trailing_zeros() as usize);
            rest &= rest - 1;
        }
    }
    reached
}

/// In ascending order, the tuples of `size` values below `limit` where each may follow those
/// before.
fn tuples(limit: usize, size: usize, may_follow: fn(&[u8], u8) -> bool) -> Vec<Tuple> {
    (0..size).fold(vec![Tuple::default()], |shorter, place| {
        let extend = |mut tuple: Tuple| {
            (0..limit).filter_map(move |next| {
                tuple[place] = next as u8;
                may_follow(&tuple[..place], tuple[place]).then_some(tuple)
            })
        };
        shorter.into_iter().flat_map(extend).collect()
    })
}

/// The index of each permutation after its tile at rank `from` has gone to rank `to`.
fn permute(permutations: &[Tuple], from: usize, to: usize) -> Vec<u16> {
    let moved = |mut permutation: Tuple| {
        if from < to {
            permutation[from..=to].rotate_left(1);
        } else {
            permutation[to..=from].rotate_right(1);
        }
        permutations.partition_point(|other| *other < permutation) as u16
    };
    permutations.iter().copied().map(moved).collect()
}

/// Numbers the connected regions of free cells, and counts them.
fn label_regions(covered: &[u8], neighbours: &[Vec<u8>]) -> (Vec<u8>, u8) {
    const UNLABELLED: u8 = COVERED - 1;
    let mut regions = vec![UNLABELLED; neighbours.len()];
    covered.iter().for_each(|&cell| regions[usize::from(cell)] = COVERED);
    let mut count = 0;
    while let Some(first) = regions.iter().position(|&region| region == UNLABELLED) {
        let mut pending = vec![first as u8];
        while let Some(cell) = pending.pop().map(usize::from) {
            if regions[cell] == UNLABELLED {
                regions[cell] = count;
                pending.extend(&neighbours[cell]);
            }
        }
        count += 1;
    }
    (regions, count)
}
