//! The changes that local search makes to a list of values.

use std::fmt;
use std::iter::StepBy;
use std::ops::Range;

use crate::run::Key;

/// One change to a list of values. Places count from 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Move {
    /// Two places exchange their values.
    Swap(usize, usize),
    /// The values from one place to the other, both included, turn round: the 2-opt move of a tour.
    /// A [`Model`](super::Model) is always given the lower place first.
    Reverse(usize, usize),
    /// The value at the first place moves to the second, and those between close up.
    Insert(usize, usize),
    /// A place takes this value, so values may repeat. Permutation problems never allow it.
    Assign(usize, u32),
}

/// A [`Move`] without its places.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MoveKind {
    /// [`Move::Swap`].
    Swap,
    /// [`Move::Reverse`].
    Reverse,
    /// [`Move::Insert`].
    Insert,
    /// [`Move::Assign`].
    Assign,
}

impl Move {
    /// Which kind of move this is.
    #[inline(always)]
    pub fn kind(self) -> MoveKind {
        match self {
            Self::Swap(..) => MoveKind::Swap,
            Self::Reverse(..) => MoveKind::Reverse,
            Self::Insert(..) => MoveKind::Insert,
            Self::Assign(..) => MoveKind::Assign,
        }
    }

    /// The two places that the move names. An assignment names one place twice.
    #[inline(always)]
    pub fn ends(self) -> (usize, usize) {
        match self {
            Self::Swap(a, b) | Self::Reverse(a, b) | Self::Insert(a, b) => (a, b),
            Self::Assign(place, _) => (place, place),
        }
    }

    /// Makes the move in a list of your own.
    ///
    /// ```
    /// let mut values = [0, 1, 2, 3, 4];
    /// qsolve::model::Move::Insert(0, 3).apply_to(&mut values);
    /// assert_eq!(values, [1, 2, 3, 0, 4]);
    /// ```
    #[inline]
    pub fn apply_to(self, values: &mut [u32]) {
        match self {
            Self::Swap(a, b) => values.swap(a, b),
            Self::Reverse(a, b) => values[a.min(b)..=a.max(b)].reverse(),
            Self::Insert(from, to) if from < to => values[from..=to].rotate_left(1),
            Self::Insert(from, to) => values[to..=from].rotate_right(1),
            Self::Assign(place, value) => values[place] = value,
        }
    }

    /// The move that takes this one back, if it is made in these `values`.
    #[inline]
    pub fn undoing(self, values: &[u32]) -> Self {
        match self {
            Self::Swap(..) | Self::Reverse(..) => self,
            Self::Insert(from, to) => Self::Insert(to, from),
            Self::Assign(place, _) => Self::Assign(place, values[place]),
        }
    }

    /// Every place whose value may change.
    #[inline(always)]
    pub(crate) fn places(self) -> StepBy<Range<usize>> {
        let (a, b) = self.ends();
        let stride = if self.kind() == MoveKind::Swap { a.abs_diff(b).max(1) } else { 1 };
        (a.min(b)..a.max(b) + 1).step_by(stride)
    }

    /// Whether the move would leave these values as they are.
    #[inline(always)]
    pub(crate) fn changes_nothing(self, values: &[u32]) -> bool {
        match self {
            Self::Assign(place, value) => values[place] == value,
            _ => self.ends().0 == self.ends().1,
        }
    }
}

impl MoveKind {
    /// The key `moves`, which every local search takes. Declare it among your own keys only to keep
    /// `textbook` from switching your strategy to assignments.
    pub const KEY: Key = Key::choice(
        "moves",
        &[
            "auto",
            Self::Swap.word(),
            Self::Reverse.word(),
            Self::Insert.word(),
            Self::Assign.word(),
        ],
        "the kind of move; auto is every kind that the problem offers and that keeps a permutation",
    );

    /// The word that the key `moves` takes.
    pub const fn word(self) -> &'static str {
        match self {
            Self::Swap => "swap",
            Self::Reverse => "reverse",
            Self::Insert => "insert",
            Self::Assign => "assign",
        }
    }

    /// The move of a place with another place, or for an assignment with a value.
    #[inline(always)]
    pub fn of(self, place: usize, choice: usize) -> Move {
        match self {
            Self::Swap => Move::Swap(place, choice),
            Self::Reverse => Move::Reverse(place, choice),
            Self::Insert => Move::Insert(place, choice),
            Self::Assign => Move::Assign(place, choice as u32),
        }
    }
}

impl fmt::Display for MoveKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.word())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_move_changes_only_its_places_and_can_be_undone() {
        let before = [5, 3, 0, 1, 4, 2];
        for kind in [MoveKind::Swap, MoveKind::Reverse, MoveKind::Insert, MoveKind::Assign] {
            for change in (0..36).map(|pair| kind.of(pair / 6, pair % 6)) {
                let mut values = before;
                change.apply_to(&mut values);
                assert_eq!(change.changes_nothing(&before), values == before, "{change:?}");
                let mut changed = (0..6).filter(|&place| values[place] != before[place]);
                assert!(changed.all(|place| change.places().any(|listed| listed == place)));
                change.undoing(&before).apply_to(&mut values);
                assert_eq!(values, before, "{change:?}");
            }
        }
    }
}
