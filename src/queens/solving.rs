//! What queens bring to a search beside a landscape: a presolve, exact methods, and a default.

use super::naming::Naming;
use super::{Queens, backtrack, construct, tree};
use crate::local::{Defaults, Solvable};
use crate::run::Method;

/// The time that either search takes on a torus grows exponentially.
const LARGEST_SEARCHED_TORUS: usize = 40;

impl Queens {
    pub(crate) const NAME: &str = "queens";
    /// The strategy for a plain board.
    pub(crate) const STRATEGY: &str = "min-conflicts";

    /// Tells instances apart in stored plans, so it must stay the same from release to release.
    pub(crate) fn fingerprint(&self) -> u64 {
        use super::{Diagonal, Square};
        use crate::run::seeds::derive;

        let squares = [self.given(), self.blocked()].map(|squares| {
            let fold = |hash, it: &Square| derive(hash, &[it.column.into(), it.row.into()]);
            squares.iter().fold(self.n() as u64, fold)
        });
        self.excluded().iter().fold(derive(0, &squares), |hash, diagonal| match *diagonal {
            Diagonal::Sum(number) => derive(hash, &[number, 1]),
            Diagonal::Difference(number) => derive(hash, &[number, 0]),
        })
    }
}

impl Solvable for Queens {
    fn obstacle(&self) -> Option<String> {
        Queens::obstacle(self).map(|obstacle| obstacle.words(Naming::default()))
    }

    fn methods<'m>() -> Vec<&'m Method<Self>> {
        [backtrack::METHODS, construct::METHODS, tree::METHODS].into_iter().flatten().collect()
    }

    fn defaults(&self, has_start: bool) -> Defaults {
        let is_beyond_search = self.is_toroidal() && self.n() > LARGEST_SEARCHED_TORUS;
        if is_beyond_search && !has_start && construct::applies(self) {
            return Defaults { strategy: "construct", complete: None };
        }
        let may_be_impossible = self.is_constrained() || self.is_toroidal();
        Defaults { strategy: Self::STRATEGY, complete: may_be_impossible.then_some("backtrack") }
    }
}
