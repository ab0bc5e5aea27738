//! The loop of every search: take a state, test it, and make its children wait.

use super::frontier::Frontier;
use super::step::{Fate, Step, Tracer};
use super::tree::{NO_NODE, Node, NodeId, Tree};
use super::{Duplicates, Order, Search, Space};
use crate::Stop;
use crate::run::{Event, Meter};

/// Up to this many bytes, a search does not ask how much memory it may have.
const UNCHECKED_BYTES: usize = 1 << 20;

#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub depth: u32,
    pub f: f64,
}

/// What a pass left unseen.
#[derive(Default)]
pub(super) struct Cuts {
    pub depth: bool,
    /// The least f that was over the bound.
    pub least_f: Option<f64>,
    /// By slack or width.
    pruning: bool,
}

/// A search within fixed bounds. The orders that deepen run it again and again.
pub(super) struct Pass<'a, 'm, 't, S: Space> {
    search: &'a Search,
    space: &'a S,
    meter: &'a mut Meter<'m>,
    tracer: Option<Tracer<'t, S::State>>,
    tree: Tree<S::State>,
    frontier: Frontier,
    /// The children of the node in hand, each with its f under A*, else its h.
    children: Vec<(NodeId, f64)>,
    bytes_held: usize,
    bytes_granted: usize,
    pub cuts: Cuts,
    pub largest_frontier: usize,
}

impl<'a, 'm, 't, S: Space> Pass<'a, 'm, 't, S> {
    pub(super) fn new(
        search: &'a Search,
        space: &'a S,
        meter: &'a mut Meter<'m>,
        tracer: Option<Tracer<'t, S::State>>,
    ) -> Self {
        let is_bounded = search.depth_bound.is_some() || search.f_bound.is_some();
        let needs_least_depths =
            matches!(search.order, Order::AStar | Order::IdaStar | Order::IterativeDeepening);
        Self {
            search,
            space,
            meter,
            tracer,
            tree: Tree::new(search.duplicates, is_bounded || needs_least_depths),
            frontier: Frontier::new(),
            children: Vec::new(),
            bytes_held: 0,
            bytes_granted: UNCHECKED_BYTES,
            cuts: Cuts::default(),
            largest_frontier: 0,
        }
    }

    pub(super) fn into_nodes(self) -> Vec<Node<S::State>> {
        self.tree.nodes
    }

    /// A path to a goal, or why there is none.
    pub(super) fn run(
        &mut self,
        starts: &[S::State],
        bounds: Bounds,
    ) -> Result<Vec<S::State>, Stop> {
        self.tree.reset();
        (self.cuts, self.bytes_held) = (Cuts::default(), 0);
        self.generate(starts.iter().cloned(), NO_NODE, 0, bounds)?;
        while let Some(id) = self.take()? {
            let node = self.tree.node(id);
            if self.space.is_goal(&node.state) {
                self.trace(id, Fate::Goal);
                return Ok(self.tree.path(id));
            }
            if node.depth < bounds.depth {
                let (space, state, depth) = (self.space, node.state.clone(), node.depth);
                self.meter.step()?;
                self.generate(space.successors(&state), id, depth + 1, bounds)?;
                self.trace(id, Fate::Expanded);
            } else {
                self.cuts.depth = true;
                self.trace(id, Fate::DepthBound);
            }
        }
        let Cuts { depth, least_f, pruning } = self.cuts;
        Err(if depth || least_f.is_some() || pruning { Stop::Pruned } else { Stop::Impossible })
    }

    #[inline]
    fn take(&mut self) -> Result<Option<NodeId>, Stop> {
        let Some(id) = self.pop() else { return Ok(None) };
        self.tree.end_wait(id);
        if self.search.duplicates == Duplicates::Path {
            self.tree.follow(id, self.meter)?;
        }
        if self.search.duplicates != Duplicates::All && self.search.order.is_depth_first() {
            // Under a stack, every deeper node belongs to a branch that is finished.
            let depth = self.tree.node(id).depth;
            while let Some(finished) = self.tree.nodes.pop_if(|node| node.depth > depth) {
                self.bytes_held = self.bytes_held.saturating_sub(Self::bytes(&finished.state));
            }
        }
        Ok(Some(id))
    }

    /// The best node that still waits.
    #[inline(always)]
    fn pop(&mut self) -> Option<NodeId> {
        loop {
            match self.frontier.pop_best() {
                Some(id) if self.tree.node(id).waiting => return Some(id),
                Some(_) => {}
                None if self.advance() => {}
                None => return None,
            }
        }
    }

    /// Of equal f, the deepest node has the least left to go. One sort is enough to take those
    /// first, since a node that arrives later is deeper still.
    #[cold]
    fn advance(&mut self) -> bool {
        let depth = |id| self.tree.node(id).depth;
        self.frontier.advance((self.search.order == Order::AStar).then_some(depth))
    }

