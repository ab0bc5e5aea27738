//! One state, with what it takes to choose moves from it and to take them back.

use super::look_ahead::LookAhead;
use super::neighbourhood::Neighbourhood;
use super::{Facts, LazySet, Problem, Scope, Setup, Start};
use crate::Stop;
use crate::model::{Move, Random};
use crate::run::Meter;

/// Room is set aside for lists of this length, so that the usual search never allocates.
pub(super) const RESERVED: usize = 1 << 16;
/// Up to this many variables, every conflicted one is as likely to be drawn as any other.
const DRAWN_EVENLY_UP_TO: usize = 128;
/// So many variables are tried at random before all of them are looked at.
const DRAWS_BEFORE_RESCAN: usize = 3;
const VARIABLES_BETWEEN_POLLS: usize = 1 << 14;

pub(super) struct Position<'a, P: Problem> {
    pub problem: &'a P,
    pub state: P::State,
    pub neighbourhood: Neighbourhood,
    pub random: Random,
    /// Holds a variable of every conflict, since a new conflict involves whatever moved last.
    pub suspects: LazySet,
    /// (variable, earlier value) for every change since the owner last cleared it.
    pub trail: Vec<(u32, u32)>,
    pub ahead: LookAhead,
    target: f64,
    /// Whether a conflicted variable may be missing from the suspects of a small problem.
    rescan_due: bool,
}

impl<'a, P: Problem> Position<'a, P> {
    pub(super) fn new(
        problem: &'a P,
        setup: &Setup,
        state: P::State,
        suspects: LazySet,
        random: Random,
    ) -> Self {
        let Facts { variables, domain, .. } = setup.facts;
        Self {
            problem,
            state,
            neighbourhood: Neighbourhood::new(setup.moves, variables, domain),
            random,
            suspects,
            trail: Vec::with_capacity(trail_room(variables)),
            ahead: LookAhead::default(),
            target: setup.target.unwrap_or(f64::NEG_INFINITY),
            rescan_due: false,
        }
    }

    /// The memory of a position, beside that of its state.
    pub(super) fn bytes(variables: u64) -> u64 {
        LazySet::bytes(variables)
            + 8 * trail_room(variables as usize) as u64
            + LookAhead::bytes(variables)
    }

    /// A copy that draws from these random numbers.
    pub(super) fn copy(&self, random: Random) -> Self {
        Self {
            problem: self.problem,
            state: self.state.clone(),
            neighbourhood: self.neighbourhood,
            random,
            suspects: self.suspects.clone(),
            trail: Vec::with_capacity(trail_room(self.variables())),
            ahead: LookAhead::default(),
            target: self.target,
            rescan_due: self.rescan_due,
        }
    }

    pub(super) fn start(&mut self, start: Start, meter: &mut Meter) -> Result<(), Stop> {
        self.suspects.clear();
        self.trail.clear();
        self.ahead.forget();
        self.rescan_due = self.variables() <= DRAWN_EVENLY_UP_TO;
        self.problem.start(&mut self.state, start, &mut self.suspects, &mut self.random, meter)
    }

    #[inline(always)]
    pub(super) fn values(&self) -> &[u32] {
        self.problem.values(&self.state)
    }

    #[inline(always)]
    pub(super) fn variables(&self) -> usize {
        self.values().len()
    }

    #[inline(always)]
    pub(super) fn cost(&self) -> f64 {
        self.problem.cost(&self.state)
    }

    #[inline(always)]
    pub(super) fn is_solved(&self) -> bool {
        self.cost() <= self.target
    }

    #[inline(always)]
    pub(super) fn is_conflicted(&self, variable: usize) -> bool {
        self.problem.error(&self.state, variable) > 0.0
    }

