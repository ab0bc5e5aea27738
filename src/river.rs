//! The river crossing. A farmer ferries a wolf, a goat and a cabbage from the east bank to the
//! west, one at a time at most. Left without him, the wolf eats the goat and the goat the cabbage.

use std::fmt;

use crate::space::{Space, Traceable};

const FARMER: usize = 0;
const WOLF: usize = 1;
const GOAT: usize = 2;
const CABBAGE: usize = 3;
const NAMES: [&str; 4] = ["farmer", "wolf", "goat", "cabbage"];

pub(crate) struct River;

/// Who is on which bank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Banks {
    is_west: [bool; 4],
}

/// One trip of the boat.
pub(crate) struct Crossing {
    pub passenger: Option<&'static str>,
    pub is_westward: bool,
}

impl Banks {
    pub(crate) const START: Self = Self { is_west: [false; 4] };

    /// What goes wrong on the bank that the farmer has left, if anything.
    fn danger(&self) -> Option<&'static str> {
        let is_with_goat = |other: usize| self.is_west[other] == self.is_west[GOAT];
        match (is_with_goat(FARMER), is_with_goat(WOLF), is_with_goat(CABBAGE)) {
            (false, true, _) => Some("the wolf eats the goat"),
            (false, _, true) => Some("the goat eats the cabbage"),
            _ => None,
        }
    }

    /// Where each crossing leads, safe or not.
    fn after_each_crossing(self) -> impl Iterator<Item = Self> {
        let is_at_hand = move |&who: &usize| self.is_west[who] == self.is_west[FARMER];
        (FARMER..=CABBAGE).filter(is_at_hand).map(move |passenger| self.crossed(passenger))
    }

    /// After the farmer has crossed with `passenger`, who may be himself.
    fn crossed(mut self, passenger: usize) -> Self {
        let far_bank = !self.is_west[FARMER];
        (self.is_west[FARMER], self.is_west[passenger]) = (far_bank, far_bank);
        self
    }

    pub(crate) fn crossing_to(&self, next: &Self) -> Crossing {
        let passenger = (WOLF..=CABBAGE).find(|&who| self.is_west[who] != next.is_west[who]);
        Crossing { passenger: passenger.map(|who| NAMES[who]), is_westward: next.is_west[FARMER] }
    }
}

impl Space for River {
    type State = Banks;

    fn successors(&self, banks: &Banks) -> impl Iterator<Item = Banks> {
        banks.after_each_crossing().filter(|next| next.danger().is_none())
    }

    fn is_goal(&self, banks: &Banks) -> bool {
        banks.is_west == [true; 4]
    }

    /// The crossings that would be left if nothing ate anything: a round trip for each passenger.
    fn estimate(&self, banks: &Banks) -> f64 {
        let waiting = banks.is_west[WOLF..].iter().filter(|&&is_west| !is_west).count();
        (2 * waiting).abs_diff(usize::from(!banks.is_west[FARMER])) as f64
    }
}

impl Traceable for River {
    fn name(&self, banks: &Banks) -> String {
        banks.to_string()
    }

    fn forbidden(&self, banks: &Banks) -> Vec<(Banks, &'static str)> {
        banks.after_each_crossing().filter_map(|next| Some((next, next.danger()?))).collect()
    }
}

/// Initials on the west bank, the river, and initials on the east bank: `FG~WC`.
impl fmt::Display for Banks {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let bank = |west| -> String {
            let there = "FWGC".chars().zip(self.is_west).filter(|&(_, is_west)| is_west == west);
            there.map(|(initial, _)| initial).collect()
        };
        write!(f, "{}~{}", bank(true), bank(false))
    }
}

impl fmt::Display for Crossing {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let bank = if self.is_westward { "west" } else { "east" };
        match self.passenger {
            Some(passenger) => write!(f, "The farmer takes the {passenger} to the {bank} bank."),
            None => write!(f, "The farmer crosses alone to the {bank} bank."),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn ten_states_are_in_reach_and_two_plans_of_seven_crossings_are_the_shortest() {
        let (mut ends, mut seen, mut plans) = (vec![Banks::START], HashSet::new(), Vec::new());
        for _ in 0..=7 {
            plans.push(ends.iter().filter(|banks| River.is_goal(banks)).count());
            seen.extend(ends.iter().copied());
            ends = ends.iter().flat_map(|banks| River.successors(banks)).collect();
        }
        seen.extend(ends);
        assert_eq!((seen.len(), plans), (10, vec![0, 0, 0, 0, 0, 0, 0, 2]));
    }
}
