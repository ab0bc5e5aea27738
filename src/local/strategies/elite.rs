//! The best local minima of many searches, from which further searches start.

use qsolve::local::{Problem, Shape, Walk};
use qsolve::model::Random;

/// Two members that differ in no more than one variable in this many compete for one place.
const VARIABLES_FOR_EACH_DIFFERENCE: usize = 10;
/// The population has converged once so many children for each member have failed to enter it.
const FAILURES_A_MEMBER: usize = 3;

#[derive(Clone)]
pub(super) struct Member {
    cost: f64,
    values: Vec<u32>,
}

impl Member {
    pub(super) fn new() -> Self {
        Self { cost: f64::INFINITY, values: Vec::new() }
    }

    /// Becomes the walk's state, if that is better.
    pub(super) fn note<P: Problem>(&mut self, walk: &Walk<P>) {
        if walk.cost() < self.cost {
            self.cost = walk.cost();
            walk.values().clone_into(&mut self.values);
        }
    }
}

pub(super) struct Elite {
    size: usize,
    members: Vec<Member>,
    failures: usize,
    /// The variables, in the order in which the latest cross went through them.
    turns: Vec<u32>,
    is_taken: Vec<bool>,
}

impl Elite {
    pub(super) fn new<P: Problem>(size: usize, first: Member, walk: &Walk<P>) -> Self {
        let turns = (0..walk.values().len() as u32).collect();
        Self {
            size,
            members: vec![first],
            failures: 0,
            turns,
            is_taken: vec![false; walk.domain()],
        }
    }

    /// Members, and the starts and results of a brood.
    pub(super) fn bytes(size: u64, shape: Shape) -> u64 {
        (3 * size + 2).saturating_mul(4 * shape.variables + 64).saturating_add(2 * shape.domain)
    }

    pub(super) fn has_converged(&self) -> bool {
        self.failures > FAILURES_A_MEMBER * self.size
    }

    /// The starts of searches that can run side by side: random ones until the population is full,
    /// and then crosses. With more of those at once, fewer build on each other, and the search slows.
    pub(super) fn brood(&mut self, random: &mut Random) -> Vec<Vec<u32>> {
        let shuffled = |_| {
            let mut values = self.members[0].values.clone();
            random.shuffle(&mut values);
            values
        };
        match self.size - self.members.len() {
            0 => (0..(2 * self.size).div_ceil(3)).map(|_| self.cross(random)).collect(),
            missing => (0..missing).map(shuffled).collect(),
        }
    }

    /// It replaces a near twin, or else the worst member, if it is better than that one.
    pub(super) fn admit(&mut self, candidate: Member) {
        let members = &mut self.members;
        if members.len() < self.size {
            return members.push(candidate);
        }
        let distance = |index: &usize| {
            members[*index].values.iter().zip(&candidate.values).filter(|(a, b)| a != b).count()
        };
        let near = candidate.values.len() / VARIABLES_FOR_EACH_DIFFERENCE;
        let twin = (0..self.size).min_by_key(distance).filter(|index| distance(index) <= near);
        let worst = || (0..self.size).max_by(|&a, &b| members[a].cost.total_cmp(&members[b].cost));
        match twin.or_else(worst).filter(|&rival| candidate.cost < members[rival].cost) {
            Some(rival) => {
                members[rival] = candidate;
                self.failures = 0;
            }
            None => self.failures += 1,
        }
    }

    /// Uniform crossover: each variable takes either parent's value, if that is still free, and
    /// else one that is left over.
    fn cross(&mut self, random: &mut Random) -> Vec<u32> {
        let first = random.below(self.size);
        let second = (first + 1 + random.below(self.size - 1)) % self.size;
        let [mother, father] = [first, second].map(|index| &self.members[index].values);
        let mut child = mother.clone();
        self.is_taken.fill(false);
        let mut take = |value: &u32| !std::mem::replace(&mut self.is_taken[*value as usize], true);
        random.shuffle(&mut self.turns);
        let mut open = 0;
        for turn in 0..self.turns.len() {
            let variable = self.turns[turn] as usize;
            let mut offered = [mother[variable], father[variable]];
            random.shuffle(&mut offered);
            match offered.into_iter().find(&mut take) {
                Some(value) => child[variable] = value,
                None => {
                    self.turns.swap(open, turn);
                    open += 1;
                }
            }
        }
        let mut left_over = mother.iter().copied().filter(take);
        for variable in self.turns[..open].iter().map(|&variable| variable as usize) {
            // Only where values may repeat can none be left.
            child[variable] = left_over.next().unwrap_or(mother[variable]);
        }
        child
    }
}