    /// Counts new states, and lets those wait that are within the bounds and no duplicates.
    #[inline(always)]
    fn generate(
        &mut self,
        states: impl Iterator<Item = S::State>,
        parent: NodeId,
        depth: u32,
        bounds: Bounds,
    ) -> Result<(), Stop> {
        let uses_estimates = self.search.uses_estimates();
        for state in states {
            self.meter.evaluate(1)?;
            let Some(slot) = self.tree.slot_for(&state, depth) else { continue };
            let h = if uses_estimates { self.space.estimate(&state) } else { 0.0 };
            let f = f64::from(depth) + self.search.weight * h;
            if f > bounds.f {
                self.cuts.least_f = Some(self.cuts.least_f.map_or(f, |least| least.min(f)));
                continue;
            }
            self.bytes_held += Self::bytes(&state);
            if self.bytes_held > self.bytes_granted {
                self.ask_for_memory()?;
            }
            let id = self.tree.add(slot, state, parent, depth, self.meter)?;
            self.children.push((id, if self.search.order == Order::AStar { f } else { h }));
        }
        self.enqueue_children();
        self.largest_frontier = self.largest_frontier.max(self.tree.waiting);
        Ok(())
    }

    /// Where new nodes join the frontier is what tells the orders apart.
    #[inline(always)]
    fn enqueue_children(&mut self) {
        if self.search.sort_children {
            self.children.sort_by(|(_, a), (_, b)| a.total_cmp(b));
        }
        let ids = self.children.iter().map(|&(id, _)| id);
        match self.search.order {
            Order::BreadthFirst => self.frontier.bucket(0.0).extend(ids),
            Order::DepthFirst | Order::IterativeDeepening | Order::IdaStar => {
                let stack = self.frontier.bucket(0.0);
                ids.rev().for_each(|id| stack.push_front(id));
            }
            Order::AStar | Order::Greedy => self.enqueue_by_priority(),
            Order::BranchAndBound => {
                self.drop_beyond_slack();
                self.enqueue_by_priority();
            }
            Order::Beam => {
                self.enqueue_by_priority();
                self.cut_to_width();
            }
        }
        self.children.clear();
    }

    /// The newest go first among equals, since they tend to be nearer the goal.
    #[inline(always)]
    fn enqueue_by_priority(&mut self) {
        for &(id, priority) in self.children.iter().rev() {
            self.frontier.bucket(priority).push_front(id);
        }
    }

    fn drop_beyond_slack(&mut self) {
        let estimates = self.children.iter().map(|&(_, h)| h).chain(self.frontier.best_priority());
        let limit = estimates.fold(f64::INFINITY, f64::min) + self.search.slack;
        for (id, _) in self.children.extract_if(.., |&mut (_, h)| h > limit) {
            self.cuts.pruning |= self.tree.end_wait(id);
        }
    }

    fn cut_to_width(&mut self) {
        while self.tree.waiting > self.search.width
            && let Some(worst) = self.frontier.pop_worst()
        {
            self.cuts.pruning |= self.tree.end_wait(worst);
        }
    }

    fn bytes(state: &S::State) -> usize {
        Tree::<S::State>::BYTES_A_NODE + S::heap_bytes(state)
    }

    /// Asks anew after each quarter of growth. What is free shrinks as this search and any beside
    /// it grow, so together they stop well before the machine is full.
    #[cold]
    fn ask_for_memory(&mut self) -> Result<(), Stop> {
        let bytes = self.bytes_held + self.frontier.overhead_bytes();
        let limit = usize::try_from(self.meter.memory_limit()).unwrap_or(usize::MAX);
        self.bytes_granted = limit.min(bytes + (bytes / 4).max(4 * UNCHECKED_BYTES));
        if bytes > limit { Err(Stop::MemoryLimit) } else { Ok(()) }
    }

    /// Tells a trace of the bound under which a search that deepens is about to start again.
    pub(super) fn announce(&self, number: u64, bounds: Bounds) {
        let bound = match self.search.order {
            _ if !self.meter.traces() => return,
            Order::IterativeDeepening => format!("depth up to {}", bounds.depth),
            Order::IdaStar => format!("f up to {}", bounds.f),
            _ => return,
        };
        self.meter.trace(Event::Note(&format!("pass {number}: {bound}")));
    }

    #[inline(always)]
    fn trace(&mut self, taken: NodeId, fate: Fate) {
        if self.tracer.is_some() {
            self.show_tracer(taken, fate);
        }
    }

    #[cold]
    fn show_tracer(&mut self, taken: NodeId, fate: Fate) {
        // Finding the next node sorts the frontier, if that is due.
        if let Some(next) = self.pop() {
            self.frontier.put_back(next);
        }
        if let Some(tracer) = &mut self.tracer {
            let steps = self.meter.work.steps;
            tracer(Step { taken, fate, steps, tree: &self.tree, frontier: &self.frontier });
        }
    }
}
