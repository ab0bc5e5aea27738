//! A search in words: each state taken, the frontier after it, and the children that were rejected.
//!
//! The search keeps no account of what it rejects. That is worked out again here, so that a search
//! without a trace pays nothing for it.

use super::step::Fate;
use super::tree::Node;
use super::{Order, Search, Space, Step};
use crate::run::{DeadEnd, Event, Meter, Partial, TraceLine};

/// A longer list of states is cut short.
const SHOWN: usize = 12;

/// A space that can put its states into words, for a trace.
pub(crate) trait Traceable: Space {
    fn name(&self, state: &Self::State) -> String;

    /// The states one move away that break the puzzle's rules, each with the reason.
    fn forbidden(&self, _state: &Self::State) -> Vec<(Self::State, &'static str)> {
        Vec::new()
    }

    /// For a replay, the state as (position, value) pairs, if it is part of an answer.
    fn assignments(&self, _state: &Self::State) -> Option<Vec<(u32, u32)>> {
        None
    }

    /// For a replay, why the state has no successor, if it has none.
    fn dead_end(&self, _state: &Self::State) -> Option<DeadEnd> {
        None
    }
}

pub(super) struct Narrator<'a, S> {
    pub search: &'a Search,
    pub space: &'a S,
}

impl<S: Traceable> Narrator<'_, S> {
    pub(super) fn tell(&self, step: &Step<S::State>, meter: &Meter) {
        meter.trace(Event::Note(&self.taking(step)));
        match step.fate {
            Fate::Goal => meter.trace(Event::Note("  it is a goal")),
            Fate::DepthBound => meter.trace(Event::Note("  not expanded: at the depth bound")),
            Fate::Expanded => {
                if let Some(rejections) = self.rejections(step) {
                    meter.trace(Event::Note(&rejections));
                }
            }
        }
        self.show(step, meter);
    }

    /// Only a state that is expanded counts as a step.
    fn show(&self, step: &Step<S::State>, meter: &Meter) {
        let Some(pairs) = &self.space.assignments(step.state()) else { return };
        let (name, number) = (self.space.name(step.state()), step.steps);
        let dead_end = self.space.dead_end(step.state());
        let label = &match (step.fate, dead_end) {
            (Fate::Goal, _) => format!("After step {number}, take {name}: it is a goal"),
            (Fate::DepthBound, _) => {
                format!("After step {number}, take {name}: at the depth bound")
            }
            (Fate::Expanded, Some(line)) => format!("Step {number}, take {name}; {line}"),
            (Fate::Expanded, None) => format!("Step {number}, take {name}"),
        };
        meter.trace(Event::Partial(Partial { label, pairs, dead_end, ruled_out: &[] }));
    }

    fn taking(&self, step: &Step<S::State>) -> String {
        let (state, depth) = (step.state(), step.depth());
        let values = match self.values(state, depth) {
            Some(values) if self.decides_by_f() => format!("({values})"),
            Some(values) => format!("({values}) at depth {depth}"),
            None => format!("at depth {depth}"),
        };
        let shown =
            step.waiting().take(SHOWN).map(|node| self.entry(&node.state, node.depth, None));
        let rest = match step.frontier_len() {
            0 => Some("empty".to_owned()),
            1..=SHOWN => None,
            many => Some(format!("and {} more", many - SHOWN)),
        };
        let taken = TraceLine::new("take")
            .add_phrase(self.space.name(state))
            .add_phrase(format_args!("{values};"));
        taken.add_phrase("frontier:").add_list(shown.chain(rest)).finish()
    }

    fn rejections(&self, step: &Step<S::State>) -> Option<String> {
        let depth = step.depth() + 1;
        let forbidden = self.space.forbidden(step.state()).into_iter();
        let forbidden =
            forbidden.map(|(state, why)| format!("{} ({why})", self.space.name(&state)));
        let mut children = step.children().iter().peekable();
        let dropped = self.space.successors(step.state()).filter_map(|state| {
            let why = match children.next_if(|child| child.state == state) {
                Some(Node { waiting: true, .. }) => return None,
                Some(_) if self.search.order == Order::Beam => "beyond the width",
                Some(_) => "beyond the slack",
                None if step.is_duplicate(&state) => "seen before",
                None => "over the bound",
            };
            Some(self.entry(&state, depth, Some(why)))
        });
        let mut listed: Vec<_> = forbidden.chain(dropped).take(SHOWN + 1).collect();
        if let Some(beyond) = listed.get_mut(SHOWN) {
            *beyond = "and more".to_owned();
        }
        (!listed.is_empty()).then(|| TraceLine::new("  rejected:").add_list(listed).finish())
    }

    /// A state, and in brackets whatever is known of it.
    fn entry(&self, state: &S::State, depth: u32, remark: Option<&str>) -> String {
        let known = [self.values(state, depth), remark.map(str::to_owned)];
        let known: Vec<_> = known.into_iter().flatten().collect();
        let name = self.space.name(state);
        if known.is_empty() { name } else { format!("{name} ({})", known.join(", ")) }
    }

    /// The numbers that the search decides by, unless it uses no heuristic.
    fn values(&self, state: &S::State, g: u32) -> Option<String> {
        let h = self.search.uses_estimates().then(|| self.space.estimate(state))?;
        let f = f64::from(g) + self.search.weight * h;
        let [h, f] = [h, f].map(|value| (value * 1000.0).round() / 1000.0);
        Some(if self.decides_by_f() { format!("g={g} h={h} f={f}") } else { format!("h={h}") })
    }

    fn decides_by_f(&self) -> bool {
        matches!(self.search.order, Order::AStar | Order::IdaStar) || self.search.f_bound.is_some()
    }
}
