//! The keys that every local search takes, and how one run uses its problem.

use super::Facts;
use crate::model::MoveKind;
use crate::run::{Key, TEXTBOOK};
use crate::{Error, Result, Spec};

pub(super) const SHARED_KEYS: &[Key] = &[
    Key::flag(TEXTBOOK, "the classical form; other keys override it"),
    MoveKind::KEY.textbook("assign"),
    START,
    Key::whole("restarts", 0..=u64::MAX, "unlimited", "how often to start afresh when stuck")
        .or("unlimited"),
];

pub(crate) const START: Key = Key::choice(
    "start",
    &["greedy", "random"],
    "the problem's own way to a good start, if it has one, or a plainly random start",
)
.textbook("random");

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Start<'a> {
    Greedy,
    Random,
    /// A whole answer that the problem has accepted.
    Given(&'a [u32]),
}

/// A user's start, which the problem has accepted.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Given<'a> {
    pub answer: &'a [u32],
    pub has_repeats: bool,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Setup<'a> {
    pub facts: Facts,
    pub moves: &'static [MoveKind],
    pub first_start: Start<'a>,
    pub later_starts: Start<'a>,
    /// `None` is no limit.
    pub restarts: Option<u64>,
    /// The cost at which the run ends as solved.
    pub target: Option<f64>,
    /// Whether every delta is held against a full recount.
    pub checks_deltas: bool,
}

impl<'a> Setup<'a> {
    /// What the shared keys ask for, with `from` as the first start. Keys that the user left alone
    /// give way to what the problem offers, and `spec` is changed to say what really applies.
    pub(crate) fn new(facts: Facts, spec: &mut Spec, from: Option<Given<'a>>) -> Result<Self> {
        let wanted = spec.settings.word("moves");
        let is_chosen = spec.gives("moves") && wanted != "auto";
        let mut moves = match facts.moves.iter().find(|kind| kind.word() == wanted) {
            Some(kind) => std::slice::from_ref(kind),
            None if is_chosen => {
                let choices = Vec::from_iter(facts.moves.iter().map(|it| format!("moves={it}")));
                let reason = format!("this problem takes only {}", choices.join(" or "));
                return Err(Error::unsuited(spec, reason));
            }
            None => {
                spec.settings.choose("moves", "auto");
                facts.moves.strip_suffix(&[MoveKind::Assign]).unwrap_or(facts.moves)
            }
        };
        if from.is_some_and(|from| from.has_repeats) && moves != [MoveKind::Assign] {
            if is_chosen {
                let reason =
                    "values repeat in the start, which only moves=assign (or moves=row) can mend";
                return Err(Error::unsuited(spec, reason));
            }
            moves = &[MoveKind::Assign];
            spec.settings.choose("moves", MoveKind::Assign.word());
        }
        if !facts.has_greedy_start {
            spec.settings.choose("start", "random");
        }
        let is_random = spec.settings.word("start") == "random";
        let start = if is_random { Start::Random } else { Start::Greedy };
        Ok(Self {
            facts,
            moves,
            first_start: from.map_or(start, |from| Start::Given(from.answer)),
            later_starts: start,
            restarts: spec.settings.optional_whole("restarts"),
            target: facts.target,
            checks_deltas: false,
        })
    }

    /// Whether one seed gives both the same first start.
    pub(crate) fn starts_like(&self, other: &Setup) -> bool {
        self.moves == other.moves && self.first_start == other.first_start
    }

    /// Whether values may repeat.
    pub(crate) fn assigns(&self) -> bool {
        self.moves == [MoveKind::Assign]
    }
}
