//! The nodes that a search holds, and the checks that keep duplicates out of them.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

use super::Duplicates;
use crate::Stop;
use crate::run::Meter;

pub(super) type NodeId = u32;

/// The parent of a start, and the end of a chain.
pub(super) const NO_NODE: NodeId = NodeId::MAX;

/// Multiplying by this mixes all bits of a word into its highest.
pub(super) const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;

/// Nodes that are entered in a new index between two looks at the clock.
const BETWEEN_POLLS: usize = 1 << 16;

pub(super) struct Node<State> {
    pub state: State,
    parent: NodeId,
    pub depth: u32,
    /// The node before this one in its chain of the index.
    older: NodeId,
    /// False once the node is taken, dropped, or replaced by a shorter way to its state.
    pub waiting: bool,
}

/// Where a new state goes in the index.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    chain: usize,
    /// The node that reached the same state by a longer way, if any.
    duplicate: NodeId,
}

pub(super) struct Tree<State> {
    pub nodes: Vec<Node<State>>,
    /// How many nodes are `waiting`.
    pub waiting: usize,
    duplicates: Duplicates,
    /// Whether a shorter way to a known state makes a new node.
    revisits: bool,
    /// A hash table whose chains run through the nodes, newest first. It holds every node under
    /// `Duplicates::All`, and the current path under `Duplicates::Path`. Kept this sparse, it is
    /// much quicker than a general table, since a look-up seldom takes an unforeseen branch.
    index: Vec<NodeId>,
    /// Under `Duplicates::Path`, the nodes from a start to the one taken last.
    current_path: Vec<NodeId>,
}

impl<State: Clone + Eq + Hash> Tree<State> {
    /// A node, with its share of the index and the frontier at their emptiest.
    pub(super) const BYTES_A_NODE: usize = size_of::<Node<State>>() + 40;

    pub(super) fn new(duplicates: Duplicates, revisits: bool) -> Self {
        let nodes = Vec::with_capacity((64 << 10) / size_of::<Node<State>>());
        let (index, current_path) = Default::default();
        Self { nodes, waiting: 0, duplicates, revisits, index, current_path }
    }

    pub(super) fn reset(&mut self) {
        self.nodes.clear();
        self.current_path.clear();
        self.index.clear();
        let chains = match self.duplicates {
            Duplicates::None => 0,
            Duplicates::Path => 1 << 10,
            Duplicates::All => 1 << 13,
        };
        self.index.resize(chains, NO_NODE);
        self.waiting = 0;
    }

    pub(super) fn node(&self, id: NodeId) -> &Node<State> {
        &self.nodes[id as usize]
    }

    /// `None` if a child of the node taken last, or a start, would be a duplicate.
    #[inline(always)]
    pub(super) fn slot_for(&self, state: &State, depth: u32) -> Option<Slot> {
        if self.duplicates == Duplicates::None {
            return Some(Slot { chain: 0, duplicate: NO_NODE });
        }
        let chain = self.chain(state);
        let mut duplicate = self.index[chain];
        while let Some(node) = self.nodes.get(duplicate as usize) {
            if node.state == *state {
                return (self.revisits && depth < node.depth).then_some(Slot { chain, duplicate });
            }
            duplicate = node.older;
        }
        Some(Slot { chain, duplicate })
    }

    #[inline(always)]
    pub(super) fn add(
        &mut self,
        Slot { chain, duplicate }: Slot,
        state: State,
        parent: NodeId,
        depth: u32,
        meter: &mut Meter,
    ) -> Result<NodeId, Stop> {
        let id = self.nodes.len() as NodeId;
        if id == NO_NODE || self.nodes.try_reserve(1).is_err() {
            return Err(Stop::MemoryLimit);
        }
        self.nodes.push(Node { state, parent, depth, older: NO_NODE, waiting: true });
        self.waiting += 1;
        if self.duplicates == Duplicates::All {
            self.link(id, chain);
            if duplicate != NO_NODE {
                self.end_wait(duplicate);
            }
            self.keep_sparse(self.nodes.len(), meter)?;
        }
        Ok(id)
    }