    /// Counts what the problem has spent on keeping the state, and tells whether that is anything.
    #[inline(always)]
    pub(super) fn settle_upkeep(&mut self, meter: &mut Meter) -> bool {
        let upkeep = self.problem.take_upkeep(&mut self.state);
        if upkeep > 0 {
            meter.settle(upkeep);
        }
        upkeep > 0
    }

    #[inline(always)]
    pub(super) fn delta(&mut self, candidate: Move, meter: &mut Meter) -> Result<f64, Stop> {
        self.settle_upkeep(meter);
        meter.evaluate(1)?;
        if candidate.changes_nothing(self.values()) {
            return Ok(0.0);
        }
        let delta = match self.problem.quick_delta(&self.state, candidate) {
            Some(delta) => delta,
            None => self.delta_by_trying(candidate, meter)?,
        };
        if delta.is_nan() { Err(Stop::Failed) } else { Ok(delta) }
    }

    #[inline(never)]
    fn delta_by_trying(&mut self, candidate: Move, meter: &mut Meter) -> Result<f64, Stop> {
        meter.evaluate(self.problem.recount_effort(&self.state).saturating_sub(1))?;
        Ok(self.problem.delta_by_trying(&mut self.state, candidate))
    }

    #[inline]
    pub(super) fn apply(&mut self, chosen: Move) {
        if chosen.changes_nothing(self.values()) {
            return;
        }
        match chosen {
            Move::Swap(a, b) => [a, b].into_iter().for_each(|at| self.note_change(at)),
            _ => chosen.places().for_each(|at| self.note_change(at)),
        }
        self.problem.apply(&mut self.state, chosen);
        let (a, b) = chosen.ends();
        self.suspect_if_conflicted(a);
        self.suspect_if_conflicted(b);
        if a.abs_diff(b) > 1 && !matches!(chosen, Move::Swap(..)) {
            chosen.places().for_each(|at| self.suspects.insert(at));
        }
    }

    pub(super) fn go_to(&mut self, values: &[u32], meter: &mut Meter) -> Result<(), Stop> {
        let first = self.note_differences(values, 0..values.len());
        if first < self.trail.len() {
            self.problem.assign(&mut self.state, values, changed(&self.trail[first..]));
            self.problem.rebuild(&mut self.state, meter)?;
            self.suspect_changed(first);
        }
        Ok(())
    }

    /// Becomes what `leader` is, which differs from it only at the variables `among`.
    pub(super) fn follow(&mut self, leader: &Position<P>, among: &[u32]) {
        let first = self.note_differences(leader.values(), among.iter().map(|&at| at as usize));
        if first < self.trail.len() {
            self.problem.follow(&mut self.state, &leader.state, changed(&self.trail[first..]));
            self.suspect_changed(first);
        }
    }

    /// Adds to the trail the variables that `values` would change, and tells where they begin.
    fn note_differences(&mut self, values: &[u32], among: impl Iterator<Item = usize>) -> usize {
        let first = self.trail.len();
        for variable in among {
            if self.values()[variable] != values[variable] {
                self.note_change(variable);
            }
        }
        first
    }

    fn suspect_changed(&mut self, first: usize) {
        for entry in first..self.trail.len() {
            self.suspect_if_conflicted(self.trail[entry].0 as usize);
        }
    }

    /// Becomes what another position is by copying all of its memory, which leaves no trail.
    pub(super) fn overwrite_with(&mut self, other: &Position<P>) {
        self.state.clone_from(&other.state);
        self.suspects.clone_from(&other.suspects);
        self.trail.clear();
    }

    #[inline(always)]
    fn note_change(&mut self, variable: usize) {
        self.trail.push((variable as u32, self.values()[variable]));
        self.rescan_due = self.variables() <= DRAWN_EVENLY_UP_TO;
    }

    #[inline]
    fn suspect_if_conflicted(&mut self, moved: usize) {
        if !self.rescan_due && self.is_conflicted(moved) {
            self.suspects.insert(moved);
            if let Some(other) = self.problem.other_holder(&self.state, moved) {
                self.suspects.insert(other);
            }
        }
    }

