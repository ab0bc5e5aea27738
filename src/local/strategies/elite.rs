//! The best local minima of many searches, from which further searches start.

use qsolve::local::{Problem, Shape, Walk};
use qsolve::model::Random;

/// Two members that differ in no more than one variable in this many compete for one place.
const VARIABLES_FOR_EACH_DIFFERENCE: usize = 10;
/// The population has converged once so many children for each member have failed to enter it.
const FAILURES_A_MEMBER: usize = 3;

#[derive(Clone)]
struct Member {
    cost: f64,
    values: Vec<u32>,
}

pub(super) struct Elite {
    size: usize,
    members: Vec<Member>,
    /// The best minimum of the search that is under way.
    candidate: Member,
    failures: usize,
    /// The variables, in the order in which the latest cross went through them.
    turns: Vec<u32>,
    is_taken: Vec<bool>,
}

impl Elite {
    pub(super) fn new<P: Problem>(size: usize, walk: &Walk<P>) -> Self {
        Self {
            size,
            members: Vec::with_capacity(size),
            candidate: Member { cost: f64::INFINITY, values: walk.values().to_vec() },
            failures: 0,
            turns: (0..walk.values().len() as u32).collect(),
            is_taken: vec![false; walk.domain()],
        }
    }

    pub(super) fn bytes(size: u64, shape: Shape) -> u64 {
        (size + 2).saturating_mul(4 * shape.variables + 64).saturating_add(2 * shape.domain)
    }

    /// Looks at a local minimum.
    pub(super) fn note<P: Problem>(&mut self, walk: &Walk<P>) {
        if walk.cost() < self.candidate.cost {
            self.candidate.cost = walk.cost();
            self.candidate.values.copy_from_slice(walk.values());
        }
    }

    /// Ends a search, and gives the start of the next, unless the population has converged.
    pub(super) fn next_start(&mut self, random: &mut Random) -> Option<&[u32]> {
        self.admit_candidate();
        self.candidate.cost = f64::INFINITY;
        if self.members.len() < self.size {
            random.shuffle(&mut self.candidate.values);
        } else {
            self.cross(random);
        }
        (self.failures <= FAILURES_A_MEMBER * self.size).then_some(&self.candidate.values)
    }

    /// It replaces a near twin, or else the worst member, if it is better than that one.
    fn admit_candidate(&mut self) {
        let Self { members, candidate, .. } = self;
        if members.len() < self.size {
            return members.push(candidate.clone());
        }
        let distance = |index: &usize| {
            members[*index].values.iter().zip(&candidate.values).filter(|(a, b)| a != b).count()
        };
        let near = candidate.values.len() / VARIABLES_FOR_EACH_DIFFERENCE;
        let twin = (0..self.size).min_by_key(distance).filter(|index| distance(index) <= near);
        let worst = || (0..self.size).max_by(|&a, &b| members[a].cost.total_cmp(&members[b].cost));
        match twin.or_else(worst).filter(|&rival| candidate.cost < members[rival].cost) {
            Some(rival) => {
                std::mem::swap(&mut members[rival], candidate);
                self.failures = 0;
            }
            None => self.failures += 1,
        }
    }

    /// Uniform crossover: each variable takes either parent's value, if that is still free, and
    /// else one that is left over.
    fn cross(&mut self, random: &mut Random) {
        let first = random.below(self.size);
        let second = (first + 1 + random.below(self.size - 1)) % self.size;
        let [mother, father] = [first, second].map(|index| &self.members[index].values);
        let child = &mut self.candidate.values;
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
    }
}
