//! What a tracer sees of a search.

use std::hash::Hash;

use super::frontier::Frontier;
use super::tree::{Node, NodeId, Tree};

/// Is shown each state that a search takes.
pub(crate) type Tracer<'a, State> = &'a mut dyn FnMut(Step<State>);

/// A state that a search has just taken, and the frontier after its children have joined.
pub struct Step<'a, State> {
    pub(super) taken: NodeId,
    pub(super) fate: Fate,
    /// The steps so far.
    pub(super) steps: u64,
    pub(super) tree: &'a Tree<State>,
    pub(super) frontier: &'a Frontier,
}

/// What became of a state that was taken.
#[derive(Clone, Copy)]
pub(super) enum Fate {
    Goal,
    Expanded,
    DepthBound,
}

impl<'a, State> Step<'a, State> {
    /// The state that was taken.
    pub fn state(&self) -> &'a State {
        &self.tree.nodes[self.taken as usize].state
    }

    /// The moves that led to it.
    pub fn depth(&self) -> u32 {
        self.tree.nodes[self.taken as usize].depth
    }

    /// The waiting states, the next to be taken first.
    pub fn frontier(&self) -> impl Iterator<Item = &'a State> + use<'a, State> {
        self.waiting().map(|node| &node.state)
    }

    pub(super) fn waiting(&self) -> impl Iterator<Item = &'a Node<State>> + use<'a, State> {
        let nodes = &self.tree.nodes;
        let listed = self.frontier.iter().map(move |id| &nodes[id as usize]);
        listed.filter(|node| node.waiting)
    }

    /// How many states wait.
    pub fn frontier_len(&self) -> usize {
        self.tree.waiting
    }
}

impl<'a, State: Clone + Eq + Hash> Step<'a, State> {
    /// The nodes that were made of the taken state's successors, in their order.
    pub(super) fn children(&self) -> &'a [Node<State>] {
        self.tree.newest_children(self.taken)
    }

    /// Whether the duplicate check refuses this successor of the taken state.
    pub(super) fn is_duplicate(&self, successor: &State) -> bool {
        self.tree.slot_for(successor, self.depth() + 1).is_none()
    }
}