    /// Makes the suspects exactly the conflicted variables, by looking at every one.
    pub(super) fn rescan(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        self.suspects.clear();
        for first in (0..self.variables()).step_by(VARIABLES_BETWEEN_POLLS) {
            if first > 0 {
                meter.poll()?;
            }
            self.suspect_conflicted(first..self.variables().min(first + VARIABLES_BETWEEN_POLLS));
        }
        Ok(())
    }

    /// Brings the suspects of a small problem up to date.
    #[inline]
    pub(super) fn rescan_if_due(&mut self) {
        if self.rescan_due {
            self.suspect_conflicted(0..self.variables());
        }
    }

    fn suspect_conflicted(&mut self, variables: std::ops::Range<usize>) {
        self.rescan_due = false;
        for variable in variables {
            if self.is_conflicted(variable) {
                self.suspects.insert(variable);
            }
        }
    }

    /// A random variable in scope; any variable, if none is conflicted.
    #[inline(always)]
    pub(super) fn random_variable(&mut self, scope: Scope) -> usize {
        let variables = self.variables();
        let conflicted = if scope == Scope::Conflicted { self.draw_conflicted() } else { None };
        conflicted.unwrap_or_else(|| self.random.below(variables))
    }

    #[inline]
    fn draw_conflicted(&mut self) -> Option<usize> {
        if self.rescan_due {
            for _ in 0..DRAWS_BEFORE_RESCAN {
                let variable = self.random.below(self.problem.values(&self.state).len());
                if self.is_conflicted(variable) {
                    return Some(variable);
                }
            }
            self.rescan_if_due();
        }
        let Self { problem, state, .. } = self;
        self.suspects.draw(&mut self.random, |variable| problem.error(state, variable) > 0.0)
    }

    /// A move that changes this variable, each as likely as any other.
    #[inline(always)]
    pub(super) fn uniform_move_of(&mut self, variable: usize) -> Move {
        self.neighbourhood.draw(variable, self.problem.values(&self.state), &mut self.random)
    }

    /// A move of this variable that the problem thinks well of.
    #[inline]
    pub(super) fn promising_move_of(&mut self, variable: usize, meter: &mut Meter) -> Move {
        if self.neighbourhood.assigns()
            && self.random.below(2) == 0
            && let Some(value) = self.problem.unused_value(&mut self.state, &mut self.random)
        {
            return Move::Assign(variable, value);
        }
        let drawn = self.uniform_move_of(variable);
        let (proposed, evaluations) = self.problem.propose(&self.state, drawn, &mut self.random);
        if proposed.changes_nothing(self.values()) || meter.evaluate(evaluations).is_err() {
            // The meter will repeat its refusal when the move is evaluated.
            return drawn;
        }
        self.problem.prefetch_delta(&self.state, proposed);
        proposed
    }

    /// A promising move of a conflicted variable, or under [`Scope::All`] a uniformly random move.
    #[inline(always)]
    pub(super) fn random_move(&mut self, scope: Scope, meter: &mut Meter) -> Move {
        if scope == Scope::Conflicted
            && let Some(drawn) = self.move_drawn_ahead(meter)
        {
            return drawn;
        }
        let variable = self.random_variable(scope);
        match scope {
            Scope::Conflicted => self.promising_move_of(variable, meter),
            Scope::All => self.uniform_move_of(variable),
        }
    }
}

#[inline]
fn changed(trail: &[(u32, u32)]) -> impl Iterator<Item = usize> {
    trail.iter().map(|&(variable, _)| variable as usize)
}

/// How long a trail may grow before its owner deals with it.
#[inline]
pub(super) fn trail_limit(variables: usize) -> usize {
    variables.clamp(16, 1 << 12) * 4
}

fn trail_room(variables: usize) -> usize {
    trail_limit(variables) + variables.min(1 << 12) + 2
}
