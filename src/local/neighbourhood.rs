//! Which moves there are, and how to number and draw them.

use crate::model::{Move, MoveKind, Random};

/// The moves of some kinds, among so many variables.
#[derive(Debug, Clone, Copy)]
pub(super) struct Neighbourhood {
    pub kinds: &'static [MoveKind],
    variables: usize,
    /// A variable's choices of one kind: partners, or under assignment values. One changes nothing.
    pub width: usize,
}

impl Neighbourhood {
    pub(super) fn new(kinds: &'static [MoveKind], variables: usize, domain: usize) -> Self {
        let width = if kinds == [MoveKind::Assign] { domain } else { variables };
        Self { kinds, variables, width }
    }

    /// Whether values may repeat.
    #[inline(always)]
    pub(super) fn assigns(&self) -> bool {
        self.kinds[0] == MoveKind::Assign
    }

    /// How many choices each variable has, those that change nothing included.
    #[inline]
    pub(super) fn choices(&self) -> usize {
        self.kinds.len() * self.width
    }

    #[inline(always)]
    pub(super) fn nth(&self, variable: usize, choice: usize) -> Move {
        match self.kinds {
            [kind] => kind.of(variable, choice),
            kinds => kinds[choice / self.width].of(variable, choice % self.width),
        }
    }

    /// A move that changes this variable, each as likely as any other.
    #[inline(always)]
    pub(super) fn draw(&self, variable: usize, values: &[u32], random: &mut Random) -> Move {
        let kind = match self.kinds {
            [kind] => *kind,
            kinds => kinds[random.below(kinds.len())],
        };
        let unchanged = if kind == MoveKind::Assign { values[variable] as usize } else { variable };
        let choice = random.below(self.width - 1);
        kind.of(variable, choice + usize::from(choice >= unchanged))
    }

    /// The same variable's move with the next partner, whose memory lies beside this one's.
    #[inline(always)]
    pub(super) fn after(&self, variable: usize, tried: Move) -> Move {
        let choice = match tried {
            Move::Assign(_, value) => value as usize,
            // A model gives a reversal back with its lower place first.
            Move::Reverse(partner, higher) if higher == variable => partner,
            _ => tried.ends().1,
        };
        tried.kind().of(variable, if choice + 1 < self.width { choice + 1 } else { 0 })
    }

    /// How many different moves there are.
    pub(super) fn size(&self) -> u64 {
        self.kinds.iter().map(|&kind| self.size_of(kind)).fold(0, u64::saturating_add)
    }

    /// How many of them are of this kind.
    pub(super) fn size_of(&self, kind: MoveKind) -> u64 {
        let ordered = self.variables as u64 * (self.width as u64).saturating_sub(1);
        if is_symmetric(kind) { ordered / 2 } else { ordered }
    }
}

/// Whether a move is the same whichever of its places comes first.
#[inline(always)]
pub(super) fn is_symmetric(kind: MoveKind) -> bool {
    matches!(kind, MoveKind::Swap | MoveKind::Reverse)
}
