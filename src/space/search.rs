//! The settings of a search, and the rising bounds of those that deepen.

use super::narration::{Narrator, Traceable};
use super::pass::{Bounds, Cuts, Pass};
use super::step::Tracer;
use super::tree::Node;
use super::{Duplicates, Order, Outcome, Space, Step};
use crate::run::Meter;
use crate::{Budget, Stop};

/// An [`Order`] and its settings, ready to run on any [`Space`].
///
/// ```
/// use qsolve::Budget;
/// use qsolve::space::{Order, Search};
///
/// let search = Search::new(Order::AStar).weight(2.0).budget(Budget::new().memory_limit(1 << 30));
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Search {
    pub(crate) order: Order,
    pub(crate) duplicates: Duplicates,
    pub(crate) weight: f64,
    pub(crate) depth_bound: Option<u32>,
    pub(crate) f_bound: Option<f64>,
    pub(crate) slack: f64,
    pub(crate) width: usize,
    pub(crate) sort_children: bool,
    budget: Budget,
}

impl Search {
    /// A search without bounds or limits.
    pub fn new(order: Order) -> Self {
        let deepens = matches!(order, Order::IterativeDeepening | Order::IdaStar);
        Self {
            order,
            duplicates: if deepens { Duplicates::Path } else { Duplicates::All },
            weight: 1.0,
            depth_bound: None,
            f_bound: None,
            slack: 4.0,
            width: 1000,
            sort_children: false,
            budget: Budget::new(),
        }
    }

    /// The duplicate check. The default is `Path` for the two orders that deepen, else `All`.
    pub fn duplicates(self, duplicates: Duplicates) -> Self {
        Self { duplicates, ..self }
    }

    /// The weight of h in f, 1 by default. Above 1, A* and IDA* are quicker, and their path is at
    /// most this many times the shortest. For IDA*, that product is rounded up to whole moves.
    pub fn weight(self, weight: f64) -> Self {
        Self { weight, ..self }
    }

    /// Looks at no path of more moves than this.
    pub fn depth_bound(self, moves: u32) -> Self {
        Self { depth_bound: Some(moves), ..self }
    }

    /// Drops every state whose f is above this.
    pub fn f_bound(self, bound: f64) -> Self {
        Self { f_bound: Some(bound), ..self }
    }

    /// How much worse than the best a state may be in [`Order::BranchAndBound`]; 4 by default.
    pub fn slack(self, slack: f64) -> Self {
        Self { slack, ..self }
    }

    /// How many states wait in [`Order::Beam`]; 1000 by default.
    pub fn width(self, width: usize) -> Self {
        Self { width, ..self }
    }

    /// Whether to try a state's successors from the lowest h up, rather than as they come. This
    /// makes ordered depth-first search of [`Order::DepthFirst`].
    pub fn sort_children(self, sort_children: bool) -> Self {
        Self { sort_children, ..self }
    }

    /// Limits on time, work and memory. Whatever the budget, a search stops before it holds more
    /// memory than it leaves free.
    pub fn budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// Looks for a path from any of `starts` to a goal.
    pub fn run<S: Space>(
        &self,
        space: &S,
        starts: impl IntoIterator<Item = S::State>,
    ) -> Outcome<S::State> {
        self.run_passes(space, &Vec::from_iter(starts), &mut Meter::new(&self.budget), None)
    }

    /// As [`run`](Self::run), and shows `tracer` each state that is taken.
    pub fn trace<S: Space>(
        &self,
        space: &S,
        starts: impl IntoIterator<Item = S::State>,
        mut tracer: impl FnMut(Step<S::State>),
    ) -> Outcome<S::State> {
        let mut meter = Meter::new(&self.budget);
        self.run_passes(space, &Vec::from_iter(starts), &mut meter, Some(&mut tracer))
    }

