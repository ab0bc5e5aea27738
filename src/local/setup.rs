//! The keys that every local search takes, and how one run uses its problem.

use super::Problem;
use crate::model::MoveKind;
use crate::run::{Key, Settings, TEXTBOOK};

pub(super) const SHARED_KEYS: &[Key] = &[
    Key::flag(TEXTBOOK, "the classical form; other keys override it"),
    MoveKind::KEY.textbook("assign"),
    Key::choice(
        "start",
        &["greedy", "random"],
        "a random start that avoids conflicts while it can, if the problem has one, or a plainly random one",
    )
    .textbook("random"),
    Key::whole("restarts", 0..=u64::MAX, "unlimited", "how often to start afresh when stuck")
        .or("unlimited"),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Start<'a> {
    Greedy,
    Random,
    /// A whole answer that the problem has accepted.
    Given(&'a [u32]),
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Setup<'a> {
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
    /// What the shared keys ask for. Where the user has not `chosen` the moves, they give way to
    /// what the problem offers.
    pub(crate) fn new(
        problem: &impl Problem,
        settings: &Settings,
        chosen: bool,
    ) -> Result<Self, String> {
        let offered = problem.move_kinds();
        let wanted = settings.word("moves");
        let moves = match offered.iter().find(|kind| kind.word() == wanted) {
            Some(kind) => std::slice::from_ref(kind),
            None if chosen => {
                let choices: Vec<_> = offered.iter().map(|kind| format!("moves={kind}")).collect();
                return Err(format!("this problem takes only {}", choices.join(" or ")));
            }
            None => offered.strip_suffix(&[MoveKind::Assign]).unwrap_or(offered),
        };
        let start = if settings.word("start") == "random" { Start::Random } else { Start::Greedy };
        Ok(Self {
            moves,
            first_start: start,
            later_starts: start,
            restarts: settings.optional_whole("restarts"),
            target: problem.target(),
            checks_deltas: false,
        })
    }

    /// Makes an answer the first start. If values repeat in it, only assignment can part them.
    pub(crate) fn starting_from(self, answer: &'a [u32], repeats: bool) -> Self {
        let moves = if repeats { &[MoveKind::Assign] } else { self.moves };
        Self { moves, first_start: Start::Given(answer), ..self }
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