    /// Ends a node's wait, and tells whether it was still waiting.
    #[inline]
    pub(super) fn end_wait(&mut self, id: NodeId) -> bool {
        let was_waiting = std::mem::take(&mut self.nodes[id as usize].waiting);
        self.waiting -= usize::from(was_waiting);
        was_waiting
    }

    /// Makes the current path end at `id`. Only the part below the common ancestor changes, so a
    /// depth-first search pays the same for a cycle check at any depth.
    pub(super) fn follow(&mut self, id: NodeId, meter: &mut Meter) -> Result<(), Stop> {
        let is_kept =
            |(id, node): &(_, &Node<_>)| self.current_path.get(node.depth as usize) == Some(id);
        let shared = self.ancestry(id).find(is_kept).map_or(0, |(_, node)| node.depth as usize + 1);
        // The newest node of the current path is always the first of its chain.
        while self.current_path.len() > shared
            && let Some(left) = self.current_path.pop()
        {
            let chain = self.chain(&self.node(left).state);
            self.index[chain] = self.node(left).older;
        }
        self.current_path.resize(self.node(id).depth as usize + 1, NO_NODE);
        let mut ancestor = id;
        for place in self.current_path[shared..].iter_mut().rev() {
            (*place, ancestor) = (ancestor, self.nodes[ancestor as usize].parent);
        }
        (shared..self.current_path.len()).for_each(|depth| self.enter(self.current_path[depth]));
        self.keep_sparse(self.current_path.len(), meter)
    }

    /// The children of the node that was expanded last.
    pub(super) fn newest_children(&self, parent: NodeId) -> &[Node<State>] {
        let count = self.nodes.iter().rev().take_while(|node| node.parent == parent).count();
        &self.nodes[self.nodes.len() - count..]
    }

    /// The states from a start to `id`.
    pub(super) fn path(&self, id: NodeId) -> Vec<State> {
        let mut path: Vec<_> = self.ancestry(id).map(|(_, node)| node.state.clone()).collect();
        path.reverse();
        path
    }

    /// A node, its parent, and so on up to a start.
    fn ancestry(&self, id: NodeId) -> impl Iterator<Item = (NodeId, &Node<State>)> {
        let find = |id| Some((id, self.nodes.get(id as usize)?));
        std::iter::successors(find(id), move |(_, node)| find(node.parent))
    }

    #[inline(always)]
    fn chain(&self, state: &State) -> usize {
        let hash = FxBuildHasher.hash_one(state).wrapping_mul(GOLDEN_RATIO);
        (hash >> ((self.index.len() - 1) as u64).leading_zeros()) as usize
    }

    fn enter(&mut self, id: NodeId) {
        self.link(id, self.chain(&self.node(id).state));
    }

    #[inline(always)]
    fn link(&mut self, id: NodeId, chain: usize) {
        self.nodes[id as usize].older = std::mem::replace(&mut self.index[chain], id);
    }

    #[inline(always)]
    fn keep_sparse(&mut self, entries: usize, meter: &mut Meter) -> Result<(), Stop> {
        if entries * 4 > self.index.len() { self.rebuild_index(entries, meter) } else { Ok(()) }
    }

    #[cold]
    fn rebuild_index(&mut self, entries: usize, meter: &mut Meter) -> Result<(), Stop> {
        let chains = self.index.len() * 2;
        self.index = Vec::new();
        self.index.try_reserve_exact(chains).map_err(|_| Stop::MemoryLimit)?;
        // With millions of nodes this takes seconds, so it too looks at the clock.
        while self.index.len() < chains {
            meter.poll()?;
            self.index.resize(chains.min(self.index.len() + 16 * BETWEEN_POLLS), NO_NODE);
        }
        for entry in 0..entries {
            if entry % BETWEEN_POLLS == 0 {
                meter.poll()?;
            }
            self.enter(self.current_path.get(entry).copied().unwrap_or(entry as NodeId));
        }
        Ok(())
    }
}