    /// Runs on the caller's meter, in place of this search's own budget. The outcome's work and
    /// time are the meter's, so they include what it counted before. If the meter's observer wants
    /// a trace, it is told of each state taken.
    pub(crate) fn run_on<S: Traceable<State: Send + 'static>>(
        &self,
        space: &S,
        starts: &[S::State],
        meter: &mut Meter,
    ) -> Outcome<S::State> {
        let observed = meter.clone();
        let narrator = Narrator { search: self, space };
        let mut note = |step: Step<S::State>| {
            if observed.traces() {
                narrator.tell(&step, &observed);
            }
        };
        let tracer = meter.traces().then_some::<Tracer<_>>(&mut note);
        let (outcome, nodes) = self.explore(space, starts, meter, tracer);
        // Freeing millions of states one by one takes seconds, for which a budget has no room.
        if std::mem::needs_drop::<S::State>()
            && matches!(outcome.stop, Stop::TimeLimit | Stop::Interrupted)
        {
            let _ = std::thread::Builder::new().spawn(move || drop(nodes));
        }
        outcome
    }

    /// As [`run_on`](Self::run_on), with any tracer or none.
    pub(crate) fn run_passes<S: Space>(
        &self,
        space: &S,
        starts: &[S::State],
        meter: &mut Meter,
        tracer: Option<Tracer<S::State>>,
    ) -> Outcome<S::State> {
        self.explore(space, starts, meter, tracer).0
    }

    /// The outcome, and the nodes that the search held at its end.
    fn explore<S: Space>(
        &self,
        space: &S,
        starts: &[S::State],
        meter: &mut Meter,
        tracer: Option<Tracer<S::State>>,
    ) -> (Outcome<S::State>, Vec<Node<S::State>>) {
        let before = meter.work;
        let mut pass = Pass::new(self, space, meter, tracer);
        let mut bounds = self.first_bounds(space, starts);
        let mut passes = 0;
        let found = loop {
            passes += 1;
            pass.announce(passes, bounds);
            match pass.run(starts, bounds) {
                Err(Stop::Pruned) => match self.wider(bounds, &pass.cuts) {
                    Some(wider) => bounds = wider,
                    None => break Err(Stop::Pruned),
                },
                ending => break ending,
            }
        };
        let largest_frontier = pass.largest_frontier;
        let nodes = pass.into_nodes();
        meter.work.expanded += meter.work.steps - before.steps;
        meter.work.generated += meter.work.evaluations - before.evaluations;
        let outcome = Outcome {
            stop: found.as_ref().map_or_else(|&stop| stop, |_| Stop::Solved),
            path: found.ok(),
            work: meter.work,
            largest_frontier,
            elapsed: meter.elapsed(),
        };
        (outcome, nodes)
    }

    /// Whether a path that this finds is a shortest one, if estimates are never too high.
    pub(crate) fn finds_shortest(&self) -> bool {
        use Order::*;
        matches!(self.order, BreadthFirst | IterativeDeepening | AStar | IdaStar)
            && self.weight <= 1.0
    }

    pub(crate) fn uses_estimates(&self) -> bool {
        self.order.is_informed() || self.sort_children || self.f_bound.is_some()
    }

    fn widest_bounds(&self) -> Bounds {
        Bounds {
            depth: self.depth_bound.unwrap_or(u32::MAX),
            f: self.f_bound.unwrap_or(f64::INFINITY),
        }
    }

    fn first_bounds<S: Space>(&self, space: &S, starts: &[S::State]) -> Bounds {
        let widest = self.widest_bounds();
        match self.order {
            Order::IterativeDeepening => Bounds { depth: 0, ..widest },
            Order::IdaStar => {
                let each_f =
                    starts.iter().map(|start| (self.weight * space.estimate(start)).ceil());
                Bounds { f: each_f.fold(widest.f, f64::min), ..widest }
            }
            _ => widest,
        }
    }

    /// The bounds of the next pass, if there is one that would see more.
    fn wider(&self, bounds: Bounds, cuts: &Cuts) -> Option<Bounds> {
        let widest = self.widest_bounds();
        match self.order {
            Order::IterativeDeepening => (cuts.depth && bounds.depth < widest.depth)
                .then(|| Bounds { depth: bounds.depth + 1, ..bounds }),
            // Lengths are whole, so rounding up skips none, and spares a pass for each fraction.
            Order::IdaStar => (cuts.least_f.filter(|&f| f <= widest.f))
                .map(|f| Bounds { f: f.ceil().min(widest.f), ..bounds }),
            _ => None,
        }
    }
}
