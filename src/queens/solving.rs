//! What queens bring to a search beside a landscape: an identity, exact methods, and defaults.

use super::naming::Naming;
use super::{Diagonal, Queens, Square, backtrack, bits, construct, tree};
use crate::local::{
    Defaults, Driver, Facts, Identity, Runner, Solvable, Strategy, Subject, strategies,
};
use crate::model::MoveKind;
use crate::run::seeds::derive;
use crate::run::{Code, Limits, hash_text};
use crate::{Error, Result, Spec};

/// The time that either search takes on a torus grows exponentially.
const LARGEST_SEARCHED_TORUS: usize = 40;
/// Beyond this size a user would have to wait while the attacks on a board are counted.
const QUICKLY_RECOUNTED_UP_TO: usize = 1 << 16;
/// With fewer queens to place than this, a start is made about as quickly as it is copied.
const SHARED_START_FROM: usize = 1 << 14;
/// A local search on a board that may be impossible gets this many evaluations, and so many more
/// for each queen that it has to place.
const LEAST_EVALUATIONS: u64 = 100_000_000;
const EVALUATIONS_A_QUEEN: u64 = 1000;

impl Queens {
    pub(crate) const NAME: &str = "queens";
    /// The strategy for a plain board.
    pub(crate) const STRATEGY: &str = "min-conflicts";

    /// Every built-in strategy, since all of them apply to queens.
    pub(crate) fn strategies<'a>() -> Vec<Strategy<'a, Self>> {
        let methods = [backtrack::METHODS, construct::METHODS, tree::METHODS].into_iter().flatten();
        strategies::all().into_iter().chain(methods.copied().map(Strategy::from)).collect()
    }

    /// Tells instances apart in stored records, so it must stay the same from release to release.
    pub(crate) fn fingerprint(&self) -> u64 {
        let squares = [self.given(), self.blocked()].map(|squares| {
            let fold = |hash, it: &Square| derive(hash, &[it.column.into(), it.row.into()]);
            squares.iter().fold(self.n() as u64, fold)
        });
        let hash = self.excluded().iter().fold(derive(0, &squares), |hash, it| match *it {
            Diagonal::Sum(number) => derive(hash, &[number, 1]),
            Diagonal::Difference(number) => derive(hash, &[number, 0]),
        });
        if self.is_toroidal() { derive(hash, &[u64::MAX]) } else { hash }
    }

    /// For a caller that has the fingerprint already, which is slow with many given queens.
    pub(crate) fn identity_from(&self, fingerprint: u64) -> Identity {
        let hash = (!self.is_plain()).then(|| hash_text('i', fingerprint));
        let (n, shape) = (self.n(), if self.is_toroidal() { "torus" } else { "board" });
        let name = |hash| match self.is_constrained() {
            true => format!("{n}x{n} {shape} {hash}"),
            false => format!("{n}x{n} {shape}"),
        };
        Identity {
            instance: hash.as_ref().map(name),
            instance_hash: hash,
            is_board: true,
            ..Identity::of_size(Self::NAME, n, Code::BuiltIn)
        }
    }

    fn is_plain(&self) -> bool {
        !self.is_constrained() && !self.is_toroidal()
    }
}

impl Subject for Queens {
    fn facts(&self) -> Facts {
        let variables = self.n().saturating_sub(self.given().len());
        Facts {
            variables,
            domain: self.n(),
            moves: &[MoveKind::Swap, MoveKind::Assign],
            target: Some(0.0),
            has_greedy_start: true,
            shares_starts: variables >= SHARED_START_FROM,
            has_claims: true,
            is_slow_to_recount: self.n() > QUICKLY_RECOUNTED_UP_TO,
        }
    }

    fn identity(&self) -> Result<Identity> {
        Ok(self.identity_from(self.fingerprint()))
    }

    fn defaults(&self, has_start: bool) -> Defaults {
        if self.is_plain() {
            return Defaults {
                strategy: Self::STRATEGY,
                complete: None,
                limits: Limits::default(),
            };
        }
        let most = LEAST_EVALUATIONS + EVALUATIONS_A_QUEEN * self.facts().variables as u64;
        let limits = Limits { max_evaluations: Some(most), ..Limits::default() };
        let is_beyond_search = self.is_toroidal() && self.n() > LARGEST_SEARCHED_TORUS;
        if is_beyond_search && !has_start && construct::applies(self) {
            return Defaults { strategy: "construct", complete: None, limits };
        }
        Defaults { strategy: Self::STRATEGY, complete: Some("backtrack"), limits }
    }

    fn obstacle(&self) -> Option<String> {
        Queens::obstacle(self).map(|obstacle| obstacle.words(Naming::default()))
    }

    fn check_start(&self, rows: &[u32]) -> Result<bool> {
        self.check_shape(rows)?;
        if let Some(square) = self.given().iter().find(|it| rows[it.column as usize] != it.row) {
            return Err(Error::Malformed(format!("the start lacks the given queen on {square}")));
        }
        let mut seen = vec![0; rows.len().div_ceil(64)];
        Ok(!rows.iter().all(|&row| bits::insert(&mut seen, row as usize)))
    }

    fn recount(&self, rows: &[u32]) -> Result<f64> {
        self.count_faults(rows).map(|faults| faults as f64)
    }
}

impl Solvable for Queens {
    fn runner(&self, spec: &Spec) -> Option<Box<dyn Runner + '_>> {
        Driver::built_in(self, Self::strategies(), spec)
    }
}
